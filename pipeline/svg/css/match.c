// Trying a selector on an element.
#include "svg/css/selector.h"

#include <strings.h>

// A failure says whether a farther ancestor could do better, which keeps the search from trying
// every combination of them.
typedef enum outcome { MATCHED, FAILED_HERE, FAILED_FOR_ALL } outcome;

typedef struct matcher {
  skr_styler *styler;
  const skr_node *anchor, *top;
} matcher;

static outcome match(const matcher *m, const skr_test *test, const skr_node *element);

static bool is_element(const skr_node *node) {
  return node->tag != SKR_TAG_CHARACTERS;
}

// ---- Siblings

// There is one count for each name, which starts again at each parent.
static uint32_t *count_of_type(skr_styler *styler, const skr_node *element) {
  const char *name = skr_node_name(element);
  struct {
    const skr_node *parent;
    uint32_t count;
  } *entry = skr_css_record(styler, &styler->type_counts, name, strlen(name), sizeof *entry);
  if (!entry)
    return NULL;
  if (entry->parent != element->parent)
    entry->count = 0;
  entry->parent = element->parent;
  return &entry->count;
}

static void number_siblings(skr_styler *styler, const skr_node *first) {
  const skr_node *previous = NULL;
  uint32_t count = 0, *of_type = NULL;
  for (const skr_node *node = first; node; node = node->next) {
    if (!is_element(node) || !(of_type = count_of_type(styler, node)))
      continue;
    styler->node_siblings[node->index] = (skr_siblings){previous, {{++count}, {++*of_type}}};
    previous = node;
  }
  for (const skr_node *node = first; node; node = node->next) {
    skr_siblings *siblings = &styler->node_siblings[node->index];
    if (!is_element(node) || !(of_type = count_of_type(styler, node)))
      continue;
    siblings->position[0][1] = count + 1 - siblings->position[0][0];
    siblings->position[1][1] = *of_type + 1 - siblings->position[1][0];
  }
}

const skr_siblings *skr_css_siblings(skr_styler *styler, const skr_node *element) {
  if (!styler->node_siblings &&
      !(styler->node_siblings = skr_css_node_array(styler, sizeof(skr_siblings))))
    return NULL;
  const skr_siblings *siblings = &styler->node_siblings[element->index];
  if (siblings->position[0][0] == 0)
    number_siblings(styler, element->parent ? element->parent->first_child : element);
  return styler->status == SKR_OK ? siblings : NULL;
}

// ---- Tests of one element

static bool matches_any(const matcher *m, const skr_selector *list, const skr_node *element) {
  for (; list; list = list->next)
    if (match(m, list->tests, element) == MATCHED)
      return true;
  return false;
}

static bool same_text(const skr_test *test, const char *text) {
  return (test->any_case ? strncasecmp(text, test->text, test->size)
                         : strncmp(text, test->text, test->size)) == 0;
}

static bool has_word(const skr_test *test, const char *list) {
  for (size_t size = 0; (size = skr_next_word(&list)); list += size)
    if (size == test->size && same_text(test, list))
      return true;
  return false;
}

static bool value_matches(const matcher *m, const skr_test *test, const skr_attribute *attribute) {
  if (!attribute || attribute->length < test->size)
    return false;
  const char *value = attribute->value;
  switch (test->comparison) {
  case '=':
    return attribute->length == test->size && same_text(test, value);
  case '|':
    return same_text(test, value) && (!value[test->size] || value[test->size] == '-');
  case '^':
    return test->size && same_text(test, value);
  case '$':
    return test->size && same_text(test, value + attribute->length - test->size);
  case '*':
    return test->size && skr_css_spend(m->styler, attribute->length / 8) &&
           (test->any_case ? strcasestr(value, test->text) : strstr(value, test->text));
  case '~':
    return skr_css_spend(m->styler, attribute->length / 4) && has_word(test, value);
  default:
    return true;
  }
}

static bool language_matches(const matcher *m, const skr_test *test, const skr_node *element) {
  for (; element && skr_css_spend(m->styler, 1); element = element->parent) {
    const char *language = skr_node_get(element, SKR_ATTR_XML_LANG);
    if (language || (language = skr_node_get(element, SKR_ATTR_LANG)))
      return strncasecmp(language, test->text, test->size) == 0 &&
             (!language[test->size] || language[test->size] == '-');
  }
  return false;
}

static bool position_matches(const matcher *m, const skr_test *test, const skr_node *element) {
  const skr_siblings *siblings = skr_css_siblings(m->styler, element);
  if (!siblings || (test->list && !matches_any(m, test->list, element)))
    return false;
  const uint32_t *positions = siblings->position[test->of_type];
  if (test->kind == SKR_TEST_ONLY)
    return positions[0] == 1 && positions[1] == 1;
  int64_t position = test->list ? 1 : positions[test->from_end];
  for (const skr_node *other = element; test->list && skr_css_spend(m->styler, 1);) {
    other = test->from_end ? other->next : m->styler->node_siblings[other->index].previous;
    if (!other)
      break;
    position += is_element(other) && matches_any(m, test->list, other);
  }
  position -= test->offset;
  return test->step ? position % test->step == 0 && position / test->step >= 0 : position == 0;
}

// Tries the selector on all that its first combinator can reach.
static bool has_relative(const matcher *m, const skr_selector *selector, const skr_node *element) {
  const matcher inner = {m->styler, element, m->top};
  const skr_test *first = selector->tests;
  while (first->next->kind != SKR_TEST_ANCHOR)
    first = first->next;
  const bool below = first->kind <= SKR_TEST_PARENT;
  const skr_node *top = below || !element->parent ? element : element->parent;
  for (const skr_node *node = below ? element->first_child : element->next;
       node && skr_css_spend(m->styler, 1); node = skr_node_following(node, top))
    if (is_element(node) && match(&inner, selector->tests, node) == MATCHED)
      return true;
  return false;
}

static bool passes(const matcher *m, const skr_test *test, const skr_node *element) {
  switch (test->kind) {
  case SKR_TEST_NAME:
    return strcmp(skr_node_name(element), test->text) == 0;
  case SKR_TEST_ID:
  case SKR_TEST_CLASS:
  case SKR_TEST_ATTRIBUTE:
    return value_matches(m, test, skr_node_attribute(element, (skr_attr)test->attribute));
  case SKR_TEST_ROOT:
    return !element->parent;
  case SKR_TEST_EMPTY:
    return !element->first_child;
  case SKR_TEST_LINK:
    return (element->tag == SKR_TAG_A || element->tag == SKR_TAG_HTML_A) && skr_node_href(element);
  case SKR_TEST_LANGUAGE:
    return language_matches(m, test, element);
  case SKR_TEST_POSITION:
  case SKR_TEST_ONLY:
    return position_matches(m, test, element);
  case SKR_TEST_IS:
  case SKR_TEST_NOT:
    return matches_any(m, test->list, element) == (test->kind == SKR_TEST_IS);
  case SKR_TEST_HAS:
    for (const skr_selector *selector = test->list; selector; selector = selector->next)
      if (has_relative(m, selector, element))
        return true;
    return false;
  case SKR_TEST_ANCHOR:
    return element == m->anchor;
  default:
    return test->kind == SKR_TEST_ALWAYS;
  }
}

// ---- Combinators

static outcome match_ancestor(const matcher *m, const skr_test *rest, const skr_node *element) {
  while (element != m->top && (element = element->parent)) {
    const outcome result = match(m, rest, element);
    if (result == MATCHED || result == FAILED_FOR_ALL)
      return result;
  }
  return FAILED_FOR_ALL;
}

// An earlier sibling matches if the first of all that match is earlier. That one is found once.
static outcome match_earlier(const matcher *m, const skr_test *rest, const skr_node *element) {
  const void *key[] = {rest, element->parent, m->anchor, m->top};
  struct {
    const skr_node *node;
    bool searched;
  } *first = skr_css_record(m->styler, &m->styler->first_matches, key, sizeof key, sizeof *first);
  if (!first || !element->parent || !skr_css_spend(m->styler, first->searched ? 2 : 64))
    return FAILED_FOR_ALL;
  if (!first->searched) {
    const skr_node *node = element->parent->first_child;
    while (node && !(is_element(node) && match(m, rest, node) == MATCHED))
      node = node->next;
    first->node = node;
    first->searched = true;
  }
  return first->node && first->node->index < element->index ? MATCHED : FAILED_HERE;
}

static outcome match(const matcher *m, const skr_test *test, const skr_node *element) {
  for (; test; test = test->next) {
    if (!skr_css_spend(m->styler, 1 + element->attribute_count / 8U + test->size / 32) ||
        (test->kind >= SKR_TEST_ANCESTOR && element == m->top))
      return FAILED_FOR_ALL;
    if (test->kind == SKR_TEST_ANCESTOR)
      return match_ancestor(m, test->next, element);
    if (test->kind == SKR_TEST_EARLIER)
      return match_earlier(m, test->next, element);
    if (test->kind == SKR_TEST_PARENT) {
      if (!(element = element->parent))
        return FAILED_FOR_ALL;
    } else if (test->kind == SKR_TEST_PREVIOUS) {
      const skr_siblings *siblings = skr_css_siblings(m->styler, element);
      if (!siblings || !(element = siblings->previous))
        return FAILED_HERE;
    } else if (!passes(m, test, element)) {
      return FAILED_HERE;
    }
  }
  return MATCHED;
}

bool skr_css_matches(skr_styler *styler, const skr_selector *selector, const skr_node *element,
                     const skr_node *top) {
  return match(&(matcher){styler, NULL, top}, selector->tests, element) == MATCHED;
}
