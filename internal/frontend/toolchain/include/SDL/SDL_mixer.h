/* SDL_mixer 1.2 is SDL2_mixer, but for the few things below. */
#ifndef _SDL_MIXER_H
#define _SDL_MIXER_H
#include "SDL.h"

#include "../SDL2/SDL_mixer.h"

#undef SDL_MIXER_MAJOR_VERSION
#undef SDL_MIXER_MINOR_VERSION
#undef SDL_MIXER_PATCHLEVEL
#define SDL_MIXER_MAJOR_VERSION 1
#define SDL_MIXER_MINOR_VERSION 2
#define SDL_MIXER_PATCHLEVEL 12
#define Mix_Linked_Version SDL1_MixerVersion
__EMTERP_BEGIN
const SDL_version *Mix_Linked_Version(void);
__EMTERP_END

#undef MIX_DEFAULT_FREQUENCY
#define MIX_DEFAULT_FREQUENCY 22050
#define MIX_INIT_FLUIDSYNTH MIX_INIT_MID
#define MUS_MP3_MAD MUS_MP3_MAD_UNUSED
#define MUS_MODPLUG MUS_MODPLUG_UNUSED
#define Mix_LoadMUS_RW(stream) Mix_LoadMUS_RW(stream, 0)

#endif
