// Decides what a shape needs of the steps in rewrite.h, and runs it through them.
#include "geometry/prepare.h"

#include "geometry/builder.h"
#include "geometry/rewrite.h"

// The farthest, in pixels, that the stroke of a clipped path may reach. With half a view on one
// side and the clipper's margin on the other, it stays within the kernel's reach.
#define WIDEST_CLIPPED (SKR_KERNEL_REACH / 4)
// A miter limit that reaches less far than this many pixels is not worth a look at the joins.
#define HARMLESS_MITER 256.0
// A pen's narrow axis over its wide one. Under a flatter pen the view itself is beyond float.
#define FLATTEST_PEN 0x1p-30

static bool has_dashes(const skr_stroke *stroke) {
  for (size_t i = 0; i < stroke->dash_count; i++)
    if (stroke->dashes[i] > 0)
      return true;
  return false;
}

static void send_path(skr_rewrite *rewrite, const skr_path *path, skr_affine to_work,
                      skr_sink sink) {
  skr_segment step;
  for (skr_walk walk = skr_walk_path(path);
       skr_rewrite_goes_on(rewrite) && skr_walk_next(&walk, &step);) {
    step = skr_rewrite_map(&step, to_work);
    skr_send(sink, &step);
  }
}

static void note_corner(void *user, skr_point at, const skr_corner *corner) {
  (void)at;
  double *longest = user;
  if (corner->count > 2)
    *longest = skr_max(*longest, skr_norm(corner->rim[1]));
}

// Lowers the miter limit to what the path's joins need, with room for the kernel's rounding.
static void tighten_miter_limit(skr_rewrite *rewrite, const skr_path *path, skr_affine to_pen) {
  double longest = 1;
  skr_stroke_parts parts = {.stroke = &rewrite->stroke, .corner = note_corner, .user = &longest};
  send_path(rewrite, path, to_pen, (skr_sink){skr_stroke_parts_step, &parts});
  rewrite->stroke.miter_limit = skr_min(rewrite->stroke.miter_limit, 2 * longest);
}

// Whether the kernel could not take the shape in the units of its pen.
static bool is_far(const skr_shape *shape, skr_affine pen, double scale, double reach) {
  const skr_point zero = {0, 0};
  const skr_point anchor =
      skr_map_point(pen, skr_same_affine(pen, shape->transform) ? shape->path->origin : zero);
  const skr_rect box = skr_map_rect(shape->transform, shape->path->bounds);
  const double room = SKR_KERNEL_REACH - reach * scale;
  return shape->path->beyond_float || !(scale > 0x1p-24 && scale < 0x1p24) ||
         !skr_rect_contains(
             (skr_rect){anchor.x - room, anchor.y - room, anchor.x + room, anchor.y + room}, box);
}

// Such a stroke is too thin to show, unless its numbers are absurd too.
static void refuse_flat_pen(skr_rewrite *rewrite, const skr_shape *shape, double flatness) {
  const double reach = skr_stroke_reach(&rewrite->stroke);
  const double thickness =
      (skr_rect_extent(shape->path->bounds) + 2 * reach) * rewrite->scale * flatness;
  if (!(thickness < 1e-3))
    rewrite->status =
        skr_fail(rewrite->env, SKR_ERROR_INPUT,
                 "a huge stroke is stretched over 10^9 times as much one way as the other");
}

// Makes the working space one whose units are about pixels, with its origin in the view. Returns
// false if the pen is too flat for that.
static bool centre_on_view(skr_rewrite *rewrite, const skr_shape *shape, skr_affine *to_work) {
  const skr_rect view = rewrite->view;
  const double x = floor((view.x0 + view.x1) / 2), y = floor((view.y0 + view.y1) / 2);
  const skr_affine pen = shape->pen;
  const double s = rewrite->scale;
  const skr_affine linear =
      shape->stroke ? (skr_affine){pen.a / s, pen.b / s, pen.c / s, pen.d / s, 0, 0} : SKR_IDENTITY;
  skr_affine inverse;
  const double flatness = fabs(linear.a * linear.d - linear.b * linear.c);
  if (!(flatness >= FLATTEST_PEN) || !skr_invert(linear, &inverse)) {
    refuse_flat_pen(rewrite, shape, flatness);
    return false;
  }
  *to_work = skr_concat(inverse, skr_concat(skr_translation(-x, -y), shape->transform));
  rewrite->to_pixels = skr_concat(skr_translation(x, y), linear);
  rewrite->from_pixels = skr_concat(inverse, skr_translation(-x, -y));
  rewrite->stroke.width = skr_min(rewrite->stroke.width * s, 1e120);
  rewrite->stroke.miter_limit = skr_min(rewrite->stroke.miter_limit, 1e30);
  rewrite->scale = 1;
  return true;
}

static void build_step(void *user, const skr_segment *step) {
  skr_path_builder_step(user, step);
}

// Leaves the rewritten path in `builder`, and the rest of the result in `prepared`.
static void run_steps(skr_rewrite *rewrite, const skr_shape *shape, skr_affine to_work, bool far,
                      skr_path_builder *builder, uint64_t *dashes, skr_prepared *prepared) {
  const double unit = far ? rewrite->scale : 1;
  if (far && !centre_on_view(rewrite, shape, &to_work))
    return;
  const double reach = shape->stroke ? skr_stroke_reach(&rewrite->stroke) : 0;
  const bool outlined = far && reach > WIDEST_CLIPPED;
  skr_sink sink = {build_step, builder};
  skr_clipper clipper = {.rewrite = rewrite,
                         .next = sink,
                         .box = skr_rewrite_surroundings(rewrite, outlined ? 0 : reach),
                         .filled = !shape->stroke};
  sink = far ? (skr_sink){skr_clipper_step, &clipper} : sink;
  skr_outliner outliner = {rewrite, sink};
  skr_stroke_parts parts = skr_outliner_parts(&outliner);
  sink = outlined ? (skr_sink){skr_stroke_parts_step, &parts} : sink;
  if (has_dashes(&rewrite->stroke))
    skr_dash_path(rewrite, shape->path, to_work, unit, dashes, sink);
  else
    send_path(rewrite, shape->path, to_work, sink);
  prepared->transform = rewrite->to_pixels;
  prepared->stroked = shape->stroke && !outlined;
}

skr_status skr_prepare_shape(skr_env *env, skr_path_builder *builder, const skr_shape *shape,
                             skr_rect view, uint64_t *dashes, skr_prepared *prepared) {
  const skr_affine pen = shape->stroke ? shape->pen : shape->transform;
  const bool own_pen = !skr_same_affine(pen, shape->transform);
  skr_rewrite rewrite = {
      .env = env, .to_pixels = pen, .scale = skr_largest_scale(pen), .view = view};
  rewrite.stroke = shape->stroke ? *shape->stroke : (skr_stroke){0};
  *prepared = (skr_prepared){.transform = pen, .stroked = shape->stroke != NULL};
  if (!shape->path->page_count || !skr_invert(pen, &rewrite.from_pixels))
    return SKR_OK;
  const skr_affine to_pen =
      own_pen ? skr_concat(rewrite.from_pixels, shape->transform) : SKR_IDENTITY;
  if (rewrite.stroke.miter_limit > 4 &&
      skr_stroke_reach(&rewrite.stroke) * rewrite.scale > HARMLESS_MITER)
    tighten_miter_limit(&rewrite, shape->path, to_pen);
  SKR_TRY(rewrite.status);

  const bool far = is_far(shape, pen, rewrite.scale, skr_stroke_reach(&rewrite.stroke));
  if (far || own_pen || has_dashes(&rewrite.stroke)) {
    run_steps(&rewrite, shape, to_pen, far, builder, dashes, prepared);
    if (rewrite.status == SKR_OK && (builder->verbs.count || builder->status != SKR_OK))
      rewrite.status = skr_path_builder_finish(builder, &prepared->path);
    skr_path_builder_reset(builder);
    if (prepared->path) // it can only be too small, and then it is a dot in any number format
      prepared->path->beyond_float = false;
  } else {
    prepared->path = skr_path_retain(shape->path);
  }
  prepared->stroke = rewrite.stroke;
  prepared->stroke.dashes = NULL;
  prepared->stroke.dash_count = 0;
  prepared->stroke.non_scaling = false;
  return rewrite.status;
}
