/* Events and their queue. */
#ifndef SDL_events_h_
#define SDL_events_h_
#include "SDL_gamecontroller.h"
#include "SDL_keyboard.h"
#include "SDL_mouse.h"
__EMTERP_BEGIN

#define SDL_RELEASED 0
#define SDL_PRESSED 1
#define SDL_QUERY (-1)
#define SDL_IGNORE 0
#define SDL_DISABLE 0
#define SDL_ENABLE 1
#define SDL_TEXTINPUTEVENT_TEXT_SIZE 32

typedef enum {
  SDL_FIRSTEVENT = 0,
  SDL_QUIT = 0x100, SDL_APP_TERMINATING,
  SDL_WINDOWEVENT = 0x200, SDL_SYSWMEVENT,
  SDL_KEYDOWN = 0x300, SDL_KEYUP, SDL_TEXTEDITING, SDL_TEXTINPUT,
  SDL_MOUSEMOTION = 0x400, SDL_MOUSEBUTTONDOWN, SDL_MOUSEBUTTONUP, SDL_MOUSEWHEEL,
  SDL_JOYAXISMOTION = 0x600, SDL_JOYBALLMOTION, SDL_JOYHATMOTION, SDL_JOYBUTTONDOWN, SDL_JOYBUTTONUP,
  SDL_JOYDEVICEADDED, SDL_JOYDEVICEREMOVED,
  SDL_CONTROLLERAXISMOTION = 0x650, SDL_CONTROLLERBUTTONDOWN, SDL_CONTROLLERBUTTONUP, SDL_CONTROLLERDEVICEADDED,
  SDL_CONTROLLERDEVICEREMOVED,
  SDL_FINGERDOWN = 0x700, SDL_FINGERUP, SDL_FINGERMOTION,
  SDL_DROPFILE = 0x1000,
  SDL_RENDER_TARGETS_RESET = 0x2000, SDL_RENDER_DEVICE_RESET,
  SDL_USEREVENT = 0x8000,
  SDL_LASTEVENT = 0xffff
} SDL_EventType;

typedef struct SDL_CommonEvent { Uint32 type, timestamp; } SDL_CommonEvent, SDL_QuitEvent;
typedef struct SDL_WindowEvent {
  Uint32 type, timestamp, windowID;
  Uint8 event;
  Sint32 data1, data2;
} SDL_WindowEvent;
typedef struct SDL_KeyboardEvent {
  Uint32 type, timestamp, windowID;
  Uint8 state, repeat;
  SDL_Keysym keysym;
} SDL_KeyboardEvent;
typedef struct SDL_TextInputEvent {
  Uint32 type, timestamp, windowID;
  char text[SDL_TEXTINPUTEVENT_TEXT_SIZE];
} SDL_TextInputEvent;
typedef struct SDL_MouseMotionEvent {
  Uint32 type, timestamp, windowID, which, state;
  Sint32 x, y, xrel, yrel;
} SDL_MouseMotionEvent;
typedef struct SDL_MouseButtonEvent {
  Uint32 type, timestamp, windowID, which;
  Uint8 button, state, clicks;
  Sint32 x, y;
} SDL_MouseButtonEvent;
typedef struct SDL_MouseWheelEvent {
  Uint32 type, timestamp, windowID, which;
  Sint32 x, y;
  Uint32 direction;
  float preciseX, preciseY;
} SDL_MouseWheelEvent;
typedef struct SDL_UserEvent {
  Uint32 type, timestamp, windowID;
  Sint32 code;
  void *data1, *data2;
} SDL_UserEvent;

/* These never occur. They are here for the programs that handle them. */
typedef struct SDL_JoyAxisEvent {
  Uint32 type, timestamp;
  SDL_JoystickID which;
  Uint8 axis;
  Sint16 value;
} SDL_JoyAxisEvent, SDL_ControllerAxisEvent;
typedef struct SDL_JoyButtonEvent {
  Uint32 type, timestamp;
  SDL_JoystickID which;
  Uint8 button, state;
} SDL_JoyButtonEvent, SDL_ControllerButtonEvent;
typedef struct SDL_JoyHatEvent {
  Uint32 type, timestamp;
  SDL_JoystickID which;
  Uint8 hat, value;
} SDL_JoyHatEvent;
typedef struct SDL_JoyDeviceEvent {
  Uint32 type, timestamp;
  Sint32 which;
} SDL_JoyDeviceEvent, SDL_ControllerDeviceEvent;
typedef struct SDL_TouchFingerEvent {
  Uint32 type, timestamp;
  Sint64 touchId, fingerId;
  float x, y, dx, dy, pressure;
} SDL_TouchFingerEvent;
typedef struct SDL_DropEvent {
  Uint32 type, timestamp;
  char *file;
} SDL_DropEvent;

typedef union SDL_Event {
  Uint32 type;
  SDL_CommonEvent common;
  SDL_QuitEvent quit;
  SDL_WindowEvent window;
  SDL_KeyboardEvent key;
  SDL_TextInputEvent text;
  SDL_MouseMotionEvent motion;
  SDL_MouseButtonEvent button;
  SDL_MouseWheelEvent wheel;
  SDL_UserEvent user;
  SDL_JoyAxisEvent jaxis, caxis;
  SDL_JoyButtonEvent jbutton, cbutton;
  SDL_JoyHatEvent jhat;
  SDL_JoyDeviceEvent jdevice, cdevice;
  SDL_TouchFingerEvent tfinger;
  SDL_DropEvent drop;
  Uint8 padding[56];
} SDL_Event;

typedef enum { SDL_ADDEVENT, SDL_PEEKEVENT, SDL_GETEVENT } SDL_eventaction;

void SDL_PumpEvents(void);
int SDL_PollEvent(SDL_Event *event);
int SDL_WaitEvent(SDL_Event *event);
int SDL_WaitEventTimeout(SDL_Event *event, int ms);
int SDL_PushEvent(SDL_Event *event);
int SDL_PeepEvents(SDL_Event *events, int count, SDL_eventaction action, Uint32 min_type, Uint32 max_type);
SDL_bool SDL_HasEvent(Uint32 type);
SDL_bool SDL_HasEvents(Uint32 min_type, Uint32 max_type);
void SDL_FlushEvent(Uint32 type);
void SDL_FlushEvents(Uint32 min_type, Uint32 max_type);
Uint8 SDL_EventState(Uint32 type, int state);
Uint32 SDL_RegisterEvents(int count);
#define SDL_GetEventState(type) SDL_EventState(type, SDL_QUERY)
#define SDL_QuitRequested() (SDL_PumpEvents(), SDL_HasEvent(SDL_QUIT))

__EMTERP_END
#endif
