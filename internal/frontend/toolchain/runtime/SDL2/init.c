// Starting and ending, errors, and what a program may ask about its surroundings.
#include <sys/stat.h>

#include "internal.h"

static Uint32 started;
static char error[256];

int SDL_SetError(const char *format, ...) {
  char text[sizeof error]; // an argument may be the last error
  va_list args;
  va_start(args, format);
  vsnprintf(text, sizeof text, format, args);
  va_end(args);
  strcpy(error, text);
  return -1;
}

const char *SDL_GetError(void) { return error; }
void SDL_ClearError(void) { error[0] = 0; }

int SDL_InitSubSystem(Uint32 flags) {
  SDL_GetTicks64(); // starts the count
  if (flags & SDL_INIT_GAMECONTROLLER) flags |= SDL_INIT_JOYSTICK;
  if (flags & (SDL_INIT_VIDEO | SDL_INIT_AUDIO | SDL_INIT_JOYSTICK)) flags |= SDL_INIT_EVENTS;
  started |= flags & SDL_INIT_EVERYTHING;
  return 0;
}

int SDL_Init(Uint32 flags) { return SDL_InitSubSystem(flags); }
Uint32 SDL_WasInit(Uint32 flags) { return flags ? started & flags : started; }

void SDL_QuitSubSystem(Uint32 flags) {
  if (flags & SDL_INIT_VIDEO) SDL_DestroyWindow(the_window);
  if (flags & SDL_INIT_TIMER) drop_timers();
  if (flags & SDL_INIT_AUDIO) close_audio();
  if (flags & SDL_INIT_EVENTS) SDL_FlushEvents(SDL_FIRSTEVENT, SDL_LASTEVENT);
  started &= ~flags;
}

void SDL_Quit(void) { SDL_QuitSubSystem(SDL_INIT_EVERYTHING); }
void SDL_GetVersion(SDL_version *version) { SDL_VERSION(version); }
const char *SDL_GetPlatform(void) { return "emterp"; }
char *SDL_GetBasePath(void) { return strdup("/"); }

char *SDL_GetPrefPath(const char *organization, const char *application) {
  REQUIRE(application, NULL);
  char *path;
  bool organized = organization && *organization;
  if (asprintf(&path, "/prefs/%s%s%s/", organized ? organization : "", organized ? "/" : "", application) < 0)
    return SDL_OutOfMemory(), NULL;
  for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
    *slash = 0;
    mkdir(path, 0700);
    *slash = '/';
  }
  return path;
}

static struct hint {
  char name[64], value[64];
  SDL_HintPriority priority;
} hints[32];

// find_hint returns the hint's entry, or else a free one.
static struct hint *find_hint(const char *name) {
  for (struct hint *h = hints; name && h < hints + SDL_arraysize(hints); h++)
    if (!*h->name || !strcmp(h->name, name)) return h;
  return NULL;
}

SDL_bool SDL_SetHintWithPriority(const char *name, const char *value, SDL_HintPriority priority) {
  struct hint *h = find_hint(name);
  if (!h || priority < h->priority || strlen(name) >= sizeof h->name || (value && strlen(value) >= sizeof h->value)) return SDL_FALSE;
  strcpy(h->name, name);
  strcpy(h->value, value ? value : "");
  h->priority = priority;
  return SDL_TRUE;
}

SDL_bool SDL_SetHint(const char *name, const char *value) { return SDL_SetHintWithPriority(name, value, SDL_HINT_NORMAL); }

const char *SDL_GetHint(const char *name) {
  struct hint *h = find_hint(name);
  return h && *h->value ? h->value : NULL;
}
