// The outlines of CSS boxes: snapped to whole pixels, and with rounded corners.
#include "svg/paint/box_outline.h"

double skr_snap(double value) {
  return floor(skr_clamp(value, -SKR_MAX_BOX_COORDINATE, SKR_MAX_BOX_COORDINATE) + 0.5);
}

skr_rect skr_snap_rect(skr_rect rect) {
  return (skr_rect){skr_snap(rect.x0), skr_snap(rect.y0), skr_snap(rect.x1), skr_snap(rect.y1)};
}

skr_rect skr_inset_rect(skr_rect rect, const double sides[4]) {
  return (skr_rect){rect.x0 + sides[SKR_LEFT], rect.y0 + sides[SKR_TOP], rect.x1 - sides[SKR_RIGHT],
                    rect.y1 - sides[SKR_BOTTOM]};
}

skr_css_box skr_css_box_of(const skr_box_style *style, skr_rect rect, double whole) {
  skr_css_box box = {.rect = rect};
  for (skr_side side = SKR_TOP; side <= SKR_LEFT; side++) {
    box.border[side] = skr_border_width(style, side);
    box.edge[side] = box.border[side] + skr_max(skr_length_resolve(style->padding[side], whole), 0);
  }
  return box;
}

bool skr_is_rounded(const skr_box_style *style) {
  for (int i = 0; i < 4; i++)
    if (skr_length_resolve(style->border_radius[SKR_AXIS_X][i], 1) > 0)
      return true;
  return false;
}

// If neighbouring radii do not fit on their side, all are scaled down alike, as CSS says.
static void fit_radii(skr_point radii[4], skr_rect box) {
  double fit = 1;
  for (int i = 0; i < 4; i++)
    fit = skr_min(i % 2 ? (box.y1 - box.y0) / (radii[i].y + radii[(i + 1) % 4].y)
                        : (box.x1 - box.x0) / (radii[i].x + radii[(i + 1) % 4].x),
                  fit);
  for (int i = 0; i < 4; i++)
    radii[i] = (skr_point){radii[i].x * fit, radii[i].y * fit};
}

void skr_find_radii(const skr_box_style *style, skr_rect box, skr_point radii[4]) {
  for (int i = 0; i < 4; i++) {
    const double x = skr_length_resolve(style->border_radius[SKR_AXIS_X][i], box.x1 - box.x0);
    const double y = skr_length_resolve(style->border_radius[SKR_AXIS_Y][i], box.y1 - box.y0);
    radii[i] = (skr_point){skr_clamp(x, 0, SKR_MAX_BOX_COORDINATE),
                           skr_clamp(y, 0, SKR_MAX_BOX_COORDINATE)};
  }
  fit_radii(radii, box);
}

// The radius of an outline that lies `inset` within one that has `radius`, or outside it if that is
// negative.
//
// Outwards a small radius grows less than the outline does, so that a sharp corner stays sharp. The
// formula is that of the spread of a shadow in CSS Backgrounds.
static double inset_radius(double radius, double inset) {
  if (inset >= 0 || radius >= -inset)
    return skr_max(radius - inset, 0);
  return radius - inset * (1 + pow(radius / -inset - 1, 3));
}

// Corner i is where side i begins, going clockwise, and its quarter ellipse is an exact conic.
void skr_add_box_outline(skr_path_builder *builder, const skr_box_style *style, skr_rect outer,
                         const double *inset) {
  const skr_rect rect = inset ? skr_inset_rect(outer, inset) : outer;
  skr_point radii[4];
  if (skr_rect_empty(rect))
    return;
  skr_find_radii(style, outer, radii);
  for (int i = 0; inset && i < 4; i++)
    radii[i] = (skr_point){inset_radius(radii[i].x, inset[i == 0 || i == 3 ? SKR_LEFT : SKR_RIGHT]),
                           inset_radius(radii[i].y, inset[i < 2 ? SKR_TOP : SKR_BOTTOM])};
  for (int i = 0; i < 4; i++) {
    const bool left = i == 0 || i == 3, top = i < 2;
    const skr_point corner = {left ? rect.x0 : rect.x1, top ? rect.y0 : rect.y1};
    const double rx = radii[i].x, ry = radii[i].y;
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

skr_status skr_svg_clip_to_box(skr_svg *svg, const skr_box_style *style, skr_rect outer,
                               const double *inset) {
  skr_path *path;
  skr_add_box_outline(svg->builder, style, outer, inset);
  SKR_TRY(skr_path_builder_finish(svg->builder, &path));
  const skr_status status = skr_canvas_clip(svg->canvas, path, SKR_FILL_NONZERO);
  skr_path_release(path);
  return status;
}
