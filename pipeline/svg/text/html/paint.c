// Records boxes in document order: each one's panel, and then what it holds.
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

static double snap(double value) {
  return floor(skr_clamp(value, -FARTHEST, FARTHEST) + 0.5);
}

static skr_rect snap_rect(skr_rect rect) {
  return (skr_rect){snap(rect.x0), snap(rect.y0), snap(rect.x1), snap(rect.y1)};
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

// A border that only a table's attribute asks for is grey.
static skr_color border_color(const skr_box_style *style, skr_side side) {
  return style->border_pattern[side] ? style->border_color[side] : (skr_color){0.5f, 0.5f, 0.5f, 1};
}

static bool is_uniform(const skr_box_style *style, const double border[4]) {
  const skr_color first = border_color(style, SKR_TOP);
  for (skr_side side = SKR_TOP; side <= SKR_LEFT; side++) {
    const skr_color color = border_color(style, side);
    if (border[side] == 0 || style->border_pattern[side] > SKR_PATTERN_SOLID ||
        color.r != first.r || color.g != first.g || color.b != first.b || color.a != first.a)
      return false;
  }
  return true;
}

static skr_status paint_side(skr_label *label, const skr_box_style *style, skr_rect rect,
                             skr_side side, double width, float opacity) {
  const skr_affine places[] = {[SKR_TOP] = {1, 0, 0, 1, rect.x0, rect.y0},
                               [SKR_RIGHT] = {0, 1, -1, 0, rect.x1, rect.y0},
                               [SKR_BOTTOM] = {1, 0, 0, -1, rect.x0, rect.y1},
                               [SKR_LEFT] = {0, 1, 1, 0, rect.x0, rect.y0}};
  const skr_line_pattern pattern = style->border_pattern[side];
  const skr_rule rule = {.place = places[side],
                         .to = side % 2 ? rect.y1 - rect.y0 : rect.x1 - rect.x0,
                         .thickness = pattern == SKR_PATTERN_DOUBLE ? width / 2.5 : width,
                         .pattern = pattern};
  SKR_TRY(skr_outline_rule(label->svg, &rule));
  return skr_fill_outline(label, SKR_FILL_NONZERO, border_color(style, side), opacity);
}

skr_status skr_paint_panel(skr_label *label, const skr_box_style *style, skr_rect rect,
                           const double border[4], float opacity) {
  skr_path_builder *builder = label->svg->builder;
  rect = snap_rect(rect);
  if (skr_rect_empty(rect))
    return SKR_OK;
  if (style->background.a > 0) {
    add_rounded(builder, style, rect, NULL);
    SKR_TRY(skr_fill_outline(label, SKR_FILL_NONZERO, style->background, opacity));
  }
  if (is_uniform(style, border)) {
    add_rounded(builder, style, rect, NULL);
    add_rounded(builder, style, rect, border);
    return skr_fill_outline(label, SKR_FILL_EVEN_ODD, border_color(style, SKR_TOP), opacity);
  }
  for (skr_side side = SKR_TOP; side <= SKR_LEFT; side++)
    if (border[side] > 0)
      SKR_TRY(paint_side(label, style, rect, side, border[side], opacity));
  return SKR_OK;
}

// Its size and its place are those that browsers give it.
static skr_status paint_bullet(skr_label *label, const skr_box *item, skr_rect rect) {
  const skr_text_style *style = item->style->text;
  const double ascent = snap(item->marker->first_child->lines->inlines.items->type->metrics.ascent);
  const double room = floor(ascent * 2 / 3), size = floor((room + 1) / 2);
  const double x = snap(style->right_to_left ? rect.x1 + room + 7 - size : rect.x0 - room - 7);
  const double y = snap(rect.y0 + item->marker->y + item->marker->first_baseline - ascent) +
                   floor((ascent - room) * 3 / 2);
  const double radius = style->list_style == SKR_LIST_SQUARE ? 0 : size;
  const double rim = style->list_style == SKR_LIST_CIRCLE ? 0.5 : 0;
  const skr_rect bullet = {x, y, x + size, y + size};
  skr_path_builder_rect(label->svg->builder, skr_rect_grow(bullet, rim, rim), radius / 2 + rim,
                        radius / 2 + rim);
  if (rim > 0 && size > 1)
    skr_path_builder_ellipse(label->svg->builder, x + size / 2, y + size / 2, size / 2 - rim,
                             size / 2 - rim);
  return skr_fill_outline(label, SKR_FILL_EVEN_ODD, item->style->color, !item->style->hidden);
}

// Where the border box begins along one axis, given its place in the flow.
static double offset_along(const skr_box *box, skr_axis axis, double start, skr_rect frame) {
  const skr_box_style *style = skr_own_style(box);
  const bool wide = axis == SKR_AXIS_X;
  const skr_side near = wide ? SKR_LEFT : SKR_TOP, far = wide ? SKR_RIGHT : SKR_BOTTOM;
  const double low = wide ? frame.x0 : frame.y0, high = wide ? frame.x1 : frame.y1;
  const bool absolute = skr_box_is_absolute(box);
  if (style->position == SKR_POSITION_STATIC)
    return start;
  if (style->inset[near].kind != SKR_LENGTH_AUTO)
    return (absolute ? low + box->margin[near] : start) +
           skr_length_resolve(style->inset[near], high - low);
  if (style->inset[far].kind != SKR_LENGTH_AUTO)
    return (absolute ? high - box->margin[far] - (wide ? box->width : box->height) : start) -
           skr_length_resolve(style->inset[far], high - low);
  return start;
}

static skr_status clip_to_padding(skr_label *label, const skr_box *box, skr_rect rect) {
  skr_path *path;
  add_rounded(label->svg->builder, box->style->box, snap_rect(rect), box->border);
  SKR_TRY(skr_path_builder_finish(label->svg->builder, &path));
  const skr_status status = skr_canvas_clip(label->svg->canvas, path, SKR_FILL_NONZERO);
  skr_path_release(path);
  return status;
}

static skr_status paint_inside(skr_label *label, const skr_box *box, skr_rect rect,
                               skr_rect frame) {
  const skr_point corner = {rect.x0, rect.y0};
  if (box->node && !box->style->hidden)
    SKR_TRY(skr_paint_panel(label, box->style->box, rect, box->border, 1));
  if (box->kind == SKR_REPLACED_BOX)
    return skr_paint_replaced(label, box, snap_rect(inset(rect, box->edge)));
  if (box->node && box->style->clips_overflow)
    SKR_TRY(clip_to_padding(label, box, rect));
  if (skr_own_style(box)->position != SKR_POSITION_STATIC)
    frame = inset(rect, box->border);
  if (box->lines)
    SKR_TRY(skr_paint_lines(label, box, corner));
  if (box->marker)
    SKR_TRY(box->style->text->list_style == SKR_LIST_DECIMAL
                ? skr_paint_box(label, box->marker, corner, frame)
                : paint_bullet(label, box, rect));
  for (const skr_box *child = box->first_child; child; child = child->next)
    SKR_TRY(skr_paint_box(label, child, corner, frame));
  return SKR_OK;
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

skr_status skr_paint_box(skr_label *label, const skr_box *box, skr_point origin, skr_rect frame) {
  skr_svg *svg = label->svg;
  const double x = offset_along(box, SKR_AXIS_X, origin.x + box->x, frame);
  const double y = offset_along(box, SKR_AXIS_Y, origin.y + box->y, frame);
  const skr_rect rect = {x, y, x + box->width, y + box->height};
  if (!box->node || box->node->tag == SKR_TAG_SVG) // the walk applies the effects of an svg
    return paint_inside(label, box, rect, frame);
  const skr_affine transform = transform_of(label, box, rect);
  const skr_rect before = label->painted;
  skr_item item = {box->node, box->style, label->item->scope};
  bool grouped;
  label->painted = SKR_NO_RECT;
  SKR_TRY(skr_canvas_save(svg->canvas));
  skr_canvas_transform(svg->canvas, &transform);
  SKR_TRY(skr_svg_begin_effects(svg, &item, &grouped));
  svg->tally.depth++; // its effects may lead deeper
  SKR_TRY(skr_svg_ascend(svg, paint_inside(label, box, rect, frame)));
  skr_extent extent = {rect, label->painted};
  if (grouped)
    SKR_TRY(skr_svg_end_effects(svg, &item, &extent));
  label->painted = skr_rect_union(before, skr_map_rect(transform, extent.painted));
  return skr_canvas_restore(svg->canvas);
}
