// Enters and leaves groups. A tile only meets those that have a key in it.
//
// A group gets a buffer of its own only if it needs one in this tile: for its opacity, its blend
// mode, or a mask that has an edge here. A mask is a group too. It comes just before the group that
// it confines, and stays one level below that on the stack.
#pragma once

#include "kernels/render/blend.h"
#include "kernels/render/buffer.h"

INLINE vfloat mask_value(vcolor c, uint32_t mode) {
  if (mode == MASK_ALPHA)
    return c.a;
  if (mode == MASK_LINEAR_LUMINANCE) {
    c = color_unpremultiply(c);
    c = color_premultiply(
        color_of(to_linear_light(c.r), to_linear_light(c.g), to_linear_light(c.b), c.a));
  }
  return 0.2125f * c.r + 0.7154f * c.g + 0.0721f * c.b;
}

// Returns false if nothing of the group can show. `left` is the group that ended just before.
INLINE bool enter_group(painter *p, uint32_t index, uint32_t left) {
  const style_group group = p->groups[index];
  GLOBAL open_group *open = p->open + group.depth;
  float strength = group.opacity;
  if (group.mask && left != group.mask) // the mask has nothing in this tile
    return false;
  const bool masked = group.mask && p->mask.has_pixels;
  if (group.mask && !masked)
    strength *= V_LANE(mask_value(overlay_of(p->mask), group.mask_mode), 0);
  if (strength <= 0)
    return false;
  p->group = index;
  open->pass_through = strength >= 1 && !masked && group.blend == BLEND_NORMAL &&
                       !(group.flags & (GROUP_IS_MASK | GROUP_ISOLATES));
  if (open->pass_through)
    return true;
  open->strength = strength;
  open->masked = masked;
  if (group.flags & GROUP_SEES_BACKDROP)
    flush_overlay(p);
  spill_top(p);
  const uint32_t below = p->top.level;
  open->below = p->top;
  make_top(p, clear_buffer(group.level));
  if (group.flags & GROUP_SEES_BACKDROP) {
    FOR_EACH_SLOT(slot)
      p->pixels[slot] = STACKED(p, below, slot);
    p->top.has_pixels = true;
  }
  return true;
}

// Blends `drawn`, the group's buffer, into the top one. A group that began with a copy of the
// backdrop replaces that instead.
INLINE void composite_group(painter *p, style_group group, open_group open, group_buffer drawn) {
  flush_overlay(p);
  p->top.opaque &= group.blend <= BLEND_PLUS && !(group.flags & GROUP_SEES_BACKDROP);
  // In every mode, nothing leaves the backdrop as it is. A small shape leaves most of a tile empty.
  const bool skips = SHAPE_CPU && drawn.has_pixels && !(group.flags & GROUP_SEES_BACKDROP);
  FOR_EACH_SLOT(slot) {
    if (skips && v_all(STACKED(p, group.level, slot).a == 0.0f))
      continue;
    vfloat strength = v_splat(open.strength);
    if (open.masked)
      strength *= mask_value(STACKED(p, group.level - 1, slot), group.mask_mode);
    const vcolor source = drawn.has_pixels ? STACKED(p, group.level, slot) : overlay_of(drawn);
    if (group.flags & GROUP_SEES_BACKDROP)
      p->pixels[slot] = color_mix(p->pixels[slot], source, strength);
    else if (group.blend == BLEND_NORMAL)
      p->pixels[slot] = color_over(color_scale(source, strength), p->pixels[slot]);
    else
      p->pixels[slot] = blend_colors(group.blend, color_scale(source, strength), p->pixels[slot]);
  }
}

INLINE void leave_group(painter *p) {
  const style_group group = p->groups[p->group];
  p->group = group.parent;
  if (p->open[group.depth].pass_through)
    return;
  const open_group open = p->open[group.depth];
  if (p->top.has_pixels)
    flush_overlay(p);
  spill_top(p);
  const group_buffer drawn = p->top;
  make_top(p, open.below);
  const float k = open.strength;
  if (group.flags & GROUP_IS_MASK)
    p->mask = drawn;
  else if (!drawn.has_pixels && !open.masked && group.blend == BLEND_NORMAL)
    add_overlay(p, drawn.r * k, drawn.g * k, drawn.b * k, drawn.a * k);
  else
    composite_group(p, group, open, drawn);
}

// Moves into `wanted`, the group of `layer`. Returns the first layer from that one on that can
// show.
INLINE uint32_t go_to_group(painter *p, uint32_t wanted, uint32_t layer) {
  uint32_t left = 0;
  while (p->group && layer >= p->groups[p->group].end) {
    left = p->group;
    leave_group(p);
  }
  // Groups lead to their parents, so the way down is first written out by depth.
  for (uint32_t group = wanted; group != p->group; group = p->groups[group].parent)
    p->open[p->groups[group].depth].group = group;
  while (p->group != wanted) {
    const uint32_t next = p->open[p->groups[p->group].depth + 1].group;
    if (!enter_group(p, next, left))
      return p->groups[next].end;
  }
  return layer;
}
