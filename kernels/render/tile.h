// Draws a tile: its layers from back to front, and then each pixel once.
//
// Without `rich` there are no shaders, no groups and no samples, and their code is left out.
#pragma once

#include "kernels/render/groups.h"
#include "kernels/render/shader.h"

INLINE void paint_color(painter *p, coverage *cover, fill_rule rule, vcolor color) {
  PIXEL_SPACE vcolor *pixels = p->pixels;
  if (SHAPE_CPU && p->top.opaque && rule.knee_slope == 0) {
    FOR_EACH_COVERED(at, cover) {
      const vfloat share = coverage_without_knee(rule, at.sum);
      pixels[at.slot].r = v_mix(pixels[at.slot].r, color.r, share);
      pixels[at.slot].g = v_mix(pixels[at.slot].g, color.g, share);
      pixels[at.slot].b = v_mix(pixels[at.slot].b, color.b, share);
    }
  } else {
    FOR_EACH_COVERED(at, cover)
      pixels[at.slot] = color_mix(pixels[at.slot], color, coverage_of(rule, at.sum));
  }
}

INLINE void paint_shader(painter *p, coverage *cover, fill_rule rule, uint32_t shader) {
  PIXEL_SPACE vcolor *pixels = p->pixels;
  const copied_pixels copy =
      find_copied(p->shaders, shader, p->x, p->y, ROW_SLOTS * VECTOR, SLOTS / ROW_SLOTS);
  if (copy.stride) {
    GLOBAL const uint32_t *first = p->heap + copy.first;
    FOR_EACH_COVERED(at, cover) {
      const vint words = V_INTS(first + slot_offset(at.slot, copy.stride));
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

INLINE void paint_layer(painter *p, coverage *cover, style_layer layer, placed_key placed,
                        int32_t sample, bool rich) {
  const uint32_t address = placed_address(placed);
  const float unit = 1.0f / 65535, alpha = layer.color.a == 65535 ? 1 : layer.color.a * unit;
  const float r = layer.color.r * unit, g = layer.color.g * unit, b = layer.color.b * unit;
  const bool shaded = rich && layer.shader;
  fill_rule rule = solid_rule(alpha);
  if (address != PLACED_SOLID) {
    raster_key key = *key_at(p, address);
    if (!rich)
      key.tile &= ~KEY_CRISP;
    const sum_format format = sum_format_of(key, sample);
    rule = fill_rule_of(key.tile, format, alpha);
    cover_key(cover, placed_lines(p, key, placed), format, is_even_odd(key.tile));
  } else if (shaded) {
    cover_all(cover, 1);
  } else {
    add_veil(p, r * alpha, g * alpha, b * alpha, alpha);
    return;
  }
  settle(p);
  if (shaded)
    paint_shader(p, cover, rule, layer.shader);
  else
    paint_color(p, cover, rule, color_splat(r, g, b, 1));
}

INLINE void prefetch_lines(const painter *p, uint32_t address) {
  if (address == PLACED_SOLID)
    return;
  GLOBAL const uint32_t *lines = p->pool + key_at(p, address)->lines;
  PREFETCH(lines);
  PREFETCH(lines + (SHAPE_CPU ? 16 : 8));
}

// A key's lines are two misses of the cache away, and its layer one. A CPU looks a few keys ahead.
// On a GPU each of the tile's work-items looks at another key, once in so many.
INLINE void prefetch_keys(const painter *p, GLOBAL const placed_key *keys, uint32_t at,
                          uint32_t count) {
#if SHAPE_CPU
  const placed_key far = keys[u_min(at + 4, count - 1)];
  PREFETCH(p->layers + placed_layer(far));
  // An uncut raster is in the cache already, but its command is not. A span has nothing to fetch.
  if (placed_address(far) & PLACED_UNCUT)
    PREFETCH(p->commands + (placed_address(far) == PLACED_SOLID ? 0 : placed_layer(far)));
  else
    PREFETCH(key_at(p, placed_address(far)));
  prefetch_lines(p, placed_address(keys[u_min(at + 2, count - 1)]));
#else
  const uint32_t own = at + (uint32_t)get_local_id(0) % 32;
  if (at % 32 == 0 && own < count) {
    PREFETCH(p->layers + placed_layer(keys[own]));
    prefetch_lines(p, placed_address(keys[own]));
  }
#endif
}

INLINE void paint_keys(painter *p, coverage *cover, GLOBAL const placed_key *keys, uint32_t count,
                       int32_t sample, bool rich) {
  uint32_t shown_from = 0;
  for (uint32_t i = 0; i < count || (rich && p->group); i++) {
    const uint32_t index = i < count ? placed_layer(keys[i]) : 0xffffffffU;
    if (index < shown_from)
      continue;
    style_layer layer = {{0, 0, 0, 0}, 0, 0};
    if (i < count)
      layer = p->layers[index];
    if (rich && layer.group != p->group)
      shown_from = go_to_group(p, layer.group, index);
    if (i < count && index >= shown_from) {
      prefetch_keys(p, keys, i, count);
      paint_layer(p, cover, layer, keys[i], sample, rich);
    }
  }
}

// No two samples share a row or a column of the pixel, or lie on a diagonal of it.
enum { SEAMLESS_SAMPLES = 8 };

INLINE int32_t seamless_sample(int32_t index) {
  return ((index * 3 + 2) % SEAMLESS_SAMPLES * 32 + 17) << 8 | (index * 32 + 14);
}

// Adds the top sheet to the sum of the samples. After the last one it becomes their mean.
INLINE void add_sample(painter *p, int32_t pass) {
  settle(p);
  p->top.opaque = false;
  PIXEL_SPACE vcolor *pixels = p->pixels;
  const painter at = *p; // which the stores cannot change
  const vfloat one = v_splat(1), share = v_splat(1.0f / SEAMLESS_SAMPLES);
  if (pass == 0) {
    FOR_EACH_SLOT(slot)
      STACKED(&at, 0, slot) = pixels[slot];
  } else if (pass + 1 < SEAMLESS_SAMPLES) {
    FOR_EACH_SLOT(slot)
      STACKED(&at, 0, slot) = color_fma(pixels[slot], one, STACKED(&at, 0, slot));
  } else {
    FOR_EACH_SLOT(slot)
      pixels[slot] = color_scale(color_fma(pixels[slot], one, STACKED(&at, 0, slot)), share);
  }
}

INLINE void add_debug_veil(painter *p, uint32_t view, GLOBAL const placed_key *keys,
                           uint32_t count) {
  bool edges = false, grouped = false;
  for (uint32_t i = 0; i < count; i++) {
    edges |= placed_address(keys[i]) != PLACED_SOLID;
    grouped |= p->layers[placed_layer(keys[i])].group != 0;
  }
  float r = 0.1f, g = 0.1f, b = 0.1f;
  if (count && view == DEBUG_HEAT) { // from blue at one key, through red, to yellow at a thousand
    const float heat = f_min(MATH(log2)((float)count) * 0.1f, 1);
    r = f_min(2 * heat, 1);
    g = f_max(2 * heat - 1, 0.15f);
    b = f_max(0.8f - 1.6f * heat, 0);
  } else if (count) { // groups are purple, edges orange, and solid tiles green
    r = grouped ? 0.6f : edges ? 1 : 0.1f;
    g = grouped ? 0.2f : edges ? 0.55f : 0.7f;
    b = grouped ? 0.9f : edges ? 0 : 0.3f;
  }
  add_veil(p, r * 0.75f, g * 0.75f, b * 0.75f, 0.75f);
}

INLINE void paint_tile(painter *p, coverage *cover, render_params params,
                       GLOBAL const placed_key *keys, uint32_t count, bool rich) {
  const sheet background = {params.background[0],
                            params.background[1],
                            params.background[2],
                            params.background[3],
                            ROOT_LEVEL,
                            false,
                            false};
  const bool seamless = rich && params.samples == SAMPLES_SEAMLESS;
  for (int32_t pass = 0; pass < SEAMLESS_SAMPLES; pass++) {
    const int32_t sample = seamless                                   ? seamless_sample(pass)
                           : rich && params.samples == SAMPLES_CENTRE ? PIXEL_CENTRE
                                                                      : WHOLE_PIXEL;
    take_up(p, background);
    paint_keys(p, cover, keys, count, sample, rich);
    if (!seamless || (pass == 0 && !p->top.live))
      break;
    add_sample(p, pass);
  }
  if (rich && params.debug != DEBUG_NONE)
    add_debug_veil(p, params.debug, keys, count);
}

// Whether the target is too large for the caches, and its tiles fill whole lines of them. A store
// that goes past the caches need not read the line first.
INLINE bool streams_to(device_image image, GLOBAL const uint32_t *target) {
  return SHAPE_CPU && (uint64_t)image.stride * image.height > 6 << 20 && image.stride % 16 == 0 &&
         (uintptr_t)(target + image.offset) % 64 == 0;
}

INLINE void write_words(GLOBAL uint32_t *to, vint words, bool streaming) {
  if (streaming)
    v_stream(to, words);
  else
    V_INTS(to) = words;
}

INLINE void write_tile(painter *p, device_image image, uint32_t top, GLOBAL uint32_t *target) {
  const bool whole = p->x + ROW_SLOTS * VECTOR <= image.width &&
                     top + SLOTS / ROW_SLOTS <= image.height && image.format != PIXELS_RGBA16;
  const bool streaming = streams_to(image, target);
  GLOBAL uint32_t *first = target + image.offset + (uint64_t)top * image.stride + p->x;
  if (whole && !p->top.live) {
    const vint words = pack_rgba8(veil_of(p->top), image.format);
    FOR_EACH_SLOT_BY_ROWS(slot)
      write_words(first + slot_offset(slot, image.stride), words, streaming);
    return;
  }
  settle(p);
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

INLINE bool has_changed(render_params params, GLOBAL const placed_key *keys, uint32_t count) {
  for (uint32_t i = 0; i < count; i++)
    if (placed_layer(keys[i]) - params.changed_first < params.changed_count)
      return true;
  return false;
}

INLINE void draw_tile(painter *p, coverage *cover, render_params params, panel_tile tile,
                      GLOBAL const tile_bucket *tiles, GLOBAL const placed_key *keys,
                      GLOBAL uint32_t *target, bool rich) {
  const tile_bucket bucket = tiles[(params.first_row + tile.y) * params.grid.columns + tile.x];
  if (params.changed_count && !has_changed(params, keys + bucket.start, bucket.count))
    return;
  paint_tile(p, cover, params, keys + bucket.start, bucket.count, rich);
  write_tile(p, params.target, p->y - params.target_row * TILE, target);
}

INLINE void painter_init(painter *p, render_params params, GLOBAL const pool_header *header,
                         GLOBAL const uint32_t *pool, GLOBAL const place_command *commands,
                         GLOBAL const style_layer *layers, GLOBAL const style_group *groups,
                         GLOBAL const uint32_t *shaders, GLOBAL const uint32_t *heap) {
  p->header = header;
  p->pool = pool;
  p->commands = commands;
  p->layers = layers;
  p->groups = groups;
  p->shaders = shaders;
  p->heap = heap;
  p->block_shift = params.block_shift;
  p->group = 0;
  p->mask = blank_sheet(0);
}
