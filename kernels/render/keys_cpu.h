// Takes a tile's keys one by one, in the CPU shape.
#pragma once

#include "kernels/render/layer.h"
#include "kernels/render/output.h"

// A key's lines are two misses of the cache away, and its layer one. So this looks a few keys
// ahead.
INLINE void prefetch_keys(const painter *p, const key_queue *queue, uint32_t at) {
  const placed_key far = queue->keys[u_min(at + 4, queue->count - 1)];
  PREFETCH(p->layers + placed_layer(far));
  // An uncut raster is in the cache already, but its command is not. A span has nothing to fetch.
  if (placed_address(far) & PLACED_UNCUT)
    PREFETCH(p->commands + (placed_address(far) == PLACED_SOLID ? 0 : placed_layer(far)));
  else
    PREFETCH(key_at(p, placed_address(far)));
  const uint32_t near = placed_address(queue->keys[u_min(at + 2, queue->count - 1)]);
  if (near == PLACED_SOLID)
    return;
  GLOBAL const uint32_t *lines = p->pool + key_at(p, near)->lines;
  PREFETCH(lines);
  PREFETCH(lines + CACHE_LINE_WORDS);
}

// Reads the key at `at`, and leaves its sums in `cover`. `color` is its layer's.
INLINE key_paint take_key(const painter *p, coverage *cover, const key_queue *queue, uint32_t at,
                          layer_color color, float opacity, bool all_features) {
  prefetch_keys(p, queue, at);
  const tile_key key = read_key(p, queue->keys[at], color, opacity, queue->sample, all_features);
  if (!key.paint.is_span)
    cover_key(cover, key.lines, key.format, key.even_odd);
  return key.paint;
}
