/* Sound devices, WAV files, and conversion between formats. */
#ifndef SDL_audio_h_
#define SDL_audio_h_
#include "SDL_endian.h"
#include "SDL_error.h"
#include "SDL_rwops.h"
__EMTERP_BEGIN

typedef Uint16 SDL_AudioFormat;
typedef Uint32 SDL_AudioDeviceID;
typedef void (*SDL_AudioCallback)(void *userdata, Uint8 *stream, int size);
typedef enum { SDL_AUDIO_STOPPED, SDL_AUDIO_PLAYING, SDL_AUDIO_PAUSED } SDL_AudioStatus;

#define SDL_AUDIO_MASK_BITSIZE 0xFF
#define SDL_AUDIO_MASK_DATATYPE 0x100
#define SDL_AUDIO_MASK_ENDIAN 0x1000
#define SDL_AUDIO_MASK_SIGNED 0x8000
#define SDL_AUDIO_BITSIZE(format) ((format) & SDL_AUDIO_MASK_BITSIZE)
#define SDL_AUDIO_ISFLOAT(format) ((format) & SDL_AUDIO_MASK_DATATYPE)
#define SDL_AUDIO_ISBIGENDIAN(format) ((format) & SDL_AUDIO_MASK_ENDIAN)
#define SDL_AUDIO_ISSIGNED(format) ((format) & SDL_AUDIO_MASK_SIGNED)
#define SDL_AUDIO_ISINT(format) (!SDL_AUDIO_ISFLOAT(format))
#define SDL_AUDIO_ISLITTLEENDIAN(format) (!SDL_AUDIO_ISBIGENDIAN(format))
#define SDL_AUDIO_ISUNSIGNED(format) (!SDL_AUDIO_ISSIGNED(format))

#define AUDIO_U8 0x0008
#define AUDIO_S8 0x8008
#define AUDIO_U16LSB 0x0010
#define AUDIO_S16LSB 0x8010
#define AUDIO_S32LSB 0x8020
#define AUDIO_F32LSB 0x8120
#define AUDIO_U16MSB 0x1010
#define AUDIO_S16MSB 0x9010
#define AUDIO_S32MSB 0x9020
#define AUDIO_F32MSB 0x9120
#define AUDIO_U16 AUDIO_U16LSB
#define AUDIO_S16 AUDIO_S16LSB
#define AUDIO_S32 AUDIO_S32LSB
#define AUDIO_F32 AUDIO_F32LSB
#define AUDIO_U16SYS AUDIO_U16
#define AUDIO_S16SYS AUDIO_S16
#define AUDIO_S32SYS AUDIO_S32
#define AUDIO_F32SYS AUDIO_F32

#define SDL_AUDIO_ALLOW_FREQUENCY_CHANGE 1
#define SDL_AUDIO_ALLOW_FORMAT_CHANGE 2
#define SDL_AUDIO_ALLOW_CHANNELS_CHANGE 4
#define SDL_AUDIO_ALLOW_SAMPLES_CHANGE 8
#define SDL_AUDIO_ALLOW_ANY_CHANGE 15
#define SDL_MIX_MAXVOLUME 128

typedef struct SDL_AudioSpec {
  int freq;
  SDL_AudioFormat format;
  Uint8 channels, silence;
  Uint16 samples, padding;
  Uint32 size;
  SDL_AudioCallback callback;
  void *userdata;
} SDL_AudioSpec;

int SDL_GetNumAudioDrivers(void);
const char *SDL_GetAudioDriver(int index);
const char *SDL_GetCurrentAudioDriver(void);
int SDL_AudioInit(const char *driver);
void SDL_AudioQuit(void);
int SDL_GetNumAudioDevices(int capture);
const char *SDL_GetAudioDeviceName(int index, int capture);
int SDL_GetAudioDeviceSpec(int index, int capture, SDL_AudioSpec *spec);
int SDL_GetDefaultAudioInfo(char **name, SDL_AudioSpec *spec, int capture);

SDL_AudioDeviceID SDL_OpenAudioDevice(const char *name, int capture, const SDL_AudioSpec *wanted, SDL_AudioSpec *obtained, int changes);
SDL_AudioStatus SDL_GetAudioDeviceStatus(SDL_AudioDeviceID device);
void SDL_PauseAudioDevice(SDL_AudioDeviceID device, int pause);
void SDL_LockAudioDevice(SDL_AudioDeviceID device);
void SDL_UnlockAudioDevice(SDL_AudioDeviceID device);
void SDL_CloseAudioDevice(SDL_AudioDeviceID device);
int SDL_QueueAudio(SDL_AudioDeviceID device, const void *data, Uint32 size);
Uint32 SDL_DequeueAudio(SDL_AudioDeviceID device, void *data, Uint32 size);
Uint32 SDL_GetQueuedAudioSize(SDL_AudioDeviceID device);
void SDL_ClearQueuedAudio(SDL_AudioDeviceID device);

/* These use device 1. */
int SDL_OpenAudio(SDL_AudioSpec *wanted, SDL_AudioSpec *obtained);
SDL_AudioStatus SDL_GetAudioStatus(void);
void SDL_PauseAudio(int pause);
void SDL_LockAudio(void);
void SDL_UnlockAudio(void);
void SDL_CloseAudio(void);
void SDL_MixAudio(Uint8 *to, const Uint8 *from, Uint32 size, int volume);

void SDL_MixAudioFormat(Uint8 *to, const Uint8 *from, SDL_AudioFormat format, Uint32 size, int volume);

SDL_AudioSpec *SDL_LoadWAV_RW(SDL_RWops *stream, int close, SDL_AudioSpec *spec, Uint8 **samples, Uint32 *size);
void SDL_FreeWAV(Uint8 *samples);
#define SDL_LoadWAV(path, spec, samples, size) SDL_LoadWAV_RW(SDL_RWFromFile(path, "rb"), 1, spec, samples, size)

typedef struct SDL_AudioCVT {
  int needed;
  SDL_AudioFormat src_format, dst_format;
  double rate_incr;
  Uint8 *buf;
  int len, len_cvt, len_mult;
  double len_ratio;
  int src_channels_, dst_channels_, src_rate_, dst_rate_;
} SDL_AudioCVT;

int SDL_BuildAudioCVT(SDL_AudioCVT *cvt, SDL_AudioFormat from_format, Uint8 from_channels, int from_rate, SDL_AudioFormat to_format,
                      Uint8 to_channels, int to_rate);
int SDL_ConvertAudio(SDL_AudioCVT *cvt);

typedef struct _SDL_AudioStream SDL_AudioStream;
SDL_AudioStream *SDL_NewAudioStream(SDL_AudioFormat from_format, Uint8 from_channels, int from_rate, SDL_AudioFormat to_format,
                                    Uint8 to_channels, int to_rate);
int SDL_AudioStreamPut(SDL_AudioStream *stream, const void *data, int size);
int SDL_AudioStreamGet(SDL_AudioStream *stream, void *data, int size);
int SDL_AudioStreamAvailable(SDL_AudioStream *stream);
int SDL_AudioStreamFlush(SDL_AudioStream *stream);
void SDL_AudioStreamClear(SDL_AudioStream *stream);
void SDL_FreeAudioStream(SDL_AudioStream *stream);

__EMTERP_END
#endif
