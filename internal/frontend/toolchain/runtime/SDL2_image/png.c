// PNG. The palette and the transparent colours are read here, and the host decodes the rest.
#include "image.h"

enum { GRAY = 0, RGB = 2, INDEXED = 3, GRAY_ALPHA = 4, RGB_ALPHA = 6 };
enum { SIGNATURE_SIZE = 8, CRC_SIZE = 4, DEFLATE_BEST_RATIO = 1032 };

struct png {
  Uint32 w, h;
  int depth, color_type;
  SDL_Color colors[256];
  int color_count;
  Uint8 transparency[256]; // the tRNS chunk
  int transparency_size;
  struct buffer file; // for the host
};

static void append_big32(struct buffer *out, Uint32 n) { append(out, (Uint8[]){n >> 24, n >> 16, n >> 8, n}, 4); }

static Uint32 crc32_of(const Uint8 *data, size_t size) {
  Uint32 crc = ~0u;
  for (size_t i = 0; i < size; i++) {
    crc ^= data[i];
    for (int bit = 0; bit < 8; bit++) crc = crc & 1 ? crc >> 1 ^ 0xedb88320 : crc >> 1;
  }
  return ~crc;
}

static void append_chunk(struct buffer *out, const char *name, int palette_colors) {
  append_big32(out, 3 * palette_colors);
  size_t start = out->size;
  append(out, name, 4);
  append_index_palette(out, palette_colors);
  if (!out->failed) append_big32(out, crc32_of(out->data + start, out->size - start));
}

static bool read_header(struct reader *in, struct png *png) {
  Uint8 header[SIGNATURE_SIZE + 8 + 13 + CRC_SIZE];
  read_bytes(in, header, sizeof header);
  png->w = big32(header + 16);
  png->h = big32(header + 20);
  png->depth = header[24];
  png->color_type = header[25];
  int most_bits = png->color_type == INDEXED ? 8 : 16;
  if (in->ended || memcmp(header, "\x89PNG\r\n\x1a\n\0\0\0\x0dIHDR", 16) != 0) return false;
  if (png->depth == 0 || png->depth > most_bits) return false;
  append(&png->file, header, sizeof header);
  if (png->color_type == INDEXED) append_chunk(&png->file, "PLTE", 1 << png->depth);
  return true;
}

// read_chunks reports whether there was any pixel data. As for libpng, what follows that need not be whole.
static bool read_chunks(struct reader *in, struct png *png) {
  bool has_data = false;
  for (bool last = false; !last;) {
    Uint8 header[8];
    read_bytes(in, header, sizeof header);
    Uint32 size = big32(header);
    const Uint8 *name = header + 4;
    if (in->ended || size > in->size) break;
    size_t left = size + CRC_SIZE;
    if (memcmp(name, "IDAT", 4) == 0) {
      append(&png->file, header, sizeof header);
      append_from(&png->file, in, left);
      left = 0;
      has_data = true;
    } else if (memcmp(name, "PLTE", 4) == 0 && png->color_type == INDEXED) {
      png->color_count = SDL_min(size / 3, 1u << png->depth);
      read_colors(in, png->colors, png->color_count);
      left -= 3 * png->color_count;
    } else if (memcmp(name, "tRNS", 4) == 0 && !has_data && size <= sizeof png->transparency) {
      png->transparency_size = size;
      read_bytes(in, png->transparency, size);
      left -= size;
    } else {
      last = memcmp(name, "IEND", 4) == 0;
    }
    skip_bytes(in, left);
  }
  append_chunk(&png->file, "IEND", 0);
  return has_data;
}

// expand turns indexes into colours with alpha, and frees them.
static SDL_Surface *expand(SDL_Surface *indexes, const SDL_Color colors[256]) {
  SDL_Surface *surface = SDL_CreateRGBSurfaceWithFormat(0, indexes->w, indexes->h, 32, SDL_PIXELFORMAT_RGBA32);
  for (int y = 0; surface && y < surface->h; y++) {
    const Uint8 *from = pixel_at(indexes, 0, y);
    SDL_Color *to = (SDL_Color *)pixel_at(surface, 0, y);
    for (int x = 0, w = surface->w; x < w; x++) to[x] = colors[from[x]];
  }
  SDL_FreeSurface(indexes);
  return surface;
}

// A palette stays one if a colour key can say all that is transparent in it.
static SDL_Surface *apply_palette(SDL_Surface *surface, struct png *png) {
  int key = -1;
  bool needs_alpha = false;
  if (png->transparency_size > png->color_count) png->transparency_size = 0; // libpng ignores such a chunk
  for (int i = 0; i < png->transparency_size; i++) {
    if (png->transparency[i] == 0 && key < 0) key = i;
    else if (png->transparency[i] != 255) needs_alpha = true;
  }
  if (needs_alpha) {
    for (int i = 0; i < 256; i++) png->colors[i].a = i < png->transparency_size ? png->transparency[i] : 255;
    return expand(surface, png->colors);
  }
  set_colors(surface, png->colors, png->color_count);
  if (key >= 0) SDL_SetColorKey(surface, SDL_TRUE, key);
  return surface;
}

static void apply_grays(SDL_Surface *surface, struct png *png) {
  for (int i = 0; i < 256; i++) png->colors[i] = (SDL_Color){i, i, i, SDL_ALPHA_OPAQUE};
  set_colors(surface, png->colors, 256);
  if (png->transparency_size != 2) return;
  int white = (1 << png->depth) - 1;
  SDL_SetColorKey(surface, SDL_TRUE, (big16(png->transparency) & white) * 255 / white);
}

static SDL_Surface *make_surface(struct png *png) {
  if (!check_size(png->w, png->h, png->file.size, DEFLATE_BEST_RATIO * 8 / png->depth)) return NULL;
  Uint32 format = SDL_PIXELFORMAT_RGBA32;
  if (png->color_type == GRAY || png->color_type == INDEXED) format = SDL_PIXELFORMAT_INDEX8;
  if (png->color_type == RGB) format = SDL_PIXELFORMAT_RGB24;
  SDL_Surface *surface = decode(PICTURE_PNG, &png->file, png->w, png->h, format);
  if (!surface) return NULL;
  if (png->color_type == INDEXED) return apply_palette(surface, png);
  if (png->color_type == GRAY) apply_grays(surface, png);
  if (png->color_type == RGB && png->transparency_size == 6) {
    const Uint8 *key = png->transparency;
    SDL_SetColorKey(surface, SDL_TRUE, SDL_MapRGB(surface->format, key[1], key[3], key[5]));
  }
  return surface;
}

static SDL_Surface *read_png(struct reader *in) {
  struct png png = {0};
  bool whole = read_header(in, &png) && read_chunks(in, &png) && (png.color_type != INDEXED || png.color_count > 0);
  SDL_Surface *surface = whole ? make_surface(&png) : image_error("Error reading the PNG file.");
  free(png.file.data);
  return surface;
}

int IMG_isPNG(SDL_RWops *stream) { return starts_with(stream, "\x89PNG"); }
SDL_Surface *IMG_LoadPNG_RW(SDL_RWops *stream) { return read_image(stream, read_png); }
