// The panel of a box or an inline: its background and its border.
#include "html/box.h"

// In pixels. Browsers cannot place anything beyond this either.
#define FARTHEST 3e7

skr_status skr_fill_outline(skr_label *label, skr_fill_rule rule, skr_color color, float opacity) {
  skr_paint paint = SKR_PAINT_INIT;
  skr_path *path;
  skr_rect box;
  paint.color = color;
  paint.color.a *= opacity;
  SKR_TRY(skr_path_builder_finish(label->svg->builder, &path));
  if (skr_path_bounds(path, NULL, NULL, &box))
    label->painted = skr_rect_union(label->painted, box);
  const skr_status status = skr_canvas_fill(label->svg->canvas, path, rule, &paint);
  skr_path_release(path);
  return status;
}

double skr_snap(double value) {
  return floor(skr_clamp(value, -FARTHEST, FARTHEST) + 0.5);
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

// The outline of a border box, or with `border` that of its padding box.
void skr_add_box_outline(skr_path_builder *builder, const skr_box_style *style, skr_rect outer,
                         const double *inset) {
  const double width = outer.x1 - outer.x0, height = outer.y1 - outer.y0;
  const skr_rect rect = inset ? skr_inset_rect(outer, inset) : outer;
  skr_point radii[4];
  double fit = 1;
  if (skr_rect_empty(rect))
    return;
  for (int i = 0; i < 4; i++)
    radii[i] = (skr_point){
        skr_clamp(skr_length_resolve(style->border_radius[SKR_AXIS_X][i], width), 0, FARTHEST),
        skr_clamp(skr_length_resolve(style->border_radius[SKR_AXIS_Y][i], height), 0, FARTHEST)};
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

skr_status skr_clip_to_outline(skr_label *label) {
  skr_path *path;
  SKR_TRY(skr_path_builder_finish(label->svg->builder, &path));
  const skr_status status = skr_canvas_clip(label->svg->canvas, path, SKR_FILL_NONZERO);
  skr_path_release(path);
  return status;
}

skr_status skr_clip_to_panel(skr_label *label, const skr_box_style *style, skr_rect rect,
                             const double *border) {
  skr_add_box_outline(label->svg->builder, style, skr_snap_rect(rect), border);
  return skr_clip_to_outline(label);
}

// ---- Backgrounds

static skr_status paint_backdrop(skr_label *label, const skr_style *style, skr_rect rect,
                                 const double *hidden, float opacity) {
  skr_svg *svg = label->svg;
  const skr_item item = {label->item->node, style, label->item->scope};
  skr_effects effects = SKR_EFFECTS_INIT;
  effects.opacity = opacity;
  label->painted = skr_rect_union(label->painted, rect);
  SKR_TRY(skr_canvas_begin_group(svg->canvas));
  if (hidden || skr_is_rounded(style->box))
    SKR_TRY(skr_clip_to_panel(label, style->box, rect, hidden));
  SKR_TRY(skr_svg_draw_background_images(svg, &item, rect));
  return skr_canvas_end_group(svg->canvas, &effects);
}

// It ends halfway under an opaque border, or it would tint that border's smoothed outer edge.
skr_status skr_paint_background(skr_label *label, const skr_style *style, skr_rect rect,
                                const double border[4], float opacity) {
  const double halves[4] = {border[0] / 2, border[1] / 2, border[2] / 2, border[3] / 2};
  const bool covered = opacity == 1 && skr_border_is_opaque(style, border);
  const double *hidden = covered ? halves : NULL;
  rect = skr_snap_rect(rect);
  if (skr_rect_empty(rect))
    return SKR_OK;
  if (style->box->background.a > 0) {
    skr_add_box_outline(label->svg->builder, style->box, rect, hidden);
    SKR_TRY(skr_fill_outline(label, SKR_FILL_NONZERO, style->box->background, opacity));
  }
  return style->box->backdrop.images ? paint_backdrop(label, style, rect, hidden, opacity) : SKR_OK;
}

skr_status skr_paint_background_in_glyphs(skr_label *label, const skr_style *style, skr_rect rect) {
  static const double no_border[4];
  skr_svg *svg = label->svg;
  skr_paint opaque = SKR_PAINT_INIT;
  skr_effects effects = SKR_EFFECTS_INIT;
  if (label->glyphs.count == 0)
    return SKR_OK;
  skr_svg_text_edges(svg, style, &opaque);
  SKR_TRY(skr_svg_charge(svg, label->glyphs.count));
  SKR_TRY(skr_canvas_begin_fragment(svg->canvas));
  SKR_TRY(skr_fill_glyphs(&svg->text->painter, &label->glyphs, &opaque, true));
  SKR_TRY(skr_canvas_end_fragment(svg->canvas, &effects.mask));
  SKR_TRY(skr_canvas_begin_group(svg->canvas));
  SKR_TRY(skr_paint_background(label, style, rect, no_border, 1));
  return skr_canvas_end_group(svg->canvas, &effects);
}
