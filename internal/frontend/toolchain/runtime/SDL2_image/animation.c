// Animations. The frames of a GIF file are drawn over one another, and any other image is a single frame.
#include "gif.h"

enum { MAX_FRAMES = 4096, DEFAULT_DELAY = 100 };

void IMG_FreeAnimation(IMG_Animation *animation) {
  if (!animation) return;
  for (int i = 0; i < animation->count; i++) SDL_FreeSurface(animation->frames[i]);
  free(animation->frames);
  free(animation->delays);
  free(animation);
}

// add_frame takes over the frame, also if it fails.
static bool add_frame(IMG_Animation *animation, SDL_Surface *frame, int delay) {
  if (!frame) return false;
  int count = animation->count + 1;
  if (count > MAX_FRAMES || (Sint64)count * frame->w * frame->h > MAX_PIXELS) {
    SDL_FreeSurface(frame);
    SDL_SetError("The animation is too large");
    return false;
  }
  SDL_Surface **frames = realloc(animation->frames, count * sizeof *frames);
  if (frames) animation->frames = frames;
  int *delays = realloc(animation->delays, count * sizeof *delays);
  if (delays) animation->delays = delays;
  if (!frames || !delays) {
    SDL_FreeSurface(frame);
    SDL_OutOfMemory();
    return false;
  }
  frames[count - 1] = frame;
  delays[count - 1] = delay;
  *animation = (IMG_Animation){frame->w, frame->h, count, frames, delays};
  return true;
}

static IMG_Animation *start_animation(SDL_Surface *first, int delay) {
  if (!first) return NULL;
  IMG_Animation *animation = calloc(1, sizeof *animation);
  if (!animation) {
    SDL_FreeSurface(first);
    return image_error("Out of memory");
  }
  if (add_frame(animation, first, delay)) return animation;
  IMG_FreeAnimation(animation);
  return NULL;
}

static int delay_of(const struct gif *gif) { return gif->centiseconds < 2 ? DEFAULT_DELAY : 10 * gif->centiseconds; }

// compose draws a patch on the canvas and returns a copy of that. It then prepares the canvas for the next patch.
static SDL_Surface *compose(SDL_Surface *canvas, SDL_Surface *patch, const struct gif *gif) {
  SDL_Rect place = {gif->x, gif->y, patch->w, patch->h};
  SDL_Surface *frame = SDL_DuplicateSurface(canvas);
  if (!frame) return NULL;
  SDL_BlitSurface(patch, NULL, frame, &place);
  if (gif->disposal != RESTORE_AFTERWARDS) memcpy(canvas->pixels, frame->pixels, frame->pitch * frame->h);
  if (gif->disposal == CLEAR_AFTERWARDS) SDL_FillRect(canvas, &place, 0);
  return frame;
}

// As in SDL_image, a damaged frame ends the animation, and a frame that is alone keeps its palette.
static IMG_Animation *read_animation(struct reader *in) {
  struct gif gif;
  SDL_Surface *first = read_gif_header(in, &gif) ? read_gif_frame(in, &gif) : NULL;
  if (!first) return NULL;
  struct gif at_first = gif;
  SDL_Surface *patch = read_gif_frame(in, &gif);
  if (!patch) return start_animation(first, delay_of(&at_first));

  SDL_Surface *canvas = SDL_ConvertSurfaceFormat(first, SDL_HasColorKey(first) ? SDL_PIXELFORMAT_ARGB8888 : SDL_PIXELFORMAT_RGB888, 0);
  IMG_Animation *animation = canvas ? start_animation(compose(canvas, first, &at_first), delay_of(&at_first)) : NULL;
  for (Sint64 decoded = 0; animation && patch; patch = read_gif_frame(in, &gif)) {
    decoded += patch->w * patch->h;
    if (decoded > MAX_PIXELS) SDL_SetError("The animation is too large");
    if (decoded > MAX_PIXELS || !add_frame(animation, compose(canvas, patch, &gif), delay_of(&gif))) {
      IMG_FreeAnimation(animation);
      animation = NULL;
      break;
    }
    SDL_FreeSurface(patch);
  }
  SDL_FreeSurface(patch);
  SDL_FreeSurface(canvas);
  SDL_FreeSurface(first);
  return animation;
}

IMG_Animation *IMG_LoadGIFAnimation_RW(SDL_RWops *stream) {
  if (!stream) return NULL;
  struct reader in;
  start_reading(&in, stream);
  IMG_Animation *animation = read_animation(&in);
  stop_reading(&in, animation != NULL);
  return animation;
}

IMG_Animation *IMG_LoadAnimationTyped_RW(SDL_RWops *stream, int close, const char *type) {
  if (!IMG_isGIF(stream)) return start_animation(IMG_LoadTyped_RW(stream, close, type), 0);
  IMG_Animation *animation = IMG_LoadGIFAnimation_RW(stream);
  if (close) SDL_RWclose(stream);
  return animation;
}

IMG_Animation *IMG_LoadAnimation_RW(SDL_RWops *stream, int close) { return IMG_LoadAnimationTyped_RW(stream, close, NULL); }

IMG_Animation *IMG_LoadAnimation(const char *path) {
  SDL_RWops *stream = SDL_RWFromFile(path, "rb");
  return stream ? IMG_LoadAnimationTyped_RW(stream, 1, extension_of(path)) : NULL;
}
