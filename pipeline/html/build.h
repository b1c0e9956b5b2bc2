// Makes the tree of boxes from the elements of a foreignObject.
//
//   build.c        elements and text
//   generated.c    ::before, ::after and ::marker, with counters.c
//   controls.c     what is inside form controls
//   math_text.c    the text of formulas
//   unsupported.c  warnings
#pragma once

#include "html/box.h"
#include "svg/text/text_builder.h"

// A box whose children are being made.
typedef struct skr_box_builder {
  skr_html *html;
  skr_box *box;
  skr_box *lines; // the SKR_LINES_BOX that text goes into now, or NULL
  skr_text_builder builder;
} skr_box_builder;

// An element whose children are being visited: the container's own, or an inline element within it.
typedef struct skr_open_parent {
  struct skr_open_parent *outer; // NULL for the container's own
  const skr_node *node;
  const skr_style *style;
  const skr_style *decorators[3]; // as in skr_inline
  const skr_box *lines;           // the latest box in which it has a skr_inline
  skr_char_info info;             // for its characters in that box
  bool is_marker;                 // its spaces are all kept, and do not break
} skr_open_parent;

// ---- build.c

skr_status skr_build_boxes(skr_html *html, skr_layout_size viewport, skr_box **root);

// Makes a box like `model`, as the last child of `parent`. That may be NULL.
skr_status skr_add_box(skr_html *html, skr_box *parent, skr_box model, skr_box **added);

// Adds an element, or a pseudo-element, as what its display makes it.
skr_status skr_add_styled(skr_box_builder *container, skr_open_parent *outer, const skr_node *node,
                          const skr_style *style);
// Adds a box that stands in the text like a character, without its content.
skr_status skr_add_atomic_inline(skr_box_builder *container, skr_open_parent *outer, skr_box model,
                                 skr_box **added);

// Text is collapsed and transformed as its style says, and a character is added as it is.
skr_status skr_add_text(skr_box_builder *container, skr_open_parent *current, const char *text);
skr_status skr_add_character(skr_box_builder *container, skr_open_parent *current, uint32_t c);
// Ends the box of lines that is open, if any.
skr_status skr_close_lines(skr_box_builder *container);

// A copy of a style that has only its inherited properties. NULL for lack of memory.
skr_style *skr_inherited_style(skr_html *html, const skr_style *style);

// ---- generated.c

// Whether the node stands for a pseudo-element. Its parent is the element.
bool skr_is_generated(const skr_node *node);
// Adds ::before or ::after, if the element has it.
skr_status skr_add_pseudo_element(skr_box_builder *container, skr_open_parent *current,
                                  skr_pseudo_element which);
// Adds what the property content of a pseudo-element lists.
skr_status skr_add_generated_content(skr_box_builder *container, skr_open_parent *current);
// Adds the marker of the list item that the container builds.
skr_status skr_add_marker(skr_box_builder *container, skr_open_parent *item);

// ---- counters.c. A counter lasts until the parent of the element that made it ends, which cuts
// html->counters back to what it was.

typedef struct skr_counter {
  const char *name;
  const skr_node *scope; // that parent
  double value;
  bool reversed; // list items count down
} skr_counter;

#define SKR_LIST_ITEM_COUNTER "list-item"

// Applies an element's counter-reset, -increment and -set, and those that lists imply.
skr_status skr_update_counters(skr_html *html, const skr_node *node, const skr_style *style);
// The innermost counter of a name, which is made if there is none. It is valid until the next call.
skr_status skr_find_counter(skr_html *html, const skr_node *node, const char *name,
                            skr_counter **counter);

enum { SKR_COUNTER_TEXT_SIZE = 32 }; // holds the longest Roman numeral or integer
void skr_spell_counter(double value, skr_list_style style, char text[SKR_COUNTER_TEXT_SIZE]);

// ---- controls.c

// Makes the inside of an input, a select or a textarea, and sets the size that it has by default.
skr_status skr_fill_control(skr_box_builder *container, skr_open_parent *own);

// ---- math_text.c

skr_status skr_add_math_text(skr_box_builder *container, skr_open_parent *token, const char *text);

// ---- unsupported.c

// Whether an element cannot be drawn at all, such as a video.
bool skr_html_is_undrawable(const skr_node *node);
void skr_html_warn_of_unsupported(skr_html *html, const skr_node *node, const skr_style *style);
// For an element that has no box of its own.
void skr_html_warn_of_inline_effects(skr_svg *svg, const skr_node *node, const skr_style *style);
