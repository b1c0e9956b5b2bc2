// Takes a text element through the steps of its layout, which layout.h lists.
#include "svg/text/layout.h"

void skr_free_text_layout(skr_text_layout *layout) {
  if (!layout)
    return;
  skr_text_buffer_free(&layout->buffer);
  skr_free(layout->spans.items);
  skr_free(layout->chars.items);
  skr_free(layout->clusters.items);
  skr_free(layout->glyphs.items);
  skr_free(layout->intercepts.items);
  skr_free(layout);
}

// The first cluster that begins at or after a character, by binary search.
static uint32_t cluster_from(const skr_text_buffer *buffer, uint32_t char_index) {
  size_t low = 0;
  for (size_t high = buffer->clusters.count; low < high;) {
    const size_t middle = (low + high) / 2;
    if (buffer->clusters.items[middle].first_char < char_index)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

// Shapes the text, and turns each span's range of characters into one of clusters.
static skr_status shape(skr_text_layout *layout) {
  const skr_text_buffer *buffer = &layout->buffer;
  SKR_TRY(skr_text_buffer_shape(layout->svg->text->typesetter, &layout->buffer));
  SKR_TRY(skr_fit_text_in_box(layout));
  for (size_t i = 0; i < layout->spans.count; i++) {
    skr_span *span = &layout->spans.items[i];
    span->first = cluster_from(buffer, span->first);
    span->end = cluster_from(buffer, span->end);
  }
  SKR_TRY(skr_array_reserve(layout->svg->env, &layout->clusters, buffer->clusters.count));
  for (size_t i = 0; i < buffer->clusters.count; i++)
    layout->clusters.items[layout->clusters.count++] = (skr_cluster_position){.scale = 1};
  return SKR_OK;
}

static skr_status lay_out_and_draw(skr_text_layout *layout, const skr_item *item,
                                   skr_extent *extent) {
  skr_text_buffer_clear(&layout->buffer);
  layout->spans.count = layout->chars.count = layout->clusters.count = 0;
  const skr_writing_mode mode = item->style->text->writing_mode;
  layout->vertical = mode != SKR_WRITING_HORIZONTAL;
  layout->may_be_upright = layout->vertical && mode < SKR_WRITING_SIDEWAYS_RL;
  layout->centred =
      layout->may_be_upright && item->style->text->orientation != SKR_ORIENTATION_SIDEWAYS;
  layout->frame = skr_rotation(mode == SKR_WRITING_SIDEWAYS_LR ? -90 : 90 * layout->vertical);
  SKR_TRY(skr_collect_text(layout, item));
  if (layout->buffer.chars.count == 0)
    return SKR_OK;
  SKR_TRY(skr_resolve_coordinates(layout));
  SKR_TRY(shape(layout));
  SKR_TRY(skr_apply_text_length(layout));
  SKR_TRY(skr_position_text(layout));
  return skr_draw_text_layout(layout, extent);
}

// One layout's memory is reused from element to element. A paint or an effect may contain text of
// its own, so the spare layout is taken away while it is in use.
skr_status skr_svg_draw_text(skr_svg *svg, const skr_item *item, skr_extent *extent) {
  if (!item->node->first_child)
    return SKR_OK;
  SKR_TRY(skr_svg_ensure_text(svg, item->node));
  skr_text_layout *layout = svg->text->spare_layout;
  svg->text->spare_layout = NULL;
  if (!layout)
    layout = skr_alloc_zeroed(svg->env, 1, sizeof *layout);
  if (!layout)
    return skr_memory_failure(svg->env);
  layout->svg = svg;
  const skr_status status = lay_out_and_draw(layout, item, extent);
  skr_free_text_layout(svg->text->spare_layout);
  svg->text->spare_layout = layout;
  return status;
}
