#include "SDL_events.h"
