// textLength and lengthAdjust. Inner spans are fitted first, and then count as rigid. As in
// browsers, the gap after a span grows like those within it, though it is no part of the length.
#include "svg/text/layout.h"

typedef struct natural_size {
  double whole;    // from the start of the first cluster to the end of the last
  double flexible; // the widths of the clusters that no inner span has settled
  size_t gaps;     // that may be widened
} natural_size;

static natural_size measure(const skr_text_layout *layout, const skr_span *span) {
  natural_size size = {0};
  for (size_t i = span->first; i < span->end; i++) {
    const skr_cluster_place *place = &layout->clusters.items[i];
    const double width = skr_cluster_width(layout, i);
    size.whole += width + (i + 1 < span->end ? place->gap : 0);
    if (i > span->first)
      size.whole += layout->letters.items[layout->passage.clusters.items[i].letter].shift_along;
    size.flexible += place->settled ? 0 : width;
    size.gaps += !place->glued && i + 1 < span->end;
  }
  return size;
}

// Otherwise the gap after it would lie before its span.
static bool runs_with_paragraph(const skr_text_layout *layout, size_t cluster) {
  const skr_letter *letter = skr_cluster_letter(&layout->passage, cluster);
  return letter->level % 2 == (letter->direction == SKR_TEXT_RIGHT_TO_LEFT);
}

static void fit(skr_text_layout *layout, const skr_span *span, double length, bool glyphs_too) {
  const natural_size size = measure(layout, span);
  const double extra = length - size.whole;
  for (size_t i = span->first; i < span->end; i++) {
    skr_cluster_place *place = &layout->clusters.items[i];
    const bool last = i + 1 == span->end;
    if (glyphs_too && !place->settled && size.flexible > 0)
      place->stretch = skr_max(1 + extra / size.flexible, 0);
    else if (!glyphs_too && !place->glued && size.gaps && (!last || runs_with_paragraph(layout, i)))
      place->gap += extra / (double)size.gaps;
    place->settled = true;
    place->glued |= !last;
  }
}

skr_status skr_stretch_text(skr_text_layout *layout) {
  for (size_t i = layout->spans.count; i-- > 0;) {
    const skr_span *span = &layout->spans.items[i];
    const skr_node *node = span->item.node;
    if (!skr_svg_get(layout->svg, node, SKR_ATTR_TEXT_LENGTH))
      continue;
    const double length = skr_svg_length(layout->svg, &span->item, SKR_ATTR_TEXT_LENGTH,
                                         layout->vertical ? SKR_AXIS_Y : SKR_AXIS_X, -1);
    const char *adjust = skr_svg_get(layout->svg, node, SKR_ATTR_LENGTH_ADJUST);
    if (length >= 0)
      fit(layout, span, length, skr_parse_keyword(adjust, "spacing spacingAndGlyphs", 0) == 1);
    SKR_TRY(skr_svg_charge(layout->svg, (span->end - span->first) / SKR_LETTERS_PER_INSTANCE));
  }
  return SKR_OK;
}
