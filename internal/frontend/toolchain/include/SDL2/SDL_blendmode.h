/* How a colour is combined with the one beneath it. */
#ifndef SDL_blendmode_h_
#define SDL_blendmode_h_
#include "SDL_stdinc.h"
__EMTERP_BEGIN

typedef enum {
  SDL_BLENDMODE_NONE = 0, SDL_BLENDMODE_BLEND = 1, SDL_BLENDMODE_ADD = 2, SDL_BLENDMODE_MOD = 4, SDL_BLENDMODE_MUL = 8,
  SDL_BLENDMODE_INVALID = 0x7fffffff
} SDL_BlendMode;

typedef enum {
  SDL_BLENDOPERATION_ADD = 1, SDL_BLENDOPERATION_SUBTRACT, SDL_BLENDOPERATION_REV_SUBTRACT, SDL_BLENDOPERATION_MINIMUM,
  SDL_BLENDOPERATION_MAXIMUM
} SDL_BlendOperation;

typedef enum {
  SDL_BLENDFACTOR_ZERO = 1, SDL_BLENDFACTOR_ONE, SDL_BLENDFACTOR_SRC_COLOR, SDL_BLENDFACTOR_ONE_MINUS_SRC_COLOR,
  SDL_BLENDFACTOR_SRC_ALPHA, SDL_BLENDFACTOR_ONE_MINUS_SRC_ALPHA, SDL_BLENDFACTOR_DST_COLOR, SDL_BLENDFACTOR_ONE_MINUS_DST_COLOR,
  SDL_BLENDFACTOR_DST_ALPHA, SDL_BLENDFACTOR_ONE_MINUS_DST_ALPHA
} SDL_BlendFactor;

/* The result can be set only if it equals one of the five modes above. */
SDL_BlendMode SDL_ComposeCustomBlendMode(SDL_BlendFactor source_color, SDL_BlendFactor target_color, SDL_BlendOperation color_operation,
                                         SDL_BlendFactor source_alpha, SDL_BlendFactor target_alpha, SDL_BlendOperation alpha_operation);

__EMTERP_END
#endif
