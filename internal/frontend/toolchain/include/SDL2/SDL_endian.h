/* WebAssembly is little-endian. */
#ifndef SDL_endian_h_
#define SDL_endian_h_
#include "SDL_stdinc.h"
__EMTERP_BEGIN

#define SDL_LIL_ENDIAN 1234
#define SDL_BIG_ENDIAN 4321
#define SDL_BYTEORDER SDL_LIL_ENDIAN
#define SDL_FLOATWORDORDER SDL_BYTEORDER
#define SDL_Swap16 __builtin_bswap16
#define SDL_Swap32 __builtin_bswap32
#define SDL_Swap64 __builtin_bswap64
#define SDL_SwapBE16 SDL_Swap16
#define SDL_SwapBE32 SDL_Swap32
#define SDL_SwapBE64 SDL_Swap64
#define SDL_SwapLE16(x) (x)
#define SDL_SwapLE32(x) (x)
#define SDL_SwapLE64(x) (x)
#define SDL_SwapFloatLE(x) (x)
#define SDL_SwapFloatBE SDL_SwapFloat

SDL_FORCE_INLINE float SDL_SwapFloat(float x) {
  Uint32 bits;
  __builtin_memcpy(&bits, &x, sizeof x);
  bits = SDL_Swap32(bits);
  __builtin_memcpy(&x, &bits, sizeof x);
  return x;
}

__EMTERP_END
#endif
