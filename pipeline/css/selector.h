// Compiled selectors. A selector is a chain of tests that starts at its subject and runs leftwards;
// a combinator is a test that moves on to another element. Within :has() the chain runs rightwards
// instead, from its first combinator, so each combinator leads the opposite way.
#pragma once

#include "css/engine.h"

typedef enum skr_test_kind {
  SKR_TEST_ALWAYS,
  SKR_TEST_NEVER, // states such as :hover, and pseudo-elements such as ::selection
  SKR_TEST_NAME,
  SKR_TEST_ID,
  SKR_TEST_CLASS,
  SKR_TEST_ATTRIBUTE,
  SKR_TEST_ROOT,
  SKR_TEST_EMPTY,
  SKR_TEST_LINK,
  SKR_TEST_STATE, // `offset` is the skr_dom_state
  SKR_TEST_LANGUAGE,
  SKR_TEST_DIRECTION,
  SKR_TEST_POSITION,
  SKR_TEST_ONLY,
  SKR_TEST_IS,
  SKR_TEST_NOT,
  SKR_TEST_HAS,
  SKR_TEST_ANCESTOR, // this and those below are combinators
  SKR_TEST_PARENT,
  SKR_TEST_PREVIOUS,
  SKR_TEST_EARLIER,
} skr_test_kind;

typedef struct skr_test {
  const struct skr_test *next;
  const char *text;          // a name or a value
  const skr_selector *list;  // of :is(), :not(), :has() and "of"
  struct skr_bucket *bucket; // of the index, if the test is one of its keys
  uint32_t size;             // of the text
  uint32_t attribute;        // its number
  int32_t step, offset;      // A and B of An+B
  uint8_t kind;              // skr_test_kind
  char comparison;           // of an attribute test: one of = ~ | ^ $ *, or 0 for mere presence
  bool any_case, from_end, of_type;
} skr_test;

struct skr_selector {
  const struct skr_selector *next; // in its list
  const skr_test *tests;
  const char *text; // as written, to recognise a repeated selector; NULL in a nested one
  size_t size;
  // Such as "::before", or NULL. The tests are then those of the element that it belongs to.
  const char *pseudo_element;
  uint32_t specificity; // ten bits each for ids, classes and names
  bool has_combinator;  // it may have a combinator
};

// The list of selectors in `text`, or NULL if any is invalid. `outer` is the list of the rule that
// this one is nested in, or NULL. The list points into the text (selector.c).
const skr_selector *skr_css_parse_selectors(skr_styler *styler, const char *text,
                                            const skr_selector *outer);

// Combinators do not lead out of `top`, unless that is NULL (match.c).
bool skr_css_matches(skr_styler *styler, const skr_selector *selector, const skr_node *element,
                     const skr_node *top);

// The indices of skr_siblings.position.
enum { SKR_AMONG_ALL = 0, SKR_OF_TYPE = 1, SKR_FROM_START = 0, SKR_FROM_END = 1 };

// An element's place among the elements that share its parent. Positions count from 1.
typedef struct skr_siblings {
  const skr_node *previous;
  uint32_t position[2][2];
} skr_siblings;

// NULL if there is no memory (match.c).
const skr_siblings *skr_css_siblings(skr_styler *styler, const skr_node *element);

// Steps through the words of a list such as the class attribute. Returns 0 at its end.
static inline size_t skr_next_word(const char **cursor) {
  const char *word = *cursor = skr_skip_blanks(*cursor);
  size_t size = 0;
  while ((unsigned char)word[size] > ' ' || (word[size] && !skr_is_blank(word[size])))
    size++;
  return size;
}
