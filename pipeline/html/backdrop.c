// backdrop-filter: what lies behind a box is drawn again through a filter, and clipped to the box.
//
// The backdrop is all that has been drawn since the nearest ancestor with an effect began, which is
// the "backdrop root" of Filter Effects 2. It is mirrored at the box's edges, so that a blur takes
// in nothing from outside.
//
// A backdrop may hold earlier ones, each of which is then filtered again, so the work can multiply.
// Each has a weight, which counts its filters. Where mirroring would weigh too much, the blur sees
// the real surroundings instead.
#include "html/paint.h"

#include "svg/filter/filter.h"

#include <skrender/filter.h>

typedef struct skr_backdrop {
  struct skr_backdrop *previous;
  skr_rect area; // in the coordinates that the canvas's transform leads to
  uint64_t weight;
} skr_backdrop;

enum { MIRRORED_COPIES = 9, MAX_MIRRORED_WEIGHT = 32, MAX_WEIGHT = 256 };
enum { INSTANCES_PER_FILTER = 32, VISITS_PER_INSTANCE = 16 };

// How far beyond the box the filter reads.
static double reach_of(const skr_box *box) {
  double reach = 0;
  for (const skr_css_filter *step = box->own->backdrop_filter; step; step = step->next)
    if (step->kind == SKR_CSS_FILTER_BLUR)
      reach += 3 * step->amount;
  return skr_min(reach, SKR_MAX_BOX_COORDINATE);
}

skr_status skr_capture_backdrop(skr_html *html, const skr_box *box,
                                skr_captured_backdrop *captured) {
  skr_svg *svg = html->svg;
  const skr_rect rect = skr_snap_rect(skr_border_rect(box));
  *captured = (skr_captured_backdrop){0};
  if (!box->own->backdrop_filter || box->style->hidden || skr_rect_empty(rect) ||
      html->item->scope.purpose != SKR_TO_DRAW)
    return SKR_OK;
  const double reach = reach_of(box);
  const skr_affine transform = skr_canvas_get_transform(svg->canvas);
  const skr_rect around = skr_map_rect(transform, skr_rect_grow(rect, reach, reach));
  skr_backdrop own = {.previous = svg->backdrops, .area = skr_map_rect(transform, rect)};
  uint64_t under = 0, near = 0, visits = 0;
  for (const skr_backdrop *other = svg->backdrops; other; other = other->previous, visits++) {
    under += skr_rect_empty(skr_rect_intersect(other->area, own.area)) ? 0 : other->weight;
    near += skr_rect_empty(skr_rect_intersect(other->area, around)) ? 0 : other->weight;
  }
  SKR_TRY(skr_svg_charge(svg, visits / VISITS_PER_INSTANCE));
  captured->mirrored = reach > 0 && under * MIRRORED_COPIES < MAX_MIRRORED_WEIGHT;
  own.weight = 1 + (captured->mirrored ? under * MIRRORED_COPIES : near);
  if (own.weight > MAX_WEIGHT) {
    skr_tree_warn(svg->tree, box->node, "a backdrop-filter over too many others is left out");
    return SKR_OK;
  }
  if (!(svg->backdrops = skr_arena_alloc(svg->env, &svg->arena, sizeof own)))
    return skr_memory_failure(svg->env);
  *svg->backdrops = own;
  SKR_TRY(skr_canvas_capture_backdrop(svg->canvas, captured->mirrored ? own.area : around,
                                      &captured->fragment, &visits));
  return skr_svg_charge(svg, visits / VISITS_PER_INSTANCE + own.weight * INSTANCES_PER_FILTER);
}

// Draws the backdrop in one of the nine cells of the box and its neighbours, mirrored so that it
// meets the box's own at the edges. The clip is crisp, so the cells have no seams.
static skr_status draw_mirrored(skr_html *html, skr_fragment backdrop, skr_affine to_user,
                                skr_rect rect, double reach, int cell) {
  skr_canvas *canvas = html->svg->canvas;
  const int column = cell % 3 - 1, row = cell / 3 - 1;
  const skr_affine mirror = {.a = column ? -1 : 1,
                             .d = row ? -1 : 1,
                             .e = column ? 2 * (column < 0 ? rect.x0 : rect.x1) : 0,
                             .f = row ? 2 * (row < 0 ? rect.y0 : rect.y1) : 0};
  const skr_rect shown =
      skr_rect_intersect(skr_map_rect(mirror, rect), skr_rect_grow(rect, reach, reach));
  const skr_paint crisp = {.color.a = 1, .crisp = true};
  skr_effects effects = SKR_EFFECTS_INIT;
  SKR_TRY(skr_canvas_begin_fragment(canvas));
  SKR_TRY(skr_canvas_fill_rect(canvas, shown, &crisp));
  SKR_TRY(skr_canvas_end_fragment(canvas, &effects.clip));
  SKR_TRY(skr_canvas_begin_group(canvas));
  skr_canvas_transform(canvas, &mirror);
  skr_canvas_transform(canvas, &to_user);
  SKR_TRY(skr_canvas_draw_fragment(canvas, backdrop));
  return skr_canvas_end_group(canvas, &effects);
}

skr_status skr_paint_backdrop(skr_html *html, const skr_box *box, skr_captured_backdrop captured) {
  skr_svg *svg = html->svg;
  const skr_rect rect = skr_snap_rect(skr_border_rect(box));
  skr_affine to_user;
  if (!captured.fragment || !skr_invert(skr_canvas_get_transform(svg->canvas), &to_user))
    return SKR_OK;
  html->painted = skr_rect_union(html->painted, rect);
  SKR_TRY(skr_canvas_save(svg->canvas));
  SKR_TRY(skr_clip_to_box(html, box->style->box, rect, NULL));
  SKR_TRY(skr_canvas_begin_group(svg->canvas));
  for (int cell = 0; captured.mirrored && cell < MIRRORED_COPIES; cell++)
    SKR_TRY(draw_mirrored(html, captured.fragment, to_user, rect, reach_of(box), cell));
  if (!captured.mirrored) {
    skr_canvas_transform(svg->canvas, &to_user);
    SKR_TRY(skr_canvas_draw_fragment(svg->canvas, captured.fragment));
  }
  // The filter is built as if it were the box's own.
  const skr_effect_style as_own = {.filter = box->own->backdrop_filter};
  skr_style style = *box->style;
  style.effects = &as_own;
  const skr_item item = {.node = box->node, .style = &style, .scope = html->item->scope};
  skr_effects effects = SKR_EFFECTS_INIT;
  skr_filter *filter = NULL;
  SKR_TRY(skr_svg_build_filter(svg, &item, &(skr_extent){rect, rect}, &filter));
  effects.filter = filter;
  const skr_status status = skr_canvas_end_group(svg->canvas, &effects);
  skr_filter_release(filter);
  SKR_TRY(status);
  return skr_canvas_restore(svg->canvas);
}
