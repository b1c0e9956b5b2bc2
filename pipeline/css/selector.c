// Parses selectors into chains of tests. Each test is put in front of those before it, so a
// finished chain starts at the subject.
#include "css/selector.h"

// What each kind of simple selector adds to the specificity.
enum { NAME = 1, CLASS = 1 << 10, ID = 1 << 20 };

// Matching recurses at each combinator and bracket, so a selector's size has a bound.
enum { MAX_COMBINATORS = 64 };

typedef struct parser {
  skr_css_reader r;
  const skr_selector *outer;
  const skr_test *tests; // of the selector that is being read, the latest first
  const char *pseudo_element;
  uint32_t specificity, combinators;
  bool names_outer; // it has an &
} parser;

typedef enum list_kind {
  STRICT,    // in :not() and "of": one invalid selector spoils the list
  FORGIVING, // in :is() and :where(): an invalid one is dropped
  RELATIVE,  // in :has(): each may begin with a combinator
  TOP,       // a rule's own list, which is strict
} list_kind;

static bool parse_list(parser *p, list_kind kind, const skr_selector **list);

// Adds the three fields of ten bits separately, and saturates each.
static void add_specificity(parser *p, uint32_t more) {
  uint32_t sum = 0;
  for (int shift = 0; shift < 30; shift += 10)
    sum |= SKR_MIN((p->specificity >> shift & 1023) + (more >> shift & 1023), 1023) << shift;
  p->specificity = sum;
}

static uint32_t greatest_specificity(const skr_selector *list) {
  uint32_t greatest = 0;
  for (; list; list = list->next)
    greatest = SKR_MAX(greatest, list->specificity);
  return greatest;
}

static bool add(parser *p, skr_test test, uint32_t specificity) {
  skr_test *copy = skr_css_alloc(p->r.styler, sizeof *copy);
  if (!copy || !skr_css_charge(p->r.styler, 16))
    return false;
  *copy = test;
  copy->size = test.text ? (uint32_t)strlen(test.text) : 0;
  copy->next = p->tests;
  p->tests = copy;
  add_specificity(p, specificity);
  return true;
}

// The nesting selector &, which is :is() of the enclosing rule's list, or :root if there is none.
static bool add_outer(parser *p) {
  p->names_outer = true;
  return add(p, (skr_test){.kind = p->outer ? SKR_TEST_IS : SKR_TEST_ROOT, .list = p->outer},
             greatest_specificity(p->outer));
}

// ---- Names and attributes

// A name or "*", after any namespace. Namespaces are not told apart.
static const char *scan_local_name(skr_css_reader *r, bool *prefixed) {
  for (*prefixed = false;; *prefixed = true, r->at++) {
    const bool any = *r->at == '*';
    const char *name = any ? "*" : skr_scan_name(r);
    r->at += any;
    if (*prefixed || r->at[0] != '|' || r->at[1] == '=')
      return name;
  }
}

static bool parse_attribute(parser *p) {
  skr_css_reader *r = &p->r;
  bool prefixed = false;
  const char *name = scan_local_name(r, &prefixed);
  if (!name)
    return false;
  skr_test test = {.kind = SKR_TEST_ATTRIBUTE,
                   .attribute = skr_dom_attribute_number(r->styler->dom, name, prefixed)};
  r->at = skr_skip_blanks(r->at);
  if (*r->at && strchr("=~|^$*", *r->at)) {
    test.comparison = *r->at;
    r->at += *r->at != '=';
    if (!skr_read_char(r, '=') ||
        !((test.text = skr_read_string(r)) || (test.text = skr_read_name(r))))
      return false;
    test.any_case = skr_read_keyword(r, "i s") == 0;
  }
  if (*r->at != ']')
    return false;
  r->at++;
  return add(p, test, CLASS);
}

// ---- Pseudo-classes

static bool scan_integer(skr_css_reader *r, int32_t *integer) {
  if (!skr_is_digit(*r->at))
    return false;
  int64_t value = 0;
  for (; skr_is_digit(*r->at); r->at++)
    value = SKR_MIN(value * 10 + (*r->at - '0'), INT32_MAX);
  *integer = (int32_t)value;
  return true;
}

// An+B, "even" or "odd".
static bool read_formula(skr_css_reader *r, skr_test *test) {
  const int parity = skr_read_keyword(r, "even odd");
  if (parity >= 0) {
    test->step = 2;
    test->offset = parity;
    return true;
  }
  int32_t sign = *r->at == '-' ? -1 : 1, number = 1;
  r->at += *r->at == '-' || *r->at == '+';
  bool valid = scan_integer(r, &number);
  if (skr_lower(*r->at) == 'n') {
    test->step = sign * number;
    r->at = skr_skip_blanks(r->at + 1);
    sign = *r->at == '-' ? -1 : 1;
    number = 0;
    valid = !(skr_read_char(r, '+') || skr_read_char(r, '-')) || scan_integer(r, &number);
  }
  test->offset = sign * number;
  r->at = skr_skip_blanks(r->at);
  return valid;
}

// Starts past the opening bracket, and ends before the closing one.
static bool parse_arguments(parser *p, int function, skr_test *test, uint32_t *specificity) {
  enum { IS, WHERE, NOT, HAS, LANG, NTH, NTH_LAST, NTH_OF_TYPE, NTH_LAST_OF_TYPE, DIR };
  skr_css_reader *r = &p->r;
  if (function <= HAS) {
    test->kind = function == HAS ? SKR_TEST_HAS : function == NOT ? SKR_TEST_NOT : SKR_TEST_IS;
    const list_kind kind = function == HAS ? RELATIVE : function == NOT ? STRICT : FORGIVING;
    const bool valid = parse_list(p, kind, &test->list);
    *specificity = function == WHERE ? 0 : greatest_specificity(test->list);
    return valid;
  }
  *specificity = CLASS;
  if (function == LANG) {
    test->kind = SKR_TEST_LANGUAGE;
    return (test->text = skr_read_string(r)) || (test->text = skr_read_name(r));
  }
  if (function >= DIR) {
    const int direction = function == DIR ? skr_read_keyword(r, "ltr rtl") : -1;
    test->kind = direction < 0 ? SKR_TEST_NEVER : SKR_TEST_DIRECTION;
    test->text = direction == 1 ? "rtl" : "ltr";
    r->at = skr_css_find(r->at, ")");
    return true;
  }
  test->kind = SKR_TEST_POSITION;
  test->from_end = function == NTH_LAST || function == NTH_LAST_OF_TYPE;
  test->of_type = function >= NTH_OF_TYPE;
  if (!read_formula(r, test))
    return false;
  if (test->of_type || !skr_read_word(r, "of"))
    return true;
  const bool valid = parse_list(p, STRICT, &test->list);
  add_specificity(p, greatest_specificity(test->list));
  return valid;
}

static bool parse_plain_pseudo_class(parser *p) {
  static const skr_test tests[] = {
      {.kind = SKR_TEST_ROOT},
      {.kind = SKR_TEST_EMPTY},
      {.kind = SKR_TEST_LINK},
      {.kind = SKR_TEST_POSITION, .offset = 1},
      {.kind = SKR_TEST_POSITION, .offset = 1, .from_end = true},
      {.kind = SKR_TEST_POSITION, .offset = 1, .of_type = true},
      {.kind = SKR_TEST_POSITION, .offset = 1, .of_type = true, .from_end = true},
      {.kind = SKR_TEST_ONLY},
      {.kind = SKR_TEST_ONLY, .of_type = true},
      {.kind = SKR_TEST_STATE, .offset = SKR_STATE_CHECKED},
      {.kind = SKR_TEST_STATE, .offset = SKR_STATE_DISABLED},
      {.kind = SKR_TEST_STATE, .offset = SKR_STATE_ENABLED},
      {.kind = SKR_TEST_ALWAYS},
      {.kind = SKR_TEST_NEVER},
  };
  const size_t size = skr_name_size(p->r.at);
  const int index = skr_find_keyword(
      p->r.at, size,
      "root|scope empty link|any-link|-webkit-any-link first-child last-child first-of-type "
      "last-of-type only-child only-of-type checked disabled enabled defined|read-only "
      "hover|active|focus|focus-visible|focus-within|visited|target|host|"
      "default|indeterminate|required|optional|valid|invalid|read-write|placeholder-shown|"
      "fullscreen|modal|open|popover-open|autofill|in-range|out-of-range|user-valid|user-invalid|"
      "picture-in-picture|-webkit-autofill|-webkit-full-screen");
  p->r.at += size;
  return index >= 0 && add(p, tests[index], CLASS);
}

// Starts past the first colon, and takes a pseudo-element that shows in a still picture.
static bool scan_visible_pseudo_element(parser *p) {
  static const char names[][16] = {"::marker", "::placeholder", "::before",
                                   "::after",  "::first-line",  "::first-letter"};
  const bool two_colons = *p->r.at == ':';
  const char *name = p->r.at + two_colons;
  const size_t size = skr_name_size(name);
  for (size_t i = two_colons ? 0 : 2; i < SKR_COUNT_OF(names);
       i++) { // CSS 2 wrote the others with one
    if (skr_find_keyword(name, size, names[i] + 2) == 0) {
      p->pseudo_element = names[i];
      p->r.at = name + size;
      return true;
    }
  }
  return false;
}

// Starts past the colon.
static bool parse_pseudo(parser *p) {
  skr_css_reader *r = &p->r;
  if (scan_visible_pseudo_element(p))
    return add(p, (skr_test){.kind = SKR_TEST_ALWAYS}, NAME);
  skr_test test = {.kind = SKR_TEST_NEVER};
  uint32_t specificity = NAME;
  if (*r->at == ':') {
    // A pseudo-element with another browser's prefix makes the rule invalid, and sheets rely on
    // that.
    const char *name = ++r->at;
    if (!skr_scan_name(r) || (*name == '-' && strncmp(name, "-webkit-", 8) != 0))
      return false;
    if (*r->at != '(')
      return add(p, test, specificity);
    r->at = skr_css_find(r->at + 1, ")");
  } else {
    const int function = skr_read_function(
        r, "is|-webkit-any where not has lang nth-child nth-last-child nth-of-type "
           "nth-last-of-type dir host|host-context|state");
    if (function < 0)
      return parse_plain_pseudo_class(p);
    if (!parse_arguments(p, function, &test, &specificity))
      return false;
  }
  if (*r->at != ')')
    return false;
  r->at++;
  return add(p, test, specificity);
}

// ---- Selectors and lists

static bool parse_id_or_class(parser *p, bool id) {
  const skr_test test = {.kind = id ? SKR_TEST_ID : SKR_TEST_CLASS,
                         .text = skr_scan_uninterned_name(&p->r),
                         .comparison = id ? '=' : '~'};
  return test.text && add(p, test, id ? ID : CLASS);
}

static bool parse_compound(parser *p) {
  skr_css_reader *r = &p->r;
  const skr_test *before = p->tests;
  bool prefixed = false, valid = true;
  const char *name = scan_local_name(r, &prefixed);
  if (name) {
    const bool any = strcmp(name, "*") == 0;
    valid = add(p, (skr_test){.kind = any ? SKR_TEST_ALWAYS : SKR_TEST_NAME, .text = name}, !any);
  }
  while (valid && *r->at && strchr("#.[:&", *r->at)) {
    const char sign = *r->at++;
    if (sign == '[') {
      r->at = skr_skip_blanks(r->at);
      valid = parse_attribute(p);
    } else if (sign == ':' || sign == '&') {
      valid = sign == ':' ? parse_pseudo(p) : add_outer(p);
    } else {
      valid = parse_id_or_class(p, sign == '#');
    }
  }
  return valid && p->tests != before && (name || !prefixed);
}

static bool parse_combinator(parser *p) {
  skr_css_reader *r = &p->r;
  const skr_test_kind kind = skr_read_char(r, '>')   ? SKR_TEST_PARENT
                             : skr_read_char(r, '+') ? SKR_TEST_PREVIOUS
                             : skr_read_char(r, '~') ? SKR_TEST_EARLIER
                                                     : SKR_TEST_ANCESTOR;
  return ++p->combinators <= MAX_COMBINATORS && add(p, (skr_test){.kind = (uint8_t)kind}, 0);
}

static bool parse_complex(parser *p) {
  for (;;) {
    if (!parse_compound(p))
      return false;
    const char *end = p->r.at;
    p->r.at = skr_skip_blanks(end);
    if (!*p->r.at || *p->r.at == ',' || *p->r.at == ')')
      return true;
    if ((p->r.at == end && !strchr(">+~", *end)) || !parse_combinator(p))
      return false;
  }
}

// A selector in :has(). Its chain is reversed, to run rightwards.
static bool parse_relative(parser *p) {
  if (!parse_combinator(p) || !parse_complex(p))
    return false;
  const skr_test *reversed = NULL;
  while (p->tests) {
    skr_test *test = (skr_test *)p->tests;
    p->tests = test->next;
    test->next = reversed;
    reversed = test;
  }
  p->tests = reversed;
  return true;
}

static bool parse_selector(parser *p, list_kind kind) {
  const char *start = p->r.at;
  p->tests = NULL;
  p->specificity = 0;
  p->pseudo_element = NULL;
  if (kind == RELATIVE)
    return parse_relative(p);
  if (kind != TOP)
    return parse_complex(p);
  p->names_outer = false;
  p->combinators = 0;
  if (parse_complex(p) && (p->names_outer || !p->outer))
    return true;
  // A nested selector with no & is relative to the outer one.
  *p = (parser){.r = p->r, .outer = p->outer};
  p->r.at = start;
  return p->outer && add_outer(p) && parse_combinator(p) && parse_complex(p);
}

static bool add_selector(parser *p, const char *text, const skr_selector **list) {
  skr_selector *selector = skr_css_alloc(p->r.styler, sizeof *selector);
  if (!selector)
    return false;
  size_t size = text ? (size_t)(p->r.at - text) : 0;
  while (size > 0 && skr_is_blank(text[size - 1]))
    size--;
  *selector = (skr_selector){.next = *list,
                             .tests = p->tests,
                             .text = text,
                             .size = size,
                             .pseudo_element = p->pseudo_element,
                             .specificity = p->specificity,
                             .has_combinator = p->combinators > 0 || p->outer};
  *list = selector;
  return true;
}

static bool parse_list(parser *p, list_kind kind, const skr_selector **list) {
  if (p->r.depth >= SKR_CSS_MAX_DEPTH / 4)
    return false;
  const skr_test *tests = p->tests;
  const char *pseudo_element = p->pseudo_element;
  const uint32_t specificity = p->specificity;
  bool valid = true;
  p->r.depth++;
  do {
    const char *start = p->r.at;
    if (parse_selector(p, kind)) {
      valid = add_selector(p, kind == TOP && !p->outer ? start : NULL, list);
    } else {
      valid = kind == FORGIVING;
      p->r.at = skr_css_find(start, ",)");
    }
  } while (valid && skr_read_char(&p->r, ','));
  p->r.depth--;
  p->tests = tests;
  p->pseudo_element = pseudo_element;
  p->specificity = specificity;
  return valid;
}

const skr_selector *skr_css_parse_selectors(skr_styler *styler, const char *text,
                                            const skr_selector *outer) {
  parser p = {.r = {.at = skr_skip_blanks(text), .styler = styler}, .outer = outer};
  const skr_selector *list = NULL;
  return parse_list(&p, TOP, &list) && !*p.r.at ? list : NULL;
}
