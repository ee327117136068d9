// The pointers that a program keeps with its window, by name.
#include "core.h"

static struct entry {
  struct entry *next;
  void *data;
  char name[];
} *entries;

static struct entry *find(const char *name) {
  struct entry *entry = entries;
  while (entry && strcmp(entry->name, name) != 0) entry = entry->next;
  return entry;
}

void *SDL_GetWindowData(SDL_Window *window, const char *name) {
  if (!check_window(window)) return NULL;
  REQUIRE(name && *name, NULL);
  struct entry *entry = find(name);
  return entry ? entry->data : NULL;
}

void *SDL_SetWindowData(SDL_Window *window, const char *name, void *data) {
  if (!check_window(window)) return NULL;
  REQUIRE(name && *name, NULL);
  struct entry *entry = find(name);
  if (!entry) {
    entry = calloc(1, sizeof *entry + strlen(name) + 1);
    if (!entry) return null_after(SDL_OutOfMemory());
    strcpy(entry->name, name);
    entry->next = entries;
    entries = entry;
  }
  void *old = entry->data;
  entry->data = data;
  return old;
}

void forget_window_data(void) {
  for (struct entry *next; entries; entries = next) {
    next = entries->next;
    free(entries);
  }
}
