// Makes the tree of boxes from the elements of a foreignObject.
//
// Inline content goes into an anonymous SKR_LINES_BOX, which is opened at its first character. A
// block ends that box, even from within an inline element, and the text after the block opens
// another. So an inline element may have a part in several such boxes, and its skr_inline is made
// only when a character needs it.
#include "html/build.h"

#include "base/utf8.h"
#include "html/layout.h"
#include "svg/omissions.h"
#include "svg/style/math.h"
#include "text/unicode.h"

#include <string.h>

enum { NO_BREAK_SPACE = 0xA0, WORD_JOINER = 0x2060 };

// Text decorations propagate from `outer`, which may be NULL.
static skr_open_parent enter_element(const skr_open_parent *outer, const skr_node *node,
                                     const skr_style *style) {
  skr_open_parent inner = {.node = node, .style = style};
  for (size_t i = 0; i < SKR_COUNT_OF(inner.decorators); i++) {
    inner.decorators[i] = outer ? outer->decorators[i] : NULL;
    if (style->box->decoration_lines >> i & 1)
      inner.decorators[i] = style;
  }
  return inner;
}

// The child of a turned box comes with its mode. Any other has its parent's.
skr_status skr_add_box(skr_html *html, skr_box *parent, skr_box model, skr_box **added) {
  SKR_TRY(skr_svg_charge(html->svg, SKR_BOX_COST));
  skr_box *box = *added = skr_html_alloc(html, 1, sizeof *box);
  if (!box)
    return skr_memory_failure(html->svg->env);
  *box = model;
  if (parent) {
    box->parent = parent;
    box->mode = parent->kind == SKR_TURNED_BOX ? model.mode : parent->mode;
    *(parent->last_child ? &parent->last_child->next : &parent->first_child) = box;
    parent->last_child = box;
  }
  box->own =
      box->node ? skr_turn_style(html, box->style->box, box->mode) : &skr_anonymous_box_style;
  if (!box->node)
    box->specified[SKR_AXIS_X] = box->specified[SKR_AXIS_Y] = SKR_AUTO;
  return box->own ? SKR_OK : skr_memory_failure(html->svg->env);
}

skr_style *skr_inherited_style(skr_html *html, const skr_style *style) {
  static const skr_effect_style no_effects;
  skr_style *copy = skr_html_alloc(html, 1, sizeof *copy);
  if (!copy)
    return NULL;
  *copy = *style;
  copy->box = &skr_anonymous_box_style;
  copy->effects = &no_effects;
  copy->geometry = html->svg->dom.initial_geometry;
  copy->opacity = 1;
  copy->clips_overflow = false;
  return copy;
}

// ---- Inline content

static skr_status open_lines(skr_box_builder *container) {
  skr_html *html = container->html;
  SKR_TRY(skr_svg_ensure_text(html->svg, html->item->node));
  skr_lines *lines = skr_html_alloc(html, 1, sizeof *lines);
  if (!lines)
    return skr_memory_failure(html->svg->env);
  lines->previous = html->last_lines;
  html->last_lines = lines;
  container->builder = (skr_text_builder){
      .svg = html->svg, .buffer = &lines->buffer, .total = &html->characters, .breaks_lines = true};
  return skr_add_box(
      html, container->box,
      (skr_box){.style = container->box->style, .kind = SKR_LINES_BOX, .lines = lines},
      &container->lines);
}

skr_status skr_close_lines(skr_box_builder *container) {
  skr_box *box = container->lines;
  if (!box)
    return SKR_OK;
  container->lines = NULL;
  skr_text_builder_end_line(&container->builder);
  return skr_shape_lines(container->html, box);
}

static skr_glyph_orientation orientation_of(skr_writing_mode mode, const skr_text_style *style) {
  if ((mode != SKR_WRITING_VERTICAL_RL && mode != SKR_WRITING_VERTICAL_LR) ||
      style->orientation >= SKR_ORIENTATION_SIDEWAYS)
    return SKR_GLYPHS_ALONG_LINE;
  return style->orientation == SKR_ORIENTATION_UPRIGHT ? SKR_GLYPHS_UPRIGHT : SKR_GLYPHS_MIXED;
}

// An inline is painted in the space of its line, in which the over side of the glyphs is the top.
static skr_status turn_inline(skr_html *html, skr_writing_mode mode, skr_inline *span) {
  if (mode == SKR_WRITING_HORIZONTAL)
    return SKR_OK;
  skr_style *turned = skr_html_alloc(html, 1, sizeof *turned);
  if (!turned)
    return skr_memory_failure(html->svg->env);
  *turned = *span->style;
  turned->box = skr_turn_style(html, turned->box,
                               mode == SKR_WRITING_VERTICAL_LR ? SKR_WRITING_VERTICAL_RL : mode);
  span->style = turned;
  return turned->box ? SKR_OK : skr_memory_failure(html->svg->env);
}

// Makes sure that a box of lines is open, and that the element and its inline ancestors have their
// skr_inline in it.
static skr_status open_inline(skr_box_builder *container, skr_open_parent *current) {
  if (!container->lines)
    SKR_TRY(open_lines(container));
  if (current->lines == container->lines)
    return SKR_OK;
  skr_svg *svg = container->html->svg;
  // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): open_lines() sets it or fails
  skr_lines *lines = container->lines->lines;
  const skr_writing_mode mode = container->lines->mode;
  skr_inline added = {.style = current->style, .opacity = 1};
  if (current->outer) {
    SKR_TRY(open_inline(container, current->outer));
    SKR_TRY(turn_inline(container->html, mode, &added));
    added.parent = current->outer->info.owner;
    const skr_inline *outer = &lines->inlines.items[added.parent];
    const skr_point own = skr_relative_offset(added.style->box, (skr_layout_size){0, 0});
    added.embedding = outer->embedding;
    added.opacity = outer->opacity * current->style->opacity;
    added.offset = (skr_point){outer->offset.x + own.x, outer->offset.y + own.y};
    added.positioned = added.style->box->position ? lines->inlines.count : outer->positioned;
    SKR_TRY(skr_text_builder_embed(&container->builder, current->style, &added.embedding));
  }
  memcpy(added.decorators, current->decorators, sizeof added.decorators);
  SKR_TRY(skr_svg_charge(svg, SKR_INLINE_COST));
  SKR_TRY(skr_svg_ensure_text(svg, current->node));
  SKR_TRY(skr_svg_run_style(svg, current->style->text, &container->html->item->scope,
                            orientation_of(mode, current->style->text), &added.run_style));
  current->lines = container->lines;
  current->info = (skr_char_info){.style = added.run_style,
                                  .owner = lines->inlines.count,
                                  .embedding = added.embedding,
                                  .source_line = current->node->line,
                                  .direction = skr_style_direction(container->box->style)};
  return skr_array_push(svg->env, &lines->inlines, added);
}

skr_status skr_add_character(skr_box_builder *container, skr_open_parent *current, uint32_t c) {
  SKR_TRY(open_inline(container, current));
  return skr_text_builder_add_verbatim(&container->builder, c, current->info);
}

// White space between blocks opens no box of lines, unless it is preserved.
skr_status skr_add_text(skr_box_builder *container, skr_open_parent *current, const char *text) {
  while (current->is_marker && *text) {
    const uint32_t c = skr_utf8_next(&text);
    SKR_TRY(skr_svg_charge(container->html->svg, SKR_CHARACTER_COST));
    SKR_TRY(skr_add_character(container, current, c <= ' ' ? NO_BREAK_SPACE : c));
  }
  const bool keeps_white_space = current->style->text->white_space != SKR_SPACES_COLLAPSE &&
                                 container->box->kind == SKR_BLOCK_BOX;
  if (!*text || (!container->lines && !keeps_white_space && !*skr_skip_blanks(text)))
    return skr_svg_charge(container->html->svg, strlen(text));
  SKR_TRY(open_inline(container, current));
  return skr_text_builder_add(&container->builder, text, current->style->text, current->info);
}

// A break that clears floats is an inline of its own, for lines.c to find that.
static skr_status add_break(skr_box_builder *container, skr_open_parent *outer,
                            const skr_node *node, const skr_style *style) {
  skr_open_parent own = {.outer = outer, .node = node, .style = style};
  skr_open_parent *current = style->box->clear ? &own : outer;
  SKR_TRY(open_inline(container, current));
  skr_text_builder_end_line(&container->builder);
  return skr_text_builder_add_verbatim(&container->builder, '\n', current->info);
}

// ---- Boxes

static skr_status add_children(skr_box_builder *container, skr_open_parent *current);

static void read_specified_size(const skr_html *html, skr_box *box) {
  // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): anonymous boxes do not come here
  const skr_tag tag = box->node->tag;
  const skr_geometry_style *geometry = box->style->geometry;
  const bool has_attributes = box->kind == SKR_REPLACED_BOX || tag == SKR_TAG_HTML_TABLE ||
                              tag == SKR_TAG_HTML_TR || tag == SKR_TAG_HTML_TD ||
                              tag == SKR_TAG_HTML_TH || tag == SKR_TAG_HTML_HR;
  for (skr_axis axis = SKR_AXIS_X; axis <= SKR_AXIS_Y; axis++) {
    const skr_length *styled = axis == SKR_AXIS_X ? geometry->width : geometry->height;
    const skr_attr name = axis == SKR_AXIS_X ? SKR_ATTR_WIDTH : SKR_ATTR_HEIGHT;
    skr_length *specified = &box->specified[box->mode ? !axis : axis];
    *specified = styled ? *styled : SKR_AUTO;
    if (!styled && has_attributes)
      skr_parse_length(html->svg->dom.styler, box->style, skr_svg_get(html->svg, box->node, name),
                       specified);
  }
}

// Makes the children of a box from those of `element`. `around` passes on its text decorations, and
// may be NULL.
static skr_status fill_content(skr_html *html, skr_box *box, const skr_open_parent *around,
                               const skr_node *element) {
  skr_box_builder container = {.html = html, .box = box};
  skr_open_parent own = enter_element(around, element, box->style);
  if (box->style->display == SKR_DISPLAY_LIST_ITEM && !box->widget)
    SKR_TRY(skr_add_marker(&container, &own));
  const bool is_leaf = box->widget && element->tag != SKR_TAG_HTML_BUTTON;
  SKR_TRY((is_leaf ? skr_fill_control : add_children)(&container, &own));
  SKR_TRY(skr_close_lines(&container));
  if (box->kind == SKR_FLEX_BOX || box->kind == SKR_GRID_BOX)
    skr_order_items(box);
  return box->kind == SKR_TABLE_BOX  ? skr_prepare_table(html, box)
         : box->kind == SKR_GRID_BOX ? skr_prepare_grid(html, box)
         : box->kind == SKR_MATH_BOX ? skr_prepare_math(html, box)
                                     : SKR_OK;
}

// Rows, formulas and form controls keep the writing mode of their parent.
static skr_status fill_box(skr_html *html, skr_box *box, const skr_open_parent *around) {
  const skr_writing_mode mode = box->style->text->writing_mode;
  read_specified_size(html, box);
  if (box->kind == SKR_REPLACED_BOX)
    return skr_prepare_replaced(html, box);
  if (!mode == !box->mode || box->kind == SKR_ROW_BOX || box->kind == SKR_MATH_BOX || box->widget)
    return fill_content(html, box, around, box->node);
  const skr_box model = {.style = box->style, .kind = box->kind, .mode = mode};
  skr_box *content;
  box->kind = SKR_TURNED_BOX;
  SKR_TRY(skr_add_box(html, box, model, &content));
  SKR_TRY(fill_content(html, content, around, box->node));
  return skr_prepare_turned(html, box);
}

static skr_box_kind kind_of(const skr_box_builder *container, const skr_node *node,
                            skr_display display) {
  if (node->tag == SKR_TAG_HTML_IMG || node->tag == SKR_TAG_SVG)
    return SKR_REPLACED_BOX;
  if (node->tag != SKR_TAG_HTML_BUTTON && skr_widget_of(node))
    return SKR_BLOCK_BOX;
  if (display == SKR_DISPLAY_FLEX || display == SKR_DISPLAY_INLINE_FLEX)
    return SKR_FLEX_BOX;
  if (display == SKR_DISPLAY_GRID || display == SKR_DISPLAY_INLINE_GRID)
    return SKR_GRID_BOX;
  if (display == SKR_DISPLAY_TABLE || display == SKR_DISPLAY_INLINE_TABLE)
    return SKR_TABLE_BOX;
  if (display == SKR_DISPLAY_TABLE_ROW && container->box->kind == SKR_TABLE_BOX)
    return SKR_ROW_BOX;
  return node->tag == SKR_TAG_MATHML ? SKR_MATH_BOX : SKR_BLOCK_BOX;
}

// It is one placeholder character in the text, and a child of the box of lines.
skr_status skr_add_atomic_inline(skr_box_builder *container, skr_open_parent *outer, skr_box model,
                                 skr_box **added) {
  skr_open_parent own = {.outer = outer, .node = model.node, .style = model.style};
  SKR_TRY(skr_add_character(container, &own, SKR_OBJECT_CHARACTER));
  SKR_TRY(skr_add_box(container->html, container->lines, model, added));
  container->lines->lines->inlines.items[own.info.owner].atomic = *added;
  return SKR_OK;
}

// A float or an absolute box among text does not end its lines. It becomes a child of their box.
static skr_status add_out_of_flow(skr_box_builder *container, skr_open_parent *outer,
                                  skr_box model) {
  skr_html *html = container->html;
  skr_box *box, *parent = container->box;
  if (container->lines && parent->kind == SKR_BLOCK_BOX) {
    SKR_TRY(open_inline(container, outer));
    model.anchor.character = (uint32_t)container->builder.buffer->chars.count;
    model.anchor.span = outer->info.owner;
    parent = container->lines;
  } else if (parent->kind == SKR_TABLE_BOX || parent->kind == SKR_ROW_BOX) {
    SKR_TRY(
        skr_add_box(html, container->box, (skr_box){.style = parent->style}, &parent)); // a cell
  }
  SKR_TRY(skr_add_box(html, parent, model, &box));
  return fill_box(html, box, NULL);
}

static skr_status add_block(skr_box_builder *container, skr_open_parent *outer, skr_box model) {
  skr_box *box;
  SKR_TRY(skr_close_lines(container));
  SKR_TRY(skr_add_box(container->html, container->box, model, &box));
  if (outer->style->display == SKR_DISPLAY_TABLE_ROW_GROUP)
    box->row_group = outer->style;
  return fill_box(container->html, box, outer);
}

static skr_status add_inline(skr_box_builder *container, skr_open_parent *outer,
                             const skr_node *node, const skr_style *style) {
  skr_open_parent own = enter_element(outer, node, style);
  own.outer = outer;
  skr_html_warn_of_inline_effects(container->html->svg, node, style);
  if (node->tag == SKR_TAG_HTML_WBR)
    return skr_add_character(container, &own, SKR_ZERO_WIDTH_SPACE);
  SKR_TRY(add_children(container, &own));
  if (!own.lines && !node->first_child &&
      skr_inline_side(style->box, SKR_LEFT) + skr_inline_side(style->box, SKR_RIGHT) != 0)
    return skr_add_character(container, &own, WORD_JOINER); // so that its sides take room
  return SKR_OK;
}

// An element with display: contents has no box, so only its inherited properties count.
static skr_status add_contents(skr_box_builder *container, skr_open_parent *outer,
                               const skr_node *node, const skr_style *style) {
  const skr_style *boxless = skr_inherited_style(container->html, style);
  return boxless ? add_inline(container, outer, node, boxless)
                 : skr_memory_failure(container->html->svg->env);
}

// Whether each child element of the container is a block, whatever its display.
static bool blockifies(const skr_box *container) {
  if (container->kind == SKR_MATH_BOX)
    return !skr_is_math_token(skr_math_kind_of(container->node));
  return container->kind == SKR_FLEX_BOX || container->kind == SKR_GRID_BOX;
}

// A row group has no box, so its rows become children of the table.
skr_status skr_add_styled(skr_box_builder *container, skr_open_parent *outer, const skr_node *node,
                          const skr_style *style) {
  const skr_display display = style->display;
  const skr_box model = {.node = node,
                         .style = style,
                         .kind = kind_of(container, node, display),
                         .widget = skr_widget_of(node)};
  if (node->tag == SKR_TAG_HTML_BR)
    return add_break(container, outer, node, style);
  SKR_TRY(skr_update_counters(container->html, node, style));
  if (display == SKR_DISPLAY_CONTENTS)
    return model.kind == SKR_REPLACED_BOX ? SKR_OK : add_contents(container, outer, node, style);
  if (style->box->position == SKR_POSITION_ABSOLUTE ||
      (style->box->float_side && container->box->kind == SKR_BLOCK_BOX))
    return add_out_of_flow(container, outer, model);
  const bool is_plain = model.kind == SKR_BLOCK_BOX && !model.widget;
  if (is_plain && display == SKR_DISPLAY_TABLE_ROW_GROUP)
    return add_inline(container, outer, node, style);
  if (blockifies(container->box) || !skr_is_inline_level(display))
    return add_block(container, outer, model);
  if (is_plain && display == SKR_DISPLAY_INLINE &&
      !style->text->writing_mode == !container->box->mode)
    return add_inline(container, outer, node, style);
  skr_box *box;
  SKR_TRY(skr_add_atomic_inline(container, outer, model, &box));
  return fill_box(container->html, box, NULL);
}

static skr_status add_element(skr_box_builder *container, skr_open_parent *outer,
                              const skr_node *node) {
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
  skr_html_warn_of_unsupported(container->html, node, style);
  SKR_TRY(skr_check_limit(svg->env, SKR_LIMIT_DEPTH, ++svg->usage.depth));
  return skr_svg_ascend(svg, skr_add_styled(container, outer, node, style));
}

static bool is_named(const skr_node *node, const char *name) {
  return node->tag == SKR_TAG_HTML_UNKNOWN && strcmp(skr_node_name(node), name) == 0;
}

// A closed details element shows only its summary, and in a formula only tokens have text.
static skr_status add_children(skr_box_builder *container, skr_open_parent *current) {
  const skr_node *element = current->node;
  if (skr_is_generated(element))
    return skr_add_generated_content(container, current);
  const size_t counters = container->html->counters.count;
  const bool closed = is_named(element, "details") && !skr_node_get(element, SKR_ATTR_OPEN);
  const bool has_text = element->tag != SKR_TAG_MATHML || container->box->kind != SKR_MATH_BOX ||
                        !blockifies(container->box);
  SKR_TRY(skr_add_pseudo_element(container, current, SKR_PSEUDO_BEFORE));
  for (const skr_node *node = element->first_child; node; node = node->next) {
    if (closed && !is_named(node, "summary"))
      continue;
    if (node->tag != SKR_TAG_CHARACTERS)
      SKR_TRY(add_element(container, current, node));
    else if (has_text)
      SKR_TRY((element->tag == SKR_TAG_MATHML ? skr_add_math_text : skr_add_text)(
          container, current, skr_node_text(node)->value));
  }
  SKR_TRY(skr_add_pseudo_element(container, current, SKR_PSEUDO_AFTER));
  container->html->counters.count = counters;
  return SKR_OK;
}

// ---- The root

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

// The foreignObject is a block whose border box is its viewport. Its place, its transform and its
// effects are SVG's business.
static const skr_style *root_style(skr_html *html, skr_layout_size viewport) {
  const skr_style *given = html->item->style;
  skr_style *style = skr_inherited_style(html, given);
  struct {
    skr_box_style box;
    skr_geometry_style geometry;
    skr_length size[2];
  } *parts = skr_html_alloc(html, 1, sizeof *parts);
  if (!style || !parts)
    return NULL;
  parts->size[SKR_AXIS_X] = SKR_PIXELS(viewport.width);
  parts->size[SKR_AXIS_Y] = SKR_PIXELS(viewport.height);
  parts->geometry.width = &parts->size[SKR_AXIS_X];
  parts->geometry.height = &parts->size[SKR_AXIS_Y];
  parts->box = *given->box;
  parts->box.border_box = true;
  parts->box.position = SKR_POSITION_STATIC;
  parts->box.float_side = SKR_FLOAT_NONE;
  parts->box.backdrop_filter = NULL;
  memset(parts->box.margin, 0, sizeof parts->box.margin);
  for (skr_axis axis = SKR_AXIS_X; axis <= SKR_AXIS_Y; axis++)
    parts->box.min_size[axis] = parts->box.max_size[axis] = SKR_AUTO;
  style->box = &parts->box;
  style->geometry = &parts->geometry;
  style->display = SKR_DISPLAY_FLOW_ROOT;
  style->clips_overflow = given->clips_overflow;
  return style;
}

skr_status skr_build_boxes(skr_html *html, skr_layout_size viewport, skr_box **root) {
  const skr_item *item = html->item;
  unsigned lines = 0;
  skr_open_parent around = {0};
  SKR_TRY(find_outer_decorations(html->svg, item->node, &lines));
  for (size_t i = 0; i < SKR_COUNT_OF(around.decorators); i++)
    around.decorators[i] = lines >> i & 1 ? item->style : NULL;
  const skr_style *style = root_style(html, viewport);
  if (!style)
    return skr_memory_failure(html->svg->env);
  SKR_TRY(skr_add_box(html, NULL, (skr_box){.node = item->node, .style = style}, root));
  return fill_box(html, *root, &around);
}
