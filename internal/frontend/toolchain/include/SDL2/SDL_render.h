/* The 2D renderer and its textures. */
#ifndef SDL_render_h_
#define SDL_render_h_
#include "SDL_video.h"
__EMTERP_BEGIN

typedef struct SDL_Renderer SDL_Renderer;
typedef struct SDL_Texture SDL_Texture;

typedef enum {
  SDL_RENDERER_SOFTWARE = 1, SDL_RENDERER_ACCELERATED = 2, SDL_RENDERER_PRESENTVSYNC = 4, SDL_RENDERER_TARGETTEXTURE = 8
} SDL_RendererFlags;
typedef enum { SDL_TEXTUREACCESS_STATIC, SDL_TEXTUREACCESS_STREAMING, SDL_TEXTUREACCESS_TARGET } SDL_TextureAccess;
typedef enum { SDL_FLIP_NONE, SDL_FLIP_HORIZONTAL, SDL_FLIP_VERTICAL } SDL_RendererFlip;
typedef enum { SDL_ScaleModeNearest, SDL_ScaleModeLinear, SDL_ScaleModeBest } SDL_ScaleMode;
typedef enum { SDL_TEXTUREMODULATE_NONE, SDL_TEXTUREMODULATE_COLOR, SDL_TEXTUREMODULATE_ALPHA } SDL_TextureModulate;

typedef struct SDL_Vertex {
  SDL_FPoint position;
  SDL_Color color;
  SDL_FPoint tex_coord;
} SDL_Vertex;

typedef struct SDL_RendererInfo {
  const char *name;
  Uint32 flags, num_texture_formats, texture_formats[16];
  int max_texture_width, max_texture_height;
} SDL_RendererInfo;

int SDL_GetNumRenderDrivers(void);
int SDL_GetRenderDriverInfo(int index, SDL_RendererInfo *info);
SDL_Renderer *SDL_CreateRenderer(SDL_Window *window, int index, Uint32 flags);
SDL_Renderer *SDL_CreateSoftwareRenderer(SDL_Surface *surface);
int SDL_CreateWindowAndRenderer(int w, int h, Uint32 flags, SDL_Window **window, SDL_Renderer **renderer);
void SDL_DestroyRenderer(SDL_Renderer *renderer);
SDL_Renderer *SDL_GetRenderer(SDL_Window *window);
SDL_Window *SDL_RenderGetWindow(SDL_Renderer *renderer);
int SDL_GetRendererInfo(SDL_Renderer *renderer, SDL_RendererInfo *info);
int SDL_GetRendererOutputSize(SDL_Renderer *renderer, int *w, int *h);
int SDL_RenderSetVSync(SDL_Renderer *renderer, int enable);
SDL_bool SDL_RenderTargetSupported(SDL_Renderer *renderer);
int SDL_SetRenderTarget(SDL_Renderer *renderer, SDL_Texture *texture);
SDL_Texture *SDL_GetRenderTarget(SDL_Renderer *renderer);
int SDL_RenderSetLogicalSize(SDL_Renderer *renderer, int w, int h);
void SDL_RenderGetLogicalSize(SDL_Renderer *renderer, int *w, int *h);
int SDL_RenderSetIntegerScale(SDL_Renderer *renderer, SDL_bool enable);
SDL_bool SDL_RenderGetIntegerScale(SDL_Renderer *renderer);
int SDL_RenderSetScale(SDL_Renderer *renderer, float x, float y);
void SDL_RenderGetScale(SDL_Renderer *renderer, float *x, float *y);
int SDL_RenderSetViewport(SDL_Renderer *renderer, const SDL_Rect *rect);
void SDL_RenderGetViewport(SDL_Renderer *renderer, SDL_Rect *rect);
int SDL_RenderSetClipRect(SDL_Renderer *renderer, const SDL_Rect *rect);
void SDL_RenderGetClipRect(SDL_Renderer *renderer, SDL_Rect *rect);
SDL_bool SDL_RenderIsClipEnabled(SDL_Renderer *renderer);
void SDL_RenderWindowToLogical(SDL_Renderer *renderer, int x, int y, float *logical_x, float *logical_y);
void SDL_RenderLogicalToWindow(SDL_Renderer *renderer, float logical_x, float logical_y, int *x, int *y);
int SDL_SetRenderDrawColor(SDL_Renderer *renderer, Uint8 r, Uint8 g, Uint8 b, Uint8 a);
int SDL_GetRenderDrawColor(SDL_Renderer *renderer, Uint8 *r, Uint8 *g, Uint8 *b, Uint8 *a);
int SDL_SetRenderDrawBlendMode(SDL_Renderer *renderer, SDL_BlendMode mode);
int SDL_GetRenderDrawBlendMode(SDL_Renderer *renderer, SDL_BlendMode *mode);

int SDL_RenderClear(SDL_Renderer *renderer);
int SDL_RenderDrawPoint(SDL_Renderer *renderer, int x, int y);
int SDL_RenderDrawPointF(SDL_Renderer *renderer, float x, float y);
int SDL_RenderDrawPoints(SDL_Renderer *renderer, const SDL_Point *points, int count);
int SDL_RenderDrawPointsF(SDL_Renderer *renderer, const SDL_FPoint *points, int count);
int SDL_RenderDrawLine(SDL_Renderer *renderer, int x1, int y1, int x2, int y2);
int SDL_RenderDrawLineF(SDL_Renderer *renderer, float x1, float y1, float x2, float y2);
int SDL_RenderDrawLines(SDL_Renderer *renderer, const SDL_Point *points, int count);
int SDL_RenderDrawLinesF(SDL_Renderer *renderer, const SDL_FPoint *points, int count);
int SDL_RenderDrawRect(SDL_Renderer *renderer, const SDL_Rect *rect);
int SDL_RenderDrawRectF(SDL_Renderer *renderer, const SDL_FRect *rect);
int SDL_RenderDrawRects(SDL_Renderer *renderer, const SDL_Rect *rects, int count);
int SDL_RenderDrawRectsF(SDL_Renderer *renderer, const SDL_FRect *rects, int count);
int SDL_RenderFillRect(SDL_Renderer *renderer, const SDL_Rect *rect);
int SDL_RenderFillRectF(SDL_Renderer *renderer, const SDL_FRect *rect);
int SDL_RenderFillRects(SDL_Renderer *renderer, const SDL_Rect *rects, int count);
int SDL_RenderFillRectsF(SDL_Renderer *renderer, const SDL_FRect *rects, int count);
int SDL_RenderCopy(SDL_Renderer *renderer, SDL_Texture *texture, const SDL_Rect *from, const SDL_Rect *to);
int SDL_RenderCopyF(SDL_Renderer *renderer, SDL_Texture *texture, const SDL_Rect *from, const SDL_FRect *to);
int SDL_RenderCopyEx(SDL_Renderer *renderer, SDL_Texture *texture, const SDL_Rect *from, const SDL_Rect *to,
                     double degrees, const SDL_Point *center, SDL_RendererFlip flip);
int SDL_RenderCopyExF(SDL_Renderer *renderer, SDL_Texture *texture, const SDL_Rect *from, const SDL_FRect *to,
                      double degrees, const SDL_FPoint *center, SDL_RendererFlip flip);
int SDL_RenderGeometry(SDL_Renderer *renderer, SDL_Texture *texture, const SDL_Vertex *vertices, int vertex_count, const int *indices,
                       int index_count);
int SDL_RenderGeometryRaw(SDL_Renderer *renderer, SDL_Texture *texture, const float *xy, int xy_stride, const SDL_Color *color,
                          int color_stride, const float *uv, int uv_stride, int vertex_count, const void *indices, int index_count,
                          int index_size);
int SDL_RenderFlush(SDL_Renderer *renderer);
int SDL_RenderReadPixels(SDL_Renderer *renderer, const SDL_Rect *rect, Uint32 format, void *pixels, int pitch);
void SDL_RenderPresent(SDL_Renderer *renderer);

SDL_Texture *SDL_CreateTexture(SDL_Renderer *renderer, Uint32 format, int access, int w, int h);
SDL_Texture *SDL_CreateTextureFromSurface(SDL_Renderer *renderer, SDL_Surface *surface);
void SDL_DestroyTexture(SDL_Texture *texture);
int SDL_QueryTexture(SDL_Texture *texture, Uint32 *format, int *access, int *w, int *h);
int SDL_UpdateTexture(SDL_Texture *texture, const SDL_Rect *rect, const void *pixels, int pitch);
int SDL_UpdateYUVTexture(SDL_Texture *texture, const SDL_Rect *rect, const Uint8 *y, int y_pitch, const Uint8 *u, int u_pitch,
                         const Uint8 *v, int v_pitch);
int SDL_UpdateNVTexture(SDL_Texture *texture, const SDL_Rect *rect, const Uint8 *y, int y_pitch, const Uint8 *uv, int uv_pitch);
int SDL_LockTexture(SDL_Texture *texture, const SDL_Rect *rect, void **pixels, int *pitch);
int SDL_LockTextureToSurface(SDL_Texture *texture, const SDL_Rect *rect, SDL_Surface **surface);
void SDL_UnlockTexture(SDL_Texture *texture);
int SDL_SetTextureColorMod(SDL_Texture *texture, Uint8 r, Uint8 g, Uint8 b);
int SDL_GetTextureColorMod(SDL_Texture *texture, Uint8 *r, Uint8 *g, Uint8 *b);
int SDL_SetTextureAlphaMod(SDL_Texture *texture, Uint8 alpha);
int SDL_GetTextureAlphaMod(SDL_Texture *texture, Uint8 *alpha);
int SDL_SetTextureBlendMode(SDL_Texture *texture, SDL_BlendMode mode);
int SDL_GetTextureBlendMode(SDL_Texture *texture, SDL_BlendMode *mode);
int SDL_SetTextureScaleMode(SDL_Texture *texture, SDL_ScaleMode mode);
int SDL_GetTextureScaleMode(SDL_Texture *texture, SDL_ScaleMode *mode);
int SDL_SetTextureUserData(SDL_Texture *texture, void *data);
void *SDL_GetTextureUserData(SDL_Texture *texture);

__EMTERP_END
#endif
