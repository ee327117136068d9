// Makes seeded random calls outside graphics and sound, and prints each result. Its argument is the number of seeds.
#include <SDL.h>

enum { CALLS = 300 };

static Uint32 state;

static int below(int limit) {
  state = state * 1664525 + 1013904223;
  return (state >> 8) % limit;
}

#define ONE_OF(array) array[below(SDL_arraysize(array))]
// Arguments are evaluated in no fixed order, so each call draws its numbers before it is shown.
#define SHOW(call) printf("%s = %lld\n", #call, (long long)(call))

static const char *or_null(const char *text) { return text ? text : "(null)"; }

static void show_bytes(const char *label, const void *bytes, size_t size) {
  printf("%s ", label);
  for (size_t i = 0; i < size; i++) printf("%02x", ((const Uint8 *)bytes)[i]);
  printf("\n");
}

// The real SDL shows filters the mark that ends a loop of polls.
static int refuse_multiples(void *divisor, SDL_Event *event) { return event->type == SDL_POLLSENTINEL || event->user.code % (intptr_t)divisor; }

static int watch(void *number, SDL_Event *event) {
  if (event->type == SDL_POLLSENTINEL) return 0;
  printf("watcher %d sees %d\n", (int)(intptr_t)number, event->user.code);
  if (event->user.code % 11 == 0) SDL_DelEventWatch(watch, number);
  return 0;
}

static void call_events(void) {
  static const Uint32 types[] = {SDL_QUIT, SDL_KEYDOWN, SDL_MOUSEMOTION, SDL_USEREVENT, SDL_USEREVENT + 1};
  Uint32 type = ONE_OF(types), last = ONE_OF(types);
  int count = below(4);
  void *number = (void *)(intptr_t)(2 + below(3));
  SDL_Event event = {.user = {.type = type, .code = below(1000)}}, events[3] = {event, event, event};
  switch (below(24)) {
  default: SHOW(SDL_PushEvent(&event)); break;
  case 0: case 1: case 2: case 3: SHOW(SDL_PollEvent(&event) ? event.user.code : -event.type); break;
  case 4: SHOW(SDL_PollEvent(NULL)); break;
  case 5: SHOW(SDL_HasEvents(0, SDL_LASTEVENT) && SDL_WaitEvent(&event) ? event.user.code : -1); break;
  case 6: SHOW(SDL_PeepEvents(events, count, SDL_ADDEVENT, 0, 0)); break;
  case 7: SHOW(SDL_PeepEvents(NULL, count, SDL_GETEVENT, type, last)); break;
  case 8: case 9:
    count = SDL_PeepEvents(events, count, below(2) ? SDL_GETEVENT : SDL_PEEKEVENT, type, last);
    for (int i = 0; i < count; i++) SHOW(events[i].user.code);
    break;
  case 10: SDL_FlushEvents(type, last); break;
  case 11: SHOW(SDL_EventState(type, count - 1)); break;
  case 12: SHOW(SDL_HasEvent(type)); break;
  case 13: SDL_SetEventFilter(count ? NULL : refuse_multiples, number); break;
  case 14: SDL_FilterEvents(refuse_multiples, number); break;
  case 15:
    SDL_DelEventWatch(watch, number);
    SDL_AddEventWatch(watch, number);
    break;
  case 16: SDL_DelEventWatch(watch, number); break;
  case 17: SHOW(SDL_GetEventFilter(NULL, NULL)); break;
  case 18: SDL_PumpEvents(); break;
  }
}

static void call_subsystems(void) {
  static const Uint32 subsystems[] = {SDL_INIT_TIMER, SDL_INIT_VIDEO, SDL_INIT_EVENTS, SDL_INIT_AUDIO, SDL_INIT_JOYSTICK, SDL_INIT_GAMECONTROLLER};
  Uint32 flags = ONE_OF(subsystems);
  flags |= ONE_OF(subsystems);
  if (below(2)) SDL_InitSubSystem(flags);
  else SDL_QuitSubSystem(flags);
  printf("after %x: %x\n", flags, SDL_WasInit(0));
}

static void follow_hint(void *number, const char *name, const char *old_value, const char *new_value) {
  printf("callback %d: %s from %s to %s\n", (int)(intptr_t)number, name, or_null(old_value), or_null(new_value));
}

static void call_hints(void) {
  static const char *const names[] = {"FIRST", "SECOND", "IN_ENVIRONMENT"}, *const values[] = {NULL, "", "0", "1", "False", "linear"};
  const char *name = ONE_OF(names), *value = ONE_OF(values);
  void *number = (void *)(intptr_t)below(2);
  switch (below(7)) {
  case 0: SHOW(SDL_SetHint(name, value)); break;
  case 1: case 2: SHOW(SDL_SetHintWithPriority(name, value, below(3))); break;
  case 3: SHOW(SDL_ResetHint(name)); break;
  case 4: SDL_AddHintCallback(name, follow_hint, number); break;
  case 5: SDL_DelHintCallback(name, follow_hint, number); break;
  case 6: SHOW(SDL_GetHintBoolean(name, below(2))); break;
  }
  printf("%s is %s\n", name, or_null(SDL_GetHint(name)));
}

static void call_streams(void) {
  static Uint8 memory[24];
  static SDL_RWops *stream;
  if (!stream || below(30) == 0) {
    if (stream) SHOW(SDL_RWclose(stream));
    int size = 1 + below(sizeof memory);
    stream = below(4) ? SDL_RWFromMem(memory, size) : SDL_RWFromConstMem(memory, size);
  }
  Uint8 bytes[16];
  for (size_t i = 0; i < sizeof bytes; i++) bytes[i] = below(256);
  int size = below(5), count = below(5), offset = below(60) - 30;
  size_t length;
  switch (below(10)) {
  case 0: case 1: case 2: SHOW(SDL_RWseek(stream, offset, below(4))); break;
  case 3: SHOW(SDL_RWread(stream, bytes, size, count)); break;
  case 4: SHOW(SDL_RWwrite(stream, bytes, size, count)); break;
  case 5: SHOW(SDL_ReadBE16(stream)); break;
  case 6: SHOW(SDL_ReadLE64(stream)); break;
  case 7: SHOW(SDL_WriteBE64(stream, state)); break;
  case 8: SHOW(SDL_WriteLE32(stream, state)); break;
  case 9:
    SDL_free(SDL_LoadFile_RW(stream, &length, 0));
    SHOW(length);
    break;
  }
  printf("at %d of %d\n", (int)SDL_RWtell(stream), (int)SDL_RWsize(stream));
  show_bytes("buffer", bytes, sizeof bytes);
  show_bytes("memory", memory, sizeof memory);
}

static void call_strings(void) {
  static const char *const pieces[] = {"a", "Z", "7", " ", "é", "€", "😀"};
  static const char *const encodings[] = {"UTF-8", "UTF-16", "UTF-16LE", "UTF-16BE", "UTF-32", "UTF-32LE", "UTF-32BE"};
  // The text begins with one byte, since the real SDL_utf8strlcpy can cut a first character in two.
  char text[40] = "x", out[160] = "old";
  for (int count = below(8); count > 0; count--) strcat(text, ONE_OF(pieces));
  size_t size = 1 + below(16), in_left = strlen(text), out_left = 100;
  int number = below(2000) - 1000;
  const char *encoding = ONE_OF(encodings), *in = text;
  char *end = out;
  switch (below(10)) {
  case 0: SHOW(SDL_strlcpy(out, text, size)); break;
  case 1: SHOW(SDL_strlcat(out, text, size)); break;
  case 2: SHOW(SDL_utf8strlcpy(out, text, size)); break;
  case 3: SHOW(SDL_utf8strlen(text) * 100 + SDL_utf8strnlen(text, size)); break;
  case 4: SDL_strrev(SDL_strupr(strcpy(out, text))); break;
  case 5: SDL_itoa(number, out, 1 + size); break;
  case 6: SHOW(SDL_crc32(state, text, strlen(text))); break;
  case 7: SHOW(SDL_crc16(state, text, strlen(text))); break;
  case 8: SHOW(SDL_GetKeyFromName(ONE_OF(pieces))); break;
  case 9: {
    SDL_iconv_t converter = SDL_iconv_open(encoding, "UTF-8");
    SDL_iconv(converter, &in, &in_left, &end, &out_left);
    SDL_iconv_close(converter);
    show_bytes(encoding, out, end - out);
    memset(end, 0, 4);
    puts(SDL_iconv_string("UTF-8", encoding, out, end - out + (strstr(encoding, "32") ? 4 : strstr(encoding, "16") ? 2 : 1)));
    return;
  }
  }
  show_bytes("text", out, strlen(out));
}

static void show_keys(void) {
  SDL_Init(SDL_INIT_VIDEO);
  for (int scancode = 0; scancode < SDL_NUM_SCANCODES; scancode++) {
    const char *name = SDL_GetScancodeName(scancode);
    SDL_Keycode key = SDL_GetKeyFromScancode(scancode);
    printf("%d %s: %x %d %x %d %s\n", scancode, name, key, SDL_GetScancodeFromName(name), SDL_GetKeyFromName(name),
           SDL_GetScancodeFromKey(key), SDL_GetKeyName(key));
  }
  for (SDL_Keycode key = 0; key < 300; key++) show_bytes("key", SDL_GetKeyName(key), strlen(SDL_GetKeyName(key)));
  SDL_Quit();
}

int main(int argc, char **argv) {
  void (*const areas[])(void) = {call_events, call_hints, call_streams, call_strings, call_subsystems};
  SDL_setenv("IN_ENVIRONMENT", "set", 1);
  SDL_setenv("SDL_AUDIODRIVER", "dummy", 1);
  show_keys();
  for (int seed = 1; seed <= atoi(argv[1]); seed++) {
    printf("seed %d\n", seed);
    state = seed;
    for (size_t area = 0; area < SDL_arraysize(areas); area++) {
      SDL_Init(SDL_INIT_EVENTS);
      int calls = areas[area] == call_subsystems ? CALLS / 20 : CALLS; // starting the real ones is slow
      for (int i = 0; i < calls; i++) areas[area]();
      SDL_Quit();
    }
  }
}
