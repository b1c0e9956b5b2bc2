// The backward half of a plan: from the pixels that are wanted to those that each node must make.
#include "filter/plan.h"
#include "stages/filter.h"

// Beyond this many jobs, a node serves new readers from one that it has, however far away they are.
enum { MOST_JOBS_OF_NODE = 8 };
// A box that is this many times smaller than another costs little to compute a second time.
enum { MAX_SHARED_AREA_RATIO = 16 };
// Units of work, about nanoseconds, to plan one node and write its operation.
enum { NODE_WORK = 150 };

static bool matrix_reads_color(const double *matrix, bool colored) {
  for (int i = colored ? 0 : 15; i < 20; i++)
    if (i % 5 < 3 && matrix[i] != 0)
      return true;
  return false;
}

bool skr_fe_reads_color(const skr_fe_plan *plan, const skr_fe_job *job, int slot) {
  const skr_fe *node = skr_fe_node_of(plan, job);
  if (plan->facts[node->inputs[slot]].black || node->kind == SKR_FE_LIGHT)
    return false;
  if (node->kind == SKR_FE_MATRIX)
    return matrix_reads_color(node->matrix, job->colored);
  if (node->kind == SKR_FE_DISPLACE && slot == 1)
    return node->displace.x != SKR_CHANNEL_ALPHA || node->displace.y != SKR_CHANNEL_ALPHA;
  if (node->kind == SKR_FE_COMPOSITE && slot == 1)
    return job->colored && node->operation != SKR_COMPOSITE_IN &&
           node->operation != SKR_COMPOSITE_OUT;
  return job->colored;
}

// A shared result is stored. That does not pay for a flood or an offset, which cost less to repeat,
// nor for the sake of a reader that needs only a small part of a result that could be fused.
static bool worth_sharing(const skr_fe *node, skr_rect a, skr_rect b) {
  const bool always_stored = node->kind == SKR_FE_SOURCE || node->kind == SKR_FE_FRAGMENT ||
                             node->kind == SKR_FE_BLUR || node->kind == SKR_FE_DILATE ||
                             node->kind == SKR_FE_ERODE;
  const double ratio = skr_fe_area(a) / skr_fe_area(b);
  return node->kind != SKR_FE_FLOOD && node->kind != SKR_FE_OFFSET &&
         (always_stored || skr_max(ratio, 1 / ratio) <= MAX_SHARED_AREA_RATIO) &&
         skr_fe_area(skr_rect_union(a, b)) <= 2 * (skr_fe_area(a) + skr_fe_area(b));
}

// Finds or makes the job that gives a reader the pixels of a node within `box`.
static skr_status ask(skr_fe_plan *plan, uint32_t node_at, const int level[2], skr_rect box,
                      bool colored, uint32_t *found) {
  const skr_fe *node = &plan->filter->nodes.items[node_at];
  skr_fe_facts *facts = &plan->facts[node_at];
  box = skr_rect_intersect(box, skr_fe_coarsen(facts->extent, level[0], level[1]));
  box = skr_rect_intersect(box, skr_fe_pixels_of(plan, level, node->region));
  *found = SKR_FE_NO_JOB;
  if (skr_rect_empty(box))
    return SKR_OK;
  for (uint32_t at = facts->first_job; at && !*found; at = plan->jobs.items[at].next) {
    const skr_fe_job *job = &plan->jobs.items[at];
    if (job->level[0] == level[0] && job->level[1] == level[1] &&
        (facts->job_count >= MOST_JOBS_OF_NODE || worth_sharing(node, job->need, box)))
      *found = at;
  }
  if (!*found) {
    const skr_fe_job job = {node_at, facts->first_job, {level[0], level[1]}, .need = SKR_NO_RECT};
    SKR_TRY(skr_array_push(plan->env, &plan->jobs, job));
    *found = facts->first_job = (uint32_t)plan->jobs.count - 1;
    facts->job_count++;
  }
  skr_fe_job *job = &plan->jobs.items[*found];
  plan->live += skr_fe_area(skr_rect_union(job->need, box)) - skr_fe_area(job->need);
  plan->most_live = skr_max(plan->most_live, plan->live);
  job->need = skr_rect_union(job->need, box);
  job->colored |= colored;
  job->readers++;
  return SKR_OK;
}

// Narrows a tile's span on one axis, if the needed span lies within one copy of it.
static void narrow_tile(double *from, double *to, double need_from, double need_to) {
  const double shift = floor((need_from - *from) / (*to - *from)) * (*to - *from);
  if (need_to - shift <= *to) {
    *from = need_from - shift;
    *to = need_to - shift;
  }
}

static skr_rect tile_window(const skr_fe_plan *plan, const skr_fe_job *job) {
  skr_rect tile = skr_fe_tile_of(plan, job);
  if (!skr_rect_empty(tile)) {
    narrow_tile(&tile.x0, &tile.x1, job->need.x0, job->need.x1);
    narrow_tile(&tile.y0, &tile.y1, job->need.y0, job->need.y1);
  }
  return tile;
}

// Where this window has the region's edge, the kernel applies the edge mode.
static skr_rect neighbourhood(const skr_fe_plan *plan, const skr_fe_job *job) {
  const skr_fe *node = skr_fe_node_of(plan, job);
  const skr_rect region = skr_fe_pixels_of(plan, job->level, node->region);
  if (node->kind == SKR_FE_LIGHT)
    return skr_rect_intersect(skr_rect_grow(job->need, 1, 1), region);
  const skr_convolution *c = &node->convolution;
  skr_rect window = skr_fe_shift(job->need, -(double)c->target_x, -(double)c->target_y);
  window.x1 += c->columns - 1;
  window.y1 += c->rows - 1;
  if (c->edge_mode == SKR_EDGE_NONE)
    return window;
  if (c->edge_mode == SKR_EDGE_WRAP)
    window = skr_rect_grow(window, window.x0 < region.x0 || window.x1 > region.x1 ? INFINITY : 0,
                           window.y0 < region.y0 || window.y1 > region.y1 ? INFINITY : 0);
  return skr_rect_intersect(window, region);
}

// The pixels of the first input that the job reads, and their level.
static skr_rect window_of(const skr_fe_plan *plan, const skr_fe_job *job, int level[2]) {
  const skr_fe *node = skr_fe_node_of(plan, job);
  switch (node->kind) {
  case SKR_FE_OFFSET: {
    const skr_point offset = skr_fe_offset_of(plan, level, node);
    return skr_fe_shift(job->need, -offset.x, -offset.y);
  }
  case SKR_FE_TILE:
    return tile_window(plan, job);
  case SKR_FE_DISPLACE: {
    const skr_affine grid = skr_fe_grid_at(plan, level);
    const int coarser[2] = {skr_fe_axis_of(plan, level, node, 0).coarser,
                            skr_fe_axis_of(plan, level, node, 1).coarser};
    level[0] += coarser[0];
    level[1] += coarser[1];
    return skr_fe_coarsen(skr_rect_grow(job->need, ceil(fabs(node->displace.scale.x) * grid.a / 2),
                                        ceil(fabs(node->displace.scale.y) * grid.d / 2)),
                          coarser[0], coarser[1]);
  }
  case SKR_FE_CONVOLVE:
  case SKR_FE_LIGHT:
    return neighbourhood(plan, job);
  case SKR_FE_BLUR:
  case SKR_FE_DILATE:
  case SKR_FE_ERODE: {
    const skr_fe_axis axes[2] = {skr_fe_axis_of(plan, level, node, 0),
                                 skr_fe_axis_of(plan, level, node, 1)};
    level[0] += axes[0].coarser;
    level[1] += axes[1].coarser;
    const skr_rect samples = skr_fe_samples_for(axes, job->need);
    return skr_rect_grow(skr_fe_coarsen(samples, -axes[0].thinning, -axes[1].thinning),
                         axes[0].reach, axes[1].reach);
  }
  default:
    return job->need;
  }
}

// Rows are padded, and a transpose makes rows of columns.
static void note_image(skr_fe_plan *plan, skr_rect box) {
  if (skr_rect_empty(box))
    return;
  const skr_point size = {skr_max(box.x1 - box.x0, FILTER_ROW_ALIGNMENT),
                          skr_max(box.y1 - box.y0, FILTER_ROW_ALIGNMENT)};
  if (size.x * size.y > plan->largest.x * plan->largest.y)
    plan->largest = size;
  plan->longest = (skr_point){skr_max(plan->longest.x, size.x), skr_max(plan->longest.y, size.y)};
}

// Asking may move the jobs, so this works on a copy.
static skr_status ask_for_inputs(skr_fe_plan *plan, uint32_t at) {
  skr_fe_job job = plan->jobs.items[at];
  const skr_fe *node = skr_fe_node_of(plan, &job);
  int level[2] = {job.level[0], job.level[1]};
  plan->live -= skr_fe_area(job.need);
  job.window = window_of(plan, &job, level);
  SKR_TRY(ask(plan, node->inputs[0], level, job.window, skr_fe_reads_color(plan, &job, 0),
              &job.inputs[0]));
  SKR_TRY(ask(plan, node->inputs[1], job.level, job.need, skr_fe_reads_color(plan, &job, 1),
              &job.inputs[1]));
  if (node->kind != SKR_FE_CONVOLVE && node->kind != SKR_FE_LIGHT)
    job.window = skr_rect_intersect(job.window, plan->jobs.items[job.inputs[0]].need);
  note_image(plan, job.need);
  note_image(plan, job.window);
  plan->jobs.items[at] = job;
  return SKR_OK;
}

skr_status skr_fe_make_jobs(skr_fe_plan *plan, skr_rect wanted) {
  const uint32_t last = (uint32_t)plan->filter->nodes.count - 1;
  for (uint32_t node = 0; node <= last; node++)
    plan->facts[node].first_job = plan->facts[node].job_count = 0;
  plan->jobs.count = 0;
  plan->largest = plan->longest = (skr_point){0, 0};
  plan->live = plan->most_live = 0;
  SKR_TRY(skr_check_clock(plan->env));
  SKR_TRY(skr_count_filter_work(plan->source->context, (double)last * NODE_WORK));
  SKR_TRY(skr_array_push(plan->env, &plan->jobs, (skr_fe_job){.need = SKR_NO_RECT}));
  SKR_TRY(ask(plan, last, (const int[2]){0, 0}, wanted, !plan->facts[last].black, &plan->root));
  for (uint32_t node = last; node > 0; node--)
    for (uint32_t at = plan->facts[node].first_job; at; at = plan->jobs.items[at].next)
      SKR_TRY(ask_for_inputs(plan, at));
  return SKR_OK;
}
