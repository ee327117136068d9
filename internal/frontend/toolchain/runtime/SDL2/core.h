// What the files of subsystems, the window, input and text share.
#pragma once
#include "internal.h"

#define check_window __sdl_check_window
#define decode_utf8 __sdl_decode_utf8
#define push_input_event __sdl_push_input_event
#define pump_input __sdl_pump_input
#define pass_filters __sdl_pass_filters
#define forget_filters __sdl_forget_filters
#define start_events __sdl_start_events
#define stop_events __sdl_stop_events
#define take_pad_input __sdl_take_pad_input
#define start_pads __sdl_start_pads
#define stop_pads __sdl_stop_pads
#define forget_hints __sdl_forget_hints
#define forget_log_priorities __sdl_forget_log_priorities
#define forget_window_data __sdl_forget_window_data

enum { DISPLAY_WIDTH = 1280, DISPLAY_HEIGHT = 720 };

// check_window sets an error unless the window is the open one.
bool check_window(const SDL_Window *window);

INLINE Uint32 with_flag(Uint32 flags, Uint32 flag, bool on) { return on ? flags | flag : flags & ~flag; }

enum { REPLACEMENT_CHARACTER = 0xfffd };
INLINE bool is_character(Uint32 c) { return c <= 0x10ffff && (c < 0xd800 || c > 0xdfff); }
// decode_utf8 returns the bytes that it took, or zero if the text ends in the middle of a character.
size_t decode_utf8(const Uint8 *text, size_t size, Uint32 *character);

void start_events(void);
void stop_events(void);
// push_input_event drops an event of a type that the program has disabled.
void push_input_event(SDL_Event event);
// pump_input turns the host's input into events. What does not fit waits, unless it is to replace the oldest input.
void pump_input(bool replace);

// These do nothing unless a program uses what they act on, and so links their real versions.
bool pass_filters(SDL_Event *event);
void forget_filters(void);
void take_pad_input(const struct input *input);
void start_pads(Uint32 subsystems);
void stop_pads(Uint32 subsystems);
void forget_window_data(void);
void forget_hints(void);
void forget_log_priorities(void);
