// Paints the border of a box or an inline as Chromium does.
//
// Sides with the same colour and style are painted together, so that no seam shows between them.
// Where unlike sides meet, the corner is mitred: each group is confined to its wedges of the box.
#include "html/paint.h"

// In pixels. Browsers draw thinner borders in another way: a double one is solid, dashes are longer
// for their width, and dots are square.
enum { MIN_DOUBLE_WIDTH = 3, MIN_SHORT_DASH_WIDTH = 3, MIN_ROUND_DOT_WIDTH = 4 };

enum { ALL_SIDES = 0xF }; // a set of sides has a bit for each skr_side

typedef struct border {
  skr_html *html;
  const skr_style *style;
  skr_rect rect;        // the border box, in whole pixels
  const double *widths; // by skr_side
  float opacity;
  unsigned done; // the sides that are painted, or are being painted
} border;

static skr_color grey(float level) {
  return (skr_color){level / 255, level / 255, level / 255, 1};
}

// One step lighter or darker: the brightest channel moves by a third, and the others in proportion.
static skr_color shade(skr_color color, int steps) {
  const float value = fmaxf(color.r, fmaxf(color.g, color.b));
  const float target = (float)skr_clamp(value + steps / 3.0, 0, 1);
  if (value == 0)
    return (skr_color){target, target, target, color.a};
  const float scale = target / value;
  return (skr_color){color.r * scale, color.g * scale, color.b * scale, color.a};
}

// An inset or outset border is lit from the top left. With no colour of its own, it has Chromium's
// greys. A border with no style comes from the border attribute of a table.
static skr_color side_color(const skr_style *style, skr_side side) {
  const skr_line_pattern pattern = style->box->border_pattern[side];
  const skr_color color = style->box->border_color[side];
  const bool top_left = side == SKR_TOP || side == SKR_LEFT;
  if (pattern == SKR_PATTERN_NONE && !style->text->collapse_borders)
    return grey((style->display == SKR_DISPLAY_TABLE_CELL) == top_left ? 84 : 168);
  if (pattern < SKR_PATTERN_INSET)
    return color;
  const bool shaded = (pattern == SKR_PATTERN_INSET || pattern == SKR_PATTERN_GROOVE) == top_left;
  if (skr_border_follows_color(style, side) && skr_same_color(color, style->color))
    return grey(shaded ? 154 : 238);
  const bool nearly_black = fmaxf(color.r, fmaxf(color.g, color.b)) < 0.13F; // it cannot get darker
  return shade(color, nearly_black ? (shaded ? 1 : 2) : (shaded ? -1 : 1));
}

// The set of sides that have a width, and the colour and the style of `model`.
static unsigned sides_like(const skr_style *style, const double widths[4], skr_side model) {
  unsigned sides = 0;
  for (skr_side side = SKR_TOP; side <= SKR_LEFT; side++)
    if (widths[side] > 0 && style->box->border_pattern[side] == style->box->border_pattern[model] &&
        skr_same_color(side_color(style, side), side_color(style, model)))
      sides |= 1U << side;
  return sides;
}

static bool is_unbroken(skr_line_pattern pattern) {
  return pattern <= SKR_PATTERN_SOLID || pattern >= SKR_PATTERN_INSET;
}

static bool side_is_opaque(const skr_style *style, skr_side side) {
  return is_unbroken(style->box->border_pattern[side]) && side_color(style, side).a == 1;
}

bool skr_border_is_opaque(const skr_style *style, const double widths[4]) {
  return sides_like(style, widths, SKR_TOP) == ALL_SIDES && side_is_opaque(style, SKR_TOP);
}

// Corner i is where side i begins, going clockwise.
static skr_point corner_of(skr_rect rect, unsigned i) {
  return (skr_point){i % 4 == 0 || i % 4 == 3 ? rect.x0 : rect.x1, i % 4 < 2 ? rect.y0 : rect.y1};
}

// Adds a trapezoid for each of `sides`, from the outer edge to `depth` times the border's width.
// At a square corner it goes on under a neighbour that will hide it, so that the mitre has no seam.
static void add_wedges(const border *b, unsigned sides, double depth) {
  const bool may_overlap = b->opacity == 1 && !skr_is_rounded(b->style->box);
  for (skr_side side = SKR_TOP; side <= SKR_LEFT; side++) {
    double inset[4];
    for (skr_side other = SKR_TOP; other <= SKR_LEFT; other++) {
      const bool hides = may_overlap && !(b->done >> other & 1) && side_is_opaque(b->style, other);
      inset[other] = hides ? 0 : b->widths[other] * depth;
    }
    const skr_rect inner = skr_inset_rect(b->rect, inset);
    if (sides >> side & 1)
      skr_add_polygon(b->html->svg->builder, SKR_IDENTITY,
                      (skr_point[]){corner_of(b->rect, side), corner_of(b->rect, side + 1),
                                    corner_of(inner, side + 1), corner_of(inner, side)},
                      4);
  }
}

// Adds the outline that lies `thirds` thirds of the way through the border, at a whole pixel.
static void add_ring_edge(const border *b, int thirds) {
  double inset[4];
  for (skr_side side = SKR_TOP; side <= SKR_LEFT; side++) {
    const bool has_gap = thirds == 0 || b->widths[side] >= MIN_DOUBLE_WIDTH;
    inset[side] = has_gap ? round(b->widths[side] * thirds / 3) : b->widths[side];
  }
  skr_add_box_outline(b->html->svg->builder, b->style->box, b->rect, inset);
}

// Strokes the builder's path, which is the middle line of `side` or of the whole border. The gaps
// are adjusted so that a whole number of marks fits, with one at each end of an open line.
static skr_status stroke_marks(const border *b, skr_side side, bool closed) {
  skr_svg *svg = b->html->svg;
  const double width = b->widths[side];
  const bool dotted = b->style->box->border_pattern[side] == SKR_PATTERN_DOTTED;
  const bool thin = width < MIN_SHORT_DASH_WIDTH,
             round_dots = dotted && width >= MIN_ROUND_DOT_WIDTH;
  const double mark = width * (dotted ? 1 : thin ? 3 : 2);
  double gap = width * (!dotted && thin ? 2 : 1);
  skr_path *path;
  SKR_TRY(skr_path_builder_finish(svg->builder, &path));
  const double length = skr_path_length(path);
  const double count = skr_max(round((length + (closed ? 0 : gap)) / (mark + gap)), 2);
  if (!dotted || round_dots) // square dots stay on whole pixels
    gap = skr_max((length - count * mark) / (closed ? count : count - 1), 0);

  // A round dot is a dash of no length with round caps, half a width from where its mark begins.
  const double dashes[] = {round_dots ? 0 : mark, round_dots ? mark + gap : gap};
  const skr_stroke stroke = {.width = width,
                             .miter_limit = 4,
                             .cap = round_dots ? SKR_CAP_ROUND : SKR_CAP_BUTT,
                             .dashes = dashes,
                             .dash_count = SKR_COUNT_OF(dashes),
                             .dash_offset = round_dots && !closed ? -width / 2 : 0};
  skr_paint paint = SKR_PAINT_INIT;
  paint.color = side_color(b->style, side);
  paint.color.a *= b->opacity;
  const skr_status status = skr_canvas_stroke(svg->canvas, path, &stroke, &paint);
  skr_path_release(path);
  return status;
}

// Dashes and dots follow a rounded border all the way round. Otherwise each side has its own.
static skr_status paint_marks(const border *b, unsigned sides, skr_side first) {
  skr_path_builder *builder = b->html->svg->builder;
  const double *w = b->widths;
  if (skr_is_rounded(b->style->box)) {
    skr_add_box_outline(builder, b->style->box, b->rect,
                        (double[]){w[0] / 2, w[1] / 2, w[2] / 2, w[3] / 2});
    return stroke_marks(b, first, /*closed=*/true);
  }
  for (skr_side side = first; side <= SKR_LEFT; side++) {
    if (!(sides >> side & 1))
      continue;
    double inset[4] = {0};
    inset[side] = w[side] / 2;
    // Top and bottom both run to the right, and the other two down.
    const skr_rect middle = skr_inset_rect(b->rect, inset);
    skr_path_builder_move_to(builder, side == SKR_RIGHT ? middle.x1 : middle.x0,
                             side == SKR_BOTTOM ? middle.y1 : middle.y0);
    skr_path_builder_line_to(builder, side == SKR_LEFT ? middle.x0 : middle.x1,
                             side == SKR_TOP ? middle.y0 : middle.y1);
    SKR_TRY(stroke_marks(b, side, /*closed=*/false));
  }
  return SKR_OK;
}

// A solid border is the ring between two outlines. A double one has two more, at its thirds.
static skr_status paint_rings(const border *b, skr_side side) {
  const bool doubled = b->style->box->border_pattern[side] == SKR_PATTERN_DOUBLE;
  for (int thirds = 0; thirds <= 3; thirds += doubled ? 1 : 3)
    add_ring_edge(b, thirds);
  return skr_fill_outline(b->html, SKR_FILL_EVEN_ODD, side_color(b->style, side), b->opacity);
}

// `sides` are alike, and `first` is the first of them.
static skr_status paint_sides(const border *b, unsigned sides, skr_side first) {
  const skr_line_pattern pattern = b->style->box->border_pattern[first];
  const bool marked = pattern == SKR_PATTERN_DOTTED || pattern == SKR_PATTERN_DASHED;
  // At this depth the wedges meet in the middle of the box, and so hold any rounded corner.
  const double deepest = skr_min((b->rect.x1 - b->rect.x0) / skr_both_sides(b->widths, SKR_AXIS_X),
                                 (b->rect.y1 - b->rect.y0) / skr_both_sides(b->widths, SKR_AXIS_Y));
  if (sides == ALL_SIDES)
    return marked ? paint_marks(b, sides, first) : paint_rings(b, first);
  if (is_unbroken(pattern) && !skr_is_rounded(b->style->box)) {
    add_wedges(b, sides, skr_min(deepest, 1)); // they are the sides themselves, and need no clip
    return skr_fill_outline(b->html, SKR_FILL_NONZERO, side_color(b->style, first), b->opacity);
  }
  SKR_TRY(skr_canvas_save(b->html->svg->canvas));
  add_wedges(b, sides, deepest);
  SKR_TRY(skr_clip_to_outline(b->html, SKR_FILL_NONZERO));
  SKR_TRY(marked ? paint_marks(b, sides, first) : paint_rings(b, first));
  return skr_canvas_restore(b->html->svg->canvas);
}

static skr_status paint_all_sides(skr_html *html, const skr_style *style, skr_rect rect,
                                  const double widths[4], float opacity) {
  border b = {.html = html,
              .style = style,
              .rect = skr_snap_rect(rect),
              .widths = widths,
              .opacity = opacity};
  for (skr_side side = SKR_TOP; side <= SKR_LEFT && !skr_rect_empty(b.rect); side++) {
    if (widths[side] == 0 || b.done >> side & 1)
      continue;
    const unsigned sides = sides_like(style, widths, side);
    b.done |= sides;
    html->painted = skr_rect_union(html->painted, b.rect);
    SKR_TRY(paint_sides(&b, sides, side));
  }
  return SKR_OK;
}

// Gives a copy of a style the corners of an outline that lies `inset` within `rect`.
static void set_radii(skr_box_style *copy, skr_rect rect, const double inset[4]) {
  skr_point radii[4];
  skr_find_radii(copy, rect, radii);
  for (int i = 0; i < 4; i++) {
    const double across = inset[i == 0 || i == 3 ? SKR_LEFT : SKR_RIGHT],
                 down = inset[i < 2 ? SKR_TOP : SKR_BOTTOM];
    copy->border_radius[SKR_AXIS_X][i] =
        SKR_PIXELS(radii[i].x > 0 ? skr_max(radii[i].x - across, 0) : 0);
    copy->border_radius[SKR_AXIS_Y][i] =
        SKR_PIXELS(radii[i].y > 0 ? skr_max(radii[i].y - down, 0) : 0);
  }
}

// A groove is an inset border whose inner half is outset, and a ridge is the reverse. So that half
// is painted apart, as a border of its own.
skr_status skr_paint_border(skr_html *html, const skr_style *style, skr_rect rect,
                            const double widths[4], float opacity) {
  double outer[4], inner[4];
  bool has_halves = false;
  for (skr_side side = SKR_TOP; side <= SKR_LEFT; side++) {
    inner[side] =
        style->box->border_pattern[side] >= SKR_PATTERN_GROOVE ? floor(widths[side] / 2) : 0;
    outer[side] = widths[side] - inner[side];
    has_halves |= inner[side] > 0;
  }
  SKR_TRY(paint_all_sides(html, style, rect, outer, opacity));
  if (!has_halves)
    return SKR_OK;
  skr_box_style box = *style->box;
  skr_style half = *style;
  half.box = &box;
  set_radii(&box, rect, outer);
  for (skr_side side = SKR_TOP; side <= SKR_LEFT; side++)
    box.border_pattern[side] =
        box.border_pattern[side] == SKR_PATTERN_GROOVE ? SKR_PATTERN_OUTSET : SKR_PATTERN_INSET;
  return paint_all_sides(html, &half, skr_inset_rect(skr_snap_rect(rect), outer), inner, opacity);
}

// The focus ring is a solid line of two pixels that straddles the box's edge.
skr_status skr_paint_outline(skr_html *html, const skr_style *style, skr_rect rect, float opacity) {
  if (!skr_has_outline(style))
    return SKR_OK;
  skr_box_style box = *style->box;
  const bool is_ring = box.outline_pattern == SKR_PATTERN_FOCUS_RING;
  const double width = is_ring                 ? 2
                       : box.outline_width > 0 ? skr_max(floorf(box.outline_width), 1)
                                               : 0;
  const double reach = trunc(box.outline_offset.pixels) + (is_ring ? 1 : width);
  const double widths[] = {width, width, width, width}, inset[] = {-reach, -reach, -reach, -reach};
  skr_style as_border = *style;
  as_border.box = &box;
  rect = skr_snap_rect(rect);
  set_radii(&box, rect, inset);
  for (skr_side side = SKR_TOP; side <= SKR_LEFT; side++) {
    box.border_pattern[side] = is_ring ? SKR_PATTERN_SOLID : box.outline_pattern;
    box.border_color[side] = skr_color_or(box.outline_color, style->color);
  }
  SKR_TRY(skr_svg_charge(html->svg, SKR_BOX_COST));
  return skr_paint_border(html, &as_border, skr_inset_rect(rect, inset), widths, opacity);
}
