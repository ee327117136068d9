// What SDL asks of the library GLESv2. In a program that calls no function of OpenGL's, the versions in opengl.c stand in.
#pragma once
#include <stdbool.h>

enum { WITH_ALPHA = 1, WITH_DEPTH = 2, WITH_STENCIL = 4, WITH_MULTISAMPLING = 8 };

bool __gles_is_linked(void);
// A context is known by a number. Zero is none.
int __gles_create(int features, int w, int h);
void __gles_delete(int context);
void __gles_make_current(int context);
void __gles_resize(int w, int h);
void __gles_show(void);
int __gles_integer(unsigned what);
const char *__gles_extensions(void);
void *__gles_find(const char *name);
