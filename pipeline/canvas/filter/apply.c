// Runs a filter for a pass: chooses its grid, and cuts what is wanted into pieces of bounded size.
//
// The result always lies on the pass's own pixels. If the element is turned or skewed, the filter
// runs upright and its result is resampled.
#include "canvas/filter/run.h"
#include "canvas/filter_pass.h"
#include "canvas/pass.h"

// Areas of the images in a plan. Past the first, which keeps them in a CPU's caches, a piece is
// halved if that adds little work; past the second, if it helps at all. Past the last, the piece is
// made with larger pixels, which only a filter that gathers from thousands of pixels away comes to.
#define CACHED_AREA 3e5
#define LARGE_AREA 16e6
#define MOST_AREA 32e6

// The upright box around turned or skewed pixels is larger than they are, and the factors of nested
// filters multiply. Past this factor, a filter of a large extent is made with larger pixels.
#define MOST_WASTE 16.0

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
  skr_affine grid, to_grid;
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
  return skr_max(plan->largest, plan->most_live / 4);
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
  skr_fe_plan *plan = &self->plan;
  bool too_large = false;
  SKR_TRY(plan_piece(self, piece, &too_large));
  if (too_large) {
    skr_rect halves[2];
    halve(piece, halves);
    SKR_TRY(make_piece(self, halves[0]));
    return make_piece(self, halves[1]);
  }
  skr_affine to_grid = self->to_grid;
  const bool coarsened = plan->largest > MOST_AREA;
  while (plan->largest > MOST_AREA) {
    to_grid = skr_concat(skr_scaling(0.5, 0.5), to_grid);
    SKR_TRY(skr_fe_find_facts(plan, skr_concat(skr_scaling(0.5, 0.5), plan->grid)));
    SKR_TRY(skr_fe_make_jobs(plan, wanted_for(to_grid, piece)));
  }
  device_image target = self->image;
  target.offset +=
      (uint32_t)(piece.y0 - self->box.y0) * target.stride + (uint32_t)(piece.x0 - self->box.x0);
  target.width = (uint32_t)(piece.x1 - piece.x0);
  target.height = (uint32_t)(piece.y1 - piece.y0);
  SKR_TRY(skr_fe_run_plan(plan, wanted_for(to_grid, piece),
                          skr_concat(to_grid, skr_translation(piece.x0, piece.y0)), &target));
  return coarsened ? skr_fe_find_facts(plan, self->grid) : SKR_OK;
}

// Each piece goes through the source anew, and pieces of pieces would multiply their margins.
static double piece_area_for(const skr_frame *frame, const skr_content *source) {
  if (frame->filter_waste > 0 || !skr_device_cpu_shaped(frame->context->device))
    return LARGE_AREA;
  const double share = (double)(source->end - source->first) / (double)frame->picture->nodes.count;
  return skr_clamp(4 * share * skr_walk_cost(frame->picture), CACHED_AREA, LARGE_AREA);
}

static skr_rect extent_of(const skr_fe_plan *plan) {
  return plan->facts[plan->filter->nodes.count - 1].extent;
}

// Finds the facts, on a grid that keeps the frame's waste in bounds.
static skr_status settle_grid(application *self) {
  skr_fe_plan *plan = &self->plan;
  double *waste = &plan->frame->filter_waste;
  *waste = skr_max(*waste, 1) * skr_fe_area(skr_map_rect(self->to_grid, (skr_rect){0, 0, 1, 1}));
  SKR_TRY(skr_fe_find_facts(plan, self->grid));
  const double excess = skr_min(*waste / MOST_WASTE, 4 * skr_fe_area(extent_of(plan)) / LARGE_AREA);
  if (excess <= 1)
    return SKR_OK;
  const skr_affine shrink = skr_scaling(1 / sqrt(excess), 1 / sqrt(excess));
  *waste /= excess;
  self->grid = skr_concat(shrink, self->grid);
  self->to_grid = skr_concat(shrink, self->to_grid);
  return skr_fe_find_facts(plan, self->grid);
}

static skr_status apply(application *self, skr_rect wanted, skr_filtered *result) {
  skr_fe_plan *plan = &self->plan;
  SKR_TRY(settle_grid(self));
  skr_affine to_pass;
  if (!skr_invert(self->to_grid, &to_pass))
    return SKR_OK;
  self->box = skr_rect_intersect(wanted, wanted_for(to_pass, extent_of(plan)));
  if (skr_rect_empty(self->box))
    return SKR_OK;
  const double width = self->box.x1 - self->box.x0, height = self->box.y1 - self->box.y0;
  SKR_TRY(
      skr_frame_image(plan->frame, (uint32_t)width, (uint32_t)height, PIXELS_RGBA8, &self->image));
  SKR_TRY(make_piece(self, self->box));
  *result = (skr_filtered){
      self->image, skr_translation(self->box.x0, self->box.y0), {0, 0, width, height}};
  return SKR_OK;
}

skr_status skr_filter_apply(skr_frame *frame, const skr_filter *filter, const skr_content *source,
                            skr_affine transform, skr_rect wanted, skr_filtered *result) {
  skr_env *env = skr_env_of(skr_frame_context(frame));
  *result = (skr_filtered){.transform = SKR_IDENTITY};
  // Beyond this, boxes on the grid could overflow. No pixel is left that a double could place.
  if (!skr_affine_usable(transform) || !(skr_largest_scale(transform) < 1e100))
    return SKR_OK;
  application self = {.plan = {.frame = frame, .env = env, .filter = filter, .source = source},
                      .piece_area = piece_area_for(frame, source)};
  choose_grid(transform, &self.grid, &self.to_grid);
  self.plan.facts = skr_alloc(env, filter->nodes.count, sizeof *self.plan.facts);
  const double outer_waste = frame->filter_waste;
  const skr_status status =
      self.plan.facts ? apply(&self, wanted, result) : skr_memory_failure(env);
  frame->filter_waste = outer_waste;
  skr_free(self.plan.facts);
  skr_free(self.plan.jobs.items);
  return status;
}
