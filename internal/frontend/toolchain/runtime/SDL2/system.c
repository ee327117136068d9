// What a program may ask about its surroundings.
#include <SDL_revision.h>
#include <SDL_syswm.h>
#include <sys/stat.h>

#include "internal.h"

enum { CACHE_LINE = 64, ALIGNMENT = 16, MEMORY_MIB = 2048 };

void SDL_GetVersion(SDL_version *version) {
  if (version) SDL_VERSION(version);
}

const char *SDL_GetRevision(void) { return SDL_REVISION; }
int SDL_GetRevisionNumber(void) { return SDL_REVISION_NUMBER; }
const char *SDL_GetPlatform(void) { return "emterp"; }
SDL_bool SDL_IsTablet(void) { return SDL_FALSE; }
SDL_bool SDL_GetWindowWMInfo(SDL_Window *window, SDL_SysWMinfo *info) { return zero_after(SDL_Unsupported()); }
int SDL_OpenURL(const char *url) { return SDL_Unsupported(); }

int SDL_GetCPUCount(void) { return 1; }
int SDL_GetCPUCacheLineSize(void) { return CACHE_LINE; }
int SDL_GetSystemRAM(void) { return MEMORY_MIB; }
SDL_bool SDL_HasMMX(void) { return SDL_FALSE; }

// Every block from malloc is aligned well enough. Its size is rounded up, so that a last vector can be read whole.
size_t SDL_SIMDGetAlignment(void) { return ALIGNMENT; }
void *SDL_SIMDRealloc(void *block, size_t size) { return size > SIZE_MAX - ALIGNMENT ? NULL : realloc(block, (size | (ALIGNMENT - 1)) + 1); }
void *SDL_SIMDAlloc(size_t size) { return SDL_SIMDRealloc(NULL, size); }
void SDL_SIMDFree(void *block) { free(block); }

int SDL_SetMemoryFunctions(SDL_malloc_func get, SDL_calloc_func get_zeroed, SDL_realloc_func resize, SDL_free_func release) {
  return SDL_Unsupported();
}

int SDL_GetNumAllocations(void) { return -1; }

void SDL_GetMemoryFunctions(SDL_malloc_func *get, SDL_calloc_func *get_zeroed, SDL_realloc_func *resize, SDL_free_func *release) {
  PUT(get, malloc);
  PUT(get_zeroed, calloc);
  PUT(resize, realloc);
  PUT(release, free);
}

void *SDL_LoadObject(const char *path) { return null_after(SDL_SetError("Failed loading %s: there are no shared libraries", path ? path : "")); }
void *SDL_LoadFunction(void *library, const char *name) { return null_after(SDL_InvalidParamError("library")); }
void SDL_UnloadObject(void *library) {}

SDL_PowerState SDL_GetPowerInfo(int *seconds, int *percent) {
  PUT(seconds, -1);
  PUT(percent, -1);
  return SDL_POWERSTATE_UNKNOWN;
}

SDL_Locale *SDL_GetPreferredLocales(void) {
  const char *name = getenv("LANG");
  if (!name || strcspn(name, "_.@") < 2 || !strcmp(name, "POSIX")) name = "en_US";
  size_t length = strcspn(name, ".@");
  // One block holds the entry, the empty one that ends the list, and the text.
  SDL_Locale *list = calloc(1, 2 * sizeof *list + length + 1);
  if (!list) return null_after(SDL_OutOfMemory());
  char *text = memcpy(list + 2, name, length), *separator = strchr(text, '_');
  list->language = text;
  if (separator) {
    *separator = 0;
    list->country = separator + 1;
  }
  return list;
}

char *SDL_GetBasePath(void) { return strdup("/"); }

char *SDL_GetPrefPath(const char *organization, const char *application) {
  REQUIRE(application, NULL);
  char *path;
  bool organized = organization && *organization;
  if (asprintf(&path, "/prefs/%s%s%s/", organized ? organization : "", organized ? "/" : "", application) < 0)
    return null_after(SDL_OutOfMemory());
  for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
    *slash = 0;
    mkdir(path, 0700);
    *slash = '/';
  }
  return path;
}
