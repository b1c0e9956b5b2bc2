// What a document with text leaves in its picture: elements, runs of glyphs, and shared outlines.
#include "studio.h"

#include <skrender/scene.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Appends "ELEMENT" for each shape and instance, and "ELEMENT:TEXT" for each run of glyphs.
static void describe(skr_nodes nodes, FILE *to) {
  for (skr_node_info node; skr_nodes_next(&nodes, &node);) {
    if (node.kind == SKR_NODE_GLYPHS)
      fprintf(to, "%u:%s ", node.element, node.text);
    else if (node.kind == SKR_NODE_GROUP)
      describe(node.children, to);
    else
      fprintf(to, "%u ", node.element);
  }
}

static void nodes_have_their_elements_and_characters(void **state) {
  skr_document *document = NULL;
  assert_ok(load_body(*state,
                      "<title>Not drawn</title><defs><rect id='a' width='9' height='9'/></defs>"
                      "<g opacity='.5'><circle r='9'/><text y='20'>fine café</text></g>"
                      "<use href='#a'/><text y='50'>\u05d0\u05d1</text>",
                      &document));
  char *text = NULL;
  size_t size = 0;
  FILE *stream = open_memstream(&text, &size);
  assert_non_null(stream);
  describe(skr_picture_nodes(skr_document_picture(document)), stream);
  fclose(stream);
  assert_string_equal(text, "6 7:fine café 8 9:\u05d0\u05d1 ");
  free(text);
  skr_document_destroy(document);
}

static void ten_thousand_letters_make_a_raster_for_each_kind(void **state) {
  enum { LINES = 100, LETTERS = 100, KINDS = 26 };
  studio *in = *state;
  char *body = NULL;
  size_t size = 0;
  FILE *stream = open_memstream(&body, &size);
  assert_non_null(stream);
  uint64_t seed = 1;
  for (int line = 0; line < LINES; line++) {
    fprintf(stream, "<text x='%g' y='%g' font-size='3'>", line / 13.0, 3 + line * 1.13);
    for (int i = 0; i < LETTERS; i++)
      fputc('a' + (int)random_below(&seed, KINDS), stream);
    fputs("</text>", stream);
  }
  fclose(stream);
  static sheet page;
  draw_body(in, body, &page);
  assert_true(skr_context_stats(in->context)->placed_keys >= (uint64_t)LINES * LETTERS);
  assert_int_equal(skr_context_stats(in->context)->rasters, KINDS);
  free(body);
}

int run_scene_tests(void) {
  const struct CMUnitTest tests[] = {
      STUDIO_TEST(nodes_have_their_elements_and_characters),
      STUDIO_TEST(ten_thousand_letters_make_a_raster_for_each_kind),
  };
  return cmocka_run_group_tests_name("scene", tests, NULL, NULL);
}
