// SMIL animations, at rest. A still picture shows one value for each animated attribute:
//
//   - An animation that ends and freezes gives its last value, so a card that fades in is visible.
//   - One that never ends gives its first value, if it runs from the start.
//   - One that ends without freezing, or that waits for an event, gives none.
//
// Nothing is interpolated. The values go into the document's overlay, in document order, so the
// last animation of an attribute wins.
#include "svg/walk.h"

#include <string.h>

// Copying this many bytes of a value counts as one instance.
enum { COPIED_BYTES_PER_INSTANCE = 16 };

// An animation may begin with or after another, its "syncbase". A chain of those that is longer
// than this is taken for a loop.
enum { MAX_SYNCBASE_CHAIN = 256 };

// A part of a string.
typedef struct slice {
  const char *start;
  size_t size;
} slice;

// `text` may be NULL.
static slice slice_of(const char *text) {
  return (slice){.start = text, .size = text ? strlen(text) : 0};
}

// The attributes of animation elements are not in skr_attr, so they are found by their spelling.
static const char *get_attribute(const skr_tree *tree, const skr_node *animation,
                                 const char *name) {
  uint32_t number = 0;
  return skr_tree_attribute_number(tree, name, &number) ? skr_node_get(animation, (skr_attr)number)
                                                        : NULL;
}

static bool has_value(const skr_tree *tree, const skr_node *animation, const char *name,
                      const char *keyword) {
  return skr_is_keyword(get_attribute(tree, animation, name), keyword);
}

// ---- Timing

// What the begin attribute says, such as "0s; last.end". With neither part, the animation waits for
// an event.
typedef struct begin_list {
  bool has_offset; // the list starts with a time on the document's clock
  double offset;   // in any unit, since only its sign is used
  // The animation whose "id.begin" or "id.end" is in the list, or NULL.
  const skr_node *syncbase;
} begin_list;

static begin_list read_begin(const skr_tree *tree, const skr_node *animation) {
  const char *list = get_attribute(tree, animation, "begin");
  list = skr_skip_blanks(list ? list : "0");
  begin_list begin = {0};
  const char *dot = strstr(list, ".end");
  if (!dot)
    dot = strstr(list, ".begin");
  if (dot) {
    const char *id = dot;
    while (id > list && id[-1] != ';' && !skr_is_blank(id[-1]))
      id--;
    begin.syncbase = skr_tree_find(tree, id, (size_t)(dot - id));
  }
  begin.has_offset = skr_scan_number(&list, &begin.offset);
  return begin;
}

// Whether the animation is part of a sequence that repeats forever. Files write one by giving the
// first animation two begin times, as in "0s; last.end". So this follows the syncbases back to the
// animation that the clock starts, and the sequence loops if that has a syncbase too.
static skr_status is_in_loop(skr_svg *svg, begin_list begin, bool *loops) {
  for (int i = 0; i < MAX_SYNCBASE_CHAIN && begin.syncbase && !begin.has_offset; i++) {
    SKR_TRY(skr_svg_charge(svg, skr_node_cost(svg, begin.syncbase)));
    begin = read_begin(svg->tree, begin.syncbase);
  }
  *loops = begin.syncbase != NULL;
  return SKR_OK;
}

typedef enum resting_value { NO_VALUE, FIRST_VALUE, LAST_VALUE } resting_value;

// Applies the rules at the top of this file.
static resting_value choose_value(const skr_tree *tree, const skr_node *animation, begin_list begin,
                                  bool loops) {
  if (!begin.has_offset && !begin.syncbase)
    return NO_VALUE;
  const bool has_end = get_attribute(tree, animation, "end");
  const bool repeats_forever = has_value(tree, animation, "repeatCount", "indefinite") ||
                               has_value(tree, animation, "repeatDur", "indefinite");
  if (loops || (repeats_forever && !has_end))
    return begin.has_offset && begin.offset <= 0 ? FIRST_VALUE : NO_VALUE;

  // With no duration, an animation never leaves its first value, and a set holds its only one.
  const bool has_duration =
      get_attribute(tree, animation, "dur") && !has_value(tree, animation, "dur", "indefinite");
  if (!has_duration && !has_end)
    return animation->tag == SKR_TAG_SET ? LAST_VALUE : FIRST_VALUE;
  return has_value(tree, animation, "fill", "freeze") ? LAST_VALUE : NO_VALUE;
}

// ---- Values

// The text of the first or last value. It is empty if that would be the attribute's own value, or
// if the animation only has `by`.
static slice read_value(const skr_tree *tree, const skr_node *animation, resting_value which) {
  if (animation->tag == SKR_TAG_SET)
    return slice_of(get_attribute(tree, animation, "to"));
  const char *next = skr_node_get(animation, SKR_ATTR_VALUES);
  if (!next)
    return slice_of(get_attribute(tree, animation, which == LAST_VALUE ? "to" : "from"));
  slice value = {0};
  while (*(next = skr_skip_blanks(next))) {
    value = (slice){.start = next, .size = strcspn(next, ";")};
    if (which == FIRST_VALUE)
      break;
    next += value.size + (next[value.size] == ';');
  }
  return value;
}

// Sets an attribute in the overlay to the concatenation of the slices.
static skr_status set_attribute(skr_svg *svg, const skr_node *target, skr_attr name,
                                const slice *slices, size_t count) {
  skr_overlay *overlay = &svg->dom.overlay;
  size_t size = 0;
  for (size_t i = 0; i < count; i++)
    size += slices[i].size;
  if (size > INT32_MAX)
    return skr_fail(svg->env, SKR_ERROR_INPUT, "an animated value is larger than 2 GiB");
  const size_t copied_attributes = skr_svg_animated(svg, target)->attribute_count;
  SKR_TRY(skr_svg_charge(svg, 1 + size / COPIED_BYTES_PER_INSTANCE + copied_attributes));

  char *value = skr_arena_alloc(svg->env, &overlay->arena, size + 1), *end = value;
  if (!value)
    return skr_memory_failure(svg->env);
  for (size_t i = 0; i < count; i++)
    if (slices[i].size)
      end = (char *)memcpy(end, slices[i].start, slices[i].size) + slices[i].size;
  *end = 0;
  return skr_overlay_set(overlay, svg->tree, target,
                         (skr_attribute){.value = value, .length = (uint32_t)size, .name = name});
}

// The value of an animateTransform is the arguments of the function that its type names. An
// additive one is appended to the transform so far.
static skr_status set_transform(skr_svg *svg, const skr_node *animation, const skr_node *target,
                                skr_attr name, slice arguments, bool additive) {
  const char *function = skr_node_get(animation, SKR_ATTR_TYPE);
  const slice slices[] = {slice_of(additive ? skr_svg_get(svg, target, name) : NULL),
                          slice_of(function ? function : "translate"), slice_of("("), arguments,
                          slice_of(")")};
  return set_attribute(svg, target, name, slices, SKR_COUNT_OF(slices));
}

// ---- Animation elements

static bool is_animation(skr_tag tag) {
  return tag == SKR_TAG_ANIMATE || tag == SKR_TAG_ANIMATE_TRANSFORM || tag == SKR_TAG_SET;
}

// Only animateTransform can animate a transform, and it can animate nothing else.
static bool can_animate(skr_tag animation, skr_attr name) {
  const bool transform = name == SKR_ATTR_TRANSFORM || name == SKR_ATTR_GRADIENT_TRANSFORM ||
                         name == SKR_ATTR_PATTERN_TRANSFORM;
  return name != SKR_ATTR_COUNT && name != SKR_ATTR_ID && name != SKR_ATTR_STYLE &&
         transform == (animation == SKR_TAG_ANIMATE_TRANSFORM);
}

static skr_status apply_at_rest(skr_svg *svg, const skr_node *animation) {
  const skr_tree *tree = svg->tree;
  const char *href = skr_node_href(animation),
             *spelling = get_attribute(tree, animation, "attributeName");
  const skr_node *target = href ? skr_tree_follow(tree, href) : animation->parent;
  const skr_attr name = spelling ? skr_attr_named(spelling) : SKR_ATTR_COUNT;
  if (!target || !can_animate(animation->tag, name))
    return SKR_OK;

  const begin_list begin = read_begin(tree, animation);
  bool loops = false;
  SKR_TRY(is_in_loop(svg, begin, &loops));
  const resting_value which = choose_value(tree, animation, begin, loops);
  const slice value = which == NO_VALUE ? slice_of(NULL) : read_value(tree, animation, which);
  if (value.size == 0)
    return SKR_OK;

  const bool additive = has_value(tree, animation, "additive", "sum");
  if (animation->tag == SKR_TAG_ANIMATE_TRANSFORM)
    return set_transform(svg, animation, target, name, value, additive);
  // Adding other values would mean parsing them, so such an animation is left out.
  return additive ? SKR_OK : set_attribute(svg, target, name, &value, 1);
}

skr_status skr_svg_animate_at_rest(skr_svg *svg) {
  const uint32_t *counts = svg->tree->tag_counts;
  const skr_node *root = svg->tree->root;
  if (!counts[SKR_TAG_ANIMATE] && !counts[SKR_TAG_ANIMATE_TRANSFORM] && !counts[SKR_TAG_SET])
    return SKR_OK;
  for (const skr_node *node = root; node; node = skr_node_following(node, root)) {
    if (is_animation(node->tag)) {
      SKR_TRY(skr_svg_charge(svg, skr_node_cost(svg, node)));
      SKR_TRY(apply_at_rest(svg, node));
    }
  }
  return SKR_OK;
}
