// Walks the children of a text element, and gathers its spans and its characters.
#include "svg/text/layout.h"
#include "svg/text/typist.h"

typedef struct collector {
  skr_text_layout *layout;
  skr_typist typist;
  uint64_t characters;
} collector;

static skr_stance stance_of(const skr_text_layout *layout, const skr_text_style *style) {
  if (!layout->may_be_upright || style->orientation >= SKR_ORIENTATION_SIDEWAYS)
    return SKR_STANCE_ALONG;
  return style->orientation == SKR_ORIENTATION_UPRIGHT ? SKR_STANCE_UPRIGHT : SKR_STANCE_MIXED;
}

// How far a baseline lies above the alphabetic one. The shares are those of browsers.
static double baseline_height(const skr_font_metrics *font, skr_css_baseline baseline) {
  switch (baseline) {
  case SKR_CSS_BASELINE_TEXT_TOP:
    return font->ascent;
  case SKR_CSS_BASELINE_HANGING:
    return font->ascent * 0.8;
  case SKR_CSS_BASELINE_MATHEMATICAL:
    return font->ascent / 2;
  case SKR_CSS_BASELINE_CENTRAL:
    return (font->ascent - font->descent) / 2;
  case SKR_CSS_BASELINE_MIDDLE:
    return font->x_height / 2;
  case SKR_CSS_BASELINE_IDEOGRAPHIC:
  case SKR_CSS_BASELINE_TEXT_BOTTOM:
    return -font->descent;
  default:
    return 0;
  }
}

// As in Chromium, a superscript rises by half the height of its own font.
static double own_raise(const skr_span *span) {
  const skr_shift *shift = &span->item.style->box->baseline_shift;
  const double half = (span->type->metrics.ascent + span->type->metrics.descent) / 2;
  if (shift->kind == SKR_SHIFT_LENGTH)
    return skr_length_resolve(shift->length, span->type->manner.size);
  return shift->kind == SKR_SHIFT_SUPER ? half : -half;
}

// baseline-shift is not meant for the text element. Graphviz sets exponents with it all the same.
static bool has_only_characters(const skr_node *text) {
  return text->first_child->tag == SKR_TAG_CHARACTERS && !text->first_child->next;
}

static void set_baseline(const skr_text_layout *layout, skr_span *span) {
  const skr_style *style = span->item.style;
  skr_css_baseline baseline = style->box->alignment_baseline;
  if (style->text->dominant_baseline != SKR_CSS_BASELINE_AUTO)
    span->dominant = style->text->dominant_baseline;
  if (baseline == SKR_CSS_BASELINE_AUTO)
    baseline = span->dominant;
  if (baseline == SKR_CSS_BASELINE_AUTO && layout->centred)
    baseline = SKR_CSS_BASELINE_CENTRAL;
  span->baseline = baseline_height(&span->type->metrics, baseline) - span->raise;
}

// `span` has its item and what it takes from its parent; `lines` are those that it asks for.
static skr_status open_span(collector *with, skr_span span, unsigned lines) {
  skr_text_layout *layout = with->layout;
  const skr_style *style = span.item.style;
  const uint32_t index = layout->spans.count;
  const skr_scope scope = span.item.scope;
  SKR_TRY(skr_svg_need_text(layout->svg, span.item.node));
  SKR_TRY(
      skr_svg_type(layout->svg, style->text, &scope, stance_of(layout, style->text), &span.type));
  const bool isolates_all = index == 0 && style->box->unicode_bidi != SKR_UNICODE_BIDI_OVERRIDE &&
                            style->box->unicode_bidi != SKR_UNICODE_BIDI_ISOLATE_OVERRIDE;
  if (!isolates_all)
    SKR_TRY(skr_type_embedding(&with->typist, style, &span.embedding));
  if (index > 0 || has_only_characters(span.item.node))
    span.raise += own_raise(&span);
  set_baseline(layout, &span);
  for (size_t i = 0; i < SKR_COUNT_OF(span.liners); i++)
    if (lines >> i & 1)
      span.liners[i] = index + 1;
  span.first = layout->passage.letters.count;
  return skr_array_push(layout->svg->env, &layout->spans, span);
}

static skr_status add_characters(collector *with, uint32_t index, const skr_node *node) {
  const skr_span *spans = with->layout->spans.items, *span = &spans[index];
  const skr_letter letter = {.type = span->type,
                             .owner = index,
                             .embedding = span->embedding,
                             .line = node->line,
                             .direction = skr_style_direction(spans->item.style)};
  return skr_type_text(&with->typist, skr_node_text(node)->value, span->item.style->text, letter);
}

static skr_status add_referenced(collector *with, uint32_t index, const skr_node *tref) {
  skr_svg *svg = with->layout->svg;
  const skr_node *top = skr_tree_follow(svg->tree, skr_svg_href(svg, tref));
  if (!top || top->tag <= SKR_TAG_UNKNOWN) {
    skr_tree_warn(svg->tree, tref, "<tref> does not refer to an SVG element of this document");
    return SKR_OK;
  }
  for (const skr_node *node = top; node; node = skr_node_following(node, top))
    SKR_TRY(node->tag == SKR_TAG_CHARACTERS ? add_characters(with, index, node)
                                            : skr_svg_charge(svg, 1));
  return SKR_OK;
}

static skr_status fill_span(collector *with, uint32_t index);

static skr_status add_element(collector *with, uint32_t parent, const skr_node *node) {
  skr_text_layout *layout = with->layout;
  skr_svg *svg = layout->svg;
  skr_span span = layout->spans.items[parent];
  SKR_TRY(skr_svg_charge(svg, 1));
  span.item.style = skr_style_of(span.item.scope.styles, node);
  if (!span.item.style)
    return SKR_OK;
  const uint32_t index = layout->spans.count;
  span.item.node = node;
  span.parent = parent;
  if (node->tag == SKR_TAG_TEXT_PATH) {
    SKR_TRY(skr_find_track(svg, &span.item, &span.track));
    if (!span.track) {
      skr_type_nothing(&with->typist);
      return SKR_OK;
    }
    span.on_path = index;
  }
  SKR_TRY(open_span(with, span, span.item.style->box->decoration_lines));
  SKR_TRY(skr_check_limit(svg->env, SKR_LIMIT_DEPTH, ++svg->usage.depth));
  return skr_svg_ascend(svg, fill_span(with, index));
}

static skr_status fill_span(collector *with, uint32_t index) {
  skr_text_layout *layout = with->layout;
  const skr_node *element = layout->spans.items[index].item.node;
  if (element->tag == SKR_TAG_TREF)
    SKR_TRY(add_referenced(with, index, element));
  else
    for (const skr_node *node = element->first_child; node; node = node->next)
      SKR_TRY((node->tag == SKR_TAG_CHARACTERS ? add_characters : add_element)(with, index, node));
  layout->spans.items[index].end = layout->passage.letters.count;
  layout->spans.items[index].next = layout->spans.count;
  return SKR_OK;
}

skr_status skr_collect_text(skr_text_layout *layout, const skr_item *item) {
  collector with = {
      .layout = layout,
      .typist = {.svg = layout->svg, .passage = &layout->passage, .total = &with.characters}};
  unsigned lines = item->style->box->decoration_lines;
  SKR_TRY(skr_add_outer_lines(layout->svg, item->node->parent, &lines));
  SKR_TRY(open_span(&with, (skr_span){.item = *item}, lines));
  SKR_TRY(fill_span(&with, 0));
  skr_end_line(&with.typist);
  for (size_t i = 0; i < layout->spans.count; i++) {
    skr_span *span = &layout->spans.items[i];
    span->first = SKR_MIN(span->first, layout->passage.letters.count);
    span->end = SKR_MIN(span->end, layout->passage.letters.count);
  }
  return SKR_OK;
}
