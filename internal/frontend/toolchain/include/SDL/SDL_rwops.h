/* Streams over files, memory and a program's own functions. */
#ifndef SDL_rwops_h_
#define SDL_rwops_h_
#include "SDL_error.h"
__EMTERP_BEGIN

typedef struct SDL_RWops {
  /* SDL_AllocRW puts a stream of SDL 2 here, which calls the functions below. */
  void *sdl2_[12];
  int (*seek)(struct SDL_RWops *stream, int offset, int whence);
  int (*read)(struct SDL_RWops *stream, void *data, int size, int count);
  int (*write)(struct SDL_RWops *stream, const void *data, int size, int count);
  int (*close)(struct SDL_RWops *stream);
  Uint32 type;
  union {
    struct { int autoclose; FILE *fp; } stdio;
    struct { Uint8 *base, *here, *stop; } mem;
    struct { void *data1; } unknown;
  } hidden;
} SDL_RWops;

#define RW_SEEK_SET 0
#define RW_SEEK_CUR 1
#define RW_SEEK_END 2

SDL_RWops *SDL_AllocRW(void) __SDL1(AllocRW);
void SDL_FreeRW(SDL_RWops *stream) __SDL1(FreeRW);
SDL_RWops *SDL_RWFromFile(const char *path, const char *mode) __SDL1(RWFromFile);
SDL_RWops *SDL_RWFromFP(FILE *file, int autoclose) __SDL1(RWFromFP);
SDL_RWops *SDL_RWFromMem(void *data, int size) __SDL1(RWFromMem);
SDL_RWops *SDL_RWFromConstMem(const void *data, int size) __SDL1(RWFromConstMem);
#define SDL_RWseek(stream, offset, whence) (stream)->seek(stream, offset, whence)
#define SDL_RWtell(stream) (stream)->seek(stream, 0, RW_SEEK_CUR)
#define SDL_RWread(stream, data, size, count) (stream)->read(stream, data, size, count)
#define SDL_RWwrite(stream, data, size, count) (stream)->write(stream, data, size, count)
#define SDL_RWclose(stream) (stream)->close(stream)

Uint16 SDL_ReadLE16(SDL_RWops *stream);
Uint16 SDL_ReadBE16(SDL_RWops *stream);
Uint32 SDL_ReadLE32(SDL_RWops *stream);
Uint32 SDL_ReadBE32(SDL_RWops *stream);
Uint64 SDL_ReadLE64(SDL_RWops *stream);
Uint64 SDL_ReadBE64(SDL_RWops *stream);
int SDL_WriteLE16(SDL_RWops *stream, Uint16 value);
int SDL_WriteBE16(SDL_RWops *stream, Uint16 value);
int SDL_WriteLE32(SDL_RWops *stream, Uint32 value);
int SDL_WriteBE32(SDL_RWops *stream, Uint32 value);
int SDL_WriteLE64(SDL_RWops *stream, Uint64 value);
int SDL_WriteBE64(SDL_RWops *stream, Uint64 value);

__EMTERP_END
#endif
