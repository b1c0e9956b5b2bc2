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

static bool is_rounded(const skr_box_style *style) {
  for (int i = 0; i < 4; i++)
    if (skr_length_resolve(style->border_radius[i], 1) > 0)
      return true;
  return false;
}

// The outline of a border box, or with `border` that of its padding box.
static void add_rounded(skr_path_builder *builder, const skr_box_style *style, skr_rect outer,
                        const double *border) {
  const double width = outer.x1 - outer.x0, height = outer.y1 - outer.y0;
  const skr_rect rect = border ? skr_inset_rect(outer, border) : outer;
  skr_point radii[4];
  double fit = 1;
  if (skr_rect_empty(rect))
    return;
  for (int i = 0; i < 4; i++)
    radii[i] =
        (skr_point){skr_clamp(skr_length_resolve(style->border_radius[i], width), 0, FARTHEST),
                    skr_clamp(skr_length_resolve(style->border_radius[i], height), 0, FARTHEST)};
  for (int i = 0; i < 4; i++)
    fit = skr_min(i % 2 ? height / (radii[i].y + radii[(i + 1) % 4].y)
                        : width / (radii[i].x + radii[(i + 1) % 4].x),
                  fit);
  for (int i = 0; i < 4; i++) {
    const bool left = i == 0 || i == 3, top = i < 2;
    const skr_point corner = {left ? rect.x0 : rect.x1, top ? rect.y0 : rect.y1};
    const double rx =
        skr_max(radii[i].x * fit - (border ? border[left ? SKR_LEFT : SKR_RIGHT] : 0), 0);
    const double ry =
        skr_max(radii[i].y * fit - (border ? border[top ? SKR_TOP : SKR_BOTTOM] : 0), 0);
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

skr_status skr_clip_to_panel(skr_label *label, const skr_box_style *style, skr_rect rect,
                             const double *border) {
  skr_path *path;
  add_rounded(label->svg->builder, style, skr_snap_rect(rect), border);
  SKR_TRY(skr_path_builder_finish(label->svg->builder, &path));
  const skr_status status = skr_canvas_clip(label->svg->canvas, path, SKR_FILL_NONZERO);
  skr_path_release(path);
  return status;
}

// ---- Borders

static skr_color grey(float level) {
  return (skr_color){level / 255, level / 255, level / 255, 1};
}

// A relief is lit from the top left. With no colour of its own, it has the greys of Chromium's.
static skr_color border_color(const skr_style *style, skr_side side) {
  const skr_line_pattern pattern = style->box->border_pattern[side];
  const skr_color color = style->box->border_color[side];
  const bool top_left = side == SKR_TOP || side == SKR_LEFT;
  if (pattern == SKR_PATTERN_NONE && !style->text->collapse_borders) // by a table's attribute
    return grey((style->display == SKR_DISPLAY_TABLE_CELL) == top_left ? 84 : 168);
  if (pattern < SKR_PATTERN_INSET)
    return color;
  const bool shaded = (pattern == SKR_PATTERN_INSET) == top_left;
  if (skr_same_color(color, style->color))
    return grey(shaded ? 154 : 238);
  return shaded ? (skr_color){color.r * 2 / 3, color.g * 2 / 3, color.b * 2 / 3, color.a} : color;
}

static bool is_uniform(const skr_style *style, const double border[4]) {
  for (skr_side side = SKR_TOP; side <= SKR_LEFT; side++)
    if (border[side] == 0 || style->box->border_pattern[side] > SKR_PATTERN_SOLID ||
        !skr_same_color(border_color(style, side), border_color(style, SKR_TOP)))
      return false;
  return true;
}

static skr_status paint_side(skr_label *label, const skr_style *style, skr_rect rect, skr_side side,
                             double width, float opacity) {
  const skr_affine places[] = {[SKR_TOP] = {1, 0, 0, 1, rect.x0, rect.y0},
                               [SKR_RIGHT] = {0, 1, -1, 0, rect.x1, rect.y0},
                               [SKR_BOTTOM] = {1, 0, 0, -1, rect.x0, rect.y1},
                               [SKR_LEFT] = {0, 1, 1, 0, rect.x0, rect.y0}};
  const skr_line_pattern pattern = style->box->border_pattern[side];
  const skr_rule rule = {.place = places[side],
                         .to = side % 2 ? rect.y1 - rect.y0 : rect.x1 - rect.x0,
                         .thickness = pattern == SKR_PATTERN_DOUBLE ? width / 2.5 : width,
                         .pattern = pattern};
  SKR_TRY(skr_outline_rule(label->svg, &rule));
  return skr_fill_outline(label, SKR_FILL_NONZERO, border_color(style, side), opacity);
}

skr_status skr_paint_border(skr_label *label, const skr_style *style, skr_rect rect,
                            const double border[4], float opacity) {
  skr_svg *svg = label->svg;
  rect = skr_snap_rect(rect);
  if (skr_rect_empty(rect) || border[0] + border[1] + border[2] + border[3] == 0)
    return SKR_OK;
  if (is_uniform(style, border)) {
    add_rounded(svg->builder, style->box, rect, NULL);
    add_rounded(svg->builder, style->box, rect, border);
    return skr_fill_outline(label, SKR_FILL_EVEN_ODD, border_color(style, SKR_TOP), opacity);
  }
  SKR_TRY(skr_canvas_save(svg->canvas));
  if (is_rounded(style->box))
    SKR_TRY(skr_clip_to_panel(label, style->box, rect, NULL));
  for (skr_side side = SKR_TOP; side <= SKR_LEFT; side++)
    if (border[side] > 0)
      SKR_TRY(paint_side(label, style, rect, side, border[side], opacity));
  return skr_canvas_restore(svg->canvas);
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
  if (hidden || is_rounded(style->box))
    SKR_TRY(skr_clip_to_panel(label, style->box, rect, hidden));
  SKR_TRY(skr_svg_draw_background_images(svg, &item, rect));
  return skr_canvas_end_group(svg->canvas, &effects);
}

// It ends halfway under an opaque border, or it would tint that border's smoothed outer edge.
skr_status skr_paint_background(skr_label *label, const skr_style *style, skr_rect rect,
                                const double border[4], float opacity) {
  const double halves[4] = {border[0] / 2, border[1] / 2, border[2] / 2, border[3] / 2};
  const bool covered = is_uniform(style, border) && border_color(style, SKR_TOP).a * opacity == 1;
  const double *hidden = covered ? halves : NULL;
  rect = skr_snap_rect(rect);
  if (skr_rect_empty(rect))
    return SKR_OK;
  if (style->box->background.a > 0) {
    add_rounded(label->svg->builder, style->box, rect, hidden);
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
