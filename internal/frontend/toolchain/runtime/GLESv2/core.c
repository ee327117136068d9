// The functions of OpenGL ES 2.0, and what SDL needs for them. They are in one file, so that a call of any
// of the first links the second.
#include "../SDL2/opengl.h"
#include "imports.h"
#include <string.h>

#define CORE FORWARD
#define EXTENSION SKIP
#include "functions_gen.h"
#undef CORE
#undef EXTENSION

GL_IMPORT(context_create) int __emterp_context_create(int features, int w, int h);
GL_IMPORT(context_delete) void __emterp_context_delete(int context);
GL_IMPORT(context_make_current) void __emterp_context_make_current(int context);
GL_IMPORT(context_resize) void __emterp_context_resize(int w, int h);
GL_IMPORT(context_show) void __emterp_context_show(void);
GL_IMPORT(gl_copy_string) bool __emterp_gl_copy_string(GLenum what, int room, GLubyte *text);

const GLubyte *glGetString(GLenum what) {
  // Each has a place of its own, since a program may keep them all.
  static GLubyte strings[GL_EXTENSIONS - GL_VENDOR + 2][512];
  GLubyte *text = strings[what >= GL_VENDOR && what <= GL_EXTENSIONS ? what - GL_VENDOR + 1 : 0];
  return __emterp_gl_copy_string(what, sizeof *strings, text) ? text : NULL;
}

bool __gles_is_linked(void) { return true; }
int __gles_create(int features, int w, int h) { return __emterp_context_create(features, w, h); }
void __gles_delete(int context) { __emterp_context_delete(context); }
void __gles_make_current(int context) { __emterp_context_make_current(context); }
void __gles_resize(int w, int h) { __emterp_context_resize(w, h); }
void __gles_show(void) { __emterp_context_show(); }
const char *__gles_extensions(void) { return (const char *)glGetString(GL_EXTENSIONS); }

int __gles_integer(unsigned what) {
  GLint value = 0;
  glGetIntegerv(what, &value);
  return value;
}

void *__gles_find(const char *name) {
  static const struct {
    const char *name;
    void *function;
  } all[] = {
      {"glGetString", glGetString},
#define CORE(result, name, parameters, arguments) {#name, name},
#define EXTENSION(result, name, parameters, arguments) {#name, __emterp_##name},
#include "functions_gen.h"
  };
  for (size_t i = 0; i < sizeof all / sizeof *all; i++)
    if (!strcmp(all[i].name, name)) return all[i].function;
  return NULL;
}
