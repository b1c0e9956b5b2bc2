// Records boxes: each one's panel, and then what it holds, the children that have a position last.
#include "svg/text/html/box.h"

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

static skr_rect snap_rect(skr_rect rect) {
  return (skr_rect){skr_snap(rect.x0), skr_snap(rect.y0), skr_snap(rect.x1), skr_snap(rect.y1)};
}

static skr_rect inset(skr_rect rect, const double sides[4]) {
  return (skr_rect){rect.x0 + sides[SKR_LEFT], rect.y0 + sides[SKR_TOP], rect.x1 - sides[SKR_RIGHT],
                    rect.y1 - sides[SKR_BOTTOM]};
}

// The outline of a border box, or with `border` that of its padding box.
static void add_rounded(skr_path_builder *builder, const skr_box_style *style, skr_rect outer,
                        const double *border) {
  const double width = outer.x1 - outer.x0, height = outer.y1 - outer.y0;
  const skr_rect rect = border ? inset(outer, border) : outer;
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

// A border that only a table's attribute asks for is a grey ridge, unless it is collapsed.
static skr_color border_color(const skr_style *style, skr_side side) {
  return style->box->border_pattern[side] || style->text->collapse_borders
             ? style->box->border_color[side]
             : (skr_color){0.5f, 0.5f, 0.5f, 1};
}

static bool is_uniform(const skr_style *style, const double border[4]) {
  const skr_color first = border_color(style, SKR_TOP);
  for (skr_side side = SKR_TOP; side <= SKR_LEFT; side++) {
    const skr_color color = border_color(style, side);
    if (border[side] == 0 || style->box->border_pattern[side] > SKR_PATTERN_SOLID ||
        color.r != first.r || color.g != first.g || color.b != first.b || color.a != first.a)
      return false;
  }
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

skr_status skr_paint_panel(skr_label *label, const skr_style *style, skr_rect rect,
                           const double border[4], float opacity) {
  skr_path_builder *builder = label->svg->builder;
  rect = snap_rect(rect);
  if (skr_rect_empty(rect))
    return SKR_OK;
  if (style->box->background.a > 0) {
    add_rounded(builder, style->box, rect, NULL);
    SKR_TRY(skr_fill_outline(label, SKR_FILL_NONZERO, style->box->background, opacity));
  }
  if (is_uniform(style, border)) {
    add_rounded(builder, style->box, rect, NULL);
    add_rounded(builder, style->box, rect, border);
    return skr_fill_outline(label, SKR_FILL_EVEN_ODD, border_color(style, SKR_TOP), opacity);
  }
  for (skr_side side = SKR_TOP; side <= SKR_LEFT; side++)
    if (border[side] > 0)
      SKR_TRY(paint_side(label, style, rect, side, border[side], opacity));
  return SKR_OK;
}

static skr_status clip_to_padding(skr_label *label, const skr_box *box, skr_rect rect) {
  skr_path *path;
  add_rounded(label->svg->builder, box->style->box, snap_rect(rect), box->border);
  SKR_TRY(skr_path_builder_finish(label->svg->builder, &path));
  const skr_status status = skr_canvas_clip(label->svg->canvas, path, SKR_FILL_NONZERO);
  skr_path_release(path);
  return status;
}

static skr_status paint_children(skr_label *label, const skr_box *box, skr_point corner,
                                 bool positioned) {
  for (const skr_box *child = box->first_child; child; child = child->next)
    if ((skr_own_style(child)->position != SKR_POSITION_STATIC) == positioned)
      SKR_TRY(skr_paint_box(label, child, corner));
  return SKR_OK;
}

static skr_status paint_inside(skr_label *label, const skr_box *box, skr_rect rect) {
  const skr_point corner = {rect.x0, rect.y0};
  if (box->node && !box->style->hidden)
    SKR_TRY(skr_paint_panel(label, box->style, rect, box->border, 1));
  if (box->node && box->node->tag != SKR_TAG_SVG && box->style->clips_overflow)
    SKR_TRY(clip_to_padding(label, box, rect));
  if (box->kind == SKR_REPLACED_BOX)
    return skr_paint_replaced(label, box, snap_rect(inset(rect, box->edge)));
  if (box->lines)
    SKR_TRY(skr_paint_lines(label, box, corner));
  if (box->marker)
    SKR_TRY(skr_paint_marker(label, box, rect));
  SKR_TRY(paint_children(label, box, corner, false));
  return paint_children(label, box, corner, true);
}

// Unlike a shape, a box turns about its centre unless it says otherwise.
static skr_affine transform_of(const skr_label *label, const skr_box *box, skr_rect rect) {
  const double share = box->style->geometry->transform_origin.count ? 0 : 0.5;
  const double x = rect.x0 + box->width * share, y = rect.y0 + box->height * share;
  skr_affine own;
  if (!skr_element_transform(label->svg->styler, box->node, box->style, SKR_ATTR_TRANSFORM,
                             (skr_rect){0, 0, box->width, box->height}, &own))
    return SKR_IDENTITY;
  return skr_concat(skr_translation(x, y), skr_concat(own, skr_translation(-x, -y)));
}

skr_status skr_paint_box(skr_label *label, const skr_box *box, skr_point origin) {
  skr_svg *svg = label->svg;
  const double x = origin.x + box->x, y = origin.y + box->y;
  const skr_rect rect = {x, y, x + box->width, y + box->height};
  if (!box->node || box->node->tag == SKR_TAG_SVG) // the walk applies the effects of an svg
    return paint_inside(label, box, rect);
  const skr_affine transform = transform_of(label, box, rect);
  const skr_rect before = label->painted;
  skr_item item = {box->node, box->style, label->item->scope};
  bool grouped;
  label->painted = SKR_NO_RECT;
  SKR_TRY(skr_canvas_save(svg->canvas));
  skr_canvas_transform(svg->canvas, &transform);
  SKR_TRY(skr_svg_begin_effects(svg, &item, &grouped));
  svg->tally.depth++; // its effects may lead deeper
  SKR_TRY(skr_svg_ascend(svg, paint_inside(label, box, rect)));
  skr_extent extent = {rect, label->painted};
  if (grouped)
    SKR_TRY(skr_svg_end_effects(svg, &item, &extent));
  label->painted = skr_rect_union(before, skr_map_rect(transform, extent.painted));
  return skr_canvas_restore(svg->canvas);
}
