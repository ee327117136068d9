/* The version of SDL whose interface this is. */
#ifndef SDL_version_h_
#define SDL_version_h_
#include "SDL_stdinc.h"
__EMTERP_BEGIN

typedef struct SDL_version { Uint8 major, minor, patch; } SDL_version;

#define SDL_MAJOR_VERSION 1
#define SDL_MINOR_VERSION 2
#define SDL_PATCHLEVEL 15
#define SDL_VERSION(v) { (v)->major = SDL_MAJOR_VERSION; (v)->minor = SDL_MINOR_VERSION; (v)->patch = SDL_PATCHLEVEL; }
#define SDL_VERSIONNUM(major, minor, patch) ((major) * 1000 + (minor) * 100 + (patch))
#define SDL_COMPILEDVERSION SDL_VERSIONNUM(SDL_MAJOR_VERSION, SDL_MINOR_VERSION, SDL_PATCHLEVEL)
#define SDL_VERSION_ATLEAST(major, minor, patch) (SDL_COMPILEDVERSION >= SDL_VERSIONNUM(major, minor, patch))

const SDL_version *SDL_Linked_Version(void);

__EMTERP_END
#endif
