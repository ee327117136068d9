// The mappings of game controllers. Those that a program adds are kept for it to read, and change no pad.
#include "joystick.h"

static const char standard[] = PAD_GUID "," PAD_NAME ",a:b0,b:b1,x:b2,y:b3,back:b4,guide:b5,start:b6,leftstick:b7,rightstick:b8,"
    "leftshoulder:b9,rightshoulder:b10,dpup:h0.1,dpdown:h0.4,dpleft:h0.8,dpright:h0.2,"
    "leftx:a0,lefty:a1,rightx:a2,righty:a3,lefttrigger:+a4,righttrigger:+a5,";

static char **added;
static int added_count;

static bool same_guid(const char *a, const char *b) {
  size_t length = strcspn(a, ",");
  return length == strcspn(b, ",") && !strncasecmp(a, b, length);
}

static char **find(const char *guid) {
  for (int i = 0; i < added_count; i++)
    if (same_guid(added[i], guid)) return &added[i];
  return NULL;
}

int SDL_GameControllerAddMapping(const char *mapping) {
  REQUIRE(mapping, -1);
  if (strchr(mapping, ',') == strrchr(mapping, ',')) return SDL_SetError("Couldn't parse %s", mapping);
  char **larger = realloc(added, (added_count + 1) * sizeof *added);
  if (!larger) return SDL_OutOfMemory();
  added = larger;
  char *copy = strdup(mapping), **old = find(mapping);
  if (!copy) return SDL_OutOfMemory();
  if (!old) {
    added[added_count++] = copy;
    return 1;
  }
  free(*old);
  *old = copy;
  return 0;
}

// As in SDL, only the lines for this platform count.
int SDL_GameControllerAddMappingsFromRW(SDL_RWops *stream, int close) {
  char *text = SDL_LoadFile_RW(stream, NULL, close), *rest;
  if (!text) return -1;
  int count = 0;
  for (char *line = strtok_r(text, "\r\n", &rest); line; line = strtok_r(NULL, "\r\n", &rest))
    if (strcasestr(line, "platform:emterp,")) count += SDL_GameControllerAddMapping(line) > 0;
  free(text);
  return count;
}

int SDL_GameControllerNumMappings(void) { return 1 + added_count; }
char *SDL_GameControllerMappingForDeviceIndex(int index) { return pad_at(index) ? strdup(standard) : NULL; }
char *SDL_GameControllerMapping(SDL_GameController *controller) { return SDL_GameControllerGetJoystick(controller) ? strdup(standard) : NULL; }

char *SDL_GameControllerMappingForIndex(int index) {
  REQUIRE(index >= 0 && index <= added_count, NULL);
  return strdup(index ? added[index - 1] : standard);
}

char *SDL_GameControllerMappingForGUID(SDL_JoystickGUID guid) {
  char text[2 * sizeof guid + 1];
  SDL_GUIDToString(guid, text, sizeof text);
  if (same_guid(standard, text)) return strdup(standard);
  char **mapping = find(text);
  return mapping ? strdup(*mapping) : null_after(SDL_SetError("Mapping not available"));
}
