// The values of clip-path, with its basic shapes, and of d. The reader of each shape gathers its
// lengths, in the order that skr_css_shape_kind lists.
#include "css/property.h"

static bool read_four(skr_css_reader *r, unsigned rules, skr_length sides[4]) {
  if (!skr_read_length(r, rules, &sides[0]))
    return false;
  for (int i = 1; i < 4; i++)
    if (!skr_read_length(r, rules, &sides[i]))
      sides[i] = sides[i < 2 ? 0 : i - 2];
  return true;
}

// Gathers the insets, and the radii that follow them.
static bool finish_inset(skr_css_reader *r, const skr_length insets[4]) {
  skr_length x[4] = {0}, y[4];
  if (skr_read_word(r, "round") && !read_four(r, SKR_NOT_NEGATIVE, x))
    return false;
  memcpy(y, x, sizeof y);
  if (skr_read_char(r, '/') && !read_four(r, SKR_NOT_NEGATIVE, y))
    return false;
  bool valid = skr_css_gather(r->styler, insets, 4 * sizeof *insets);
  for (int i = 0; i < 4 && valid; i++)
    valid =
        skr_css_gather(r->styler, &x[i], sizeof *x) && skr_css_gather(r->styler, &y[i], sizeof *y);
  return valid;
}

// 100% less both lengths.
static skr_length remainder_of(skr_length a, skr_length b) {
  return (skr_length){.pixels = -a.pixels - b.pixels,
                      .percent = 100 - a.percent - b.percent,
                      .kind = SKR_LENGTH_RELATIVE};
}

// rect() gives the positions of the four edges, and xywh() a corner and a size. Both become insets.
static bool read_rectangle(skr_css_reader *r, bool edges) {
  skr_length v[4];
  for (int i = 0; i < 4; i++) {
    v[i] = SKR_PERCENT(i == SKR_RIGHT || i == SKR_BOTTOM ? 100 : 0);
    if (!skr_read_length(r, 0, &v[i]) && !(edges && skr_read_word(r, "auto")))
      return false;
  }
  const skr_length zero = {0};
  if (edges)
    return finish_inset(
        r, (skr_length[]){v[0], remainder_of(v[1], zero), remainder_of(v[2], zero), v[3]});
  return finish_inset(
      r, (skr_length[]){v[1], remainder_of(v[0], v[2]), remainder_of(v[1], v[3]), v[0]});
}

static bool read_round_shape(skr_css_reader *r, skr_css_shape *shape) {
  const size_t radii = shape->kind == SKR_CSS_SHAPE_CIRCLE ? 1 : 2;
  skr_length lengths[4] = {SKR_PERCENT(50), SKR_PERCENT(50), SKR_AUTO, SKR_AUTO};
  for (size_t i = 0; i < radii; i++)
    if (!skr_read_length(r, SKR_NOT_NEGATIVE, &lengths[2 + i]))
      shape->farthest_side[i] = skr_read_keyword(r, "closest-side farthest-side") == 1;
  return (!skr_read_word(r, "at") || skr_read_position(r, lengths)) &&
         skr_css_gather(r->styler, lengths, (2 + radii) * sizeof *lengths);
}

static bool read_outline(skr_css_reader *r, skr_css_shape *shape) {
  const int rule = skr_read_keyword(r, "nonzero evenodd");
  if (rule >= 0 && !skr_read_char(r, ','))
    return false;
  shape->rule = rule == 1 ? SKR_FILL_EVEN_ODD : SKR_FILL_NONZERO;
  if (shape->kind == SKR_CSS_SHAPE_PATH)
    return (shape->path_data = skr_read_string(r)) != NULL;
  do {
    skr_length point[2];
    if (!skr_read_length(r, 0, &point[0]) || !skr_read_length(r, 0, &point[1]) ||
        !skr_css_gather(r->styler, point, sizeof point))
      return false;
  } while (skr_read_char(r, ','));
  return true;
}

static bool read_shape(skr_css_reader *r, int function, skr_css_shape *shape) {
  enum { RECT = SKR_CSS_SHAPE_PATH + 1 };
  skr_length insets[4];
  if (function >= RECT)
    return read_rectangle(r, function == RECT);
  if (function == SKR_CSS_SHAPE_INSET)
    return read_four(r, 0, insets) && finish_inset(r, insets);
  shape->kind = (skr_css_shape_kind)function;
  return function >= SKR_CSS_SHAPE_POLYGON ? read_outline(r, shape) : read_round_shape(r, shape);
}

bool skr_value_clip_path(skr_css_reader *r, const skr_property *property, skr_value *value) {
  static const skr_length no_insets[12];
  (void)property;
  value->clip.link = skr_read_link(r);
  if (value->clip.link || skr_read_word(r, "none"))
    return true;
  skr_css_shape shape;
  memset(&shape, 0, sizeof shape);
  int box = skr_read_keyword(r, SKR_REFERENCE_BOXES);
  const int function = skr_read_function(r, "inset circle ellipse polygon path rect xywh");
  if (function < 0 ? box < 0 || !skr_css_gather(r->styler, no_insets, sizeof no_insets)
                   : !read_shape(r, function, &shape) || !skr_read_close(r))
    return false;
  if (box < 0)
    box = skr_read_keyword(r, SKR_REFERENCE_BOXES);
  shape.box = box < 0 ? SKR_BOX_STROKE : (skr_reference_box)box;
  if (skr_css_take_lengths(r->styler, &shape.lengths))
    value->clip.shape = skr_css_intern(r->styler, &shape, sizeof shape);
  return true;
}

bool skr_value_path_data(skr_css_reader *r, const skr_property *property, skr_value *value) {
  (void)property;
  if (skr_read_function(r, "path") < 0) {
    value->pointer = "";
    return skr_read_word(r, "none");
  }
  value->pointer = skr_read_string(r);
  return value->pointer && skr_read_close(r);
}
