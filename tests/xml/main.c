#include "suites.h"

#include "support/tree_text.h"

#include <stdlib.h>
#include <string.h>

void assert_tree_of_bytes(parsing *p, const void *bytes, size_t size, const char *expected) {
  skr_tree *tree = NULL;
  if (parse_copy(&p->env, bytes, size, NULL, &tree) != SKR_OK)
    fail_msg("%s, where %s was expected", p->env.message, expected);
  char *text = tree_text(tree, false);
  assert_string_equal(text, expected);
  free(text);
  skr_tree_destroy(tree);
}

void assert_tree(parsing *p, const char *xml, const char *expected) {
  assert_tree_of_bytes(p, xml, strlen(xml), expected);
}

skr_position assert_refused(parsing *p, const void *bytes, size_t size, skr_status status,
                            const char *words) {
  skr_tree *tree = NULL;
  skr_position where;
  assert_int_equal(parse_copy(&p->env, bytes, size, &where, &tree), status);
  assert_null(tree);
  assert_mentions(p->env.message, words);
  return where;
}

int main(void) {
  return run_tree_tests() + run_segment_tests() + run_saved_file_tests() + run_refusal_tests() != 0;
}
