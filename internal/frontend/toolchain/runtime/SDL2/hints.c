// Hints, and the callbacks that follow them.
#include "core.h"

static struct hint {
  struct hint *next;
  char *value;
  SDL_HintPriority priority;
  char name[];
} *hints;

// A callback that is removed stays in the list without its function, since it may remove itself while the list is walked.
static struct listener {
  struct listener *next;
  const struct hint *hint;
  SDL_HintCallback callback;
  void *arg;
} *listeners;

static struct hint *find(const char *name) {
  for (struct hint *hint = hints; name && hint; hint = hint->next)
    if (!strcmp(hint->name, name)) return hint;
  return NULL;
}

static struct hint *find_or_add(const char *name) {
  struct hint *hint = find(name);
  if (hint) return hint;
  hint = calloc(1, sizeof *hint + strlen(name) + 1);
  if (!hint) return null_after(SDL_OutOfMemory());
  strcpy(hint->name, name);
  hint->next = hints;
  hints = hint;
  return hint;
}

static void announce(const struct hint *hint, const char *value) {
  if (value && hint->value ? !strcmp(value, hint->value) : value == hint->value) return;
  for (struct listener *l = listeners; l; l = l->next)
    if (l->hint == hint && l->callback) l->callback(l->arg, hint->name, hint->value, value);
}

static void store(struct hint *hint, const char *value, SDL_HintPriority priority) {
  char *copy = value ? strdup(value) : NULL;
  free(hint->value);
  hint->value = copy;
  hint->priority = priority;
}

SDL_bool SDL_SetHintWithPriority(const char *name, const char *value, SDL_HintPriority priority) {
  if (!name || (getenv(name) && priority < SDL_HINT_OVERRIDE)) return SDL_FALSE;
  struct hint *hint = find_or_add(name);
  if (!hint || priority < hint->priority) return SDL_FALSE;
  announce(hint, value);
  store(hint, value, priority);
  return SDL_TRUE;
}

SDL_bool SDL_SetHint(const char *name, const char *value) { return SDL_SetHintWithPriority(name, value, SDL_HINT_NORMAL); }

const char *SDL_GetHint(const char *name) {
  if (!name) return NULL;
  const struct hint *hint = find(name);
  const char *from_environment = getenv(name);
  return hint && (!from_environment || hint->priority == SDL_HINT_OVERRIDE) ? hint->value : from_environment;
}

SDL_bool SDL_GetHintBoolean(const char *name, SDL_bool otherwise) {
  const char *value = SDL_GetHint(name);
  if (!value || !*value) return otherwise;
  return *value != '0' && strcasecmp(value, "false") != 0;
}

SDL_bool SDL_ResetHint(const char *name) {
  struct hint *hint = find(name);
  if (!hint) return SDL_FALSE;
  announce(hint, getenv(name));
  store(hint, NULL, SDL_HINT_DEFAULT);
  return SDL_TRUE;
}

void SDL_ResetHints(void) {
  for (struct hint *hint = hints; hint; hint = hint->next) SDL_ResetHint(hint->name);
}

void SDL_AddHintCallback(const char *name, SDL_HintCallback callback, void *arg) {
  REQUIRE(name && *name && callback, (void)0);
  SDL_DelHintCallback(name, callback, arg);
  const struct hint *hint = find_or_add(name);
  if (!hint) return;
  struct listener *listener = malloc(sizeof *listener);
  if (!listener) return (void)SDL_OutOfMemory();
  *listener = (struct listener){listeners, hint, callback, arg};
  listeners = listener;
  callback(arg, name, SDL_GetHint(name), SDL_GetHint(name));
}

void SDL_DelHintCallback(const char *name, SDL_HintCallback callback, void *arg) {
  const struct hint *hint = find(name);
  for (struct listener *l = listeners; l; l = l->next)
    if (l->hint == hint && l->callback == callback && l->arg == arg) l->callback = NULL;
}

void SDL_ClearHints(void) {
  for (struct listener *next; listeners; listeners = next) {
    next = listeners->next;
    free(listeners);
  }
  for (struct hint *next; hints; hints = next) {
    next = hints->next;
    free(hints->value);
    free(hints);
  }
}

void forget_hints(void) { SDL_ClearHints(); }
