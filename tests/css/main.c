#include "suites.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

styled style_document(parsing *p, const char *sheet, const char *body,
                      const skr_styler_options *options) {
  char *xml = NULL;
  const int size = asprintf(&xml,
                            "<svg id='root' width='200' height='100'>"
                            "<style><![CDATA[%s]]></style>%s</svg>",
                            sheet, body);
  assert_true(size > 0);
  styled document = {0};
  assert_ok(skr_tree_parse(&p->env, xml, (size_t)size, NULL, &document.tree));
  free(xml);
  assert_ok(skr_styler_create(document.tree, options, &document.styler));
  return document;
}

void close_styled(styled *document) {
  skr_styler_destroy(document->styler);
  skr_tree_destroy(document->tree);
}

const skr_node *element_named(const styled *document, const char *id) {
  const skr_node *element = skr_tree_find(document->tree, id, strlen(id));
  assert_non_null(element);
  return element;
}

const skr_style *style_of(const styled *document, const char *id) {
  const skr_style *style = NULL;
  assert_ok(skr_style_in_place(document->styler, element_named(document, id), &style));
  return style;
}

uint32_t color_bytes(skr_color color) {
  return (uint32_t)(lroundf(color.r * 255) << 24 | lroundf(color.g * 255) << 16 |
                    lroundf(color.b * 255) << 8 | lroundf(color.a * 255));
}

int main(void) {
  return run_value_tests() + run_color_tests() + run_selector_tests() + run_cascade_tests() +
             run_property_tests() + run_scale_tests() !=
         0;
}
