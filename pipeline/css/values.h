// Values that attributes and properties share, and the parsers of attributes that need no style.
//
// A skr_parse_ function takes a whole value, which may be NULL or have blanks around it. If the
// value is missing or invalid it returns false and leaves the output alone, so set the default
// first.
#pragma once

#include "base/affine.h"
#include "base/scan.h"

typedef enum skr_length_kind {
  SKR_LENGTH_ABSOLUTE, // `percent` is 0
  SKR_LENGTH_RELATIVE,
  SKR_LENGTH_BOUNDED, // min(), max() or clamp() of a percentage
  SKR_LENGTH_AUTO,    // the property's keyword: auto, none or normal
} skr_length_kind;

// A computed length: every unit but the percent has become pixels. All zeros is 0.
typedef struct skr_length {
  double pixels;
  float percent;
  float low, high; // the bounds of SKR_LENGTH_BOUNDED
  uint8_t kind;
  uint8_t keyword; // of SKR_LENGTH_AUTO: its index among the property's keywords
} skr_length;

#define SKR_PIXELS(value) ((skr_length){.pixels = (value)})
#define SKR_PERCENT(value) ((skr_length){.percent = (value), .kind = SKR_LENGTH_RELATIVE})
#define SKR_AUTO ((skr_length){.kind = SKR_LENGTH_AUTO})

// `whole` is what 100% stands for: 1 in objectBoundingBox units. Auto is 0.
static inline double skr_length_resolve(skr_length length, double whole) {
  if (length.kind == SKR_LENGTH_ABSOLUTE)
    return length.pixels;
  const double value = length.pixels + length.percent * whole / 100;
  return length.kind == SKR_LENGTH_BOUNDED ? skr_clamp(value, length.low, length.high) : value;
}

static inline bool skr_same_color(skr_color a, skr_color b) {
  return a.r == b.r && a.g == b.g && a.b == b.b && a.a == b.a;
}

// A colour that is currentColor, or the browser's choice, unless it is set.
typedef struct skr_optional_color {
  skr_color color;
  bool is_set;
} skr_optional_color;

static inline skr_color skr_color_or(skr_optional_color optional, skr_color otherwise) {
  return optional.is_set ? optional.color : otherwise;
}

typedef struct skr_lengths {
  const skr_length *items;
  size_t count;
} skr_lengths;

bool skr_parse_number(const char *text, double *number);

// A number or a percentage, not clamped: "50%" is 0.5.
bool skr_parse_fraction(const char *text, double *fraction);

// In degrees, which is also what a bare number means.
bool skr_parse_angle(const char *text, double *degrees);

// Stores the first `capacity` numbers of a list and returns how many it has. An invalid list has
// none.
size_t skr_parse_numbers(const char *text, double *numbers, size_t capacity);

// The index of the value among `keywords`, which are separated by spaces, or else `fallback`. Case
// counts.
int skr_parse_keyword(const char *text, const char *keywords, int fallback);

// The syntax of the attributes transform, gradientTransform and patternTransform.
bool skr_parse_transform(const char *text, skr_affine *transform);

// Any CSS colour, in the light scheme, with black for currentColor.
bool skr_parse_color(const char *text, skr_color *color);
