/* Questions about the bits of a number. */
#ifndef SDL_bits_h_
#define SDL_bits_h_
#include "SDL_stdinc.h"
__EMTERP_BEGIN

SDL_FORCE_INLINE int SDL_MostSignificantBitIndex32(Uint32 x) { return x ? 31 - __builtin_clz(x) : -1; }
SDL_FORCE_INLINE SDL_bool SDL_HasExactlyOneBitSet32(Uint32 x) { return (SDL_bool)(__builtin_popcount(x) == 1); }

__EMTERP_END
#endif
