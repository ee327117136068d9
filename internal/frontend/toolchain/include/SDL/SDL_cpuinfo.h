/* This is the same in both versions. */
#include "SDL_rwops.h"

#include "../SDL2/SDL_cpuinfo.h"
