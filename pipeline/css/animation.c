// CSS animations, at rest. One that never ends, or is paused, stands at its first frame. One that
// ends leaves its last frame if it fills forwards, and otherwise nothing. So only the keyframes at
// 0% and 100% count, and nothing is interpolated.
#include "css/property.h"

enum { MAX_ANIMATIONS = 32 }; // on one element

// The parts of the shorthand, in the order in which it tries them.
enum { DURATION, DELAY, EASING, COUNT, DIRECTION, FILL, STATE, NAME, PARTS };
#define PART_WORDS "duration delay easing count direction fill state name"

enum { REVERSE = 1, ALTERNATE = 2 };  // the bits of a direction
enum { FORWARDS = 1, BACKWARDS = 2 }; // and of a fill mode

typedef struct animation {
  const struct animation *next;
  const char *name; // interned; NULL for none
  double duration, delay, count;
  int direction, fill, paused;
} animation;

static const animation initial = {.count = 1};

// ---- Keyframes

typedef struct frame {
  struct frame *next;
  size_t count;
  skr_declaration declarations[];
} frame;

// The frames at the start and at the end, as they are written.
typedef struct keyframes {
  frame *first[2], *last[2];
} keyframes;

// Parses a keyframe's selector. Returns a bit for 0% and a bit for 100%.
static unsigned read_ends(const char *selector) {
  skr_css_reader r = {.at = skr_skip_blanks(selector)};
  unsigned ends = 0;
  do {
    double place = skr_read_keyword(&r, "from to");
    if (place < 0 && !skr_read_fraction(&r, &place))
      return 0;
    ends |= place == 0 ? 1 : place == 1 ? 2 : 0;
  } while (skr_read_char(&r, ','));
  return ends;
}

static void add_frame(skr_styler *styler, keyframes *frames, int end) {
  const size_t size = styler->declarations.count * sizeof(skr_declaration);
  frame *made = size ? skr_css_alloc(styler, sizeof *made + size) : NULL;
  if (!made)
    return;
  made->count = styler->declarations.count;
  memcpy(made->declarations, styler->declarations.items, size);
  *(frames->last[end] ? &frames->last[end]->next : &frames->first[end]) = made;
  frames->last[end] = made;
}

void skr_css_read_keyframes(skr_styler *styler, const char *name, char *text) {
  keyframes *frames =
      name ? skr_css_record(styler, &styler->keyframes, &name, sizeof name, sizeof *frames) : NULL;
  if (!frames)
    return;
  *frames = (keyframes){0};
  while (*text && skr_css_charge(styler, 8)) {
    const unsigned ends = read_ends(skr_css_cut(&text, "{"));
    for (char *block = skr_css_cut(&text, "}"); ends && *block && skr_css_charge(styler, 8);)
      skr_css_declare(styler, skr_css_cut(&block, ";"), SKR_FROM_SHEET);
    for (int end = 0; end < 2; end++)
      if (ends >> end & 1)
        add_frame(styler, frames, end);
    styler->declarations.count = 0;
  }
}

// ---- The properties

static bool read_time(skr_css_reader *r, double *seconds) {
  skr_css_reader ahead = *r;
  skr_quantity q;
  if (!skr_read_quantity(&ahead, &q) || q.dimension != SKR_DIMENSION_TIME)
    return false;
  *seconds = q.value;
  r->at = ahead.at;
  return true;
}

static bool skip_easing(skr_css_reader *r) {
  if (skr_read_function(r, "cubic-bezier|steps|linear") < 0)
    return skr_read_word(r, "linear|ease|ease-in|ease-out|ease-in-out|step-start|step-end");
  r->at = skr_css_find(r->at, ")");
  return skr_read_close(r);
}

static bool read_choice(skr_css_reader *r, const char *words, int *choice) {
  const int place = skr_read_keyword(r, words);
  *choice = place < 0 ? *choice : place;
  return place >= 0;
}

static bool read_part(skr_css_reader *r, int part, animation *a) {
  switch (part) {
  case DURATION:
  case DELAY:
    return read_time(r, part == DELAY ? &a->delay : &a->duration);
  case EASING:
    return skip_easing(r);
  case COUNT:
    if (!skr_read_word(r, "infinite"))
      return skr_read_number(r, &a->count);
    a->count = INFINITY;
    return true;
  case DIRECTION:
    return read_choice(r, "normal reverse alternate alternate-reverse", &a->direction);
  case FILL:
    return read_choice(r, "none forwards backwards both", &a->fill);
  case STATE:
    return read_choice(r, "running paused", &a->paused);
  default:
    return skr_read_word(r, "none") || (a->name = skr_read_string(r)) ||
           (a->name = skr_read_name(r));
  }
}

// The parts may come in any order, so the search starts again after each.
static bool read_all_parts(skr_css_reader *r, animation *a) {
  unsigned seen = 0;
  for (int part = 0; part < PARTS; part++) {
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
  animation list[MAX_ANIMATIONS];
  size_t count = 0;
  do {
    if (count == MAX_ANIMATIONS)
      return false;
    animation *a = memcpy(&list[count++], &initial, sizeof initial);
    if (!(part == PARTS ? read_all_parts(r, a) : read_part(r, part, a)))
      return false;
  } while (skr_read_char(r, ','));
  value->pointer = skr_css_intern_list(r->styler, list, count, sizeof *list);
  return true;
}

// ---- An element's frames

// Leaves for each part the list that the strongest valid declaration gives, or NULL.
static void find_lists(skr_styler *styler, const struct skr_variables *variables,
                       const animation *lists[PARTS]) {
  for (size_t i = 0; i < styler->declarations.count; i++) {
    const skr_declaration *declaration = &styler->declarations.items[i];
    const skr_property *property = declaration->property;
    if (!property || property->read != skr_value_animations)
      continue;
    const char *text = declaration->value;
    if (skr_css_has_variables(text))
      text = skr_css_substitute(styler, variables, text);
    skr_css_reader r = {.at = skr_skip_blanks(text ? text : "none"), .styler = styler};
    skr_value value = {0};
    if (!skr_css_charge(styler, 16 + strlen(r.at)) || !skr_value_animations(&r, property, &value) ||
        *r.at)
      continue;
    const int given = part_of(property);
    for (int part = 0; part < PARTS; part++)
      lists[part] = given == part || given == PARTS ? value.pointer : lists[part];
  }
}

// Which keyframes an animation rests at: 0 for those at 0%, 1 for those at 100%, or -1 for none.
static int resting_end(const animation *const a[PARTS]) {
  const int direction = a[DIRECTION]->direction, fill = a[FILL]->fill;
  if (a[STATE]->paused || isinf(a[COUNT]->count))
    return a[DELAY]->delay <= 0 || fill & BACKWARDS ? direction & REVERSE : -1;
  const double runs = ceil(a[COUNT]->count);
  const bool back_again = runs <= 0 || (direction & ALTERNATE && fmod(runs, 2) == 0);
  return fill & FORWARDS ? back_again == (direction & REVERSE) : -1;
}

// A paused one rests at its first frame, unless a negative delay has moved it on.
static bool shows_other_frames(const animation *const a[PARTS]) {
  return a[DURATION]->duration > 0 && (!a[STATE]->paused || a[DELAY]->delay < 0);
}

static void declare_frames(skr_styler *styler, const keyframes *frames, int end) {
  for (const frame *f = frames->first[end]; f && skr_css_charge(styler, f->count); f = f->next)
    for (size_t i = 0; i < f->count; i++)
      if (!f->declarations[i].important)
        skr_css_push(styler, &styler->declarations, f->declarations[i]);
}

// Each name takes the next item of every other list, and a list that runs out starts again.
bool skr_css_animate(skr_styler *styler, const struct skr_variables *variables, bool *moves) {
  const size_t count = styler->declarations.count;
  const animation *lists[PARTS] = {NULL}, *parts[PARTS] = {NULL};
  find_lists(styler, variables, lists);
  for (const animation *named = lists[NAME]; named; named = named->next) {
    for (int part = 0; part < PARTS; part++) {
      const animation *next = parts[part] ? parts[part]->next : NULL;
      parts[part] = next ? next : lists[part] ? lists[part] : &initial;
    }
    const keyframes *frames = skr_table_get(&styler->keyframes, &named->name, sizeof named->name);
    const int end = resting_end(parts);
    if (frames && end >= 0)
      declare_frames(styler, frames, end);
    *moves |= frames && shows_other_frames(parts);
  }
  if (styler->declarations.count == count)
    return false;
  skr_css_repeat_important(styler, 0, count);
  return true;
}
