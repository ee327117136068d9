// Draws scenes, and prints each as a line: its name, the error allowed in a channel, and its pixels.
// Lines without pixels hold facts. The test compares what this prints with real SDL's.
#include <SDL.h>
#include <stdio.h>

enum { W = 64, H = 48 };

static SDL_Renderer *r;
static Uint32 seed = 1;

static int pick(int low, int high) { return low + ((seed = seed * 1664525 + 1013904223) >> 8) % (high - low + 1); }

static SDL_Rect any_rect(void) {
  SDL_Rect rect;
  rect.x = pick(-10, W), rect.y = pick(-10, H), rect.w = pick(1, 30), rect.h = pick(1, 30);
  return rect;
}

static void any_color(void) {
  Uint32 c = pick(0, 0xffffff);
  SDL_SetRenderDrawColor(r, c >> 16, c >> 8, c, pick(0, 255));
}

static void print_surface(const char *name, int allowed, SDL_Surface *s) {
  SDL_Surface *rgb = SDL_ConvertSurfaceFormat(s, SDL_PIXELFORMAT_RGB24, 0);
  printf("%s\t%d\t", name, allowed);
  for (int y = 0; y < rgb->h; y++)
    for (int x = 0; x < 3 * rgb->w; x++) printf("%02x", ((Uint8 *)rgb->pixels)[y * rgb->pitch + x]);
  puts("");
  SDL_FreeSurface(rgb);
}

static void scene(const char *name, int allowed) {
  SDL_RenderSetLogicalSize(r, 0, 0);
  SDL_RenderSetScale(r, 1, 1);
  SDL_RenderSetViewport(r, NULL);
  SDL_RenderSetClipRect(r, NULL);
  SDL_RenderPresent(r);
  SDL_Surface *s = SDL_CreateRGBSurfaceWithFormat(0, W, H, 32, SDL_PIXELFORMAT_RGB888);
  SDL_RenderReadPixels(r, NULL, SDL_PIXELFORMAT_RGB888, s->pixels, s->pitch);
  print_surface(name, allowed, s);
  SDL_FreeSurface(s);
  SDL_SetRenderDrawBlendMode(r, SDL_BLENDMODE_NONE);
  SDL_SetRenderDrawColor(r, 40, 90, 160, 255);
  SDL_RenderClear(r);
}

static SDL_Surface *noise(Uint32 format) {
  SDL_Surface *s = SDL_CreateRGBSurfaceWithFormat(0, 13, 9, 0, format);
  for (int i = 0; i < s->h * s->pitch; i++) ((Uint8 *)s->pixels)[i] = pick(0, 255);
  for (int i = 0; s->format->palette && i < 256; i++) SDL_SetPaletteColors(s->format->palette, &(SDL_Color){i, 255 - i, i * 7, 255}, i, 1);
  return s;
}

static void shapes(void) {
  for (int i = 0; i < 4; i++) {
    SDL_Rect a = any_rect(), b = any_rect();
    any_color();
    SDL_RenderFillRect(r, &a);
    SDL_RenderDrawRect(r, &b);
    SDL_RenderDrawPoint(r, a.w, a.h);
  }
}

static void drawing(void) {
  scene("new", 0);
  shapes(), scene("shapes", 0);
  for (int i = 0; i < 40; i++) {
    SDL_Point a, b;
    a.x = pick(0, W - 1), a.y = pick(0, H - 1), b.x = pick(0, W - 1), b.y = i % 8 ? pick(0, H - 1) : a.y;
    any_color(), SDL_RenderDrawLine(r, a.x, a.y, b.x, b.y);
  }
  scene("lines", 0);
  for (SDL_BlendMode mode = SDL_BLENDMODE_BLEND; mode <= SDL_BLENDMODE_MUL; mode *= 2)
    SDL_SetRenderDrawBlendMode(r, mode), shapes(), scene("blended shapes", 2);
  SDL_RenderSetViewport(r, &(SDL_Rect){5, 7, 40, 30}), SDL_RenderSetClipRect(r, &(SDL_Rect){3, 2, 50, 20});
  SDL_RenderFillRect(r, NULL), shapes(), scene("viewport", 0);
  SDL_RenderSetScale(r, 2, 3), shapes(), scene("scale", 0);
  SDL_RenderSetLogicalSize(r, 16, 16), any_color(), SDL_RenderFillRect(r, NULL), shapes(), scene("logical size", 0);
  shapes(), SDL_RenderPresent(r), shapes(), SDL_RenderPresent(r), scene("drawing across frames", 0);
}

static void textures(void) {
  SDL_Surface *s = noise(SDL_PIXELFORMAT_ARGB8888);
  SDL_Texture *t = SDL_CreateTextureFromSurface(r, s);
  SDL_RenderCopy(r, t, NULL, &(SDL_Rect){-3, 4, 13, 9}), scene("alpha", 3);
  SDL_SetTextureColorMod(t, 200, 100, 50), SDL_SetTextureAlphaMod(t, 180);
  SDL_RenderCopy(r, t, NULL, &(SDL_Rect){3, 4, 26, 27}), scene("tint", 3);
  SDL_SetTextureColorMod(t, 255, 255, 255), SDL_SetTextureAlphaMod(t, 255), SDL_SetTextureBlendMode(t, SDL_BLENDMODE_NONE);
  SDL_RenderCopy(r, t, NULL, NULL), scene("stretched", 0);
  SDL_RenderCopy(r, t, &(SDL_Rect){2, 1, 9, 7}, &(SDL_Rect){10, 10, 5, 4}), scene("shrunk", 0);
  for (int flip = 1; flip < 4; flip++) SDL_RenderCopyEx(r, t, NULL, &(SDL_Rect){15 * flip, 3, 13, 9}, 0, NULL, flip);
  for (int i = 1; i < 4; i++) SDL_RenderCopyEx(r, t, NULL, &(SDL_Rect){15 * i, 25, 13, 9}, 90 * i, NULL, 0);
  scene("flipped and turned", 0);

  SDL_Texture *target = SDL_CreateTexture(r, SDL_PIXELFORMAT_RGBA8888, SDL_TEXTUREACCESS_TARGET, W / 2, H / 2);
  SDL_SetRenderTarget(r, target), SDL_RenderClear(r), shapes(), SDL_SetRenderTarget(r, NULL);
  SDL_RenderCopy(r, target, NULL, NULL), scene("target", 0);

  SDL_Texture *stream = SDL_CreateTexture(r, SDL_PIXELFORMAT_ABGR8888, SDL_TEXTUREACCESS_STREAMING, 16, 12);
  void *pixels;
  int pitch;
  SDL_LockTexture(stream, NULL, &pixels, &pitch);
  for (int y = 0; y < 12; y++) memset((char *)pixels + y * pitch, y * 20, 16 * 4);
  SDL_UnlockTexture(stream);
  SDL_UpdateTexture(stream, &(SDL_Rect){1, 2, 13, 9}, s->pixels, s->pitch);
  SDL_RenderCopy(r, stream, NULL, NULL), scene("streaming", 0);
}

static void surfaces(void) {
  static const Uint32 formats[] = {
      SDL_PIXELFORMAT_INDEX8, SDL_PIXELFORMAT_RGB444, SDL_PIXELFORMAT_RGB555, SDL_PIXELFORMAT_BGR555, SDL_PIXELFORMAT_ARGB4444,
      SDL_PIXELFORMAT_RGBA4444, SDL_PIXELFORMAT_ARGB1555, SDL_PIXELFORMAT_RGBA5551, SDL_PIXELFORMAT_RGB565, SDL_PIXELFORMAT_BGR565,
      SDL_PIXELFORMAT_RGB24, SDL_PIXELFORMAT_BGR24, SDL_PIXELFORMAT_RGB888, SDL_PIXELFORMAT_RGBX8888, SDL_PIXELFORMAT_BGR888,
      SDL_PIXELFORMAT_BGRX8888, SDL_PIXELFORMAT_ARGB8888, SDL_PIXELFORMAT_RGBA8888, SDL_PIXELFORMAT_RGBA32, SDL_PIXELFORMAT_ARGB32,
  };
  for (size_t i = 0; i < SDL_arraysize(formats); i++) {
    const char *name = SDL_GetPixelFormatName(formats[i]);
    SDL_Surface *s = noise(formats[i]), *target = SDL_CreateRGBSurface(0, 30, 20, 32, 0, 0, 0, 0);
    int allowed = s->format->BytesPerPixel == 2 || s->format->Amask ? 3 : 0;
    Uint32 key = SDL_MapRGBA(s->format, 255, 0, 255, 255);
    SDL_FillRect(s, &(SDL_Rect){2, 2, 5, 4}, key), SDL_SetColorKey(s, 1, key);
    SDL_FillRect(target, NULL, 0x336699);
    SDL_Rect to = {22, -3};
    SDL_BlitSurface(s, &(SDL_Rect){-2, 1, 40, 40}, target, &to);
    SDL_BlitSurface(s, NULL, target, NULL);
    printf("%s key %x pitch %d blit %d %d %d %d\n", name, key, s->pitch, to.x, to.y, to.w, to.h);
    print_surface(name, allowed, target);
    SDL_RenderCopy(r, SDL_CreateTextureFromSurface(r, s), NULL, &(SDL_Rect){0, 0, 13, 9}), scene(name, allowed);

    static char file[4096];
    SDL_SetColorKey(s, 0, 0);
    SDL_SaveBMP_RW(s, SDL_RWFromMem(file, sizeof file), 1);
    print_surface("saved and loaded", allowed, SDL_LoadBMP_RW(SDL_RWFromConstMem(file, sizeof file), 1));
  }
}

// Prints a 5x2 bitmap, after a palette of 16 greys.
static void bitmap(const char *name, int bits, int compression, int height, const char *data, int size) {
  Uint8 file[256] = "BM";
  int colors = bits <= 8 ? SDL_min(1 << bits, 16) : 0, start = 54 + 4 * colors;
  Sint32 fields[] = {start + size, 0, start, 40, 5, height, 1 | bits << 16, compression, size, 0, 0, colors, 0};
  memcpy(file + 2, fields, sizeof fields);
  for (int i = 0; i < 4 * colors; i++) file[54 + i] = 15 + i / 4 * 16;
  memcpy(file + start, data, size);
  print_surface(name, bits == 16, SDL_LoadBMP_RW(SDL_RWFromConstMem(file, start + size), 1));
}

static void facts(void) {
  for (int code = 0; code <= SDL_SCANCODE_RGUI; code = code == SDL_SCANCODE_F15 ? SDL_SCANCODE_LCTRL : code + 1) {
    SDL_Keycode key = SDL_GetKeyFromScancode(code);
    if (code != SDL_SCANCODE_NONUSHASH) printf("key %d %s %x %s\n", code, SDL_GetScancodeName(code), key, SDL_GetKeyName(key));
  }
  for (int i = 0; i < 50; i++) {
    SDL_Rect a = any_rect(), b = any_rect(), both, either;
    SDL_UnionRect(&a, &b, &either);
    printf("union %d %d %d %d\n", either.x, either.y, either.w, either.h);
    if (SDL_IntersectRect(&a, &b, &both)) printf("intersection %d %d %d %d\n", both.x, both.y, both.w, both.h);
  }
  for (int i = 0; i < SDL_CONTROLLER_BUTTON_MAX; i++) puts(SDL_GameControllerGetStringForButton(i));
  Uint32 first = SDL_RegisterEvents(3);
  SDL_Event e[4];
  SDL_FlushEvents(SDL_FIRSTEVENT, SDL_LASTEVENT);
  for (int i = 0; i < 12; i++) SDL_PushEvent(&(SDL_Event){.user = {first + i % 3, .code = i}});
  printf("peeked %d\n", SDL_PeepEvents(e, 4, SDL_PEEKEVENT, first, first));
  printf("taken %d\n", SDL_PeepEvents(e, 2, SDL_GETEVENT, first + 1, first + 1));
  SDL_FlushEvent(first + 2);
  while (SDL_PeepEvents(e, 1, SDL_GETEVENT, first, first + 2)) printf("event %d\n", e->user.code);
}

int main(void) {
  SDL_Window *window;
  SDL_Init(SDL_INIT_VIDEO);
  if (SDL_CreateWindowAndRenderer(W, H, 0, &window, &r)) return puts(SDL_GetError()), 1;
  SDL_RenderClear(r);
  drawing(), textures(), surfaces(), facts();
  bitmap("1 bit", 1, 0, 2, "\xa8\0\0\0\x70\0\0\0", 8);
  bitmap("4 bits, top down", 4, 0, -2, "\x12\x34\x50\0\xfe\xdc\xb0\0", 8);
  bitmap("8 bits", 8, 0, 2, "\1\2\3\4\5\0\0\0\6\7\10\11\12\0\0\0", 16);
  bitmap("runs of 8", 8, 1, 2, "\2\7\0\3\1\2\3\0\0\0\5\11\0\1", 14);
  bitmap("runs of 4", 4, 2, 2, "\5\x3c\0\0\0\4\x12\x34\1\x90\0\1", 12);
  bitmap("16 bits", 16, 0, 2, "abcdefghijklmnopqrstuvwx", 24);
  SDL_Quit();
}
