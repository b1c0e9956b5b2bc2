// Takes a text element through the steps of its layout.
#include "svg/text/layout.h"

void skr_free_text_layout(skr_text_layout *layout) {
  if (!layout)
    return;
  skr_passage_free(&layout->passage);
  skr_free(layout->spans.items);
  skr_free(layout->letters.items);
  skr_free(layout->clusters.items);
  skr_free(layout->glyphs.items);
  skr_free(layout->crossings.items);
  skr_free(layout);
}

// The first cluster that begins at or after a letter.
static uint32_t cluster_from(const skr_passage *passage, uint32_t letter) {
  size_t low = 0;
  for (size_t high = passage->clusters.count; low < high;) {
    const size_t middle = (low + high) / 2;
    if (passage->clusters.items[middle].letter < letter)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

static skr_status shape(skr_text_layout *layout) {
  const skr_passage *passage = &layout->passage;
  SKR_TRY(skr_passage_shape(layout->svg->text->typesetter, &layout->passage));
  for (size_t i = 0; i < layout->spans.count; i++) {
    skr_span *span = &layout->spans.items[i];
    span->first = cluster_from(passage, span->first);
    span->end = cluster_from(passage, span->end);
  }
  SKR_TRY(skr_array_reserve(layout->svg->env, &layout->clusters, passage->clusters.count));
  for (size_t i = 0; i < passage->clusters.count; i++)
    layout->clusters.items[layout->clusters.count++] = (skr_cluster_place){.stretch = 1};
  return SKR_OK;
}

static skr_status lay_out_and_draw(skr_text_layout *layout, const skr_item *item,
                                   skr_extent *extent) {
  skr_passage_clear(&layout->passage);
  layout->spans.count = layout->letters.count = layout->clusters.count = 0;
  const skr_writing_mode mode = item->style->text->writing_mode;
  layout->vertical = mode != SKR_WRITING_HORIZONTAL;
  layout->may_be_upright = layout->vertical && mode < SKR_WRITING_SIDEWAYS_RL;
  layout->centred =
      layout->may_be_upright && item->style->text->orientation != SKR_ORIENTATION_SIDEWAYS;
  layout->frame = skr_rotation(mode == SKR_WRITING_SIDEWAYS_LR ? -90 : 90 * layout->vertical);
  SKR_TRY(skr_collect_text(layout, item));
  if (layout->passage.letters.count == 0)
    return SKR_OK;
  SKR_TRY(skr_resolve_coordinates(layout));
  SKR_TRY(shape(layout));
  SKR_TRY(skr_stretch_text(layout));
  SKR_TRY(skr_position_text(layout));
  return skr_draw_text_layout(layout, extent);
}

// A paint or an effect may contain text of its own, so the layout is taken while it is in use.
skr_status skr_svg_draw_text(skr_svg *svg, const skr_item *item, skr_extent *extent) {
  if (!item->node->first_child)
    return SKR_OK;
  SKR_TRY(skr_svg_need_text(svg, item->node));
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
