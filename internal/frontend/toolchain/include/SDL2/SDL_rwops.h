/* Streams over files and memory. */
#ifndef SDL_rwops_h_
#define SDL_rwops_h_
#include "SDL_stdinc.h"
__EMTERP_BEGIN

typedef struct SDL_RWops SDL_RWops;

#define RW_SEEK_SET SEEK_SET
#define RW_SEEK_CUR SEEK_CUR
#define RW_SEEK_END SEEK_END

SDL_RWops *SDL_RWFromFile(const char *path, const char *mode);
SDL_RWops *SDL_RWFromMem(void *data, int size);
SDL_RWops *SDL_RWFromConstMem(const void *data, int size);
Sint64 SDL_RWsize(SDL_RWops *stream);
Sint64 SDL_RWseek(SDL_RWops *stream, Sint64 offset, int whence);
Sint64 SDL_RWtell(SDL_RWops *stream);
size_t SDL_RWread(SDL_RWops *stream, void *data, size_t size, size_t count);
size_t SDL_RWwrite(SDL_RWops *stream, const void *data, size_t size, size_t count);
int SDL_RWclose(SDL_RWops *stream);
void *SDL_LoadFile_RW(SDL_RWops *stream, size_t *size, int close);
void *SDL_LoadFile(const char *path, size_t *size);

__EMTERP_END
#endif
