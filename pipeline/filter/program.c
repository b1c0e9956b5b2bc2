// Writes the program that computes a job and all that is fused into it.
//
// An offset costs nothing: it moves the origin of what lies under it. Colours change their space
// only between two nodes that differ in it, and only if someone reads them.
#include "filter/run.h"
#include "stages/filter.h"

#include <string.h>

skr_status skr_fe_append(skr_fe_run *run, filter_op_kind kind, size_t size, void **operands) {
  static const uint8_t costs[OP_ARITHMETIC + 1] = {
      [OP_UPSAMPLE] = 10, [OP_WARP] = 30,   [OP_TILE] = 12,    [OP_LIGHT] = 20,    [OP_MATRIX] = 2,
      [OP_TO_LINEAR] = 4, [OP_TO_SRGB] = 4, [OP_TRANSFER] = 6, [OP_DISPLACE] = 20, [OP_BLEND] = 12};
  const size_t words = size / 4;
  if (words >> (32 - FILTER_OP_KIND_BITS))
    return skr_fail(run->plan->env, SKR_ERROR_LIMIT, "a filter has a table of %zu values", words);
  SKR_TRY(skr_array_reserve(run->plan->env, &run->program, 1 + words));
  uint32_t *header = run->program.items + run->program.count;
  *header = (uint32_t)words << FILTER_OP_KIND_BITS | kind;
  *operands = memset(header + 1, 0, size);
  run->program.count += 1 + words;
  run->cost += 2 + costs[kind];
  return SKR_OK;
}

skr_status skr_fe_append_copy(skr_fe_run *run, filter_op_kind kind, const void *operands,
                              size_t size) {
  void *room = NULL;
  SKR_TRY(skr_fe_append(run, kind, size, &room));
  if (size)
    memcpy(room, operands, size);
  return SKR_OK;
}

skr_status skr_fe_launch(skr_fe_run *run, program_params target) {
  SKR_TRY(skr_fe_upload(run, run->program.items, run->program.count, &target.start));
  target.end = target.start + (uint32_t)run->program.count;
  SKR_TRY(skr_launch_program(run->context, run->heap, target, run->cost));
  run->program.count = run->cost = 0;
  skr_fe_sweep(run);
  return SKR_OK;
}

static skr_status emit_nothing(skr_fe_run *run) {
  const op_numbers transparent = {{0}};
  return SKR_FE_APPEND(run, OP_COLOR, transparent);
}

static skr_status emit_load(skr_fe_run *run, skr_fe_image image, skr_fe_request request) {
  if (!image.planes.count)
    return emit_nothing(run);
  if (!request.colored)
    image.planes.count = 1;
  const filter_planes planes = image.planes;
  if (image.reduced) {
    const double x = ldexp(1, -image.reduction[0]), y = ldexp(1, -image.reduction[1]);
    const op_scaled_planes op = {planes,
                                 {(float)x, (float)y},
                                 {skr_fe_float((request.origin.x + 0.5) * x - image.box.x0),
                                  skr_fe_float((request.origin.y + 0.5) * y - image.box.y0)}};
    return SKR_FE_APPEND(run, OP_UPSAMPLE, op);
  }
  const op_planes from = skr_fe_planes_from(&image, request.origin);
  if (!image.packed)
    return SKR_FE_APPEND(run, OP_PLANES, from);
  const op_pixels op = {skr_fe_packed(planes), {from.shift[0], from.shift[1]}, request.colored};
  return SKR_FE_APPEND(run, OP_PIXELS, op);
}

// Whether the node does the same in either space, and so can work in its reader's.
static bool suits_any_space(const skr_fe *node) {
  return node->kind == SKR_FE_FLOOD || node->kind == SKR_FE_OFFSET ||
         (node->kind == SKR_FE_COMPOSITE &&
          (node->operation == SKR_COMPOSITE_IN || node->operation == SKR_COMPOSITE_OUT));
}

static skr_status emit_input(skr_fe_run *run, const skr_fe_job *job, int slot,
                             skr_fe_request request) {
  request.colored = skr_fe_reads_color(run->plan, job, slot);
  return skr_fe_emit(run, job->inputs[slot], request);
}

// `request` has the space that the job works in.
static skr_status emit_fused(skr_fe_run *run, uint32_t at, skr_fe_request request) {
  const skr_fe_job *job = &run->plan->jobs.items[at];
  const skr_fe *node = skr_fe_node_of(run->plan, job);
  switch (node->kind) {
  case SKR_FE_OFFSET: {
    const skr_point offset = skr_fe_offset_of(run->plan, job->level, node);
    request.origin = (skr_point){request.origin.x - offset.x, request.origin.y - offset.y};
    request.box = skr_fe_shift(request.box, -offset.x, -offset.y);
    return emit_input(run, job, 0, request);
  }
  case SKR_FE_COMPOSITE:
  case SKR_FE_BLEND:
  case SKR_FE_ARITHMETIC:
    SKR_TRY(emit_input(run, job, 1, request));
    // fall through
  case SKR_FE_MATRIX:
  case SKR_FE_TRANSFER:
    SKR_TRY(emit_input(run, job, 0, request));
    break;
  case SKR_FE_DISPLACE:
    SKR_TRY(emit_input(run, job, 1, request));
    break;
  default:
    break;
  }
  return skr_fe_emit_operation(run, at, request);
}

// Like skr_fe_emit(), for a request that lies within the job's need.
static skr_status emit_within(skr_fe_run *run, uint32_t at, skr_fe_request request) {
  const skr_fe *node = skr_fe_node_of(run->plan, &run->plan->jobs.items[at]);
  const skr_fe_outcome *outcome = &run->outcomes[at];
  const bool wants_linear = request.linear;
  if (outcome->kept) {
    request.linear = outcome->image.linear;
    SKR_TRY(emit_load(run, outcome->image, request));
  } else {
    request.linear = suits_any_space(node) ? wants_linear : node->linear;
    SKR_TRY(emit_fused(run, at, request));
  }
  skr_fe_retire(run, &outcome->image.planes);
  skr_fe_retire(run, &outcome->block_max);
  if (request.linear == wants_linear || !request.colored)
    return SKR_OK;
  return skr_fe_append_copy(run, wants_linear ? OP_TO_LINEAR : OP_TO_SRGB, NULL, 0);
}

skr_status skr_fe_emit(skr_fe_run *run, uint32_t job, skr_fe_request request) {
  const skr_rect need = run->plan->jobs.items[job].need;
  if (skr_rect_empty(skr_rect_intersect(need, request.box)))
    return emit_nothing(run);
  if (skr_rect_contains(need, request.box))
    return emit_within(run, job, request);
  request.box = skr_rect_intersect(need, request.box);
  const skr_rect box = skr_fe_shift(request.box, -request.origin.x, -request.origin.y);
  op_guard guard = {
      .box = {skr_fe_int(box.x0), skr_fe_int(box.y0), skr_fe_int(box.x1), skr_fe_int(box.y1)}};
  SKR_TRY(SKR_FE_APPEND(run, OP_GUARD, guard));
  const size_t first = run->program.count;
  SKR_TRY(emit_within(run, job, request));
  SKR_TRY(SKR_FE_APPEND(run, OP_CROP, guard.box));
  guard.guarded = (uint32_t)(run->program.count - first);
  memcpy(run->program.items + first - sizeof guard / 4, &guard, sizeof guard);
  return SKR_OK;
}
