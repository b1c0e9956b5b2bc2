// box-shadow: the shape of the box, spread, offset and blurred. An outer shadow shows only outside
// the border box, and an inset one only inside the padding box.
#include "html/paint.h"

// The blur reaches three standard deviations, each of which is half the radius.
static double reach_of(const skr_box_shadow *shadow) {
  return 1.5 * shadow->blur + 1;
}

static skr_status paint_outer(skr_html *html, const skr_box_style *style, skr_rect rect,
                              const skr_box_shadow *shadow, float opacity) {
  skr_svg *svg = html->svg;
  const double inset[] = {-shadow->spread, -shadow->spread, -shadow->spread, -shadow->spread};
  const skr_rect moved = skr_map_rect(skr_translation(shadow->dx, shadow->dy), rect);
  const double reach = reach_of(shadow) + skr_max(shadow->spread, 0);
  const skr_rect all = skr_rect_grow(skr_rect_union(rect, moved), reach, reach);
  html->painted = skr_rect_union(html->painted, all);
  skr_path_builder_rect(svg->builder, all, 0, 0);
  skr_add_box_outline(svg->builder, style, rect, NULL);
  SKR_TRY(skr_clip_to_outline(html, SKR_FILL_EVEN_ODD));
  SKR_TRY(skr_canvas_begin_group(svg->canvas));
  skr_add_box_outline(svg->builder, style, moved, inset);
  SKR_TRY(skr_fill_outline(html, SKR_FILL_NONZERO, shadow->color, opacity));
  return skr_end_blurred_group(svg, shadow->blur / 2);
}

// What casts the shadow is all that lies around the padding box.
static skr_status paint_inset(skr_html *html, const skr_box_style *style, skr_rect rect,
                              const double border[4], const skr_box_shadow *shadow, float opacity) {
  skr_svg *svg = html->svg;
  const skr_rect moved = skr_map_rect(skr_translation(shadow->dx, shadow->dy), rect);
  const skr_rect before = html->painted;
  const double reach = reach_of(shadow) + fabs(shadow->spread);
  double inset[4];
  for (skr_side side = SKR_TOP; side <= SKR_LEFT; side++)
    inset[side] = border[side] + shadow->spread;
  SKR_TRY(skr_clip_to_box(html, style, rect, border));
  SKR_TRY(skr_canvas_begin_group(svg->canvas));
  skr_path_builder_rect(svg->builder, skr_rect_grow(skr_rect_union(rect, moved), reach, reach), 0,
                        0);
  skr_add_box_outline(svg->builder, style, moved, inset);
  SKR_TRY(skr_fill_outline(html, SKR_FILL_EVEN_ODD, shadow->color, opacity));
  html->painted = skr_rect_union(before, rect);
  return skr_end_blurred_group(svg, shadow->blur / 2);
}

// The first shadow of the list lies on top, so they are drawn in reverse.
skr_status skr_paint_shadows(skr_html *html, const skr_style *style, skr_rect rect,
                             const double border[4], bool inset, float opacity) {
  enum { SHARP_COST = 8, BLURRED_COST = 40 }; // a blur is a filter, with a pass of its own
  const skr_box_shadow *stack[SKR_MAX_BOX_SHADOWS];
  size_t count = 0;
  rect = skr_snap_rect(rect);
  for (const skr_box_shadow *next = style->box->shadows; next; next = next->next) {
    SKR_TRY(skr_svg_charge(html->svg, next->blur > 0 ? BLURRED_COST / 2 : SHARP_COST / 2));
    if (next->inset == inset && next->color.a > 0 && count < SKR_MAX_BOX_SHADOWS &&
        fabs(next->dx) + fabs(next->dy) + next->blur + fabs(next->spread) < SKR_MAX_BOX_COORDINATE)
      stack[count++] = next;
  }
  while (count-- > 0) {
    SKR_TRY(skr_canvas_save(html->svg->canvas));
    SKR_TRY(inset ? paint_inset(html, style->box, rect, border, stack[count], opacity)
                  : paint_outer(html, style->box, rect, stack[count], opacity));
    SKR_TRY(skr_canvas_restore(html->svg->canvas));
  }
  return SKR_OK;
}
