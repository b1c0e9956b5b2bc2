// textLength and lengthAdjust. Inner spans are fitted first, and then count as rigid within the
// outer ones. As in browsers, the gap after a span's last cluster grows like the others, though it
// is no part of the length.
#include "svg/text/layout.h"

typedef struct natural_size {
  double whole;    // from the start of the first cluster to the end of the last
  double flexible; // the widths of the clusters that no inner span has fixed
  size_t gaps;     // that may be widened
} natural_size;

static natural_size measure(const skr_text_layout *layout, const skr_span *span) {
  natural_size size = {0};
  for (size_t i = span->first; i < span->end; i++) {
    const skr_cluster_position *cluster = &layout->clusters.items[i];
    const double width = skr_cluster_width(layout, i);
    size.whole += width + (i + 1 < span->end ? cluster->gap : 0);
    if (i > span->first)
      size.whole += layout->chars.items[layout->buffer.clusters.items[i].first_char].shift_along;
    size.flexible += cluster->width_fixed ? 0 : width;
    size.gaps += !cluster->gap_fixed && i + 1 < span->end;
  }
  return size;
}

// Whether the cluster has its paragraph's direction. If not, a gap after it would show on the wrong
// side of its span.
static bool runs_with_paragraph(const skr_text_layout *layout, size_t cluster) {
  const skr_char_info *info = skr_cluster_info(&layout->buffer, cluster);
  return skr_runs_right_to_left(info) == (info->direction == SKR_TEXT_RIGHT_TO_LEFT);
}

static void fit(skr_text_layout *layout, const skr_span *span, double length, bool scales_glyphs) {
  const natural_size size = measure(layout, span);
  const double extra = length - size.whole;
  for (size_t i = span->first; i < span->end; i++) {
    skr_cluster_position *cluster = &layout->clusters.items[i];
    const bool last = i + 1 == span->end;
    if (scales_glyphs && !cluster->width_fixed && size.flexible > 0)
      cluster->scale = skr_max(1 + extra / size.flexible, 0);
    else if (!scales_glyphs && !cluster->gap_fixed && size.gaps &&
             (!last || runs_with_paragraph(layout, i)))
      cluster->gap += extra / (double)size.gaps;
    cluster->width_fixed = true;
    cluster->gap_fixed |= !last;
  }
}

skr_status skr_apply_text_length(skr_text_layout *layout) {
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
    SKR_TRY(skr_svg_charge(layout->svg, (span->end - span->first) / SKR_CHARS_PER_INSTANCE));
  }
  return SKR_OK;
}
