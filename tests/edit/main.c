// Runs the tests of live documents, and has the helpers of edit.h.
#include "edit.h"

#include <stdio.h>

static skr_fonts *fonts;

skr_document *load_with(const char *text, skr_document_options options) {
  if (!fonts) {
    assert_edit(skr_fonts_create(shared_context, &fonts));
    skr_fonts_use_system(fonts, false);
    assert_edit(skr_fonts_add_file(fonts, "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf"));
  }
  options.fonts = fonts;
  const size_t room = strlen(text) + 100;
  char *whole = malloc(room);
  assert_non_null(whole);
  if (strncmp(text, "<svg xmlns", 10) == 0 || strncmp(text, "<?", 2) == 0)
    snprintf(whole, room, "%s", text);
  else
    snprintf(whole, room, "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d'>%s</svg>",
             WIDTH, HEIGHT, text);
  skr_document *document = NULL;
  assert_edit(skr_document_load(shared_context, whole, strlen(whole), &options, &document));
  free(whole);
  return document;
}

skr_document *load(const char *text) {
  return load_with(text, (skr_document_options)SKR_DOCUMENT_OPTIONS_INIT);
}

skr_element element_named(skr_document *document, const char *id) {
  skr_element element = 0;
  assert_edit(skr_document_find(shared_context, document, id, &element));
  return element;
}

const char *id_of(skr_document *document, skr_element element) {
  const char *id = "";
  if (element)
    assert_edit(skr_document_get_attribute(shared_context, document, element, "id", &id));
  return id ? id : "(no id)";
}

const char *written(skr_document *document) {
  const char *text = NULL;
  size_t size = 0;
  assert_edit(skr_document_write(shared_context, document, &text, &size));
  assert_int_equal(size, strlen(text));
  return text;
}

void draw_whole(const skr_picture *picture, const skr_view *view, frame *into) {
  const skr_pixels target = pixels_of(into);
  assert_edit(skr_picture_draw(shared_context, picture, view, &target));
}

int difference(const frame *a, const frame *b) {
  int most = 0;
  for (size_t i = 0; i < sizeof *a; i++) {
    const int own = abs(((const uint8_t *)a)[i] - ((const uint8_t *)b)[i]);
    most = own > most ? own : most;
  }
  return most;
}

void assert_draws_as(const skr_document *document, const char *text) {
  static frame actual, expected;
  skr_document_options options = SKR_DOCUMENT_OPTIONS_INIT;
  options.picture_only = true;
  skr_document *fresh = load_with(text, options);
  draw_whole(skr_document_picture(document), NULL, &actual);
  draw_whole(skr_document_picture(fresh), NULL, &expected);
  if (difference(&actual, &expected))
    fail_msg("the picture differs by %d from %s", difference(&actual, &expected), text);
  skr_document_destroy(fresh);
}

// Fonts end before their context.
#define GROUP(run)                                                                                 \
  static int run##_and_clean_up(void) {                                                            \
    const int failures = run();                                                                    \
    skr_fonts_destroy(fonts);                                                                      \
    fonts = NULL;                                                                                  \
    return failures;                                                                               \
  }
GROUP(run_element_tests)
GROUP(run_comment_tests)
GROUP(run_hit_tests)
GROUP(run_redraw_tests)
GROUP(run_over_tests)
GROUP(run_random_tests)

int main(int argc, char **argv) {
  static const test_group groups[] = {{"elements", run_element_tests_and_clean_up},
                                      {"comments", run_comment_tests_and_clean_up},
                                      {"hits", run_hit_tests_and_clean_up},
                                      {"redraw", run_redraw_tests_and_clean_up},
                                      {"over", run_over_tests_and_clean_up},
                                      {"random", run_random_tests_and_clean_up},
                                      {0}};
  return run_on_device(groups, argc, argv);
}
