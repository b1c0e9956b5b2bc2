// A large document, whose path data is read on several threads, loads as it does on one.
#include "support/plain_context.h"

#include "base/memory.h"

#include <skrender/document.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SIDE = 64, SHAPES = 240, POINTS = 100 };

// Each is what stands before and after a list of points. The last two repeat the text of others.
static const char *const kinds[][2] = {
    {"<path fill-opacity='.1' d='M", "z'/>"},
    {"<polygon fill='none' stroke='#f001' points='", "'/>"},
    {"<polyline fill='none' stroke='#00f1' points='", "'/>"},
    {"<path fill='#0f01' d='M", " L oops 9 9'/>"},
    {"<path display='none' d='M", " L unseen'/>"},
    {"<g opacity='.1'><path d='none' data='", "'/></g>"},
    {"<path fill='#ff02' style='d: path(\"M0 0H9V9\")' d='M", "z'/>"},
    {"<path fill='#0ff1' d='M", "z'/>"},
};
enum { KINDS = sizeof kinds / sizeof kinds[0] };

static char *write_document(void) {
  char *text = NULL;
  size_t size = 0;
  FILE *file = open_memstream(&text, &size);
  fputs("<svg xmlns='http://www.w3.org/2000/svg' width='64' height='64'>", file);
  for (int i = 0; i < SHAPES; i++) {
    uint64_t seed = 1 + i / KINDS;
    fputs(kinds[i % KINDS][0], file);
    for (int k = 0; k < 2 * POINTS; k++)
      fprintf(file, " %.3f", random_between(&seed, 0, SIDE));
    fprintf(file, "%s\n", kinds[i % KINDS][1]);
  }
  fputs("</svg>", file);
  fclose(file);
  return text;
}

typedef struct outcome {
  uint8_t pixels[SIDE][SIDE][4];
  char warnings[1024];
} outcome;

static void collect_warning(void *user, uint32_t line, const char *message) {
  outcome *result = user;
  const size_t used = strlen(result->warnings);
  snprintf(result->warnings + used, sizeof result->warnings - used, "%u: %s\n", line, message);
}

// Fails the load's allocation number `failing`, unless that is 0. Returns whether it came so far.
static bool draw(skr_context *context, const char *text, size_t failing, outcome *result,
                 skr_status *status) {
  skr_memory_account *account = skr_env_of(context)->account;
  skr_document *document = NULL;
  memset(result, 0, sizeof *result);
  skr_context_on_warning(context, collect_warning, result);
  const size_t held = account->in_use;
  account->fail_at = account->allocations + failing;
  *status = skr_document_load(context, text, strlen(text), NULL, &document);
  const bool reached = account->allocations >= account->fail_at;
  account->fail_at = 0;
  if (*status == SKR_OK)
    assert_ok(skr_document_draw(
        context, document, NULL,
        &(skr_pixels){result->pixels, sizeof result->pixels[0], SIDE, SIDE, SKR_FORMAT_RGBA}));
  else
    assert_int_equal(account->in_use, held);
  skr_document_destroy(document);
  return reached;
}

static void threads_change_no_pixel_and_no_warning(void **state) {
  (void)state;
  char *text = write_document();
  skr_context *one = plain_context(1), *several = plain_context(4);
  outcome expected, found;
  skr_status status = SKR_OK;
  draw(one, text, 0, &expected, &status);
  assert_ok(status);
  assert_non_null(strstr(expected.warnings, "4: the path data of <path> cannot be read"));
  assert_null(strstr(expected.warnings, "unseen"));
  // The walk makes up for a path that a thread had no memory for.
  int made_up = 0;
  for (size_t failing = 0; draw(several, text, failing, &found, &status); failing += 7) {
    if (status == SKR_OK)
      assert_memory_equal(&found, &expected, sizeof found);
    else
      assert_int_equal(status, SKR_ERROR_MEMORY);
    made_up += failing && status == SKR_OK;
  }
  assert_ok(status);
  assert_true(made_up > 5);
  skr_context_destroy(one);
  skr_context_destroy(several);
  free(text);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(threads_change_no_pixel_and_no_warning)};
  return cmocka_run_group_tests_name("preparsing", tests, NULL, NULL);
}
