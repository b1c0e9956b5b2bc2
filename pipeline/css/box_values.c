// The values that only boxes have: shadows, ratios, integers and the like.
#include "css/property.h"

// The property's keywords are NaN.
bool skr_value_integer(skr_css_reader *r, const skr_property *property, skr_value *value) {
  double number = NAN;
  const bool valid =
      skr_read_word(r, property->words) || (skr_read_number(r, &number) && number == floor(number));
  value->real = number;
  return valid;
}

// The property's keywords, and currentColor, leave it unset.
bool skr_value_optional_color(skr_css_reader *r, const skr_property *property, skr_value *value) {
  skr_color color;
  if (skr_read_word(r, property->words))
    return true;
  if (!skr_read_color(r, &color))
    return false;
  if (!r->follows_color) {
    value->optional_color.color = color;
    value->optional_color.is_set = true;
  }
  return true;
}

bool skr_value_ratio(skr_css_reader *r, const skr_property *property, skr_value *value) {
  (void)property;
  double width = 0, height = 1;
  const bool auto_first = skr_read_word(r, "auto");
  if (!skr_read_number(r, &width))
    return auto_first;
  if ((skr_read_char(r, '/') && !skr_read_number(r, &height)) || width < 0 || height < 0)
    return false;
  value->ratio.natural_first = auto_first || skr_read_word(r, "auto");
  value->ratio.width_over_height = height > 0 ? (float)skr_min(width / height, 1e9) : 0;
  return true;
}

static bool read_box_shadow(skr_css_reader *r, skr_box_shadow *shadow) {
  skr_length lengths[4] = {0}; // the offset, the blur radius and the spread
  size_t count = 0;
  bool has_color = false;
  shadow->color = r->current_color;
  while (*r->at && *r->at != ',') {
    if (!shadow->inset && skr_read_word(r, "inset")) {
      shadow->inset = true;
    } else if (!has_color && skr_read_color(r, &shadow->color)) {
      has_color = true;
    } else {
      if (count > 0)
        return false;
      while (count < 4 && skr_read_length(r, SKR_NO_PERCENT, &lengths[count]))
        count++;
      if (count < 2)
        return false;
    }
  }
  shadow->dx = lengths[0].pixels;
  shadow->dy = lengths[1].pixels;
  shadow->blur = lengths[2].pixels;
  shadow->spread = lengths[3].pixels;
  return count >= 2 && shadow->blur >= 0;
}

bool skr_value_box_shadows(skr_css_reader *r, const skr_property *property, skr_value *value) {
  (void)property;
  if (skr_read_word(r, "none"))
    return true;
  do {
    skr_box_shadow shadow;
    memset(&shadow, 0, sizeof shadow);
    if (r->styler->items.count == SKR_MAX_BOX_SHADOWS * sizeof shadow ||
        !read_box_shadow(r, &shadow) || !skr_css_gather(r->styler, &shadow, sizeof shadow))
      return false;
  } while (skr_read_char(r, ','));
  value->pointer = skr_css_take_list(r->styler, sizeof(skr_box_shadow));
  return true;
}

// The property clip: auto, or rect() with four edges that may each be auto.
bool skr_value_clip_rect(skr_css_reader *r, const skr_property *property, skr_value *value) {
  (void)property;
  if (skr_read_function(r, "rect") < 0)
    return skr_read_word(r, "auto");
  for (skr_side side = SKR_TOP; side <= SKR_LEFT; side++) {
    skr_length edge = SKR_AUTO;
    if (!(skr_read_word(r, "auto") || skr_read_length(r, SKR_NO_PERCENT, &edge)) ||
        !skr_css_gather(r->styler, &edge, sizeof edge))
      return false;
    skr_read_char(r, ',');
  }
  return skr_read_close(r) && skr_css_take_lengths(r->styler, &value->lengths);
}
