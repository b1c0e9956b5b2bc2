// The value of filter: a list of references and filter functions.
#include "css/property.h"

static bool read_filter_arguments(skr_css_reader *r, skr_css_filter *filter) {
  skr_length length = {0};
  skr_css_shadow shadow;
  switch (filter->kind) {
  case SKR_CSS_FILTER_BLUR:
    skr_read_length(r, SKR_NOT_NEGATIVE | SKR_NO_PERCENT, &length);
    filter->amount = length.pixels;
    return true;
  case SKR_CSS_FILTER_HUE_ROTATE:
    skr_read_angle(r, &filter->amount);
    return true;
  case SKR_CSS_FILTER_DROP_SHADOW:
    if (!skr_read_shadow(r, &shadow))
      return false;
    // Here, unlike in text-shadow, the third length is the deviation itself.
    filter->amount = shadow.blur;
    filter->dx = shadow.dx;
    filter->dy = shadow.dy;
    filter->color = shadow.color;
    return true;
  default:
    filter->amount = 1;
    skr_read_fraction(r, &filter->amount);
    if (filter->kind != SKR_CSS_FILTER_BRIGHTNESS && filter->kind != SKR_CSS_FILTER_CONTRAST &&
        filter->kind != SKR_CSS_FILTER_SATURATE)
      filter->amount = skr_min(filter->amount, 1);
    return filter->amount >= 0;
  }
}

static bool read_filter(skr_css_reader *r, skr_css_filter *filter) {
  memset(filter, 0, sizeof *filter);
  filter->link = skr_read_link(r);
  if (filter->link)
    return true;
  const int kind = skr_read_function(r, "? blur brightness contrast drop-shadow grayscale "
                                        "hue-rotate invert opacity saturate sepia");
  if (kind < 0)
    return false;
  filter->kind = (skr_css_filter_kind)kind;
  return read_filter_arguments(r, filter) && skr_read_close(r);
}

bool skr_value_filter(skr_css_reader *r, const skr_property *property, skr_value *value) {
  (void)property;
  if (skr_read_word(r, "none"))
    return true;
  for (skr_css_filter filter; *r->at;)
    if (!read_filter(r, &filter) || !skr_css_gather(r->styler, &filter, sizeof filter))
      return false;
  value->pointer = skr_css_take_list(r->styler, sizeof(skr_css_filter));
  return true;
}
