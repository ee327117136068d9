// Reading a GIF file frame by frame.
#pragma once
#include "image.h"

#define read_gif_header __img_read_gif_header
#define read_gif_frame __img_read_gif_frame

struct gif {
  SDL_Color colors[256]; // for frames that have none
  int color_count;
  // These describe the frame that was read last.
  int x, y;
  int transparent; // an index, or -1
  int centiseconds;
  enum { CLEAR_AFTERWARDS = 2, RESTORE_AFTERWARDS = 3 } disposal;
};

bool read_gif_header(struct reader *in, struct gif *gif);
// read_gif_frame returns an 8-bit surface, or NULL with an error, also after the last frame.
SDL_Surface *read_gif_frame(struct reader *in, struct gif *gif);
