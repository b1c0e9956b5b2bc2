// The operations of a filter program that read images: plain loads, warping, feTile,
// feDisplacementMap and feConvolveMatrix. Each fetch_*() yields the vector of pixels that begins at
// (x, y) in the target.
//
// No position makes them read outside the image's block of the heap. A plain load clamps its
// position, so beyond the image it yields garbage, which the program's OP_CROP removes.
#pragma once

#include "kernels/filter/patch.h"
#include "kernels/render/sample.h"

// The first parameter of every function that reads images.
#define HEAP GLOBAL const uint32_t *heap

// x, x + 1, x + 2... in the lanes.
INLINE vfloat positions_from(int32_t x) {
  return v_from_int(V_LANES + x);
}

INLINE vcolor black_with_alpha(vfloat alpha) {
  return color_of(v_splat(0), v_splat(0), v_splat(0), alpha);
}

INLINE vcolor load_planes(HEAP, filter_planes planes, int32_t x, int32_t y) {
  GLOBAL const uint32_t *at = heap + plane_row(planes, 0, (uint32_t)y) + x;
  if (planes.count == 1)
    return black_with_alpha(V_FLOATS(at));
  return color_of(V_FLOATS(at + planes.plane_size), V_FLOATS(at + 2 * planes.plane_size),
                  V_FLOATS(at + 3 * planes.plane_size), V_FLOATS(at));
}

// The coordinates come from spread_pixel(), which gives -1 for a pixel that is transparent. The
// sign bit becomes a mask, which sends such a lane to index 0 and then clears what it loaded, so no
// branch is needed.
INLINE vcolor gather_planes(HEAP, filter_planes planes, vint x, vint y) {
  const vint mask = ~((x | y) >> 31);
  const vint at = (y * (int32_t)planes.stride + x) & mask;
  const vfloat alpha = v_as_float(vi_gather(heap + planes.offset, at) & mask);
  if (planes.count == 1)
    return black_with_alpha(alpha);
  return color_of(v_as_float(vi_gather(heap + plane_row(planes, 1, 0), at) & mask),
                  v_as_float(vi_gather(heap + plane_row(planes, 2, 0), at) & mask),
                  v_as_float(vi_gather(heap + plane_row(planes, 3, 0), at) & mask), alpha);
}

// Reads the pixels at whole-number positions. `spread` says what lies beyond the edges.
OUTLINED vcolor sample_planes(HEAP, filter_planes planes, vfloat x, vfloat y, uint32_t spread) {
  return gather_planes(heap, planes, spread_pixel(x, planes.width, spread),
                       spread_pixel(y, planes.height, spread));
}

INLINE bool planes_contain(filter_planes planes, int32_t x0, int32_t y0, int32_t x1, int32_t y1) {
  return x0 >= 0 && y0 >= 0 && x1 <= (int32_t)planes.width && y1 <= (int32_t)planes.height;
}

// One load where the whole vector is inside the planes, and a gather at their edges.
INLINE vcolor load_or_spread(HEAP, filter_planes planes, int32_t x, int32_t y, uint32_t spread) {
  if (planes_contain(planes, x, y, x + VECTOR, y + 1))
    return load_planes(heap, planes, x, y);
  return sample_planes(heap, planes, positions_from(x), v_splat((float)y), spread);
}

// A vector may overhang the left edge by all but one lane, so that its pixels inside the image are
// in the right lanes.
INLINE vcolor fetch_pixels(HEAP, op_pixels op, int32_t x, int32_t y) {
  const int32_t column = i_clamp(x + op.shift[0], 1 - VECTOR, (int32_t)op.image.width - 1);
  const int32_t row = i_clamp(y + op.shift[1], 0, (int32_t)op.image.height - 1);
  const vint words = V_INTS(heap + pixel_address(op.image, 0, (uint32_t)row) + column);
  return op.colored ? unpack_rgba8(words) : black_with_alpha(channel_of(words, 24, 255));
}

INLINE vcolor fetch_planes(HEAP, op_planes op, int32_t x, int32_t y) {
  return load_planes(heap, op.planes,
                     i_clamp(x + op.shift[0], 1 - VECTOR, (int32_t)op.planes.width - 1),
                     i_clamp(y + op.shift[1], 0, (int32_t)op.planes.height - 1));
}

// ---- Moving pixels

// Much of the box around a rotated image is empty, so vectors that miss the image leave early.
INLINE vcolor fetch_warped(HEAP, op_warp op, int32_t x, int32_t y) {
  const vfloat u = positions_from(x) * op.matrix[0] + ((float)y * op.matrix[2] + op.matrix[4]);
  const vfloat v = positions_from(x) * op.matrix[1] + ((float)y * op.matrix[3] + op.matrix[5]);
  if (!v_any((u > -1.0f) & (v > -1.0f) & (u < (float)op.image.width + 1) &
             (v < (float)op.image.height + 1)))
    return black_with_alpha(v_splat(0));
  op.image.format = PIXELS_RGBA8; // as a constant, so that the other format compiles away
  return sample_bilinear(heap, op.image, u, v, SPREAD_NONE);
}

// The remainder is taken in floats, since SIMD has no integer division. Adding 0.5 keeps the
// quotient of an exact multiple from rounding down.
INLINE vfloat wrap_into_tile(tile_axis axis, vint position) {
  const vfloat from_seam = v_from_int(position - axis.seam);
  const float period = (float)axis.period;
  const vfloat within = from_seam - v_floor((from_seam + 0.5f) / period) * period;
  return v_select(from_seam < 0.0f, v_from_int(position + axis.before), within + (float)axis.after);
}

INLINE vcolor fetch_tiled(HEAP, op_tile op, int32_t x, int32_t y) {
  return sample_planes(heap, op.planes, wrap_into_tile(op.axes[0], V_LANES + x),
                       wrap_into_tile(op.axes[1], vi_splat(y)), SPREAD_NONE);
}

INLINE vfloat select_channel(vcolor c, uint32_t channel) {
  return channel == 0 ? c.r : channel == 1 ? c.g : channel == 2 ? c.b : c.a;
}

INLINE vcolor fetch_displaced(HEAP, op_displace op, vcolor map, int32_t x, int32_t y) {
  map = color_unpremultiply(map);
  const vfloat dx = (select_channel(map, op.channels[0]) - 0.5f) * op.scale[0];
  const vfloat dy = (select_channel(map, op.channels[1]) - 0.5f) * op.scale[1];
  const vfloat u = (positions_from(x) + v_floor(dx + 0.5f)) * op.from.scale[0] + op.from.origin[0];
  const vfloat v = ((float)y + v_floor(dy + 0.5f)) * op.from.scale[1] + op.from.origin[1];
  return sample_planes(heap, op.from.planes, v_floor(u), v_floor(v), SPREAD_NONE);
}

// ---- Convolving

// Whether every 4x4 block that the box touches is transparent.
INLINE bool blocks_are_empty(HEAP, filter_planes block_max, op_box box) {
  for (int32_t y = box.y0 / 4; y <= (box.y1 - 1) / 4; y++)
    for (int32_t x = box.x0 / 4; x <= (box.x1 - 1) / 4; x++)
      if (bits_float(heap[plane_row(block_max, 0, (uint32_t)y) + (uint32_t)x]) > 0)
        return false;
  return true;
}

// Sums the weighted neighbours directly. A vector whose neighbours are all inside the planes uses
// plain loads, and skips the sum if they are all transparent. With `preserve_alpha` the host has
// stored the planes unpremultiplied.
INLINE vcolor fetch_convolved(HEAP, op_convolve op, GLOBAL const float *weights, int32_t x,
                              int32_t y) {
  const filter_planes planes = op.from.planes;
  const int32_t left = x + op.from.shift[0] - op.target[0];
  const int32_t top = y + op.from.shift[1] - op.target[1];
  const op_box box = {left, top, left + op.columns + VECTOR - 1, top + op.rows};
  const bool inside = planes_contain(planes, box.x0, box.y0, box.x1, box.y1);
  vcolor sum = color_splat(op.bias, op.bias, op.bias, op.bias);
  if (!inside || !op.block_max.count || !blocks_are_empty(heap, op.block_max, box))
    for (int32_t row = top; row < box.y1; row++)
      for (int32_t column = left; column < left + op.columns; column++)
        sum = color_fma(inside ? load_planes(heap, planes, column, row)
                               : load_or_spread(heap, planes, column, row, op.spread),
                        v_splat(*weights++), sum);
  if (!op.preserve_alpha)
    return color_clamp(sum);
  const vcolor center =
      load_or_spread(heap, planes, left + op.target[0], top + op.target[1], op.spread);
  return color_premultiply(
      color_of(v_clamp(sum.r, 0, 1), v_clamp(sum.g, 0, 1), v_clamp(sum.b, 0, 1), center.a));
}
