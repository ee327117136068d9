#include "ogg.h"

// The fields of a page's header.
enum { FLAGS = 5, GRANULE = 6, SERIAL = 14, CHECKSUM = 22, SEGMENTS = 26, HEADER = 27 };
enum { CONTINUED = 1, FULL_SEGMENT = 255 };

// page_size returns zero unless a whole page begins at offset.
static size_t page_size(const struct ogg *ogg, size_t offset) {
  const Uint8 *page = ogg->data + offset;
  size_t left = ogg->size - offset;
  if (left < HEADER || memcmp(page, "OggS", 4) || left - HEADER < page[SEGMENTS]) return 0;
  size_t size = HEADER + page[SEGMENTS];
  for (int i = 0; i < page[SEGMENTS]; i++) size += page[HEADER + i];
  return size <= left ? size : 0;
}

// find_page moves offset to the stream's next page, and returns its size, or zero at the end.
static size_t find_page(const struct ogg *ogg, size_t *offset) {
  while (*offset < ogg->size) {
    size_t size = page_size(ogg, *offset);
    if (size && !memcmp(ogg->data + *offset + SERIAL, ogg->data + SERIAL, 4)) return size;
    *offset += size ? size : 1;
  }
  return 0;
}

static bool is_intact(const Uint8 *page, size_t size) {
  static Uint32 table[256];
  for (Uint32 byte = 0; byte < 256 && !table[255]; byte++) {
    Uint32 sum = byte << 24;
    for (int bit = 0; bit < 8; bit++) sum = sum << 1 ^ (sum >> 31 ? 0x04c11db7 : 0);
    table[byte] = sum;
  }
  Uint32 sum = 0;
  for (size_t i = 0; i < size; i++) sum = sum << 8 ^ table[sum >> 24 ^ (i - CHECKSUM < 4 ? 0 : page[i])];
  return sum == *(const Uint32 *)(page + CHECKSUM);
}

void go_to_ogg_page(struct ogg *ogg, size_t page) {
  ogg->next_page = page;
  ogg->segment = ogg->segments = 0;
}

static bool enter_next_page(struct ogg *ogg) {
  size_t size = find_page(ogg, &ogg->next_page);
  if (!size) return false;
  const Uint8 *page = ogg->data + ogg->next_page;
  ogg->page = ogg->next_page;
  ogg->next_page += size;
  ogg->segment = 0;
  ogg->segments = is_intact(page, size) ? page[SEGMENTS] : 0;
  ogg->body = page + HEADER + page[SEGMENTS];
  return true;
}

bool next_ogg_packet(struct ogg *ogg) {
  fifo_take(&ogg->packet, NULL, SIZE_MAX);
  bool headless = false; // the start of this packet is lost
  for (;;) {
    if (ogg->segment == ogg->segments) {
      if (!enter_next_page(ogg)) return false;
      bool continued = ogg->segments && ogg->data[ogg->page + FLAGS] & CONTINUED;
      headless = continued && !ogg->packet.size;
      if (!continued) fifo_take(&ogg->packet, NULL, SIZE_MAX);
      continue;
    }
    int size = ogg->data[ogg->page + HEADER + ogg->segment++];
    ogg->body += size;
    if (headless) {
      headless = size == FULL_SEGMENT;
      continue;
    }
    void *room = fifo_extend(&ogg->packet, size);
    if (!room) return false;
    memcpy(room, ogg->body - size, size);
    if (size < FULL_SEGMENT) return true;
  }
}

void find_ogg_pages(const struct ogg *ogg, Sint64 frames, struct ogg_mark *before, struct ogg_mark *last) {
  *before = *last = (struct ogg_mark){0};
  for (size_t offset = 0, size; (size = find_page(ogg, &offset)); offset += size) {
    Sint64 granule = *(const Sint64 *)(ogg->data + offset + GRANULE);
    if (granule > frames) return;
    if (granule <= 0) continue;
    *before = *last;
    *last = (struct ogg_mark){offset, granule};
  }
}
