// GIF, all of it: browsers refuse the frames with too few pixels that games ship.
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

enum { WIDEST_CODE = 12, MOST_CODES = 1 << WIDEST_CODE };

// expand_codes undoes LZW, and reports whether the codes were valid. If they end early, the rest of out stays as it is.
// A code stands for what an earlier one gave and a byte more, so its table holds only places in out.
static bool expand_codes(const struct buffer *codes, int index_bits, Uint32 starts[MOST_CODES + 1], Uint8 *out, size_t size) {
  if (index_bits < 2 || index_bits > 8) return false;
  const Uint32 clear = 1 << index_bits, end = clear + 1;
  Uint32 next = end + 1, bits = 0;
  int width = index_bits + 1, bit_count = 0;
  for (size_t taken = 0, filled = 0; filled < size;) {
    for (; bit_count < width && taken < codes->size; bit_count += 8) bits |= codes->data[taken++] << bit_count;
    Uint32 code = bits & ((1 << width) - 1);
    if (bit_count < width || code == end) break;
    bits >>= width;
    bit_count -= width;
    if (code == clear) {
      next = end + 1;
      width = index_bits + 1;
      continue;
    }
    if (code >= next) return false;
    if (next <= MOST_CODES) starts[next++] = filled;
    if (next > 1u << width && width < WIDEST_CODE) width++;
    if (code < clear) out[filled++] = code;
    else for (size_t from = starts[code]; from <= starts[code + 1] && filled < size; from++) out[filled++] = out[from];
  }
  return true;
}

static void place_rows(SDL_Surface *surface, const Uint8 *rows, bool interlaced) {
  static const struct { int first, step; } passes[] = {{0, 1}, {0, 8}, {4, 8}, {2, 4}, {1, 2}};
  for (int pass = interlaced; pass <= (interlaced ? 4 : 0); pass++) {
    for (int y = passes[pass].first; y < surface->h; y += passes[pass].step, rows += surface->w) memcpy(pixel_at(surface, 0, y), rows, surface->w);
  }
}

static SDL_Surface *decode_frame(const struct buffer *codes, int index_bits, int w, int h, bool interlaced) {
  Uint32 *starts = malloc((MOST_CODES + 1) * sizeof *starts);
  Uint8 *rows = calloc(w, h);
  SDL_Surface *surface = NULL;
  if (codes->failed || !starts || !rows) SDL_OutOfMemory();
  else if (!expand_codes(codes, index_bits, starts, rows, w * h)) SDL_SetError("The image's data is damaged");
  else surface = SDL_CreateRGBSurfaceWithFormat(0, w, h, 8, SDL_PIXELFORMAT_INDEX8);
  if (surface) place_rows(surface, rows, interlaced);
  free(starts);
  free(rows);
  return surface;
}

static SDL_Surface *read_indexes(struct reader *in, int w, int h, bool interlaced) {
  int index_bits = read_byte(in);
  struct buffer codes = {0};
  for (int size; (size = read_byte(in)) > 0;) append_from(&codes, in, size);
  SDL_Surface *surface = NULL;
  if (in->ended) SDL_SetError("The image's data is damaged");
  else if (check_size(w, h, codes.size, MOST_PIXELS_PER_BYTE)) surface = decode_frame(&codes, index_bits, w, h, interlaced);
  free(codes.data);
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
