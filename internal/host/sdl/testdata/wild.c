// Gives SDL wild sizes, places and files. Each call must be clipped or refused, and touch nothing else.
#include <SDL.h>
#include <assert.h>
#include <limits.h>

static Uint32 seed = 1;
static Uint32 pick(Uint32 n) { return ((seed = seed * 1664525 + 1013904223) >> 8) % n; }

static int wild(void) {
  static const int values[] = {INT_MIN, INT_MIN + 9, -(1 << 30), -70000, -1, 0, 1, 16385, 65536, 1 << 30, INT_MAX - 9, INT_MAX};
  return pick(2) ? values[pick(SDL_arraysize(values))] : (int)pick(60) - 15;
}

static float wild_float(void) { return pick(8) ? wild() : (float[]){NAN, INFINITY, -INFINITY, 1e-30f}[pick(4)]; }

#define RECT (&(SDL_Rect){wild(), wild(), wild(), wild()})
#define FRECT (&(SDL_FRect){wild_float(), wild_float(), wild_float(), wild_float()})
#define REFUSED(failed) (SDL_ClearError(), assert(failed), assert(*SDL_GetError()))

int main(int argc, char **argv) {
  // The target's pixels lie inside a larger block, whose other bytes must stay zero.
  enum { SIDE = 32, BLOCK = 3 * SIDE };
  static Uint32 block[BLOCK][BLOCK], data[SIDE * SIDE];
  memset(data, 0x7f, sizeof data);
  SDL_Surface *target = SDL_CreateRGBSurfaceWithFormatFrom(&block[SIDE][SIDE], SIDE, SIDE, 32, 4 * BLOCK, SDL_PIXELFORMAT_RGB888);
  SDL_Surface *image = SDL_CreateRGBSurfaceWithFormatFrom(data, 20, 20, 32, 80, SDL_PIXELFORMAT_ABGR8888);
  SDL_Renderer *r = SDL_CreateSoftwareRenderer(target);
  SDL_Texture *t = SDL_CreateTexture(r, SDL_PIXELFORMAT_ARGB8888, SDL_TEXTUREACCESS_STREAMING, 16, 16);
  void *pixels;
  int pitch;

  REFUSED(!SDL_CreateWindow("", 0, 0, 4097, 1, 0));
  REFUSED(!SDL_CreateTexture(r, 0, 0, 16385, 1));
  REFUSED(!SDL_CreateTexture(r, 0, 0, -1, 1));
  REFUSED(!SDL_CreateTexture(r, 0, 0, 16384, 16384)); // past the test's memory limit
  REFUSED(!SDL_CreateTexture(r, 12345, 0, 1, 1));
  REFUSED(!SDL_CreateRGBSurface(0, 65536, 65536, 32, 0, 0, 0, 0));
  REFUSED(!SDL_CreateRGBSurfaceFrom(data, 8, 8, 32, INT_MAX, 0, 0, 0, 0));
  for (int i = 0; i < 4; i++) REFUSED(SDL_UpdateTexture(t, NULL, data, (int[]){0, -64, 63, INT_MAX}[i]) < 0);
  REFUSED(SDL_UpdateTexture(t, NULL, (void *)0xffffff00, 64) < 0);
  REFUSED(SDL_LockTexture(t, &(SDL_Rect){8, 8, 9, 9}, &pixels, &pitch) < 0);
  SDL_Surface *late = SDL_CreateRGBSurfaceFrom(NULL, 8, 8, 32, 32, 0, 0, 0, 0);
  for (int i = 0; i < 2; i++, late->pixels = data, late->pitch = -70000) {
    REFUSED(SDL_FillRect(late, NULL, 1) < 0), REFUSED(SDL_FillRects(late, &late->clip_rect, 1, 1) < 0);
    REFUSED(SDL_BlitSurface(image, NULL, late, NULL) < 0), REFUSED(SDL_BlitSurface(late, NULL, target, NULL) < 0);
    REFUSED(!SDL_DuplicateSurface(late)), REFUSED(!SDL_CreateSoftwareRenderer(late));
  }
  late->pitch = 32;
  assert(SDL_BlitSurface(late, NULL, image, NULL) == 0);
  SDL_Surface *bitmap = SDL_CreateRGBSurface(0, 9, 9, 1, 0, 0, 0, 0);
  REFUSED(SDL_FillRect(bitmap, NULL, 1) < 0);
  REFUSED(SDL_BlitSurface(image, NULL, bitmap, NULL) < 0);
  REFUSED(!SDL_CreateSoftwareRenderer(bitmap));
  REFUSED(SDL_SetColorKey(bitmap, SDL_TRUE, 2) < 0);
  SDL_LockSurface(bitmap);
  REFUSED(SDL_BlitSurface(bitmap, NULL, image, NULL) < 0);
  REFUSED(SDL_SetTextureBlendMode(t, SDL_ComposeCustomBlendMode(2, 2, SDL_BLENDOPERATION_SUBTRACT, 2, 2, SDL_BLENDOPERATION_ADD)) < 0);
  SDL_Texture *video = SDL_CreateTexture(r, SDL_PIXELFORMAT_YV12, SDL_TEXTUREACCESS_STREAMING, 15, 15);
  REFUSED(SDL_LockTexture(video, &(SDL_Rect){0, 0, 4, 4}, &pixels, &pitch) < 0);
  REFUSED(SDL_RenderClear(NULL) < 0);
  REFUSED(SDL_RenderCopy(r, NULL, NULL, NULL) < 0);
  REFUSED(!SDL_LoadBMP("missing.bmp"));

  SDL_SetRenderDrawColor(r, 1, 2, 3, 255);
  SDL_RenderFillRect(r, &(SDL_Rect){INT_MIN + 9, -(1 << 30), INT_MAX, INT_MAX});
  assert(block[SIDE][SIDE + 7] == 0x010203 && block[SIDE][SIDE + 8] == 0);
  SDL_RenderDrawLine(r, -(1 << 29), -(1 << 29), 1 << 29, 1 << 29);
  assert(block[SIDE + 20][SIDE + 20] == 0x010203 && block[SIDE + 20][SIDE + 21] == 0);

  for (int round = atoi(argv[1]); round > 0; round--) {
    SDL_RenderSetLogicalSize(r, 0, 0);
    SDL_RenderSetClipRect(r, pick(4) ? NULL : RECT);
    if (!pick(4)) SDL_RenderSetViewport(r, RECT);
    if (!pick(4)) SDL_RenderSetScale(r, wild_float(), wild_float());
    if (!pick(8)) SDL_RenderSetLogicalSize(r, wild(), wild());
    SDL_SetRenderDrawBlendMode(r, pick(3));
    SDL_RenderFillRect(r, RECT), SDL_RenderDrawRect(r, RECT), SDL_RenderFillRectF(r, FRECT), SDL_RenderDrawRectF(r, FRECT);
    SDL_RenderDrawLine(r, wild(), wild(), wild(), wild()), SDL_RenderDrawPointF(r, wild_float(), wild_float());
    SDL_UpdateTexture(t, RECT, data, 64);
    SDL_RenderCopy(r, t, RECT, RECT), SDL_RenderCopyExF(r, t, RECT, FRECT, wild_float(), NULL, pick(4));
    SDL_FillRect(target, RECT, 1), SDL_BlitSurface(image, RECT, target, RECT), SDL_BlitScaled(image, RECT, target, RECT);

    SDL_SetTextureScaleMode(t, pick(2));
    SDL_SoftStretch(late, RECT, target, RECT);
    SDL_SoftStretchLinear(late, pick(2) ? NULL : RECT, target, RECT);
    SDL_LowerBlit(image, RECT, target, RECT);
    SDL_LowerBlitScaled(image, RECT, target, RECT);
    SDL_Vertex corners[3];
    for (int i = 0; i < 3; i++) corners[i] = (SDL_Vertex){{wild_float(), wild_float()}, {1, 2, 3, 200}, {pick(2), pick(9) ? 1 : wild_float()}};
    SDL_RenderGeometry(r, pick(2) ? t : NULL, corners, 3, (int[]){0, 1, pick(9) ? 2 : wild()}, 3);
    SDL_FRect *ends = FRECT;
    SDL_IntersectFRectAndLine(FRECT, &ends->x, &ends->y, &ends->w, &ends->h);
    SDL_RenderDrawLineF(r, wild_float(), wild_float(), wild_float(), wild_float());
    SDL_UpdateTexture(video, RECT, data, wild());
    SDL_UpdateYUVTexture(video, RECT, (Uint8 *)data, wild(), (Uint8 *)data, wild(), (Uint8 *)data, wild());

    Uint8 file[2048] = {0};
    SDL_SaveBMP_RW(image, SDL_RWFromMem(file, sizeof file), 1);
    file[28] = (Uint8[]){1, 4, 8, 16, 24, 32}[pick(6)], file[30] = pick(4);
    for (int i = 0; i < 8; i++) file[pick(200)] = pick(256);
    SDL_Surface *loaded = SDL_LoadBMP_RW(SDL_RWFromConstMem(file, pick(2) ? sizeof file : 1 + pick(200)), 1);
    SDL_BlitSurface(loaded, NULL, target, NULL), SDL_FreeSurface(loaded);
  }
  for (int y = 0; y < BLOCK; y++)
    for (int x = 0; x < BLOCK; x++) assert(!block[y][x] || (x / SIDE == 1 && y / SIDE == 1));

  SDL_DestroyRenderer(r);
  REFUSED(SDL_QueryTexture(t, NULL, NULL, NULL, NULL) < 0);
  SDL_DestroyTexture(t), SDL_DestroyRenderer(r);
  puts("intact");
}
