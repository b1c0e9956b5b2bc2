// The live view of skrender/redraw.h: works out what differs from the last frame, moves the pixels
// that a pan keeps, and draws the rest.
#include "base/bitmap.h"
#include "base/parallel.h"
#include "draw/damage.h"
#include "draw/pass.h"
#include "runtime/surface.h"
#include "scene/difference.h"
#include "stages/composite.h"

#include <skrender/redraw.h>

#include <string.h>

// A whole frame lowers on all threads and uses kept rasters, so beyond this share it is as quick.
#define MAX_DAMAGED_SHARE 0.6

// A move counts as one by whole pixels if it is this near to one.
#define PAN_SLACK 1e-6

struct skr_live_view {
  skr_context *context;
  // The last frame. There is none if the picture is NULL.
  skr_picture *picture;
  skr_view view;
  skr_pixels target; // for a surface, `data` is its address and the stride is 0
  skr_damage_region damage;
  skr_surface *staging; // for host memory that the device cannot write to; or NULL
};

skr_status skr_live_view_create(skr_context *context, skr_live_view **live) {
  *live = skr_alloc_zeroed(&context->env, 1, sizeof **live);
  if (!*live)
    return skr_memory_failure(&context->env);
  (*live)->context = context;
  return SKR_OK;
}

void skr_live_view_reset(skr_live_view *live) {
  skr_picture_release(live->picture);
  live->picture = NULL;
}

void skr_live_view_destroy(skr_live_view *live) {
  if (!live)
    return;
  skr_live_view_reset(live);
  skr_surface_destroy(live->staging);
  skr_free(live);
}

// ---- What differs

static bool same_target(const skr_pixels *a, const skr_pixels *b) {
  return a->data == b->data && a->stride == b->stride && a->width == b->width &&
         a->height == b->height && a->format == b->format;
}

// Whether the new view is the last one moved by `*pan`, which may be zero. A clip stays where it
// is, and the debug views show work that any change may move.
static bool find_pan(const skr_live_view *live, const skr_view *view, skr_point *pan) {
  const skr_view *last = &live->view;
  const skr_affine m = view->transform, n = last->transform;
  const skr_color c = view->background, d = last->background;
  const uint32_t width = live->target.width, height = live->target.height;
  const skr_rect shown = skr_view_area(view, width, height),
                 was_shown = skr_view_area(last, width, height);
  *pan = (skr_point){round(m.e - n.e), round(m.f - n.f)};
  const bool still = m.e == n.e && m.f == n.f;
  const bool pans = (pan->x != 0 || pan->y != 0) && fabs(m.e - n.e - pan->x) < PAN_SLACK &&
                    fabs(m.f - n.f - pan->y) < PAN_SLACK && fabs(pan->x) < width &&
                    fabs(pan->y) < height && skr_rect_contains(shown, live->damage.frame);
  return (still || pans) && skr_has_linear(m, (skr_linear){n.a, n.b, n.c, n.d}) && c.r == d.r &&
         c.g == d.g && c.b == d.b && c.a == d.a && view->antialias == last->antialias &&
         view->debug == SKR_DEBUG_NONE && last->debug == SKR_DEBUG_NONE &&
         skr_rect_contains(shown, was_shown) && skr_rect_contains(was_shown, shown);
}

// The column is cut short where the row's tiles begin, or the two would be joined into all.
static void add_exposed(skr_damage_region *damage, skr_point pan) {
  const skr_rect all = damage->frame;
  skr_rect row = all, column = all;
  *(pan.y >= 0 ? &row.y1 : &row.y0) = pan.y >= 0 ? pan.y : all.y1 + pan.y;
  *(pan.x >= 0 ? &column.x1 : &column.x0) = pan.x >= 0 ? pan.x : all.x1 + pan.x;
  skr_damage_add(damage, row);
  if (pan.y > 0)
    column.y0 = damage->rects[0].y1;
  else if (pan.y < 0)
    column.y1 = damage->rects[0].y0;
  skr_damage_add(damage, column);
}

static void add_difference(void *damage, skr_rect box) {
  if (box.x0 <= box.x1)
    skr_damage_add(damage, skr_rect_grow(box, SKR_NODE_MARGIN, SKR_NODE_MARGIN));
}

static bool is_mostly_damaged(const skr_damage_region *damage) {
  double area = 0;
  for (const skr_rect *rect = damage->rects; rect < damage->rects + damage->count; rect++)
    area += (rect->x1 - rect->x0) * (rect->y1 - rect->y0);
  return area > MAX_DAMAGED_SHARE * damage->frame.x1 * damage->frame.y1;
}

static void damage_all(skr_damage_region *damage) {
  damage->rects[0] = damage->frame;
  damage->count = 1;
}

static skr_status find_damage(skr_live_view *live, const skr_picture *picture, const skr_view *view,
                              const skr_pixels *target, skr_point *pan) {
  skr_damage_region *damage = &live->damage;
  damage->frame = (skr_rect){0, 0, target->width, target->height};
  damage->count = 0;
  const bool keeps =
      live->picture && same_target(&live->target, target) && find_pan(live, view, pan);
  if (keeps) {
    add_exposed(damage, *pan);
    SKR_TRY(skr_find_differences(&live->context->env, live->picture, picture, view->transform,
                                 add_difference, damage));
  }
  if (!keeps || is_mostly_damaged(damage)) {
    damage_all(damage);
    *pan = (skr_point){0, 0};
  }
  return SKR_OK;
}

// ---- Moving pixels

// Each job moves a part that no other job reads or writes: some rows in a pan to the side, and some
// columns in a pan up or down. A pan both ways is one job.
enum { MOVE_JOBS = 8 };

typedef struct move {
  skr_pixels from, to;
  bool by_rows, downwards;
  uint32_t jobs;
} move;

static void move_part(void *user, uint32_t job, uint32_t worker) {
  (void)worker;
  const move *m = user;
  const uint32_t length = m->by_rows ? m->to.height : m->to.width;
  const size_t first = skr_chunk_start(length, m->jobs, job),
               end = skr_chunk_start(length, m->jobs, job + 1);
  const size_t top = m->by_rows ? first : 0, rows = m->by_rows ? end - first : m->to.height;
  const size_t left = m->by_rows ? 0 : first, columns = m->by_rows ? m->to.width : end - first;
  for (size_t i = 0; i < rows; i++) {
    const size_t at = (top + (m->downwards ? rows - 1 - i : i)) * m->to.stride + left * 4;
    memmove((char *)m->to.data + at, (const char *)m->from.data + at, columns * 4);
  }
}

static skr_rect moved(skr_rect box, double x, double y) {
  return skr_map_rect(skr_translation(x, y), box);
}

// The pixels that are still in the frame after a pan, where they end up.
static skr_rect kept_by(skr_rect frame, skr_point pan) {
  return skr_rect_intersect(moved(frame, pan.x, pan.y), frame);
}

static void move_in_memory(skr_live_view *live, const skr_pixels *pixels, skr_point pan) {
  const skr_rect kept = kept_by(live->damage.frame, pan);
  skr_env *env = &live->context->env;
  move m = {.from = skr_pixels_within(pixels, moved(kept, -pan.x, -pan.y)),
            .to = skr_pixels_within(pixels, kept),
            .by_rows = pan.y == 0,
            .downwards = pan.y > 0,
            .jobs = pan.x != 0 && pan.y != 0 ? 1 : SKR_MIN(skr_thread_count(env), MOVE_JOBS)};
  skr_parallel(env, m.jobs, move_part, &m);
}

// ---- Frames

static skr_status render(skr_live_view *live, const skr_picture *picture, const skr_view *view,
                         skr_surface *surface) {
  const skr_damage_region *damage = &live->damage;
  surface->render = 0;
  if (is_mostly_damaged(damage))
    return skr_picture_render(live->context, picture, view, surface);
  return damage->count ? skr_render_damage(live->context, picture, view, surface, damage) : SKR_OK;
}

static skr_status draw_through_staging(skr_live_view *live, const skr_picture *picture,
                                       const skr_view *view, const skr_pixels *target) {
  const skr_surface *old = live->staging;
  if (!old || old->image.width != target->width || old->image.height != target->height ||
      old->format != target->format) {
    skr_surface_destroy(live->staging);
    SKR_TRY(skr_surface_create(live->context, target->width, target->height, target->format,
                               &live->staging));
  }
  SKR_TRY(render(live, picture, view, live->staging));
  for (size_t i = 0; i < live->damage.count; i++)
    SKR_TRY(skr_surface_read_box(live->staging, live->damage.rects[i], target));
  return SKR_OK;
}

static skr_status draw_to_memory(skr_live_view *live, const skr_picture *picture,
                                 const skr_view *view, const skr_pixels *target, skr_point pan) {
  if (is_mostly_damaged(&live->damage))
    return skr_picture_draw(live->context, picture, view, target);
  if (pan.x != 0 || pan.y != 0)
    move_in_memory(live, target, pan);
  skr_surface borrowed;
  SKR_TRY(skr_context_open(live->context));
  return skr_surface_borrow(live->context, target, &borrowed)
             ? render(live, picture, view, &borrowed)
             : draw_through_staging(live, picture, view, target);
}

static skr_status draw_to_surface(skr_live_view *live, const skr_picture *picture,
                                  const skr_view *view, skr_surface *surface, skr_point pan) {
  const skr_rect kept = kept_by(live->damage.frame, pan);
  if (pan.x != 0 || pan.y != 0)
    SKR_TRY(skr_surface_move_box(surface, moved(kept, -pan.x, -pan.y), kept));
  return render(live, picture, view, surface);
}

// `surface` is NULL for a target in host memory.
static skr_status draw_frame(skr_live_view *live, const skr_picture *picture, const skr_view *given,
                             const skr_pixels *target, skr_surface *surface, skr_damage *damage) {
  skr_env *env = &live->context->env;
  skr_view view;
  skr_point pan = {0, 0};
  if (!picture)
    return skr_fail(env, SKR_ERROR_ARGUMENT, "the picture is NULL");
  SKR_TRY(skr_import_view(env, given, &view));
  SKR_TRY(skr_check_target(env, target->width, target->height, target->format));
  SKR_TRY(find_damage(live, picture, &view, target, &pan));
  skr_live_view_reset(live);
  SKR_TRY(surface ? draw_to_surface(live, picture, &view, surface, pan)
                  : draw_to_memory(live, picture, &view, target, pan));
  live->picture = skr_picture_retain(picture);
  live->view = view;
  live->target = *target;
  if (pan.x != 0 || pan.y != 0)
    damage_all(&live->damage);
  if (damage)
    *damage = (skr_damage){.rects = live->damage.rects, .count = live->damage.count};
  return SKR_OK;
}

skr_status skr_live_view_draw(skr_live_view *live, const skr_picture *picture, const skr_view *view,
                              const skr_pixels *target, skr_damage *damage) {
  if (damage)
    *damage = (skr_damage){0};
  SKR_TRY(skr_check_pixels(&live->context->env, target));
  return draw_frame(live, picture, view, target, NULL, damage);
}

skr_status skr_live_view_render(skr_live_view *live, const skr_picture *picture,
                                const skr_view *view, skr_surface *surface, skr_damage *damage) {
  if (damage)
    *damage = (skr_damage){0};
  SKR_TRY(skr_check_surface(live->context, surface));
  const skr_pixels target = {.data = surface,
                             .width = surface->image.width,
                             .height = surface->image.height,
                             .format = surface->format};
  return draw_frame(live, picture, view, &target, surface, damage);
}
