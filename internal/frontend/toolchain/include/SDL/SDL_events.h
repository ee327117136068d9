/* Events and their queue. */
#ifndef SDL_events_h_
#define SDL_events_h_
#include "SDL_joystick.h"
#include "SDL_keyboard.h"
#include "SDL_mouse.h"
__EMTERP_BEGIN

#define SDL_RELEASED 0
#define SDL_PRESSED 1
#define SDL_QUERY (-1)
#define SDL_IGNORE 0
#define SDL_DISABLE 0
#define SDL_ENABLE 1
#define SDL_APPMOUSEFOCUS 1
#define SDL_APPINPUTFOCUS 2
#define SDL_APPACTIVE 4

typedef enum {
  SDL_NOEVENT, SDL_ACTIVEEVENT, SDL_KEYDOWN, SDL_KEYUP, SDL_MOUSEMOTION, SDL_MOUSEBUTTONDOWN, SDL_MOUSEBUTTONUP,
  SDL_JOYAXISMOTION, SDL_JOYBALLMOTION, SDL_JOYHATMOTION, SDL_JOYBUTTONDOWN, SDL_JOYBUTTONUP, SDL_QUIT, SDL_SYSWMEVENT,
  SDL_EVENT_RESERVEDA, SDL_EVENT_RESERVEDB, SDL_VIDEORESIZE, SDL_VIDEOEXPOSE, SDL_EVENT_RESERVED2, SDL_EVENT_RESERVED3,
  SDL_EVENT_RESERVED4, SDL_EVENT_RESERVED5, SDL_EVENT_RESERVED6, SDL_EVENT_RESERVED7, SDL_USEREVENT, SDL_NUMEVENTS = 32
} SDL_EventType;

#define SDL_EVENTMASK(type) (1 << (type))
#define SDL_ALLEVENTS 0xffffffff

typedef enum {
  SDL_ACTIVEEVENTMASK = SDL_EVENTMASK(SDL_ACTIVEEVENT),
  SDL_KEYDOWNMASK = SDL_EVENTMASK(SDL_KEYDOWN),
  SDL_KEYUPMASK = SDL_EVENTMASK(SDL_KEYUP),
  SDL_MOUSEMOTIONMASK = SDL_EVENTMASK(SDL_MOUSEMOTION),
  SDL_MOUSEBUTTONDOWNMASK = SDL_EVENTMASK(SDL_MOUSEBUTTONDOWN),
  SDL_MOUSEBUTTONUPMASK = SDL_EVENTMASK(SDL_MOUSEBUTTONUP),
  SDL_JOYAXISMOTIONMASK = SDL_EVENTMASK(SDL_JOYAXISMOTION),
  SDL_JOYBALLMOTIONMASK = SDL_EVENTMASK(SDL_JOYBALLMOTION),
  SDL_JOYHATMOTIONMASK = SDL_EVENTMASK(SDL_JOYHATMOTION),
  SDL_JOYBUTTONDOWNMASK = SDL_EVENTMASK(SDL_JOYBUTTONDOWN),
  SDL_JOYBUTTONUPMASK = SDL_EVENTMASK(SDL_JOYBUTTONUP),
  SDL_QUITMASK = SDL_EVENTMASK(SDL_QUIT),
  SDL_SYSWMEVENTMASK = SDL_EVENTMASK(SDL_SYSWMEVENT),
  SDL_VIDEORESIZEMASK = SDL_EVENTMASK(SDL_VIDEORESIZE),
  SDL_VIDEOEXPOSEMASK = SDL_EVENTMASK(SDL_VIDEOEXPOSE),
  SDL_KEYEVENTMASK = SDL_KEYDOWNMASK | SDL_KEYUPMASK,
  SDL_MOUSEEVENTMASK = SDL_MOUSEMOTIONMASK | SDL_MOUSEBUTTONDOWNMASK | SDL_MOUSEBUTTONUPMASK,
  SDL_JOYEVENTMASK = SDL_JOYAXISMOTIONMASK | SDL_JOYBALLMOTIONMASK | SDL_JOYHATMOTIONMASK | SDL_JOYBUTTONDOWNMASK | SDL_JOYBUTTONUPMASK
} SDL_EventMask;

typedef struct SDL_ActiveEvent { Uint8 type, gain, state; } SDL_ActiveEvent;
typedef struct SDL_KeyboardEvent { Uint8 type, which, state; SDL_keysym keysym; } SDL_KeyboardEvent;
typedef struct SDL_MouseMotionEvent { Uint8 type, which, state; Uint16 x, y; Sint16 xrel, yrel; } SDL_MouseMotionEvent;
typedef struct SDL_MouseButtonEvent { Uint8 type, which, button, state; Uint16 x, y; } SDL_MouseButtonEvent;
typedef struct SDL_JoyAxisEvent { Uint8 type, which, axis; Sint16 value; } SDL_JoyAxisEvent;
typedef struct SDL_JoyBallEvent { Uint8 type, which, ball; Sint16 xrel, yrel; } SDL_JoyBallEvent;
typedef struct SDL_JoyHatEvent { Uint8 type, which, hat, value; } SDL_JoyHatEvent;
typedef struct SDL_JoyButtonEvent { Uint8 type, which, button, state; } SDL_JoyButtonEvent;
typedef struct SDL_ResizeEvent { Uint8 type; int w, h; } SDL_ResizeEvent;
typedef struct SDL_ExposeEvent { Uint8 type; } SDL_ExposeEvent;
typedef struct SDL_QuitEvent { Uint8 type; } SDL_QuitEvent;
typedef struct SDL_UserEvent { Uint8 type; int code; void *data1, *data2; } SDL_UserEvent;
typedef struct SDL_SysWMmsg SDL_SysWMmsg;
typedef struct SDL_SysWMEvent { Uint8 type; SDL_SysWMmsg *msg; } SDL_SysWMEvent;

typedef union SDL_Event {
  Uint8 type;
  SDL_ActiveEvent active;
  SDL_KeyboardEvent key;
  SDL_MouseMotionEvent motion;
  SDL_MouseButtonEvent button;
  SDL_JoyAxisEvent jaxis;
  SDL_JoyBallEvent jball;
  SDL_JoyHatEvent jhat;
  SDL_JoyButtonEvent jbutton;
  SDL_ResizeEvent resize;
  SDL_ExposeEvent expose;
  SDL_QuitEvent quit;
  SDL_UserEvent user;
  SDL_SysWMEvent syswm;
} SDL_Event;

typedef enum { SDL_ADDEVENT, SDL_PEEKEVENT, SDL_GETEVENT } SDL_eventaction;
typedef int (*SDL_EventFilter)(const SDL_Event *event);

void SDL_PumpEvents(void) __SDL1(PumpEvents);
int SDL_PollEvent(SDL_Event *event) __SDL1(PollEvent);
int SDL_WaitEvent(SDL_Event *event) __SDL1(WaitEvent);
int SDL_PushEvent(SDL_Event *event) __SDL1(PushEvent);
int SDL_PeepEvents(SDL_Event *events, int count, SDL_eventaction action, Uint32 mask) __SDL1(PeepEvents);
Uint8 SDL_EventState(Uint8 type, int state) __SDL1(EventState);
void SDL_SetEventFilter(SDL_EventFilter filter) __SDL1(SetEventFilter);
SDL_EventFilter SDL_GetEventFilter(void) __SDL1(GetEventFilter);
Uint8 SDL_GetAppState(void);
#define SDL_QuitRequested() (SDL_PumpEvents(), SDL_PeepEvents(NULL, 0, SDL_PEEKEVENT, SDL_QUITMASK))

__EMTERP_END
#endif
