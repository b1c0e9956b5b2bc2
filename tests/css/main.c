#include "suites.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

skr_status open_styled(parsing *p, const char *xml, const skr_styler_options *options,
                       styled *document) {
  *document = (styled){.dom = calloc(1, sizeof(skr_dom))};
  SKR_TRY(parse_copy(&p->env, xml, strlen(xml), NULL, &document->tree));
  document->dom->tree = document->tree;
  SKR_TRY(skr_dom_create_styler(document->dom, options));
  document->styler = document->dom->styler;
  return SKR_OK;
}

styled style_document(parsing *p, const char *sheet, const char *body,
                      const skr_styler_options *options) {
  char *xml = NULL;
  const int size = asprintf(&xml,
                            "<svg id='root' width='200' height='100'>"
                            "<style><![CDATA[%s]]></style>%s</svg>",
                            sheet, body);
  assert_true(size > 0);
  styled document;
  assert_ok(open_styled(p, xml, options, &document));
  free(xml);
  return document;
}

void close_styled(styled *document) {
  skr_styler_destroy(document->styler);
  skr_tree_destroy(document->tree);
  free(document->dom);
}

const skr_node *element_named(const styled *document, const char *id) {
  const skr_node *element = skr_tree_find(document->tree, id, strlen(id));
  assert_non_null(element);
  return element;
}

const skr_style *style_of_element(const styled *document, const skr_node *element) {
  const skr_style *style = element->parent ? style_of_element(document, element->parent) : NULL;
  assert_ok(skr_styler_compute(document->styler, style, element, NULL, &style));
  return style;
}

const skr_style *style_of(const styled *document, const char *id) {
  return style_of_element(document, element_named(document, id));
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
