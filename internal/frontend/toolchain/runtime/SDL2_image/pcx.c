// PCX: one to four planes of a bit, or one or three planes of a byte.
#include "image.h"

enum { RUN = 0xc0, PALETTE_FOLLOWS = 12, PALETTE_SIZE = 3 * 256, MOST_PIXELS_PER_BYTE = 8 * 64 / 2 };

struct pcx {
  bool has_runs;
  int bits, planes;
  int plane_size; // in bytes, of one row
  // A run can go on in the next row.
  int run_left;
  Uint8 run_value;
};

static void read_planes(struct reader *in, struct pcx *pcx, Uint8 *planes) {
  for (int i = 0; i < pcx->planes * pcx->plane_size; i++) {
    while (pcx->run_left == 0) {
      int code = read_byte(in);
      bool is_run = pcx->has_runs && code >= RUN;
      pcx->run_left = is_run ? code - RUN : 1;
      pcx->run_value = is_run ? read_byte(in) : code;
    }
    planes[i] = pcx->run_value;
    pcx->run_left--;
  }
}

static void merge_planes(const struct pcx *pcx, const Uint8 *planes, Uint8 *row, int w) {
  for (int p = 0; p < pcx->planes; p++) {
    const Uint8 *plane = planes + p * pcx->plane_size;
    for (int x = 0; x < w; x++) {
      if (pcx->bits == 8) row[x * pcx->planes + p] = plane[x];
      else row[x] |= (plane[x / 8] >> (7 - x % 8) & 1) << p;
    }
  }
}

static bool read_pixels(struct reader *in, struct pcx *pcx, SDL_Surface *surface) {
  Uint8 *planes = malloc(pcx->planes * pcx->plane_size);
  if (!planes) return false;
  for (int y = 0; y < surface->h && !in->ended; y++) {
    read_planes(in, pcx, planes);
    merge_planes(pcx, planes, pixel_at(surface, 0, y), surface->w);
  }
  free(planes);
  return !in->ended;
}

// A palette of 256 colours follows the pixels. If nothing marks it, it is the end of the file.
static void read_large_palette(struct reader *in, SDL_Surface *surface) {
  while (!in->ended && read_byte(in) != PALETTE_FOLLOWS) continue;
  if (in->ended && in->taken >= PALETTE_SIZE) {
    in->taken -= PALETTE_SIZE;
    in->ended = SDL_RWseek(in->stream, in->start + in->taken, RW_SEEK_SET) < 0;
  }
  SDL_Color colors[256];
  read_colors(in, colors, 256);
  set_colors(surface, colors, 256);
}

static void set_small_palette(SDL_Surface *surface, const Uint8 *rgb, int count) {
  SDL_Color colors[16];
  for (int i = 0; i < count; i++) colors[i] = (SDL_Color){rgb[3 * i], rgb[3 * i + 1], rgb[3 * i + 2], SDL_ALPHA_OPAQUE};
  set_colors(surface, colors, count);
}

static SDL_Surface *read_pcx(struct reader *in) {
  Uint8 header[128];
  read_bytes(in, header, sizeof header);
  struct pcx pcx = {.has_runs = header[2], .bits = header[3], .planes = header[65], .plane_size = little16(header + 66)};
  int w = (Sint16)little16(header + 8) - (Sint16)little16(header + 4) + 1;
  int h = (Sint16)little16(header + 10) - (Sint16)little16(header + 6) + 1;
  bool few_colors = pcx.bits == 1 && pcx.planes >= 1 && pcx.planes <= 4;
  bool indexed = pcx.bits == 8 && pcx.planes == 1, rgb = pcx.bits == 8 && pcx.planes == 3;
  if (!(few_colors || indexed || rgb) || w * pcx.bits > 8 * pcx.plane_size) return image_error("unsupported PCX format");
  if (!check_size(w, h, in->size, MOST_PIXELS_PER_BYTE)) return NULL;
  SDL_Surface *surface = SDL_CreateRGBSurfaceWithFormat(0, w, h, 0, rgb ? SDL_PIXELFORMAT_RGB24 : SDL_PIXELFORMAT_INDEX8);
  if (!surface) return NULL;
  if (!read_pixels(in, &pcx, surface)) {
    SDL_FreeSurface(surface);
    return image_error(in->ended ? "file truncated" : "Out of memory");
  }
  if (few_colors) set_small_palette(surface, header + 16, 1 << pcx.planes);
  if (indexed) read_large_palette(in, surface);
  return surface;
}

// The maker is 10 and the version is 5.
int IMG_isPCX(SDL_RWops *stream) { return starts_with(stream, "\x0a\x05"); }
SDL_Surface *IMG_LoadPCX_RW(SDL_RWops *stream) { return read_image(stream, read_pcx); }
