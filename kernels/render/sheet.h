// A work-item's pixels, and the stack of sheets that groups are drawn on.
//
// Solid layers are folded into a sheet's veil, and reach its pixels only when an edge needs them.
// The CPU shape works on the stack in place. The GPU shape keeps the top sheet in registers.
// The coverage header of the shape comes before this file.
#pragma once

#include "kernels/formats/place.h"
#include "kernels/formats/styling.h"
#include "kernels/render/color.h"

typedef struct painter {
  GLOBAL const pool_header *header;
  GLOBAL const uint32_t *pool, *shaders, *heap;
  GLOBAL const place_command *commands;
  GLOBAL const style_layer *layers;
  GLOBAL const style_group *groups;
  GLOBAL vcolor *stack;    // this work-item's
  GLOBAL open_group *open; // likewise, by depth
  uint32_t block_shift;
  uint32_t x, y; // of the first pixel, in the pass
  uint32_t group;
  sheet top;
  sheet mask; // the last one that was drawn
#if SHAPE_CPU
  GLOBAL vcolor *pixels;
#else
  vcolor pixels[SLOTS];
  uint32_t stride;
#endif
} painter;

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

INLINE void put_away(painter *p) {
  (void)p;
}

INLINE void take_up(painter *p, sheet s) {
  p->top = s;
  p->pixels = &STACKED(p, s.level, 0);
}
#else
#define PIXEL_SPACE
#define STACKED(p, level, slot) ((p)->stack[((level)*SLOTS + (slot)) * (p)->stride])

// Makes the top sheet's pixels readable through STACKED().
INLINE void put_away(painter *p) {
  if (p->top.live)
    FOR_EACH_SLOT(slot)
      STACKED(p, p->top.level, slot) = p->pixels[slot];
}

INLINE void take_up(painter *p, sheet s) {
  p->top = s;
  if (s.live)
    FOR_EACH_SLOT(slot)
      p->pixels[slot] = STACKED(p, s.level, slot);
}
#endif

INLINE sheet blank_sheet(uint32_t level) {
  const sheet s = {0, 0, 0, 0, level, false, false};
  return s;
}

INLINE vcolor veil_of(sheet s) {
  return color_splat(s.r, s.g, s.b, s.a);
}

// Lays a premultiplied colour over the whole of the top sheet.
INLINE void add_veil(painter *p, float r, float g, float b, float a) {
  const float rest = 1 - a;
  p->top.r = r + p->top.r * rest;
  p->top.g = g + p->top.g * rest;
  p->top.b = b + p->top.b * rest;
  p->top.a = a + p->top.a * rest;
}

// Leaves the top sheet live, with no veil.
INLINE void settle(painter *p) {
  if (p->top.live && p->top.a == 0)
    return;
  const vcolor veil = veil_of(p->top);
  const bool opaque = p->top.opaque || p->top.a > 0.999999f;
  PIXEL_SPACE vcolor *pixels = p->pixels;
  if (p->top.live) {
    FOR_EACH_SLOT(slot)
      pixels[slot] = color_over(veil, pixels[slot]);
  } else {
    FOR_EACH_SLOT(slot)
      pixels[slot] = veil;
  }
  p->top = blank_sheet(p->top.level);
  p->top.live = true;
  p->top.opaque = opaque;
}
