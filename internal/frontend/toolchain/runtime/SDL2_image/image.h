// What the files of SDL_image share.
#pragma once
#include "../SDL2/internal.h"
#include <SDL_image.h>
#include <stdlib.h>
#include <string.h>

// The names below are global, and must not meet a program's.
#define image_error __img_error
#define starts_with __img_starts_with
#define start_reading __img_start_reading
#define stop_reading __img_stop_reading
#define read_image __img_read_image
#define refill __img_refill
#define read_bytes __img_read_bytes
#define read_colors __img_read_colors
#define skip_bytes __img_skip_bytes
#define append __img_append
#define append_from __img_append_from
#define append_index_palette __img_append_index_palette
#define check_size __img_check_size
#define decode __img_decode
#define set_colors __img_set_colors

enum { MAX_PIXELS = 1 << 26, MAX_FILE_SIZE = 1 << 28 };

// The imports are in internal/host/picture and internal/browser. They return -1 on a host without the codec, and
// keep nothing between calls. Their pixels are the bytes
// R, G, B and A, not premultiplied, in rows from the top without padding.
enum picture_type { PICTURE_PNG = 1, PICTURE_JPEG };

// picture_decode fills pixels and returns 1, or returns 0 if the file is damaged or is not w by h.
// Of a sample with 16 bits it keeps the high byte. The file that it gets has one frame, and no colour profile,
// gamma, orientation or transparent colour. A palette is replaced by one whose colour i is (i, i, i),
// so that a decoder that gives only RGBA still gives the indexes.
__EMTERP_BUILTIN(picture_decode)
int __emterp_picture_decode(enum picture_type type, const void *file, size_t size, void *pixels, int w, int h);

// picture_encode makes a PNG file, or a JPEG file of a quality from 1 to 100, which ignores alpha.
// It returns the file's size, or 0 for an error, and stores the file only if it fits.
__EMTERP_BUILTIN(picture_encode)
size_t __emterp_picture_encode(enum picture_type type, void *file, size_t capacity, const void *pixels, int w, int h, int quality);

// image_error sets SDL's error and returns NULL.
void *image_error(const char *message);

// starts_with leaves the stream where it was.
bool starts_with(SDL_RWops *stream, const char *magic);

// A reader takes no more from its stream than the image, which may be one of many in an archive.
// Past the end it gives zeros, so a decoder can check ended once for many reads.
struct reader {
  SDL_RWops *stream;
  Sint64 start;
  size_t size;  // of the rest of the stream, or MAX_FILE_SIZE if that is less or the size is unknown
  size_t taken; // from the stream
  bool ended;
  size_t next, filled;
  Uint8 buffer[2048];
};

void start_reading(struct reader *in, SDL_RWops *stream);
// stop_reading leaves the stream after the image, or after a failure where it started.
void stop_reading(struct reader *in, bool succeeded);
SDL_Surface *read_image(SDL_RWops *stream, SDL_Surface *(*read)(struct reader *));
bool refill(struct reader *in);
void read_bytes(struct reader *in, void *to, size_t size);
void skip_bytes(struct reader *in, size_t size);
// read_colors reads opaque colours of three bytes each.
void read_colors(struct reader *in, SDL_Color *colors, int count);

INLINE Uint8 read_byte(struct reader *in) { return in->next < in->filled || refill(in) ? in->buffer[in->next++] : 0; }
INLINE int little16(const Uint8 *p) { return p[0] | p[1] << 8; }
INLINE int big16(const Uint8 *p) { return p[0] << 8 | p[1]; }
INLINE Uint32 big32(const Uint8 *p) { return (Uint32)big16(p) << 16 | big16(p + 2); }

// A buffer grows. Once memory has run out it is failed, and takes no more.
struct buffer {
  Uint8 *data;
  size_t size, capacity;
  bool failed;
};

void append(struct buffer *out, const void *data, size_t size);
void append_from(struct buffer *out, struct reader *in, size_t size);
// append_index_palette appends the colours (0, 0, 0), (1, 1, 1) and so on.
void append_index_palette(struct buffer *out, int count);

// check_size sets an error if an image is beyond the limits, or has more pixels than its file could hold.
bool check_size(Uint32 w, Uint32 h, size_t file_size, int most_pixels_per_byte);

// decode returns a surface in the format INDEX8, RGB24 or RGBA32.
SDL_Surface *decode(enum picture_type type, const struct buffer *file, int w, int h, Uint32 format);

// set_colors gives an 8-bit surface a palette of exactly count colours.
void set_colors(SDL_Surface *surface, const SDL_Color *colors, int count);

INLINE const char *extension_of(const char *path) {
  const char *dot = strrchr(path, '.');
  return dot ? dot + 1 : NULL;
}
