// Parses @keyframes into a track for each longhand and custom property.
//
// Libraries of animations have hundreds of rules, of which a document uses few. So a rule stays
// text until an element names it.
#include "css/animation/engine.h"

#include <stdlib.h>

// One value of one keyframe, before they are sorted into tracks.
typedef struct entry {
  const skr_property *longhand;
  const char *name;
  skr_keyframe frame;
  size_t order;
} entry;

typedef struct parser {
  skr_styler *styler;
  SKR_ARRAY(double) offsets; // of the current block
  SKR_ARRAY(entry) entries;
} parser;

void skr_css_read_keyframes(skr_styler *styler, const char *name, char *text) {
  skr_keyframes *rule =
      name ? skr_css_record(styler, &styler->animator->rules, SKR_KEY_OF(name), sizeof *rule)
           : NULL;
  if (rule)
    rule->text = text;
}

// ---- Blocks

// A selector such as "from, 50%". One invalid offset drops the whole block.
static bool read_offsets(parser *p, const char *selector) {
  skr_css_reader r = {.at = skr_skip_blanks(selector)};
  p->offsets.count = 0;
  do {
    double offset = skr_read_keyword(&r, "from to");
    skr_quantity q;
    if (offset < 0 && skr_read_quantity(&r, &q) && q.dimension == SKR_DIMENSION_PERCENT)
      offset = q.percent / 100;
    if (!(offset >= 0 && offset <= 1) || !skr_css_push(p->styler, &p->offsets, offset))
      return false;
  } while (skr_read_char(&r, ','));
  return !*r.at;
}

// Lists the longhands that a declaration sets. An invalid one sets none, so that the keyframes
// around it are joined. A value with var() can be judged only for an element.
static void list_longhands(skr_styler *styler, const skr_declaration *declaration,
                           skr_settings *settings) {
  const skr_property *property = declaration->property;
  settings->count = 0;
  if ((property->flags & SKR_NO_ROUND) == SKR_NO_ROUND)
    return;
  skr_list_longhands(styler, property, settings);
  skr_css_reader r = {.at = declaration->value, .styler = styler, .font = styler->initial->text};
  if (skr_css_has_variables(r.at) ||
      (skr_read_word(&r, "inherit|initial|unset|revert|revert-layer")
           ? !*r.at
           : skr_read_settings(&r, property, SKR_FROM_SHEET, settings)))
    return;
  settings->count = 0;
  if (styler->status == SKR_OK && declaration->value[0] != '-')
    skr_dom_warn(styler->dom, styler->computing,
                 "\"%s: %.60s\" in @keyframes is not valid or not supported, and is ignored",
                 property->name, declaration->value);
}

static void add_entries(parser *p, entry value) {
  for (size_t i = 0; i < p->offsets.count && skr_css_charge(p->styler, 32); i++) {
    value.frame.offset = p->offsets.items[i];
    value.order = p->entries.count;
    skr_css_push(p->styler, &p->entries, value);
  }
}

static void add_declaration(parser *p, const skr_declaration *declaration, skr_keyframe frame) {
  skr_styler *styler = p->styler;
  frame.declaration = declaration;
  if (!declaration->property) {
    add_entries(p, (entry){.name = declaration->name, .frame = frame});
    return;
  }
  skr_settings settings;
  list_longhands(styler, declaration, &settings);
  for (size_t i = 0; i < settings.count; i++)
    add_entries(p, (entry){.longhand = settings.items[i].property, .frame = frame});
  // Such a property is never applied. Among the element's declarations, it gets its warning.
  if (declaration->property->unsupported && !declaration->property->read &&
      !declaration->property->expand)
    skr_css_push(styler, &styler->declarations, *declaration);
}

// The declarations are parsed onto the end of the element's, and moved from there.
static void read_block(parser *p, char *block) {
  skr_styler *styler = p->styler;
  const size_t start = styler->declarations.count;
  while (*block && skr_css_charge(styler, 8))
    skr_css_declare(styler, skr_css_cut(&block, ";"), SKR_FROM_SHEET);
  const size_t count = styler->declarations.count - start;
  styler->declarations.count = start;
  skr_declaration *declarations =
      count ? skr_css_alloc(styler, count * sizeof *declarations) : NULL;
  if (!declarations)
    return;
  memcpy(declarations, styler->declarations.items + start, count * sizeof *declarations);
  skr_keyframe frame = {0};
  for (size_t i = 0; i < count; i++) {
    const skr_property *property = declarations[i].property;
    if (property && strcmp(property->name, "animation-timing-function") == 0)
      frame.easing = declarations[i].value;
    if (property && strcmp(property->name, "animation-composition") == 0)
      frame.composition = declarations[i].value;
  }
  for (size_t i = 0; i < count; i++)
    if (!declarations[i].important)
      add_declaration(p, &declarations[i], frame);
}

// ---- Tracks

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

static int compare_properties(const entry *a, const entry *b) {
  if (a->longhand && b->longhand)
    return 2 * COMPARE(a->longhand->part, b->longhand->part) +
           COMPARE(a->longhand->offset, b->longhand->offset);
  return a->name && b->name ? COMPARE(strcmp(a->name, b->name), 0) : a->name ? -1 : 1;
}

// By property, then offset, then order: each weight exceeds the sum of those after it.
static int compare_entries(const void *first, const void *second) {
  const entry *a = first, *b = second;
  return 4 * compare_properties(a, b) + 2 * COMPARE(a->frame.offset, b->frame.offset) +
         COMPARE(a->order, b->order);
}

static bool same_text(const char *a, const char *b) {
  return a == b || (a && b && strcmp(a, b) == 0);
}

// Of entries with the same offset the last wins, unless their easings differ: the value then jumps
// from the first to the last. An end that has none gets the underlying value.
static skr_track make_track(skr_styler *styler, const entry *entries, size_t count) {
  skr_keyframe *frames = skr_css_alloc(styler, (count + 2) * sizeof *frames);
  if (!frames)
    return (skr_track){0};
  size_t last = 0;
  for (size_t i = 0; i < count; i++) {
    last += entries[i].frame.offset > frames[last].offset ||
            (i > 0 && !same_text(entries[i].frame.easing, frames[last].easing));
    frames[last] = entries[i].frame;
  }
  if (frames[last].offset < 1)
    frames[++last].offset = 1;
  return (skr_track){
      .longhand = entries->longhand, .name = entries->name, .frames = frames, .count = last + 1};
}

static void make_tracks(parser *p, skr_keyframes *rule) {
  const entry *entries = p->entries.items;
  const size_t count = p->entries.count;
  qsort(p->entries.items, count, sizeof *entries, compare_entries);
  size_t track_count = 1;
  for (size_t i = 1; i < count; i++)
    track_count += compare_properties(&entries[i - 1], &entries[i]) != 0;
  skr_track *tracks = skr_css_alloc(p->styler, track_count * sizeof *tracks);
  for (size_t start = 0, end = 0, i = 0; tracks && start < count; start = end, i++) {
    while (end < count && compare_properties(&entries[start], &entries[end]) == 0)
      end++;
    tracks[i] = make_track(p->styler, entries + start, end - start);
  }
  if (p->styler->status == SKR_OK)
    *rule = (skr_keyframes){.tracks = tracks, .track_count = track_count};
}

const skr_keyframes *skr_css_find_keyframes(skr_styler *styler, const char *name) {
  skr_keyframes *rule = skr_table_get(&styler->animator->rules, SKR_KEY_OF(name));
  if (!rule || !rule->text)
    return rule;
  parser p = {.styler = styler};
  char *text = rule->text;
  rule->text = NULL;
  while (*text && skr_css_charge(styler, 8)) {
    const bool valid = read_offsets(&p, skr_css_cut(&text, "{"));
    char *block = skr_css_cut(&text, "}");
    if (valid)
      read_block(&p, block);
  }
  if (p.entries.count)
    make_tracks(&p, rule);
  skr_free(p.offsets.items);
  skr_free(p.entries.items);
  return rule;
}
