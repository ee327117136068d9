// Windows bitmaps: 1, 4 and 8 bits with a palette and optional run lengths, and 16, 24 and 32 bits.
#include "internal.h"

enum { PLAIN, RUNS_OF_8, RUNS_OF_4, BIT_FIELDS, ALPHA_BIT_FIELDS = 6 };
enum { FILE_HEADER = 14, CORE_HEADER = 12, INFO_HEADER = 40, V4_HEADER = 108 };

struct bmp {
  const Uint8 *data;
  size_t size;
  Uint32 start, header, bits, compression, colors;
  int w, h;
  bool top_down;
};

// number reads a little-endian field, which is zero past the end.
static Uint32 number(const struct bmp *f, Uint64 offset, int size) { return offset + size <= f->size ? load_pixel(f->data + offset, size) : 0; }

static Uint32 format_of(const struct bmp *f) {
  bool fields = f->compression == BIT_FIELDS || f->compression == ALPHA_BIT_FIELDS;
  if (fields && (f->bits == 16 || f->bits == 32)) {
    bool alpha = f->header >= 56 || f->compression == ALPHA_BIT_FIELDS;
    return SDL_MasksToPixelFormatEnum(f->bits, number(f, 54, 4), number(f, 58, 4), number(f, 62, 4), alpha ? number(f, 66, 4) : 0);
  }
  if (f->compression == (f->bits == 8 ? RUNS_OF_8 : RUNS_OF_4) && (f->bits == 8 || f->bits == 4)) return SDL_PIXELFORMAT_INDEX8;
  switch (f->compression == PLAIN ? f->bits : 0) {
  case 1: case 2: case 4: case 8: return SDL_PIXELFORMAT_INDEX8;
  case 15: case 16: return SDL_PIXELFORMAT_RGB555;
  case 24: return SDL_PIXELFORMAT_BGR24;
  case 32: return SDL_PIXELFORMAT_ARGB8888;
  }
  return SDL_PIXELFORMAT_UNKNOWN;
}

static Uint8 *row_of(const struct bmp *f, SDL_Surface *s, int y) { return pixel_at(s, 0, f->top_down ? y : f->h - 1 - y); }

// index_at is the ith of the indices that are packed from offset on, high bits first.
static Uint8 index_at(const struct bmp *f, Uint64 offset, Uint32 i) {
  return number(f, offset + i * f->bits / 8, 1) >> (8 - f->bits - i * f->bits % 8) & ((1 << f->bits) - 1);
}

static void read_runs(const struct bmp *f, SDL_Surface *s) {
  int x = 0, y = 0;
  for (Uint64 at = f->start; at + 2 <= f->size && y < f->h;) {
    Uint32 count = f->data[at], code = f->data[at + 1];
    at += 2;
    if (count || code > 2) {
      for (Uint32 i = 0; i < (count ? count : code) && x < f->w; i++)
        row_of(f, s, y)[x++] = count ? index_at(f, at - 1, i % (8 / f->bits)) : index_at(f, at, i);
      if (!count) at += (code * f->bits + 15) / 16 * 2;
    } else if (code == 0) {
      x = 0, y++;
    } else if (code == 1) {
      return;
    } else {
      x = SDL_min(x + (int)number(f, at, 1), f->w), y += number(f, at + 1, 1), at += 2;
    }
  }
}

// Most 32-bit files without bit fields leave the fourth byte zero, and do not mean to be invisible.
static void repair_alpha(SDL_Surface *s) {
  Uint32 *pixels = s->pixels, count = s->w * s->h;
  for (Uint32 i = 0; i < count; i++)
    if (pixels[i] >> 24) return;
  for (Uint32 i = 0; i < count; i++) pixels[i] |= 0xff000000;
}

static SDL_Surface *decode(struct bmp *f) {
  if (number(f, 0, 2) != ('B' | 'M' << 8)) return SDL_SetError("File is not a Windows BMP file"), NULL;
  f->start = number(f, 10, 4), f->header = number(f, FILE_HEADER, 4);
  if (f->header == CORE_HEADER) {
    f->w = number(f, 18, 2), f->h = number(f, 20, 2), f->bits = number(f, 24, 2);
  } else {
    f->w = number(f, 18, 4), f->h = number(f, 22, 4), f->bits = number(f, 28, 2);
    f->compression = number(f, 30, 4), f->colors = number(f, 46, 4);
  }
  if ((f->top_down = f->h < 0)) f->h = -(Uint32)f->h;
  bool runs = f->compression == RUNS_OF_8 || f->compression == RUNS_OF_4;
  Uint64 stride = ((Uint64)(Uint32)f->w * (f->bits == 15 ? 16 : f->bits) + 31) / 32 * 4;
  if (f->w <= 0 || f->h <= 0 || f->w > MAX_IMAGE_SIDE || f->h > MAX_IMAGE_SIDE)
    return SDL_SetError("BMP file with bad dimensions (%dx%d)", f->w, f->h), NULL;
  if (f->start + (runs ? 0 : stride * f->h) > f->size) return SDL_SetError("The BMP file is cut short"), NULL;
  Uint32 format = format_of(f);
  if (!format) return SDL_SetError("The BMP file's depth or compression is not supported"), NULL;
  SDL_Surface *s = SDL_CreateRGBSurfaceWithFormat(0, f->w, f->h, 0, format);
  if (!s) return NULL;

  SDL_Palette *palette = s->format->palette;
  if (palette) palette->ncolors = f->colors && f->colors < 1u << f->bits ? f->colors : 1u << f->bits;
  for (int i = 0; palette && i < palette->ncolors; i++)
    palette->colors[i] = to_color(0xff000000 | number(f, (Uint64)FILE_HEADER + f->header + i * (f->header == CORE_HEADER ? 3 : 4), 3));
  if (runs) return read_runs(f, s), s;
  for (int y = 0; y < f->h; y++) {
    if (f->bits >= 8) copy_bytes(row_of(f, s, y), f->data + f->start + y * stride, stride);
    else for (int x = 0; x < f->w; x++) row_of(f, s, y)[x] = index_at(f, f->start + y * stride, x);
  }
  if (f->bits == 32 && f->compression == PLAIN) repair_alpha(s);
  return s;
}

SDL_Surface *SDL_LoadBMP_RW(SDL_RWops *stream, int close) {
  struct bmp f = {0};
  if (!(f.data = SDL_LoadFile_RW(stream, &f.size, close))) return NULL;
  SDL_Surface *s = decode(&f);
  free((void *)f.data);
  return s;
}

static bool encode(const SDL_Surface *s, SDL_RWops *stream) {
  bool alpha = s->format->Amask;
  const SDL_Palette *palette = s->format->palette;
  Uint32 colors = palette ? palette->ncolors : 0, row_size = bytes_in_row(s->format, s->w), padding = -row_size % 4;
  Uint32 header = alpha ? V4_HEADER : INFO_HEADER, start = FILE_HEADER + header + 4 * colors, size = (row_size + padding) * s->h;
  Uint32 fields[3 + V4_HEADER / 4] = {start + size, 0, start, header, s->w, s->h, 1 | s->format->BitsPerPixel << 16,
                                      alpha ? BIT_FIELDS : PLAIN, size, [11] = colors, [13] = 0xff0000, 0xff00, 0xff, 0xff000000, 0x57696e20};
  bool ok = SDL_RWwrite(stream, "BM", 2, 1) && SDL_RWwrite(stream, fields, FILE_HEADER + header - 2, 1);
  for (Uint32 i = 0; ok && i < colors; i++) ok = SDL_RWwrite(stream, &(Uint32){from_color(palette->colors[i])}, 4, 1);
  for (int y = s->h - 1; ok && y >= 0; y--)
    ok = SDL_RWwrite(stream, pixel_at(s, 0, y), 1, row_size) == row_size && SDL_RWwrite(stream, "\0\0", 1, padding) == padding;
  if (!ok) SDL_SetError("Error writing to datastream");
  return ok;
}

static bool save(SDL_Surface *surface, SDL_RWops *stream) {
  REQUIRE(surface, false);
  bool alpha = surface->format->Amask || surface->keyed_;
  if (surface->format->format == SDL_PIXELFORMAT_INDEX8 && !alpha) return check_surface(surface) && encode(surface, stream);
  SDL_Surface *converted = SDL_ConvertSurfaceFormat(surface, alpha ? SDL_PIXELFORMAT_ARGB8888 : SDL_PIXELFORMAT_BGR24, 0);
  bool ok = converted && encode(converted, stream);
  SDL_FreeSurface(converted);
  return ok;
}

int SDL_SaveBMP_RW(SDL_Surface *surface, SDL_RWops *stream, int close) {
  if (!stream) return -1;
  bool ok = save(surface, stream);
  if (close && SDL_RWclose(stream)) return -1;
  return ok ? 0 : -1;
}
