// Takes a tile's keys in batches, in the GPU shape.
//
// Most keys have fewer lines than a work-group has items, and reading one takes three loads that
// wait for each other. So each key of a batch is read by another item, and the items then share out
// the lines of all. Only painting goes from key to key.
#pragma once

#include "kernels/render/layer.h"

// Every item of the work-group calls this together.
INLINE void begin_batch(const painter *p, coverage *cover, key_queue *queue, uint32_t first,
                        bool all_features) {
  const uint32_t count = u_min(queue->count - first, BATCH_KEYS), item = (uint32_t)get_local_id(0);
  queue->batch_first = first;
  queue->batch_end = first + count;
  barrier(CLK_LOCAL_MEM_FENCE); // all are done with the last batch
  uint32_t lines = 0;
  if (item < count) {
    const placed_key placed = queue->keys[first + item];
    const tile_key key = read_key(p, placed, p->layers[placed_layer(placed)].color, /*opacity=*/1,
                                  queue->sample, all_features);
    cover->shared->keys[item] = key;
    lines = key.lines.count;
  }
  if (item < BATCH_KEYS)
    cover->shared->line_counts[item] = lines;
  barrier(CLK_LOCAL_MEM_FENCE);
  sum_batch(cover->shared, count, all_features);
}

// As in keys_cpu.h. `color` and `opacity` are not used: the batch has read the colour, and no key
// stands for its group here.
INLINE key_paint take_key(const painter *p, coverage *cover, key_queue *queue, uint32_t at,
                          layer_color color, float opacity, bool all_features) {
  if (at >= queue->batch_end)
    begin_batch(p, cover, queue, at, all_features);
  const uint32_t index = at - queue->batch_first;
  // Field by field, since NVIDIA's compiler copies a whole struct by way of the stack.
  __local const key_paint *stored = &cover->shared->keys[index].paint;
  const key_paint paint = {.rule = {.shift = stored->rule.shift,
                                    .scale = stored->rule.scale,
                                    .alpha = stored->rule.alpha,
                                    .knee_slope = stored->rule.knee_slope,
                                    .knee_offset = stored->rule.knee_offset},
                           .r = stored->r,
                           .g = stored->g,
                           .b = stored->b,
                           .is_span = stored->is_span};
  if (!paint.is_span)
    cover_key(cover, index);
  return paint;
}
