// Goes through a plan's jobs, inputs first, and decides for each whether to store or to fuse it.
//
// A result is stored if the renderer draws it, if it comes from the blur or morphology kernels, if
// it has several readers, or if its program would grow too long or too deep. For any other job
// nothing is launched yet: program.c emits its operations when its reader's program is written. The
// last launch writes the root job into the target.
//
// plan.h and execute.h define the terms.
#include "filter/execute.h"
#include "stages/image.h"

// Beyond this many fused jobs, decoding the program costs more than a store and a load.
enum { MAX_FUSED_JOBS = 32 };
// With this many weights or more, a convolution saves time by first finding where its input is
// empty.
enum { MIN_WEIGHTS_FOR_BLOCK_MAX = 25 };

static skr_status allocate_image(skr_filter_executor *executor, skr_rect box, uint32_t plane_count,
                                 skr_filter_image *image) {
  *image = (skr_filter_image){.box = box};
  return skr_filter_allocate_planes(executor, (uint32_t)(box.x1 - box.x0),
                                    (uint32_t)(box.y1 - box.y0), plane_count, &image->planes);
}

// Has the renderer draw SourceGraphic or the fragment of an feImage, as packed sRGB pixels.
static skr_status draw_source(skr_filter_executor *executor, const skr_filter_job *job,
                              skr_filter_image *image) {
  const skr_filter_plan *plan = executor->plan;
  const skr_filter_node *node = skr_filter_node_of(plan, job);
  skr_affine transform = skr_concat(skr_translation(-job->need.x0, -job->need.y0),
                                    skr_filter_grid_at(plan, job->level));
  const skr_fragment fragment = node->kind == SKR_PRIMITIVE_FRAGMENT ? node->fragment.id : 0;
  if (fragment)
    transform = skr_concat(transform, node->fragment.transform);
  SKR_TRY(allocate_image(executor, job->need, /*plane_count=*/1, image));
  image->packed = true;
  SKR_TRY(
      plan->source->draw(plan->source, fragment, transform, skr_filter_as_pixels(image->planes)));
  return skr_enter_stage(executor->context, SKR_STAGE_FILTER);
}

// Writes and launches the program that stores a job's pixels within `request.box` as float planes.
// The request's origin is set here.
static skr_status compute_image(skr_filter_executor *executor, uint32_t job_index,
                                skr_filter_request request, bool unpremultiply,
                                skr_filter_image *image) {
  request.origin = (skr_point){request.box.x0, request.box.y0};
  SKR_TRY(allocate_image(executor, request.box, request.colored ? 4 : 1, image));
  image->linear = request.linear;
  SKR_TRY(skr_filter_emit_job(executor, job_index, request));
  if (unpremultiply)
    SKR_TRY(skr_filter_append_op_copy(executor, OP_UNPREMULTIPLY, NULL, 0));
  return skr_filter_launch(executor, (program_params){.planes = image->planes});
}

// The kernel also writes each block's minimum, which goes to a second plane that nobody reads.
static skr_status find_block_max(skr_filter_executor *executor, const filter_planes *from,
                                 filter_planes *block_max) {
  SKR_TRY(skr_filter_allocate_planes(executor, (from->width + 3) / 4, (from->height + 3) / 4, 2,
                                     block_max));
  const skr_minmax job = {.from = {.buffer = executor->heap,
                                   .layout = {.offset = from->offset, .stride = from->stride}},
                          .element = MINMAX_FLOATS,
                          .width = from->width,
                          .height = from->height,
                          .to = executor->heap,
                          .least = block_max->offset + block_max->plane_size,
                          .greatest = block_max->offset,
                          .stride = block_max->stride};
  return skr_block_minmax(executor->context->device, &job);
}

// Whether a stored input can serve as a window with no copy. feTile and feDisplacementMap pick
// single pixels from an image of any size. The others need the image's edges to be the window's.
static bool can_read_in_place(const skr_filter_result *input, const skr_filter_node *node,
                              skr_filter_request window) {
  const skr_filter_image *image = &input->image;
  const bool has_channels = window.colored
                                ? image->planes.count == 4 && image->linear == window.linear
                                : image->planes.count > 0;
  return input->stored && !image->packed && !skr_filter_is_downsampled(image) && has_channels &&
         (node->kind == SKR_PRIMITIVE_TILE || node->kind == SKR_PRIMITIVE_DISPLACE ||
          (skr_rect_contains(image->box, window.box) && skr_rect_contains(window.box, image->box)));
}

// Sets `result->image` to the job's window, in the job's colour space. If the input is read in
// place, the window takes over this reader's reference to it.
static skr_status prepare_window(skr_filter_executor *executor, const skr_filter_job *job,
                                 skr_filter_result *result) {
  const skr_filter_node *node = skr_filter_node_of(executor->plan, job);
  const skr_convolution *convolution =
      node->kind == SKR_PRIMITIVE_CONVOLVE ? &node->convolution : NULL;
  const bool unpremultiply = convolution && convolution->preserve_alpha;
  const skr_filter_result *input = &executor->results[job->inputs[0]];
  // An empty window means a transparent input. The kernel still needs an image: one pixel will do.
  const skr_filter_request request = {.box = skr_rect_empty(job->window) ? (skr_rect){0, 0, 1, 1}
                                                                         : job->window,
                                      .colored = skr_filter_reads_color(executor->plan, job, 0),
                                      .linear = node->linear};
  if (!unpremultiply && can_read_in_place(input, node, request)) {
    result->image = input->image;
    result->image.planes.count = request.colored ? 4 : 1;
  } else {
    SKR_TRY(compute_image(executor, job->inputs[0], request, unpremultiply, &result->image));
  }
  if (convolution && convolution->columns * convolution->rows >= MIN_WEIGHTS_FOR_BLOCK_MAX)
    return find_block_max(executor, &result->image.planes, &result->block_max);
  return SKR_OK;
}

// Computes the job's image unless it has one, and gives each of its readers a reference to that.
static skr_status store_result(skr_filter_executor *executor, uint32_t job_index) {
  const skr_filter_job *job = &executor->plan->jobs.items[job_index];
  skr_filter_result *result = &executor->results[job_index];
  skr_filter_image image = result->image;
  const skr_filter_request request = {.box = job->need,
                                      .colored = job->colored,
                                      .linear = skr_filter_node_of(executor->plan, job)->linear};
  if (!result->stored)
    SKR_TRY(compute_image(executor, job_index, request, /*unpremultiply=*/false, &image));
  skr_filter_add_references(executor, &image.planes, job->readers - 1);
  // From now on a reader fetches it with a single load.
  *result = (skr_filter_result){.stored = true, .op_count = 1, .stack_depth = 1, .image = image};
  return SKR_OK;
}

// Launches whatever the job cannot leave to its reader, and works out how large a program it would
// be if fused. A job that combines two inputs keeps the second on the stack while it computes the
// first.
static skr_status execute_job(skr_filter_executor *executor, uint32_t job_index) {
  const skr_filter_job *job = &executor->plan->jobs.items[job_index];
  skr_filter_result *result = &executor->results[job_index];
  const skr_filter_result *first = &executor->results[job->inputs[0]];
  const skr_filter_result *second = &executor->results[job->inputs[1]];
  switch (skr_filter_node_of(executor->plan, job)->kind) {
  case SKR_PRIMITIVE_SOURCE:
  case SKR_PRIMITIVE_FRAGMENT:
    result->stored = true;
    SKR_TRY(draw_source(executor, job, &result->image));
    break;
  case SKR_PRIMITIVE_BLUR:
  case SKR_PRIMITIVE_DILATE:
  case SKR_PRIMITIVE_ERODE:
    result->stored = true;
    if (skr_rect_empty(job->window))
      break; // the image has no planes, and so is transparent
    SKR_TRY(prepare_window(executor, job, result));
    SKR_TRY(skr_filter_run_separable(executor, job, &result->image));
    break;
  case SKR_PRIMITIVE_TILE:
  case SKR_PRIMITIVE_DISPLACE:
  case SKR_PRIMITIVE_CONVOLVE:
  case SKR_PRIMITIVE_LIGHT:
    SKR_TRY(prepare_window(executor, job, result));
    result->op_count = 1 + second->op_count;
    result->stack_depth = second->stack_depth;
    break;
  case SKR_PRIMITIVE_COMPOSITE:
  case SKR_PRIMITIVE_BLEND:
  case SKR_PRIMITIVE_ARITHMETIC:
    result->op_count = 1 + first->op_count + second->op_count;
    result->stack_depth = SKR_MAX(second->stack_depth, 1 + first->stack_depth);
    break;
  default: // at most one input, read pixel for pixel
    result->op_count = 1 + first->op_count;
    result->stack_depth = first->stack_depth;
  }
  const bool too_large =
      result->op_count >= MAX_FUSED_JOBS || result->stack_depth >= FILTER_STACK_DEPTH;
  return result->stored || job->readers > 1 || too_large ? store_result(executor, job_index)
                                                         : SKR_OK;
}

// Writes the filter's result as packed sRGB pixels, with the corner of `box` at (0, 0) of the
// target.
static skr_status write_result(skr_filter_executor *executor, skr_rect box, device_image target) {
  const uint32_t root = executor->plan->root;
  const skr_filter_request request = {.origin = {box.x0, box.y0},
                                      .box = box,
                                      .colored = executor->plan->jobs.items[root].colored,
                                      .linear = false};
  SKR_TRY(skr_filter_emit_job(executor, root, request));
  return skr_filter_launch(executor, (program_params){.pixels = target});
}

// For a rotated or skewed filter: stores the result upright, and resamples that into the target.
static skr_status write_warped(skr_filter_executor *executor, skr_affine to_grid,
                               device_image target) {
  skr_filter_image upright;
  SKR_TRY(allocate_image(executor, executor->plan->jobs.items[executor->plan->root].need,
                         /*plane_count=*/1, &upright));
  SKR_TRY(write_result(executor, upright.box, skr_filter_as_pixels(upright.planes)));
  const skr_point corner = skr_map_point(to_grid, (skr_point){0.5, 0.5});
  const op_warp op = {.image = skr_filter_as_pixels(upright.planes),
                      .matrix = {skr_kernel_float(to_grid.a), skr_kernel_float(to_grid.b),
                                 skr_kernel_float(to_grid.c), skr_kernel_float(to_grid.d),
                                 skr_kernel_float(corner.x - upright.box.x0),
                                 skr_kernel_float(corner.y - upright.box.y0)}};
  SKR_TRY(SKR_APPEND_OP(executor, OP_WARP, op));
  return skr_filter_launch(executor, (program_params){.pixels = target});
}

static skr_status execute_jobs(skr_filter_executor *executor, skr_rect wanted, skr_affine to_grid,
                               const device_image *target) {
  const skr_filter_plan *plan = executor->plan;
  executor->results[SKR_TRANSPARENT_JOB].stack_depth = 1;
  for (size_t node = 0; node < plan->filter->nodes.count; node++)
    for (uint32_t at = plan->info[node].first_job; at; at = plan->jobs.items[at].next)
      SKR_TRY(execute_job(executor, at));
  return plan->root && !skr_filter_is_whole_shift(to_grid)
             ? write_warped(executor, to_grid, *target)
             : write_result(executor, wanted, *target);
}

skr_status skr_filter_execute(const skr_filter_plan *plan, skr_rect wanted, skr_affine to_grid,
                              const device_image *target) {
  skr_filter_executor executor = {
      .plan = plan, .context = plan->source->context, .heap = &plan->source->heap->buffer};
  SKR_TRY(skr_enter_stage(executor.context, SKR_STAGE_FILTER));
  executor.results = skr_alloc_zeroed(plan->env, plan->jobs.count, sizeof *executor.results);
  if (!executor.results)
    return skr_memory_failure(plan->env);
  const skr_status status = execute_jobs(&executor, wanted, to_grid, target);
  skr_filter_free_all(&executor);
  skr_free(executor.results);
  skr_free(executor.program.items);
  return status == SKR_OK ? skr_enter_stage(executor.context, SKR_STAGE_HOST) : status;
}
