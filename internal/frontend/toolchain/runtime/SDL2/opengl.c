// SDL's side of OpenGL: attributes, contexts and the swap.
#include "opengl.h"
#include "core.h"
#include <GLES2/gl2.h>

__EMTERP_DEFAULT bool __gles_is_linked(void) { return false; }
__EMTERP_DEFAULT int __gles_create(int features, int w, int h) { return 0; }
__EMTERP_DEFAULT void __gles_delete(int context) {}
__EMTERP_DEFAULT void __gles_make_current(int context) {}
__EMTERP_DEFAULT void __gles_show(void) {}
__EMTERP_DEFAULT int __gles_integer(unsigned what) { return 0; }
__EMTERP_DEFAULT const char *__gles_extensions(void) { return ""; }
__EMTERP_DEFAULT void *__gles_find(const char *name) { return NULL; }

enum { ATTRIBUTES = SDL_GL_FLOATBUFFERS + 1, MAX_CONTEXTS = 8 };

#define DEFAULT_WISHES                                                                                               \
  {[SDL_GL_RED_SIZE] = 3, [SDL_GL_GREEN_SIZE] = 3, [SDL_GL_BLUE_SIZE] = 2, [SDL_GL_DOUBLEBUFFER] = 1, [SDL_GL_DEPTH_SIZE] = 16, \
   [SDL_GL_ACCELERATED_VISUAL] = 1, [SDL_GL_CONTEXT_MAJOR_VERSION] = 2, [SDL_GL_CONTEXT_PROFILE_MASK] = SDL_GL_CONTEXT_PROFILE_ES}

static int wishes[ATTRIBUTES] = DEFAULT_WISHES;
// An SDL_GLContext points at one of these numbers.
static int contexts[MAX_CONTEXTS], *current;
static int swap_interval = 1;

static int no_opengl(void) { return SDL_SetError("OpenGL is not available"); }
static int no_context(void) { return __gles_is_linked() ? SDL_SetError("No OpenGL context has been made current") : no_opengl(); }

static int *slot_of(SDL_GLContext context) {
  for (int *slot = contexts; slot < contexts + MAX_CONTEXTS; slot++)
    if (slot == context && *slot) return slot;
  return NULL;
}

// Attributes are only wishes for a context, and programs that go on to use a renderer set them too.
int SDL_GL_SetAttribute(SDL_GLattr attribute, int value) {
  if ((unsigned)attribute >= ATTRIBUTES) return SDL_SetError("Unknown OpenGL attribute");
  wishes[attribute] = value;
  return 0;
}

void SDL_GL_ResetAttributes(void) { memcpy(wishes, (int[ATTRIBUTES])DEFAULT_WISHES, sizeof wishes); }

int SDL_GL_GetAttribute(SDL_GLattr attribute, int *value) {
  static const GLenum queries[ATTRIBUTES] = {
      [SDL_GL_RED_SIZE] = GL_RED_BITS, [SDL_GL_GREEN_SIZE] = GL_GREEN_BITS, [SDL_GL_BLUE_SIZE] = GL_BLUE_BITS,
      [SDL_GL_ALPHA_SIZE] = GL_ALPHA_BITS, [SDL_GL_DEPTH_SIZE] = GL_DEPTH_BITS, [SDL_GL_STENCIL_SIZE] = GL_STENCIL_BITS,
      [SDL_GL_MULTISAMPLEBUFFERS] = GL_SAMPLE_BUFFERS, [SDL_GL_MULTISAMPLESAMPLES] = GL_SAMPLES};
  REQUIRE(value, -1);
  *value = 0;
  if (!__gles_is_linked()) return no_opengl();
  if ((unsigned)attribute >= ATTRIBUTES) return SDL_SetError("Unknown OpenGL attribute");
  if (!current && (queries[attribute] || attribute == SDL_GL_BUFFER_SIZE)) return no_context();
  if (attribute == SDL_GL_BUFFER_SIZE)
    for (GLenum bits = GL_RED_BITS; bits <= GL_ALPHA_BITS; bits++) *value += __gles_integer(bits);
  else
    *value = queries[attribute] ? __gles_integer(queries[attribute]) : wishes[attribute];
  return 0;
}

static int check_wishes(void) {
  int major = wishes[SDL_GL_CONTEXT_MAJOR_VERSION], minor = wishes[SDL_GL_CONTEXT_MINOR_VERSION];
  if (wishes[SDL_GL_CONTEXT_PROFILE_MASK] & ~SDL_GL_CONTEXT_PROFILE_ES)
    return SDL_SetError("Desktop OpenGL is not available: ask for SDL_GL_CONTEXT_PROFILE_ES, version 2.0");
  if (major != 2) return SDL_SetError("OpenGL ES %d.%d is not available: ask for version 2.0", major, minor);
  if (current && wishes[SDL_GL_SHARE_WITH_CURRENT_CONTEXT]) return SDL_SetError("OpenGL contexts cannot share objects");
  return 0;
}

static int wanted_features(void) {
  bool multisampled = wishes[SDL_GL_MULTISAMPLEBUFFERS] > 0 && wishes[SDL_GL_MULTISAMPLESAMPLES] > 0;
  return (wishes[SDL_GL_ALPHA_SIZE] > 0 ? WITH_ALPHA : 0) | (wishes[SDL_GL_DEPTH_SIZE] > 0 ? WITH_DEPTH : 0) |
         (wishes[SDL_GL_STENCIL_SIZE] > 0 ? WITH_STENCIL : 0) | (multisampled ? WITH_MULTISAMPLING : 0);
}

SDL_GLContext SDL_GL_CreateContext(SDL_Window *window) {
  if (!__gles_is_linked()) return null_after(no_opengl());
  if (!check_window(window) || check_wishes()) return NULL;
  if (!(window->flags & SDL_WINDOW_OPENGL)) return null_after(SDL_SetError("The window was made without SDL_WINDOW_OPENGL"));
  int *slot = contexts;
  while (slot < contexts + MAX_CONTEXTS && *slot) slot++;
  if (slot == contexts + MAX_CONTEXTS) return null_after(SDL_SetError("There can be only %d OpenGL contexts", MAX_CONTEXTS));
  *slot = __gles_create(wanted_features(), window->w, window->h);
  if (!*slot) return null_after(SDL_SetError("OpenGL is not available: this host has no WebGL"));
  SDL_GL_MakeCurrent(window, slot);
  return slot;
}

void SDL_GL_DeleteContext(SDL_GLContext context) {
  int *slot = slot_of(context);
  if (!slot) return;
  if (slot == current) SDL_GL_MakeCurrent(NULL, NULL);
  __gles_delete(*slot);
  *slot = 0;
}

int SDL_GL_MakeCurrent(SDL_Window *window, SDL_GLContext context) {
  if (context && !slot_of(context)) return __gles_is_linked() ? SDL_InvalidParamError("context") : no_opengl();
  if (context && !check_window(window)) return -1;
  current = context;
  __gles_make_current(current ? *current : 0);
  return 0;
}

SDL_Window *SDL_GL_GetCurrentWindow(void) { return current ? the_window : NULL; }
SDL_GLContext SDL_GL_GetCurrentContext(void) { return current; }
void SDL_GL_GetDrawableSize(SDL_Window *window, int *w, int *h) { SDL_GetWindowSize(window, w, h); }
int SDL_GL_LoadLibrary(const char *path) { return __gles_is_linked() ? 0 : no_opengl(); }
void SDL_GL_UnloadLibrary(void) {}

void *SDL_GL_GetProcAddress(const char *name) {
  if (!__gles_is_linked()) return null_after(no_opengl());
  REQUIRE(name, NULL);
  return __gles_find(name) ?: null_after(SDL_SetError("OpenGL ES 2 has no function %s", name));
}

SDL_bool SDL_GL_ExtensionSupported(const char *name) {
  if (!current || !name) return SDL_FALSE;
  for (const char *word = __gles_extensions(); *word;) {
    size_t length = strcspn(word, " ");
    if (length == strlen(name) && !memcmp(word, name, length)) return SDL_TRUE;
    word += length + (word[length] == ' ');
  }
  return SDL_FALSE;
}

int SDL_GL_SetSwapInterval(int interval) {
  if (!current) return no_context();
  if (interval < 0) return SDL_SetError("Adaptive vsync is not available");
  swap_interval = interval;
  return 0;
}

int SDL_GL_GetSwapInterval(void) { return current ? swap_interval : 0; }

void SDL_GL_SwapWindow(SDL_Window *window) {
  if (!current) return (void)no_context();
  if (!check_window(window)) return;
  __gles_show();
  screen.flags |= SCREEN_IS_OPENGL;
  show_screen();
  screen.flags &= ~SCREEN_IS_OPENGL;
  // Even without vsync it waits a moment, or the page could neither paint nor take input.
  Sint64 now = __emterp_sdl_now(), period = SECOND / REFRESH_RATE;
  wait_until(swap_interval ? (now / period + swap_interval) * period : now + MILLISECOND, false);
}
