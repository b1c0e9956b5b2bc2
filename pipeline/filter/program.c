// Compiles a job, and all jobs that are fused into it, to a program for the stack machine of
// kernels/filter/program.cl. The fused jobs form a tree, which is emitted inputs first.
//
// An offset emits no operation: it only moves the origin at which its input is read. The colour
// space is converted only between two jobs that differ in it, and only if the colour is read.
//
// plan.h and execute.h define the terms.
#include "filter/execute.h"
#include "stages/filter.h"

#include <string.h>

// The cost of each operation for one pixel, in the units of stages/filter.h. Noise and convolutions
// add theirs as they are emitted, since it depends on their operands.
enum { BASE_OP_COST = 2 };
static const uint8_t extra_op_costs[OP_ARITHMETIC + 1] = {
    [OP_UPSAMPLE] = 10, [OP_WARP] = 30,   [OP_TILE] = 12,    [OP_LIGHT] = 20,    [OP_MATRIX] = 2,
    [OP_TO_LINEAR] = 4, [OP_TO_SRGB] = 4, [OP_TRANSFER] = 6, [OP_DISPLACE] = 20, [OP_BLEND] = 12};

skr_status skr_filter_append_op(skr_filter_executor *executor, filter_op_kind kind, size_t size,
                                void **operands) {
  const size_t words = size / sizeof(uint32_t);
  if (words >> (32 - FILTER_OP_KIND_BITS))
    return skr_fail(executor->plan->env, SKR_ERROR_LIMIT,
                    "a filter's tables are too large: %zu values", words);
  SKR_TRY(skr_array_reserve(executor->plan->env, &executor->program, 1 + words));
  uint32_t *header = executor->program.items + executor->program.count;
  *header = (uint32_t)words << FILTER_OP_KIND_BITS | kind;
  *operands = memset(header + 1, 0, size);
  executor->program.count += 1 + words;
  executor->cost += BASE_OP_COST + extra_op_costs[kind];
  return SKR_OK;
}

skr_status skr_filter_append_op_copy(skr_filter_executor *executor, filter_op_kind kind,
                                     const void *operands, size_t size) {
  void *copy = NULL;
  SKR_TRY(skr_filter_append_op(executor, kind, size, &copy));
  if (size)
    memcpy(copy, operands, size);
  return SKR_OK;
}

skr_status skr_filter_launch(skr_filter_executor *executor, program_params target) {
  SKR_TRY(
      skr_filter_upload(executor, executor->program.items, executor->program.count, &target.start));
  target.end = target.start + (uint32_t)executor->program.count;
  SKR_TRY(skr_launch_program(executor->context, executor->heap, target, executor->cost));
  executor->program.count = executor->cost = 0;
  skr_filter_free_unreferenced(executor);
  return SKR_OK;
}

static skr_status emit_transparent(skr_filter_executor *executor) {
  const op_numbers transparent = {{0}};
  return SKR_APPEND_OP(executor, OP_COLOR, transparent);
}

// Pushes the pixels of a stored image.
static skr_status emit_load(skr_filter_executor *executor, skr_filter_image image,
                            skr_filter_request request) {
  if (!image.planes.count)
    return emit_transparent(executor);
  if (!request.colored)
    image.planes.count = 1; // alpha is the first plane
  const filter_planes planes = image.planes;
  if (skr_filter_is_downsampled(&image)) {
    const double x = ldexp(1, -image.downsampling[0]), y = ldexp(1, -image.downsampling[1]);
    const op_scaled_planes op = {
        .planes = planes,
        .scale = {(float)x, (float)y},
        .origin = {skr_kernel_float((request.origin.x + 0.5) * x - image.box.x0),
                   skr_kernel_float((request.origin.y + 0.5) * y - image.box.y0)}};
    return SKR_APPEND_OP(executor, OP_UPSAMPLE, op);
  }
  const op_planes from = skr_filter_planes_at(&image, request.origin);
  if (!image.packed)
    return SKR_APPEND_OP(executor, OP_PLANES, from);
  const op_pixels op = {.image = skr_filter_as_pixels(planes),
                        .shift = {from.shift[0], from.shift[1]},
                        .colored = request.colored};
  return SKR_APPEND_OP(executor, OP_PIXELS, op);
}

// These give the same result in sRGB and linearRGB, so they work in their reader's space and save a
// conversion.
static bool works_in_any_color_space(const skr_filter_node *node) {
  return node->kind == SKR_PRIMITIVE_FLOOD || node->kind == SKR_PRIMITIVE_OFFSET ||
         (node->kind == SKR_PRIMITIVE_COMPOSITE &&
          (node->operation == SKR_COMPOSITE_IN || node->operation == SKR_COMPOSITE_OUT));
}

static skr_status emit_input(skr_filter_executor *executor, const skr_filter_job *job, int slot,
                             skr_filter_request request) {
  request.colored = skr_filter_reads_color(executor->plan, job, slot);
  return skr_filter_emit_job(executor, job->inputs[slot], request);
}

// Emits the inputs that the job reads pixel for pixel, and then its own operation. The second input
// goes first, so that the first ends up on top. `request.linear` is the space that the job works
// in.
static skr_status emit_fused(skr_filter_executor *executor, uint32_t job_index,
                             skr_filter_request request) {
  const skr_filter_job *job = &executor->plan->jobs.items[job_index];
  const skr_filter_node *node = skr_filter_node_of(executor->plan, job);
  switch (node->kind) {
  case SKR_PRIMITIVE_OFFSET: {
    const skr_point offset = skr_filter_offset_pixels(executor->plan, job->level, node);
    request.origin = (skr_point){request.origin.x - offset.x, request.origin.y - offset.y};
    request.box = skr_filter_shift_box(request.box, -offset.x, -offset.y);
    return emit_input(executor, job, 0, request);
  }
  case SKR_PRIMITIVE_COMPOSITE:
  case SKR_PRIMITIVE_BLEND:
  case SKR_PRIMITIVE_ARITHMETIC:
    SKR_TRY(emit_input(executor, job, 1, request));
    // fall through
  case SKR_PRIMITIVE_MATRIX:
  case SKR_PRIMITIVE_TRANSFER:
    SKR_TRY(emit_input(executor, job, 0, request));
    break;
  case SKR_PRIMITIVE_DISPLACE:
    SKR_TRY(emit_input(executor, job, 1, request));
    break;
  default:
    break;
  }
  return skr_filter_emit_operation(executor, job_index, request);
}

// Like skr_filter_emit_job(), for a request that lies within the job's need. It uses up one
// reference to the job's images.
static skr_status emit_within(skr_filter_executor *executor, uint32_t job_index,
                              skr_filter_request request) {
  const skr_filter_node *node =
      skr_filter_node_of(executor->plan, &executor->plan->jobs.items[job_index]);
  const skr_filter_result *result = &executor->results[job_index];
  const bool wants_linear = request.linear;
  if (result->stored) {
    request.linear = result->image.linear;
    SKR_TRY(emit_load(executor, result->image, request));
  } else {
    request.linear = works_in_any_color_space(node) ? wants_linear : node->linear;
    SKR_TRY(emit_fused(executor, job_index, request));
  }
  skr_filter_drop_planes(executor, &result->image.planes);
  skr_filter_drop_planes(executor, &result->block_max);
  if (request.linear == wants_linear || !request.colored)
    return SKR_OK;
  return skr_filter_append_op_copy(executor, wants_linear ? OP_TO_LINEAR : OP_TO_SRGB, NULL, 0);
}

// Outside its need a job must read as transparent, but its operations yield garbage there. If the
// request reaches outside, they are therefore put between an OP_GUARD, which skips whole runs of
// pixels, and an OP_CROP, which clears the rest.
skr_status skr_filter_emit_job(skr_filter_executor *executor, uint32_t job_index,
                               skr_filter_request request) {
  const skr_rect need = executor->plan->jobs.items[job_index].need;
  if (skr_rect_empty(skr_rect_intersect(need, request.box)))
    return emit_transparent(executor);
  if (skr_rect_contains(need, request.box))
    return emit_within(executor, job_index, request);
  request.box = skr_rect_intersect(need, request.box);
  const skr_rect box = skr_filter_shift_box(request.box, -request.origin.x, -request.origin.y);
  op_guard guard = {.box = {skr_kernel_int(box.x0), skr_kernel_int(box.y0), skr_kernel_int(box.x1),
                            skr_kernel_int(box.y1)}};
  SKR_TRY(SKR_APPEND_OP(executor, OP_GUARD, guard));
  const size_t first = executor->program.count;
  SKR_TRY(emit_within(executor, job_index, request));
  SKR_TRY(SKR_APPEND_OP(executor, OP_CROP, guard.box));
  // Only now is the length known that the guard must skip.
  guard.guarded = (uint32_t)(executor->program.count - first);
  memcpy(executor->program.items + first - sizeof guard / sizeof(uint32_t), &guard, sizeof guard);
  return SKR_OK;
}
