// The interpreter for filter programs. A program is a fused chain of primitives, so the results
// between them never go to memory.
//
// In:   a program (kernels/formats/filter.h) and the images that it names, all in the heap.
// Out:  every pixel of the area, as float planes or as packed 8-bit pixels.
// Work: a patch per task on a CPU, a pixel on a GPU. Each operation is decoded once for a whole run
//       of pixels, which makes interpreting cheap on a CPU. It cannot overflow.
#include "kernels/filter/light.h"
#include "kernels/filter/noise.h"
#include "kernels/filter/upsample.h"
#include "kernels/render/blend.h"

#define OPERANDS(type) ((GLOBAL const type *)operands)

// In these functions `top` is the top of the stack, with one colour vector for each vector of the
// run that begins at (x, y).
INLINE void push_colors(HEAP, uint32_t kind, GLOBAL const uint32_t *operands, int32_t x, int32_t y,
                        vcolor *top) {
  switch (kind) {
  case OP_COLOR: {
    const op_numbers op = *OPERANDS(op_numbers);
    FOR_SHORT_RUN(i)
      top[i] = color_splat(op.k[0], op.k[1], op.k[2], op.k[3]);
    break;
  }
  case OP_PIXELS:
    FOR_SHORT_RUN(i)
      top[i] = fetch_pixels(heap, *OPERANDS(op_pixels), x + i * VECTOR, y);
    break;
  case OP_PLANES:
    FOR_RUN(i)
      top[i] = fetch_planes(heap, *OPERANDS(op_planes), x + i * VECTOR, y);
    break;
  case OP_UPSAMPLE:
    upsample_run(heap, *OPERANDS(op_scaled_planes), x, y, top);
    break;
  case OP_WARP:
    FOR_RUN(i)
      top[i] = fetch_warped(heap, *OPERANDS(op_warp), x + i * VECTOR, y);
    break;
  case OP_TILE:
    FOR_RUN(i)
      top[i] = fetch_tiled(heap, *OPERANDS(op_tile), x + i * VECTOR, y);
    break;
  case OP_CONVOLVE: {
    GLOBAL const float *weights = (GLOBAL const float *)(OPERANDS(op_convolve) + 1);
    FOR_RUN(i)
      top[i] = fetch_convolved(heap, *OPERANDS(op_convolve), weights, x + i * VECTOR, y);
    break;
  }
  case OP_LIGHT:
    FOR_RUN(i)
      top[i] = light_surface(heap, OPERANDS(op_light), x + i * VECTOR, y);
    break;
  case OP_NOISE: {
    GLOBAL const uint32_t *lattice = (GLOBAL const uint32_t *)(OPERANDS(op_noise) + 1);
    FOR_RUN(i)
      top[i] = make_noise(*OPERANDS(op_noise), lattice, x + i * VECTOR, y);
    break;
  }
  default: // OP_GUARD
    FOR_SHORT_RUN(i)
      top[i] = black_with_alpha(v_splat(0));
  }
}

// Clears the pixels to the left and right of the box. The matching OP_GUARD has already skipped the
// runs that lie wholly outside it.
INLINE void crop_run(op_box box, int32_t x, vcolor *top) {
  if (RUN_WIDTH == 1 || (x >= box.x0 && x + RUN_WIDTH <= box.x1))
    return;
  FOR_RUN(i) {
    const vint at = V_LANES + (x + i * VECTOR), inside = (at >= box.x0) & (at < box.x1);
    const vfloat zero = v_splat(0);
    top[i] = color_of(v_select(inside, top[i].r, zero), v_select(inside, top[i].g, zero),
                      v_select(inside, top[i].b, zero), v_select(inside, top[i].a, zero));
  }
}

INLINE void change_colors(HEAP, uint32_t kind, GLOBAL const uint32_t *operands, int32_t x,
                          int32_t y, vcolor *top) {
  switch (kind) {
  case OP_CROP:
    crop_run(*OPERANDS(op_box), x, top);
    break;
  case OP_TO_LINEAR:
    FOR_RUN(i)
      top[i] = convert_color_space(top[i], /*to_linear=*/true);
    break;
  case OP_TO_SRGB:
    FOR_RUN(i)
      top[i] = convert_color_space(top[i], /*to_linear=*/false);
    break;
  case OP_UNPREMULTIPLY:
    FOR_RUN(i)
      top[i] = color_unpremultiply(top[i]);
    break;
  case OP_MATRIX:
    FOR_RUN(i)
      top[i] = apply_matrix(OPERANDS(op_matrix), top[i]);
    break;
  case OP_TRANSFER:
    FOR_RUN(i)
      top[i] = apply_transfer(OPERANDS(op_transfer), top[i]);
    break;
  default: // OP_DISPLACE
    FOR_RUN(i)
      top[i] = fetch_displaced(heap, *OPERANDS(op_displace), top[i], x + i * VECTOR, y);
  }
}

INLINE void combine_colors(uint32_t kind, GLOBAL const uint32_t *operands, const vcolor *below,
                           vcolor *top) {
  if (kind == OP_COMPOSITE)
    FOR_SHORT_RUN(i)
      top[i] = composite(*OPERANDS(op_numbers), top[i], below[i]);
  else if (kind == OP_ARITHMETIC)
    FOR_RUN(i)
      top[i] = arithmetic(*OPERANDS(op_numbers), top[i], below[i]);
  else
    FOR_RUN(i)
      top[i] = color_clamp(blend_colors(operands[0], top[i], below[i]));
}

INLINE bool run_intersects(op_box box, int32_t x, int32_t y) {
  return y >= box.y0 && y < box.y1 && x + RUN_WIDTH > box.x0 && x < box.x1;
}

// Leaves the result for one run in `top`. The top of the stack is kept apart from the rest,
// `below`, because a GPU can hold an array in registers only if its indices are constant. A guard
// that fails acts as a push of transparent black.
INLINE void run_program(HEAP, uint32_t start, uint32_t end, int32_t x, int32_t y, vcolor *top) {
  vcolor below[FILTER_STACK_DEPTH - 1][RUN];
  int32_t depth = -1; // the entries of `below` in use, or -1 while `top` is empty too
  for (uint32_t at = start; at < end;) {
    const uint32_t kind = heap[at] % (1 << FILTER_OP_KIND_BITS);
    GLOBAL const uint32_t *operands = heap + at + 1;
    at += 1 + (heap[at] >> FILTER_OP_KIND_BITS);
    if (kind == OP_GUARD) {
      if (run_intersects(OPERANDS(op_guard)->box, x, y))
        continue;
      at += OPERANDS(op_guard)->guarded;
    }
    if (kind <= OP_GUARD) {
      if (depth >= 0)
        FOR_SHORT_RUN(i)
          below[depth][i] = color_of(top[i].r, top[i].g, top[i].b, top[i].a);
      depth++;
      push_colors(heap, kind, operands, x, y, top);
    } else if (kind < OP_COMPOSITE) {
      change_colors(heap, kind, operands, x, y, top);
    } else {
      combine_colors(kind, operands, below[--depth], top);
    }
  }
}

INLINE void store_planes(GLOBAL uint32_t *heap, filter_planes planes, int32_t x, int32_t y,
                         vcolor c) {
  GLOBAL uint32_t *at = heap + plane_row(planes, 0, (uint32_t)y) + x;
  V_FLOATS(at) = c.a;
  if (planes.count > 1) {
    V_FLOATS(at + planes.plane_size) = c.r;
    V_FLOATS(at + 2 * planes.plane_size) = c.g;
    V_FLOATS(at + 3 * planes.plane_size) = c.b;
  }
}

// Rows of planes are padded, so a whole run can be stored. Rows of pixels are not, so store_words()
// is told how many remain.
KERNEL(filter_program, program_params, GLOBAL uint32_t *heap) {
  vcolor top[RUN];
  FOR_RUN(i)
    top[i] = black_with_alpha(v_splat(0));
  FOR_EACH_TASK(task, params.area.tasks) {
    const op_box box = pixels_of_task(params.area, task);
    for (int32_t y = box.y0; y < box.y1; y++) {
      for (int32_t x = box.x0; x < box.x1; x += RUN_WIDTH) {
        run_program(heap, params.start, params.end, x, y, top);
        GLOBAL uint32_t *pixels = heap + pixel_address(params.pixels, (uint32_t)x, (uint32_t)y);
        if (params.planes.count)
          FOR_RUN(i)
            store_planes(heap, params.planes, x + i * VECTOR, y, top[i]);
        else
          FOR_RUN(i)
            store_words(pixels + i * VECTOR, pack_rgba8(top[i], PIXELS_RGBA8),
                        box.x1 - x - i * VECTOR);
      }
    }
  }
}
