// The path builder's calls. They sit in the SVG parser's inner loop, so each only appends to
// scratch arrays that are kept from path to path.
//
// No call that adds to a path returns an error. A lack of memory or a number that is not finite is
// remembered, and skr_path_builder_finish() reports it. A move only sets the start point: the
// subpath opens with its first segment, so a move that nothing follows leaves no trace.
#include "geometry/builder.h"

skr_status skr_path_builder_make(skr_env *env, skr_path_builder **builder) {
  *builder = skr_alloc_zeroed(env, 1, sizeof **builder);
  if (!*builder)
    return skr_memory_failure(env);
  (*builder)->env = env;
  skr_path_builder_reset(*builder);
  return SKR_OK;
}

skr_status skr_path_builder_create(skr_context *context, skr_path_builder **builder) {
  return skr_path_builder_make(skr_env_of(context), builder);
}

void skr_path_builder_destroy(skr_path_builder *builder) {
  if (!builder)
    return;
  skr_free(builder->verbs.items);
  skr_free(builder->points.items);
  skr_free(builder->subpaths.items);
  skr_free(builder->pages.items);
  skr_free(builder->continued.items);
  skr_free(builder);
}

void skr_path_builder_reset(skr_path_builder *builder) {
  builder->verbs.count = builder->points.count = builder->subpaths.count = 0;
  builder->bounds = SKR_NO_RECT;
  builder->start = builder->at = (skr_point){0, 0};
  builder->nan_if_invalid = 0;
  builder->open = builder->moved = false;
  builder->status = SKR_OK;
}

// Room for a BEGIN, a segment and an ending, so that ending a subpath cannot fail.
enum { STEP_VERBS = 4, STEP_POINTS = 5 };

static inline void put_verb(skr_path_builder *builder, uint8_t verb) {
  builder->verbs.items[builder->verbs.count++] = verb;
}

static inline void put_vector(skr_path_builder *builder, skr_point vector) {
  builder->points.items[builder->points.count++] = vector;
}

static inline void put_point(skr_path_builder *builder, double x, double y) {
  builder->at = (skr_point){x, y};
  builder->nan_if_invalid += x * 0 + y * 0;
  builder->bounds = skr_rect_include(builder->bounds, builder->at);
  put_vector(builder, builder->at);
}

static inline bool has_room(const skr_path_builder *builder) {
  return builder->verbs.capacity - builder->verbs.count >= STEP_VERBS &&
         builder->points.capacity - builder->points.count >= STEP_POINTS;
}

// The slow path of make_room().
static bool grow_and_begin(skr_path_builder *builder) {
  skr_env *env = builder->env;
  if (builder->status != SKR_OK)
    return false;
  if (skr_array_reserve(env, &builder->verbs, 64) != SKR_OK ||
      skr_array_reserve(env, &builder->points, 64) != SKR_OK ||
      skr_array_reserve(env, &builder->subpaths, 1) != SKR_OK) {
    builder->status = skr_memory_failure(env);
    return false;
  }
  if (!builder->open) {
    builder->subpaths.items[builder->subpaths.count] =
        (skr_subpath){.verbs = builder->verbs.count, .points = builder->points.count};
    put_point(builder, builder->start.x, builder->start.y);
    put_verb(builder, VERB_BEGIN);
    builder->open = true;
  }
  return true;
}

// Makes room for a segment, in an open subpath. Returns false if memory has run out.
static inline bool make_room(skr_path_builder *builder) {
  return (builder->open && has_room(builder)) || grow_and_begin(builder);
}

// `point` goes with any ending but LOOP.
static void end_subpath(skr_path_builder *builder, uint8_t ending, skr_point point) {
  if (builder->open) {
    if (ending != VERB_LOOP)
      put_vector(builder, point);
    put_verb(builder, ending);
    skr_subpath *subpath = &builder->subpaths.items[builder->subpaths.count++];
    *subpath = (skr_subpath){.verbs = builder->verbs.count - subpath->verbs,
                             .points = builder->points.count - subpath->points};
  }
  builder->open = builder->moved = false;
}

void skr_path_builder_move_to(skr_path_builder *builder, double x, double y) {
  end_subpath(builder, VERB_END, builder->start);
  builder->start = builder->at = (skr_point){x, y};
  builder->nan_if_invalid += x * 0 + y * 0;
  builder->moved = true;
}

void skr_path_builder_line_to(skr_path_builder *builder, double x, double y) {
  if (!make_room(builder))
    return;
  put_point(builder, x, y);
  put_verb(builder, VERB_LINE);
}

void skr_path_builder_quad_to(skr_path_builder *builder, double x1, double y1, double x, double y) {
  if (!make_room(builder))
    return;
  put_point(builder, x1, y1);
  put_point(builder, x, y);
  put_verb(builder, VERB_QUAD);
}

void skr_path_builder_cubic_to(skr_path_builder *builder, double x1, double y1, double x2,
                               double y2, double x, double y) {
  if (!make_room(builder))
    return;
  put_point(builder, x1, y1);
  put_point(builder, x2, y2);
  put_point(builder, x, y);
  put_verb(builder, VERB_CUBIC);
}

void skr_path_builder_conic_to(skr_path_builder *builder, double x1, double y1, double x, double y,
                               double weight) {
  if (!(weight > 0 && isfinite(weight))) {
    builder->nan_if_invalid = NAN;
  } else if (weight < SKR_MIN_WEIGHT || weight > SKR_MAX_WEIGHT) {
    // Each half has a weight nearer to 1, about the square root of a large one, so the recursion
    // is short. Past 2^53 the curve is its control polygon.
    const skr_segment whole = {.verb = VERB_CONIC,
                               .last = 2,
                               .p = {builder->at, {x1, y1}, {x, y}},
                               .weight = skr_min(weight, 0x1p53)};
    for (int i = 0; i < 2; i++) {
      const skr_segment half = skr_segment_part(&whole, i * 0.5, i * 0.5 + 0.5);
      skr_path_builder_segment(builder, &half);
    }
  } else if (make_room(builder)) {
    put_vector(builder, (skr_point){weight, 0});
    put_point(builder, x1, y1);
    put_point(builder, x, y);
    put_verb(builder, VERB_CONIC);
  }
}

// A move and a close make a subpath of no length, which a stroke with round or square caps shows.
void skr_path_builder_close(skr_path_builder *builder) {
  if (!builder->open && !builder->moved)
    return;
  if (!builder->open || !skr_same_point(builder->at, builder->start))
    skr_path_builder_line_to(builder, builder->start.x, builder->start.y);
  end_subpath(builder, VERB_LOOP, builder->start);
}

void skr_path_builder_segment(skr_path_builder *builder, const skr_segment *segment) {
  const skr_point *p = segment->p;
  if (segment->verb == VERB_LINE)
    skr_path_builder_line_to(builder, p[1].x, p[1].y);
  else if (segment->verb == VERB_QUAD)
    skr_path_builder_quad_to(builder, p[1].x, p[1].y, p[2].x, p[2].y);
  else if (segment->verb == VERB_CONIC)
    skr_path_builder_conic_to(builder, p[1].x, p[1].y, p[2].x, p[2].y, segment->weight);
  else
    skr_path_builder_cubic_to(builder, p[1].x, p[1].y, p[2].x, p[2].y, p[3].x, p[3].y);
}

// Adds a subpath of no length, whose caps lie along the unit vector `direction`.
static void add_dot(skr_path_builder *builder, skr_point at, skr_point direction) {
  skr_path_builder_move_to(builder, at.x, at.y);
  if (!make_room(builder))
    return;
  builder->nan_if_invalid += direction.x * 0 + direction.y * 0;
  end_subpath(builder, VERB_DOT, direction);
}

void skr_path_builder_step(skr_path_builder *builder, const skr_segment *step) {
  if (step->verb == VERB_BEGIN)
    skr_path_builder_move_to(builder, step->p[0].x, step->p[0].y);
  else if (step->verb == VERB_LOOP)
    skr_path_builder_close(builder);
  else if (step->verb == VERB_DOT)
    add_dot(builder, step->p[0], step->p[1]);
  else if (step->verb != VERB_END)
    skr_path_builder_segment(builder, step);
}

void skr_path_builder_append(skr_path_builder *builder, const skr_path *path,
                             const skr_affine *transform) {
  skr_segment step;
  for (skr_walk walk = skr_walk_path(path); skr_walk_next(&walk, &step);) {
    if (transform)
      step = skr_segment_map(&step, *transform);
    skr_path_builder_step(builder, &step);
  }
}

skr_status skr_path_builder_finish(skr_path_builder *builder, skr_path **path) {
  *path = NULL;
  skr_status status = builder->status;
  if (status == SKR_OK && builder->nan_if_invalid != 0)
    status = skr_fail(builder->env, SKR_ERROR_ARGUMENT,
                      "a path has a number that is not finite, or a weight that is not positive");
  if (status == SKR_OK) {
    end_subpath(builder, VERB_END, builder->start);
    status = skr_pack_path(builder, path);
  }
  // A repeated subpath changes a fill's winding, but adds only work to a stroke. So strokes get a
  // second path without the repeats.
  if (status == SKR_OK && builder->subpaths.count > 1 && !(*path)->precise &&
      skr_drop_repeats(builder) && (status = skr_pack_path(builder, &(*path)->stroked)) != SKR_OK) {
    skr_path_release(*path);
    *path = NULL;
  }
  skr_path_builder_reset(builder);
  return status;
}

skr_path *skr_path_retain(const skr_path *path) {
  skr_path *shared = (skr_path *)path;
  if (shared)
    atomic_fetch_add_explicit(&shared->references, 1, memory_order_relaxed);
  return shared;
}

void skr_path_release(skr_path *path) {
  while (path && atomic_fetch_sub_explicit(&path->references, 1, memory_order_acq_rel) == 1) {
    skr_path *stroked = path->stroked;
    skr_free(path);
    path = stroked;
  }
}
