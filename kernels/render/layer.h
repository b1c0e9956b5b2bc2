// Paints one key of a layer into the top buffer: its coverage, times its colour or its shader.
#pragma once

#include "kernels/render/blend.h"
#include "kernels/render/buffer.h"
#include "kernels/render/shader.h"
#include "kernels/render/shifted.h"

// Mixes an opaque colour into an opaque pixel, whose alpha need not be touched.
INLINE void mix_channels(PIXEL_SPACE vcolor *pixel, vcolor color, vfloat share) {
  pixel->r = v_mix(pixel->r, color.r, share);
  pixel->g = v_mix(pixel->g, color.g, share);
  pixel->b = v_mix(pixel->b, color.b, share);
}

// `color` is opaque, and the layer's alpha is in the rule.
INLINE void paint_color(painter *p, coverage *cover, fill_rule rule, vcolor color) {
  PIXEL_SPACE vcolor *pixels = p->pixels;
  if (SHAPE_CPU && p->top.opaque && rule.knee_slope == 0) {
    FOR_EACH_COVERED(at, cover)
      mix_channels(pixels + at.slot, color, coverage_without_knee(rule, at.sum));
  } else if (SHAPE_CPU && p->top.opaque) {
    FOR_EACH_COVERED(at, cover)
      mix_channels(pixels + at.slot, color, coverage_of(rule, at.sum));
  } else {
    FOR_EACH_COVERED(at, cover)
      pixels[at.slot] = color_mix(pixels[at.slot], color, coverage_of(rule, at.sum));
  }
}

// Over opaque pixels, a mode that takes each channel by itself needs no division by alpha.
INLINE void paint_blended(painter *p, coverage *cover, fill_rule rule, vcolor color,
                          uint32_t mode) {
  PIXEL_SPACE vcolor *pixels = p->pixels;
  if (p->top.opaque && mode < BLEND_HUE) {
    FOR_EACH_COVERED(at, cover)
      mix_channels(pixels + at.slot, mix_separable(mode, color, color_clamp(pixels[at.slot])),
                   coverage_of(rule, at.sum));
    return;
  }
  p->top.opaque &= mode <= BLEND_PLUS;
  FOR_EACH_COVERED(at, cover)
    pixels[at.slot] =
        blend_colors(mode, color_scale(color, coverage_of(rule, at.sum)), pixels[at.slot]);
}

INLINE void paint_shader(painter *p, coverage *cover, fill_rule rule, uint32_t shader) {
  PIXEL_SPACE vcolor *pixels = p->pixels;
  shifted_image image;
  if (find_shifted(p->shaders, shader, p->heap, p->x, p->y, &image)) {
    FOR_EACH_COVERED(at, cover) {
      const vint words = shifted_pixels(&image, at.slot);
      if (v_any(words != 0))
        pixels[at.slot] = color_over(color_scale(unpack_rgba8(words), coverage_of(rule, at.sum)),
                                     pixels[at.slot]);
    }
    return;
  }
  FOR_EACH_COVERED(at, cover) {
    if (v_all(at.sum == 0))
      continue;
    const vcolor color = shade(p->shaders, shader, p->heap, slot_x(p, at.slot), slot_y(p, at.slot));
    pixels[at.slot] = color_over(color_scale(color, coverage_of(rule, at.sum)), pixels[at.slot]);
  }
}

INLINE GLOBAL const raster_key *key_at(const painter *p, uint32_t address) {
  return (GLOBAL const raster_key *)(p->pool + (address & ~PLACED_UNCUT));
}

// The lines of an edge key, as they lie in the tile in hand.
INLINE line_list placed_lines(const painter *p, raster_key key, placed_key placed) {
  line_list lines = lines_of(key, p->pool, p->header, p->block_shift);
  if (placed_address(placed) & PLACED_UNCUT) {
    GLOBAL const place_command *command = p->commands + placed_layer(placed);
    lines.uncut = true;
    lines.hinted = command->layer & PLACE_HINTED;
    lines.x = command->x - (int32_t)(p->x / TILE * TILE * PIXEL_UNITS);
    lines.y = command->y - (int32_t)(p->y / TILE * TILE * PIXEL_UNITS);
  }
  return lines;
}

// The keys of the tile in hand.
typedef struct key_queue {
  GLOBAL const placed_key *keys;
  uint32_t count;
  int32_t sample;                  // a point within the pixel, or WHOLE_PIXEL
  uint32_t batch_first, batch_end; // GPU shape: the keys whose sums are ready
} key_queue;

INLINE tile_key read_key(const painter *p, placed_key placed, layer_color color, float opacity,
                         int32_t sample, bool all_features) {
  const float unit = 1.0f / 65535, alpha = (color.a == 65535 ? 1 : color.a * unit) * opacity;
  tile_key key = {.paint = {.rule = solid_rule(alpha),
                            .r = color.r * unit,
                            .g = color.g * unit,
                            .b = color.b * unit,
                            .is_span = placed_address(placed) == PLACED_SOLID}};
  if (key.paint.is_span)
    return key;
  raster_key edge_key = *key_at(p, placed_address(placed));
  if (!all_features)
    edge_key.tile &= ~KEY_CRISP;
  key.even_odd = is_even_odd(edge_key.tile);
  key.format = sum_format_of(edge_key, sample);
  key.paint.rule = fill_rule_of(edge_key.tile, key.format, alpha);
  key.lines = placed_lines(p, edge_key, placed);
  return key;
}

// Unless the key is a span, `cover` has its sums. `shader` is the layer's, or 0.
INLINE void paint_key(painter *p, coverage *cover, key_paint key, uint32_t shader, uint32_t blend) {
  const float alpha = key.rule.alpha;
  if (key.is_span && !shader && blend == BLEND_NORMAL) {
    add_overlay(p, key.r * alpha, key.g * alpha, key.b * alpha, alpha);
    return;
  }
  if (key.is_span)
    cover_all(cover, 1);
  flush_overlay(p);
  if (shader)
    paint_shader(p, cover, key.rule, shader);
  else if (blend != BLEND_NORMAL)
    paint_blended(p, cover, key.rule, color_splat(key.r, key.g, key.b, 1), blend);
  else
    paint_color(p, cover, key.rule, color_splat(key.r, key.g, key.b, 1));
}
