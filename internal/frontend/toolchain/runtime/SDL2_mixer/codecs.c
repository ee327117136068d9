// Which formats there are, and the answers of a build that lacks the others.
#include "mixer.h"

static const char *const decoders[] = {"WAVE", "OGG", "MP3"};
static int initialized;

const SDL_version *Mix_Linked_Version(void) {
  static const SDL_version version = {SDL_MIXER_MAJOR_VERSION, SDL_MIXER_MINOR_VERSION, SDL_MIXER_PATCHLEVEL};
  return &version;
}

int Mix_Init(int flags) {
  if (flags & MIX_INIT_FLAC) SDL_SetError("FLAC support not available");
  if (flags & MIX_INIT_MOD) SDL_SetError("MOD support not available");
  if (flags & MIX_INIT_OPUS) SDL_SetError("OPUS support not available");
  if (flags & MIX_INIT_MID) SDL_SetError("MIDI support not available");
  initialized |= flags & (MIX_INIT_OGG | MIX_INIT_MP3);
  return initialized;
}

void Mix_Quit(void) { initialized = 0; }

int Mix_GetNumChunkDecoders(void) { return mixer.opened ? SDL_arraysize(decoders) : 0; }
const char *Mix_GetChunkDecoder(int index) { return index >= 0 && index < Mix_GetNumChunkDecoders() ? decoders[index] : NULL; }

SDL_bool Mix_HasChunkDecoder(const char *name) {
  for (int i = 0; name && i < Mix_GetNumChunkDecoders(); i++)
    if (!strcasecmp(name, decoders[i])) return SDL_TRUE;
  return SDL_FALSE;
}

int Mix_GetNumMusicDecoders(void) { return Mix_GetNumChunkDecoders(); }
const char *Mix_GetMusicDecoder(int index) { return Mix_GetChunkDecoder(index); }
SDL_bool Mix_HasMusicDecoder(const char *name) { return Mix_HasChunkDecoder(name); }

int Mix_SetMusicCMD(const char *command) { return command ? SDL_SetError("An external music player cannot be started") : 0; }
int Mix_ModMusicJumpToOrder(int order) { return SDL_SetError("Jump not implemented for music type"); }
int Mix_SetSynchroValue(int value) { return -1; }
int Mix_GetSynchroValue(void) { return -1; }
const char *Mix_GetSoundFonts(void) { return NULL; }
const char *Mix_GetTimidityCfg(void) { return NULL; }

static int no_midi(void) {
  SDL_SetError("MIDI support not available");
  return 0;
}

int Mix_SetSoundFonts(const char *paths) { return no_midi(); }
int Mix_SetTimidityCfg(const char *path) { return no_midi(); }
int Mix_EachSoundFont(int (*visit)(const char *, void *), void *userdata) { return no_midi(); }
