// The outlines of boxes: snapped to whole pixels, with rounded corners, and filled or used as
// clips.
#include "html/box.h"

// In pixels: about the range of Chromium's layout coordinates. It keeps huge sizes finite.
#define MAX_COORDINATE 3e7

skr_status skr_fill_outline(skr_html *html, skr_fill_rule rule, skr_color color, float opacity) {
  skr_paint paint = SKR_PAINT_INIT;
  skr_path *path;
  skr_rect box;
  paint.color = color;
  paint.color.a *= opacity;
  SKR_TRY(skr_path_builder_finish(html->svg->builder, &path));
  if (skr_path_bounds(path, NULL, NULL, &box))
    html->painted = skr_rect_union(html->painted, box);
  const skr_status status = skr_canvas_fill(html->svg->canvas, path, rule, &paint);
  skr_path_release(path);
  return status;
}

double skr_snap(double value) {
  return floor(skr_clamp(value, -MAX_COORDINATE, MAX_COORDINATE) + 0.5);
}

skr_rect skr_snap_rect(skr_rect rect) {
  return (skr_rect){skr_snap(rect.x0), skr_snap(rect.y0), skr_snap(rect.x1), skr_snap(rect.y1)};
}

skr_rect skr_inset_rect(skr_rect rect, const double sides[4]) {
  return (skr_rect){rect.x0 + sides[SKR_LEFT], rect.y0 + sides[SKR_TOP], rect.x1 - sides[SKR_RIGHT],
                    rect.y1 - sides[SKR_BOTTOM]};
}

bool skr_is_rounded(const skr_box_style *style) {
  for (int i = 0; i < 4; i++)
    if (skr_length_resolve(style->border_radius[SKR_AXIS_X][i], 1) > 0)
      return true;
  return false;
}

// If neighbouring radii do not fit on their side, all are scaled down alike, as CSS says. An inner
// outline's radii are the outer ones less the inset. Corner i is where side i begins, going
// clockwise, and its quarter ellipse is an exact conic.
void skr_add_box_outline(skr_path_builder *builder, const skr_box_style *style, skr_rect outer,
                         const double *inset) {
  const double width = outer.x1 - outer.x0, height = outer.y1 - outer.y0;
  const skr_rect rect = inset ? skr_inset_rect(outer, inset) : outer;
  skr_point radii[4];
  double fit = 1;
  if (skr_rect_empty(rect))
    return;
  for (int i = 0; i < 4; i++)
    radii[i] =
        (skr_point){skr_clamp(skr_length_resolve(style->border_radius[SKR_AXIS_X][i], width), 0,
                              MAX_COORDINATE),
                    skr_clamp(skr_length_resolve(style->border_radius[SKR_AXIS_Y][i], height), 0,
                              MAX_COORDINATE)};
  for (int i = 0; i < 4; i++)
    fit = skr_min(i % 2 ? height / (radii[i].y + radii[(i + 1) % 4].y)
                        : width / (radii[i].x + radii[(i + 1) % 4].x),
                  fit);
  for (int i = 0; i < 4; i++) {
    const bool left = i == 0 || i == 3, top = i < 2;
    const skr_point corner = {left ? rect.x0 : rect.x1, top ? rect.y0 : rect.y1};
    const double rx =
        skr_max(radii[i].x * fit - (inset ? inset[left ? SKR_LEFT : SKR_RIGHT] : 0), 0);
    const double ry =
        skr_max(radii[i].y * fit - (inset ? inset[top ? SKR_TOP : SKR_BOTTOM] : 0), 0);
    const skr_point ends[] = {{corner.x, corner.y + (top ? ry : -ry)},
                              {corner.x + (left ? rx : -rx), corner.y}};
    (i ? skr_path_builder_line_to : skr_path_builder_move_to)(builder, ends[i % 2].x,
                                                              ends[i % 2].y);
    if (rx > 0 || ry > 0)
      skr_path_builder_conic_to(builder, corner.x, corner.y, ends[!(i % 2)].x, ends[!(i % 2)].y,
                                M_SQRT1_2);
  }
  skr_path_builder_close(builder);
}

skr_status skr_clip_to_outline(skr_html *html) {
  skr_path *path;
  SKR_TRY(skr_path_builder_finish(html->svg->builder, &path));
  const skr_status status = skr_canvas_clip(html->svg->canvas, path, SKR_FILL_NONZERO);
  skr_path_release(path);
  return status;
}

skr_status skr_clip_to_box(skr_html *html, const skr_box_style *style, skr_rect rect,
                           const double *inset) {
  skr_add_box_outline(html->svg->builder, style, skr_snap_rect(rect), inset);
  return skr_clip_to_outline(html);
}
