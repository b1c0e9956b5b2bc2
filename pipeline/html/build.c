// Makes the tree of boxes from the elements of a foreignObject.
//
// Inline content goes into an anonymous SKR_LINES_BOX, which is opened at its first character. A
// block ends that box, even from within an inline element, and the text after the block opens
// another. So an inline element may have a part in several such boxes, and its skr_inline is made
// only when a character needs it.
#include "html/box.h"

#include "svg/omissions.h"
#include "svg/text/text_builder.h"
#include "text/unicode.h"

#include <string.h>

enum { LEFT_SINGLE_QUOTE = 0x2018, LEFT_DOUBLE_QUOTE = 0x201C, WORD_JOINER = 0x2060 };

// A box whose children are being made.
typedef struct box_builder {
  skr_html *html;
  skr_box *box;
  skr_box *lines; // the SKR_LINES_BOX that text goes into now, or NULL
  skr_text_builder builder;
} box_builder;

// An element whose children are being visited: the container's own, or an inline element within it.
typedef struct open_element {
  struct open_element *outer; // NULL for the container's own
  const skr_node *node;
  const skr_style *style;
  const skr_style *decorators[3]; // as in skr_inline
  const skr_box *lines;           // the latest box in which it has a skr_inline
  skr_char_info info;             // for its characters in that box
  double number;                  // of the next list item
} open_element;

// Text decorations propagate from `outer`, which may be NULL.
static open_element enter_element(const open_element *outer, const skr_node *node,
                                  const skr_style *style) {
  open_element inner = {.node = node, .style = style, .number = 1};
  for (size_t i = 0; i < SKR_COUNT_OF(inner.decorators); i++) {
    inner.decorators[i] = outer ? outer->decorators[i] : NULL;
    if (style->box->decoration_lines >> i & 1)
      inner.decorators[i] = style;
  }
  return inner;
}

// Makes a box like `model`, as the last child of `parent`. That may be NULL.
static skr_status add_box(skr_html *html, skr_box *parent, skr_box model, skr_box **added) {
  SKR_TRY(skr_svg_charge(html->svg, SKR_BOX_COST));
  skr_box *box = *added = skr_html_alloc(html, 1, sizeof *box);
  if (!box)
    return skr_memory_failure(html->svg->env);
  *box = model;
  box->parent = parent;
  if (parent) {
    *(parent->last_child ? &parent->last_child->next : &parent->first_child) = box;
    parent->last_child = box;
  }
  return SKR_OK;
}

// ---- Inline content

static skr_status open_lines(box_builder *container) {
  skr_html *html = container->html;
  SKR_TRY(skr_svg_ensure_text(html->svg, html->item->node));
  skr_lines *lines = skr_html_alloc(html, 1, sizeof *lines);
  if (!lines)
    return skr_memory_failure(html->svg->env);
  lines->previous = html->last_lines;
  html->last_lines = lines;
  container->builder = (skr_text_builder){
      .svg = html->svg, .buffer = &lines->buffer, .total = &html->characters, .breaks_lines = true};
  return add_box(html, container->box,
                 (skr_box){.style = container->box->style, .kind = SKR_LINES_BOX, .lines = lines},
                 &container->lines);
}

static skr_status close_lines(box_builder *container) {
  skr_box *box = container->lines;
  if (!box)
    return SKR_OK;
  container->lines = NULL;
  skr_text_builder_end_line(&container->builder);
  return skr_shape_lines(container->html, box);
}

// Makes sure that a box of lines is open, and that the element and its inline ancestors have their
// skr_inline in it.
static skr_status open_inline(box_builder *container, open_element *current) {
  if (!container->lines)
    SKR_TRY(open_lines(container));
  if (current->lines == container->lines)
    return SKR_OK;
  skr_svg *svg = container->html->svg;
  skr_lines *lines = container->lines->lines;
  skr_inline added = {.style = current->style, .opacity = 1};
  if (current->outer) {
    SKR_TRY(open_inline(container, current->outer));
    added.parent = current->outer->info.owner;
    added.embedding = lines->inlines.items[added.parent].embedding;
    added.opacity = lines->inlines.items[added.parent].opacity * current->style->opacity;
    const skr_point outer = lines->inlines.items[added.parent].offset;
    const skr_point own = skr_relative_offset(current->style->box, (skr_layout_size){0, 0});
    added.offset = (skr_point){outer.x + own.x, outer.y + own.y};
    SKR_TRY(skr_text_builder_embed(&container->builder, current->style, &added.embedding));
  }
  memcpy(added.decorators, current->decorators, sizeof added.decorators);
  SKR_TRY(skr_svg_charge(svg, SKR_INLINE_COST));
  SKR_TRY(skr_svg_ensure_text(svg, current->node));
  SKR_TRY(skr_svg_run_style(svg, current->style->text, &container->html->item->scope,
                            SKR_GLYPHS_ALONG_LINE, &added.run_style));
  current->lines = container->lines;
  current->info = (skr_char_info){.style = added.run_style,
                                  .owner = lines->inlines.count,
                                  .embedding = added.embedding,
                                  .source_line = current->node->line,
                                  .direction = skr_style_direction(container->box->style)};
  return skr_array_push(svg->env, &lines->inlines, added);
}

// White space between blocks opens no box of lines, unless it is preserved.
static skr_status add_text(box_builder *container, open_element *current, const char *text) {
  const bool keeps_white_space = current->style->text->white_space != SKR_SPACES_COLLAPSE &&
                                 container->box->kind == SKR_BLOCK_BOX;
  if (!container->lines && !keeps_white_space && !*skr_skip_blanks(text))
    return skr_svg_charge(container->html->svg, strlen(text));
  SKR_TRY(open_inline(container, current));
  return skr_text_builder_add(&container->builder, text, current->style->text, current->info);
}

static skr_status add_break(box_builder *container, open_element *current) {
  SKR_TRY(open_inline(container, current));
  skr_text_builder_end_line(&container->builder);
  return skr_text_builder_add_verbatim(&container->builder, '\n', current->info);
}

// ---- Boxes

static skr_status add_children(box_builder *container, open_element *current,
                               const skr_node *element);

static skr_status add_marker(skr_html *html, skr_box *item, double number) {
  if (item->style->text->list_style == SKR_LIST_NONE)
    return SKR_OK;
  char text[SKR_MARKER_SIZE];
  skr_marker_text(item, number, text);
  SKR_TRY(add_box(html, NULL, (skr_box){.style = item->style}, &item->marker));
  box_builder container = {.html = html, .box = item->marker};
  SKR_TRY(add_text(&container, &(open_element){.node = item->node, .style = item->style}, text));
  return close_lines(&container);
}

static void read_specified_size(const skr_html *html, skr_box *box) {
  const skr_tag tag = box->node->tag;
  const skr_geometry_style *geometry = box->style->geometry;
  const bool has_attributes = box->kind == SKR_REPLACED_BOX || tag == SKR_TAG_HTML_TABLE ||
                              tag == SKR_TAG_HTML_TR || tag == SKR_TAG_HTML_TD ||
                              tag == SKR_TAG_HTML_TH || tag == SKR_TAG_HTML_HR;
  for (skr_axis axis = SKR_AXIS_X; axis <= SKR_AXIS_Y; axis++) {
    const skr_length *styled = axis == SKR_AXIS_X ? geometry->width : geometry->height;
    const skr_attr name = axis == SKR_AXIS_X ? SKR_ATTR_WIDTH : SKR_ATTR_HEIGHT;
    box->specified[axis] = styled ? *styled : SKR_AUTO;
    if (!styled && has_attributes)
      skr_parse_length(html->svg->dom.styler, box->style, skr_svg_get(html->svg, box->node, name),
                       &box->specified[axis]);
  }
}

// Makes the children of a box from those of `element`. `around` passes on its text decorations, and
// may be NULL.
static skr_status fill_box(skr_html *html, skr_box *box, const open_element *around,
                           const skr_node *element) {
  if (box->node)
    read_specified_size(html, box);
  if (box->kind == SKR_REPLACED_BOX)
    return skr_load_replaced(html, box);
  box_builder container = {.html = html, .box = box};
  open_element own = enter_element(around, element, box->style);
  if (element->tag == SKR_TAG_HTML_OL)
    skr_parse_number(skr_node_get(element, SKR_ATTR_START), &own.number);
  SKR_TRY(add_children(&container, &own, element));
  SKR_TRY(close_lines(&container));
  if (box->style->display == SKR_DISPLAY_GRID && box->first_child != box->last_child)
    skr_tree_warn(html->svg->tree, element, "a grid in a foreignObject is laid out as one column");
  return box->kind == SKR_TABLE_BOX ? skr_prepare_table(html, box) : SKR_OK;
}

static skr_box_kind kind_of(const box_builder *container, const skr_node *node,
                            skr_display display) {
  if (node->tag == SKR_TAG_HTML_IMG || node->tag == SKR_TAG_SVG)
    return SKR_REPLACED_BOX;
  if (display == SKR_DISPLAY_FLEX || display == SKR_DISPLAY_INLINE_FLEX ||
      display == SKR_DISPLAY_GRID)
    return SKR_FLEX_BOX;
  if (display == SKR_DISPLAY_TABLE || display == SKR_DISPLAY_INLINE_TABLE)
    return SKR_TABLE_BOX;
  return display == SKR_DISPLAY_TABLE_ROW && container->box->kind == SKR_TABLE_BOX ? SKR_ROW_BOX
                                                                                   : SKR_BLOCK_BOX;
}

// An atomic inline, such as an image or an inline block, is one placeholder character in the text,
// and a child box.
static skr_status add_atomic_inline(box_builder *container, open_element *outer, skr_box model) {
  open_element own = {.outer = outer, .node = model.node, .style = model.style};
  skr_box *box;
  SKR_TRY(open_inline(container, &own));
  SKR_TRY(skr_text_builder_add_verbatim(&container->builder, SKR_OBJECT_CHARACTER, own.info));
  SKR_TRY(add_box(container->html, container->lines, model, &box));
  container->lines->lines->inlines.items[own.info.owner].atomic = box;
  return fill_box(container->html, box, NULL, box->node);
}

static skr_status add_block(box_builder *container, open_element *outer, skr_box model) {
  const bool absolute = skr_box_is_absolute(&model);
  skr_box *box, *parent = container->box;
  if (!absolute)
    SKR_TRY(close_lines(container));
  else if (parent->kind == SKR_TABLE_BOX ||
           parent->kind == SKR_ROW_BOX) // it needs an anonymous cell
    SKR_TRY(add_box(container->html, container->box, (skr_box){.style = container->box->style},
                    &parent));
  SKR_TRY(add_box(container->html, parent, model, &box));
  if (outer->style->display == SKR_DISPLAY_TABLE_ROW_GROUP)
    box->row_group = outer->style;
  if (model.style->display == SKR_DISPLAY_LIST_ITEM)
    SKR_TRY(add_marker(container->html, box, outer->number++));
  return fill_box(container->html, box, absolute ? NULL : outer, box->node);
}

static skr_status add_character(box_builder *container, open_element *current, uint32_t c) {
  SKR_TRY(open_inline(container, current));
  return skr_text_builder_add_verbatim(&container->builder, c, current->info);
}

static skr_status add_inline(box_builder *container, open_element *outer, const skr_node *node,
                             const skr_style *style) {
  open_element own = enter_element(outer, node, style);
  own.outer = outer;
  skr_html_warn_of_inline_effects(container->html->svg, node, style);
  if (node->tag == SKR_TAG_HTML_WBR)
    return add_character(container, &own, SKR_ZERO_WIDTH_SPACE);
  if (!node->first_child &&
      skr_inline_side(style->box, SKR_LEFT) + skr_inline_side(style->box, SKR_RIGHT) != 0)
    return add_character(container, &own, WORD_JOINER); // so that its padding and border take room
  if (node->tag != SKR_TAG_HTML_Q)
    return add_children(container, &own, node);
  const uint32_t left_quote =
      container->html->quote_depth++ ? LEFT_SINGLE_QUOTE : LEFT_DOUBLE_QUOTE;
  SKR_TRY(add_character(container, &own, left_quote));
  SKR_TRY(add_children(container, &own, node));
  container->html->quote_depth--;
  return add_character(container, &own, left_quote + 1); // the right one follows it in Unicode
}

// An element with display: contents has no box, so only its inherited properties count.
static skr_status add_contents(box_builder *container, open_element *outer, const skr_node *node,
                               const skr_style *style) {
  skr_style *boxless = skr_html_alloc(container->html, 1, sizeof *boxless);
  if (!boxless)
    return skr_memory_failure(container->html->svg->env);
  *boxless = *style;
  boxless->box = &skr_anonymous_box_style;
  boxless->opacity = 1;
  return add_inline(container, outer, node, boxless);
}

// Decides whether an element is inline, an atomic inline or a block. Flex items and absolute boxes
// are always blocks. A row group has no box, so its rows become children of the table.
static skr_status add_styled(box_builder *container, open_element *outer, const skr_node *node,
                             const skr_style *style) {
  const skr_display display = style->display;
  const skr_box model = {.node = node, .style = style, .kind = kind_of(container, node, display)};
  const bool in_flow = container->box->kind != SKR_FLEX_BOX && !skr_box_is_absolute(&model);
  const bool is_inline = in_flow && display == SKR_DISPLAY_INLINE;
  if (node->tag == SKR_TAG_HTML_BR)
    return add_break(container, outer);
  if (display == SKR_DISPLAY_CONTENTS)
    return model.kind == SKR_REPLACED_BOX ? SKR_OK : add_contents(container, outer, node, style);
  if (model.kind != SKR_REPLACED_BOX && (is_inline || display == SKR_DISPLAY_TABLE_ROW_GROUP))
    return add_inline(container, outer, node, style);
  const bool is_atomic = display == SKR_DISPLAY_INLINE_BLOCK ||
                         display == SKR_DISPLAY_INLINE_FLEX || display == SKR_DISPLAY_INLINE_TABLE;
  return (is_inline || (in_flow && is_atomic) ? add_atomic_inline : add_block)(container, outer,
                                                                               model);
}

static skr_status add_element(box_builder *container, open_element *outer, const skr_node *node) {
  skr_svg *svg = container->html->svg;
  const skr_style *style = skr_style_of(container->html->item->scope.styles, node);
  SKR_TRY(skr_svg_charge(svg, 1));
  if (!style && (skr_node_is_html(node) || node->tag == SKR_TAG_SVG)) // it is not displayed
    return SKR_OK;
  if (skr_html_is_undrawable(node)) {
    skr_tree_warn(svg->tree, node, "<%.60s> in a foreignObject is not drawn%s", skr_node_name(node),
                  node->tag >= SKR_TAG_NO_NAMESPACE && node->tag <= SKR_TAG_UNKNOWN
                      ? ": it is not in XHTML's namespace"
                      : "");
    return SKR_OK;
  }
  if (!style) {
    skr_svg_warn_of_misplaced(svg, node);
    return SKR_OK;
  }
  skr_html_warn_of_unsupported(svg, node, style);
  SKR_TRY(skr_check_limit(svg->env, SKR_LIMIT_DEPTH, ++svg->usage.depth));
  return skr_svg_ascend(svg, add_styled(container, outer, node, style));
}

static skr_status add_children(box_builder *container, open_element *current,
                               const skr_node *element) {
  for (const skr_node *node = element->first_child; node; node = node->next)
    SKR_TRY(node->tag == SKR_TAG_CHARACTERS
                ? add_text(container, current, skr_node_text(node)->value)
                : add_element(container, current, node));
  return SKR_OK;
}

// The text decorations that the SVG groups around a foreignObject set. Asking needs the text state,
// which a foreignObject without text must not start.
static skr_status find_outer_decorations(skr_svg *svg, const skr_node *top, unsigned *lines) {
  for (const skr_node *node = top; node; node = skr_node_following(node, top)) {
    SKR_TRY(skr_svg_charge(svg, 1));
    if (node->tag == SKR_TAG_CHARACTERS && *skr_skip_blanks(skr_node_text(node)->value)) {
      SKR_TRY(skr_svg_ensure_text(svg, top));
      return skr_add_outer_decorations(svg, top->parent, lines);
    }
  }
  return SKR_OK;
}

skr_status skr_build_boxes(skr_html *html, skr_box **root) {
  const skr_item *item = html->item;
  unsigned lines = 0;
  open_element around = {0};
  SKR_TRY(find_outer_decorations(html->svg, item->node, &lines));
  for (size_t i = 0; i < SKR_COUNT_OF(around.decorators); i++)
    around.decorators[i] = lines >> i & 1 ? item->style : NULL;
  SKR_TRY(add_box(html, NULL, (skr_box){.style = item->style}, root));
  return fill_box(html, *root, &around, item->node);
}
