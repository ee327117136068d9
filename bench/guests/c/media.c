// Loads of pictures, text and sound. The font is /data/font.ttf.
#include <SDL2/SDL.h>
#include <SDL2/SDL_image.h>
#include <SDL2/SDL_mixer.h>
#include <SDL2/SDL_ttf.h>

#include "load.h"

static SDL_Surface *pattern(int width, int height) {
  SDL_Surface *surface = SDL_CreateRGBSurfaceWithFormat(0, width, height, 32, SDL_PIXELFORMAT_ARGB8888);
  for (int i = 0; i < width * height; i++) ((Uint32 *)surface->pixels)[i] = 0xff000000 | (i % width / 3 * 0x010305 ^ i / width * 0x020100);
  return surface;
}

static void png(int rows) {
  REQUIRE(!IMG_SavePNG(pattern(1024, rows), "/tmp/picture") && IMG_Load("/tmp/picture")->h == rows);
  peak();
}

static void jpeg(int rows) {
  REQUIRE(!IMG_SaveJPG(pattern(1024, rows), "/tmp/picture", 90) && IMG_Load("/tmp/picture")->h == rows);
  peak();
}

static SDL_Renderer *open_window(void) {
  REQUIRE(!SDL_Init(SDL_INIT_VIDEO));
  return SDL_CreateRenderer(SDL_CreateWindow("media", 0, 0, 640, 480, 0), -1, 0);
}

static void textures(int count) {
  SDL_Renderer *renderer = open_window();
  SDL_Surface *sprite = pattern(16, 16);
  SDL_Texture **all = calloc(count, sizeof *all);
  for (int i = 0; i < count; i++) {
    all[i] = SDL_CreateTextureFromSurface(renderer, sprite);
    REQUIRE(!SDL_RenderCopy(renderer, all[i], NULL, &(SDL_Rect){i * 17 % 624, i * 29 % 464, 16, 16}));
  }
  peak();
  for (int i = 0; i < count; i++) SDL_DestroyTexture(all[i]);
}

static void frames(int count) {
  SDL_Renderer *renderer = open_window();
  for (int i = 0; i < count; i++) {
    SDL_RenderFillRect(renderer, &(SDL_Rect){i % 600, i % 440, 40, 40});
    SDL_RenderPresent(renderer);
    SDL_PumpEvents();
  }
  peak();
}

static TTF_Font *open_font(void) {
  TTF_Init();
  TTF_Font *font = TTF_OpenFont("/data/font.ttf", 14);
  REQUIRE(font);
  return font;
}

static void labels(int count) {
  TTF_Font *font = open_font();
  for (int i = 0; i < count; i++) {
    char label[40];
    snprintf(label, sizeof label, "Score: %d, lives: %d", i * 25, i % 5);
    SDL_Surface *drawn = TTF_RenderUTF8_Blended(font, label, (SDL_Color){255, 255, 255, 255});
    REQUIRE(drawn);
    SDL_FreeSurface(drawn);
  }
  peak();
}

static void paragraph(int words) {
  char *text = calloc(words + 1, 8), *end = text;
  for (int i = 0; i < words; i++) end += sprintf(end, "%.*s ", 2 + i % 5, "quivering" + i % 3);
  REQUIRE(TTF_RenderUTF8_Blended_Wrapped(open_font(), text, (SDL_Color){255, 255, 255, 255}, 800));
  peak();
}

static void play(int channels, int milliseconds) {
  static Sint16 samples[2 * 4410];
  for (int i = 0; i < 2 * 4410; i++) samples[i] = i * 97 % 2000;
  REQUIRE(!SDL_Init(SDL_INIT_AUDIO) && !Mix_OpenAudio(44100, AUDIO_S16SYS, 2, 1024));
  Mix_AllocateChannels(channels);
  Mix_Chunk *chunk = Mix_QuickLoad_RAW((Uint8 *)samples, sizeof samples);
  for (int i = 0; i < channels; i++) REQUIRE(Mix_PlayChannel(-1, chunk, -1) == i);
  peak();
  SDL_Delay(milliseconds);
}

static void seconds(int count) { play(8, 1000 * count); }
static void channels(int count) { play(count, 1000); }

int main(int argc, char **argv) {
  OFFER(png);
  OFFER(jpeg);
  OFFER(textures);
  OFFER(frames);
  OFFER(labels);
  OFFER(paragraph);
  OFFER(seconds);
  OFFER(channels);
  return 2;
}
