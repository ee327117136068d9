/* There is no Vulkan. These are for programs that choose among several ways to draw. */
#ifndef SDL_vulkan_h_
#define SDL_vulkan_h_
#include "SDL_video.h"
__EMTERP_BEGIN

#if !defined(VULKAN_H_) && !defined(VULKAN_CORE_H_) && !defined(NO_SDL_VULKAN_TYPEDEFS)
typedef struct VkInstance_T *VkInstance;
typedef Uint64 VkSurfaceKHR;
#endif
typedef VkInstance SDL_vulkanInstance;
typedef VkSurfaceKHR SDL_vulkanSurface;

int SDL_Vulkan_LoadLibrary(const char *path);
void SDL_Vulkan_UnloadLibrary(void);
void *SDL_Vulkan_GetVkGetInstanceProcAddr(void);
SDL_bool SDL_Vulkan_GetInstanceExtensions(SDL_Window *window, unsigned *count, const char **names);
SDL_bool SDL_Vulkan_CreateSurface(SDL_Window *window, VkInstance instance, VkSurfaceKHR *surface);
void SDL_Vulkan_GetDrawableSize(SDL_Window *window, int *w, int *h);

__EMTERP_END
#endif
