/* The processor is one core, with none of the instruction sets that SDL knows. */
#ifndef SDL_cpuinfo_h_
#define SDL_cpuinfo_h_
#include "SDL_stdinc.h"
__EMTERP_BEGIN

#define SDL_CACHELINE_SIZE 128

int SDL_GetCPUCount(void);
int SDL_GetCPUCacheLineSize(void);
int SDL_GetSystemRAM(void);
size_t SDL_SIMDGetAlignment(void);
void *SDL_SIMDAlloc(size_t size);
void *SDL_SIMDRealloc(void *block, size_t size);
void SDL_SIMDFree(void *block);

/* One function gives the answer for all. */
SDL_bool SDL_HasMMX(void);
SDL_bool SDL_Has3DNow(void) __asm__("SDL_HasMMX");
SDL_bool SDL_HasARMSIMD(void) __asm__("SDL_HasMMX");
SDL_bool SDL_HasAVX(void) __asm__("SDL_HasMMX");
SDL_bool SDL_HasAVX2(void) __asm__("SDL_HasMMX");
SDL_bool SDL_HasAVX512F(void) __asm__("SDL_HasMMX");
SDL_bool SDL_HasAltiVec(void) __asm__("SDL_HasMMX");
SDL_bool SDL_HasLASX(void) __asm__("SDL_HasMMX");
SDL_bool SDL_HasLSX(void) __asm__("SDL_HasMMX");
SDL_bool SDL_HasNEON(void) __asm__("SDL_HasMMX");
SDL_bool SDL_HasRDTSC(void) __asm__("SDL_HasMMX");
SDL_bool SDL_HasSSE(void) __asm__("SDL_HasMMX");
SDL_bool SDL_HasSSE2(void) __asm__("SDL_HasMMX");
SDL_bool SDL_HasSSE3(void) __asm__("SDL_HasMMX");
SDL_bool SDL_HasSSE41(void) __asm__("SDL_HasMMX");
SDL_bool SDL_HasSSE42(void) __asm__("SDL_HasMMX");

__EMTERP_END
#endif
