// What textures and conversion need of YUV.
#pragma once
#include "internal.h"

#define draw_yuv __sdl_draw_yuv

INLINE bool is_packed_yuv(Uint32 format) {
  return format == SDL_PIXELFORMAT_YUY2 || format == SDL_PIXELFORMAT_UYVY || format == SDL_PIXELFORMAT_YVYU;
}

INLINE bool is_yuv(Uint32 format) {
  return is_packed_yuv(format) || format == SDL_PIXELFORMAT_YV12 || format == SDL_PIXELFORMAT_IYUV ||
         format == SDL_PIXELFORMAT_NV12 || format == SDL_PIXELFORMAT_NV21;
}

// draw_yuv converts an image whose planes follow each other. The rectangle has its size, and lies inside the target.
int draw_yuv(Uint32 format, const void *pixels, int pitch, SDL_Surface *target, SDL_Rect to);
