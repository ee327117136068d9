/* Sound is SDL 2's, but a callback's buffer comes filled with silence. */
#ifndef _SDL_audio_h
#define _SDL_audio_h
#include "SDL_rwops.h"
#include "SDL_thread.h"

#include "../SDL2/SDL_audio.h"
__EMTERP_BEGIN

typedef SDL_AudioStatus SDL_audiostatus;

int SDL1_OpenAudio(SDL_AudioSpec *wanted, SDL_AudioSpec *obtained);
#define SDL_OpenAudio SDL1_OpenAudio
char *SDL_AudioDriverName(char *name, int size);

__EMTERP_END
#endif
