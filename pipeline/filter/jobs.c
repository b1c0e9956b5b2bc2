// The backward sweep of planning: from the pixels that are wanted to those that each node must
// make.
//
// The nodes are visited last to first, so all readers of a job have made their requests by the time
// the job makes its own. A node that nobody requests gets no job, and never runs.
//
// plan.h defines the terms.
#include "filter/plan.h"
#include "stages/filter.h"

// A node with this many jobs serves each new reader from one of them, however far away it is.
// Otherwise the number of jobs could double with each primitive.
enum { MAX_JOBS_PER_NODE = 8 };
// A box that is this many times smaller than another costs little to compute a second time.
enum { MAX_SHARED_AREA_RATIO = 16 };
// Units of work, about nanoseconds, to plan one node and write its operation.
enum { NODE_WORK = 150 };

static bool is_separable(const skr_filter_node *node) {
  return node->kind == SKR_PRIMITIVE_BLUR || node->kind == SKR_PRIMITIVE_DILATE ||
         node->kind == SKR_PRIMITIVE_ERODE;
}

// These kernels treat the edge of their window as the edge of the image, and extend it.
static bool has_edge_mode(const skr_filter_node *node) {
  return node->kind == SKR_PRIMITIVE_CONVOLVE || node->kind == SKR_PRIMITIVE_LIGHT;
}

// Looks at the first three columns: of all rows, or of the alpha row alone if the result's colour
// is not read.
static bool matrix_reads_color(const double *matrix, bool colored) {
  for (int i = colored ? 0 : 15; i < 20; i++)
    if (i % 5 < 3 && matrix[i] != 0)
      return true;
  return false;
}

bool skr_filter_reads_color(const skr_filter_plan *plan, const skr_filter_job *job, int slot) {
  const skr_filter_node *node = skr_filter_node_of(plan, job);
  if (plan->info[node->inputs[slot]].is_black || node->kind == SKR_PRIMITIVE_LIGHT)
    return false;
  if (node->kind == SKR_PRIMITIVE_MATRIX)
    return matrix_reads_color(node->matrix, job->colored);
  if (node->kind == SKR_PRIMITIVE_DISPLACE && slot == 1)
    return node->displace.x != SKR_CHANNEL_ALPHA || node->displace.y != SKR_CHANNEL_ALPHA;
  if (node->kind == SKR_PRIMITIVE_COMPOSITE && slot == 1)
    return job->colored && node->operation != SKR_COMPOSITE_IN &&
           node->operation != SKR_COMPOSITE_OUT;
  return job->colored;
}

// Whether one job should serve the boxes `a` and `b`, which means storing its result for their
// union. A flood or an offset is cheaper to repeat. So is a small box, if the large one could
// otherwise be fused into its reader. Boxes far apart would make the union mostly waste.
static bool worth_sharing(const skr_filter_node *node, skr_rect a, skr_rect b) {
  const bool always_stored = node->kind == SKR_PRIMITIVE_SOURCE ||
                             node->kind == SKR_PRIMITIVE_FRAGMENT || is_separable(node);
  const double ratio = skr_filter_box_area(a) / skr_filter_box_area(b);
  return node->kind != SKR_PRIMITIVE_FLOOD && node->kind != SKR_PRIMITIVE_OFFSET &&
         (always_stored || skr_max(ratio, 1 / ratio) <= MAX_SHARED_AREA_RATIO) &&
         skr_filter_box_area(skr_rect_union(a, b)) <=
             2 * (skr_filter_box_area(a) + skr_filter_box_area(b));
}

// Finds or creates the job that gives a reader the pixels of a node within `box`, and grows that
// job's need to cover them. `*found` is SKR_TRANSPARENT_JOB if the node is transparent there.
static skr_status request_pixels(skr_filter_plan *plan, uint32_t node_index, const int level[2],
                                 skr_rect box, bool colored, uint32_t *found) {
  const skr_filter_node *node = &plan->filter->nodes.items[node_index];
  skr_filter_node_info *info = &plan->info[node_index];
  box = skr_rect_intersect(box, skr_filter_raise_level(info->extent, level[0], level[1]));
  box = skr_rect_intersect(box, skr_filter_region_pixels(plan, level, node->region));
  *found = SKR_TRANSPARENT_JOB;
  if (skr_rect_empty(box))
    return SKR_OK;
  for (uint32_t at = info->first_job; at && !*found; at = plan->jobs.items[at].next) {
    const skr_filter_job *job = &plan->jobs.items[at];
    if (job->level[0] == level[0] && job->level[1] == level[1] &&
        (info->job_count >= MAX_JOBS_PER_NODE || worth_sharing(node, job->need, box)))
      *found = at;
  }
  if (!*found) {
    const skr_filter_job job = {.node = node_index,
                                .next = info->first_job,
                                .level = {level[0], level[1]},
                                .need = SKR_NO_RECT};
    SKR_TRY(skr_array_push(plan->env, &plan->jobs, job));
    *found = info->first_job = (uint32_t)plan->jobs.count - 1;
    info->job_count++;
  }
  skr_filter_job *job = &plan->jobs.items[*found];
  plan->live_area +=
      skr_filter_box_area(skr_rect_union(job->need, box)) - skr_filter_box_area(job->need);
  plan->max_live_area = skr_max(plan->max_live_area, plan->live_area);
  job->need = skr_rect_union(job->need, box);
  job->colored |= colored;
  job->readers++;
  return SKR_OK;
}

// On one axis, shrinks the tile to the part that is needed, if the need lies within one copy of the
// tile.
static void narrow_tile(double *from, double *to, double need_from, double need_to) {
  const double shift = floor((need_from - *from) / (*to - *from)) * (*to - *from);
  if (need_to - shift <= *to) {
    *from = need_from - shift;
    *to = need_to - shift;
  }
}

static skr_rect tile_window(const skr_filter_plan *plan, const skr_filter_job *job) {
  skr_rect tile = skr_filter_tile_pixels(plan, job);
  if (!skr_rect_empty(tile)) {
    narrow_tile(&tile.x0, &tile.x1, job->need.x0, job->need.x1);
    narrow_tile(&tile.y0, &tile.y1, job->need.y0, job->need.y1);
  }
  return tile;
}

// The need, grown by the neighbours that a convolution or a surface normal reads. The window stops
// at the subregion, so that the kernel applies the edge mode there. If wrapping crosses an edge,
// the window spans the whole subregion on that axis.
static skr_rect neighborhood_window(const skr_filter_plan *plan, const skr_filter_job *job) {
  const skr_filter_node *node = skr_filter_node_of(plan, job);
  const skr_rect region = skr_filter_region_pixels(plan, job->level, node->region);
  if (node->kind == SKR_PRIMITIVE_LIGHT)
    return skr_rect_intersect(skr_rect_grow(job->need, 1, 1), region);
  const skr_convolution *c = &node->convolution;
  skr_rect window = skr_filter_shift_box(job->need, -(double)c->target_x, -(double)c->target_y);
  window.x1 += c->columns - 1;
  window.y1 += c->rows - 1;
  if (c->edge_mode == SKR_EDGE_NONE)
    return window;
  if (c->edge_mode == SKR_EDGE_WRAP)
    window = skr_rect_grow(window, window.x0 < region.x0 || window.x1 > region.x1 ? INFINITY : 0,
                           window.y0 < region.y0 || window.y1 > region.y1 ? INFINITY : 0);
  return skr_rect_intersect(window, region);
}

// Sets the job's window, and its axes if its kind has any.
static void choose_window(const skr_filter_plan *plan, skr_filter_job *job) {
  const skr_filter_node *node = skr_filter_node_of(plan, job);
  skr_filter_axis *axes = job->axes;
  for (int i = 0; i < 2 && (is_separable(node) || node->kind == SKR_PRIMITIVE_DISPLACE); i++)
    axes[i] = skr_filter_choose_axis(plan, job, i);
  if (is_separable(node)) {
    const skr_rect under_samples = skr_filter_raise_level(skr_filter_samples_of(job),
                                                          -axes[0].decimation, -axes[1].decimation);
    job->window = skr_rect_grow(under_samples, axes[0].radius, axes[1].radius);
  } else if (node->kind == SKR_PRIMITIVE_DISPLACE) {
    job->window =
        skr_filter_raise_level(skr_filter_grow_by_displacement(plan, job->level, node, job->need),
                               axes[0].input_levels, axes[1].input_levels);
  } else if (node->kind == SKR_PRIMITIVE_OFFSET) {
    const skr_point offset = skr_filter_offset_pixels(plan, job->level, node);
    job->window = skr_filter_shift_box(job->need, -offset.x, -offset.y);
  } else if (node->kind == SKR_PRIMITIVE_TILE) {
    job->window = tile_window(plan, job);
  } else {
    job->window = has_edge_mode(node) ? neighborhood_window(plan, job) : job->need;
  }
}

// Each side counts as at least one padded row, because a transpose turns columns into rows.
static void record_image_size(skr_filter_plan *plan, skr_rect box) {
  if (skr_rect_empty(box))
    return;
  const skr_point size = {skr_max(box.x1 - box.x0, FILTER_ROW_ALIGNMENT),
                          skr_max(box.y1 - box.y0, FILTER_ROW_ALIGNMENT)};
  if (size.x * size.y > plan->largest.x * plan->largest.y)
    plan->largest = size;
  plan->longest = (skr_point){skr_max(plan->longest.x, size.x), skr_max(plan->longest.y, size.y)};
}

// A request may reallocate the array of jobs, so this works on a copy of the job.
static skr_status request_inputs(skr_filter_plan *plan, uint32_t at) {
  skr_filter_job job = plan->jobs.items[at];
  const skr_filter_node *node = skr_filter_node_of(plan, &job);
  plan->live_area -= skr_filter_box_area(job.need);
  choose_window(plan, &job);
  const int level[2] = {job.level[0] + job.axes[0].input_levels,
                        job.level[1] + job.axes[1].input_levels};
  SKR_TRY(request_pixels(plan, node->inputs[0], level, job.window,
                         skr_filter_reads_color(plan, &job, 0), &job.inputs[0]));
  SKR_TRY(request_pixels(plan, node->inputs[1], job.level, job.need,
                         skr_filter_reads_color(plan, &job, 1), &job.inputs[1]));
  // Other kernels take all beyond the window as transparent, so it can shrink to what the input
  // has.
  if (!has_edge_mode(node))
    job.window = skr_rect_intersect(job.window, plan->jobs.items[job.inputs[0]].need);
  record_image_size(plan, job.need);
  record_image_size(plan, job.window);
  plan->jobs.items[at] = job;
  return SKR_OK;
}

skr_status skr_filter_plan_jobs(skr_filter_plan *plan, skr_rect wanted) {
  const uint32_t last = (uint32_t)plan->filter->nodes.count - 1;
  for (uint32_t node = 0; node <= last; node++)
    plan->info[node].first_job = plan->info[node].job_count = 0;
  plan->jobs.count = 0;
  plan->largest = plan->longest = (skr_point){0, 0};
  plan->live_area = plan->max_live_area = 0;
  SKR_TRY(skr_check_clock(plan->env));
  SKR_TRY(skr_count_filter_work(plan->source->context, (double)last * NODE_WORK));
  SKR_TRY(skr_array_push(plan->env, &plan->jobs, (skr_filter_job){.need = SKR_NO_RECT}));
  SKR_TRY(request_pixels(plan, last, (const int[2]){0, 0}, wanted, !plan->info[last].is_black,
                         &plan->root));
  for (uint32_t node = last; node > 0; node--)
    for (uint32_t at = plan->info[node].first_job; at; at = plan->jobs.items[at].next)
      SKR_TRY(request_inputs(plan, at));
  return SKR_OK;
}
