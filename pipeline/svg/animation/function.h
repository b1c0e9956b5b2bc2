// What an animation element shows: SMIL's "animation function", from a fraction of an iteration to
// a value.
#pragma once

#include "css/animation/animation.h"
#include "geometry/measure.h"
#include "svg/animation/timing.h"

// How the values of an attribute are interpolated.
typedef enum skr_value_type {
  SKR_TYPE_DISCRETE,
  SKR_TYPE_COLOR,     // a property
  SKR_TYPE_PROPERTY,  // any other that the style engine can add up
  SKR_TYPE_NUMBERS,   // a list of numbers, lengths or angles, often of one
  SKR_TYPE_PAIR,      // a number, and a second that is the same unless it is given
  SKR_TYPE_INTEGERS,  // likewise, but rounded
  SKR_TYPE_PATH,      // path data
  SKR_TYPE_TRANSFORM, // the arguments of one transform function
  SKR_TYPE_MOTION,    // points
} skr_value_type;

typedef enum skr_calc_mode {
  SKR_CALC_DISCRETE,
  SKR_CALC_LINEAR,
  SKR_CALC_PACED,
  SKR_CALC_SPLINE,
} skr_calc_mode;

// With `from` and `to` the form is that of two values. The other forms have two as well.
typedef enum skr_function_form {
  SKR_FORM_VALUES,
  SKR_FORM_TO,      // the first is NULL, for the underlying value
  SKR_FORM_FROM_BY, // the second is a difference. Without `from` the first is NULL, for zero.
  SKR_FORM_PATH,    // an animateMotion along a path, which has no values
} skr_function_form;

typedef enum skr_transform_type {
  SKR_TRANSLATE,
  SKR_SCALE,
  SKR_ROTATE,
  SKR_SKEW_X,
  SKR_SKEW_Y,
} skr_transform_type;

typedef struct skr_number_list {
  const double *items;
  size_t count;
} skr_number_list;

// The way of an animateMotion.
typedef struct skr_motion_path {
  const skr_node *source; // the element with the path data: a path, or the animateMotion
  bool is_current;        // the rest was made from path data that is not animated
  skr_measure measure;
  SKR_ARRAY(skr_point) vertices;
} skr_motion_path;

typedef struct skr_animation_function {
  const skr_node *element, *target;
  skr_attr attribute; // SKR_ATTR_COUNT for motion
  skr_value_type type;
  skr_transform_type transform;
  skr_function_form form;
  skr_calc_mode mode;
  bool additive, accumulates;
  skr_text_list values;
  skr_number_list key_times, key_points; // either may be empty
  skr_number_list key_splines;           // four numbers for each step
  skr_motion_path path;
} skr_animation_function;

// ---- function.c

// Reads an animation element. If that has no effect, `function->target` is left NULL, with a
// warning where the cause is an error.
skr_status skr_read_animation_function(skr_svg *svg, skr_arena *arena, const skr_node *element,
                                       skr_animation_function *function);

// A place in a list: a share of the way from one item to the next.
typedef struct skr_list_position {
  size_t index;
  double share; // 0 at the last item
} skr_list_position;

// Where the function is in a list of `count` values or key points.
skr_list_position skr_locate_in_list(const skr_animation_function *function, size_t count,
                                     double fraction);

// The function's value, for any form but a path. Terms that have no weight are left out.
skr_weighted_sum skr_evaluate_function(const skr_animation_function *function, skr_sample sample);

// ---- attributes.c

skr_value_type skr_type_of_attribute(const skr_node *target, skr_attr name);

// The distance between two values, for calcMode="paced". NaN if the type has none.
double skr_value_distance(skr_svg *svg, const skr_animation_function *function, const char *from,
                          const char *to);

// The text that a sum comes to, for an attribute that is no property. `underlying` is NULL if the
// element has no such attribute. The result lasts as long as the overlay's values, and may be NULL.
skr_status skr_add_up_attribute(skr_svg *svg, const skr_animation_function *function,
                                const skr_weighted_sum *sum, const char *underlying,
                                const char **text);

// Appends to the overlay's scratch text.
skr_status skr_append_text(skr_dom *dom, const char *text);
skr_status skr_append_number(skr_dom *dom, double number, const char *suffix);

// ---- paths.c

// Leaves the weighted sum of path data in the overlay's scratch text. `*matched` is false if the
// paths do not have the same commands.
skr_status skr_add_up_paths(skr_dom *dom, const struct skr_weighted_term *terms, size_t count,
                            bool *matched);

// ---- motion.c

// Composes an animateMotion with `motion`, which is that of the animations below it.
skr_status skr_apply_motion(skr_svg *svg, skr_animation_function *function, skr_sample sample,
                            skr_affine *motion);
void skr_free_motion_path(skr_motion_path *path);
