// Takes sound, images and text to each of their limits, and one step past it. It is given an Ogg file and a font.
// Memory is short, so a limit of gigabytes shows in which error comes.
#define _GNU_SOURCE
#include <SDL_image.h>
#include <SDL_mixer.h>
#include <SDL_ttf.h>
#include <assert.h>

#define REFUSED(failed, why) (SDL_ClearError(), assert(failed), assert(strstr(SDL_GetError(), why)))

static SDL_AudioSpec spec = {.freq = 8000, .format = AUDIO_S16, .channels = 2, .samples = 64};

static SDL_AudioDeviceID open_device(void) { return SDL_OpenAudioDevice(NULL, 0, &spec, NULL, 0); }

static SDL_AudioStream *stream_of(int channels, int rate) { return SDL_NewAudioStream(AUDIO_S16, channels, rate, AUDIO_S16, 2, 8000); }

// chunk_claiming loads an Ogg file whose last page says that it has so many frames.
static Mix_Chunk *chunk_claiming(const char *path, Sint64 frames) {
  size_t size;
  Uint8 *file = SDL_LoadFile(path, &size), *page = file + size - 4;
  while (memcmp(page, "OggS", 4)) page--;
  memcpy(page + 6, &frames, sizeof frames);
  return Mix_LoadWAV_RW(SDL_RWFromMem(file, size), 1);
}

static void check_sound(const char *ogg) {
  assert(!SDL_OpenAudio(&spec, NULL));
  for (int id = 2; id <= 16; id++) assert(open_device() == id);
  REFUSED(!open_device(), "Too many open audio devices");
  for (int id = 1; id <= 16; id++) SDL_CloseAudioDevice(id);

  assert(stream_of(8, 1000) && stream_of(1, 384000));
  REFUSED(!stream_of(9, 8000), "1 to 8 channels");
  REFUSED(!stream_of(1, 999), "1000 to 384000");
  REFUSED(!stream_of(1, 384001), "1000 to 384000");
  REFUSED(SDL_AudioStreamPut(stream_of(2, 8000), "", 1 << 30), "Out of memory");
  REFUSED(SDL_AudioStreamPut(stream_of(2, 8000), "", (1 << 30) + 4), "limited to 1 GiB");

  assert(!Mix_OpenAudio(44100, AUDIO_S16, 2, 512));
  assert(Mix_AllocateChannels(65536) == 65536);
  REFUSED(Mix_AllocateChannels(65537) == 65536, "limited to 65536");
  assert(chunk_claiming(ogg, 1 << 26));
  REFUSED(!chunk_claiming(ogg, 1 << 29), "limited to 1 GiB");
  Mix_CloseAudio();
}

static IMG_Animation *animation_of(int frames) {
  static const char header[] = "GIF89a\1\0\1\0\0\0\0", frame[] = ",\0\0\0\0\1\0\1\0\0\2\2\x44\1\0";
  char *file = malloc(sizeof header + frames * sizeof frame), *end = mempcpy(file, header, sizeof header - 1);
  while (frames--) end = mempcpy(end, frame, sizeof frame - 1);
  return IMG_LoadAnimation_RW(SDL_RWFromMem(file, end - file), 1);
}

static SDL_Surface *image_of(int w, int h) {
  static Uint8 gray_tga[18 + 16385] = {[2] = 3, [16] = 8};
  memcpy(gray_tga + 12, (Uint16[]){w, h}, 4);
  return IMG_LoadTyped_RW(SDL_RWFromMem(gray_tga, sizeof gray_tga), 1, "TGA");
}

static void check_images(void) {
  assert(image_of(16384, 1) && image_of(1, 16384));
  REFUSED(!image_of(16385, 1), "too large");
  REFUSED(!image_of(1, 16385), "too large");
  REFUSED(!image_of(16384, 4096), "too short");
  REFUSED(!image_of(16384, 4097), "too large");
  assert(animation_of(4096)->count == 4096);
  REFUSED(!animation_of(4097), "too large");
  REFUSED(!IMG_ReadXPMFromArray((char *[]){"1 1 1048576 8", NULL}), "colour parse error");
  REFUSED(!IMG_ReadXPMFromArray((char *[]){"1 1 1048577 8", NULL}), "Invalid format");
  REFUSED(!IMG_ReadXPMFromArray((char *[]){"1 1 1 9", NULL}), "Invalid format");
}

static int width_of(TTF_Font *font, const char *text) {
  int w;
  return TTF_SizeUTF8(font, text, &w, NULL) ? -1 : w;
}

static void check_text(const char *path) {
  TTF_Init();
  assert(TTF_OpenFont(path, 2048));
  REFUSED(!TTF_OpenFont(path, 2049), "font size");

  TTF_Font *font = TTF_OpenFont(path, 8);
  char *text = calloc((1 << 20) + 2, 1);
  assert(width_of(font, memset(text, 'i', 1 << 20)) > 0);
  REFUSED(width_of(font, memset(text, 'i', (1 << 20) + 1)) < 0, "too long");
  assert(TTF_RenderUTF8_Solid_Wrapped(font, "a\nb", (SDL_Color){0}, 16384)->w == 16384);
  REFUSED(!TTF_RenderUTF8_Solid_Wrapped(font, "a\nb", (SDL_Color){0}, 16385), "too large");

  int plain = width_of(font, "a");
  for (int outline = 256; outline <= 257; outline++) {
    TTF_SetFontOutline(font, outline);
    assert(width_of(font, "a") == plain + 2 * 256);
  }
}

int main(int argc, char **argv) {
  SDL_Init(SDL_INIT_AUDIO);
  check_sound(argv[1]);
  check_images();
  check_text(argv[2]);
  puts("within limits");
}
