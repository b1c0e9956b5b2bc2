// Which elements a selector picks: by example, and against an oracle that tries everything.
#include "suites.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char body[] =
    "<g id='a' class='one  two' lang='de-CH'>"
    "<rect id='b' data-k='Left-most' x='1'/><circle id='c' class='two'/><rect id='d' class='3:x'/>"
    "<a id='e' xlink:href='#b'><rect id='f' data-k='up left'/></a></g>";

static void selectors_pick_their_elements(void **state) {
  static const char *const cases[][2] = {
      {"*", "abcdef"},
      {"rect", "bdf"},
      {"RECT", ""},
      {"*|circle", "c"},
      {".two", "ac"},
      {".one.two", "a"},
      {".tw", ""},
      {"#c, #e", "ce"},
      {".\\33 \\:x", "d"},
      {"rect/**/#d", "d"},
      {"[x]", "b"},
      {"[data-k=left]", ""},
      {"[data-k~=left]", "f"},
      {"[data-k|='Left']", "b"},
      {"[data-k^=left i]", "b"},
      {"[ data-k $= 'st' ]", "b"},
      {"[data-k*=eft]", "bf"},
      {"[data-k*='']", ""},
      {"[xlink|href]", "e"},
      {"[absent]", ""},
      {"g rect", "bdf"},
      {"g>rect", "bd"},
      {"rect + *", "ce"},
      {"circle ~ *", "de"},
      {":root > *", "a"},
      {"circle ~ a rect", "f"},
      {":first-child", "bf"},
      {"g :last-child", "ef"},
      {":only-child", "f"},
      {"rect:last-of-type", "df"},
      {"g > :only-of-type", "ce"},
      {"g > :nth-child(odd)", "bd"},
      {"g > :nth-child(-n + 2)", "bc"},
      {"g > :nth-child(3N-2)", "be"},
      {":nth-last-child(3)", "c"},
      {":nth-of-type(2)", "d"},
      {":nth-child(2 of rect, a)", "d"},
      {":empty", "bcdf"},
      {":any-link", "e"},
      {"a:lang(de)", "e"},
      {":lang(d)", ""},
      {"a:dir(ltr), rect:dir(rtl)", "e"},
      {"rect::before, g:after, :is(a::marker)", ""},
      {"g :not(rect, a)", "c"},
      {":is(a, circle, :nonsense)", "ce"},
      {":where(a) > *", "f"},
      {":has(> rect)", "ae"},
      {":has(+ a rect)", "d"},
      {":has(~ circle)", "b"},
      {"rect:hover, a::before, circle", "c"},
      {"circle:not(:hover)", "c"},
      {"circle, :autofill, :out-of-range", "c"},
      {"circle, :nonsense", ""},
      {"circle,", ""},
      {"circle, ::-moz-selection", ""},
      {"g >", ""},
      {"#1", ""},
  };
  for (size_t i = 0; i < SKR_COUNT_OF(cases); i++) {
    char sheet[100], picked[8] = "";
    snprintf(sheet, sizeof sheet, "%s { opacity: 0 }", cases[i][0]);
    styled d = style_document(*state, sheet, body, NULL);
    for (char id[] = "a"; id[0] <= 'f'; id[0]++)
      if (style_of(&d, id)->opacity == 0)
        picked[strlen(picked)] = id[0];
    if (strcmp(picked, cases[i][1]) != 0)
      fail_msg("%s picks \"%s\"", cases[i][0], picked);
    close_styled(&d);
  }
}

static void nothing_leads_out_of_an_instance(void **state) {
  static const char *const selectors[] = {"g circle", "rect + circle", "circle:has(+ rect)",
                                          "circle:has(~ a)", ":nth-child(n of g circle)"};
  for (size_t i = 0; i < SKR_COUNT_OF(selectors); i++) {
    char sheet[100];
    snprintf(sheet, sizeof sheet, "%s { opacity: 0 }", selectors[i]);
    styled d = style_document(*state, sheet, body, NULL);
    const skr_node *circle = element_named(&d, "c");
    const skr_style *instance = NULL;
    assert_ok(skr_styler_compute(d.styler, NULL, circle, circle, &instance));
    assert_true(style_of(&d, "c")->opacity == 0 && instance->opacity == 1);
    close_styled(&d);
  }
}

// ---- The oracle

enum { ELEMENTS = 60, RULES = 150, MAX_STEPS = 4 };

typedef struct selector selector;

// A compound of a few parts, and the combinator before it.
typedef struct step {
  char combinator;
  const char *name;  // or NULL
  char class_name;   // or 0
  uint32_t position; // or 0
  bool from_end;
  char of_class;       // the position counts only siblings with this class, unless it is 0
  const selector *has; // or NULL
} step;

struct selector {
  step steps[MAX_STEPS];
  int count, specificity;
};

typedef struct rule {
  selector outer, relative; // at most one step has the second
} rule;

static bool has_class(const skr_node *element, char class_name) {
  const char *classes = skr_node_get(element, SKR_ATTR_CLASS);
  return !class_name || (classes && strchr(classes, class_name));
}

static uint32_t position_of(const step *s, const skr_node *element) {
  uint32_t position = 0;
  for (const skr_node *n = element->parent ? element->parent->first_child : element; n; n = n->next)
    position += has_class(n, s->of_class) &&
                (s->from_end ? n->index >= element->index : n->index <= element->index);
  return has_class(element, s->of_class) ? position : 0;
}

// Whether "left COMBINATOR right" holds.
static bool are_related(const skr_node *left, char combinator, const skr_node *right) {
  if (combinator == '+')
    return left->next == right;
  if (combinator == '~')
    return left->parent == right->parent && left->index < right->index;
  return right->parent &&
         (right->parent == left || (combinator == ' ' && are_related(left, ' ', right->parent)));
}

// Whether steps up to `last` match. For a relative selector the first must follow `anchor`.
static bool oracle_matches(const skr_node *root, const selector *of, int last,
                           const skr_node *element, const skr_node *anchor) {
  const step *s = &of->steps[last];
  if (element->tag == SKR_TAG_CHARACTERS ||
      (s->name && strcmp(s->name, skr_node_name(element)) != 0) ||
      !has_class(element, s->class_name) || (s->position && s->position != position_of(s, element)))
    return false;
  bool has = !s->has;
  for (const skr_node *n = root; n && !has; n = skr_node_following(n, root))
    has = oracle_matches(root, s->has, s->has->count - 1, n, element);
  if (!has || last == 0)
    return has && (!anchor || are_related(anchor, s->combinator, element));
  for (const skr_node *n = root; n && n != element; n = skr_node_following(n, root))
    if (are_related(n, s->combinator, element) && oracle_matches(root, of, last - 1, n, anchor))
      return true;
  return false;
}

static const char *const names[] = {"g", "a", "switch"};

// `relative` is room for the selector of a :has(), or NULL within one.
static void write_selector(FILE *out, uint64_t *seed, selector *made, selector *relative) {
  const bool within_has = !relative;
  *made = (selector){.count = 1 + (int)random_below(seed, MAX_STEPS - within_has)};
  for (int i = 0; i < made->count; i++) {
    step *s = &made->steps[i];
    s->combinator = "  >+~"[random_below(seed, 5)];
    s->name = random_below(seed, 2) ? names[random_below(seed, 3)] : NULL;
    s->class_name = (char)(random_below(seed, 2) ? 'p' + random_below(seed, 8) : 0);
    s->position = random_below(seed, 5) ? 0 : 1 + random_below(seed, 4);
    s->from_end = random_below(seed, 3) == 0;
    s->of_class = (char)(s->position && random_below(seed, 2) ? 'p' + random_below(seed, 8) : 0);
    made->specificity += !!s->name + 100 * (!!s->class_name + !!s->position + !!s->of_class);
    fprintf(out, "%c%s", i || within_has ? s->combinator : '\n', s->name ? s->name : "*");
    if (s->class_name)
      fprintf(out, ".%c", s->class_name);
    if (s->position)
      fprintf(out, ":nth-%schild(%u", s->from_end ? "last-" : "", s->position);
    if (s->of_class)
      fprintf(out, " of .%c", s->of_class);
    if (s->position)
      fputc(')', out);
    if (relative && random_below(seed, 4) == 0) {
      fputs(":has(", out);
      write_selector(out, seed, relative, NULL);
      fputc(')', out);
      made->specificity += relative->specificity;
      s->has = relative;
      relative = NULL;
    }
  }
}

static void write_elements(FILE *out, uint64_t *seed, int count) {
  while (count > 0) {
    const int inside = (int)random_below(seed, (uint32_t)count) / 2;
    const char *name = names[random_below(seed, 3)];
    const int first = 'p' + (int)random_below(seed, 8), second = 'p' + (int)random_below(seed, 8);
    fprintf(out, "<%s class='%c %c'>", name, first, second);
    write_elements(out, seed, inside);
    fprintf(out, "</%s>", name);
    count -= inside + 1;
  }
}

// Rule number n sets the flood's opacity to n thousandths.
static int winner_of(const rule *rules, const skr_node *root, const skr_node *element) {
  int winner = -1;
  for (int i = 0; i < RULES; i++) {
    const selector *outer = &rules[i].outer;
    if ((winner < 0 || outer->specificity >= rules[winner].outer.specificity) &&
        oracle_matches(root, outer, outer->count - 1, element, NULL))
      winner = i;
  }
  return winner < 0 ? 1000 : winner;
}

static void the_index_loses_no_rule(void **state) {
  for (uint64_t round = 1; round <= 100; round++) {
    uint64_t seed = round;
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    rule rules[RULES];
    for (int i = 0; i < RULES; i++) {
      write_selector(out, &seed, &rules[i].outer, &rules[i].relative);
      fprintf(out, "{flood-opacity:%de-3}", i);
    }
    fputc(0, out);
    write_elements(out, &seed, ELEMENTS);
    fclose(out);
    styled d = style_document(*state, text, text + strlen(text) + 1, NULL);
    for (const skr_node *n = d.tree->root; n; n = skr_node_following(n, d.tree->root)) {
      if (n->tag == SKR_TAG_CHARACTERS)
        continue;
      const skr_style *style = style_of_element(&d, n);
      assert_int_equal(lroundf(style->effects->flood_opacity * 1000),
                       winner_of(rules, d.tree->root, n));
    }
    close_styled(&d);
    free(text);
  }
}

int run_selector_tests(void) {
  const struct CMUnitTest tests[] = {
      PARSING_TEST(selectors_pick_their_elements),
      PARSING_TEST(nothing_leads_out_of_an_instance),
      PARSING_TEST(the_index_loses_no_rule),
  };
  return cmocka_run_group_tests_name("selectors", tests, NULL, NULL);
}
