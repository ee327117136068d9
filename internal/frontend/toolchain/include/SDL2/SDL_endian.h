/* WebAssembly is little-endian. */
#ifndef SDL_endian_h_
#define SDL_endian_h_
#include "SDL_stdinc.h"
__EMTERP_BEGIN

#define SDL_LIL_ENDIAN 1234
#define SDL_BIG_ENDIAN 4321
#define SDL_BYTEORDER SDL_LIL_ENDIAN
#define SDL_Swap16 __builtin_bswap16
#define SDL_Swap32 __builtin_bswap32
#define SDL_Swap64 __builtin_bswap64
#define SDL_SwapBE16 SDL_Swap16
#define SDL_SwapBE32 SDL_Swap32
#define SDL_SwapBE64 SDL_Swap64
#define SDL_SwapLE16(x) (x)
#define SDL_SwapLE32(x) (x)
#define SDL_SwapLE64(x) (x)

__EMTERP_END
#endif
