#include "SDL_endian.h"
