// Positions such as "left top" or "right 5px bottom 10%", and the value of transform-origin.
#include "css/property.h"

// What one word of a position may be: a keyword of either axis, "center", or a length.
enum { X, Y, CENTER, LENGTH };

// Returns one of the above, or -1.
static int read_coordinate(skr_css_reader *r, skr_length *length) {
  static const float percents[] = {0, 100, 0, 100, 50};
  const int word = skr_read_keyword(r, "left right top bottom center");
  if (word < 0)
    return skr_read_length(r, 0, length) ? LENGTH : -1;
  *length = SKR_PERCENT(percents[word]);
  return word / 2;
}

// Such as "right 5px bottom 10%".
static bool read_offsets(skr_css_reader *r, skr_length position[2]) {
  for (int i = 0, other = -1; i < 2; i++) {
    skr_length edge = {0}, offset;
    const int axis = read_coordinate(r, &edge);
    if ((axis != X && axis != Y) || axis == other || !skr_read_length(r, 0, &offset))
      return false;
    const double sign = edge.percent > 0 ? -1 : 1;
    edge.pixels = sign * offset.pixels;
    edge.percent += (float)sign * offset.percent;
    position[other = axis] = edge;
  }
  return true;
}

bool skr_read_position(skr_css_reader *r, skr_length position[2]) {

  const char *start = r->at;
  if (read_offsets(r, position))
    return true;
  r->at = start;
  skr_length first, second = SKR_PERCENT(50);
  const int a = read_coordinate(r, &first), b = read_coordinate(r, &second);
  const bool swapped = a == Y || b == X;
  if (a < 0 || (swapped && (a == b || a == LENGTH || b == LENGTH))) {
    r->at = start;
    return false;
  }
  position[swapped] = first;
  position[!swapped] = second;
  return true;
}

bool skr_value_origin(skr_css_reader *r, const skr_property *property, skr_value *value) {
  (void)property;
  skr_length position[2], depth;
  if (!skr_read_position(r, position))
    return false;
  skr_read_length(r, SKR_NO_PERCENT, &depth);
  return skr_css_gather(r->styler, position, sizeof position) &&
         skr_css_take_lengths(r->styler, &value->lengths);
}
