// JPEG. The size and the end of the file are found here, and the host decodes it.
#include "image.h"

enum {
  BASELINE_FRAME = 0xc0,
  PROGRESSIVE_FRAME = 0xc2,
  FIRST_RESTART = 0xd0,
  LAST_RESTART = 0xd7,
  START_OF_IMAGE = 0xd8,
  END_OF_IMAGE = 0xd9,
  START_OF_SCAN = 0xda,
  JFIF = 0xe0,
  ADOBE = 0xee,
  MARKER = 0xff,
};

// Each block of 8 by 8 pixels takes at least a bit.
enum { MOST_PIXELS_PER_BYTE = 8 * 8 * 8 };

// next_marker returns the marker that begins the next segment. It copies what precedes that to scan, if given.
static int next_marker(struct reader *in, struct buffer *scan) {
  while (in->next < in->filled || refill(in)) {
    const Uint8 *start = in->buffer + in->next;
    const Uint8 *found = memchr(start, MARKER, in->filled - in->next);
    size_t plain = found ? (size_t)(found - start) : in->filled - in->next;
    if (scan) append(scan, start, plain);
    in->next += plain;
    if (!found) continue;
    int marker = MARKER;
    while (marker == MARKER) marker = read_byte(in);
    if (marker != 0 && (marker < FIRST_RESTART || marker > LAST_RESTART)) return marker;
    if (scan) append(scan, (Uint8[]){MARKER, marker}, 2);
  }
  return END_OF_IMAGE;
}

// The segments of applications hold orientations and profiles, which SDL ignores. Two say how to read the colours.
static bool affects_pixels(int marker) { return marker <= JFIF || marker == ADOBE; }

static SDL_Surface *read_jpeg(struct reader *in) {
  if (read_byte(in) != MARKER || read_byte(in) != START_OF_IMAGE) return image_error("Not a JPEG file");
  struct buffer file = {0};
  append(&file, (Uint8[]){MARKER, START_OF_IMAGE}, 2);
  int w = 0, h = 0;
  int marker = next_marker(in, NULL);
  while (marker != END_OF_IMAGE) {
    Uint8 header[4] = {MARKER, marker};
    read_bytes(in, header + 2, 2);
    int size = SDL_max(big16(header + 2) - 2, 0);
    size_t start = file.size + sizeof header;
    if (affects_pixels(marker)) {
      append(&file, header, sizeof header);
      append_from(&file, in, size);
    } else {
      skip_bytes(in, size);
    }
    if (marker >= BASELINE_FRAME && marker <= PROGRESSIVE_FRAME && file.size >= start + 5) {
      h = big16(file.data + start + 1);
      w = big16(file.data + start + 3);
    }
    marker = next_marker(in, marker == START_OF_SCAN ? &file : NULL);
  }
  append(&file, (Uint8[]){MARKER, END_OF_IMAGE}, 2);

  SDL_Surface *surface = NULL;
  if (w == 0) SDL_SetError("The JPEG file is damaged, or is neither baseline nor progressive");
  else if (check_size(w, h, file.size, MOST_PIXELS_PER_BYTE)) surface = decode(PICTURE_JPEG, &file, w, h, SDL_PIXELFORMAT_RGB24);
  free(file.data);
  return surface;
}

int IMG_isJPG(SDL_RWops *stream) { return starts_with(stream, "\xff\xd8\xff"); }
SDL_Surface *IMG_LoadJPG_RW(SDL_RWops *stream) { return read_image(stream, read_jpeg); }
