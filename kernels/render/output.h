// Writes a finished tile to the target, in the target's pixel format.
#pragma once

#include "kernels/render/buffer.h"

// A target with more pixels than this does not stay in a CPU's last-level cache.
enum { MAX_CACHED_PIXELS = 6 << 20, CACHE_LINE_BYTES = 64, CACHE_LINE_WORDS = 16 };

// Whether the target is too large for the caches, and its tiles fill whole lines of them. A store
// that goes past the caches need not read the line first.
INLINE bool streams_to(device_image image, GLOBAL const uint32_t *target) {
  return SHAPE_CPU && (uint64_t)image.stride * image.height > MAX_CACHED_PIXELS &&
         image.stride % CACHE_LINE_WORDS == 0 &&
         (uintptr_t)(target + image.offset) % CACHE_LINE_BYTES == 0;
}

INLINE void write_words(GLOBAL uint32_t *to, vint words, bool streaming) {
  if (streaming)
    v_stream(to, words);
  else
    V_INTS(to) = words;
}

// `top` is the tile's first row in the target. A tile that is whole, and needs no 16-bit pixels,
// takes one of three quick ways: one colour, opaque pixels, or any pixels.
INLINE void write_tile(painter *p, device_image image, uint32_t top, GLOBAL uint32_t *target) {
  const bool whole = p->x + ROW_SLOTS * VECTOR <= image.width &&
                     top + SLOTS / ROW_SLOTS <= image.height && image.format != PIXELS_RGBA16;
  const bool streaming = streams_to(image, target);
  GLOBAL uint32_t *first = target + image.offset + (uint64_t)top * image.stride + p->x;
  if (whole && !p->top.has_pixels) {
    const vint words = pack_rgba8(overlay_of(p->top), image.format);
    FOR_EACH_SLOT_BY_ROWS(slot)
      write_words(first + slot_offset(slot, image.stride), words, streaming);
    return;
  }
  flush_overlay(p);
  PIXEL_SPACE const vcolor *pixels = p->pixels;
  if (!whole) {
    FOR_EACH_SLOT(slot)
      if (top + slot / ROW_SLOTS < image.height)
        store_pixels(target, image, slot_x(p, slot), top + slot / ROW_SLOTS, pixels[slot]);
  } else if (SHAPE_CPU && p->top.opaque) {
    FOR_EACH_SLOT_BY_ROWS(slot)
      write_words(first + slot_offset(slot, image.stride), pack_opaque(pixels[slot], image.format),
                  streaming);
  } else {
    FOR_EACH_SLOT(slot)
      write_words(first + slot_offset(slot, image.stride), pack_rgba8(pixels[slot], image.format),
                  streaming);
  }
}
