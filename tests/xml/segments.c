// A document that threads read in segments gives the tree that one thread makes of it.
#include "suites.h"

#include "support/tree_text.h"
#include "xml/edit.h"
#include "xml/readers.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Whole items, of which some make a segment's guess wrong.
static const char *const items[] = {
    "<rect x=\"1\" y='2'/>",
    "\n  <use l:href=\"#a\" id=\"a\"/>\r\n",
    "<path id=\"b\" data-one=\"1\" d=\"M0 0\nh1\"></path>",
    "<odd data-two=\"2\" systemLanguage=\"en\"/>",
    "<style>a{}</style>",
    "<title> t </title>",
    "<p:g/>",
    "loose &amp; text",
    "<![CDATA[x]]>",
    "<!-- <g/> </g> -->",
    "<?note <g> ?>",
    "<?note <g xmlns='urn:other'><?note ?>",
    " ",
};

static const char *const containers[][2] = {
    {"<g>", "</g>"},
    {"<g\nid=\"c\">", "</g\n>"},
    {"<a class=\"d\">", "</a>"},
    {"<svg xmlns:l=\"http://www.w3.org/1999/xlink\">", "</svg>"},
    {"<text x=\"3\">", "</text>"},
    {"<metadata>", "</metadata>"},
    {"<svg xmlns:p=\"http://www.w3.org/2000/svg\">", "</svg>"},
    {"<foreignObject xmlns:l=\"urn:other\">", "</foreignObject>"},
};

// In half of the documents the first few of each list are all that there is, so runs get long.
static void write_content(FILE *out, uint64_t *seed, int levels, bool plain) {
  for (uint32_t count = random_below(seed, 7); count > 0; count--) {
    if (!levels || random_below(seed, 3)) {
      fputs(items[random_below(seed, plain ? 7 : SKR_COUNT_OF(items))], out);
      continue;
    }
    const char *const *tags = containers[random_below(seed, plain ? 4 : SKR_COUNT_OF(containers))];
    fputs(tags[0], out);
    write_content(out, seed, levels - 1, plain);
    fputs(tags[1], out);
  }
}

static char *random_document(uint64_t *seed, size_t *size) {
  char *xml = NULL;
  FILE *out = open_memstream(&xml, size);
  assert_non_null(out);
  fputs(random_below(seed, 4) ? "<svg xmlns=\"http://www.w3.org/2000/svg\"" : "<svg", out);
  fputs(" xmlns:l=\"http://www.w3.org/1999/xlink\">", out);
  write_content(out, seed, 4, random_below(seed, 2));
  fputs("</svg>\n", out);
  fclose(out);
  return xml;
}

// Also what tree_text() leaves out.
static void describe_tree(FILE *out, const skr_tree *tree) {
  char *text = tree_text(tree, true);
  fprintf(out, "%s %u %d\n", text, tree->node_count, tree->has_conditions);
  free(text);
  for (const skr_node *node = tree->root; node; node = skr_node_following(node, tree->root)) {
    fprintf(out, "%u #%u in %u, line %u, one of %u:", node->index, node->number,
            node->parent ? node->parent->index : 0, node->line, tree->tag_counts[node->tag]);
    for (uint32_t i = 0; i < node->attribute_count; i++) {
      const char *name = skr_tree_attribute_name(tree, node->attributes[i].name);
      fprintf(out, " %s", name ? name : "-");
    }
    const char *id = skr_node_get(node, SKR_ATTR_ID);
    fprintf(out, " %u\n", id ? skr_tree_find(tree, id, strlen(id))->index : 0);
  }
  for (size_t i = 0; i < tree->sheets.count; i++)
    fprintf(out, "sheet %u\n", tree->sheets.items[i]->index);
}

// Only the writer shows where the comments are.
static void write_tree(FILE *out, const skr_tree *tree) {
  skr_text_array written = {0};
  assert_ok(skr_tree_write(tree, SKR_WRITE_COPY, &written));
  fputs(written.items, out);
  skr_free(written.items);
}

// NULL if the quick reader gives up, which must leave the text as it was.
static char *read_and_describe(parsing *p, const char *xml, size_t size, bool keeps_all,
                               size_t segment_bytes, skr_status *status) {
  const skr_xml_source source = {.text = skr_duplicate(&p->env, xml, size), .size = size};
  skr_builder builder;
  assert_non_null(source.text);
  assert_ok(skr_builder_init(&p->env, &builder));
  builder.keeps_all = keeps_all;
  char *text = NULL;
  *status = skr_xml_read_quickly(&builder, &source, segment_bytes);
  if (*status == SKR_OK) {
    size_t length = 0;
    FILE *out = open_memstream(&text, &length);
    assert_non_null(out);
    describe_tree(out, builder.tree);
    if (keeps_all)
      write_tree(out, builder.tree);
    fclose(out);
  } else {
    assert_memory_equal(source.text, xml, size);
  }
  skr_builder_free(&builder);
  skr_free(source.text);
  return text;
}

// Every third document is damaged, and every eighth is held to low limits.
static void segments_change_nothing(void **state) {
  static const char letters[] = "<>\"'/!-&a \0";
  parsing *p = *state;
  p->env.threads = 3;
  uint64_t seed = 1;
  int whole = 0, refused = 0;
  for (int round = 0; round < 3000; round++) {
    size_t size = 0;
    char *xml = random_document(&seed, &size);
    const bool damaged = round % 3 == 0, keeps_all = round % 5 == 0;
    if (damaged)
      xml[random_below(&seed, (uint32_t)size)] = letters[random_below(&seed, sizeof letters)];
    p->env.limits[SKR_LIMIT_DEPTH] = round % 16 == 7 ? 4 : 100;
    p->env.limits[SKR_LIMIT_ELEMENTS] = round % 16 == 15 ? 20 : 100000;
    skr_status expected = SKR_OK, status = SKR_OK;
    char *alone = read_and_describe(p, xml, size, keeps_all, 0, &expected);
    char *shared =
        read_and_describe(p, xml, size, keeps_all, 1 + random_below(&seed, 300), &status);
    // Damage may put quotes in a comment, and a segment that begins there leaves the rest to expat.
    if (!damaged || status != SKR_ERROR_INPUT)
      assert_int_equal(status, expected);
    if (shared && strcmp(alone, shared) != 0)
      fail_msg("%s\ngives %s\nand %s", xml, alone, shared);
    whole += shared != NULL;
    refused += shared == NULL;
    free(alone);
    free(shared);
    free(xml);
  }
  assert_true(whole > 2000 && refused > 500);
}

static void a_long_comment_may_hold_elements(void **state) {
  parsing *p = *state;
  p->env.threads = 2;
  char *xml =
      repeated("<svg><!--", "<rect id=\"r$\" width=\"1\"/>", 30000, "--><g id=\"a\"/></svg>");
  assert_tree(p, xml, "svg(g[id=a])");
  free(xml);
}

// All of its nodes would take 48 MB.
static void the_limit_on_elements_stops_reading_ahead(void **state) {
  parsing *p = *state;
  p->env.threads = 2;
  p->env.limits[SKR_LIMIT_ELEMENTS] = 40000;
  char *xml = repeated("<svg>", "<g/>", 1000000, "</svg>");
  assert_refused(p, xml, strlen(xml), SKR_ERROR_LIMIT, "elements");
  assert_true(p->env.account->peak < 16 << 20);
  free(xml);
}

// A failure while reading ahead only leaves more to read in order.
static void no_failed_allocation_loses_an_element(void **state) {
  parsing *p = *state;
  char *xml = repeated("<svg>", "<g id=\"g$\"><odd data-a=\"&lt;\"/><style/></g>", 12, "</svg>");
  skr_status status = SKR_OK;
  const size_t before = p->env.account->allocations;
  p->env.threads = 1;
  char *expected = read_and_describe(p, xml, strlen(xml), false, 100, &status);
  assert_non_null(expected);
  const size_t count = p->env.account->allocations - before;
  int survived = 0;
  for (size_t failing = 4; failing <= count; failing++) { // the first three are the test's own
    p->env.account->fail_at = p->env.account->allocations + failing;
    char *text = read_and_describe(p, xml, strlen(xml), false, 100, &status);
    if (text)
      assert_string_equal(text, expected);
    else
      assert_int_equal(status, SKR_ERROR_MEMORY);
    survived += text != NULL;
    free(text);
  }
  assert_true(survived > 0);
  free(expected);
  free(xml);
}

int run_segment_tests(void) {
  const struct CMUnitTest tests[] = {
      PARSING_TEST(segments_change_nothing),
      PARSING_TEST(a_long_comment_may_hold_elements),
      PARSING_TEST(the_limit_on_elements_stops_reading_ahead),
      PARSING_TEST(no_failed_allocation_loses_an_element),
  };
  return cmocka_run_group_tests_name("segments", tests, NULL, NULL);
}
