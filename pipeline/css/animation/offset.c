// The values of the offset properties, which put an element on a path (CSS Motion Path 1).
#include "css/property.h"

// ray() is kept as a shape whose lengths are its angle, its size keyword, whether it has `contain`,
// and perhaps its start.
static bool read_ray(skr_css_reader *r, skr_value *value) {
  skr_length lengths[SKR_RAY_LENGTHS];
  memset(lengths, 0, sizeof lengths);
  size_t count = SKR_RAY_START;
  bool has_angle = false;
  while (!skr_read_close(r)) {
    const int size =
        skr_read_keyword(r, "closest-side closest-corner farthest-side farthest-corner sides");
    if (size >= 0)
      lengths[SKR_RAY_SIZE].pixels = size;
    else if (skr_read_word(r, "contain"))
      lengths[SKR_RAY_CONTAIN].pixels = 1;
    else if (skr_read_word(r, "at") && skr_read_position(r, &lengths[SKR_RAY_START]))
      count = SKR_RAY_LENGTHS;
    else if (has_angle || !(has_angle = skr_read_angle(r, &lengths[SKR_RAY_ANGLE].pixels)))
      return false;
  }
  skr_css_shape shape;
  memset(&shape, 0, sizeof shape);
  shape.kind = SKR_CSS_SHAPE_RAY;
  skr_read_word(r, SKR_REFERENCE_BOXES);
  return has_angle && skr_css_gather(r->styler, lengths, count * sizeof *lengths) &&
         skr_css_take_lengths(r->styler, &shape.lengths) &&
         (value->clip.shape = skr_css_intern(r->styler, &shape, sizeof shape));
}

bool skr_value_offset_path(skr_css_reader *r, const skr_property *property, skr_value *value) {
  return skr_read_function(r, "ray") >= 0 ? read_ray(r, value)
                                          : skr_value_clip_path(r, property, value);
}

bool skr_value_offset_rotate(skr_css_reader *r, const skr_property *property, skr_value *value) {
  (void)property;
  skr_offset_rotate *rotate = &value->offset_rotate;
  const bool angle_first = skr_read_angle(r, &rotate->degrees);
  const int word = skr_read_keyword(r, "auto reverse");
  if (!angle_first && word >= 0)
    skr_read_angle(r, &rotate->degrees);
  rotate->fixed = word < 0;
  rotate->degrees += word == 1 ? 180 : 0;
  return angle_first || word >= 0;
}

// For offset-anchor and offset-position. Their first keyword is an empty list, and a second is a
// list of one auto.
bool skr_value_offset_point(skr_css_reader *r, const skr_property *property, skr_value *value) {
  skr_length position[2];
  memset(position, 0, sizeof position);
  const int word = skr_read_keyword(r, property->words);
  position[0].kind = word > 0 ? SKR_LENGTH_AUTO : SKR_LENGTH_ABSOLUTE;
  return word == 0 || ((word > 0 || skr_read_position(r, position)) &&
                       skr_css_gather(r->styler, position, (word > 0 ? 1 : 2) * sizeof *position) &&
                       skr_css_take_lengths(r->styler, &value->lengths));
}

bool skr_expand_offset(skr_css_reader *r, const skr_property *shorthand, skr_settings *settings) {
  enum { POSITION, PATH, DISTANCE, ROTATE, ANCHOR };
  (void)shorthand;
  skr_setting *items = settings->items;
  skr_read_setting(r, &items[POSITION]);
  if (skr_read_setting(r, &items[PATH])) {
    skr_read_setting(r, &items[DISTANCE]);
    if (skr_read_setting(r, &items[ROTATE]) && !items[DISTANCE].given)
      skr_read_setting(r, &items[DISTANCE]);
  }
  return (items[POSITION].given || items[PATH].given) &&
         (!skr_read_char(r, '/') || skr_read_setting(r, &items[ANCHOR]));
}
