// The animation properties. Each is a list, and an element's animations are made by taking one item
// from each list in turn. They are no part of a computed style, since nothing inherits them.
#include "css/animation/engine.h"

// The parts of the shorthand, in the order in which it tries them. It resets the composition too.
enum { DURATION, DELAY, EASING, COUNT, DIRECTION, FILL, STATE, NAME, COMPOSITION, PARTS };
#define PART_WORDS "duration delay easing count direction fill state name composition"

static const skr_css_animation initial = {.easing = &skr_ease, .count = 1};

static bool read_time(skr_css_reader *r, bool may_be_negative, skr_time *time) {
  skr_css_reader ahead = *r;
  skr_quantity q;
  if (!skr_read_quantity(&ahead, &q) || q.dimension != SKR_DIMENSION_TIME ||
      (q.value < 0 && !may_be_negative && !q.calculated))
    return false;
  *time = skr_time_of(may_be_negative ? q.value : skr_max(q.value, 0));
  r->at = ahead.at;
  return true;
}

static bool read_count(skr_css_reader *r, double *count) {
  skr_css_reader ahead = *r;
  double number = INFINITY;
  if (!skr_read_word(&ahead, "infinite") && !(skr_read_number(&ahead, &number) && number >= 0))
    return false;
  *count = number;
  r->at = ahead.at;
  return true;
}

static bool read_choice(skr_css_reader *r, const char *words, int *choice) {
  const int place = skr_read_keyword(r, words);
  *choice = place < 0 ? *choice : place;
  return place >= 0;
}

static bool read_part(skr_css_reader *r, int part, skr_css_animation *a) {
  const skr_easing *easing = NULL;
  switch (part) {
  case DURATION:
    return skr_read_word(r, "auto") || read_time(r, /*may_be_negative=*/false, &a->duration);
  case DELAY:
    return read_time(r, /*may_be_negative=*/true, &a->delay);
  case EASING:
    easing = skr_read_easing(r);
    a->easing = easing ? easing : a->easing;
    return easing != NULL;
  case COUNT:
    return read_count(r, &a->count);
  case DIRECTION:
    return read_choice(r, "normal reverse alternate alternate-reverse", &a->direction);
  case FILL:
    return read_choice(r, "none forwards backwards both", &a->fill);
  case STATE:
    return read_choice(r, "running paused", &a->paused);
  case COMPOSITION:
    return read_choice(r, SKR_COMPOSITIONS, &a->composition);
  default:
    return skr_read_word(r, "none") || (a->name = skr_read_string(r)) ||
           (a->name = skr_read_name(r));
  }
}

// The parts may come in any order, so the search starts again after each.
static bool read_all_parts(skr_css_reader *r, skr_css_animation *a) {
  unsigned seen = 0;
  for (int part = 0; part <= NAME; part++) {
    if (!(seen >> part & 1) && read_part(r, part, a)) {
      seen |= 1U << part;
      part = -1;
    }
  }
  return seen != 0;
}

// The part that the property's word names, or PARTS for the shorthand.
static int part_of(const skr_property *property) {
  return skr_parse_keyword(property->words, PART_WORDS, PARTS);
}

bool skr_value_animations(skr_css_reader *r, const skr_property *property, skr_value *value) {
  const int part = part_of(property);
  skr_css_animation list[SKR_MAX_ANIMATIONS];
  size_t count = 0;
  do {
    if (count == SKR_MAX_ANIMATIONS) {
      skr_dom_warn(r->styler->dom, r->styler->computing,
                   "an element's animations after the first %d are ignored", SKR_MAX_ANIMATIONS);
      r->at += strlen(r->at);
      break;
    }
    skr_css_animation *a = &list[count++];
    *a = initial;
    if (!(part == PARTS ? read_all_parts(r, a) : read_part(r, part, a)))
      return false;
  } while (skr_read_char(r, ','));
  value->pointer = skr_css_intern_list(r->styler, list, count, sizeof *list);
  return true;
}

// Leaves for each part the list that the strongest valid declaration gives, or NULL.
static void find_lists(skr_styler *styler, const struct skr_variables *variables,
                       const skr_css_animation *lists[PARTS]) {
  for (size_t i = 0; i < styler->declarations.count; i++) {
    const skr_declaration *declaration = &styler->declarations.items[i];
    const skr_property *property = declaration->property;
    if (!property || property->read != skr_value_animations)
      continue;
    const bool substituted = skr_css_has_variables(declaration->value);
    const char *text = substituted ? skr_css_substitute(styler, variables, declaration->value)
                                   : declaration->value;
    skr_css_reader r = {.at = skr_skip_blanks(text ? text : ""), .styler = styler};
    skr_value value = {0};
    if (!skr_css_charge(styler, 16 + strlen(r.at)))
      return;
    if (!skr_read_word(&r, "initial|inherit|unset|revert|revert-layer") &&
        (!skr_value_animations(&r, property, &value) || *r.at)) {
      if (!substituted) // with var(), an invalid value acts as unset
        continue;
      value.pointer = NULL;
    }
    const int given = part_of(property);
    for (int part = 0; part < PARTS; part++)
      lists[part] = given == part || given == PARTS ? value.pointer : lists[part];
  }
}

// Each name takes the next item of every other list, and a list that runs out starts again.
const skr_css_animation *skr_css_list_animations(skr_styler *styler,
                                                 const struct skr_variables *variables) {
  const skr_css_animation *lists[PARTS] = {NULL}, *parts[PARTS] = {NULL};
  skr_css_animation found[SKR_MAX_ANIMATIONS];
  size_t count = 0;
  find_lists(styler, variables, lists);
  for (const skr_css_animation *named = lists[NAME]; named; named = named->next) {
    for (int part = 0; part < PARTS; part++) {
      const skr_css_animation *next = parts[part] ? parts[part]->next : NULL;
      parts[part] = next ? next : lists[part] ? lists[part] : &initial;
    }
    found[count] = (skr_css_animation){.name = named->name,
                                       .keyframes = skr_css_find_keyframes(styler, named->name),
                                       .easing = parts[EASING]->easing,
                                       .duration = parts[DURATION]->duration,
                                       .delay = parts[DELAY]->delay,
                                       .count = parts[COUNT]->count,
                                       .direction = parts[DIRECTION]->direction,
                                       .fill = parts[FILL]->fill,
                                       .paused = parts[STATE]->paused,
                                       .composition = parts[COMPOSITION]->composition};
    count += found[count].keyframes && found[count].keyframes->track_count;
  }
  return skr_css_intern_list(styler, found, count, sizeof *found);
}
