/* SDL_mixer: channels of sound effects, and one piece of music. It reads WAV, Ogg Vorbis and MP3. */
#ifndef SDL_MIXER_H_
#define SDL_MIXER_H_
#include "SDL_audio.h"
#include "SDL_version.h"
__EMTERP_BEGIN

#define SDL_MIXER_MAJOR_VERSION 2
#define SDL_MIXER_MINOR_VERSION 6
#define SDL_MIXER_PATCHLEVEL 2
#define MIX_MAJOR_VERSION SDL_MIXER_MAJOR_VERSION
#define MIX_MINOR_VERSION SDL_MIXER_MINOR_VERSION
#define MIX_PATCHLEVEL SDL_MIXER_PATCHLEVEL
#define SDL_MIXER_VERSION(v) { (v)->major = SDL_MIXER_MAJOR_VERSION; (v)->minor = SDL_MIXER_MINOR_VERSION; (v)->patch = SDL_MIXER_PATCHLEVEL; }
#define MIX_VERSION(v) SDL_MIXER_VERSION(v)
#define SDL_MIXER_COMPILEDVERSION SDL_VERSIONNUM(SDL_MIXER_MAJOR_VERSION, SDL_MIXER_MINOR_VERSION, SDL_MIXER_PATCHLEVEL)
#define SDL_MIXER_VERSION_ATLEAST(major, minor, patch) (SDL_MIXER_COMPILEDVERSION >= SDL_VERSIONNUM(major, minor, patch))

#ifndef MIX_CHANNELS
#define MIX_CHANNELS 8
#endif
#define MIX_DEFAULT_FREQUENCY 44100
#define MIX_DEFAULT_FORMAT AUDIO_S16SYS
#define MIX_DEFAULT_CHANNELS 2
#define MIX_MAX_VOLUME SDL_MIX_MAXVOLUME
#define MIX_CHANNEL_POST (-2)
#define MIX_EFFECTSMAXSPEED "MIX_EFFECTSMAXSPEED"

typedef enum { MIX_INIT_FLAC = 1, MIX_INIT_MOD = 2, MIX_INIT_MP3 = 8, MIX_INIT_OGG = 16, MIX_INIT_MID = 32, MIX_INIT_OPUS = 64 } MIX_InitFlags;
typedef enum { MIX_NO_FADING, MIX_FADING_OUT, MIX_FADING_IN } Mix_Fading;
typedef enum {
  MUS_NONE, MUS_CMD, MUS_WAV, MUS_MOD, MUS_MID, MUS_OGG, MUS_MP3, MUS_MP3_MAD_UNUSED, MUS_FLAC, MUS_MODPLUG_UNUSED, MUS_OPUS
} Mix_MusicType;

typedef struct Mix_Chunk {
  int allocated;
  Uint8 *abuf;
  Uint32 alen;
  Uint8 volume;
} Mix_Chunk;
typedef struct _Mix_Music Mix_Music;
typedef void (*Mix_EffectFunc_t)(int channel, void *stream, int size, void *userdata);
typedef void (*Mix_EffectDone_t)(int channel, void *userdata);

#define Mix_SetError SDL_SetError
#define Mix_GetError SDL_GetError
#define Mix_ClearError SDL_ClearError
#define Mix_OutOfMemory SDL_OutOfMemory

const SDL_version *Mix_Linked_Version(void);
int Mix_Init(int flags);
void Mix_Quit(void);
int Mix_OpenAudio(int rate, Uint16 format, int channels, int frames);
int Mix_OpenAudioDevice(int rate, Uint16 format, int channels, int frames, const char *device, int changes);
int Mix_QuerySpec(int *rate, Uint16 *format, int *channels);
void Mix_CloseAudio(void);
void Mix_PauseAudio(int pause);
void Mix_SetPostMix(SDL_AudioCallback hook, void *userdata);
int Mix_GetNumChunkDecoders(void);
const char *Mix_GetChunkDecoder(int index);
SDL_bool Mix_HasChunkDecoder(const char *name);
int Mix_GetNumMusicDecoders(void);
const char *Mix_GetMusicDecoder(int index);
SDL_bool Mix_HasMusicDecoder(const char *name);

Mix_Chunk *Mix_LoadWAV(const char *path);
Mix_Chunk *Mix_LoadWAV_RW(SDL_RWops *stream, int close);
Mix_Chunk *Mix_QuickLoad_WAV(Uint8 *file);
Mix_Chunk *Mix_QuickLoad_RAW(Uint8 *samples, Uint32 size);
void Mix_FreeChunk(Mix_Chunk *chunk);
int Mix_VolumeChunk(Mix_Chunk *chunk, int volume);

/* Channel -1 is the first free one where a sound starts, and elsewhere every one. */
int Mix_AllocateChannels(int count);
int Mix_ReserveChannels(int count);
int Mix_PlayChannel(int channel, Mix_Chunk *chunk, int loops);
int Mix_PlayChannelTimed(int channel, Mix_Chunk *chunk, int loops, int limit_ms);
int Mix_FadeInChannel(int channel, Mix_Chunk *chunk, int loops, int ms);
int Mix_FadeInChannelTimed(int channel, Mix_Chunk *chunk, int loops, int ms, int limit_ms);
int Mix_Volume(int channel, int volume);
int Mix_MasterVolume(int volume);
int Mix_HaltChannel(int channel);
int Mix_ExpireChannel(int channel, int ms);
int Mix_FadeOutChannel(int channel, int ms);
Mix_Fading Mix_FadingChannel(int channel);
void Mix_Pause(int channel);
void Mix_Resume(int channel);
int Mix_Paused(int channel);
int Mix_Playing(int channel);
Mix_Chunk *Mix_GetChunk(int channel);
void Mix_ChannelFinished(void (*hook)(int channel));

int Mix_GroupChannel(int channel, int tag);
int Mix_GroupChannels(int first, int last, int tag);
int Mix_GroupAvailable(int tag);
int Mix_GroupCount(int tag);
int Mix_GroupOldest(int tag);
int Mix_GroupNewer(int tag);
int Mix_HaltGroup(int tag);
int Mix_FadeOutGroup(int tag, int ms);

int Mix_RegisterEffect(int channel, Mix_EffectFunc_t apply, Mix_EffectDone_t done, void *userdata);
int Mix_UnregisterEffect(int channel, Mix_EffectFunc_t apply);
int Mix_UnregisterAllEffects(int channel);
int Mix_SetPanning(int channel, Uint8 left, Uint8 right);
int Mix_SetPosition(int channel, Sint16 angle, Uint8 distance);
int Mix_SetDistance(int channel, Uint8 distance);
int Mix_SetReverseStereo(int channel, int reverse);

Mix_Music *Mix_LoadMUS(const char *path);
Mix_Music *Mix_LoadMUS_RW(SDL_RWops *stream, int close);
Mix_Music *Mix_LoadMUSType_RW(SDL_RWops *stream, Mix_MusicType type, int close);
void Mix_FreeMusic(Mix_Music *music);
int Mix_PlayMusic(Mix_Music *music, int plays);
int Mix_FadeInMusic(Mix_Music *music, int plays, int ms);
int Mix_FadeInMusicPos(Mix_Music *music, int plays, int ms, double position);
int Mix_FadeOutMusic(int ms);
Mix_Fading Mix_FadingMusic(void);
int Mix_HaltMusic(void);
int Mix_VolumeMusic(int volume);
void Mix_PauseMusic(void);
void Mix_ResumeMusic(void);
void Mix_RewindMusic(void);
int Mix_PausedMusic(void);
int Mix_PlayingMusic(void);
int Mix_SetMusicPosition(double seconds);
void Mix_HookMusic(SDL_AudioCallback hook, void *userdata);
void *Mix_GetMusicHookData(void);
void Mix_HookMusicFinished(void (*hook)(void));

/* For these, null is the music that is playing. */
Mix_MusicType Mix_GetMusicType(const Mix_Music *music);
int Mix_GetMusicVolume(Mix_Music *music);
double Mix_GetMusicPosition(Mix_Music *music);
double Mix_MusicDuration(Mix_Music *music);
double Mix_GetMusicLoopStartTime(Mix_Music *music);
double Mix_GetMusicLoopEndTime(Mix_Music *music);
double Mix_GetMusicLoopLengthTime(Mix_Music *music);
const char *Mix_GetMusicTitle(const Mix_Music *music);
const char *Mix_GetMusicTitleTag(const Mix_Music *music);
const char *Mix_GetMusicArtistTag(const Mix_Music *music);
const char *Mix_GetMusicAlbumTag(const Mix_Music *music);
const char *Mix_GetMusicCopyrightTag(const Mix_Music *music);

/* These are for MIDI, trackers and external players. They fail, as in a build without those. */
int Mix_SetMusicCMD(const char *command);
int Mix_ModMusicJumpToOrder(int order);
int Mix_SetSynchroValue(int value);
int Mix_GetSynchroValue(void);
int Mix_SetSoundFonts(const char *paths);
const char *Mix_GetSoundFonts(void);
int Mix_EachSoundFont(int (*visit)(const char *, void *), void *userdata);
int Mix_SetTimidityCfg(const char *path);
const char *Mix_GetTimidityCfg(void);

__EMTERP_END
#endif
