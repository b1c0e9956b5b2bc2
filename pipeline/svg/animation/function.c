// Parses an animation element's function, and evaluates it; see function.h.
#include "svg/animation/function.h"

#include "css/animation/easing.h"

static const char *get(const skr_svg *svg, const skr_animation_function *f, const char *name) {
  return skr_animation_attribute(svg, f->element, name);
}

// As SMIL says, an error turns the whole animation off. Returns SKR_OK.
static skr_status reject(skr_svg *svg, skr_animation_function *f, const char *cause) {
  skr_tree_warn(svg->tree, f->element, "<%s> is ignored: %s", skr_node_name(f->element), cause);
  f->target = NULL;
  return SKR_OK;
}

// ---- The target

static bool is_transform(skr_attr name) {
  return name == SKR_ATTR_TRANSFORM || name == SKR_ATTR_GRADIENT_TRANSFORM ||
         name == SKR_ATTR_PATTERN_TRANSFORM;
}

static bool is_animatable(skr_attr name) {
  return skr_is_presentation_attribute(name) || name == SKR_ATTR_CLASS ||
         (name >= SKR_ATTR_FIRST_PLAIN && name < SKR_ATTR_COUNT && name != SKR_ATTR_ID &&
          name != SKR_ATTR_SYSTEM_LANGUAGE && name != SKR_ATTR_REQUIRED_EXTENSIONS);
}

// Returns false if the attribute has no effect on a picture, or cannot be animated by this element:
// only animateTransform can animate a transform, and it can animate nothing else.
static bool read_attribute_name(skr_svg *svg, skr_animation_function *f) {
  const char *spelling = get(svg, f, "attributeName");
  const char *colon = spelling ? strchr(spelling, ':') : NULL;
  // href overrides xlink:href, so it stands for both.
  f->attribute = !spelling                              ? SKR_ATTR_COUNT
                 : colon && strcmp(colon, ":href") == 0 ? SKR_ATTR_HREF
                                                        : skr_attr_named(spelling);
  if (!is_animatable(f->attribute))
    return false;
  if (is_transform(f->attribute) != (f->element->tag == SKR_TAG_ANIMATE_TRANSFORM)) {
    reject(svg, f, "a transform, and nothing else, is animated by <animateTransform>");
    return false;
  }
  f->type = skr_type_of_attribute(f->target, f->attribute);
  if (f->type != SKR_TYPE_TRANSFORM)
    return f->attribute != SKR_ATTR_HREF || !skr_is_keyword(get(svg, f, "attributeType"), "CSS");
  const char *name = skr_node_get(f->element, SKR_ATTR_TYPE);
  const int transform =
      name ? skr_parse_keyword(name, "translate scale rotate skewX skewY", -1) : 0;
  if (transform < 0)
    reject(svg, f, "its type is not translate, scale, rotate, skewX or skewY");
  else
    f->transform = (skr_transform_type)transform;
  return transform >= 0;
}

// ---- Values

// An mpath overrides the path attribute.
static const skr_node *find_path_source(const skr_svg *svg, const skr_node *motion) {
  for (const skr_node *child = motion->first_child; child; child = child->next) {
    const skr_node *path =
        child->tag == SKR_TAG_MPATH ? skr_tree_follow(svg->tree, skr_node_href(child)) : NULL;
    if (path && path->tag == SKR_TAG_PATH)
      return path;
    if (child->tag == SKR_TAG_MPATH)
      skr_tree_warn(svg->tree, child, "<mpath> is ignored: it does not refer to a <path>");
  }
  return skr_node_get(motion, SKR_ATTR_PATH) ? motion : NULL;
}

static skr_status read_values(skr_svg *svg, skr_arena *arena, skr_animation_function *f) {
  const bool is_set = f->element->tag == SKR_TAG_SET;
  const char *values = is_set ? NULL : skr_node_get(f->element, SKR_ATTR_VALUES);
  if (f->type == SKR_TYPE_MOTION && (f->path.source = find_path_source(svg, f->element))) {
    f->form = SKR_FORM_PATH;
    return SKR_OK;
  }
  if (values)
    return skr_split_list(svg, arena, values, &f->values);
  const char *from = get(svg, f, is_set ? "to" : "from"), *to = get(svg, f, "to");
  const char *by = is_set || f->type == SKR_TYPE_DISCRETE ? NULL : get(svg, f, "by");
  if (!to && !by)
    return SKR_OK;
  f->values.items = skr_arena_alloc(svg->env, arena, 2 * sizeof *f->values.items);
  if (!f->values.items)
    return skr_memory_failure(svg->env);
  f->values.items[0] = from && (*from || is_set) ? from : NULL;
  f->values.items[1] = to ? to : by;
  f->values.count = is_set ? 1 : 2;
  f->form = !to ? SKR_FORM_FROM_BY : f->values.items[0] ? SKR_FORM_VALUES : SKR_FORM_TO;
  return SKR_OK;
}

// ---- Pacing

// Reads a list whose items each have `group` numbers from 0 to 1. An invalid one sets `*valid` to
// false.
static skr_status read_fractions(skr_svg *svg, skr_arena *arena, const char *text, size_t group,
                                 skr_number_list *list, bool *valid) {
  skr_text_list items;
  SKR_TRY(skr_split_list(svg, arena, text, &items));
  if (!items.count)
    return SKR_OK;
  double *numbers = skr_arena_alloc(svg->env, arena, items.count * group * sizeof *numbers);
  if (!numbers)
    return skr_memory_failure(svg->env);
  for (size_t i = 0; i < items.count && *valid; i++) {
    *valid = skr_parse_numbers(items.items[i], &numbers[i * group], group) == group;
    for (size_t j = i * group; j < (i + 1) * group && *valid; j++)
      *valid = numbers[j] >= 0 && numbers[j] <= 1;
  }
  *list = (skr_number_list){.items = numbers, .count = items.count};
  return SKR_OK;
}

static bool key_times_rise(const skr_animation_function *f, skr_calc_mode written_mode) {
  const skr_number_list times = f->key_times;
  for (size_t i = 1; i < times.count; i++)
    if (times.items[i] < times.items[i - 1])
      return false;
  return times.count == 0 ||
         (times.items[0] == 0 && (written_mode == SKR_CALC_DISCRETE || times.count == 1 ||
                                  times.items[times.count - 1] == 1));
}

// Gives each step a time in proportion to its distance. Without distances, the steps stay even.
static skr_status pace(skr_svg *svg, skr_arena *arena, skr_animation_function *f) {
  const size_t count = f->values.count;
  if (count <= 2)
    return SKR_OK;
  double *times = skr_arena_alloc(svg->env, arena, count * sizeof *times);
  if (!times)
    return skr_memory_failure(svg->env);
  times[0] = 0;
  for (size_t i = 1; i < count; i++)
    times[i] =
        times[i - 1] + skr_value_distance(svg, f, f->values.items[i - 1], f->values.items[i]);
  const double total = times[count - 1];
  for (size_t i = 1; i < count && total > 0; i++)
    times[i] /= total;
  if (total > 0)
    f->key_times = (skr_number_list){.items = times, .count = count};
  return SKR_OK;
}

static skr_status read_pacing(skr_svg *svg, skr_arena *arena, skr_animation_function *f) {
  const bool is_motion = f->type == SKR_TYPE_MOTION;
  const skr_calc_mode written =
      (skr_calc_mode)skr_parse_keyword(get(svg, f, "calcMode"), "discrete linear paced spline",
                                       is_motion ? SKR_CALC_PACED : SKR_CALC_LINEAR);
  f->mode = f->type == SKR_TYPE_DISCRETE ? SKR_CALC_DISCRETE : written;
  bool valid = true;
  if (is_motion)
    SKR_TRY(read_fractions(svg, arena, get(svg, f, "keyPoints"), 1, &f->key_points, &valid));
  // As in browsers, key points have their key times even with the default mode.
  if (written == SKR_CALC_PACED && valid && !f->key_points.count)
    return pace(svg, arena, f);
  SKR_TRY(read_fractions(svg, arena, get(svg, f, "keyTimes"), 1, &f->key_times, &valid));
  if (written == SKR_CALC_SPLINE)
    SKR_TRY(read_fractions(svg, arena, get(svg, f, "keySplines"), 4, &f->key_splines, &valid));
  if (!valid)
    return reject(svg, f, "its keyTimes, keySplines or keyPoints are not numbers from 0 to 1");
  if (!key_times_rise(f, written))
    return reject(svg, f, "its keyTimes do not rise from 0 to 1");

  // A path without key points is as many even steps as there are key times.
  size_t count = f->key_points.count ? f->key_points.count : f->values.count;
  if (count == 0)
    count = f->key_times.count ? f->key_times.count : f->key_splines.count + 1;
  if (f->key_times.count != count && (f->key_times.count || f->key_points.count))
    return reject(svg, f, "it does not have one of its keyTimes for each value");
  if (written == SKR_CALC_SPLINE && (f->key_splines.count + 1 != count || count == 1))
    return reject(svg, f, "it does not have one of its keySplines for each step between values");
  return SKR_OK;
}

skr_status skr_read_animation_function(skr_svg *svg, skr_arena *arena, const skr_node *element,
                                       skr_animation_function *f) {
  const char *href = skr_node_href(element);
  *f = (skr_animation_function){.element = element,
                                .target = href && *href ? skr_tree_look_up(svg->tree, href)
                                                        : element->parent,
                                .attribute = SKR_ATTR_COUNT,
                                .type = SKR_TYPE_MOTION};
  if (!f->target)
    return reject(svg, f, "its href names no element of the document");
  if (skr_node_is_html(f->target) || !skr_svg_conditions_hold(svg, element) ||
      (element->tag != SKR_TAG_ANIMATE_MOTION && !read_attribute_name(svg, f))) {
    f->target = NULL;
    return SKR_OK;
  }
  SKR_TRY(read_values(svg, arena, f));
  if (!f->values.count && f->form != SKR_FORM_PATH)
    return reject(svg, f, "it has no values");
  if (element->tag == SKR_TAG_SET)
    return SKR_OK;
  for (size_t i = 0; f->form == SKR_FORM_VALUES && i < f->values.count; i++)
    if (!*f->values.items[i])
      return reject(svg, f, "one of its values is empty");
  // `by` alone always adds. `to` alone starts from the underlying value instead, but a transform
  // has no such value in general.
  const bool can_add = f->type != SKR_TYPE_DISCRETE;
  f->additive = (f->form == SKR_FORM_FROM_BY && !f->values.items[0]) ||
                (can_add && (f->form != SKR_FORM_TO || f->type == SKR_TYPE_TRANSFORM) &&
                 skr_is_keyword(get(svg, f, "additive"), "sum"));
  f->accumulates =
      can_add && f->form != SKR_FORM_TO && skr_is_keyword(get(svg, f, "accumulate"), "sum");
  return read_pacing(svg, arena, f);
}

// ---- Evaluation

skr_list_position skr_locate_in_list(const skr_animation_function *f, size_t count,
                                     double fraction) {
  const double *times = f->key_times.count == count ? f->key_times.items : NULL;
  const size_t steps = f->mode == SKR_CALC_DISCRETE ? count : count - 1;
  const double reached = fraction + SKR_PROGRESS_SLACK;
  size_t index = times ? 0 : (size_t)(reached * (double)steps);
  for (size_t high = count; times && high - index > 1;) {
    const size_t middle = index + (high - index) / 2;
    *(times[middle] <= reached ? &index : &high) = middle;
  }
  if (index >= count - 1 || f->mode == SKR_CALC_DISCRETE)
    return (skr_list_position){.index = SKR_MIN(index, count - 1)};
  double share = times ? (fraction - times[index]) / (times[index + 1] - times[index])
                       : fraction * (double)steps - (double)index;
  share = skr_clamp(share, 0, 1);
  if (index < f->key_splines.count)
    share = skr_bezier_ease(&f->key_splines.items[4 * index], share);
  return (skr_list_position){.index = index, .share = share};
}

static void add_term(skr_weighted_sum *sum, const char *text, double weight) {
  size_t i = 0;
  while (sum->terms[i].text)
    i++;
  if (text && weight != 0)
    sum->terms[i] = (struct skr_weighted_term){text, weight};
}

skr_weighted_sum skr_evaluate_function(const skr_animation_function *f, skr_sample sample) {
  const char *const *values = f->values.items;
  const size_t last = f->values.count - 1;
  const skr_list_position at = skr_locate_in_list(f, last + 1, sample.fraction);
  const double repeats = f->accumulates ? sample.iteration : 0;
  const double progress = (double)at.index + at.share; // in the forms that have two values
  skr_weighted_sum sum = {.underlying_weight = f->additive};
  if (f->form == SKR_FORM_VALUES) {
    const char *from = values[at.index], *to = values[SKR_MIN(at.index + 1, last)];
    const double share = strcmp(from, to) == 0 ? 0 : at.share; // so that a pause is no change
    add_term(&sum, from, 1 - share);
    add_term(&sum, to, share);
    add_term(&sum, values[last], repeats);
    sum.discrete = share < 0.5 ? from : to;
  } else if (f->form == SKR_FORM_TO) {
    sum.underlying_weight = 1 - progress;
    add_term(&sum, values[1], progress);
    sum.discrete = progress < 0.5 ? NULL : values[1];
  } else {
    add_term(&sum, values[0], 1 + repeats);
    add_term(&sum, values[1], progress + repeats);
  }
  return sum;
}
