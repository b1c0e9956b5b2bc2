// Selector queries, checks of single values, and what a change makes out of date; see query.h.
#include "css/query.h"

#include "css/property.h"
#include "css/selector.h"

const skr_selector *skr_styler_parse_selectors(skr_styler *styler, const char *text) {
  return skr_css_parse_selectors(styler, text, NULL);
}

bool skr_styler_matches(skr_styler *styler, const skr_selector *list, const skr_node *element) {
  for (; list; list = list->next)
    if (!list->pseudo_element && skr_css_matches(styler, list, element, NULL))
      return true;
  return false;
}

// ---- Declarations

static size_t trimmed_size(const char *start, const char *end) {
  while (end > start && skr_is_blank(end[-1]))
    end--;
  return (size_t)(end - start);
}

bool skr_next_declaration(const char **cursor, skr_declaration_text *declaration) {
  const char *name = skr_skip_blanks(*cursor), *end = skr_css_find(name, ";");
  const char *colon = memchr(name, ':', (size_t)(end - name));
  const char *value = colon ? SKR_MIN(skr_skip_blanks(colon + 1), end) : end;
  *declaration = (skr_declaration_text){.name = name,
                                        .name_size = trimmed_size(name, colon ? colon : end),
                                        .value = value,
                                        .value_size = trimmed_size(value, end)};
  *cursor = end + (*end != 0);
  return *name != 0;
}

static bool is_valid(skr_styler *styler, const skr_property *property, const char *value,
                     skr_css_source source) {
  skr_css_reader r = {
      .at = skr_skip_blanks(value), .styler = styler, .font = styler->initial->text};
  if (!property || (!property->read && !property->expand) || skr_css_has_variables(r.at))
    return true;
  if (skr_read_word(&r, "inherit|initial|unset|revert|revert-layer"))
    return !*r.at;
  skr_settings settings;
  skr_list_longhands(styler, property, &settings);
  return skr_read_settings(&r, property, source, &settings);
}

// The declaration is put together as "name:value;" and taken apart as a style attribute's would be.
skr_value_verdict skr_styler_check(skr_styler *styler, const char *name, const char *value,
                                   bool as_attribute) {
  const size_t name_size = strlen(name), value_size = strlen(value);
  const bool is_custom = strncmp(name, "--", 2) == 0 && skr_name_size(name) == name_size;
  const skr_property *property = is_custom ? NULL : skr_find_property(styler, name, name_size);
  if (!is_custom && !property)
    return SKR_PROPERTY_UNKNOWN;
  char *given = skr_css_alloc(styler, 2 * (name_size + value_size + 3));
  if (!given)
    return SKR_VALUE_INVALID;
  char *text = given + name_size + value_size + 3;
  memcpy(given, name, name_size + 1);
  given[name_size] = ':';
  memcpy(given + name_size + 1, value, value_size + 1);
  given[name_size + 1 + value_size] = ';';
  skr_css_strip_comments(text, given);
  char *end = text + (skr_css_find(text, ";") - text);
  if (strcmp(end, ";") != 0)
    return SKR_VALUE_INVALID;
  *end = 0;
  bool important = false;
  value = skr_css_split_declaration(text, &name, &(size_t){0}, &important);
  return value && !(important && as_attribute) &&
                 is_valid(styler, property, value,
                          as_attribute ? SKR_FROM_ATTRIBUTE : SKR_FROM_STYLE_ATTRIBUTE)
             ? SKR_VALUE_VALID
             : SKR_VALUE_INVALID;
}

// ---- Changes

typedef struct reach {
  uint32_t attribute;
  bool tested;    // the selector looks at the attribute
  bool looks_out; // and at siblings or descendants
} reach;

static void find_reach(const skr_selector *selector, reach *found, size_t *steps) {
  for (const skr_test *test = selector->tests; test && *steps; test = test->next) {
    --*steps;
    found->tested |= test->kind == SKR_TEST_ATTRIBUTE && test->attribute == found->attribute;
    found->looks_out |= test->kind == SKR_TEST_HAS || test->kind >= SKR_TEST_PREVIOUS ||
                        (test->kind == SKR_TEST_POSITION && test->list);
    for (const skr_selector *inner = test->list; inner; inner = inner->next)
      find_reach(inner, found, steps);
  }
}

// Nested rules share the selectors around them, so a short sheet can have a very long walk. One
// that is too long to go through counts as reaching out.
bool skr_styler_reaches_out(const skr_styler *styler, uint32_t number, bool always_tested) {
  enum { MAX_STEPS = 1 << 20 };
  size_t steps = MAX_STEPS;
  for (size_t i = 0; i < styler->rules.count; i++) {
    reach found = {.attribute = number, .tested = always_tested};
    find_reach(styler->rules.items[i]->selector, &found, &steps);
    if (!steps || (found.tested && found.looks_out))
      return true;
  }
  return false;
}

// The cached searches stay: they belong to selectors that reach out.
bool skr_styler_passes_on_all(const skr_styler *styler) {
  return styler->inherits_others;
}

void skr_styler_forget(skr_styler *styler, uint32_t first, uint32_t end) {
  if (styler->node_buckets)
    memset((void *)(styler->node_buckets + first), 0, (end - first) * sizeof(void *));
  styler->work = styler->next_check = 0;
}

size_t skr_styler_bytes(const skr_styler *styler) {
  return styler->arena.total;
}
