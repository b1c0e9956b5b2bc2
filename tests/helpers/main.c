// A large document, whose groups are styled and recorded on several threads, loads as it does on
// one.
#include "support/plain_context.h"

#include "base/memory.h"
#include "scene/scene.h"

#include <skrender/document.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SIDE = 96, ELEMENTS = 3200, THREADS = 4 };

static const char definitions[] =
    "<style>.odd:nth-child(odd) { stroke: teal } #all > circle { fill: var(--tint) }</style><defs>"
    "<path id='dot' d='M0 0h3v2z'/><symbol id='box' viewBox='0 0 2 2'><rect width='3' height='1'/>"
    "</symbol><linearGradient id='ramp'><stop stop-color='red'/><stop offset='1' stop-color='#00f8'"
    "/></linearGradient><clipPath id='round' clipPathUnits='objectBoundingBox'><circle cx='.5' "
    "cy='.5' r='.5'/></clipPath><mask id='fade'><rect width='99' height='99' fill='url(#ramp)'/>"
    "</mask><pattern id='tile' width='3' height='3' patternUnits='userSpaceOnUse'><use href='#dot'"
    "/></pattern><marker id='tip' overflow='visible'><use href='#dot' fill='context-stroke'/>"
    "</marker><filter id='soft'><feGaussianBlur stdDeviation='.5'/></filter>"
    "<g id='loop'><use href='#all'/></g><text id='label' font-size='5'>A</text></defs>";

// Each is drawn at a random place. Between them they use every table of a picture.
static const char *const kinds[] = {
    "<use href='#dot' fill='#0804'",
    "<use href='#box' width='4' height='4' fill='currentColor'",
    "<circle r='1%'",
    "<rect class='odd' width='4' height='3' fill='url(#ramp)'",
    "<rect width='5' height='5' fill='#f0f8' clip-path='url(#round)'",
    "<rect width='5' height='5' fill='lime' mask='url(#fade)'",
    "<rect width='6' height='4' fill='url(#tile)' opacity='.5' stroke='red'",
    "<path d='M0 0q4 0 4 4' fill='none' stroke='navy' stroke-dasharray='1' marker-end='url(#tip)'",
    "<rect width='3' height='3' fill='orange' filter='url(#soft)'",
    "<rect width='4' height='4' fill='gray' style='mix-blend-mode: multiply'",
    "<rect width='4' height='4' display='none'",
};

// `rare` stands twice among the others. `around` has attributes of the group that holds them all.
static char *write_document(const char *around, const char *rare) {
  char *text = NULL;
  size_t size = 0;
  uint64_t seed = 1;
  FILE *file = open_memstream(&text, &size);
  fprintf(file,
          "<svg xmlns='http://www.w3.org/2000/svg' width='96' height='96' viewBox='-2 0 90 90'>%s"
          "<g id='all' color='purple' style='--tint: gold' transform='rotate(3)' %s>\n",
          definitions, around);
  for (int i = 0; i < ELEMENTS; i++) {
    const double x = random_between(&seed, 0, SIDE), y = random_between(&seed, 0, SIDE);
    fprintf(file, "%s transform='translate(%.2f %.2f)'/>%s\n",
            kinds[(size_t)random_between(&seed, 0, 1000) % SKR_COUNT_OF(kinds)], x, y,
            i % 1600 == 1099 ? rare : "");
  }
  fputs("</g></svg>", file);
  fclose(file);
  return text;
}

typedef struct outcome {
  uint8_t pixels[SIDE][SIDE][4];
  char warnings[1024], message[1024];
  skr_status status;
} outcome;

static void collect_warning(void *user, uint32_t line, const char *message) {
  outcome *result = user;
  const size_t used = strlen(result->warnings);
  snprintf(result->warnings + used, sizeof result->warnings - used, "%u: %s\n", line, message);
}

typedef enum use { PICTURE_ONLY, EDITABLE } use;

// Returns how many paths the picture has.
static size_t draw(skr_context *context, const char *text, use kind, outcome *result) {
  skr_memory_account *account = skr_env_of(context)->account;
  skr_document_options options = SKR_DOCUMENT_OPTIONS_INIT;
  skr_document *document = NULL;
  options.picture_only = kind == PICTURE_ONLY;
  memset(result, 0, sizeof *result);
  skr_context_on_warning(context, collect_warning, result);
  const size_t held = account->in_use;
  result->status = skr_document_load(context, text, strlen(text), &options, &document);
  account->fail_at = 0;
  if (result->status != SKR_OK) {
    assert_int_equal(account->in_use, held);
    snprintf(result->message, sizeof result->message, "%s", skr_context_message(context));
    return 0;
  }
  assert_ok(skr_document_draw(
      context, document, NULL,
      &(skr_pixels){result->pixels, sizeof result->pixels[0], SIDE, SIDE, SKR_FORMAT_RGBA}));
  const size_t paths = skr_document_picture(document)->paths.count;
  skr_document_destroy(document);
  return paths;
}

// Returns whether helpers have recorded anything: each then has its own copy of a shared path.
static bool compare(const char *around, const char *rare, uint64_t max_instances,
                    outcome *expected) {
  char *text = write_document(around, rare);
  skr_context *one = plain_context(1), *several = plain_context(THREADS);
  if (max_instances) {
    assert_ok(skr_context_set_limit(one, SKR_LIMIT_INSTANCES, max_instances));
    assert_ok(skr_context_set_limit(several, SKR_LIMIT_INSTANCES, max_instances));
  }
  const size_t paths = draw(one, text, PICTURE_ONLY, expected);
  outcome found;
  const bool helped = draw(several, text, PICTURE_ONLY, &found) > paths;
  assert_string_equal(found.warnings, expected->warnings);
  assert_memory_equal(&found, expected, sizeof found);
  draw(one, text, EDITABLE, &found); // which is styled whole before it is recorded
  assert_memory_equal(found.pixels, expected->pixels, sizeof found.pixels);
  skr_context_destroy(one);
  skr_context_destroy(several);
  free(text);
  return helped;
}

static void threads_change_no_pixel(void **state) {
  (void)state;
  outcome result;
  assert_true(compare("", "", 0, &result));
  assert_ok(result.status);
  assert_string_equal(result.warnings, "");
  // These need the box of all children, or keep their blending inside.
  assert_true(compare("clip-path='url(#round)' opacity='.9'", "", 0, &result));
  assert_true(compare("transform-origin='center' transform-box='fill-box'", "", 0, &result));
}

static void warnings_come_once_and_in_order(void **state) {
  (void)state;
  outcome result;
  assert_true(compare("", "<path d='M0 0 oops'/><stop/><rect fill='redd'/><use href='#loop'/>", 0,
                      &result));
  assert_non_null(strstr(result.warnings, "1101: the path data"));
  assert_non_null(strstr(result.warnings, "circular"));
  assert_null(strstr(result.warnings, "2701"));
}

static void text_and_files_are_left_to_the_walk(void **state) {
  (void)state;
  outcome result;
  assert_true(compare("", "<image href='missing.png' width='9' height='9'/>", 0, &result));
  assert_non_null(strstr(result.warnings, "missing.png"));
  assert_false(compare("", "<use href='#label' y='9'/>", 0, &result));
  assert_false(compare("", "<use href='other.svg#a'/>", 0, &result));
  assert_false(compare("", "<rect width='9ex' height='9'/>", 0, &result));
  assert_ok(result.status);
}

static void a_limit_is_reported_as_on_one_thread(void **state) {
  (void)state;
  outcome result;
  (void)compare("", "", ELEMENTS + 100, &result);
  assert_int_equal(result.status, SKR_ERROR_LIMIT);
}

// The walk makes up for a run that a helper had no memory for.
static void a_lack_of_memory_is_reported_or_made_up_for(void **state) {
  (void)state;
  char *text = write_document("", "");
  skr_context *context = plain_context(THREADS);
  skr_memory_account *account = skr_env_of(context)->account;
  outcome expected, found;
  draw(context, text, PICTURE_ONLY, &expected);
  int made_up = 0, reported = 0;
  for (size_t failing = 1; failing < 2000; failing += 1 + failing / 8) {
    account->fail_at = account->allocations + failing;
    draw(context, text, PICTURE_ONLY, &found);
    if (found.status == SKR_OK)
      assert_memory_equal(&found, &expected, sizeof found);
    else
      assert_int_equal(found.status, SKR_ERROR_MEMORY);
    made_up += found.status == SKR_OK;
    reported += found.status != SKR_OK;
  }
  assert_true(made_up > 5 && reported > 5);
  skr_context_destroy(context);
  free(text);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(threads_change_no_pixel),
                                     cmocka_unit_test(warnings_come_once_and_in_order),
                                     cmocka_unit_test(text_and_files_are_left_to_the_walk),
                                     cmocka_unit_test(a_limit_is_reported_as_on_one_thread),
                                     cmocka_unit_test(a_lack_of_memory_is_reported_or_made_up_for)};
  return cmocka_run_group_tests_name("helpers", tests, NULL, NULL);
}
