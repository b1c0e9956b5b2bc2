// Fills, and clips to, the outlines of boxes.
#include "html/paint.h"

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

skr_status skr_clip_to_outline(skr_html *html, skr_fill_rule rule) {
  skr_path *path;
  SKR_TRY(skr_path_builder_finish(html->svg->builder, &path));
  const skr_status status = skr_canvas_clip(html->svg->canvas, path, rule);
  skr_path_release(path);
  return status;
}

skr_status skr_clip_to_box(skr_html *html, const skr_box_style *style, skr_rect rect,
                           const double *inset) {
  return skr_svg_clip_to_box(html->svg, style, skr_snap_rect(rect), inset);
}
