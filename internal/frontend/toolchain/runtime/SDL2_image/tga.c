// TGA: indexed, gray and true colour, with or without run lengths.
#include "image.h"

enum { INDEXED = 1, TRUE_COLOR = 2, GRAY = 3, RUN_LENGTHS = 8 };
enum { RIGHT_TO_LEFT = 0x10, TOP_DOWN = 0x20, INTERLEAVED = 0xc0 };
enum { REPEATS = 0x80, MOST_PIXELS_PER_BYTE = 128 / 2 };

static Uint32 format_of(int kind, int bits) {
  if (kind == INDEXED || kind == GRAY) return bits == 8 ? SDL_PIXELFORMAT_INDEX8 : SDL_PIXELFORMAT_UNKNOWN;
  if (kind != TRUE_COLOR) return SDL_PIXELFORMAT_UNKNOWN;
  if (bits == 15 || bits == 16) return SDL_PIXELFORMAT_RGB555;
  if (bits == 24) return SDL_PIXELFORMAT_BGR24;
  return bits == 32 ? SDL_PIXELFORMAT_ARGB8888 : SDL_PIXELFORMAT_UNKNOWN;
}

// The last colour that is mostly transparent becomes the key.
static void read_palette(struct reader *in, SDL_Surface *surface, int count, int entry_size) {
  SDL_Color colors[256];
  int key = -1;
  for (int i = 0; i < count; i++) {
    Uint8 entry[4];
    read_bytes(in, entry, entry_size);
    int packed = little16(entry);
    if (entry_size == 2) colors[i] = (SDL_Color){packed >> 10 << 3, packed >> 5 << 3, packed << 3, SDL_ALPHA_OPAQUE};
    else colors[i] = (SDL_Color){entry[2], entry[1], entry[0], SDL_ALPHA_OPAQUE};
    if (entry_size == 4 && entry[3] < 128) key = i;
  }
  set_colors(surface, colors, count);
  if (key >= 0) SDL_SetColorKey(surface, SDL_TRUE, key);
}

static void set_grays(SDL_Surface *surface) {
  SDL_Color colors[256];
  for (int i = 0; i < 256; i++) colors[i] = (SDL_Color){i, i, i, SDL_ALPHA_OPAQUE};
  set_colors(surface, colors, 256);
}

// A run can go on in the next row.
struct run {
  int left;
  bool repeats;
  Uint32 pixel;
};

static void read_runs(struct reader *in, struct run *run, Uint8 *row, int w, int size) {
  for (int x = 0; x < w; x++) {
    bool begins = run->left == 0;
    if (begins) {
      int code = read_byte(in);
      *run = (struct run){.left = (code & ~REPEATS) + 1, .repeats = code & REPEATS};
    }
    if (begins || !run->repeats) read_bytes(in, &run->pixel, size);
    store_pixel(row + x * size, size, run->pixel);
    run->left--;
  }
}

static SDL_Surface *read_tga(struct reader *in) {
  Uint8 header[18];
  read_bytes(in, header, sizeof header);
  int kind = header[2] & ~RUN_LENGTHS, flags = header[17];
  int color_count = header[1] ? little16(header + 5) : 0, entry_size = (header[7] + 7) / 8;
  int w = little16(header + 12), h = little16(header + 14);
  Uint32 format = format_of(kind, header[16]);
  bool has_palette = color_count >= 1 && color_count <= 256 && entry_size >= 2 && entry_size <= 4;
  if (format == SDL_PIXELFORMAT_UNKNOWN || flags & (RIGHT_TO_LEFT | INTERLEAVED) || (kind == INDEXED && !has_palette))
    return image_error("Unsupported TGA format");
  if (!check_size(w, h, in->size, MOST_PIXELS_PER_BYTE)) return NULL;
  SDL_Surface *surface = SDL_CreateRGBSurfaceWithFormat(0, w, h, 0, format);
  if (!surface) return NULL;

  skip_bytes(in, header[0]); // a comment
  if (kind == INDEXED) read_palette(in, surface, color_count, entry_size);
  else skip_bytes(in, color_count * entry_size);
  if (kind == GRAY) set_grays(surface);

  struct run run = {0};
  int size = surface->format->BytesPerPixel;
  for (int y = 0; y < h && !in->ended; y++) {
    Uint8 *row = pixel_at(surface, 0, flags & TOP_DOWN ? y : h - 1 - y);
    if (header[2] & RUN_LENGTHS) read_runs(in, &run, row, w, size);
    else read_bytes(in, row, w * size);
  }
  if (!in->ended) return surface;
  SDL_FreeSurface(surface);
  return image_error("Error reading TGA data");
}

SDL_Surface *IMG_LoadTGA_RW(SDL_RWops *stream) { return read_image(stream, read_tga); }
