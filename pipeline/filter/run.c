// Goes through a plan's jobs in the order of their nodes, and decides which results to keep.
//
// A result is kept as an image if it is drawn, blurred or morphed, if it has several readers, or
// if its program would grow too long or too deep. Every other job is fused into its reader.
#include "filter/run.h"
#include "stages/image.h"

// Beyond this many fused jobs, a program's decoding costs more than a store and a load.
enum { MOST_FUSED_JOBS = 32 };
// From this many weights on, it pays a convolution to know where its input is empty.
enum { WEIGHTS_WORTH_PEAKS = 25 };

static skr_status take_image(skr_fe_run *run, skr_rect box, uint32_t planes, skr_fe_image *image) {
  *image = (skr_fe_image){.box = box};
  return skr_fe_take_planes(run, (uint32_t)(box.x1 - box.x0), (uint32_t)(box.y1 - box.y0), planes,
                            &image->planes);
}

static skr_status draw(skr_fe_run *run, const skr_fe_job *job, skr_fe_image *image) {
  const skr_fe_plan *plan = run->plan;
  const skr_fe *node = skr_fe_node_of(plan, job);
  skr_affine transform =
      skr_concat(skr_translation(-job->need.x0, -job->need.y0), skr_fe_grid_at(plan, job->level));
  const skr_fragment fragment = node->kind == SKR_FE_FRAGMENT ? node->fragment.id : 0;
  if (fragment)
    transform = skr_concat(transform, node->fragment.transform);
  SKR_TRY(take_image(run, job->need, 1, image));
  image->packed = true;
  SKR_TRY(plan->source->draw(plan->source, fragment, transform, skr_fe_packed(image->planes)));
  return skr_enter_stage(run->context, SKR_STAGE_FILTER);
}

// Makes planes of a job's pixels within a box.
static skr_status compute(skr_fe_run *run, uint32_t job, skr_rect box, bool colored, bool linear,
                          bool straight, skr_fe_image *image) {
  skr_fe_image made;
  SKR_TRY(take_image(run, box, colored ? 4 : 1, &made));
  made.linear = linear;
  SKR_TRY(skr_fe_emit(run, job, (skr_fe_request){{box.x0, box.y0}, box, colored, linear}));
  if (straight)
    SKR_TRY(skr_fe_append_copy(run, OP_UNPREMULTIPLY, NULL, 0));
  *image = made;
  return skr_fe_launch(run, (program_params){.planes = made.planes});
}

static skr_status find_block_max(skr_fe_run *run, const filter_planes *from,
                                 filter_planes *block_max) {
  SKR_TRY(skr_fe_take_planes(run, (from->width + 3) / 4, (from->height + 3) / 4, 2, block_max));
  const skr_minmax job = {.from = {run->heap, {from->offset, from->stride, 0}},
                          .element = MINMAX_FLOATS,
                          .width = from->width,
                          .height = from->height,
                          .to = run->heap,
                          .least = block_max->offset + block_max->plane_size,
                          .greatest = block_max->offset,
                          .stride = block_max->stride};
  return skr_block_minmax(run->context->device, &job);
}

// Whether the job can read its stored input in place. A tile or a displacement takes single pixels
// from an image of any size; the others need the window's edges to be the image's.
static bool serves_as_window(const skr_fe_outcome *input, const skr_fe *node, skr_rect window,
                             bool colored) {
  const skr_fe_image *image = &input->image;
  return input->kept && !image->packed && !image->reduced &&
         image->planes.count >= (colored ? 4 : 1) && (!colored || image->linear == node->linear) &&
         (node->kind == SKR_FE_TILE || node->kind == SKR_FE_DISPLACE ||
          (skr_rect_contains(image->box, window) && skr_rect_contains(window, image->box)));
}

// For the jobs that read their first input out of place.
static skr_status compute_window(skr_fe_run *run, const skr_fe_job *job, skr_fe_outcome *outcome) {
  const skr_fe *node = skr_fe_node_of(run->plan, job);
  const skr_convolution *convolution = node->kind == SKR_FE_CONVOLVE ? &node->convolution : NULL;
  // Of an empty window, one transparent pixel is as good as any number.
  const skr_rect corner = {job->need.x0, job->need.y0, job->need.x0 + 1, job->need.y0 + 1};
  const bool empty = skr_rect_empty(job->window);
  const bool colored = skr_fe_reads_color(run->plan, job, 0);
  const bool straight = convolution && convolution->preserve_alpha;
  const skr_fe_outcome *input = &run->outcomes[job->inputs[0]];
  if (!straight && serves_as_window(input, node, job->window, colored)) {
    outcome->image = input->image;
    outcome->image.planes.count = colored ? 4 : 1;
  } else {
    SKR_TRY(compute(run, empty ? SKR_FE_NO_JOB : job->inputs[0], empty ? corner : job->window,
                    colored, node->linear, straight, &outcome->image));
  }
  if (convolution && convolution->columns * convolution->rows >= WEIGHTS_WORTH_PEAKS)
    return find_block_max(run, &outcome->image.planes, &outcome->block_max);
  return SKR_OK;
}

static skr_status keep(skr_fe_run *run, uint32_t at) {
  const skr_fe_job *job = &run->plan->jobs.items[at];
  skr_fe_outcome *outcome = &run->outcomes[at];
  skr_fe_image image = outcome->image;
  if (!outcome->kept)
    SKR_TRY(compute(run, at, job->need, job->colored, skr_fe_node_of(run->plan, job)->linear, false,
                    &image));
  skr_fe_add_references(run, &image.planes, job->readers - 1);
  *outcome = (skr_fe_outcome){.kept = true, .size = 1, .depth = 1, .image = image};
  return SKR_OK;
}

static skr_status run_job(skr_fe_run *run, uint32_t at) {
  const skr_fe_job *job = &run->plan->jobs.items[at];
  skr_fe_outcome *outcome = &run->outcomes[at];
  const skr_fe_outcome *first = &run->outcomes[job->inputs[0]];
  const skr_fe_outcome *second = &run->outcomes[job->inputs[1]];
  switch (skr_fe_node_of(run->plan, job)->kind) {
  case SKR_FE_SOURCE:
  case SKR_FE_FRAGMENT:
    outcome->kept = true;
    SKR_TRY(draw(run, job, &outcome->image));
    break;
  case SKR_FE_BLUR:
  case SKR_FE_DILATE:
  case SKR_FE_ERODE:
    outcome->kept = true;
    if (skr_rect_empty(job->window))
      break;
    SKR_TRY(compute_window(run, job, outcome));
    SKR_TRY(skr_fe_run_separable(run, job, &outcome->image));
    break;
  case SKR_FE_TILE:
  case SKR_FE_DISPLACE:
  case SKR_FE_CONVOLVE:
  case SKR_FE_LIGHT:
    SKR_TRY(compute_window(run, job, outcome));
    outcome->size = 1 + second->size;
    outcome->depth = second->depth;
    break;
  case SKR_FE_COMPOSITE:
  case SKR_FE_BLEND:
  case SKR_FE_ARITHMETIC:
    outcome->size = 1 + first->size + second->size;
    outcome->depth = SKR_MAX(second->depth, 1 + first->depth);
    break;
  default:
    outcome->size = 1 + first->size;
    outcome->depth = first->depth;
  }
  const bool full = outcome->size >= MOST_FUSED_JOBS || outcome->depth >= FILTER_STACK_DEPTH;
  return outcome->kept || job->readers > 1 || full ? keep(run, at) : SKR_OK;
}

// Pixel (0, 0) of the target is the corner of `box`.
static skr_status write_result(skr_fe_run *run, skr_rect box, device_image target) {
  const uint32_t root = run->plan->root;
  const bool colored = run->plan->jobs.items[root].colored;
  SKR_TRY(skr_fe_emit(run, root, (skr_fe_request){{box.x0, box.y0}, box, colored, false}));
  return skr_fe_launch(run, (program_params){.pixels = target});
}

static skr_status write_warped(skr_fe_run *run, skr_affine to_grid, device_image target) {
  skr_fe_image upright;
  SKR_TRY(take_image(run, run->plan->jobs.items[run->plan->root].need, 1, &upright));
  SKR_TRY(write_result(run, upright.box, skr_fe_packed(upright.planes)));
  const skr_point corner = skr_map_point(to_grid, (skr_point){0.5, 0.5});
  const op_warp op = {skr_fe_packed(upright.planes),
                      {skr_fe_float(to_grid.a), skr_fe_float(to_grid.b), skr_fe_float(to_grid.c),
                       skr_fe_float(to_grid.d), skr_fe_float(corner.x - upright.box.x0),
                       skr_fe_float(corner.y - upright.box.y0)}};
  SKR_TRY(SKR_FE_APPEND(run, OP_WARP, op));
  return skr_fe_launch(run, (program_params){.pixels = target});
}

static skr_status run_jobs(skr_fe_run *run, skr_rect wanted, skr_affine to_grid,
                           const device_image *target) {
  const skr_fe_plan *plan = run->plan;
  run->outcomes[SKR_FE_NO_JOB].depth = 1;
  for (size_t node = 0; node < plan->filter->nodes.count; node++)
    for (uint32_t at = plan->facts[node].first_job; at; at = plan->jobs.items[at].next)
      SKR_TRY(run_job(run, at));
  return plan->root && !skr_fe_is_whole_shift(to_grid) ? write_warped(run, to_grid, *target)
                                                       : write_result(run, wanted, *target);
}

skr_status skr_fe_run_plan(const skr_fe_plan *plan, skr_rect wanted, skr_affine to_grid,
                           const device_image *target) {
  skr_fe_run run = {
      .plan = plan, .context = plan->source->context, .heap = &plan->source->heap->buffer};
  SKR_TRY(skr_enter_stage(run.context, SKR_STAGE_FILTER));
  run.outcomes = skr_alloc_zeroed(plan->env, plan->jobs.count, sizeof *run.outcomes);
  if (!run.outcomes)
    return skr_memory_failure(plan->env);
  const skr_status status = run_jobs(&run, wanted, to_grid, target);
  skr_fe_give_back_all(&run);
  skr_free(run.outcomes);
  skr_free(run.program.items);
  return status == SKR_OK ? skr_enter_stage(run.context, SKR_STAGE_HOST) : status;
}
