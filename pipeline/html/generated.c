// Generated content: ::before and ::after, the quotation marks of q, and the markers of list items.
//
// A pseudo-element gets a node that is in no tree, so that the rest of html/ treats it as any other
// element.
#include "html/build.h"

#include "html/layout.h"
#include "html/paint.h"
#include "xml/tables.h"

#include <string.h>

static const skr_attribute generated_name = {.value = "pseudo-element",
                                             .length = sizeof "pseudo-element" - 1,
                                             .name = SKR_ATTR_ELEMENT_NAME};

bool skr_is_generated(const skr_node *node) {
  return node->attributes == &generated_name;
}

// NULL for lack of memory.
static const skr_node *make_node(skr_html *html, const skr_node *element) {
  skr_node *node = skr_html_alloc(html, 1, sizeof *node);
  if (node)
    *node = (skr_node){.parent = element,
                       .attributes = (skr_attribute *)&generated_name,
                       .attribute_count = 1,
                       .line = element->line,
                       .index = element->index,
                       .tag = SKR_TAG_HTML_UNKNOWN};
  return node;
}

// The element's own style is read again, since `parent` may have a copy of it.
static skr_status style_of(skr_html *html, const skr_open_parent *parent, skr_pseudo_element which,
                           const skr_style **style) {
  *style = NULL;
  if (!parent->style->pseudo_cascade || skr_is_generated(parent->node))
    return SKR_OK;
  return skr_styler_compute_pseudo(html->svg->dom.styler,
                                   skr_style_of(html->item->scope.styles, parent->node),
                                   parent->node, which, style);
}

// ---- The parts of content

// The marks are English unless the property quotes gives others. Its last pair serves all depths
// beyond it.
static skr_status add_quote(skr_box_builder *container, skr_open_parent *current,
                            skr_content_kind kind) {
  static const char english[][2][4] = {{"\u201C", "\u201D"}, {"\u2018", "\u2019"}};
  uint32_t *open = &container->html->quote_depth;
  const bool closes = kind == SKR_CONTENT_OF_CLOSE_QUOTE || kind == SKR_CONTENT_OF_NO_CLOSE_QUOTE;
  if (closes && *open == 0)
    return SKR_OK;
  const uint32_t depth = closes ? --*open : (*open)++;
  if (kind >= SKR_CONTENT_OF_NO_OPEN_QUOTE)
    return SKR_OK;
  const skr_css_content *pair = current->style->text->quotes;
  for (uint32_t i = 0; pair && i < depth && pair->next->next; i++) {
    SKR_TRY(skr_svg_charge(container->html->svg, 1));
    pair = pair->next->next;
  }
  return skr_add_text(container, current,
                      pair ? (closes ? pair->next : pair)->text : english[depth > 0][closes]);
}

// counter() writes the innermost counter of its name, and counters() all from the outermost on.
static skr_status add_counters(skr_box_builder *container, skr_open_parent *current,
                               const skr_css_content *part) {
  skr_html *html = container->html;
  skr_counter *innermost;
  SKR_TRY(skr_find_counter(html, current->node, part->text, &innermost));
  const skr_counter *counter = part->separator ? html->counters.items : innermost;
  SKR_TRY(skr_svg_charge(html->svg, (uint64_t)(innermost - counter)));
  for (; counter <= innermost; counter++) {
    char text[SKR_COUNTER_TEXT_SIZE];
    if (strcmp(counter->name, part->text) != 0)
      continue;
    skr_spell_counter(counter->value, part->style, text);
    SKR_TRY(skr_add_text(container, current, text));
    if (counter < innermost)
      SKR_TRY(skr_add_text(container, current, part->separator));
  }
  return SKR_OK;
}

static skr_status add_image(skr_box_builder *container, skr_open_parent *current,
                            const skr_link *image) {
  skr_html *html = container->html;
  const skr_box model = {.node = make_node(html, current->node),
                         .style = skr_inherited_style(html, current->style),
                         .kind = SKR_REPLACED_BOX,
                         .specified = {SKR_AUTO, SKR_AUTO},
                         .image = image};
  skr_box *box;
  if (!model.node || !model.style)
    return skr_memory_failure(html->svg->env);
  SKR_TRY(skr_add_atomic_inline(container, current, model, &box));
  return skr_prepare_replaced(html, box);
}

static skr_status add_parts(skr_box_builder *container, skr_open_parent *current,
                            const skr_css_content *part) {
  for (; part; part = part->next) {
    const char *text = part->text;
    SKR_TRY(skr_svg_charge(container->html->svg, 1));
    if (part->kind == SKR_CONTENT_OF_ATTRIBUTE)
      text = skr_html_attribute(container->html, current->node->parent, part->text);
    if (part->kind == SKR_CONTENT_OF_IMAGE)
      SKR_TRY(add_image(container, current, part->image));
    else if (part->kind == SKR_CONTENT_OF_COUNTER)
      SKR_TRY(add_counters(container, current, part));
    else if (part->kind >= SKR_CONTENT_OF_STRING)
      SKR_TRY(skr_add_text(container, current, text ? text : ""));
    else if (part->kind != SKR_CONTENT_OF_NONE)
      SKR_TRY(add_quote(container, current, part->kind));
  }
  return SKR_OK;
}

skr_status skr_add_generated_content(skr_box_builder *container, skr_open_parent *current) {
  return add_parts(container, current, current->style->box->content);
}

// A q element has quotation marks unless a rule gives it other content.
skr_status skr_add_pseudo_element(skr_box_builder *container, skr_open_parent *current,
                                  skr_pseudo_element which) {
  skr_html *html = container->html;
  const skr_style *style;
  SKR_TRY(style_of(html, current, which, &style));
  const skr_css_content *content = style ? style->box->content : NULL;
  if (!content && current->node->tag == SKR_TAG_HTML_Q)
    return add_quote(container, current,
                     which == SKR_PSEUDO_BEFORE ? SKR_CONTENT_OF_OPEN_QUOTE
                                                : SKR_CONTENT_OF_CLOSE_QUOTE);
  if (!content || content->kind == SKR_CONTENT_OF_NONE || style->display == SKR_DISPLAY_NONE)
    return SKR_OK;
  const skr_node *node = make_node(html, current->node);
  return node ? skr_add_styled(container, current, node, style)
              : skr_memory_failure(html->svg->env);
}

// ---- Markers

// A list's type attribute counts only if CSS leaves the style at the list's default.
static skr_list_style marker_style(const skr_node *item, const skr_style *style) {
  const skr_list_style styled = style->text->list_type.style;
  const char *type = skr_node_get(item->parent, SKR_ATTR_TYPE);
  if (styled == SKR_LIST_DECIMAL)
    return styled + skr_parse_keyword(type, "1 a A i I", 0);
  return styled == SKR_LIST_DISC
             ? (skr_list_style)skr_parse_keyword(type, "disc none circle square", 0)
             : styled;
}

// `content` is that of ::marker, or NULL. A bullet's text is just a space, which gives it a
// baseline; it is painted as a shape.
static skr_status add_marker_text(skr_box_builder *container, skr_open_parent *marker,
                                  const skr_css_content *content, skr_list_type type) {
  if (content)
    return add_parts(container, marker, content);
  if (type.string || type.style < SKR_LIST_DECIMAL)
    return skr_add_text(container, marker, type.string ? type.string : " ");
  skr_counter *counter;
  char text[SKR_COUNTER_TEXT_SIZE];
  SKR_TRY(skr_find_counter(container->html, marker->node, SKR_LIST_ITEM_COUNTER, &counter));
  skr_spell_counter(counter->value, type.style, text);
  SKR_TRY(skr_add_text(container, marker, text));
  return skr_add_text(container, marker, ". ");
}

// A marker that hangs outside is a box beside the item's children. One inside is inline: plain
// text, or for a bullet a box with room for it.
skr_status skr_add_marker(skr_box_builder *container, skr_open_parent *item) {
  skr_html *html = container->html;
  const skr_style *styled;
  SKR_TRY(style_of(html, item, SKR_PSEUDO_MARKER, &styled));
  const skr_css_content *content = styled ? styled->box->content : NULL;
  const skr_list_type type = {.string = item->style->text->list_type.string,
                              .style = marker_style(item->node, item->style)};
  if (content ? content->kind == SKR_CONTENT_OF_NONE : type.style == SKR_LIST_NONE)
    return SKR_OK;
  const bool inside = item->style->text->marker_inside;
  const bool is_bullet = !content && !type.string && type.style < SKR_LIST_DECIMAL;
  skr_open_parent marker = {.node = make_node(html, item->node),
                            .style = skr_inherited_style(html, styled ? styled : item->style),
                            .is_marker = true};
  if (!marker.node || !marker.style)
    return skr_memory_failure(html->svg->env);
  if (inside && !is_bullet) {
    marker.outer = item;
    return add_marker_text(container, &marker, content, type);
  }
  const skr_box model = {.node = marker.node,
                         .style = marker.style,
                         .parent = container->box,
                         .mode = container->box->mode,
                         .specified = {SKR_AUTO, SKR_AUTO},
                         .widget = is_bullet ? SKR_WIDGET_BULLET : SKR_NO_WIDGET,
                         .bullet = type.style};
  skr_box_builder inner = {.html = html};
  SKR_TRY(inside ? skr_add_atomic_inline(container, item, model, &inner.box)
                 : skr_add_box(html, NULL, model, &inner.box));
  SKR_TRY(add_marker_text(&inner, &marker, content, type));
  if (inside)
    inner.box->specified[SKR_AXIS_X] = SKR_PIXELS(skr_bullet_advance(inner.box));
  else
    container->box->marker = inner.box;
  return skr_close_lines(&inner);
}
