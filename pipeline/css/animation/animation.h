// Animated values in the style engine: those of CSS animations, and those that the document's own
// animation elements (SMIL) give to properties. This header is what the rest of skrender calls.
//
//   animator.c     the clock, and the list of animated elements
//   properties.c   the animation properties, which give an element its list of animations
//   timing.c       how far an animation is at a moment
//   keyframes.c    @keyframes, as a track of values for each property
//   effects.c      puts the values of the moment into a style that is being computed
//   variables.c    the same for custom properties
//   combine.c      interpolates and adds computed values, by their type
//   transforms.c   the same for lists of transform functions
//   decompose.c    the same for two matrices
//   easing.c       cubic-bezier(), steps() and linear()
//   offset.c       the properties of CSS Motion Path
#pragma once

#include "css/animation/clock.h"
#include "css/styler.h"

// Styles that are computed from now on are those of this moment, which may be SKR_AT_REST.
void skr_styler_set_time(skr_styler *styler, skr_time time);

// Of the CSS animations on the elements that have been styled so far.
const skr_schedule *skr_styler_schedule(const skr_styler *styler);

// Those elements. Each is listed once.
const skr_node *const *skr_styler_animated_elements(const skr_styler *styler, size_t *count);

// Whether the sheets have any @keyframes rule.
bool skr_styler_has_keyframes(const skr_styler *styler);

typedef enum skr_style_change {
  SKR_STYLE_STAYS,
  SKR_STYLE_CHANGES_ALONE, // in nothing that is inherited, and not in `display`
  SKR_STYLE_CHANGES,
} skr_style_change;

// What the CSS animations of the listed element at `index` may do between two moments.
skr_style_change skr_styler_change_between(skr_styler *styler, size_t index, skr_time from,
                                           skr_time to);

// Makes a failure the styler's own, for callers that can return none; see skr_styler_status().
void skr_styler_keep_failure(skr_styler *styler, skr_status status);

// What an animation element makes of a value at one moment. Interpolation, `by`, `additive` and
// `accumulate` all come to a weighted sum of the underlying value and of values that it lists.
typedef struct skr_weighted_sum {
  double underlying_weight;
  struct skr_weighted_term {
    const char *text; // NULL after the last term
    double weight;
  } terms[3];
  // What shows if these cannot be added, as `none` and a colour cannot. NULL changes nothing.
  const char *discrete;
} skr_weighted_sum;

// For skr_dom_declare_animated(): the property takes this sum of its value so far. `sum` must last
// until the style is computed.
void skr_styler_declare_sum(skr_styler *styler, const skr_property *property,
                            const skr_weighted_sum *sum);

// Writes a number as CSS and SVG read it, whatever the locale, and returns its length. There is no
// zero byte after it.
enum { SKR_NUMBER_BYTES = 32 };
size_t skr_print_number(char text[SKR_NUMBER_BYTES], double number);
