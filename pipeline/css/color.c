// The syntax of colours: CSS Color 4, with color-mix(), light-dark() and relative colours.
#include "css/color_space.h"
#include "css/reader.h"

#include <skrender/color.h>

enum { ALPHA = 3 };

static bool read_wide_color(skr_css_reader *r, skr_wide_color *color);

static skr_wide_color from_bytes(uint32_t rgb, uint32_t alpha) {
  return (skr_wide_color){.channels = {(rgb >> 16 & 255) / 255.0, (rgb >> 8 & 255) / 255.0,
                                       (rgb & 255) / 255.0, alpha / 255.0}};
}

static skr_wide_color widen(skr_color color) {
  return (skr_wide_color){.channels = {color.r, color.g, color.b, color.a}};
}

static skr_color narrow(skr_wide_color color) {
  if (color.space != SKR_SPACE_SRGB)
    color = skr_convert_color(color, SKR_SPACE_SRGB);
  const double *v = color.channels;
  return (skr_color){(float)skr_clamp(v[0], 0, 1), (float)skr_clamp(v[1], 0, 1),
                     (float)skr_clamp(v[2], 0, 1), (float)skr_clamp(v[ALPHA], 0, 1)};
}

static bool read_hexadecimal(skr_css_reader *r, skr_wide_color *color) {
  const char *digits = r->at + 1;
  const size_t size = skr_name_size(digits);
  if (size != 3 && size != 4 && size != 6 && size != 8)
    return false;
  uint32_t bits = 0;
  for (size_t i = 0; i < size; i++) {
    const int digit = skr_hex_digit(digits[i]);
    if (digit < 0)
      return false;
    bits = size <= 4 ? bits << 8 | (uint32_t)digit * 17 : bits << 4 | (uint32_t)digit;
  }
  *color = size % 3 == 0 ? from_bytes(bits, 255) : from_bytes(bits >> 8, bits & 255);
  r->at = skr_skip_blanks(digits + size);
  return true;
}

static bool read_named(skr_css_reader *r, skr_wide_color *color) {
  const size_t size = skr_name_size(r->at);
  const int special = skr_find_keyword(r->at, size, "transparent currentcolor");
  const int32_t rgb = special < 0 ? skr_named_color(r->at, size, r->dark) : 0;
  if (rgb < 0)
    return false;
  *color =
      special == 1 ? widen(r->current_color) : from_bytes((uint32_t)rgb, special == 0 ? 0 : 255);
  r->follows_color = special == 1;
  r->at = skr_skip_blanks(r->at + size);
  return true;
}

// ---- Functions of three channels

// A function of three channels and alpha, such as rgb() or lch().
typedef struct notation {
  skr_color_space space;
  char channels[12];
  float full[3]; // what 100% stands for; 0 for a hue
  float low[3], high[3];
} notation;

#define ANY INFINITY
static const notation notations[] = {
    {SKR_SPACE_SRGB, "r g b alpha", {255, 255, 255}, {0, 0, 0}, {255, 255, 255}},
    {SKR_SPACE_HSL, "h s l alpha", {0, 100, 100}, {-ANY, 0, 0}, {ANY, 100, 100}},
    {SKR_SPACE_HWB, "h w b alpha", {0, 100, 100}, {-ANY, 0, 0}, {ANY, ANY, ANY}},
    {SKR_SPACE_LAB, "l a b alpha", {100, 125, 125}, {0, -ANY, -ANY}, {100, ANY, ANY}},
    {SKR_SPACE_LCH, "l c h alpha", {100, 150, 0}, {0, 0, -ANY}, {100, ANY, ANY}},
    {SKR_SPACE_OKLAB, "l a b alpha", {1, 0.4f, 0.4f}, {0, -ANY, -ANY}, {1, ANY, ANY}},
    {SKR_SPACE_OKLCH, "l c h alpha", {1, 0.4f, 0}, {0, 0, -ANY}, {1, ANY, ANY}},
    {SKR_SPACE_SRGB, "r g b alpha", {1, 1, 1}, {-ANY, -ANY, -ANY}, {ANY, ANY, ANY}},
    {SKR_SPACE_XYZ_D65, "x y z alpha", {1, 1, 1}, {-ANY, -ANY, -ANY}, {ANY, ANY, ANY}},
};

// Indices in FUNCTIONS. Up to COLOR they are rows of `notations` too; its last row is for color()
// in an XYZ space.
enum { RGB, HSL, COLOR = 7, COLOR_XYZ, MIX = COLOR_XYZ, LIGHT_DARK, CONTRAST };
#define FUNCTIONS                                                                                  \
  "rgb|rgba hsl|hsla hwb lab lch oklab oklch color color-mix light-dark contrast-color"

// Sets the channel's bit in `percents` if it is written as one.
static bool read_channel(skr_css_reader *r, double full, int i, skr_wide_color *color,
                         unsigned *percents) {
  skr_quantity q;
  if (!skr_read_quantity(r, &q)) {
    color->channels[i] = 0;
    color->missing |= 1U << i;
    return skr_read_word(r, "none");
  }
  color->channels[i] = q.value + q.percent / 100 * full;
  *percents |= (unsigned)q.relative << i;
  return q.dimension == SKR_DIMENSION_NUMBER ||
         q.dimension == (full == 0 ? SKR_DIMENSION_ANGLE : SKR_DIMENSION_PERCENT);
}

// The legacy syntax, with commas, is stricter: it has no "none", rgb() takes all numbers or all
// percentages, and hsl() needs percentages.
static bool read_channels(skr_css_reader *r, int kind, skr_wide_color *color) {
  const notation *n = &notations[kind];
  unsigned percents = 0;
  bool commas = false;
  for (int i = 0; i < 3; i++) {
    if (i == 1)
      commas = kind <= HSL && !r->channels && *r->at == ',';
    if ((commas && !skr_read_char(r, ',')) || !read_channel(r, n->full[i], i, color, &percents))
      return false;
    color->channels[i] = skr_clamp(color->channels[i], n->low[i], n->high[i]);
  }
  const bool uniform = kind == RGB ? percents == 0 || percents == 7 : percents == 6;
  if (skr_read_char(r, commas ? ',' : '/') && !read_channel(r, 1, ALPHA, color, &percents))
    return false;
  color->channels[ALPHA] = skr_clamp(color->channels[ALPHA], 0, 1);
  return !commas || (uniform && !color->missing);
}

static bool read_notation(skr_css_reader *r, int kind, skr_wide_color *color) {
  skr_wide_color origin = {.channels = {0, 0, 0, 1}};
  const bool relative = skr_read_word(r, "from");
  if (relative && !read_wide_color(r, &origin))
    return false;
  const int space =
      kind == COLOR ? skr_read_keyword(r, SKR_COLOR_SPACE_NAMES) : (int)notations[kind].space;
  if (kind == COLOR && (space < 0 || space > SKR_SPACE_XYZ_D65))
    return false;
  kind += kind == COLOR && space >= SKR_SPACE_XYZ_D50;

  const double unit = kind == RGB ? 255 : 1;
  skr_channels named = {.names = notations[kind].channels};
  if (relative) {
    origin = skr_convert_color(origin, (skr_color_space)space);
    for (int i = 0; i < 4; i++)
      named.values[i] = origin.channels[i] * (i < ALPHA ? unit : 1);
  }
  const skr_channels *outer = r->channels;
  r->channels = relative ? &named : NULL;
  *color = (skr_wide_color){.channels = {0, 0, 0, origin.channels[ALPHA]},
                            .space = (skr_color_space)space};
  const bool valid = read_channels(r, kind, color);
  r->channels = outer;
  for (int i = 0; i < 3 && kind == RGB; i++)
    color->channels[i] = (relative ? color->channels[i] : round(color->channels[i])) / unit;
  return valid;
}

// ---- color-mix()

// The signed way from one hue to another.
static double hue_distance(double from, double to, skr_hue_path path) {
  const double up = to - from - 360 * floor((to - from) / 360), down = up > 0 ? up - 360 : 0;
  switch (path) {
  case SKR_HUE_SHORTER:
    return up < 180 || (up == 180 && to > from) ? up : down;
  case SKR_HUE_LONGER:
    return up == 0 ? 360 : up > 180 ? up : down;
  default:
    return path == SKR_HUE_INCREASING ? up : down;
  }
}

// Interpolates with premultiplied alpha. A channel that is missing in one colour is taken from the
// other.
static skr_wide_color interpolate(skr_wide_color a, skr_wide_color b, double t,
                                  skr_css_mixing mixing) {
  a = skr_convert_color(a, mixing.space);
  b = skr_convert_color(b, mixing.space);
  for (int i = 0; i < 4; i++) {
    if (a.missing >> i & 1)
      a.channels[i] = b.channels[i];
    else if (b.missing >> i & 1)
      b.channels[i] = a.channels[i];
  }
  const double alpha = a.channels[ALPHA] * (1 - t) + b.channels[ALPHA] * t;
  const double share = alpha > 0 ? b.channels[ALPHA] * t / alpha : t;
  for (int i = 0; i < 3; i++) {
    const double from = a.channels[i], to = b.channels[i];
    a.channels[i] += i == skr_hue_channel(a.space) ? hue_distance(from, to, mixing.hue_path) * t
                                                   : (to - from) * share;
  }
  a.channels[ALPHA] = alpha;
  a.missing &= b.missing;
  return a;
}

// One colour of color-mix(), with its percentage before or after it. `share` is -1 if it has none.
static bool read_mix_color(skr_css_reader *r, skr_wide_color *color, double *share) {
  skr_quantity q;
  const bool before = skr_read_quantity(r, &q);
  if (!read_wide_color(r, color))
    return false;
  *share = -1;
  if (!before && !skr_read_quantity(r, &q))
    return true;
  *share = skr_clamp(q.percent / 100, 0, 1);
  return q.dimension == SKR_DIMENSION_PERCENT && (q.calculated || *share == q.percent / 100);
}

bool skr_read_mixing(skr_css_reader *r, skr_css_mixing *mixing) {
  skr_css_reader ahead = *r;
  const int space =
      skr_read_word(&ahead, "in") ? skr_read_keyword(&ahead, SKR_COLOR_SPACE_NAMES) : -1;
  const int path = space >= SKR_SPACE_LCH
                       ? skr_read_keyword(&ahead, "shorter longer increasing decreasing")
                       : -1;
  if (space < 0 || (path >= 0 && !skr_read_word(&ahead, "hue")))
    return false;
  *mixing = (skr_css_mixing){(uint8_t)space, (uint8_t)SKR_MAX(path, 0)};
  r->at = ahead.at;
  return true;
}

static bool read_mix(skr_css_reader *r, skr_wide_color *color) {
  skr_css_mixing mixing = {.space = SKR_SPACE_OKLAB};
  if (skr_read_mixing(r, &mixing) && !skr_read_char(r, ','))
    return false;
  skr_wide_color a, b;
  double first = 0, second = 0;
  if (!read_mix_color(r, &a, &first) || !skr_read_char(r, ',') || !read_mix_color(r, &b, &second))
    return false;
  if (first < 0)
    first = second < 0 ? 0.5 : 1 - second;
  if (second < 0)
    second = 1 - first;
  const double sum = first + second;
  *color = interpolate(a, b, sum > 0 ? second / sum : 0.5, mixing);
  color->channels[ALPHA] *= skr_min(sum, 1);
  return true;
}

// ---- Any colour

static bool read_light_dark(skr_css_reader *r, skr_wide_color *color) {
  skr_wide_color dark;
  if (!read_wide_color(r, color))
    return false;
  const bool light_follows = r->follows_color;
  if (!skr_read_char(r, ',') || !read_wide_color(r, &dark))
    return false;
  if (r->dark)
    *color = dark;
  else
    r->follows_color = light_follows;
  return true;
}

// Black or white, whichever has the higher ratio of contrast with the colour, as WCAG 2 defines it.
static bool read_contrast(skr_css_reader *r, skr_wide_color *color) {
  if (!read_wide_color(r, color))
    return false;
  const double light = skr_convert_color(*color, SKR_SPACE_XYZ_D65).channels[1] + 0.05;
  *color = from_bytes(1.05 / light >= light / 0.05 ? 0xffffff : 0, 255);
  return true;
}

static bool read_wide_color(skr_css_reader *r, skr_wide_color *color) {
  r->follows_color = false;
  if (*r->at == '#')
    return read_hexadecimal(r, color);
  const int kind = skr_read_function(r, FUNCTIONS);
  if (kind < 0)
    return read_named(r, color);
  if (r->depth >= SKR_CSS_MAX_DEPTH)
    return false;
  r->depth++;
  bool valid = false;
  if (kind == LIGHT_DARK) {
    valid = read_light_dark(r, color);
  } else {
    valid = kind == MIX        ? read_mix(r, color)
            : kind == CONTRAST ? read_contrast(r, color)
                               : read_notation(r, kind, color);
    r->follows_color = false;
  }
  r->depth--;
  return valid && skr_read_close(r);
}

bool skr_read_color(skr_css_reader *r, skr_color *color) {
  const char *start = r->at;
  skr_wide_color wide;
  if (!read_wide_color(r, &wide)) {
    r->at = start;
    r->follows_color = false;
    return false;
  }
  *color = narrow(wide);
  return true;
}

skr_color skr_mix_colors(skr_color from, skr_color to, double t, skr_css_mixing mixing) {
  return narrow(interpolate(widen(from), widen(to), t, mixing));
}

bool skr_parse_color(const char *text, skr_color *color) {
  skr_css_reader r = {.at = skr_skip_blanks(text ? text : ""), .current_color = {0, 0, 0, 1}};
  skr_color parsed;
  if (!skr_read_color(&r, &parsed) || *r.at)
    return false;
  *color = parsed;
  return true;
}

skr_status skr_color_parse(skr_context *context, const char *text, skr_color *color) {
  if (!context)
    return SKR_ERROR_ARGUMENT;
  if (!text || !color)
    return skr_fail(skr_env_of(context), SKR_ERROR_ARGUMENT, "skr_color_parse was given NULL");
  *color = (skr_color){0};
  if (!skr_parse_color(text, color))
    return skr_fail(skr_env_of(context), SKR_ERROR_INPUT, "\"%.100s\" is not a CSS colour", text);
  return SKR_OK;
}
