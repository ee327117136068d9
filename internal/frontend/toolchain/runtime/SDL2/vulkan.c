// Vulkan is refused, so that a program can fall back on another way to draw.
#include "core.h"
#include <SDL_vulkan.h>

static int no_vulkan(void) { return SDL_SetError("Vulkan is not available"); }

int SDL_Vulkan_LoadLibrary(const char *path) { return no_vulkan(); }
void SDL_Vulkan_UnloadLibrary(void) {}
void *SDL_Vulkan_GetVkGetInstanceProcAddr(void) { return null_after(no_vulkan()); }
void SDL_Vulkan_GetDrawableSize(SDL_Window *window, int *w, int *h) { SDL_GetWindowSize(window, w, h); }

SDL_bool SDL_Vulkan_GetInstanceExtensions(SDL_Window *window, unsigned *count, const char **names) {
  no_vulkan();
  return SDL_FALSE;
}

SDL_bool SDL_Vulkan_CreateSurface(SDL_Window *window, VkInstance instance, VkSurfaceKHR *surface) {
  no_vulkan();
  return SDL_FALSE;
}
