// Composite: blends a finished picture into pixels that are there already.
//
// In:   premultiplied pixels, and a target in any of the four formats.
// Out:  the target's pixels under the source. Where that is transparent they keep their bytes.
// Work: a row per task on a CPU, a pixel per lane on a GPU. It cannot overflow.
#include "kernels/formats/composite.h"
#include "kernels/render/blend.h"

// The target may be the caller's memory, so nothing past a row's end is read.
INLINE vint load_words(GLOBAL const uint32_t *words, int32_t room) {
  if (room >= VECTOR)
    return V_INTS(words);
  vint some = vi_splat(0);
  for (int32_t lane = 0; lane < room; lane++)
    some = vi_select(V_LANES == lane, vi_splat((int32_t)words[lane]), some);
  return some;
}

INLINE vcolor unpack_target(vint words, uint32_t format) {
  const vcolor c = unpack_rgba8(words);
  const vcolor ordered = format & PIXELS_SWAPPED ? color_of(c.b, c.g, c.r, c.a) : c;
  return format & PIXELS_STRAIGHT ? color_premultiply(ordered) : ordered;
}

INLINE void composite_pixels(composite_params params, GLOBAL const uint32_t *from,
                             GLOBAL uint32_t *to, int32_t room) {
  const vint words = load_words(from, room);
  if (!v_any(words != 0))
    return;
  const vint old = load_words(to, room);
  const vcolor source = color_scale(unpack_rgba8(words), v_splat(params.opacity));
  const vcolor backdrop = unpack_target(old, params.target.format);
  const vcolor result = params.blend == BLEND_NORMAL ? color_over(source, backdrop)
                                                     : blend_colors(params.blend, source, backdrop);
  store_words(to, vi_select(words != 0, pack_rgba8(color_clamp(result), params.target.format), old),
              room);
}

KERNEL(composite, composite_params, GLOBAL const uint32_t *source, GLOBAL uint32_t *target) {
  const uint32_t width = params.source.width, task_width = SHAPE_CPU ? width : 1;
  FOR_EACH_TASK(task, width / task_width * params.source.height) {
    const uint32_t y = SHAPE_CPU ? task : task / width, first = SHAPE_CPU ? 0 : task % width;
    GLOBAL const uint32_t *from =
        source + params.source.offset + (uint64_t)y * params.source.stride;
    GLOBAL uint32_t *to =
        target + params.target.offset + (uint64_t)(params.y + y) * params.target.stride + params.x;
    for (uint32_t x = first; x < first + task_width; x += VECTOR)
      composite_pixels(params, from + x, to + x, (int32_t)(width - x));
  }
}
