// Makes the tree of boxes. Inline content goes into anonymous boxes of lines, each begun at its
// first character; a block within an inline ends one such box, and what follows begins the next.
#include "html/box.h"

#include "svg/omissions.h"
#include "svg/text/typist.h"
#include "text/unicode.h"

#include <string.h>

enum { LEFT_SINGLE_QUOTE = 0x2018, LEFT_DOUBLE_QUOTE = 0x201C, WORD_JOINER = 0x2060 };

// A box whose children are being made.
typedef struct container {
  skr_label *label;
  skr_box *box;
  skr_box *lines; // the open box of lines, or NULL
  skr_typist typist;
} container;

// An element whose children are being visited: the container's own, or an inline within it.
typedef struct frame {
  struct frame *outer; // NULL for the container's own
  const skr_node *node;
  const skr_style *style;
  const skr_style *liners[3];
  const skr_box *lines; // the last that it has an inline in,
  skr_letter letter;    // and a letter of that inline
  double number;        // of the next list item
} frame;

static frame frame_within(const frame *outer, const skr_node *node, const skr_style *style) {
  frame inner = {.node = node, .style = style, .number = 1};
  for (size_t i = 0; i < SKR_COUNT_OF(inner.liners); i++) {
    inner.liners[i] = outer ? outer->liners[i] : NULL;
    if (style->box->decoration_lines >> i & 1)
      inner.liners[i] = style;
  }
  return inner;
}

// A box with no parent is not linked in.
static skr_status add_box(skr_label *label, skr_box *parent, skr_box model, skr_box **added) {
  SKR_TRY(skr_svg_charge(label->svg, SKR_BOX_COST));
  skr_box *box = *added = skr_label_keep(label, 1, sizeof *box);
  if (!box)
    return skr_memory_failure(label->svg->env);
  *box = model;
  box->parent = parent;
  if (parent) {
    *(parent->last_child ? &parent->last_child->next : &parent->first_child) = box;
    parent->last_child = box;
  }
  return SKR_OK;
}

// ---- Inline content

static skr_status open_lines(container *in) {
  skr_label *label = in->label;
  SKR_TRY(skr_svg_need_text(label->svg, label->item->node));
  skr_lines *lines = skr_label_keep(label, 1, sizeof *lines);
  if (!lines)
    return skr_memory_failure(label->svg->env);
  lines->previous = label->last_lines;
  label->last_lines = lines;
  in->typist = (skr_typist){.svg = label->svg,
                            .passage = &lines->passage,
                            .total = &label->characters,
                            .breaks_lines = true};
  return add_box(label, in->box,
                 (skr_box){.style = in->box->style, .kind = SKR_LINES_BOX, .lines = lines},
                 &in->lines);
}

static skr_status close_lines(container *in) {
  skr_box *box = in->lines;
  if (!box)
    return SKR_OK;
  in->lines = NULL;
  skr_end_line(&in->typist);
  return skr_shape_lines(in->label, box);
}

// Makes sure that an element and those around it have inlines in the open box of lines.
static skr_status open_inline(container *in, frame *of) {
  if (!in->lines)
    SKR_TRY(open_lines(in));
  if (of->lines == in->lines)
    return SKR_OK;
  skr_svg *svg = in->label->svg;
  skr_lines *lines = in->lines->lines;
  skr_inline added = {.style = of->style, .opacity = 1};
  if (of->outer) {
    SKR_TRY(open_inline(in, of->outer));
    added.parent = of->outer->letter.owner;
    added.embedding = lines->inlines.items[added.parent].embedding;
    added.opacity = lines->inlines.items[added.parent].opacity * of->style->opacity;
    const skr_point outer = lines->inlines.items[added.parent].offset;
    const skr_point own = skr_relative_offset(of->style->box, (skr_room){0, 0});
    added.offset = (skr_point){outer.x + own.x, outer.y + own.y};
    SKR_TRY(skr_type_embedding(&in->typist, of->style, &added.embedding));
  }
  memcpy(added.liners, of->liners, sizeof added.liners);
  SKR_TRY(skr_svg_charge(svg, SKR_INLINE_COST));
  SKR_TRY(skr_svg_need_text(svg, of->node));
  SKR_TRY(
      skr_svg_type(svg, of->style->text, &in->label->item->scope, SKR_STANCE_ALONG, &added.type));
  of->lines = in->lines;
  of->letter = (skr_letter){.type = added.type,
                            .owner = lines->inlines.count,
                            .embedding = added.embedding,
                            .line = of->node->line,
                            .direction = skr_style_direction(in->box->style)};
  return skr_array_push(svg->env, &lines->inlines, added);
}

static skr_status add_text(container *in, frame *of, const char *text) {
  const bool counts_blanks =
      of->style->text->blanks != SKR_BLANKS_COLLAPSE && in->box->kind == SKR_BLOCK_BOX;
  if (!in->lines && !counts_blanks && !*skr_skip_blanks(text))
    return skr_svg_charge(in->label->svg, strlen(text));
  SKR_TRY(open_inline(in, of));
  return skr_type_text(&in->typist, text, of->style->text, of->letter);
}

static skr_status add_break(container *in, frame *of) {
  SKR_TRY(open_inline(in, of));
  skr_end_line(&in->typist);
  return skr_type_character(&in->typist, '\n', of->letter);
}

// ---- Boxes

static skr_status add_children(container *in, frame *of, const skr_node *element);

static skr_status add_marker(skr_label *label, skr_box *item, double number) {
  if (item->style->text->list_style == SKR_LIST_NONE)
    return SKR_OK;
  char text[SKR_MARKER_SIZE];
  skr_spell_marker(item, number, text);
  SKR_TRY(add_box(label, NULL, (skr_box){.style = item->style}, &item->marker));
  container in = {.label = label, .box = item->marker};
  SKR_TRY(add_text(&in, &(frame){.node = item->node, .style = item->style}, text));
  return close_lines(&in);
}

static void read_stated_size(const skr_label *label, skr_box *box) {
  const skr_tag tag = box->node->tag;
  const skr_geometry_style *geometry = box->style->geometry;
  const bool has_attributes = box->kind == SKR_REPLACED_BOX || tag == SKR_TAG_HTML_TABLE ||
                              tag == SKR_TAG_HTML_TR || tag == SKR_TAG_HTML_TD ||
                              tag == SKR_TAG_HTML_TH || tag == SKR_TAG_HTML_HR;
  for (skr_axis axis = SKR_AXIS_X; axis <= SKR_AXIS_Y; axis++) {
    const skr_length *styled = axis == SKR_AXIS_X ? geometry->width : geometry->height;
    const skr_attr name = axis == SKR_AXIS_X ? SKR_ATTR_WIDTH : SKR_ATTR_HEIGHT;
    box->stated[axis] = styled ? *styled : SKR_AUTO;
    if (!styled && has_attributes)
      skr_parse_length(label->svg->dom.styler, box->style, skr_svg_get(label->svg, box->node, name),
                       &box->stated[axis]);
  }
}

// `around` passes on lines of decoration, and may be NULL.
static skr_status fill_box(skr_label *label, skr_box *box, const frame *around,
                           const skr_node *element) {
  if (box->node)
    read_stated_size(label, box);
  if (box->kind == SKR_REPLACED_BOX)
    return skr_load_replaced(label, box);
  container in = {.label = label, .box = box};
  frame own = frame_within(around, element, box->style);
  if (element->tag == SKR_TAG_HTML_OL)
    skr_parse_number(skr_node_get(element, SKR_ATTR_START), &own.number);
  SKR_TRY(add_children(&in, &own, element));
  SKR_TRY(close_lines(&in));
  if (box->style->display == SKR_DISPLAY_GRID && box->first_child != box->last_child)
    skr_tree_warn(label->svg->tree, element, "a grid in a foreignObject is laid out as one column");
  return box->kind == SKR_TABLE_BOX ? skr_prepare_table(label, box) : SKR_OK;
}

static skr_box_kind kind_of(const container *in, const skr_node *node, skr_display display) {
  if (node->tag == SKR_TAG_HTML_IMG || node->tag == SKR_TAG_SVG)
    return SKR_REPLACED_BOX;
  if (display == SKR_DISPLAY_FLEX || display == SKR_DISPLAY_INLINE_FLEX ||
      display == SKR_DISPLAY_GRID)
    return SKR_FLEX_BOX;
  if (display == SKR_DISPLAY_TABLE || display == SKR_DISPLAY_INLINE_TABLE)
    return SKR_TABLE_BOX;
  return display == SKR_DISPLAY_TABLE_ROW && in->box->kind == SKR_TABLE_BOX ? SKR_ROW_BOX
                                                                            : SKR_BLOCK_BOX;
}

static skr_status add_atom(container *in, frame *outer, skr_box model) {
  frame own = {.outer = outer, .node = model.node, .style = model.style};
  skr_box *box;
  SKR_TRY(open_inline(in, &own));
  SKR_TRY(skr_type_character(&in->typist, SKR_OBJECT_CHARACTER, own.letter));
  SKR_TRY(add_box(in->label, in->lines, model, &box));
  in->lines->lines->inlines.items[own.letter.owner].atom = box;
  return fill_box(in->label, box, NULL, box->node);
}

static skr_status add_block(container *in, frame *outer, skr_box model) {
  const bool absolute = skr_box_is_absolute(&model);
  skr_box *box, *parent = in->box;
  if (!absolute)
    SKR_TRY(close_lines(in));
  else if (parent->kind == SKR_TABLE_BOX || parent->kind == SKR_ROW_BOX) // it is no cell itself
    SKR_TRY(add_box(in->label, in->box, (skr_box){.style = in->box->style}, &parent));
  SKR_TRY(add_box(in->label, parent, model, &box));
  if (outer->style->display == SKR_DISPLAY_TABLE_ROW_GROUP)
    box->row_group = outer->style;
  if (model.style->display == SKR_DISPLAY_LIST_ITEM)
    SKR_TRY(add_marker(in->label, box, outer->number++));
  return fill_box(in->label, box, absolute ? NULL : outer, box->node);
}

static skr_status add_character(container *in, frame *of, uint32_t c) {
  SKR_TRY(open_inline(in, of));
  return skr_type_character(&in->typist, c, of->letter);
}

static skr_status add_inline(container *in, frame *outer, const skr_node *node,
                             const skr_style *style) {
  frame own = frame_within(outer, node, style);
  own.outer = outer;
  skr_html_warn_of_inline_effects(in->label->svg, node, style);
  if (node->tag == SKR_TAG_HTML_WBR)
    return add_character(in, &own, SKR_ZERO_WIDTH_SPACE);
  if (!node->first_child &&
      skr_inline_side(style->box, SKR_LEFT) + skr_inline_side(style->box, SKR_RIGHT) != 0)
    return add_character(in, &own, WORD_JOINER); // for its panel to stand around
  if (node->tag != SKR_TAG_HTML_Q)
    return add_children(in, &own, node);
  const uint32_t left_quote = in->label->quote_depth++ ? LEFT_SINGLE_QUOTE : LEFT_DOUBLE_QUOTE;
  SKR_TRY(add_character(in, &own, left_quote));
  SKR_TRY(add_children(in, &own, node));
  in->label->quote_depth--;
  return add_character(in, &own, left_quote + 1); // the right one follows it in Unicode
}

// An element with display: contents has no box, so only its inherited properties count.
static skr_status add_contents(container *in, frame *outer, const skr_node *node,
                               const skr_style *style) {
  skr_style *boxless = skr_label_keep(in->label, 1, sizeof *boxless);
  if (!boxless)
    return skr_memory_failure(in->label->svg->env);
  *boxless = *style;
  boxless->box = &skr_anonymous_box_style;
  boxless->opacity = 1;
  return add_inline(in, outer, node, boxless);
}

static skr_status add_styled(container *in, frame *outer, const skr_node *node,
                             const skr_style *style) {
  const skr_display display = style->display;
  const skr_box model = {.node = node, .style = style, .kind = kind_of(in, node, display)};
  const bool in_flow = in->box->kind != SKR_FLEX_BOX && !skr_box_is_absolute(&model);
  const bool is_inline = in_flow && display == SKR_DISPLAY_INLINE;
  if (node->tag == SKR_TAG_HTML_BR)
    return add_break(in, outer);
  if (display == SKR_DISPLAY_CONTENTS)
    return model.kind == SKR_REPLACED_BOX ? SKR_OK : add_contents(in, outer, node, style);
  if (model.kind != SKR_REPLACED_BOX && (is_inline || display == SKR_DISPLAY_TABLE_ROW_GROUP))
    return add_inline(in, outer, node, style);
  const bool is_atom = display == SKR_DISPLAY_INLINE_BLOCK || display == SKR_DISPLAY_INLINE_FLEX ||
                       display == SKR_DISPLAY_INLINE_TABLE;
  return (is_inline || (in_flow && is_atom) ? add_atom : add_block)(in, outer, model);
}

static skr_status add_element(container *in, frame *outer, const skr_node *node) {
  skr_svg *svg = in->label->svg;
  const skr_style *style = skr_style_of(in->label->item->scope.styles, node);
  SKR_TRY(skr_svg_charge(svg, 1));
  if (!style && (skr_node_is_html(node) || node->tag == SKR_TAG_SVG)) // it is not displayed
    return SKR_OK;
  if (skr_html_is_foreign(node)) {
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
  return skr_svg_ascend(svg, add_styled(in, outer, node, style));
}

static skr_status add_children(container *in, frame *of, const skr_node *element) {
  for (const skr_node *node = element->first_child; node; node = node->next)
    SKR_TRY(node->tag == SKR_TAG_CHARACTERS ? add_text(in, of, skr_node_text(node)->value)
                                            : add_element(in, of, node));
  return SKR_OK;
}

// The lines that the groups around a label ask for. One with no text must not start a typesetter.
static skr_status find_outer_lines(skr_svg *svg, const skr_node *top, unsigned *lines) {
  for (const skr_node *node = top; node; node = skr_node_following(node, top)) {
    SKR_TRY(skr_svg_charge(svg, 1));
    if (node->tag == SKR_TAG_CHARACTERS && *skr_skip_blanks(skr_node_text(node)->value)) {
      SKR_TRY(skr_svg_need_text(svg, top));
      return skr_add_outer_lines(svg, top->parent, lines);
    }
  }
  return SKR_OK;
}

skr_status skr_build_boxes(skr_label *label, skr_box **root) {
  const skr_item *item = label->item;
  unsigned lines = 0;
  frame around = {0};
  SKR_TRY(find_outer_lines(label->svg, item->node, &lines));
  for (size_t i = 0; i < SKR_COUNT_OF(around.liners); i++)
    around.liners[i] = lines >> i & 1 ? item->style : NULL;
  SKR_TRY(add_box(label, NULL, (skr_box){.style = item->style}, root));
  return fill_box(label, *root, &around, item->node);
}
