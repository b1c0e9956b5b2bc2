// Each colour begins with a bin of its own. Whenever the bins run out, one more low bit of one
// channel is ignored, and the bins that then fall together are merged. A bin keeps the mean of its
// colours, so the ignored bits are not lost.
#include "codec/palette/histogram.h"

#include "codec/encoder.h"

#include <string.h>

// Opaque colours never share a bin with others.
static uint32_t key_of(const skr_histogram *self, skr_rgba color) {
  return (color & ~self->dropped_bits) | (skr_rgba_is_opaque(color) ? SKR_RGBA_OPAQUE : 0);
}

static void merge(skr_bin *into, const skr_bin *from) {
  into->weight += from->weight;
  into->mean += (from->mean - into->mean) * (float)(from->weight / into->weight);
  into->lead += into->leader == from->leader ? from->lead : -from->lead;
  if (into->lead < 0) {
    into->leader = from->leader;
    into->lead = -into->lead;
  }
}

static void insert(skr_histogram *self, skr_bin bin) {
  const uint32_t key = key_of(self, bin.leader);
  uint32_t slot = key * 0x9e3779b1U >> (32 - SKR_HISTOGRAM_BITS);
  for (; self->slots[slot]; slot = (slot + 1) % SKR_COUNT_OF(self->slots)) {
    skr_bin *other = &self->bins[self->slots[slot] - 1];
    if (key_of(self, other->leader) == key) {
      merge(other, &bin);
      return;
    }
  }
  self->bins[self->count++] = bin;
  self->slots[slot] = (uint16_t)self->count;
}

// The bins are inserted anew in order, so none is overwritten before its turn.
static void coarsen(skr_histogram *self) {
  static const int shifts[] = {16, 24, 0, 8}; // blue first, and green last
  self->dropped_bits |= 1U << (shifts[self->coarsenings % 4] + self->coarsenings / 4);
  self->coarsenings++;
  const uint32_t count = self->count;
  self->count = 0;
  memset(self->slots, 0, sizeof self->slots);
  for (uint32_t i = 0; i < count; i++)
    insert(self, self->bins[i]);
}

static void add_run(skr_histogram *self, skr_rgba color, uint32_t length) {
  if (!color) {
    self->any_transparent = true;
    return;
  }
  while (self->count == SKR_MAX_BINS)
    coarsen(self);
  insert(self,
         (skr_bin){
             .mean = skr_point_of_rgba(color), .weight = length, .leader = color, .lead = length});
}

void skr_histogram_add(skr_histogram *histogram, const skr_pixels *pixels, bool binary_alpha) {
  for (uint32_t y = 0; y < pixels->height; y++) {
    const uint8_t *pixel = skr_pixels_row(pixels, y);
    for (const uint8_t *end = pixel + (size_t)pixels->width * 4; pixel < end;) {
      const uint8_t *first = pixel;
      do
        pixel += 4;
      while (pixel < end && memcmp(pixel, first, 4) == 0);
      add_run(histogram, skr_rgba_of(first, binary_alpha), (uint32_t)((pixel - first) / 4));
    }
  }
}

void skr_histogram_clear(skr_histogram *histogram) {
  memset(histogram, 0, offsetof(skr_histogram, bins));
}
