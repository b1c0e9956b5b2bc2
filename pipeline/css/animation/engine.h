// What the files of this folder share, and the calls through which compute.c uses them.
#pragma once

#include "css/animation/animation.h"
#include "css/animation/easing.h"
#include "css/property.h"

// ---- Keyframes (keyframes.c)

// A property's value at one point of an animation.
typedef struct skr_keyframe {
  double offset;                      // from 0 to 1
  const skr_declaration *declaration; // may be of a shorthand; NULL is the underlying value
  const char *easing, *composition;   // the keyframe's own values of these properties, or NULL
} skr_keyframe;

// The keyframes of one property, by rising offset. The first is at 0 and the last at 1.
typedef struct skr_track {
  const skr_property *longhand; // NULL for a custom property
  const char *name;             // of a custom property; interned
  const skr_keyframe *frames;
  size_t count;
} skr_track;

typedef struct skr_keyframes {
  char *text; // the block of the rule, until it is first needed and parsed
  const skr_track *tracks;
  size_t track_count;
} skr_keyframes;

// The @keyframes rule with this interned name, or NULL.
const skr_keyframes *skr_css_find_keyframes(skr_styler *styler, const char *name);

// Aliases such as -webkit-transform are properties of their own, but are stored in one place.
static inline bool skr_same_longhand(const skr_property *a, const skr_property *b) {
  return a->part == b->part && a->offset == b->offset;
}

// ---- An element's animations (properties.c, timing.c)

enum { SKR_MAX_ANIMATIONS = 64 }; // on one element

enum { SKR_REVERSE = 1, SKR_ALTERNATE = 2 };  // the bits of a direction
enum { SKR_FORWARDS = 1, SKR_BACKWARDS = 2 }; // and of a fill mode

typedef enum skr_composite_operation {
  SKR_COMPOSE_REPLACE,
  SKR_COMPOSE_ADD,
  SKR_COMPOSE_ACCUMULATE,
} skr_composite_operation;
#define SKR_COMPOSITIONS "replace add accumulate"

// Lists of these are interned, so there is no padding.
typedef struct skr_css_animation {
  const struct skr_css_animation *next; // has the higher priority
  const char *name;                     // interned; NULL for none
  const skr_keyframes *keyframes;
  const skr_easing *easing;
  skr_time duration, delay;
  double count;
  int direction, fill, paused;
  int composition; // skr_composite_operation
} skr_css_animation;

// The animations that styler->declarations ask for and that have keyframes, or NULL.
const skr_css_animation *skr_css_list_animations(skr_styler *styler,
                                                 const struct skr_variables *variables);

// Where an animation is within its keyframes.
typedef struct skr_progress {
  double fraction;
  bool before; // see skr_easing_apply()
} skr_progress;

// Returns false if the animation has no effect at this time.
bool skr_animation_progress(const skr_css_animation *animation, skr_time time,
                            skr_progress *progress);

void skr_schedule_add_animation(skr_schedule *schedule, const skr_css_animation *animation);

// Where an animation is on one track: a share of the way from one keyframe to the next.
typedef struct skr_track_position {
  const skr_keyframe *from; // the other is the one after it
  double share;             // after easing, so it may lie outside 0 to 1
} skr_track_position;

skr_track_position skr_track_locate(skr_styler *styler, const struct skr_variables *variables,
                                    const skr_css_animation *animation, const skr_track *track,
                                    skr_progress progress);

skr_composite_operation skr_keyframe_composition(const skr_css_animation *animation,
                                                 const skr_keyframe *frame);

// ---- The styler's state (animator.c)

typedef struct skr_declared_sum {
  const skr_property *longhand;
  const skr_weighted_sum *sum;
} skr_declared_sum;

// An element with CSS animations. Under use elements it may have several lists of them.
typedef struct skr_animated_style {
  const skr_css_animation *animations;
  const struct skr_variables *variables;
  bool varies; // it has had another list, or other variables
} skr_animated_style;

typedef struct skr_animator {
  skr_time time;
  skr_schedule schedule;
  skr_table rules;      // skr_keyframes, by the address of their name
  skr_table registered; // the syntax of custom properties, likewise
  skr_table indices;    // by element: one more than its index in the two arrays below
  SKR_ARRAY(const skr_node *) elements;
  SKR_ARRAY(skr_animated_style) styles;

  // Of the style that is being computed.
  const skr_css_animation *animations;
  SKR_ARRAY(skr_declared_sum) sums;
} skr_animator;

skr_animator *skr_css_create_animator(skr_styler *styler);
void skr_css_free_animator(skr_animator *animator);

// Finds the animations among styler->declarations, and adds declarations for the custom properties
// that they set. Returns whether there are any such declarations.
bool skr_css_begin_animations(skr_styler *styler, const skr_node *element,
                              const struct skr_variables *variables);

// ---- Computing a style (effects.c)

typedef struct skr_computation skr_computation; // compute.c

// The style that is being computed, once the declarations of a round have been applied.
typedef struct skr_style_in_progress {
  skr_computation *computation;
  const skr_node *element;
  const struct skr_variables *variables;
  skr_css_reader reader; // has all that values of this round depend on, but no text
  unsigned round;
  bool is_html;
} skr_style_in_progress;

// Applies the sums and then the CSS animations to the properties of this round.
void skr_css_apply_animations(const skr_style_in_progress *style);

// These three are in compute.c. The last sets one longhand from a declaration that has it.
skr_setting skr_css_get_longhand(const skr_computation *c, const skr_property *longhand);
void skr_css_set_longhand(skr_computation *c, const skr_setting *setting);
void skr_css_apply_longhand(skr_computation *c, const skr_declaration *declaration,
                            const skr_property *longhand);

// ---- Custom properties (variables.c)

// Declares the value that a track gives to its custom property.
void skr_css_animate_variable(skr_styler *styler, const struct skr_variables *variables,
                              const skr_track *track, skr_track_position position);

// ---- Values (combine.c, transforms.c)

// The weights of two values in a sum. An interpolation has 1 - t and t.
typedef struct skr_weights {
  double a, b;
  bool straight_alpha; // as in SMIL; CSS premultiplies colours
} skr_weights;

// Replaces `a` by the weighted sum, which may be out of the property's range. Returns false, and
// leaves it alone, if the two values cannot be added.
bool skr_combine_values(skr_styler *styler, const skr_property *longhand, skr_value *a,
                        const skr_value *b, skr_weights weights);
void skr_clamp_value(skr_styler *styler, const skr_property *longhand, skr_value *value);

// Applies all of the element's animations of `transform`, or of `rotate`.
void skr_css_animate_transform(const skr_style_in_progress *style, const skr_property *longhand);
