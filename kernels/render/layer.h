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

// What a layer takes over from a group that is not entered for it.
typedef struct layer_effects {
  float opacity;
  uint32_t blend; // normal if the layer has a shader
} layer_effects;

// `sample` is a point within the pixel, or WHOLE_PIXEL.
INLINE void paint_layer(painter *p, coverage *cover, style_layer layer, layer_effects effects,
                        placed_key placed, int32_t sample, bool all_features) {
  const uint32_t address = placed_address(placed);
  const float unit = 1.0f / 65535;
  const float alpha = (layer.color.a == 65535 ? 1 : layer.color.a * unit) * effects.opacity;
  const float r = layer.color.r * unit, g = layer.color.g * unit, b = layer.color.b * unit;
  const bool shaded = all_features && layer.shader;
  fill_rule rule = solid_rule(alpha);
  if (address != PLACED_SOLID) {
    raster_key key = *key_at(p, address);
    if (!all_features)
      key.tile &= ~KEY_CRISP;
    const sum_format format = sum_format_of(key, sample);
    rule = fill_rule_of(key.tile, format, alpha);
    cover_key(cover, placed_lines(p, key, placed), format, is_even_odd(key.tile));
  } else if (shaded || effects.blend != BLEND_NORMAL) {
    cover_all(cover, 1);
  } else {
    add_overlay(p, r * alpha, g * alpha, b * alpha, alpha);
    return;
  }
  flush_overlay(p);
  if (shaded)
    paint_shader(p, cover, rule, layer.shader);
  else if (effects.blend != BLEND_NORMAL)
    paint_blended(p, cover, rule, color_splat(r, g, b, 1), effects.blend);
  else
    paint_color(p, cover, rule, color_splat(r, g, b, 1));
}
