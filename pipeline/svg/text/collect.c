// The first step of text layout: walks a text element and its descendants, makes a span for each
// element, and copies their characters into one buffer. Each span gets its baseline here.
#include "svg/text/layout.h"
#include "svg/text/text_builder.h"

typedef struct collector {
  skr_text_layout *layout;
  skr_text_builder builder;
  uint64_t characters;
} collector;

static skr_glyph_orientation orientation_of(const skr_text_layout *layout,
                                            const skr_text_style *style) {
  if (!layout->may_be_upright || style->orientation >= SKR_ORIENTATION_SIDEWAYS)
    return SKR_GLYPHS_ALONG_LINE;
  return style->orientation == SKR_ORIENTATION_UPRIGHT ? SKR_GLYPHS_UPRIGHT : SKR_GLYPHS_MIXED;
}

// How far a baseline lies above the alphabetic one. Fonts rarely state these, so they are derived
// as in Chromium.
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

// The span's own baseline-shift. As in Chromium, super and sub move it by half the height of its
// font.
static double own_baseline_shift(const skr_span *span) {
  const skr_shift *shift = &span->item.style->box->baseline_shift;
  const double half = (span->run_style->metrics.ascent + span->run_style->metrics.descent) / 2;
  if (shift->kind == SKR_SHIFT_LENGTH)
    return skr_length_resolve(shift->length, span->run_style->params.size);
  return shift->kind == SKR_SHIFT_SUPER ? half : -half;
}

// SVG does not apply baseline-shift to a text element. Graphviz sets exponents that way all the
// same, in texts with no child elements, so there it counts.
static bool has_only_characters(const skr_node *text) {
  return text->first_child->tag == SKR_TAG_CHARACTERS && !text->first_child->next;
}

// The baseline that lies at the current text position is alignment-baseline, or else the dominant
// one.
static void set_baseline(const skr_text_layout *layout, skr_span *span) {
  const skr_style *style = span->item.style;
  skr_css_baseline baseline = style->box->alignment_baseline;
  if (style->text->dominant_baseline != SKR_CSS_BASELINE_AUTO)
    span->dominant = style->text->dominant_baseline;
  if (baseline == SKR_CSS_BASELINE_AUTO)
    baseline = span->dominant;
  if (baseline == SKR_CSS_BASELINE_AUTO && layout->centred)
    baseline = SKR_CSS_BASELINE_CENTRAL;
  span->baseline = baseline_height(&span->run_style->metrics, baseline) - span->baseline_shift;
}

// `span` has its item, and what it inherits from its parent. `lines` are the decorations that it
// sets itself.
static skr_status open_span(collector *state, skr_span span, unsigned lines) {
  skr_text_layout *layout = state->layout;
  const skr_style *style = span.item.style;
  const uint32_t index = layout->spans.count;
  const skr_scope scope = span.item.scope;
  SKR_TRY(skr_svg_ensure_text(layout->svg, span.item.node));
  SKR_TRY(skr_svg_run_style(layout->svg, style->text, &scope, orientation_of(layout, style->text),
                            &span.run_style));
  // The text element is a paragraph, so it needs an embedding only to override directions.
  const bool is_plain_root = index == 0 && style->box->unicode_bidi != SKR_UNICODE_BIDI_OVERRIDE &&
                             style->box->unicode_bidi != SKR_UNICODE_BIDI_ISOLATE_OVERRIDE;
  if (!is_plain_root)
    SKR_TRY(skr_text_builder_embed(&state->builder, style, &span.embedding));
  if (index > 0 || has_only_characters(span.item.node))
    span.baseline_shift += own_baseline_shift(&span);
  set_baseline(layout, &span);
  for (size_t i = 0; i < SKR_COUNT_OF(span.decorators); i++)
    if (lines >> i & 1)
      span.decorators[i] = index + 1;
  span.first = layout->buffer.chars.count;
  return skr_array_push(layout->svg->env, &layout->spans, span);
}

static skr_status add_characters(collector *state, uint32_t index, const skr_node *node) {
  const skr_span *spans = state->layout->spans.items, *span = &spans[index];
  const skr_char_info info = {.style = span->run_style,
                              .owner = index,
                              .embedding = span->embedding,
                              .source_line = node->line,
                              .direction = skr_style_direction(spans->item.style)};
  return skr_text_builder_add(&state->builder, skr_node_text(node)->value, span->item.style->text,
                              info);
}

// A tref shows all character data under the element that it refers to.
static skr_status add_referenced(collector *state, uint32_t index, const skr_node *tref) {
  skr_svg *svg = state->layout->svg;
  const skr_node *top = skr_tree_follow(svg->tree, skr_svg_href(svg, tref));
  if (!top || top->tag <= SKR_TAG_UNKNOWN) {
    skr_tree_warn(svg->tree, tref, "<tref> does not refer to an SVG element of this document");
    return SKR_OK;
  }
  for (const skr_node *node = top; node; node = skr_node_following(node, top))
    SKR_TRY(node->tag == SKR_TAG_CHARACTERS ? add_characters(state, index, node)
                                            : skr_svg_charge(svg, 1));
  return SKR_OK;
}

static skr_status fill_span(collector *state, uint32_t index);

static skr_status add_element(collector *state, uint32_t parent, const skr_node *node) {
  skr_text_layout *layout = state->layout;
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
    SKR_TRY(skr_find_text_path(svg, &span.item, &span.measured));
    if (!span.measured) {
      skr_text_builder_skip(&state->builder);
      return SKR_OK;
    }
    span.on_path = index;
  }
  SKR_TRY(open_span(state, span, span.item.style->box->decoration_lines));
  SKR_TRY(skr_check_limit(svg->env, SKR_LIMIT_DEPTH, ++svg->usage.depth));
  return skr_svg_ascend(svg, fill_span(state, index));
}

static skr_status fill_span(collector *state, uint32_t index) {
  skr_text_layout *layout = state->layout;
  const skr_node *element = layout->spans.items[index].item.node;
  if (element->tag == SKR_TAG_TREF)
    SKR_TRY(add_referenced(state, index, element));
  else
    for (const skr_node *node = element->first_child; node; node = node->next)
      SKR_TRY((node->tag == SKR_TAG_CHARACTERS ? add_characters : add_element)(state, index, node));
  layout->spans.items[index].end = layout->buffer.chars.count;
  layout->spans.items[index].next = layout->spans.count;
  return SKR_OK;
}

skr_status skr_collect_text(skr_text_layout *layout, const skr_item *item) {
  collector state = {
      .layout = layout,
      .builder = {.svg = layout->svg, .buffer = &layout->buffer, .total = &state.characters}};
  unsigned lines = item->style->box->decoration_lines;
  SKR_TRY(skr_add_outer_decorations(layout->svg, item->node->parent, &lines));
  SKR_TRY(open_span(&state, (skr_span){.item = *item}, lines));
  SKR_TRY(fill_span(&state, 0));
  skr_text_builder_end_line(&state.builder); // which may remove the last character of some spans
  for (size_t i = 0; i < layout->spans.count; i++) {
    skr_span *span = &layout->spans.items[i];
    span->first = SKR_MIN(span->first, layout->buffer.chars.count);
    span->end = SKR_MIN(span->end, layout->buffer.chars.count);
  }
  return SKR_OK;
}
