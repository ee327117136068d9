// Blend modes. As in SDL's software renderer, a custom one works only if it is a standard one spelled out.
#include "internal.h"

bool check_blend_mode(SDL_BlendMode mode) {
  if ((unsigned)mode <= SDL_BLENDMODE_MUL && !(mode & (mode - 1))) return true;
  SDL_Unsupported();
  return false;
}

// Half of a custom mode is for the colour, and half for the alpha.
#define HALF(source, target, operation) ((operation) | (source) << 4 | (target) << 8)
#define SUM(source, target) HALF(SDL_BLENDFACTOR_##source, SDL_BLENDFACTOR_##target, SDL_BLENDOPERATION_ADD)

SDL_BlendMode SDL_ComposeCustomBlendMode(SDL_BlendFactor source_color, SDL_BlendFactor target_color, SDL_BlendOperation color_operation,
                                         SDL_BlendFactor source_alpha, SDL_BlendFactor target_alpha, SDL_BlendOperation alpha_operation) {
  Uint32 mode = HALF(source_color, target_color, color_operation) | HALF(source_alpha, target_alpha, alpha_operation) << 16;
  switch (mode) {
  case SUM(ONE, ZERO) | SUM(ONE, ZERO) << 16: return SDL_BLENDMODE_NONE;
  case SUM(SRC_ALPHA, ONE_MINUS_SRC_ALPHA) | SUM(ONE, ONE_MINUS_SRC_ALPHA) << 16: return SDL_BLENDMODE_BLEND;
  case SUM(SRC_ALPHA, ONE) | SUM(ZERO, ONE) << 16: return SDL_BLENDMODE_ADD;
  case SUM(ZERO, SRC_COLOR) | SUM(ZERO, ONE) << 16: return SDL_BLENDMODE_MOD;
  case SUM(DST_COLOR, ONE_MINUS_SRC_ALPHA) | SUM(DST_ALPHA, ONE_MINUS_SRC_ALPHA) << 16: return SDL_BLENDMODE_MUL;
  }
  return mode;
}
