// Tries a selector on an element.
//
// Some tests search other elements: ~, :has() and :nth-child(... of ...). What such a search finds
// among the children or descendants of a node is the same for every element that asks, so it is
// cached. Styling a whole document thus takes time linear in its size.
#include "css/selector.h"

#include <strings.h>

// FAILED_FOR_ALL says that no farther ancestor could match either. That keeps a selector with
// several descendant combinators from trying every combination of ancestors.
typedef enum outcome { MATCHED, FAILED_HERE, FAILED_FOR_ALL } outcome;

typedef struct matcher {
  skr_styler *styler;
  const skr_node *top; // combinators do not lead out of it; may be NULL
} matcher;

static outcome match(const matcher *m, const skr_test *test, const skr_node *element);

// ---- Cached searches

// What caching a search costs, in steps of work. A search that took fewer is just done again.
enum { STEPS_TO_CACHE = 64 };

// Finds a result for a test among the children or descendants of `under`. It may be NULL.
typedef const void *searcher(const matcher *m, const skr_test *test, const skr_node *under);

static const void *search_once(const matcher *m, searcher *search, const skr_test *test,
                               const skr_node *under) {
  skr_styler *styler = m->styler;
  const void *key[] = {test, under, m->top};
  const void **known = skr_table_get(&styler->searches, key, sizeof key);
  if (known)
    return *known;
  const uint64_t work_before = styler->work;
  const void *result = search(m, test, under);
  if (styler->work - work_before >= STEPS_TO_CACHE && skr_css_charge(styler, STEPS_TO_CACHE) &&
      (known = skr_css_record(styler, &styler->searches, key, sizeof key, sizeof *known)))
    *known = result;
  return result;
}

// ---- Siblings

// There is one count for each name, which starts again at each parent.
static uint32_t *count_of_type(skr_styler *styler, const skr_node *element) {
  const char *name = skr_dom_name(element);
  struct {
    const skr_node *parent;
    uint32_t count;
  } *entry = skr_css_record(styler, &styler->type_counts, name, strlen(name), sizeof *entry);
  if (!entry)
    return NULL;
  const skr_node *parent = skr_dom_parent(element);
  if (entry->parent != parent)
    entry->count = 0;
  entry->parent = parent;
  return &entry->count;
}

// Sets the positions of all children of one parent: from the start in a first pass, and from the
// end in a second, when the totals are known.
static void number_siblings(skr_styler *styler, const skr_node *first) {
  const skr_node *previous = NULL;
  uint32_t count = 0, *of_type = NULL;
  for (const skr_node *node = first; node; node = skr_dom_next_sibling(node)) {
    if (!(of_type = count_of_type(styler, node)))
      continue;
    styler->node_siblings[skr_dom_index(node)] =
        (skr_siblings){.previous = previous, .position = {{++count}, {++*of_type}}};
    previous = node;
  }
  for (const skr_node *node = first; node; node = skr_dom_next_sibling(node)) {
    skr_siblings *siblings = &styler->node_siblings[skr_dom_index(node)];
    if (!(of_type = count_of_type(styler, node)))
      continue;
    siblings->position[SKR_AMONG_ALL][SKR_FROM_END] =
        count + 1 - siblings->position[SKR_AMONG_ALL][SKR_FROM_START];
    siblings->position[SKR_OF_TYPE][SKR_FROM_END] =
        *of_type + 1 - siblings->position[SKR_OF_TYPE][SKR_FROM_START];
  }
}

const skr_siblings *skr_css_siblings(skr_styler *styler, const skr_node *element) {
  if (!styler->node_siblings &&
      !(styler->node_siblings = skr_css_node_array(styler, sizeof(skr_siblings))))
    return NULL;
  const skr_siblings *siblings = &styler->node_siblings[skr_dom_index(element)];
  if (siblings->position[SKR_AMONG_ALL][SKR_FROM_START] == 0) {
    const skr_node *parent = skr_dom_parent(element);
    number_siblings(styler, parent ? skr_dom_first_child(parent) : element);
  }
  return styler->status == SKR_OK ? siblings : NULL;
}

// ---- Tests of one element

static bool matches_any(const matcher *m, const skr_selector *list, const skr_node *element) {
  for (; list; list = list->next)
    if (!list->pseudo_element && match(m, list->tests, element) == MATCHED)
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

static bool value_matches(const matcher *m, const skr_test *test, skr_dom_attribute attribute) {
  if (!attribute.value || attribute.size < test->size)
    return false;
  const char *value = attribute.value;
  switch (test->comparison) {
  case '=':
    return attribute.size == test->size && same_text(test, value);
  case '|':
    return same_text(test, value) && (!value[test->size] || value[test->size] == '-');
  case '^':
    return test->size && same_text(test, value);
  case '$':
    return test->size && same_text(test, value + attribute.size - test->size);
  case '*':
    return test->size && skr_css_charge(m->styler, attribute.size / 8) &&
           (test->any_case ? strcasestr(value, test->text) : strstr(value, test->text));
  case '~':
    return skr_css_charge(m->styler, attribute.size / 4) && has_word(test, value);
  default:
    return true;
  }
}

static bool language_matches(const matcher *m, const skr_test *test, const skr_node *element) {
  for (; element && skr_css_charge(m->styler, 1); element = skr_dom_parent(element)) {
    const char *language = skr_dom_language(element);
    if (language)
      return strncasecmp(language, test->text, test->size) == 0 &&
             (!language[test->size] || language[test->size] == '-');
  }
  return false;
}

static const char *direction_of(const matcher *m, const skr_node *element) {
  for (; element && skr_css_charge(m->styler, 1); element = skr_dom_parent(element)) {
    const char *direction = skr_dom_direction(element);
    if (direction)
      return direction;
  }
  return "ltr";
}

// Prefix sums over the child elements: item n is how many of the first n match the test's list.
static const void *count_matches(const matcher *m, const skr_test *test, const skr_node *parent) {
  size_t children = 0;
  for (const skr_node *node = skr_dom_first_child(parent); node; node = skr_dom_next_sibling(node))
    children++;
  // Enough steps to be cached, since the array stays in the arena.
  const size_t size = (children + 1) * sizeof(uint32_t);
  uint32_t *counts =
      skr_css_charge(m->styler, STEPS_TO_CACHE + size) ? skr_css_alloc(m->styler, size) : NULL;
  size_t position = 0;
  for (const skr_node *node = skr_dom_first_child(parent); counts && node;
       node = skr_dom_next_sibling(node)) {
    counts[position + 1] = counts[position] + matches_any(m, test->list, node);
    position++;
  }
  return counts;
}

// The element's position among those of its siblings that match the test's list, or 0 if it does
// not match itself. The top of an instance has no siblings.
static uint32_t position_among(const matcher *m, const skr_test *test, const skr_node *element,
                               const skr_siblings *siblings) {
  if (!skr_dom_parent(element) || element == m->top)
    return matches_any(m, test->list, element);
  const uint32_t *counts = search_once(m, count_matches, test, skr_dom_parent(element));
  const uint32_t own = siblings->position[SKR_AMONG_ALL][SKR_FROM_START],
                 last = own + siblings->position[SKR_AMONG_ALL][SKR_FROM_END] - 1;
  if (!counts || counts[own] == counts[own - 1])
    return 0;
  return test->from_end ? counts[last] - counts[own - 1] : counts[own];
}

static bool position_matches(const matcher *m, const skr_test *test, const skr_node *element) {
  const skr_siblings *siblings = skr_css_siblings(m->styler, element);
  if (!siblings)
    return false;
  const uint32_t *positions = siblings->position[test->of_type];
  if (test->kind == SKR_TEST_ONLY)
    return positions[SKR_FROM_START] == 1 && positions[SKR_FROM_END] == 1;
  const int64_t position =
      test->list ? position_among(m, test, element, siblings) : positions[test->from_end];
  const int64_t distance = position - test->offset;
  return position > 0 &&
         (test->step ? distance % test->step == 0 && distance / test->step >= 0 : distance == 0);
}

static bool matches_rightwards(const matcher *m, const skr_test *test, const skr_node *element);

static bool passes(const matcher *m, const skr_test *test, const skr_node *element) {
  switch (test->kind) {
  case SKR_TEST_NAME:
    return strcmp(skr_dom_name(element), test->text) == 0;
  case SKR_TEST_ID:
    return value_matches(m, test, skr_dom_id(element));
  case SKR_TEST_CLASS:
    return value_matches(m, test, skr_dom_classes(m->styler->dom, element));
  case SKR_TEST_ATTRIBUTE:
    return value_matches(m, test, skr_dom_find_attribute(element, test->attribute));
  case SKR_TEST_ROOT:
    return !skr_dom_parent(element);
  case SKR_TEST_EMPTY:
    return skr_dom_is_empty(element);
  case SKR_TEST_STATE:
    return skr_dom_has_state(element, (skr_dom_state)test->offset);
  case SKR_TEST_LINK:
    return skr_dom_is_link(element);
  case SKR_TEST_LANGUAGE:
    return language_matches(m, test, element);
  case SKR_TEST_DIRECTION:
    return strcmp(direction_of(m, element), test->text) == 0;
  case SKR_TEST_POSITION:
  case SKR_TEST_ONLY:
    return position_matches(m, test, element);
  case SKR_TEST_IS:
  case SKR_TEST_NOT:
    return matches_any(m, test->list, element) == (test->kind == SKR_TEST_IS);
  case SKR_TEST_HAS:
    for (const skr_selector *selector = test->list; selector; selector = selector->next)
      if (!selector->pseudo_element && matches_rightwards(m, selector->tests, element))
        return true;
    return false;
  default:
    return test->kind == SKR_TEST_ALWAYS;
  }
}

static bool charge_test(const matcher *m, const skr_test *test, const skr_node *element) {
  const bool reads_attributes = test->kind >= SKR_TEST_ID && test->kind <= SKR_TEST_ATTRIBUTE;
  return skr_css_charge(m->styler,
                        1 + test->size / 32 +
                            (reads_attributes ? skr_dom_attribute_count(element) / 8 : 0));
}

// ---- Combinators within :has(), which lead to later and deeper elements

static const void *find_descendant(const matcher *m, const skr_test *combinator,
                                   const skr_node *under) {
  for (const skr_node *node = skr_dom_first_child(under); node && skr_css_charge(m->styler, 1);
       node = skr_dom_next_sibling(node)) {
    if ((matches_rightwards(m, combinator->next, node) ||
         (skr_dom_first_child(node) && search_once(m, find_descendant, combinator, node))))
      return node;
  }
  return NULL;
}

static const void *find_last_child(const matcher *m, const skr_test *combinator,
                                   const skr_node *parent) {
  const skr_node *last = NULL;
  for (const skr_node *node = skr_dom_first_child(parent); node && skr_css_charge(m->styler, 1);
       node = skr_dom_next_sibling(node))
    if (matches_rightwards(m, combinator->next, node))
      last = node;
  return last;
}

// Whether an element that the combinator leads to matches the rest of the chain. For ~ it is enough
// to know the last child that does.
static bool has_relative(const matcher *m, const skr_test *combinator, const skr_node *element) {
  if (combinator->kind == SKR_TEST_ANCESTOR)
    return search_once(m, find_descendant, combinator, element);
  if (combinator->kind == SKR_TEST_PARENT)
    return search_once(m, find_last_child, combinator, element);
  if (element == m->top || !skr_dom_parent(element))
    return false;
  if (combinator->kind == SKR_TEST_EARLIER) {
    const skr_node *last = search_once(m, find_last_child, combinator, skr_dom_parent(element));
    return last && skr_dom_index(last) > skr_dom_index(element);
  }
  const skr_node *next = skr_dom_next_sibling(element);
  return next && matches_rightwards(m, combinator->next, next);
}

static bool matches_rightwards(const matcher *m, const skr_test *test, const skr_node *element) {
  for (; test; test = test->next) {
    if (!charge_test(m, test, element))
      return false;
    if (test->kind >= SKR_TEST_ANCESTOR)
      return has_relative(m, test, element);
    if (!passes(m, test, element))
      return false;
  }
  return true;
}

// ---- Other combinators, which lead to earlier and outer elements

static outcome match_ancestor(const matcher *m, const skr_test *rest, const skr_node *element) {
  while (element != m->top && (element = skr_dom_parent(element))) {
    const outcome result = match(m, rest, element);
    if (result == MATCHED || result == FAILED_FOR_ALL)
      return result;
  }
  return FAILED_FOR_ALL;
}

static const void *find_first_child(const matcher *m, const skr_test *combinator,
                                    const skr_node *parent) {
  const skr_node *node = skr_dom_first_child(parent);
  while (node && match(m, combinator->next, node) != MATCHED)
    node = skr_dom_next_sibling(node);
  return node;
}

// An earlier sibling matches if the first of all that match is earlier.
static outcome match_earlier(const matcher *m, const skr_test *combinator,
                             const skr_node *element) {
  if (!skr_dom_parent(element))
    return FAILED_FOR_ALL;
  const skr_node *first = search_once(m, find_first_child, combinator, skr_dom_parent(element));
  return first && skr_dom_index(first) < skr_dom_index(element) ? MATCHED : FAILED_HERE;
}

static outcome match(const matcher *m, const skr_test *test, const skr_node *element) {
  for (; test; test = test->next) {
    if (!charge_test(m, test, element) || (test->kind >= SKR_TEST_ANCESTOR && element == m->top))
      return FAILED_FOR_ALL;
    if (test->kind == SKR_TEST_ANCESTOR)
      return match_ancestor(m, test->next, element);
    if (test->kind == SKR_TEST_EARLIER)
      return match_earlier(m, test, element);
    if (test->kind == SKR_TEST_PARENT) {
      if (!(element = skr_dom_parent(element)))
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
  return match(&(matcher){.styler = styler, .top = top}, selector->tests, element) == MATCHED;
}
