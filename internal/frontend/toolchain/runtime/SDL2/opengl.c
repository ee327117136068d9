// OpenGL, as on a machine without it.
#include "internal.h"

static int no_opengl(void) { return SDL_SetError("OpenGL is not available"); }

// Attributes are only wishes for a context, and programs that go on to use a renderer set them too.
int SDL_GL_SetAttribute(SDL_GLattr attribute, int value) { return attribute <= SDL_GL_FLOATBUFFERS ? 0 : SDL_SetError("Unknown OpenGL attribute"); }
void SDL_GL_ResetAttributes(void) {}

int SDL_GL_GetAttribute(SDL_GLattr attribute, int *value) {
  PUT(value, 0);
  return no_opengl();
}

int SDL_GL_LoadLibrary(const char *path) { return no_opengl(); }
void SDL_GL_UnloadLibrary(void) {}
void *SDL_GL_GetProcAddress(const char *name) { return null_after(no_opengl()); }
SDL_bool SDL_GL_ExtensionSupported(const char *name) { return SDL_FALSE; }
SDL_GLContext SDL_GL_CreateContext(SDL_Window *window) { return null_after(no_opengl()); }
void SDL_GL_DeleteContext(SDL_GLContext context) {}
int SDL_GL_MakeCurrent(SDL_Window *window, SDL_GLContext context) { return context ? no_opengl() : 0; }
SDL_Window *SDL_GL_GetCurrentWindow(void) { return NULL; }
SDL_GLContext SDL_GL_GetCurrentContext(void) { return NULL; }
void SDL_GL_GetDrawableSize(SDL_Window *window, int *w, int *h) { SDL_GetWindowSize(window, w, h); }
int SDL_GL_SetSwapInterval(int interval) { return no_opengl(); }
int SDL_GL_GetSwapInterval(void) { return 0; }
void SDL_GL_SwapWindow(SDL_Window *window) { no_opengl(); }
