// The values that many properties share, and those of fills, strokes and boxes.
#include "css/property.h"

static bool store_keyword(int index, skr_value *value) {
  value->keyword = (uint8_t)index;
  return index >= 0;
}

bool skr_value_keyword(skr_css_reader *r, const skr_property *property, skr_value *value) {
  return store_keyword(skr_read_keyword(r, property->words), value);
}

bool skr_value_alignment(skr_css_reader *r, const skr_property *property, skr_value *value) {
  (void)property;
  skr_read_word(r, "safe|unsafe|first|last");
  return store_keyword(skr_read_keyword(r, "normal|auto start|flex-start|self-start|left center "
                                           "end|flex-end|self-end|right stretch baseline "
                                           "space-between space-around space-evenly"),
                       value);
}

bool skr_value_opacity(skr_css_reader *r, const skr_property *property, skr_value *value) {
  (void)property;
  double fraction = 0;
  const bool valid = skr_read_fraction(r, &fraction);
  value->number = (float)skr_clamp(fraction, 0, 1);
  return valid;
}

bool skr_value_factor(skr_css_reader *r, const skr_property *property, skr_value *value) {
  (void)property;
  double number = 0;
  const bool valid = skr_read_number(r, &number);
  value->number = (float)number;
  return valid && number >= 0;
}

// The property's keywords stand for auto.
bool skr_value_length(skr_css_reader *r, const skr_property *property, skr_value *value) {
  const int word = skr_read_keyword(r, property->words);
  if (word < 0)
    return skr_read_length(r, property->flags & SKR_SIGNED ? 0 : SKR_NOT_NEGATIVE, &value->length);
  value->length.kind = SKR_LENGTH_AUTO;
  value->length.keyword = (uint8_t)word;
  return true;
}

bool skr_value_length_pointer(skr_css_reader *r, const skr_property *property, skr_value *value) {
  if (!skr_value_length(r, property, value))
    return false;
  value->pointer = skr_css_intern(r->styler, &value->length, sizeof value->length);
  return true;
}

bool skr_value_border_width(skr_css_reader *r, const skr_property *property, skr_value *value) {
  (void)property;
  skr_length length = SKR_PIXELS(1 + 2 * skr_read_keyword(r, "thin medium thick"));
  if (length.pixels < 0 && !skr_read_length(r, SKR_NOT_NEGATIVE | SKR_NO_PERCENT, &length))
    return false;
  value->number = (float)length.pixels;
  return true;
}

// A number of spaces is kept as a percentage of one space.
bool skr_value_tab_size(skr_css_reader *r, const skr_property *property, skr_value *value) {
  (void)property;
  double spaces = 0;
  if (!skr_read_number(r, &spaces))
    return skr_read_length(r, SKR_NOT_NEGATIVE | SKR_NO_PERCENT, &value->length);
  value->length.percent = (float)skr_clamp(spaces * 100, 0, 1e30);
  value->length.kind = SKR_LENGTH_RELATIVE;
  return spaces >= 0;
}

// ---- Paint

// SVG 1.1 lets a colour in a profile follow; the sRGB one before it is its fallback.
static bool read_svg_color(skr_css_reader *r, skr_color *color) {
  if (!skr_read_color(r, color))
    return false;
  if (*r->at && skr_read_function(r, "icc-color") >= 0) {
    r->at = skr_css_find(r->at, ")");
    return skr_read_close(r);
  }
  return true;
}

bool skr_value_color(skr_css_reader *r, const skr_property *property, skr_value *value) {
  (void)property;
  return read_svg_color(r, &value->color);
}

// The value is whether the dark scheme is in use.
bool skr_value_color_scheme(skr_css_reader *r, const skr_property *property, skr_value *value) {
  (void)property;
  bool light = false, dark = false;
  for (;;) {
    const int scheme = skr_read_keyword(r, "light dark");
    light |= scheme == 0;
    dark |= scheme == 1;
    if (scheme < 0 && !skr_read_name(r))
      break;
  }
  value->keyword = dark && (r->styler->options.dark || !light);
  return true;
}

const skr_link *skr_read_link(skr_css_reader *r) {
  const char *url = skr_read_url(r);
  if (!url)
    return NULL;
  const skr_link link = {skr_dom_follow(r->styler->dom, url), url};
  return skr_css_intern(r->styler, &link, sizeof link);
}

bool skr_value_link(skr_css_reader *r, const skr_property *property, skr_value *value) {
  (void)property;
  value->pointer = skr_read_link(r);
  return value->pointer || skr_read_word(r, "none");
}

bool skr_value_paint(skr_css_reader *r, const skr_property *property, skr_value *value) {
  (void)property;
  skr_css_paint *paint = &value->paint;
  paint->server = skr_read_link(r);
  if (paint->server && !*r->at)
    return true;
  paint->has_fallback = paint->server != NULL;
  const int kind =
      skr_read_keyword(r, paint->server ? "none" : "none ? context-fill context-stroke");
  paint->kind = (uint8_t)(kind < 0 ? SKR_CSS_PAINT_COLOR : kind);
  if (kind < 0 && !read_svg_color(r, &paint->color))
    return false;
  paint->is_current_color = r->follows_color;
  return true;
}

bool skr_value_dashes(skr_css_reader *r, const skr_property *property, skr_value *value) {
  (void)property;
  if (skr_read_word(r, "none"))
    return true;
  do {
    skr_length dash;
    if (!skr_read_length(r, SKR_NOT_NEGATIVE, &dash) ||
        !skr_css_gather(r->styler, &dash, sizeof dash))
      return false;
  } while (skr_read_char(r, ',') || *r->at);
  return skr_css_take_lengths(r->styler, &value->lengths);
}

bool skr_value_paint_order(skr_css_reader *r, const skr_property *property, skr_value *value) {
  (void)property;
  unsigned seen = 0, count = 0;
  const bool normal = skr_read_word(r, "normal");
  for (int step = 0; !normal && (step = skr_read_keyword(r, "fill stroke markers")) >= 0;) {
    if (seen >> step & 1)
      return false;
    seen |= 1U << step;
    value->paint_order[count++] = (uint8_t)step;
  }
  for (unsigned step = SKR_STEP_FILL; step <= SKR_STEP_MARKERS; step++)
    if (!(seen >> step & 1))
      value->paint_order[count++] = (uint8_t)step;
  return true;
}
