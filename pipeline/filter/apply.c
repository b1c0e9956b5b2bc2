// Applies a filter: chooses its pixel grid, lowers the resolution if the cost would be out of all
// proportion, and then plans and executes it in chunks of bounded size.
//
// A filter always runs upright, along the axes of its user space. If the element is rotated or
// skewed, the result is resampled at the end, so the caller always gets pixels of its own pass.
#include "filter/execute.h"

// The size of a chunk, in pixels of its plan's images. On a CPU, chunks are kept small enough for
// the caches. On a GPU, or where each chunk has a high fixed cost, they are only kept from
// exhausting memory.
#define CACHED_CHUNK_AREA 3e5
#define LARGE_CHUNK_AREA 16e6
// The halves of a chunk both compute the margin between them. A chunk is split only if that
// multiplies the work by less than this. A chunk with a large working set accepts more.
#define MAX_SPLIT_OVERHEAD 1.3
#define MAX_LARGE_SPLIT_OVERHEAD 1.6
#define LARGE_WORKING_SET (LARGE_CHUNK_AREA / 8)
// A shorter chunk is never split: its halves would be little more than padding.
#define MIN_SPLIT_LENGTH (4 * FILTER_ROW_ALIGNMENT)

// The whole filter drops to a lower resolution if one of its images would have a longer side than
// this, or more area than the visible result justifies. Only a filter that reads pixels from
// thousands away reaches these limits.
#define MAX_IMAGE_SIDE 1e5
// An image may have four times the area of the result, and an allowance on top: a square whose side
// is MAX_MARGINS longer than the wanted box, but at most MAX_EXTRA_AREA. The widest blur that reads
// its input at full resolution has margins of 3,072 in all.
#define MAX_MARGINS 3200.0
#define MAX_EXTRA_AREA 24e6
// Under an extreme skew the upright result is far larger than what is visible. It justifies large
// images only up to this factor.
#define MAX_RESULT_OVERDRAW 1e3

// The upright box around rotated or skewed pixels holds more pixels than they do, and the factors
// of nested filters multiply. Beyond this factor, a large filter drops to a lower resolution.
#define MAX_OVERDRAW 16.0

// A translation is split into whole pixels and a fraction, after adding this. Whole translations
// are common, and without it a rounding error could anchor two bands at different pixels.
#define ANCHOR_BIAS 0.013

// Beyond this scale, boxes on the grid could overflow, and a double could not place a pixel anyway.
#define MAX_SCALE 1e100

// Factors `m`, the transform from user space to the pass, into the grid and a rest. The grid takes
// the scale along each axis of user space. If the rest is only quarter turns and flips, the grid
// also takes the fraction of the translation, so that its pixels coincide with those of the pass
// and the result is not blurred by resampling. `to_grid` is the inverse of the rest.
static void choose_grid(skr_affine m, skr_affine *grid, skr_affine *to_grid) {
  const double sx = hypot(m.a, m.b), sy = hypot(m.c, m.d);
  skr_affine rest = {m.a / sx, m.b / sx, m.c / sy, m.d / sy, m.e, m.f};
  *grid = skr_scaling(sx, sy);
  // Each axis maps onto one axis of the pass, and the two do not map onto the same one.
  if (fabs(rest.a * rest.b) + fabs(rest.c * rest.d) < 1e-9 &&
      fabs(rest.a * rest.d - rest.b * rest.c) > 0.5) {
    rest = (skr_affine){round(rest.a),
                        round(rest.b),
                        round(rest.c),
                        round(rest.d),
                        floor(m.e + ANCHOR_BIAS),
                        floor(m.f + ANCHOR_BIAS)};
    grid->e = rest.a * (m.e - rest.e) + rest.b * (m.f - rest.f);
    grid->f = rest.c * (m.e - rest.e) + rest.d * (m.f - rest.f);
  }
  *to_grid = (skr_affine){0};
  skr_invert(rest, to_grid);
}

// The pixels that a box touches under a transform. If that resamples, bilinear filtering touches
// one more on each side.
static skr_rect covering_pixels(skr_affine transform, skr_rect box) {
  const skr_rect mapped = skr_map_rect(transform, box);
  return skr_filter_is_whole_shift(transform) ? mapped
                                              : skr_rect_round_out(skr_rect_grow(mapped, 1, 1));
}

// The state of one call of skr_filter_apply().
typedef struct application {
  skr_filter_plan plan;
  skr_affine to_grid; // from the pixels of the pass
  double chunk_area;  // a chunk with a larger working set may be split
  skr_rect box;       // the pixels of the pass that `image` holds
  device_image image; // the result
} application;

// Splits the longer side, at a multiple of the row alignment so that no padding is wasted.
static void halve(skr_rect chunk, skr_rect halves[2]) {
  const double width = chunk.x1 - chunk.x0, height = chunk.y1 - chunk.y0;
  const double half =
      ceil(skr_max(width, height) / 2 / FILTER_ROW_ALIGNMENT) * FILTER_ROW_ALIGNMENT;
  halves[0] = halves[1] = chunk;
  if (width > height)
    halves[0].x1 = halves[1].x0 = chunk.x0 + half;
  else
    halves[0].y1 = halves[1].y0 = chunk.y0 + half;
}

// The memory that a plan needs at once, as the area of one image. Nearly every plan holds up to
// four images, so the live area counts only beyond that.
static double working_set(const skr_filter_plan *plan) {
  return skr_max(plan->largest.x * plan->largest.y, plan->max_live_area / 4);
}

// Decides whether to split the chunk, by planning it whole and in halves. If not, it leaves the
// plan of the whole chunk.
static skr_status plan_chunk(application *self, skr_rect chunk, bool *split) {
  skr_filter_plan *plan = &self->plan;
  const skr_rect wanted = covering_pixels(self->to_grid, chunk);
  SKR_TRY(skr_filter_plan_jobs(plan, wanted));
  const double whole = working_set(plan);
  *split = whole > self->chunk_area &&
           skr_max(chunk.x1 - chunk.x0, chunk.y1 - chunk.y0) >= MIN_SPLIT_LENGTH;
  if (!*split)
    return SKR_OK;
  skr_rect halves[2];
  halve(chunk, halves);
  double both = 0;
  for (int i = 0; i < 2; i++) {
    SKR_TRY(skr_filter_plan_jobs(plan, covering_pixels(self->to_grid, halves[i])));
    both += working_set(plan);
  }
  *split =
      both < (whole > LARGE_WORKING_SET ? MAX_LARGE_SPLIT_OVERHEAD : MAX_SPLIT_OVERHEAD) * whole;
  return *split ? SKR_OK : skr_filter_plan_jobs(plan, wanted);
}

static skr_status filter_chunk(application *self, skr_rect chunk) {
  bool split = false;
  SKR_TRY(plan_chunk(self, chunk, &split));
  if (split) {
    skr_rect halves[2];
    halve(chunk, halves);
    SKR_TRY(filter_chunk(self, halves[0]));
    return filter_chunk(self, halves[1]);
  }
  device_image target = self->image;
  target.offset +=
      (uint32_t)(chunk.y0 - self->box.y0) * target.stride + (uint32_t)(chunk.x0 - self->box.x0);
  target.width = (uint32_t)(chunk.x1 - chunk.x0);
  target.height = (uint32_t)(chunk.y1 - chunk.y0);
  return skr_filter_execute(&self->plan, covering_pixels(self->to_grid, chunk),
                            skr_concat(self->to_grid, skr_translation(chunk.x0, chunk.y0)),
                            &target);
}

// Each chunk lowers the source again, so a source that is slow to lower gets larger chunks. So does
// a nested filter, whose margins would multiply with those of the outer chunks.
static double chunk_area_for(const skr_filter_source *source) {
  if (source->overdraw > 0 || !skr_device_cpu_shaped(source->context->device))
    return LARGE_CHUNK_AREA;
  return skr_clamp(4 * source->walk_cost, CACHED_CHUNK_AREA, LARGE_CHUNK_AREA);
}

static skr_rect extent_of(const skr_filter_plan *plan) {
  return plan->info[plan->filter->nodes.count - 1].extent;
}

// Makes the grid's pixels x times as wide and y times as high.
static skr_status lower_resolution(application *self, double x, double y) {
  const skr_affine shrink = skr_scaling(1 / x, 1 / y);
  self->to_grid = skr_concat(shrink, self->to_grid);
  return skr_filter_analyze(&self->plan, skr_concat(shrink, self->plan.grid));
}

// Multiplies this filter's overdraw into the source's, and lowers the resolution until that is
// within MAX_OVERDRAW or the extent is within a quarter of a large chunk.
static skr_status limit_overdraw(application *self) {
  double *overdraw = &self->plan.source->overdraw;
  *overdraw = skr_max(*overdraw, 1) *
              skr_filter_box_area(skr_map_rect(self->to_grid, (skr_rect){0, 0, 1, 1}));
  const double excess = skr_min(*overdraw / MAX_OVERDRAW,
                                4 * skr_filter_box_area(extent_of(&self->plan)) / LARGE_CHUNK_AREA);
  if (excess <= 1)
    return SKR_OK;
  *overdraw /= excess;
  return lower_resolution(self, sqrt(excess), sqrt(excess));
}

// Halves the resolution until the images of the plan are within the limits. Each round halves only
// the axis that is at fault, so the other keeps its detail.
static skr_status limit_image_sizes(application *self, skr_rect wanted) {
  skr_filter_plan *plan = &self->plan;
  // The longer side is used, so that the short last band of a picture is treated like the others.
  const double side = skr_max(wanted.x1 - wanted.x0, wanted.y1 - wanted.y0) + MAX_MARGINS;
  for (;;) {
    SKR_TRY(skr_filter_plan_jobs(plan, covering_pixels(self->to_grid, self->box)));
    const skr_point size = plan->largest;
    const double result = skr_min(skr_filter_box_area(plan->jobs.items[plan->root].need),
                                  MAX_RESULT_OVERDRAW * skr_filter_box_area(self->box));
    const bool large = size.x * size.y > skr_min(side * side, MAX_EXTRA_AREA) + 4 * result;
    const bool wide = plan->longest.x > MAX_IMAGE_SIDE || (large && size.x >= size.y);
    const bool high = plan->longest.y > MAX_IMAGE_SIDE || (large && size.x < size.y);
    if (!wide && !high)
      return SKR_OK;
    SKR_TRY(lower_resolution(self, wide ? 2 : 1, high ? 2 : 1));
  }
}

static skr_status apply(application *self, skr_affine transform, skr_rect wanted,
                        skr_filtered *result) {
  skr_filter_plan *plan = &self->plan;
  skr_affine grid, to_pass;
  choose_grid(transform, &grid, &self->to_grid);
  SKR_TRY(skr_filter_analyze(plan, grid));
  SKR_TRY(limit_overdraw(self));
  if (!skr_invert(self->to_grid, &to_pass))
    return SKR_OK;
  self->box = skr_rect_intersect(wanted, covering_pixels(to_pass, extent_of(plan)));
  if (skr_rect_empty(self->box))
    return SKR_OK;
  SKR_TRY(limit_image_sizes(self, wanted));
  const double width = self->box.x1 - self->box.x0, height = self->box.y1 - self->box.y0;
  skr_heap *heap = plan->source->heap;
  SKR_TRY(skr_heap_take_image(heap, (uint32_t)width, (uint32_t)height, &self->image));
  const skr_status status = filter_chunk(self, self->box);
  if (status == SKR_OK)
    *result = (skr_filtered){.image = self->image, .corner = {self->box.x0, self->box.y0}};
  else
    skr_heap_give_back(heap, self->image.offset, skr_image_words(self->image));
  return status;
}

skr_status skr_filter_apply(const skr_filter *filter, skr_filter_source *source,
                            skr_affine transform, skr_rect wanted, skr_filtered *result) {
  skr_env *env = skr_env_of(source->context);
  *result = (skr_filtered){0};
  if (!skr_affine_usable(transform) || !(skr_largest_scale(transform) < MAX_SCALE))
    return SKR_OK;
  application self = {.plan = {.env = env, .filter = filter, .source = source},
                      .chunk_area = chunk_area_for(source)};
  self.plan.info = skr_alloc(env, filter->nodes.count, sizeof *self.plan.info);
  const skr_status status =
      self.plan.info ? apply(&self, transform, wanted, result) : skr_memory_failure(env);
  skr_free(self.plan.info);
  skr_free(self.plan.jobs.items);
  return status;
}
