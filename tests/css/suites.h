#pragma once

#include "support/parsing.h"

#include "svg/style/geometry.h"

// The styler points to `dom`, which so must not move.
typedef struct styled {
  skr_tree *tree;
  skr_dom *dom;
  skr_styler *styler;
} styled;

// Parses a whole document, and reads its sheets. Close it also if this fails.
skr_status open_styled(parsing *p, const char *xml, const skr_styler_options *options,
                       styled *document);

// A document of 200 by 100 with this sheet and these elements in its root. `options` may be NULL.
styled style_document(parsing *p, const char *sheet, const char *body,
                      const skr_styler_options *options);
void close_styled(styled *document);

const skr_node *element_named(const styled *document, const char *id);
const skr_style *style_of_element(const styled *document, const skr_node *element);
const skr_style *style_of(const styled *document, const char *id);

// As 0xRRGGBBAA.
uint32_t color_bytes(skr_color color);

int run_value_tests(void);
int run_color_tests(void);
int run_selector_tests(void);
int run_cascade_tests(void);
int run_property_tests(void);
int run_scale_tests(void);
