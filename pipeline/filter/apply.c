// Runs a filter for a pass: chooses its grid, and cuts what is wanted into pieces of bounded size.
//
// The result always lies on the pass's own pixels. If the element is turned or skewed, the filter
// runs upright and its result is resampled.
#include "filter/run.h"
#include "runtime/context.h"

// Areas of the images in a plan. Past the first, which keeps them in a CPU's caches, a piece is
// halved if that adds little work; past the second, if it helps at all.
#define CACHED_AREA 3e5
#define LARGE_AREA 16e6

// A filter is made with larger pixels if an image would have a longer side, or this much more area
// than the result can account for. Only one that gathers from thousands of pixels away comes to it.
#define LONGEST_SIDE 1e5
#define MOST_EXTRA_AREA 24e6
// For a small result the extra area is less: its own with margins that add this much to each axis.
// The widest blur that reads its input at full resolution needs 3,072.
#define MOST_MARGINS 3200.0

// The upright box around turned or skewed pixels is larger than they are, and the factors of nested
// filters multiply. Past this factor, a filter of a large extent is made with larger pixels.
#define MAX_OVERDRAW 16.0

// The grid has the pass's scale along each axis of user space. Where those axes are the pass's own,
// in any order and direction, its pixels are the pass's too.
static void choose_grid(skr_affine m, skr_affine *grid, skr_affine *to_grid) {
  const double sx = hypot(m.a, m.b), sy = hypot(m.c, m.d);
  skr_affine rest = {m.a / sx, m.b / sx, m.c / sy, m.d / sy, m.e, m.f};
  *grid = skr_scaling(sx, sy);
  if (fabs(rest.a * rest.b) + fabs(rest.c * rest.d) < 1e-9 &&
      fabs(rest.a * rest.d - rest.b * rest.c) > 0.5) {
    // Rounding must not give two bands different anchors, and shifts are often whole numbers.
    rest = (skr_affine){round(rest.a), round(rest.b),      round(rest.c),
                        round(rest.d), floor(m.e + 0.013), floor(m.f + 0.013)};
    grid->e = rest.a * (m.e - rest.e) + rest.b * (m.f - rest.f);
    grid->f = rest.c * (m.e - rest.e) + rest.d * (m.f - rest.f);
  }
  *to_grid = (skr_affine){0};
  skr_invert(rest, to_grid);
}

// The pixels of the grid that it takes to make a box of the pass.
static skr_rect wanted_for(skr_affine to_grid, skr_rect piece) {
  const skr_rect box = skr_map_rect(to_grid, piece);
  return skr_fe_is_whole_shift(to_grid) ? box : skr_rect_round_out(skr_rect_grow(box, 1, 1));
}

typedef struct application {
  skr_fe_plan plan;
  skr_affine to_grid;
  double piece_area; // past this, a piece may be halved
  skr_rect box;      // of the pass, which `image` holds
  device_image image;
} application;

// Parts the longer side, at a whole number of runs from the piece's corner.
static void halve(skr_rect piece, skr_rect halves[2]) {
  const double width = piece.x1 - piece.x0, height = piece.y1 - piece.y0;
  const double half =
      ceil(skr_max(width, height) / 2 / FILTER_ROW_ALIGNMENT) * FILTER_ROW_ALIGNMENT;
  halves[0] = halves[1] = piece;
  if (width > height)
    halves[0].x1 = halves[1].x0 = piece.x0 + half;
  else
    halves[0].y1 = halves[1].y0 = piece.y0 + half;
}

// A plan seldom has fewer than four images at once.
static double load_of(const skr_fe_plan *plan) {
  return skr_max(plan->largest.x * plan->largest.y, plan->most_live / 4);
}

// Plans the piece, unless it had better be halved.
static skr_status plan_piece(application *self, skr_rect piece, bool *too_large) {
  skr_fe_plan *plan = &self->plan;
  const skr_rect wanted = wanted_for(self->to_grid, piece);
  SKR_TRY(skr_fe_make_jobs(plan, wanted));
  const double load = load_of(plan);
  *too_large = load > self->piece_area;
  *too_large &= skr_max(piece.x1 - piece.x0, piece.y1 - piece.y0) >= 4 * FILTER_ROW_ALIGNMENT;
  if (!*too_large)
    return SKR_OK;
  skr_rect halves[2];
  halve(piece, halves);
  double both = 0;
  for (int i = 0; i < 2; i++) {
    SKR_TRY(skr_fe_make_jobs(plan, wanted_for(self->to_grid, halves[i])));
    both += load_of(plan);
  }
  *too_large = both < (load > LARGE_AREA / 8 ? 1.6 : 1.3) * load;
  return *too_large ? SKR_OK : skr_fe_make_jobs(plan, wanted);
}

static skr_status make_piece(application *self, skr_rect piece) {
  bool too_large = false;
  SKR_TRY(plan_piece(self, piece, &too_large));
  if (too_large) {
    skr_rect halves[2];
    halve(piece, halves);
    SKR_TRY(make_piece(self, halves[0]));
    return make_piece(self, halves[1]);
  }
  device_image target = self->image;
  target.offset +=
      (uint32_t)(piece.y0 - self->box.y0) * target.stride + (uint32_t)(piece.x0 - self->box.x0);
  target.width = (uint32_t)(piece.x1 - piece.x0);
  target.height = (uint32_t)(piece.y1 - piece.y0);
  return skr_fe_run_plan(&self->plan, wanted_for(self->to_grid, piece),
                         skr_concat(self->to_grid, skr_translation(piece.x0, piece.y0)), &target);
}

// Each piece goes through the source anew, and pieces of pieces would multiply their margins.
static double piece_area_for(const skr_filter_source *source) {
  if (source->overdraw > 0 || !skr_device_cpu_shaped(source->context->device))
    return LARGE_AREA;
  return skr_clamp(4 * source->walk_cost, CACHED_AREA, LARGE_AREA);
}

static skr_rect extent_of(const skr_fe_plan *plan) {
  return plan->facts[plan->filter->nodes.count - 1].extent;
}

// Makes the grid's pixels this many times as wide and as high.
static skr_status coarsen(application *self, double x, double y) {
  const skr_affine shrink = skr_scaling(1 / x, 1 / y);
  self->to_grid = skr_concat(shrink, self->to_grid);
  return skr_fe_find_facts(&self->plan, skr_concat(shrink, self->plan.grid));
}

static skr_status bound_overdraw(application *self) {
  double *overdraw = &self->plan.source->overdraw;
  *overdraw =
      skr_max(*overdraw, 1) * skr_fe_area(skr_map_rect(self->to_grid, (skr_rect){0, 0, 1, 1}));
  const double excess =
      skr_min(*overdraw / MAX_OVERDRAW, 4 * skr_fe_area(extent_of(&self->plan)) / LARGE_AREA);
  if (excess <= 1)
    return SKR_OK;
  *overdraw /= excess;
  return coarsen(self, sqrt(excess), sqrt(excess));
}

// Only the axis that is too long, or the longer one, loses detail.
static skr_status bound_images(application *self, skr_rect wanted) {
  skr_fe_plan *plan = &self->plan;
  // By the longer side, so that a picture's last, low band is treated like the others.
  const double side = skr_max(wanted.x1 - wanted.x0, wanted.y1 - wanted.y0) + MOST_MARGINS;
  for (;;) {
    SKR_TRY(skr_fe_make_jobs(plan, wanted_for(self->to_grid, self->box)));
    const skr_point size = plan->largest;
    const double result =
        skr_min(skr_fe_area(plan->jobs.items[plan->root].need), 1e3 * skr_fe_area(self->box));
    const bool large = size.x * size.y > skr_min(side * side, MOST_EXTRA_AREA) + 4 * result;
    const bool wide = plan->longest.x > LONGEST_SIDE || (large && size.x >= size.y);
    const bool high = plan->longest.y > LONGEST_SIDE || (large && size.x < size.y);
    if (!wide && !high)
      return SKR_OK;
    SKR_TRY(coarsen(self, wide ? 2 : 1, high ? 2 : 1));
  }
}

static skr_status apply(application *self, skr_affine transform, skr_rect wanted,
                        skr_filtered *result) {
  skr_fe_plan *plan = &self->plan;
  skr_affine grid, to_pass;
  choose_grid(transform, &grid, &self->to_grid);
  SKR_TRY(skr_fe_find_facts(plan, grid));
  SKR_TRY(bound_overdraw(self));
  if (!skr_invert(self->to_grid, &to_pass))
    return SKR_OK;
  self->box = skr_rect_intersect(wanted, wanted_for(to_pass, extent_of(plan)));
  if (skr_rect_empty(self->box))
    return SKR_OK;
  SKR_TRY(bound_images(self, wanted));
  const double width = self->box.x1 - self->box.x0, height = self->box.y1 - self->box.y0;
  skr_heap *heap = plan->source->heap;
  SKR_TRY(skr_heap_take_image(heap, (uint32_t)width, (uint32_t)height, &self->image));
  const skr_status status = make_piece(self, self->box);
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
  // Beyond this, boxes on the grid could overflow. No pixel is left that a double could place.
  if (!skr_affine_usable(transform) || !(skr_largest_scale(transform) < 1e100))
    return SKR_OK;
  application self = {.plan = {.env = env, .filter = filter, .source = source},
                      .piece_area = piece_area_for(source)};
  self.plan.facts = skr_alloc(env, filter->nodes.count, sizeof *self.plan.facts);
  const skr_status status =
      self.plan.facts ? apply(&self, transform, wanted, result) : skr_memory_failure(env);
  skr_free(self.plan.facts);
  skr_free(self.plan.jobs.items);
  return status;
}
