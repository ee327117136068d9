// YUV images, which are turned into RGB as they arrive.
#include "yuv.h"
#include "render.h"
#include "span.h"

static SDL_YUV_CONVERSION_MODE conversion = SDL_YUV_CONVERSION_BT601;

void SDL_SetYUVConversionMode(SDL_YUV_CONVERSION_MODE mode) { conversion = mode; }
SDL_YUV_CONVERSION_MODE SDL_GetYUVConversionMode(void) { return conversion; }

SDL_YUV_CONVERSION_MODE SDL_GetYUVConversionModeForResolution(int w, int h) {
  enum { TALLEST_STANDARD_VIDEO = 576 };
  if (conversion != SDL_YUV_CONVERSION_AUTOMATIC) return conversion;
  return h <= TALLEST_STANDARD_VIDEO ? SDL_YUV_CONVERSION_BT601 : SDL_YUV_CONVERSION_BT709;
}

// matrix has its factors in 256ths.
struct matrix { int black, y, red_v, green_u, green_v, blue_u; };

static struct matrix matrix_for(const SDL_Surface *target) {
  switch (SDL_GetYUVConversionModeForResolution(target->w, target->h)) {
  case SDL_YUV_CONVERSION_JPEG: return (struct matrix){0, 256, 359, -88, -183, 454};
  case SDL_YUV_CONVERSION_BT709: return (struct matrix){16, 298, 459, -55, -136, 541};
  default: return (struct matrix){16, 298, 409, -100, -208, 516};
  }
}

// plane is one channel. step is the distance between the samples of a row.
struct plane {
  const Uint8 *first;
  int pitch, step;
};

static bool check_plane(struct plane p, int w, int h) { return check_pixels(p.first, p.pitch, (w - 1) * p.step + 1, h); }

INLINE Uint32 channel_of(int sum) { return SDL_clamp((sum + 128) >> 8, 0, 255); }

// U and V have a sample for every second column, and with half_height for every second row.
static int draw_planes(struct plane y, struct plane u, struct plane v, bool half_height, SDL_Surface *target, SDL_Rect to) {
  if (SDL_RectEmpty(&to)) return 0;
  int color_w = (to.w + 1) / 2, color_h = (to.h + half_height) >> half_height;
  if (!check_plane(y, to.w, to.h) || !check_plane(u, color_w, color_h) || !check_plane(v, color_w, color_h)) return -1;
  struct matrix m = matrix_for(target);
  struct brush brush;
  load_color_brush(&brush, SDL_BLENDMODE_NONE, 0xffffffff, target);
  for (int row = 0; row < to.h; row++) {
    const Uint8 *ys = y.first + row * y.pitch, *us = u.first + (row >> half_height) * u.pitch, *vs = v.first + (row >> half_height) * v.pitch;
    for (int done = 0; done < to.w; done += SPAN) {
      Uint32 colors[SPAN];
      int count = SDL_min(to.w - done, SPAN);
      for (int i = 0, x = done; i < count; i++, x++) {
        int light = (ys[x * y.step] - m.black) * m.y, blue = us[(x >> 1) * u.step] - 128, red = vs[(x >> 1) * v.step] - 128;
        colors[i] = argb(255, channel_of(light + red * m.red_v), channel_of(light + blue * m.green_u + red * m.green_v),
                         channel_of(light + blue * m.blue_u));
      }
      draw_span(&brush, colors, pixel_at(target, to.x + done, to.y + row), count);
    }
  }
  return 0;
}

static int draw_two_planes(Uint32 format, struct plane y, const Uint8 *pairs, int pitch, SDL_Surface *target, SDL_Rect to) {
  int v_first = format == SDL_PIXELFORMAT_NV21;
  return draw_planes(y, (struct plane){pairs + v_first, pitch, 2}, (struct plane){pairs + !v_first, pitch, 2}, true, target, to);
}

int draw_yuv(Uint32 format, const void *pixels, int pitch, SDL_Surface *target, SDL_Rect to) {
  const Uint8 *bytes = pixels;
  if (!check_pixels(pixels, pitch, pitch, to.h)) return -1;
  if (is_packed_yuv(format)) {
    int y = format == SDL_PIXELFORMAT_UYVY, u = format == SDL_PIXELFORMAT_YVYU ? 3 : !y, v = u ^ 2;
    return draw_planes((struct plane){bytes + y, pitch, 2}, (struct plane){bytes + u, pitch, 4}, (struct plane){bytes + v, pitch, 4},
                       false, target, to);
  }
  int half_pitch = pitch - pitch / 2;
  struct plane y = {bytes, pitch, 1}, second = {bytes + (size_t)pitch * to.h, half_pitch, 1};
  struct plane third = {second.first + (size_t)half_pitch * ((to.h + 1) / 2), half_pitch, 1};
  if (format == SDL_PIXELFORMAT_IYUV) return draw_planes(y, second, third, true, target, to);
  if (format == SDL_PIXELFORMAT_YV12) return draw_planes(y, third, second, true, target, to);
  return draw_two_planes(format, y, second.first, 2u * half_pitch, target, to);
}

int SDL_UpdateYUVTexture(SDL_Texture *texture, const SDL_Rect *rect, const Uint8 *y, int y_pitch, const Uint8 *u, int u_pitch,
                         const Uint8 *v, int v_pitch) {
  REQUIRE_TEXTURE(-1);
  if (texture->format != SDL_PIXELFORMAT_YV12 && texture->format != SDL_PIXELFORMAT_IYUV) return SDL_SetError("The texture must be YV12 or IYUV");
  SDL_Rect r = bounds(texture->surface);
  if (rect) SDL_IntersectRect(rect, &r, &r);
  return draw_planes((struct plane){y, y_pitch, 1}, (struct plane){u, u_pitch, 1}, (struct plane){v, v_pitch, 1}, true, texture->surface, r);
}

int SDL_UpdateNVTexture(SDL_Texture *texture, const SDL_Rect *rect, const Uint8 *y, int y_pitch, const Uint8 *uv, int uv_pitch) {
  REQUIRE_TEXTURE(-1);
  if (texture->format != SDL_PIXELFORMAT_NV12 && texture->format != SDL_PIXELFORMAT_NV21) return SDL_SetError("The texture must be NV12 or NV21");
  SDL_Rect r = bounds(texture->surface);
  if (rect) SDL_IntersectRect(rect, &r, &r);
  return draw_two_planes(texture->format, (struct plane){y, y_pitch, 1}, uv, uv_pitch, texture->surface, r);
}
