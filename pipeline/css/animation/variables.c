// Animates custom properties. One that @property gives a type is interpolated, and the result is
// declared as text, like any other value of a custom property. The others flip halfway.
#include "css/animation/engine.h"
#include "css/color_space.h"

#include <inttypes.h>
#include <stdio.h>

// Twelve digits and an exponent need no decimal mark, which is the part that locales change.
size_t skr_print_number(char text[SKR_NUMBER_BYTES], double number) {
  number = fabs(number) > 1e-30 ? skr_clamp(number, -1e30, 1e30) : 0;
  int exponent = number == 0 ? 0 : (int)floor(log10(fabs(number))) - 11;
  int64_t digits = llround(number * pow(10, -exponent));
  for (; exponent < 0 && digits % 10 == 0; exponent++)
    digits /= 10;
  return (size_t)snprintf(text, SKR_NUMBER_BYTES, exponent ? "%" PRId64 "e%d" : "%" PRId64, digits,
                          exponent);
}

void skr_css_register_syntax(skr_styler *styler, const char *name, const char *syntax) {
  const char **known =
      skr_css_record(styler, &styler->animator->registered, SKR_KEY_OF(name), sizeof *known);
  if (known)
    *known = strchr(syntax, '<') ? syntax : NULL; // "*" has no type
}

// ---- The interpolated text, which grows in styler->key

static bool print(skr_styler *styler, const char *before, double number, const char *after) {
  char digits[SKR_NUMBER_BYTES];
  const size_t size = skr_print_number(digits, number);
  return skr_css_append(styler, &styler->key, before, strlen(before)) &&
         skr_css_append(styler, &styler->key, digits, size) &&
         skr_css_append(styler, &styler->key, after, strlen(after));
}

static bool print_color(skr_styler *styler, skr_color color) {
  return print(styler, "color(srgb ", color.r, " ") && print(styler, "", color.g, " ") &&
         print(styler, "", color.b, " / ") && print(styler, "", color.a, ") ");
}

static bool print_quantity(skr_styler *styler, skr_quantity a, skr_quantity b, double share,
                           bool integer) {
  static const char *const units[] = {[SKR_DIMENSION_NUMBER] = " ",
                                      [SKR_DIMENSION_LENGTH] = "px ",
                                      [SKR_DIMENSION_ANGLE] = "deg ",
                                      [SKR_DIMENSION_TIME] = "s "};
  const double value = a.value + (b.value - a.value) * share;
  const double percent = a.percent + (b.percent - a.percent) * share;
  if (a.dimension == SKR_DIMENSION_PERCENT && b.dimension == SKR_DIMENSION_PERCENT)
    return print(styler, "", percent, "% ");
  if (a.relative || b.relative)
    return print(styler, "calc(", value, "px + ") && print(styler, "", percent, "%) ");
  // A bare 0 is a length too.
  const skr_dimension dimension = SKR_MAX(a.dimension, b.dimension);
  return print(styler, "", integer ? floor(value + 0.5) : value, units[dimension]);
}

// Goes through both values item by item, which serves lists too.
static const char *interpolate(skr_styler *styler, const char *syntax, const char *from,
                               const char *to, double share) {
  skr_css_reader a = {.at = skr_skip_blanks(from), .styler = styler, .current_color = {.a = 1}};
  skr_css_reader b = a;
  b.at = skr_skip_blanks(to);
  styler->key.count = 0;
  for (bool valid = true; *a.at || *b.at;) {
    skr_color colors[2];
    skr_quantity quantities[2];
    if (skr_read_char(&a, ','))
      valid = skr_read_char(&b, ',') && skr_css_append(styler, &styler->key, ", ", 2);
    else if (skr_read_color(&a, &colors[0]))
      valid = skr_read_color(&b, &colors[1]) &&
              print_color(styler, skr_mix_colors(colors[0], colors[1], share,
                                                 (skr_css_mixing){.space = SKR_SPACE_SRGB}));
    else
      valid = skr_read_quantity(&a, &quantities[0]) && skr_read_quantity(&b, &quantities[1]) &&
              print_quantity(styler, quantities[0], quantities[1], share,
                             strstr(syntax, "<integer>") != NULL);
    if (!valid || !skr_css_charge(styler, 32))
      return NULL;
  }
  return skr_css_intern(styler, styler->key.items, styler->key.count);
}

// ---- Keyframes

// The value without var(), interned; NULL if there is none.
static const char *resolve(skr_styler *styler, const struct skr_variables *variables,
                           const char *name, const skr_keyframe *frame) {
  styler->key.count = 0;
  if (!frame->declaration && !(skr_css_append(styler, &styler->key, "var(", 4) &&
                               skr_css_append(styler, &styler->key, name, strlen(name)) &&
                               skr_css_append(styler, &styler->key, ")", 2)))
    return NULL;
  const char *text = skr_css_substitute(
      styler, variables, frame->declaration ? frame->declaration->value : styler->key.items);
  return text ? skr_css_intern(styler, text, strlen(text)) : NULL;
}

void skr_css_animate_variable(skr_styler *styler, const struct skr_variables *variables,
                              const skr_track *track, skr_track_position position) {
  const char *syntax =
      skr_table_get_pointer(&styler->animator->registered, SKR_KEY_OF(track->name));
  const skr_declaration *nearest = position.from[position.share >= 0.5].declaration;
  const char *value = NULL;
  if (syntax && position.share != 0 && position.share != 1) {
    const char *from = resolve(styler, variables, track->name, position.from);
    const char *to = resolve(styler, variables, track->name, position.from + 1);
    value = from && to ? interpolate(styler, syntax, from, to, position.share) : NULL;
  }
  if (value || nearest)
    skr_css_push(styler, &styler->declarations,
                 (skr_declaration){.name = track->name, .value = value ? value : nearest->value});
}
