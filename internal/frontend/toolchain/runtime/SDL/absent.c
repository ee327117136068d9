// What this machine lacks: CD drives, gamma ramps, OpenGL and a window system. Programs ask, and go on without.
#include <SDL/SDL_syswm.h>

#include "internal.h"

static int no_drive(void) { return SDL_SetError("There is no CD-ROM drive"); }

int SDL_CDNumDrives(void) { return 0; }
CDstatus SDL_CDStatus(SDL_CD *cd) { return no_drive(); }
int SDL_CDPlayTracks(SDL_CD *cd, int first_track, int first_frame, int tracks, int frames) { return no_drive(); }
int SDL_CDPlay(SDL_CD *cd, int first_frame, int frames) { return no_drive(); }
int SDL_CDPause(SDL_CD *cd) { return no_drive(); }
int SDL_CDResume(SDL_CD *cd) { return no_drive(); }
int SDL_CDStop(SDL_CD *cd) { return no_drive(); }
int SDL_CDEject(SDL_CD *cd) { return no_drive(); }
void SDL_CDClose(SDL_CD *cd) { no_drive(); }

const char *SDL_CDName(int drive) {
  no_drive();
  return NULL;
}

SDL_CD *SDL_CDOpen(int drive) {
  no_drive();
  return NULL;
}

static int no_gamma(void) { return SDL_SetError("Gamma correction not supported"); }

int SDL_SetGamma(float red, float green, float blue) { return no_gamma(); }
int SDL_SetGammaRamp(const Uint16 *red, const Uint16 *green, const Uint16 *blue) { return no_gamma(); }
int SDL_GetGammaRamp(Uint16 *red, Uint16 *green, Uint16 *blue) { return no_gamma(); }

static int no_opengl(void) { return SDL_SetError("OpenGL not available"); }

int SDL_GL_LoadLibrary(const char *path) { return no_opengl(); }
int SDL_GL_SetAttribute(SDL_GLattr attribute, int value) { return no_opengl(); }
int SDL_GL_GetAttribute(SDL_GLattr attribute, int *value) { return no_opengl(); }
void SDL_GL_SwapBuffers(void) { no_opengl(); }

void *SDL_GL_GetProcAddress(const char *name) {
  no_opengl();
  return NULL;
}

int SDL_GetWMInfo(SDL_SysWMinfo *info) {
  SDL_Unsupported();
  return 0;
}
