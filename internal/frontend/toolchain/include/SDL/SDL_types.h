#include "SDL_stdinc.h"
