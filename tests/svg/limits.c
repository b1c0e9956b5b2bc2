// Documents that expand, nest or have circular references, and memory that runs out.
#include "harness.h"

#include "base/memory.h"

#include <stdlib.h>

#define FULL "width='64' height='64'"
#define SQUARE "<rect width='8' height='8'/>"

// A kind of reference: the tags of its target, and an element that uses number "@".
typedef struct kind {
  const char *open, *use, *close;
} kind;

static const kind kinds[] = {
    {"g", "<use href='#n@'/>", "g"},
    {"pattern width='1' height='1'", "<rect " FULL " fill='url(#n@)'/>", "pattern"},
    {"mask", "<rect " FULL " fill='white' mask='url(#n@)'/>", "mask"},
    {"clipPath", "<rect " FULL " clip-path='url(#n@)'/>", "clipPath"},
    {"marker", "<path d='M0 0h1' marker-end='url(#n@)'/>", "marker"},
};

static void append_use(text_buffer *text, const kind *k, int target) {
  for (const char *c = k->use; *c; c++)
    if (*c == '@')
      append(text, "%d", target);
    else
      append(text, "%c", *c);
}

// `levels` elements that each use the next `copies` times. The last uses the first, or is plain.
static text_buffer chain(const kind *k, int levels, int copies, bool circular) {
  text_buffer text = {0};
  append(&text, "<defs>");
  for (int i = 0; i < levels; i++) {
    append(&text, "<%s id='n%d'>", k->open, i);
    for (int copy = 0; copy < copies && (circular || i + 1 < levels); copy++)
      append_use(&text, k, (i + 1) % levels);
    append(&text, "<rect width='1' height='1'/></%s>", k->close);
  }
  append(&text, "</defs>");
  append_use(&text, k, 0);
  append(&text, "<rect width='8' height='8' fill='green'/>");
  return text;
}

static void assert_refused(text_buffer text, const char *option) {
  skr_document *document = NULL;
  assert_int_equal(try_load(text.data, NULL, &document), SKR_ERROR_LIMIT);
  assert_contains(skr_context_message(test_context()), option);
  free(text.data);
}

static void cycles_are_cut(void **state) {
  (void)state;
  for (size_t i = 0; i < SKR_COUNT_OF(kinds); i++) {
    for (int levels = 1; levels <= 3; levels++) {
      const text_buffer text = chain(&kinds[i], levels, 2, true);
      drawing drawn;
      draw(text.data, NULL, &drawn);
      free(text.data);
      assert_contains(test_warnings(), "a circular reference");
      assert_pixel(&drawn, 4, 4, GREEN);
    }
  }
}

// The memory limit shows that the refusal comes before the work.
static void expansion_is_refused_early(void **state) {
  (void)state;
  assert_ok(skr_context_set_limit(test_context(), SKR_LIMIT_MEMORY,
                                  skr_env_of(test_context())->account->in_use + (4u << 20)));
  for (size_t i = 0; i < SKR_COUNT_OF(kinds); i++)
    assert_refused(chain(&kinds[i], 12, 10, false), "instances after expansion");
  assert_ok(skr_context_set_limit(test_context(), SKR_LIMIT_MEMORY, UINT64_MAX));
}

static void a_filter_counts_as_many_instances(void **state) {
  (void)state;
  static const kind filtered = {"g filter='blur(1px)'", "<use href='#n@'/>", "g"};
  const text_buffer plain = chain(&kinds[0], 7, 10, false);
  skr_document_destroy(load(plain.data, NULL));
  free(plain.data);
  assert_refused(chain(&filtered, 7, 10, false), "instances after expansion");
}

static void long_values_count_as_many_instances(void **state) {
  (void)state;
  // What comes before and after two megabytes of blanks, and what is then repeated.
  static const char *const cases[][3] = {
      {"<path id='p' d='M0 0h1", "'/>", "<use href='#p'/>"},
      {"<style>path{d:path('M0 0", "h1')}</style>", "<path/>"},
      {"<filter id='p'><feColorMatrix values='", "'/></filter>", "<g filter='url(#p)'/>"},
      {"<g id='p' transform='scale(1)", "'/>",
       "<animateTransform href='#p' attributeName='transform' by='1'/>"},

      {"<switch id='p'><g systemLanguage='x", "'/></switch>", "<use href='#p'/>"},
  };
  const uint64_t instances = skr_context_limit(test_context(), SKR_LIMIT_INSTANCES);
  assert_ok(skr_context_set_limit(test_context(), SKR_LIMIT_INSTANCES, 50000));
  for (size_t i = 0; i < SKR_COUNT_OF(cases); i++) {
    text_buffer text = {0};
    append(&text, "%s%*s%s", cases[i][0], 2 << 20, "", cases[i][1]);
    skr_document_destroy(load(text.data, NULL));
    for (int copy = 0; copy < 50; copy++)
      append(&text, "%s", cases[i][2]);
    assert_refused(text, "instances after expansion");
  }
  assert_ok(skr_context_set_limit(test_context(), SKR_LIMIT_INSTANCES, instances));
}

static void work_done_for_each_instance_counts(void **state) {
  (void)state;
  // What comes before 20,000 pairs of numbers, and after them.
  static const char *const cases[][2] = {
      {"<marker id='m'/><polyline id='p' marker-end='url(#m)' points='", "'/>"},
      {"<g id='p' systemLanguage='", "'/>"},
      {"<rect id='p'><set attributeName='x' to='", "'/></rect>"},
  };
  const uint64_t instances = skr_context_limit(test_context(), SKR_LIMIT_INSTANCES);
  assert_ok(skr_context_set_limit(test_context(), SKR_LIMIT_INSTANCES, 20000));
  for (size_t i = 0; i < SKR_COUNT_OF(cases); i++) {
    text_buffer text = {0};
    append(&text, "%s", cases[i][0]);
    for (int point = 0; point < 20000; point++)
      append(&text, "%d 1 ", point % 9);
    append(&text, "%s", cases[i][1]);
    skr_document_destroy(load(text.data, NULL));
    for (int copy = 0; copy < 50; copy++)
      append(&text, "<use href='#p'/>");
    assert_refused(text, "instances after expansion");
  }
  assert_ok(skr_context_set_limit(test_context(), SKR_LIMIT_INSTANCES, instances));
}

static void shapes_share_the_stops_of_their_gradient(void **state) {
  (void)state;
  text_buffer text = {0};
  append(&text, "<linearGradient id='g'>");
  for (int i = 0; i < 10000; i++)
    append(&text, "<stop offset='%de-4' stop-color='green'/>", i);
  append(&text, "</linearGradient>");
  for (int i = 0; i < 4000; i++)
    append(&text, "<rect x='%d' y='%d' width='1' height='1' fill='url(#g)'/>", i % 64, i / 64);
  drawing drawn;
  draw(text.data, NULL, &drawn);
  free(text.data);
  assert_pixel(&drawn, 40, 40, GREEN);
}

static void chains_count_as_depth(void **state) {
  (void)state;
  for (size_t i = 0; i < SKR_COUNT_OF(kinds); i++) {
    assert_refused(chain(&kinds[i], 600, 1, false), "levels of nesting");
    const text_buffer text = chain(&kinds[i], 500, 1, false);
    skr_document_destroy(load(text.data, NULL));
    free(text.data);
  }
  text_buffer text = {0};
  for (int i = 0; i < 1100; i++)
    append(&text, "<linearGradient id='n%d' href='#n%d'/>", i, i + 1);
  append(&text, "<rect " FULL " fill='url(#n0)'/>");
  assert_refused(text, "levels of nesting");
}

static void the_clock_stops_an_expansion(void **state) {
  (void)state;
  const text_buffer text = chain(&kinds[0], 12, 10, false);
  const uint64_t instances = skr_context_limit(test_context(), SKR_LIMIT_INSTANCES);
  assert_ok(skr_context_set_limit(test_context(), SKR_LIMIT_INSTANCES, UINT64_MAX));
  skr_context_set_timeout(test_context(), 0.02);
  skr_document *document = NULL;
  const skr_status status = try_load(text.data, NULL, &document);
  skr_context_set_timeout(test_context(), 0);
  assert_ok(skr_context_set_limit(test_context(), SKR_LIMIT_INSTANCES, instances));
  free(text.data);
  assert_int_equal(status, SKR_ERROR_TIMEOUT);
}

static void extreme_numbers_leave_the_rest(void **state) {
  (void)state;
  static const pair pairs[] = {
      {"an arc that overflows", "<path d='M99 0A1e38 1e-260 0 1 1 99 1e38'/>" SQUARE, SQUARE},
      {"transforms that overflow",
       "<g transform='scale(1e38) scale(1e38) scale(1e38) scale(1e38)'><g transform='scale(1e38)'>"
       "<rect x='1' width='1' height='1' opacity='.5'/></g></g>" SQUARE,
       SQUARE},
      {"a gradient on a box that vanishes",
       "<linearGradient id='g'><stop/><stop offset='1'/></linearGradient>"
       "<rect width='1e-200' height='1e-200' fill='url(#g)'/>" SQUARE,
       SQUARE},
  };
  assert_pairs(pairs);
}

static const char everything[] =
    "<svg xmlns='http://www.w3.org/2000/svg'><linearGradient id='g'><stop/><stop offset='1'/>"
    "</linearGradient><pattern id='p' width='1' height='1'>" SQUARE "</pattern>"
    "<marker id='k'><rect width='1' height='1' fill='context-fill'/></marker>"
    "<clipPath id='c' clip-path='circle()'>" SQUARE "</clipPath><mask id='m'>" SQUARE "</mask>"
    "<symbol id='s'><path d='M0 0A4 4 0 0 0 8 8' fill='context-fill' stroke='url(#p)' "
    "stroke-dasharray='1' marker-end='url(#k)'/></symbol>"
    "<use id='u' href='#s' fill='url(#g)' clip-path='url(#c)' mask='url(#m)'/>"
    "<image href='data:,%3Csvg>%3Ccircle r=\"4\"/>%3C/svg>'/></svg>";

static skr_status load_and_export(void) {
  skr_document *document = NULL;
  skr_picture *picture = NULL;
  skr_status status = try_load(everything, NULL, &document);
  if (status == SKR_OK)
    status = skr_document_element(test_context(), document, "u", NULL, &picture);
  skr_picture_release(picture);
  skr_document_destroy(document);
  return status;
}

static void every_allocation_may_fail(void **state) {
  (void)state;
  skr_memory_account *account = skr_env_of(test_context())->account;
  const size_t held = account->in_use, before = account->allocations;
  assert_ok(load_and_export());
  const size_t count = account->allocations - before;
  assert_true(count > 20);
  for (size_t i = 1; i <= count; i++) {
    account->fail_at = account->allocations + i;
    if (load_and_export() != SKR_ERROR_MEMORY)
      fail_msg("the failure of allocation %zu of %zu went unreported", i, count);
    assert_int_equal(account->in_use, held);
  }
  account->fail_at = 0;
}

// Each of these labels is short, and would take far more work than its length suggests.
static void costly_labels_are_bounded(void **state) {
  (void)state;
  text_buffer text = {0};
  skr_document *document = NULL;
  append(&text, "<foreignObject width='64' height='64'><div xmlns='http://www.w3.org/1999/xhtml' "
                "style='display: grid'>");
  for (int i = 0; i < 1000; i++)
    append(&text, "<p style='grid-area: span 1000 / span 1000'/>");
  append(&text, "</div></foreignObject>");
  assert_int_equal(try_load(text.data, NULL, &document), SKR_ERROR_LIMIT);

  text.length = 0;
  for (int i = 0; i < 40; i++)
    append(&text, "<foreignObject width='8' height='8'><div xmlns='http://www.w3.org/1999/xhtml' "
                  "style='height: 8px; backdrop-filter: blur(1px)'/></foreignObject>");
  skr_document_destroy(load(text.data, NULL));
  assert_contains(test_warnings(), "a backdrop-filter over too many others");
  free(text.data);
}

int run_limit_tests(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(costly_labels_are_bounded),
      cmocka_unit_test(cycles_are_cut),
      cmocka_unit_test(expansion_is_refused_early),
      cmocka_unit_test(a_filter_counts_as_many_instances),
      cmocka_unit_test(long_values_count_as_many_instances),
      cmocka_unit_test(work_done_for_each_instance_counts),
      cmocka_unit_test(shapes_share_the_stops_of_their_gradient),
      cmocka_unit_test(chains_count_as_depth),
      cmocka_unit_test(the_clock_stops_an_expansion),
      cmocka_unit_test(extreme_numbers_leave_the_rest),
      cmocka_unit_test(every_allocation_may_fail),
  };
  return cmocka_run_group_tests_name("limits", tests, NULL, NULL);
}
