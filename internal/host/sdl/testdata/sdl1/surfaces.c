/* Seeded random calls on SDL 1.2's surfaces. A line with tabs holds a name, the difference allowed in a channel, and pixels. */
#include "SDL.h"

enum { W = 9, H = 7, ROUNDS = 600 };

static const struct layout { int bits; Uint32 r, g, b, a; } layouts[] = {
    {8}, {15}, {16}, {24}, {24, 0xff, 0xff00, 0xff0000}, {32}, {32, 0xff, 0xff00, 0xff0000},
    {32, 0xff0000, 0xff00, 0xff, 0xff000000}, {32, 0xff, 0xff00, 0xff0000, 0xff000000}, {32, 0xff000000, 0xff0000, 0xff00, 0xff}};

static int below(int limit) {
  static Uint32 state = 1;
  state = state * 1664525 + 1013904223;
  return (state >> 8) % limit;
}

static Uint8 *pixel_at(SDL_Surface *s, int x, int y) { return (Uint8 *)s->pixels + y * s->pitch + x * s->format->BytesPerPixel; }

static Uint32 get(SDL_Surface *s, int x, int y) {
  Uint32 pixel = 0;
  memcpy(&pixel, pixel_at(s, x, y), s->format->BytesPerPixel);
  return pixel;
}

static SDL_Color any_color(void) {
  SDL_Color c = {0};
  c.r = below(256);
  c.g = below(256);
  c.b = below(256);
  return c;
}

static SDL_Rect any_rect(void) {
  SDL_Rect r;
  r.x = below(W) - 3;
  r.y = below(H) - 3;
  r.w = below(2 * W);
  r.h = below(2 * H);
  return r;
}

static void set_any_palette(SDL_Surface *s) {
  SDL_Color colors[256];
  for (int i = 0; i < 256; i++) colors[i] = any_color();
  SDL_SetColors(s, colors, 0, 256);
}

/* It has few colours, so that a key covers several pixels. */
static SDL_Surface *any_surface(void) {
  struct layout l = layouts[below(SDL_arraysize(layouts))];
  SDL_Surface *s = SDL_CreateRGBSurface(SDL_SWSURFACE, W, H, l.bits, l.r, l.g, l.b, l.a);
  Uint32 pixels[6];
  set_any_palette(s);
  for (int i = 0; i < 6; i++) {
    SDL_Color c = any_color();
    pixels[i] = SDL_MapRGBA(s->format, c.r, c.g, c.b, i < 2 ? 255 * i : below(256));
  }
  for (int y = 0; y < H; y++)
    for (int x = 0; x < W; x++) memcpy(pixel_at(s, x, y), &pixels[below(6)], s->format->BytesPerPixel);
  return s;
}

static SDL_Surface *any_source(int may_blend) {
  SDL_Surface *s = any_surface();
  if (below(2)) SDL_SetColorKey(s, SDL_SRCCOLORKEY, get(s, 0, 0));
  if (may_blend && below(2)) SDL_SetAlpha(s, SDL_SRCALPHA, s->format->Amask || below(2) ? 255 : below(256));
  else SDL_SetAlpha(s, 0, 0);
  return s;
}

static void print_rect(const char *name, SDL_Rect r) { printf("%s %d %d %d %d\n", name, r.x, r.y, r.w, r.h); }

static void print_pixels(const char *name, SDL_Surface *from, SDL_Surface *s) {
  int blends = (from->flags & SDL_SRCALPHA) != 0, coarse = from->format->BytesPerPixel == 2 || s->format->BytesPerPixel == 2;
  printf("%s %d/%x with flags %x to %d/%x\t%d\t", name, from->format->BitsPerPixel, from->format->Amask, from->flags,
         s->format->BitsPerPixel, s->format->Amask, coarse ? 9 + 9 * blends : 3 * blends);
  for (int y = 0; y < s->h; y++) {
    for (int x = 0; x < s->w; x++) {
      Uint8 r, g, b, a;
      SDL_GetRGBA(get(s, x, y), s->format, &r, &g, &b, &a);
      printf("%02x%02x%02x%02x", r, g, b, a);
    }
  }
  printf("\n");
}

static void print_settings(SDL_Surface *s) {
  SDL_PixelFormat *f = s->format;
  printf("flags %x, pitch %d, masks %x %x %x %x, key %x, alpha %d\n", s->flags, s->pitch, f->Rmask, f->Gmask, f->Bmask, f->Amask,
         f->colorkey, f->Amask ? 255 : f->alpha);
}

static void blit(void) {
  SDL_Surface *target = any_surface(), *source = any_source(!target->format->palette);
  SDL_Rect from = any_rect(), to = any_rect(), clip = any_rect();
  /* SDL's loop for this case clears the target's alpha. */
  if (source->format->palette && target->format->Amask) SDL_SetAlpha(source, 0, 0);
  if (!below(3)) printf("clip %d\n", SDL_SetClipRect(target, &clip));
  printf("blit %d\n", SDL_BlitSurface(source, below(2) ? &from : NULL, target, &to));
  print_rect("drawn", to);
  print_pixels("blit", source, target);
  SDL_FillRect(target, &from, get(target, 1, 1));
  print_rect("filled", from);
  print_pixels("fill", source, target);
  SDL_FreeSurface(source);
  SDL_FreeSurface(target);
}

static void convert(void) {
  static const int depths[] = {8, 15, 16, 24, 32};
  SDL_Surface *screen = SDL_SetVideoMode(W, H, depths[below(5)], SDL_SWSURFACE), *source = any_source(1), *made;
  /* SDL goes wrong from 32 bits to the palette that a mode starts with, and drops the alpha of a 16-bit surface. */
  if (source->format->BitsPerPixel == 32 || below(2)) set_any_palette(screen);
  if (source->format->BitsPerPixel == 16) SDL_SetAlpha(source, 0, 0);
  made = below(2) ? SDL_DisplayFormat(source) : SDL_DisplayFormatAlpha(source);
  print_settings(source);
  print_settings(made);
  SDL_SetAlpha(source, 0, 0);
  print_pixels("convert", source, made);
  SDL_FreeSurface(source);
  SDL_FreeSurface(made);
}

static void save_and_load(void) {
  static Uint8 file[4096];
  SDL_Surface *source = any_surface(), *loaded;
  printf("saved %d\n", SDL_SaveBMP_RW(source, SDL_RWFromMem(file, sizeof file), 1));
  loaded = SDL_LoadBMP_RW(SDL_RWFromConstMem(file, sizeof file), 1);
  print_settings(loaded);
  if (!source->format->Amask) print_pixels("file", source, loaded);
}

static void stretch(void) {
  SDL_Surface *source = any_surface(), *target = SDL_ConvertSurface(source, source->format, 0);
  SDL_Rect from = {1, 2, 4, 3};
  printf("stretch %d\n", SDL_SoftStretch(source, &from, target, NULL));
  print_pixels("stretch", source, target);
}

int main(void) {
  SDL_Init(SDL_INIT_VIDEO);
  for (int i = 0; i < ROUNDS; i++) blit();
  for (int i = 0; i < ROUNDS / 2; i++) convert();
  for (int i = 0; i < 20; i++) save_and_load();
  for (int i = 0; i < 20; i++) stretch();
  SDL_Quit();
}
