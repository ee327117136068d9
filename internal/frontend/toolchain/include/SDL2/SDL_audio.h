/* There is no sound device, so opening one fails. */
#ifndef SDL_audio_h_
#define SDL_audio_h_
#include "SDL_rwops.h"
__EMTERP_BEGIN

typedef Uint16 SDL_AudioFormat;
typedef Uint32 SDL_AudioDeviceID;
typedef void (*SDL_AudioCallback)(void *userdata, Uint8 *stream, int size);
typedef enum { SDL_AUDIO_STOPPED, SDL_AUDIO_PLAYING, SDL_AUDIO_PAUSED } SDL_AudioStatus;

#define AUDIO_U8 0x0008
#define AUDIO_S8 0x8008
#define AUDIO_U16 0x0010
#define AUDIO_S16 0x8010
#define AUDIO_S32 0x8020
#define AUDIO_F32 0x8120
#define AUDIO_S16LSB AUDIO_S16
#define AUDIO_U16SYS AUDIO_U16
#define AUDIO_S16SYS AUDIO_S16
#define AUDIO_S32SYS AUDIO_S32
#define AUDIO_F32SYS AUDIO_F32
#define SDL_AUDIO_ALLOW_FREQUENCY_CHANGE 1
#define SDL_AUDIO_ALLOW_FORMAT_CHANGE 2
#define SDL_AUDIO_ALLOW_CHANNELS_CHANGE 4
#define SDL_AUDIO_ALLOW_SAMPLES_CHANGE 8
#define SDL_AUDIO_ALLOW_ANY_CHANGE 15

typedef struct SDL_AudioSpec {
  int freq;
  SDL_AudioFormat format;
  Uint8 channels, silence;
  Uint16 samples, padding;
  Uint32 size;
  SDL_AudioCallback callback;
  void *userdata;
} SDL_AudioSpec;

int SDL_GetNumAudioDevices(int capture);
int SDL_OpenAudio(SDL_AudioSpec *wanted, SDL_AudioSpec *obtained);
SDL_AudioDeviceID SDL_OpenAudioDevice(const char *name, int capture, const SDL_AudioSpec *wanted, SDL_AudioSpec *obtained, int changes);
SDL_AudioStatus SDL_GetAudioDeviceStatus(SDL_AudioDeviceID device);
void SDL_PauseAudioDevice(SDL_AudioDeviceID device, int pause);
void SDL_LockAudioDevice(SDL_AudioDeviceID device);
void SDL_UnlockAudioDevice(SDL_AudioDeviceID device);
void SDL_CloseAudioDevice(SDL_AudioDeviceID device);
int SDL_QueueAudio(SDL_AudioDeviceID device, const void *data, Uint32 size);
Uint32 SDL_GetQueuedAudioSize(SDL_AudioDeviceID device);
void SDL_ClearQueuedAudio(SDL_AudioDeviceID device);
#define SDL_GetAudioStatus() SDL_GetAudioDeviceStatus(1)
#define SDL_PauseAudio(pause) SDL_PauseAudioDevice(1, pause)
#define SDL_LockAudio() SDL_LockAudioDevice(1)
#define SDL_UnlockAudio() SDL_UnlockAudioDevice(1)
#define SDL_CloseAudio() SDL_CloseAudioDevice(1)

__EMTERP_END
#endif
