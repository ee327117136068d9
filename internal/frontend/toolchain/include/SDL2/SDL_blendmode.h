/* How a colour is combined with the one beneath it. */
#ifndef SDL_blendmode_h_
#define SDL_blendmode_h_
#include "SDL_stdinc.h"
__EMTERP_BEGIN

typedef enum {
  SDL_BLENDMODE_NONE = 0, SDL_BLENDMODE_BLEND = 1, SDL_BLENDMODE_ADD = 2, SDL_BLENDMODE_MOD = 4, SDL_BLENDMODE_MUL = 8,
  SDL_BLENDMODE_INVALID = 0x7fffffff
} SDL_BlendMode;

__EMTERP_END
#endif
