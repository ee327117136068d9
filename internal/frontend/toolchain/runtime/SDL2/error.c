// The message of each thread's last failure.
#include <pthread.h>

#include "internal.h"

enum { MESSAGE_SIZE = 1024 };

// The first thread to ask has the static buffer, so a program without threads allocates none.
static char *message(void) {
  static char first[MESSAGE_SIZE];
  static pthread_t owner;
  static pthread_key_t key;
  static bool has_key;
  if (!owner) owner = pthread_self();
  if (owner == pthread_self()) return first;
  if (!has_key) has_key = pthread_key_create(&key, free) == 0;
  if (!has_key) return first;
  char *own = pthread_getspecific(key);
  if (own) return own;
  own = calloc(1, MESSAGE_SIZE);
  if (own && pthread_setspecific(key, own) == 0) return own;
  free(own);
  return first;
}

int SDL_SetError(const char *format, ...) {
  if (!format) return -1;
  char text[MESSAGE_SIZE]; // an argument may be the last error
  va_list args;
  va_start(args, format);
  vsnprintf(text, sizeof text, format, args);
  va_end(args);
  strcpy(message(), text);
  return -1;
}

const char *SDL_GetError(void) { return message(); }
void SDL_ClearError(void) { *message() = 0; }

char *SDL_GetErrorMsg(char *to, int size) {
  if (to && size > 0) SDL_strlcpy(to, message(), size);
  return to;
}

int SDL_Error(SDL_errorcode code) {
  switch (code) {
  case SDL_ENOMEM: return SDL_OutOfMemory();
  case SDL_EFREAD: return SDL_SetError("Error reading from datastream");
  case SDL_EFWRITE: return SDL_SetError("Error writing to datastream");
  case SDL_EFSEEK: return SDL_SetError("Error seeking in datastream");
  case SDL_UNSUPPORTED: return SDL_Unsupported();
  default: return SDL_SetError("Unknown SDL error");
  }
}
