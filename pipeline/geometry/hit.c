// Finds whether a fill or a stroke meets a box.
//
// A filled outline meets a box if one of its edges enters the box, or else if any one point of the
// box is inside. A stroke is first turned into pieces to fill, and only near the box.
#include "geometry/hit.h"

#include "geometry/rewrite.h"

// A curve that has been halved this often counts as a line.
enum { MAX_HALVINGS = 24 };

// The outliner follows a stroke to 0.03 of what it takes for a pixel. The stroke is made this many
// such pixels wide, so the error is 0.2% of its width.
#define STROKE_PIXELS 16.0

// A sink that counts the winding around the box's top left corner, and looks for edges in the box.
typedef struct probe {
  skr_affine transform;
  skr_rect box;
  skr_point start, at;
  int64_t winding;
  bool entered;
} probe;

static bool misses(skr_rect a, skr_rect b) {
  return a.x1 < b.x0 || b.x1 < a.x0 || a.y1 < b.y0 || b.y1 < a.y0;
}

// A line enters a box that its own box meets, unless all four corners lie on one side of it.
static bool line_enters(skr_point from, skr_point to, skr_rect box) {
  if (misses(skr_rect_include(skr_rect_include(SKR_NO_RECT, from), to), box))
    return false;
  int sides = 0;
  for (int i = 0; i < 4; i++) {
    const skr_point corner = {i & 1 ? box.x1 : box.x0, i & 2 ? box.y1 : box.y0};
    const double side = skr_cross(skr_subtract(to, from), skr_subtract(corner, from));
    sides += (side > 0) - (side < 0);
  }
  return sides > -4 && sides < 4;
}

// The ray for the winding runs to the right.
static void add_line(probe *p, skr_point from, skr_point to) {
  const skr_point corner = {p->box.x0, p->box.y0};
  p->entered |= !skr_same_point(from, to) && line_enters(from, to, p->box);
  if ((from.y <= corner.y) == (to.y <= corner.y))
    return;
  const double side = skr_cross(skr_subtract(to, from), skr_subtract(corner, from));
  p->winding += to.y > from.y ? side > 0 : -(side < 0);
}

// A curve whose hull misses the box winds around it as its chord does.
static void add_segment(probe *p, const skr_segment *segment, int halvings) {
  const skr_rect hull = skr_segment_hull(segment);
  p->entered |= skr_rect_contains(p->box, hull);
  if (p->entered)
    return;
  if (segment->verb == VERB_LINE || halvings == MAX_HALVINGS || misses(hull, p->box)) {
    add_line(p, segment->p[0], segment->p[segment->last]);
    return;
  }
  for (int half = 0; half < 2; half++) {
    const skr_segment part = skr_segment_part(segment, half / 2.0, (half + 1) / 2.0);
    add_segment(p, &part, halvings + 1);
  }
}

static void probe_step(void *user, const skr_segment *given) {
  probe *p = user;
  const skr_segment step = skr_rewrite_map(given, p->transform);
  if (skr_is_segment(step.verb))
    add_segment(p, &step, 0);
  else if (step.verb == VERB_BEGIN)
    p->start = step.p[0];
  else
    add_line(p, p->at, p->start);
  p->at = step.p[skr_is_segment(step.verb) ? step.last : 0];
}

static bool is_hit(const probe *p, skr_fill_rule rule) {
  return p->entered || (rule == SKR_FILL_EVEN_ODD ? p->winding % 2 : p->winding) != 0;
}

static bool fill_meets(const skr_path *path, skr_affine transform, skr_fill_rule rule,
                       skr_rect box) {
  probe p = {.transform = transform, .box = box};
  skr_segment step;
  for (skr_walk walk = skr_walk_path(path); !p.entered && skr_walk_next(&walk, &step);)
    probe_step(&p, &step);
  return is_hit(&p, rule);
}

// A segment that lies away from `near` has both its joins there too, so its tangents do not matter.
static void send_near_segments(const skr_path *path, skr_rect near, skr_stroke_parts *parts,
                               const probe *p) {
  skr_segment step;
  for (skr_walk walk = skr_walk_path(path); !p->entered && skr_walk_next(&walk, &step);)
    if (skr_is_segment(step.verb) && misses(skr_segment_hull(&step), near))
      parts->begun = true;
    else
      skr_stroke_parts_step(parts, &step);
}

static skr_status stroke_meets(skr_env *env, const skr_shape *shape, skr_rect box, bool *meets) {
  const double zoom = STROKE_PIXELS / (shape->stroke->width * skr_largest_scale(shape->transform));
  const skr_affine to_pixels =
      skr_concat(skr_scaling(zoom, zoom), skr_translation(-box.x0, -box.y0));
  skr_rewrite rewrite = {.env = env,
                         .to_pixels = skr_concat(to_pixels, shape->transform),
                         .scale = STROKE_PIXELS / shape->stroke->width,
                         .view = skr_rect_grow(skr_map_rect(to_pixels, box), 1, 1),
                         .stroke = *shape->stroke};
  if (!skr_affine_usable(rewrite.to_pixels) || !skr_invert(rewrite.to_pixels, &rewrite.from_pixels))
    return SKR_OK;
  probe p = {.transform = shape->transform, .box = box};
  skr_outliner outliner = {.rewrite = &rewrite, .next = {probe_step, &p}};
  skr_stroke_parts parts = skr_outliner_parts(&outliner);
  (void)skr_merge_fine_dashes(&rewrite.stroke, rewrite.to_pixels);
  const double reach = skr_stroke_reach(shape->stroke);
  const skr_rect near =
      skr_rect_grow(skr_map_rect(rewrite.from_pixels, rewrite.view), reach, reach);
  if (rewrite.stroke.dash_count)
    skr_dash_path(&rewrite, shape->path, SKR_IDENTITY, 1, &(uint64_t){0},
                  (skr_sink){skr_stroke_parts_step, &parts});
  else
    send_near_segments(shape->path, near, &parts, &p);
  *meets = is_hit(&p, SKR_FILL_NONZERO);
  return rewrite.status;
}

skr_status skr_shape_meets(skr_env *env, const skr_shape *shape, skr_fill_rule rule, skr_rect box,
                           bool *meets) {
  *meets = !shape->stroke && fill_meets(shape->path, shape->transform, rule, box);
  return shape->stroke ? stroke_meets(env, shape, box, meets) : SKR_OK;
}

bool skr_fill_contains(const skr_path *path, skr_fill_rule rule, double x, double y) {
  return isfinite(x + y) && fill_meets(path, SKR_IDENTITY, rule, (skr_rect){x, y, x, y});
}

skr_status skr_stroke_contains(skr_context *context, const skr_path *path, const skr_stroke *given,
                               double x, double y, bool *contains) {
  skr_stroke stroke;
  *contains = false;
  SKR_TRY(skr_import_stroke(skr_env_of(context), given, &stroke));
  const skr_shape shape = {.path = path, .transform = SKR_IDENTITY, .stroke = &stroke};
  return stroke_meets(skr_env_of(context), &shape, (skr_rect){x, y, x, y}, contains);
}
