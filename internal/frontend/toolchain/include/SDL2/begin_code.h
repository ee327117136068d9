/* The marks on SDL's declarations. Libraries built on SDL put this header before theirs, and close_code.h after. */
#ifndef DECLSPEC
#define DECLSPEC
#endif
#ifndef SDLCALL
#define SDLCALL
#endif
#ifndef SDL_INLINE
#define SDL_INLINE __inline__
#endif
#ifndef SDL_FORCE_INLINE
#define SDL_FORCE_INLINE static __inline__ __attribute__((__always_inline__))
#endif
#ifndef SDL_DEPRECATED
#define SDL_DEPRECATED __attribute__((__deprecated__))
#endif
#ifndef SDL_UNUSED
#define SDL_UNUSED __attribute__((__unused__))
#endif
#ifndef SDL_NORETURN
#define SDL_NORETURN __attribute__((__noreturn__))
#endif
#ifndef SDL_FALLTHROUGH
#define SDL_FALLTHROUGH __attribute__((__fallthrough__))
#endif
