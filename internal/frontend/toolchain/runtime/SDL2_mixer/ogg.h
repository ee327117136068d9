// Reads the packets of the first stream in an Ogg file (RFC 3533).
#pragma once
#include "../SDL2/audio.h"

#define next_ogg_packet __mix_next_ogg_packet
#define find_ogg_pages __mix_find_ogg_pages
#define go_to_ogg_page __mix_go_to_ogg_page

struct ogg {
  const Uint8 *data;
  size_t size;
  size_t page, next_page; // offsets in the file
  int segment, segments;  // of that page
  const Uint8 *body;      // of that segment
  struct fifo packet;
};

// next_ogg_packet leaves the packet in ogg->packet. Packets that a damaged page cuts are passed over.
bool next_ogg_packet(struct ogg *ogg);
// go_to_ogg_page makes the next packet the first that begins at or after a page.
void go_to_ogg_page(struct ogg *ogg, size_t page);

// A mark is a page on which a packet ends, with the count of frames up to there.
struct ogg_mark {
  size_t page;
  Sint64 frames;
};
// find_ogg_pages gives the last two marks that count at most so many frames, and more than none. What it lacks is zero.
void find_ogg_pages(const struct ogg *ogg, Sint64 frames, struct ogg_mark *before, struct ogg_mark *last);

INLINE bool ends_ogg_page(const struct ogg *ogg) {
  for (int i = ogg->segment; i < ogg->segments; i++)
    if (ogg->data[ogg->page + 27 + i] < 255) return false;
  return true;
}
