// GIF. The palettes and the frames are found here, and the host decodes each frame as a file of its own.
#include "gif.h"

enum { EXTENSION = '!', FRAME = ',', TRAILER = ';', GRAPHIC_CONTROL = 0xf9 };
enum { HAS_PALETTE = 0x80, INTERLACED = 0x40, PALETTE_BITS = 7 };

// A code of 12 bits stands for at most 4,096 pixels.
enum { MOST_PIXELS_PER_BYTE = 4096 * 8 / 12 + 1 };

static int palette_size(int flags) { return 2 << (flags & PALETTE_BITS); }

bool read_gif_header(struct reader *in, struct gif *gif) {
  Uint8 header[13];
  read_bytes(in, header, sizeof header);
  if (memcmp(header, "GIF87a", 6) != 0 && memcmp(header, "GIF89a", 6) != 0) {
    SDL_SetError("Not a GIF file");
    return false;
  }
  *gif = (struct gif){.color_count = palette_size(header[10]), .transparent = -1};
  for (int i = 0; i < gif->color_count; i++) gif->colors[i].a = SDL_ALPHA_OPAQUE;
  if (header[10] & HAS_PALETTE) read_colors(in, gif->colors, gif->color_count);
  return true;
}

static void read_extension(struct reader *in, struct gif *gif) {
  int label = read_byte(in);
  for (int size; (size = read_byte(in)) > 0;) {
    Uint8 block[255];
    read_bytes(in, block, size);
    if (label != GRAPHIC_CONTROL || size < 4) continue;
    gif->disposal = block[0] >> 2 & 7;
    gif->centiseconds = little16(block + 1);
    if (block[0] & 1) gif->transparent = block[3]; // in SDL_image it then holds for later frames too
  }
}

static SDL_Surface *read_indexes(struct reader *in, int w, int h, int interlacing) {
  struct buffer file = {0};
  append(&file, "GIF89a", 6);
  append(&file, (Uint8[]){w, w >> 8, h, h >> 8, HAS_PALETTE | PALETTE_BITS, 0, 0}, 7);
  append_index_palette(&file, 256);
  append(&file, (Uint8[]){FRAME, 0, 0, 0, 0, w, w >> 8, h, h >> 8, interlacing}, 10);
  size_t header_size = file.size;
  append_from(&file, in, 1); // the size of the codes
  for (Uint8 size = 1; size > 0;) {
    size = read_byte(in);
    append(&file, &size, 1);
    append_from(&file, in, size);
  }
  append(&file, (Uint8[]){TRAILER}, 1);
  SDL_Surface *surface = NULL;
  if (in->ended) SDL_SetError("The image's data is damaged");
  else if (check_size(w, h, file.size - header_size, MOST_PIXELS_PER_BYTE)) surface = decode(PICTURE_GIF, &file, w, h, SDL_PIXELFORMAT_INDEX8);
  free(file.data);
  return surface;
}

SDL_Surface *read_gif_frame(struct reader *in, struct gif *gif) {
  for (int kind; (kind = read_byte(in)) != FRAME;) {
    if (kind == TRAILER || in->ended) return image_error("The GIF file has no image");
    if (kind == EXTENSION) read_extension(in, gif);
  }
  Uint8 header[9];
  read_bytes(in, header, sizeof header);
  gif->x = little16(header);
  gif->y = little16(header + 2);
  int flags = header[8];
  SDL_Color own_colors[256];
  if (flags & HAS_PALETTE) read_colors(in, own_colors, palette_size(flags));

  SDL_Surface *surface = read_indexes(in, little16(header + 4), little16(header + 6), flags & INTERLACED);
  if (!surface) return NULL;
  if (flags & HAS_PALETTE) SDL_SetPaletteColors(surface->format->palette, own_colors, 0, palette_size(flags));
  else SDL_SetPaletteColors(surface->format->palette, gif->colors, 0, gif->color_count);
  if (gif->transparent >= 0) SDL_SetColorKey(surface, SDL_TRUE, gif->transparent);
  return surface;
}

static SDL_Surface *read_first_frame(struct reader *in) {
  struct gif gif;
  return read_gif_header(in, &gif) ? read_gif_frame(in, &gif) : NULL;
}

int IMG_isGIF(SDL_RWops *stream) { return starts_with(stream, "GIF87a") || starts_with(stream, "GIF89a"); }
SDL_Surface *IMG_LoadGIF_RW(SDL_RWops *stream) { return read_image(stream, read_first_frame); }
