// The functions that copy between surfaces with scaling.
#include "internal.h"

// cut_scaled narrows a run of the source, and the run of the target that it is stretched over, along one axis.
// As in SDL, both are rounded to whole pixels afterwards, so clipping changes the scale a little.
static void cut_scaled(int *from, int *from_length, int size, int *to, int *to_length, int clip_start, int clip_length) {
  double scale = (double)*to_length / *from_length;
  double start = *from, end = start + *from_length;
  double to_start = *to, to_end = to_start + *to_length;
  if (start < 0) {
    to_start -= start * scale;
    start = 0;
  }
  if (end > size) {
    to_end -= (end - size) * scale;
    end = size;
  }
  to_start -= clip_start;
  to_end -= clip_start;
  if (to_start < 0) {
    start -= to_start / scale;
    to_start = 0;
  }
  if (to_end > clip_length) {
    end -= (to_end - clip_length) / scale;
    to_end = clip_length;
  }
  to_start += clip_start;
  to_end += clip_start;
  *from = coordinate(round(start));
  *from_length = coordinate(round(end - start));
  *to = coordinate(round(to_start));
  *to_length = coordinate(round(to_end - to_start));
}

int SDL_UpperBlitScaled(SDL_Surface *source, const SDL_Rect *from, SDL_Surface *target, SDL_Rect *to) {
  if (!check_blit(source, target)) return -1;
  SDL_Rect all = bounds(source), clip = target->clip_rect;
  SDL_Rect part = from ? *from : all, place = to ? *to : bounds(target);
  if (part.w == place.w && part.h == place.h) return SDL_UpperBlit(source, from, target, to);
  if (SDL_RectEmpty(&part) || SDL_RectEmpty(&place)) {
    PUT(to, ((SDL_Rect){place.x, place.y, 0, 0}));
    return 0;
  }
  cut_scaled(&part.x, &part.w, source->w, &place.x, &place.w, clip.x, clip.w);
  cut_scaled(&part.y, &part.h, source->h, &place.y, &place.h, clip.y, clip.h);
  SDL_IntersectRect(&all, &part, &part);
  SDL_IntersectRect(&clip, &place, &place);
  blit(source, part, target, place, SDL_FLIP_NONE);
  PUT(to, place);
  return 0;
}

int SDL_LowerBlitScaled(SDL_Surface *source, SDL_Rect *from, SDL_Surface *target, SDL_Rect *to) {
  REQUIRE(source && target && from && to, -1);
  SDL_Surface unlocked = *source, unclipped = *target;
  unlocked.locked = unclipped.locked = 0;
  unclipped.clip_rect = bounds(target);
  SDL_Rect place = *to;
  return SDL_UpperBlitScaled(&unlocked, from, &unclipped, &place);
}

static bool lies_in(SDL_Rect r, const SDL_Surface *s) { return r.x >= 0 && r.y >= 0 && r.w <= s->w - r.x && r.h <= s->h - r.y; }

// A soft stretch moves the pixels as they are, whatever the surfaces' palettes and settings.
static int soft_stretch(SDL_Surface *source, const SDL_Rect *from, SDL_Surface *target, const SDL_Rect *to, bool linear) {
  REQUIRE(source && target, -1);
  if (!check_surface(source) || !check_target(target)) return -1;
  if (source->format->format != target->format->format) return SDL_SetError("The surfaces must have the same format");
  if (linear && source->format->BytesPerPixel != 4) return SDL_SetError("Linear stretching needs surfaces of 32 bits");
  SDL_Rect part = from ? *from : bounds(source), place = to ? *to : bounds(target);
  if (!lies_in(part, source) || !lies_in(place, target)) return SDL_SetError("The rectangles must lie inside their surfaces");
  SDL_Surface plain = as_stored(source), unclipped = *target;
  unclipped.clip_rect = bounds(target);
  unclipped.format = source->format;
  if (linear) blit_linear(&plain, part, &unclipped, place, SDL_FLIP_NONE);
  else blit(&plain, part, &unclipped, place, SDL_FLIP_NONE);
  return 0;
}

int SDL_SoftStretch(SDL_Surface *source, const SDL_Rect *from, SDL_Surface *target, const SDL_Rect *to) {
  return soft_stretch(source, from, target, to, false);
}

int SDL_SoftStretchLinear(SDL_Surface *source, const SDL_Rect *from, SDL_Surface *target, const SDL_Rect *to) {
  return soft_stretch(source, from, target, to, true);
}
