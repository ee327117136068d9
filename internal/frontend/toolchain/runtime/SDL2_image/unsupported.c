// The formats that are left out behave as in a native build without their codecs.
#include "image.h"

#define LEFT_OUT(format)                                 \
  int IMG_is##format(SDL_RWops *stream) { return 0; }    \
  SDL_Surface *IMG_Load##format##_RW(SDL_RWops *stream) { return image_error(#format " images are not supported"); }

LEFT_OUT(AVIF)
LEFT_OUT(CUR)
LEFT_OUT(ICO)
LEFT_OUT(JXL)
LEFT_OUT(LBM)
LEFT_OUT(PNM)
LEFT_OUT(QOI)
LEFT_OUT(SVG)
LEFT_OUT(TIF)
LEFT_OUT(WEBP)
LEFT_OUT(XCF)
LEFT_OUT(XV)

SDL_Surface *IMG_LoadSizedSVG_RW(SDL_RWops *stream, int w, int h) { return IMG_LoadSVG_RW(stream); }
