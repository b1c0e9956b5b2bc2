// Draws a tile: its layers from back to front, and then writes each pixel once.
//
// `all_features` is a constant. Without it there are no shaders, no groups and no samples, and the
// compiler leaves their code out.
#pragma once

#include "kernels/render/groups.h"
#include "kernels/render/layer.h"
#include "kernels/render/output.h"

#if SHAPE_CPU
#include "kernels/render/keys_cpu.h"
#else
#include "kernels/render/keys_gpu.h"
#endif

// What a layer takes over from a group that is not entered for it.
typedef struct layer_effects {
  float opacity;
  uint32_t blend; // normal if the layer has a shader
} layer_effects;

// Whether the layer's key is the only one that its group has in this tile, and can take the group's
// opacity and blend mode itself. That spares a CPU clearing and compositing a whole buffer. Groups
// are numbered as they begin, so one with a higher number than the open one has had no key yet.
// `next` is the layer of the key that follows.
INLINE bool stands_for_group(const painter *p, style_layer layer, uint32_t next) {
  if (!SHAPE_CPU || layer.group <= p->group)
    return false;
  GLOBAL const style_group *group = p->groups + layer.group;
  return next >= group->end && !group->mask &&
         !(group->flags & (GROUP_IS_MASK | GROUP_SEES_BACKDROP)) &&
         (group->blend == BLEND_NORMAL || !layer.shader);
}

INLINE uint32_t layer_at(GLOBAL const placed_key *keys, uint32_t at, uint32_t count) {
  return at < count ? placed_layer(keys[at]) : 0xffffffffU;
}

// Goes through the tile's keys, and skips those of groups that cannot show. One more round after
// the last key closes the groups that are still open.
INLINE void paint_keys(painter *p, coverage *cover, GLOBAL const placed_key *keys, uint32_t count,
                       int32_t sample, bool all_features) {
  key_queue queue = {.keys = keys, .count = count, .sample = sample};
  uint32_t shown_from = 0;
  for (uint32_t i = 0; i < count || (all_features && p->group); i++) {
    const uint32_t index = layer_at(keys, i, count);
    if (index < shown_from)
      continue;
    style_layer layer = {.group = 0};
    if (i < count)
      layer = p->layers[index];
    layer_effects effects = {.opacity = 1, .blend = BLEND_NORMAL};
    if (all_features && layer.group != p->group) {
      if (stands_for_group(p, layer, layer_at(keys, i + 1, count))) {
        effects.opacity = p->groups[layer.group].opacity;
        effects.blend = p->groups[layer.group].blend;
        layer.group = p->groups[layer.group].parent;
      }
      shown_from = go_to_group(p, layer.group, index);
    }
    if (i < count && index >= shown_from) {
      const key_paint key =
          take_key(p, cover, &queue, i, layer.color, effects.opacity, all_features);
      paint_key(p, cover, key, all_features ? layer.shader : 0, effects.blend);
    }
  }
}

// No two samples share a row or a column of the pixel, or lie on a diagonal of it.
enum { SEAMLESS_SAMPLES = 8 };

INLINE int32_t seamless_sample(int32_t index) {
  return ((index * 3 + 2) % SEAMLESS_SAMPLES * 32 + 17) << 8 | (index * 32 + 14);
}

// Adds the top buffer to the sum of the samples. After the last one it becomes their mean.
INLINE void add_sample(painter *p, int32_t pass) {
  flush_overlay(p);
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

// Tints the tile to show how it was drawn.
INLINE void add_debug_overlay(painter *p, uint32_t view, GLOBAL const placed_key *keys,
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
  add_overlay(p, r * 0.75f, g * 0.75f, b * 0.75f, 0.75f);
}

// Seamless anti-aliasing draws the whole tile once for each sample, so that shapes which abut leave
// no seam. A tile of one colour needs only the first.
INLINE void paint_tile(painter *p, coverage *cover, render_params params,
                       GLOBAL const placed_key *keys, uint32_t count, bool all_features) {
  const group_buffer background = {.r = params.background[0],
                                   .g = params.background[1],
                                   .b = params.background[2],
                                   .a = params.background[3],
                                   .level = ROOT_LEVEL};
  const bool seamless = all_features && params.samples == SAMPLES_SEAMLESS;
  for (int32_t pass = 0; pass < SEAMLESS_SAMPLES; pass++) {
    const int32_t sample = seamless ? seamless_sample(pass)
                           : all_features && params.samples == SAMPLES_CENTRE ? PIXEL_CENTRE
                                                                              : WHOLE_PIXEL;
    make_top(p, background);
    if (!all_features) // so that the compiler knows that there are pixels
      flush_overlay(p);
    paint_keys(p, cover, keys, count, sample, all_features);
    if (!seamless || (pass == 0 && !p->top.has_pixels))
      break;
    add_sample(p, pass);
  }
  if (all_features && params.debug != DEBUG_NONE)
    add_debug_overlay(p, params.debug, keys, count);
}

// Whether the tile has any of the layers whose colours have changed.
INLINE bool has_changed(render_params params, GLOBAL const placed_key *keys, uint32_t count) {
  for (uint32_t i = 0; i < count; i++)
    if (placed_layer(keys[i]) - params.changed_first < params.changed_count)
      return true;
  return false;
}

INLINE void draw_tile(painter *p, coverage *cover, render_params params, panel_tile tile,
                      GLOBAL const tile_bucket *tiles, GLOBAL const placed_key *keys,
                      GLOBAL uint32_t *target, bool all_features) {
  const tile_bucket bucket =
      tiles[(params.first_row + tile.y) * params.all_columns + params.first_column + tile.x];
  if (params.changed_count && !has_changed(params, keys + bucket.start, bucket.count))
    return;
  paint_tile(p, cover, params, keys + bucket.start, bucket.count, all_features);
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
  p->mask = clear_buffer(0);
}
