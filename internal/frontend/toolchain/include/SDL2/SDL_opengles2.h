#ifndef SDL_opengles2_h_
#define SDL_opengles2_h_
#include <GLES2/gl2.h>
#include <GLES2/gl2ext.h>

#ifndef APIENTRY
#define APIENTRY GL_APIENTRY
#endif

#endif
