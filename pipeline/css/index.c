// The index of rules, which spares an element from trying them all.
//
// A key is something that an element can have: an id, a class, a name, an attribute, an attribute's
// value, or a position. Each rule is filed under one key that its selector demands, the one that
// the fewest rules share. Where all of the subject's keys are common, as in a thousand rules of the
// form "#icon-7 path", a key of an ancestor serves instead. An element then tries the rules under
// its own keys and those filed for the descendants of its ancestors' keys.
#include "css/selector.h"

#include <stdlib.h>

// Trying this many rules on an element costs less than going through its ancestors' buckets.
enum { FEW_RULES = 8 };

typedef struct skr_bucket {
  skr_css_rule *own, *below; // rules for an element with the key, and for its descendants
  uint32_t use_count;        // how many selectors have the key
  // Visit stamps, so that a list is tried only once for an element whose keys repeat.
  uint32_t own_visit, below_visit;
} bucket;

// The buckets of an element and its ancestors that have rules for descendants.
typedef struct skr_bucket_list {
  const struct skr_bucket_list *next;
  bucket *bucket;
} bucket_list;

static const bucket_list end_of_list;

// Two keys may have one hash; that only makes for more rules to try.
static uint64_t hash_key(const skr_styler *styler, skr_test_kind kind, uint32_t number,
                         const char *text, size_t size) {
  return skr_hash_bytes(skr_hash_mix(styler->interned.seed ^ kind, 0x9e3779b97f4a7c15) +
                            number * 0x10001ULL,
                        text, size);
}

// ---- Filing rules

static bool key_of(const skr_styler *styler, const skr_test *test, uint64_t *key) {
  const bool exact = test->comparison == '=' && !test->any_case;
  if (test->kind == SKR_TEST_NAME || test->kind == SKR_TEST_ID || test->kind == SKR_TEST_CLASS)
    *key = hash_key(styler, test->kind, 0, test->text, test->size);
  else if (test->kind == SKR_TEST_ATTRIBUTE)
    *key = hash_key(styler, test->kind, test->attribute, test->text, exact ? test->size : 0);
  else if (test->kind == SKR_TEST_POSITION && !test->step && !test->from_end && !test->list)
    *key = hash_key(styler, test->kind, (uint32_t)test->offset * 2 + test->of_type, "", 0);
  else
    return false;
  return true;
}

typedef struct choice {
  bucket *own, *above;
  skr_test_kind own_kind, above_kind;
} choice;

// Gives a bucket to each test of the subject or of an ancestor that is a key, and counts its use.
// The tests of siblings cannot serve.
static void count_keys(skr_styler *styler, const skr_selector *selector) {
  bool counts = true;
  for (const skr_test *test = selector->tests; test; test = test->next) {
    if (test->kind >= SKR_TEST_ANCESTOR)
      counts = test->kind <= SKR_TEST_PARENT;
    uint64_t key = 0;
    if (!counts || !key_of(styler, test, &key))
      continue;
    bucket *found = skr_css_record(styler, &styler->buckets, &key, sizeof key, sizeof *found);
    if (!found)
      return;
    found->use_count++;
    ((skr_test *)test)->bucket = found;
  }
}

static choice find_rarest_keys(const skr_selector *selector) {
  choice best = {0};
  bool subject = true;
  for (const skr_test *test = selector->tests; test; test = test->next) {
    subject &= test->kind < SKR_TEST_ANCESTOR;
    bucket *found = test->bucket;
    if (!found)
      continue;
    bucket **rarest = subject ? &best.own : &best.above;
    // Among equals a name is the worst, since the most elements have it.
    if (!*rarest || found->use_count + (test->kind == SKR_TEST_NAME) <= (*rarest)->use_count) {
      *rarest = found;
      *(subject ? &best.own_kind : &best.above_kind) = test->kind;
    }
  }
  return best;
}

static bool can_match(const skr_selector *selector) {
  for (const skr_test *test = selector->tests; test; test = test->next)
    if (test->kind == SKR_TEST_NEVER)
      return false;
  return true;
}

static void file_rule(skr_styler *styler, skr_css_rule *rule) {
  const choice best = find_rarest_keys(rule->selector);
  const bool by_ancestor =
      best.above && (!best.own || (best.own->use_count > FEW_RULES &&
                                   best.above->use_count < best.own->use_count));
  skr_css_rule **list = by_ancestor ? &best.above->below
                        : best.own  ? &best.own->own
                                    : &styler->universal_rules;
  rule->next_in_bucket = *list;
  *list = rule;
  if (by_ancestor)
    styler->ancestor_keys |= 1U << best.above_kind;
  else if (best.own)
    styler->own_keys |= 1U << best.own_kind;
}

void skr_css_build_index(skr_styler *styler) {
  for (size_t i = 0; i < styler->rules.count; i++)
    count_keys(styler, styler->rules.items[i]->selector);
  for (size_t i = 0; i < styler->rules.count; i++)
    if (can_match(styler->rules.items[i]->selector))
      file_rule(styler, styler->rules.items[i]);
}

// ---- Finding an element's rules

typedef struct search {
  skr_styler *styler;
  const skr_node *element;
  void (*found)(struct search *search, bucket *bucket);
  const bucket_list *list;
} search;

static void look_up(search *s, skr_test_kind kind, uint32_t number, const char *text, size_t size) {
  const uint64_t key = hash_key(s->styler, kind, number, text, size);
  bucket *found = skr_table_get(&s->styler->buckets, &key, sizeof key);
  if (found)
    s->found(s, found);
}

// Looks up the element's keys of the kinds whose bits are set.
static void look_up_keys(search *s, unsigned kinds) {
  const skr_node *element = s->element;
  if (kinds >> SKR_TEST_NAME & 1) {
    const char *name = skr_dom_name(element);
    look_up(s, SKR_TEST_NAME, 0, name, strlen(name));
  }
  const skr_dom_attribute id =
      kinds >> SKR_TEST_ID & 1 ? skr_dom_id(element) : (skr_dom_attribute){0};
  if (id.value)
    look_up(s, SKR_TEST_ID, 0, id.value, id.size);
  const char *classes =
      kinds >> SKR_TEST_CLASS & 1 ? skr_dom_classes(s->styler->dom, element).value : NULL;
  for (size_t size = 0; classes && (size = skr_next_word(&classes)); classes += size)
    look_up(s, SKR_TEST_CLASS, 0, classes, size);
  const uint32_t attributes =
      kinds >> SKR_TEST_ATTRIBUTE & 1 ? skr_dom_attribute_count(element) : 0;
  for (uint32_t i = 0; i < attributes; i++) {
    const skr_dom_attribute attribute = skr_dom_attribute_at(element, i);
    look_up(s, SKR_TEST_ATTRIBUTE, attribute.number, "", 0);
    look_up(s, SKR_TEST_ATTRIBUTE, attribute.number, attribute.value, attribute.size);
  }
  const skr_siblings *siblings =
      kinds >> SKR_TEST_POSITION & 1 ? skr_css_siblings(s->styler, element) : NULL;
  for (uint32_t of_type = 0; siblings && of_type < 2; of_type++)
    look_up(s, SKR_TEST_POSITION, siblings->position[of_type][SKR_FROM_START] * 2 + of_type, "", 0);
}

static void add_to_list(search *s, bucket *found) {
  bucket_list *entry = found->below ? skr_css_alloc(s->styler, sizeof *entry) : NULL;
  if (entry) {
    *entry = (bucket_list){s->list, found};
    s->list = entry;
  }
}

// The buckets with rules for descendants that the element's ancestors have. Each parent's list is
// made once, and shares its tail with its own parent's.
static const bucket_list *buckets_above(skr_styler *styler, const skr_node *element) {
  const skr_node *parent = styler->ancestor_keys ? skr_dom_parent(element) : NULL;
  if (!parent || (!styler->node_buckets &&
                  !(styler->node_buckets = skr_css_node_array(styler, sizeof(void *)))))
    return &end_of_list;
  const bucket_list **known = &styler->node_buckets[skr_dom_index(parent)];
  if (!*known) {
    search s = {.styler = styler,
                .element = parent,
                .found = add_to_list,
                .list = buckets_above(styler, parent)};
    look_up_keys(&s, styler->ancestor_keys);
    *known = s.list;
  }
  return *known;
}

static void try_rules(skr_styler *styler, const skr_css_rule *rule, const skr_node *element) {
  for (; rule && styler->status == SKR_OK; rule = rule->next_in_bucket)
    if (skr_css_matches(styler, rule->selector, element, NULL) && skr_css_charge(styler, 8))
      skr_css_push(styler, &styler->matched, rule);
}

static void try_own_rules(search *s, bucket *found) {
  if (found->own_visit != s->styler->matchings)
    try_rules(s->styler, found->own, s->element);
  found->own_visit = s->styler->matchings;
}

static int compare_addresses(const void *first, const void *second) {
  uintptr_t a = 0, b = 0;
  memcpy(&a, first, sizeof a);
  memcpy(&b, second, sizeof b);
  return (a > b) - (a < b);
}

void skr_css_match_rules(skr_styler *styler, const skr_node *element) {
  styler->matchings++;
  try_rules(styler, styler->universal_rules, element);
  look_up_keys(&(search){.styler = styler, .element = element, .found = try_own_rules},
               styler->own_keys);
  for (const bucket_list *entry = buckets_above(styler, element);
       entry->bucket && skr_css_charge(styler, 1); entry = entry->next) {
    if (entry->bucket->below_visit != styler->matchings)
      try_rules(styler, entry->bucket->below, element);
    entry->bucket->below_visit = styler->matchings;
  }
  if (styler->matched.count > 1)
    qsort((void *)styler->matched.items, styler->matched.count, sizeof(void *), compare_addresses);
}
