// What a thread has even in a program that starts no other: its identity and its own values.
#include <limits.h>
#include <pthread.h>

#include "internal.h"

// SDL takes a destructor with each value, and a key only one for all.
struct slot {
  void *value;
  void (*destroy)(void *);
};

static SDL_TLSID last_id; // an id is a key plus one

SDL_threadID SDL_ThreadID(void) { return (SDL_threadID)pthread_self(); }
int SDL_SetThreadPriority(SDL_ThreadPriority priority) { return 0; }

static void destroy_slot(void *arg) {
  struct slot slot = *(struct slot *)arg;
  free(arg);
  if (slot.destroy) slot.destroy(slot.value);
}

static bool is_ours[PTHREAD_KEYS_MAX + 1];
static bool is_id(SDL_TLSID id) { return id <= last_id && is_ours[id]; }

SDL_TLSID SDL_TLSCreate(void) {
  pthread_key_t key;
  if (pthread_key_create(&key, destroy_slot) != 0) return zero_after(SDL_SetError("Too many thread-local values"));
  is_ours[key + 1] = true;
  last_id = SDL_max(last_id, key + 1);
  return key + 1;
}

static struct slot *slot_of(SDL_TLSID id) { return is_id(id) ? pthread_getspecific(id - 1) : NULL; }

void *SDL_TLSGet(SDL_TLSID id) {
  struct slot *slot = slot_of(id);
  return slot ? slot->value : NULL;
}

int SDL_TLSSet(SDL_TLSID id, const void *value, void (*destroy)(void *)) {
  REQUIRE(is_id(id), -1);
  struct slot *slot = slot_of(id);
  if (!slot) slot = malloc(sizeof *slot);
  if (!slot || pthread_setspecific(id - 1, slot) != 0) {
    free(slot);
    return SDL_OutOfMemory();
  }
  *slot = (struct slot){(void *)value, destroy};
  return 0;
}

void SDL_TLSCleanup(void) {
  for (SDL_TLSID id = 1; id <= last_id; id++) {
    struct slot *slot = slot_of(id);
    if (!slot) continue;
    pthread_setspecific(id - 1, NULL);
    destroy_slot(slot);
  }
}
