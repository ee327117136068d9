/* Events and their queue. */
#ifndef SDL_events_h_
#define SDL_events_h_
#include "SDL_error.h"
#include "SDL_gamecontroller.h"
#include "SDL_gesture.h"
#include "SDL_keyboard.h"
#include "SDL_mouse.h"
#include "SDL_quit.h"
__EMTERP_BEGIN

#define SDL_RELEASED 0
#define SDL_PRESSED 1
#define SDL_QUERY (-1)
#define SDL_IGNORE 0
#define SDL_DISABLE 0
#define SDL_ENABLE 1
#define SDL_TEXTINPUTEVENT_TEXT_SIZE 32
#define SDL_TEXTEDITINGEVENT_TEXT_SIZE 32

typedef enum {
  SDL_FIRSTEVENT = 0, SDL_QUIT = 0x100, SDL_APP_TERMINATING, SDL_APP_LOWMEMORY, SDL_APP_WILLENTERBACKGROUND,
  SDL_APP_DIDENTERBACKGROUND, SDL_APP_WILLENTERFOREGROUND, SDL_APP_DIDENTERFOREGROUND, SDL_LOCALECHANGED,
  SDL_DISPLAYEVENT = 0x150, SDL_WINDOWEVENT = 0x200, SDL_SYSWMEVENT, SDL_KEYDOWN = 0x300, SDL_KEYUP, SDL_TEXTEDITING,
  SDL_TEXTINPUT, SDL_KEYMAPCHANGED, SDL_TEXTEDITING_EXT, SDL_MOUSEMOTION = 0x400, SDL_MOUSEBUTTONDOWN, SDL_MOUSEBUTTONUP,
  SDL_MOUSEWHEEL, SDL_JOYAXISMOTION = 0x600, SDL_JOYBALLMOTION, SDL_JOYHATMOTION, SDL_JOYBUTTONDOWN, SDL_JOYBUTTONUP,
  SDL_JOYDEVICEADDED, SDL_JOYDEVICEREMOVED, SDL_JOYBATTERYUPDATED, SDL_CONTROLLERAXISMOTION = 0x650,
  SDL_CONTROLLERBUTTONDOWN, SDL_CONTROLLERBUTTONUP, SDL_CONTROLLERDEVICEADDED, SDL_CONTROLLERDEVICEREMOVED,
  SDL_CONTROLLERDEVICEREMAPPED, SDL_CONTROLLERTOUCHPADDOWN, SDL_CONTROLLERTOUCHPADMOTION, SDL_CONTROLLERTOUCHPADUP,
  SDL_CONTROLLERSENSORUPDATE, SDL_FINGERDOWN = 0x700, SDL_FINGERUP, SDL_FINGERMOTION, SDL_DOLLARGESTURE = 0x800,
  SDL_DOLLARRECORD, SDL_MULTIGESTURE, SDL_CLIPBOARDUPDATE = 0x900, SDL_DROPFILE = 0x1000, SDL_DROPTEXT, SDL_DROPBEGIN,
  SDL_DROPCOMPLETE, SDL_AUDIODEVICEADDED = 0x1100, SDL_AUDIODEVICEREMOVED, SDL_SENSORUPDATE = 0x1200,
  SDL_RENDER_TARGETS_RESET = 0x2000, SDL_RENDER_DEVICE_RESET, SDL_POLLSENTINEL = 0x7f00, SDL_USEREVENT = 0x8000,
  SDL_LASTEVENT = 0xffff
} SDL_EventType;

typedef struct SDL_CommonEvent { Uint32 type, timestamp; } SDL_CommonEvent;
typedef struct SDL_QuitEvent { Uint32 type, timestamp; } SDL_QuitEvent;
typedef struct SDL_OSEvent { Uint32 type, timestamp; } SDL_OSEvent;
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
  Sint32 mouseX, mouseY;
} SDL_MouseWheelEvent;
typedef struct SDL_JoyAxisEvent {
  Uint32 type, timestamp;
  SDL_JoystickID which;
  Uint8 axis, padding1, padding2, padding3;
  Sint16 value;
} SDL_JoyAxisEvent;
typedef struct SDL_JoyHatEvent {
  Uint32 type, timestamp;
  SDL_JoystickID which;
  Uint8 hat, value;
} SDL_JoyHatEvent;
typedef struct SDL_JoyButtonEvent {
  Uint32 type, timestamp;
  SDL_JoystickID which;
  Uint8 button, state;
} SDL_JoyButtonEvent;
typedef struct SDL_JoyDeviceEvent {
  Uint32 type, timestamp;
  Sint32 which;
} SDL_JoyDeviceEvent;
typedef struct SDL_ControllerAxisEvent {
  Uint32 type, timestamp;
  SDL_JoystickID which;
  Uint8 axis, padding1, padding2, padding3;
  Sint16 value;
} SDL_ControllerAxisEvent;
typedef struct SDL_ControllerButtonEvent {
  Uint32 type, timestamp;
  SDL_JoystickID which;
  Uint8 button, state;
} SDL_ControllerButtonEvent;
typedef struct SDL_ControllerDeviceEvent {
  Uint32 type, timestamp;
  Sint32 which;
} SDL_ControllerDeviceEvent;
typedef struct SDL_AudioDeviceEvent {
  Uint32 type, timestamp, which;
  Uint8 iscapture;
} SDL_AudioDeviceEvent;
typedef struct SDL_UserEvent {
  Uint32 type, timestamp, windowID;
  Sint32 code;
  void *data1, *data2;
} SDL_UserEvent;

/* These never occur. They are here for the programs that handle them. */
typedef struct SDL_SysWMmsg SDL_SysWMmsg;
typedef struct SDL_SysWMEvent {
  Uint32 type, timestamp;
  SDL_SysWMmsg *msg;
} SDL_SysWMEvent;
typedef struct SDL_DisplayEvent {
  Uint32 type, timestamp, display;
  Uint8 event;
  Sint32 data1;
} SDL_DisplayEvent;
typedef struct SDL_TextEditingEvent {
  Uint32 type, timestamp, windowID;
  char text[SDL_TEXTEDITINGEVENT_TEXT_SIZE];
  Sint32 start, length;
} SDL_TextEditingEvent;
typedef struct SDL_TextEditingExtEvent {
  Uint32 type, timestamp, windowID;
  char *text;
  Sint32 start, length;
} SDL_TextEditingExtEvent;
typedef struct SDL_JoyBallEvent {
  Uint32 type, timestamp;
  SDL_JoystickID which;
  Uint8 ball, padding1, padding2, padding3;
  Sint16 xrel, yrel;
} SDL_JoyBallEvent;
typedef struct SDL_JoyBatteryEvent {
  Uint32 type, timestamp;
  SDL_JoystickID which;
  SDL_JoystickPowerLevel level;
} SDL_JoyBatteryEvent;
typedef struct SDL_ControllerTouchpadEvent {
  Uint32 type, timestamp;
  SDL_JoystickID which;
  Sint32 touchpad, finger;
  float x, y, pressure;
} SDL_ControllerTouchpadEvent;
typedef struct SDL_ControllerSensorEvent {
  Uint32 type, timestamp;
  SDL_JoystickID which;
  Sint32 sensor;
  float data[3];
  Uint64 timestamp_us;
} SDL_ControllerSensorEvent;
typedef struct SDL_SensorEvent {
  Uint32 type, timestamp;
  Sint32 which;
  float data[6];
  Uint64 timestamp_us;
} SDL_SensorEvent;
typedef struct SDL_TouchFingerEvent {
  Uint32 type, timestamp;
  SDL_TouchID touchId;
  SDL_FingerID fingerId;
  float x, y, dx, dy, pressure;
  Uint32 windowID;
} SDL_TouchFingerEvent;
typedef struct SDL_MultiGestureEvent {
  Uint32 type, timestamp;
  SDL_TouchID touchId;
  float dTheta, dDist, x, y;
  Uint16 numFingers;
} SDL_MultiGestureEvent;
typedef struct SDL_DollarGestureEvent {
  Uint32 type, timestamp;
  SDL_TouchID touchId;
  SDL_GestureID gestureId;
  Uint32 numFingers;
  float error, x, y;
} SDL_DollarGestureEvent;
typedef struct SDL_DropEvent {
  Uint32 type, timestamp;
  char *file;
  Uint32 windowID;
} SDL_DropEvent;

typedef union SDL_Event {
  Uint32 type;
  SDL_CommonEvent common;
  SDL_DisplayEvent display;
  SDL_WindowEvent window;
  SDL_KeyboardEvent key;
  SDL_TextEditingEvent edit;
  SDL_TextEditingExtEvent editExt;
  SDL_TextInputEvent text;
  SDL_MouseMotionEvent motion;
  SDL_MouseButtonEvent button;
  SDL_MouseWheelEvent wheel;
  SDL_JoyAxisEvent jaxis;
  SDL_JoyBallEvent jball;
  SDL_JoyHatEvent jhat;
  SDL_JoyButtonEvent jbutton;
  SDL_JoyDeviceEvent jdevice;
  SDL_JoyBatteryEvent jbattery;
  SDL_ControllerAxisEvent caxis;
  SDL_ControllerButtonEvent cbutton;
  SDL_ControllerDeviceEvent cdevice;
  SDL_ControllerTouchpadEvent ctouchpad;
  SDL_ControllerSensorEvent csensor;
  SDL_AudioDeviceEvent adevice;
  SDL_SensorEvent sensor;
  SDL_QuitEvent quit;
  SDL_UserEvent user;
  SDL_SysWMEvent syswm;
  SDL_TouchFingerEvent tfinger;
  SDL_MultiGestureEvent mgesture;
  SDL_DollarGestureEvent dgesture;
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

typedef int (*SDL_EventFilter)(void *arg, SDL_Event *event);

void SDL_SetEventFilter(SDL_EventFilter filter, void *arg);
SDL_bool SDL_GetEventFilter(SDL_EventFilter *filter, void **arg);
void SDL_AddEventWatch(SDL_EventFilter watcher, void *arg);
void SDL_DelEventWatch(SDL_EventFilter watcher, void *arg);
void SDL_FilterEvents(SDL_EventFilter filter, void *arg);

__EMTERP_END
#endif
