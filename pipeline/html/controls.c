// The insides of form controls at rest: the text that each shows, and its size by default. Their
// boxes and fonts come from svg/style/controls.c, and their look from paint_widgets.c.
#include "html/build.h"

#include "base/utf8.h"
#include "html/layout.h"
#include "text/unicode.h"

#include <string.h>
#include <strings.h>

enum { BULLET = 0x2022 };

// In pixels, as Chromium has them.
enum { TOGGLE_SIZE = 13, SCROLL_BAR_WIDTH = 15, MENU_ARROW_WIDTH = 16, MENU_PADDING = 4 };

static double count_of(const skr_html *html, const skr_node *node, const char *name,
                       double otherwise) {
  double count = 0;
  skr_parse_number(skr_html_attribute(html, node, name), &count);
  return count >= 1 ? skr_min(floor(count), 1e6) : otherwise;
}

static void fix_width(skr_box *box, double width) {
  box->intrinsic = (skr_widths){width, width};
  box->measured = true;
}

// A number of a font's table that is 16 bits long, in ems.
static double table_value(const skr_font *font, hb_tag_t table, unsigned offset) {
  hb_face_t *face = hb_font_get_face(font->hb_font);
  hb_blob_t *blob = hb_face_reference_table(face, table);
  unsigned size = 0;
  const uint8_t *bytes = (const uint8_t *)hb_blob_get_data(blob, &size);
  const int value = size >= offset + 2 ? (int16_t)(bytes[offset] << 8 | bytes[offset + 1]) : 0;
  hb_blob_destroy(blob);
  return (double)value / hb_face_get_upem(face);
}

// A field is as wide as so many average characters. In one with a single line, the last of them
// counts as the font's widest.
static double field_width(const skr_run_style *style, double characters, bool single_line) {
  enum { AVERAGE_WIDTH = 2, X_MIN = 36, X_MAX = 40 }; // offsets in OS/2, and in head
  const hb_tag_t head = HB_TAG('h', 'e', 'a', 'd');
  if (!style->font)
    return 0;
  const double size = skr_font_size(style, style->font);
  const double stated = table_value(style->font, HB_TAG('O', 'S', '/', '2'), AVERAGE_WIDTH);
  const double exact = (stated > 0 ? stated : 0.5) * size, average = skr_max(exact, round(exact));
  const double widest =
      round((table_value(style->font, head, X_MAX) - table_value(style->font, head, X_MIN)) * size);
  return ceil(average * characters + (single_line ? skr_max(widest - average, 0) : 0));
}

static skr_status add_placeholder(skr_box_builder *container, skr_open_parent *own) {
  skr_html *html = container->html;
  const char *text = skr_html_attribute(html, own->node, "placeholder");
  skr_open_parent hint = {.outer = own, .node = own->node};
  if (!text)
    return SKR_OK;
  SKR_TRY(skr_styler_compute_pseudo(html->svg->dom.styler, own->style, own->node,
                                    SKR_PSEUDO_PLACEHOLDER, &hint.style));
  if (!hint.style) {
    skr_style *grey = skr_inherited_style(html, own->style);
    if (!grey)
      return skr_memory_failure(html->svg->env);
    grey->color = (skr_color){0.459F, 0.459F, 0.459F, 1};
    hint.style = grey;
  }
  return skr_add_text(container, &hint, text);
}

// An empty field still has a line.
static skr_status add_value(skr_box_builder *container, skr_open_parent *own, const char *value) {
  const char *type = skr_node_get(own->node, SKR_ATTR_TYPE);
  SKR_TRY(skr_add_character(container, own, SKR_ZERO_WIDTH_SPACE));
  if (!value || !*value)
    return add_placeholder(container, own);
  if (!type || strcasecmp(type, "password") != 0)
    return skr_add_text(container, own, value);
  SKR_TRY(skr_svg_charge(container->html->svg, strlen(value) * SKR_CHARACTER_COST));
  while (skr_utf8_next(&value))
    SKR_TRY(skr_add_character(container, own, BULLET));
  return SKR_OK;
}

static const char *text_in(const skr_node *element) {
  const skr_node *child = element->first_child;
  return child && child->tag == SKR_TAG_CHARACTERS ? skr_node_text(child)->value : "";
}

static skr_status fill_field(skr_box_builder *container, skr_open_parent *own) {
  skr_box *box = container->box;
  const bool single_line = box->widget == SKR_WIDGET_FIELD;
  SKR_TRY(add_value(container, own,
                    single_line ? skr_node_get(own->node, SKR_ATTR_VALUE) : text_in(own->node)));
  const double characters = count_of(container->html, own->node, single_line ? "size" : "cols", 20);
  fix_width(box, field_width(own->info.style, characters, single_line) +
                     (single_line ? 0 : SCROLL_BAR_WIDTH));
  SKR_TRY(skr_close_lines(container));
  if (!single_line && box->specified[SKR_AXIS_Y].kind == SKR_LENGTH_AUTO) {
    const skr_inline *line = box->first_child->lines->inlines.items;
    skr_resolve_edges(box, (skr_layout_size){NAN, NAN});
    box->specified[SKR_AXIS_Y] =
        SKR_PIXELS(count_of(container->html, own->node, "rows", 2) * (line->above + line->below) +
                   (box->own->border_box ? skr_both_sides(box->edge, SKR_AXIS_Y) : 0));
  }
  return SKR_OK;
}

// Each option is shaped, since the menu is as wide as the widest. Only the selected one is kept.
static skr_status fill_menu(skr_box_builder *container, skr_open_parent *own) {
  skr_box *box = container->box, *shown = NULL;
  double widest = 0;
  for (const skr_node *node = own->node; node; node = skr_node_following(node, own->node)) {
    SKR_TRY(skr_svg_charge(container->html->svg, 1));
    if (node->tag != SKR_TAG_HTML_UNKNOWN || strcmp(skr_node_name(node), "option") != 0)
      continue;
    SKR_TRY(skr_add_text(container, own, text_in(node)));
    SKR_TRY(skr_add_character(container, own, SKR_ZERO_WIDTH_SPACE));
    SKR_TRY(skr_close_lines(container));
    widest = skr_max(widest, skr_content_widths(box->last_child).max_content);
    if (!shown || skr_html_attribute(container->html, node, "selected"))
      shown = box->last_child;
    box->first_child = box->last_child = NULL;
  }
  box->first_child = box->last_child = shown;
  fix_width(box, ceil(widest) + MENU_PADDING + MENU_ARROW_WIDTH);
  if (!shown)
    return skr_add_character(container, own, SKR_ZERO_WIDTH_SPACE);
  // The text has padding of its own, whatever the element's is.
  static const skr_box_style padded = {
      .margin = {{.pixels = 1},
                 {.pixels = MENU_ARROW_WIDTH},
                 {.pixels = 1},
                 {.pixels = MENU_PADDING}},
      .min_size = {{.kind = SKR_LENGTH_AUTO}, {.kind = SKR_LENGTH_AUTO}},
      .max_size = {{.kind = SKR_LENGTH_AUTO}, {.kind = SKR_LENGTH_AUTO}},
      .z_index = NAN};
  shown->own = &padded;
  return SKR_OK;
}

skr_status skr_fill_control(skr_box_builder *container, skr_open_parent *own) {
  const skr_widget widget = container->box->widget;
  if (widget == SKR_WIDGET_FIELD || widget == SKR_WIDGET_TEXT_AREA)
    return fill_field(container, own);
  if (widget == SKR_WIDGET_MENU)
    return fill_menu(container, own);
  if (widget != SKR_WIDGET_BUTTON) {
    skr_length *specified = container->box->specified;
    for (skr_axis axis = SKR_AXIS_X; axis <= SKR_AXIS_Y; axis++)
      if (specified[axis].kind == SKR_LENGTH_AUTO && !own->style->box->no_appearance)
        specified[axis] = SKR_PIXELS(TOGGLE_SIZE);
    return SKR_OK;
  }
  const char *value = skr_node_get(own->node, SKR_ATTR_VALUE);
  const char *type = skr_node_get(own->node, SKR_ATTR_TYPE);
  if (!value)
    value = strcasecmp(type, "submit") == 0  ? "Submit"
            : strcasecmp(type, "reset") == 0 ? "Reset"
                                             : "";
  SKR_TRY(skr_add_character(container, own, SKR_ZERO_WIDTH_SPACE));
  return skr_add_text(container, own, value);
}
