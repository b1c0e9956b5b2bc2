// A work-item's pixels, and the stack of buffers that groups are drawn into.
//
// Most layers cover a tile wholly, with one colour. Those are only folded into the buffer's
// overlay, which reaches the pixels when an edge or a shader needs them. On a CPU, a tile that has
// neither never touches a pixel before it is written out.
//
// The CPU shape works on the stack in place. The GPU shape keeps the top buffer in registers. The
// coverage header of the shape must be included before this file.
#pragma once

#include "kernels/formats/place.h"
#include "kernels/formats/styling.h"
#include "kernels/render/color.h"

// All that a work-item needs while it draws a tile.
typedef struct painter {
  GLOBAL const pool_header *header;
  GLOBAL const uint32_t *pool, *shaders, *heap;
  GLOBAL const place_command *commands;
  GLOBAL const style_layer *layers;
  GLOBAL const style_group *groups;
  GLOBAL vcolor *stack;    // this work-item's
  GLOBAL open_group *open; // likewise, by depth
  uint32_t block_shift;
  uint32_t x, y;  // of the first pixel, in the pass
  uint32_t group; // the innermost that is open
  group_buffer top;
  group_buffer mask; // the last one that was drawn
#if SHAPE_CPU
  GLOBAL vcolor *pixels;
#else
  vcolor pixels[SLOTS];
  uint32_t stride;
#endif
} painter;

// A slot is a vector of pixels. The slots of a work-item lie row by row.
INLINE uint32_t slot_x(const painter *p, uint32_t slot) {
  return p->x + slot % ROW_SLOTS * VECTOR;
}

INLINE uint32_t slot_y(const painter *p, uint32_t slot) {
  return p->y + slot / ROW_SLOTS;
}

INLINE uint64_t slot_offset(uint32_t slot, uint32_t stride) {
  return (uint64_t)(slot / ROW_SLOTS) * stride + slot % ROW_SLOTS * VECTOR;
}

#if SHAPE_CPU
#define PIXEL_SPACE GLOBAL
#define STACKED(p, level, slot) ((p)->stack[(level)*SLOTS + (slot)])

INLINE void spill_top(painter *p) {
  (void)p;
}

INLINE void make_top(painter *p, group_buffer s) {
  p->top = s;
  p->pixels = &STACKED(p, s.level, 0);
}
#else
#define PIXEL_SPACE
#define STACKED(p, level, slot) ((p)->stack[((level)*SLOTS + (slot)) * (p)->stride])

// Makes the top buffer's pixels readable through STACKED().
INLINE void spill_top(painter *p) {
  if (p->top.has_pixels)
    FOR_EACH_SLOT(slot)
      STACKED(p, p->top.level, slot) = p->pixels[slot];
}

INLINE void make_top(painter *p, group_buffer s) {
  p->top = s;
  if (s.has_pixels)
    FOR_EACH_SLOT(slot)
      p->pixels[slot] = STACKED(p, s.level, slot);
}
#endif

INLINE group_buffer clear_buffer(uint32_t level) {
  const group_buffer s = {.level = level};
  return s;
}

INLINE vcolor overlay_of(group_buffer s) {
  return color_splat(s.r, s.g, s.b, s.a);
}

// Lays a premultiplied colour over the whole of the top buffer. A GPU's work-item has only a few
// pixels, so once it has them it keeps no overlay. Both ways give the same rounding, so the plain
// kernel, which has pixels from the start, agrees with the rich one.
INLINE void add_overlay(painter *p, float r, float g, float b, float a) {
  const float rest = 1 - a;
  if (!SHAPE_CPU && p->top.has_pixels) {
    FOR_EACH_SLOT(slot) {
      const vcolor below = p->pixels[slot];
      p->pixels[slot] =
          color_of(r + below.r * rest, g + below.g * rest, b + below.b * rest, a + below.a * rest);
    }
    return;
  }
  p->top.r = r + p->top.r * rest;
  p->top.g = g + p->top.g * rest;
  p->top.b = b + p->top.b * rest;
  p->top.a = a + p->top.a * rest;
}

// Composites the overlay into the top buffer's pixels, which it then has.
INLINE void flush_overlay(painter *p) {
  if (p->top.has_pixels && (!SHAPE_CPU || p->top.a == 0))
    return;
  const vcolor overlay = overlay_of(p->top);
  const bool opaque = p->top.opaque || p->top.a > 0.999999f;
  PIXEL_SPACE vcolor *pixels = p->pixels;
  if (p->top.has_pixels) {
    FOR_EACH_SLOT(slot)
      pixels[slot] = color_over(overlay, pixels[slot]);
  } else {
    FOR_EACH_SLOT(slot)
      pixels[slot] = overlay;
  }
  p->top = clear_buffer(p->top.level);
  p->top.has_pixels = true;
  p->top.opaque = opaque;
}
