// Records a laid-out text element: each span within its effects, and each run of its clusters as
// underline and overline, shadows, glyphs, and line-through. Paints and effects in
// objectBoundingBox units use the box of the whole text element.
#include "svg/text/layout.h"

#include "svg/link.h"

// ---- Glyphs

static skr_status add_glyph_ink(const skr_span_run *run, const skr_stroke *stroke, skr_rect *ink) {
  skr_svg_text *text = run->layout->svg->text;
  const skr_glyph_list *glyphs = &run->layout->glyphs;
  SKR_TRY(skr_add_glyph_ink(text->typesetter->libraries, glyphs, ink));
  if (!stroke)
    return SKR_OK;
  skr_path *path;
  SKR_TRY(skr_join_glyphs(&text->painter, glyphs->items, glyphs->count, &path));
  skr_add_run_ink(run, path, stroke);
  skr_path_release(path);
  return SKR_OK;
}

static skr_status draw_glyphs(const skr_span_run *run) {
  skr_svg *svg = run->layout->svg;
  const skr_item *item = &run->span->item;
  const skr_glyph_list *glyphs = &run->layout->glyphs;
  skr_paint paints[2];
  for (skr_paint_step step = SKR_STEP_FILL; step <= SKR_STEP_STROKE; step++) {
    SKR_TRY(skr_svg_resolve_paint(svg, item, step, run->layout->box, NULL, &paints[step]));
    skr_svg_set_text_edges(svg, item->style, &paints[step]);
  }
  skr_stroke pen;
  SKR_TRY(skr_svg_resolve_stroke(svg, item, NULL, &pen));
  const bool filled = paints[SKR_STEP_FILL].color.a > 0;
  const skr_stroke *stroke = pen.width > 0 && paints[SKR_STEP_STROKE].color.a > 0 ? &pen : NULL;
  skr_rect ink = SKR_NO_RECT;
  if (run->painted || svg->options.for_pdf)
    SKR_TRY(add_glyph_ink(run, pen.width > 0 ? &pen : NULL, &ink));
  SKR_TRY(skr_svg_link_span(svg, item, ink));
  if (item->scope.purpose != SKR_TO_CLIP)
    SKR_TRY(skr_draw_shadows(svg, item->style->text->shadows, glyphs, filled, stroke, &ink));
  if (run->painted)
    *run->painted = skr_rect_union(*run->painted, ink);
  SKR_TRY(skr_canvas_begin_glyphs(svg->canvas));
  if (svg->options.for_pdf)
    SKR_TRY(skr_annotate_glyph_run(&svg->text->painter, &run->layout->buffer, glyphs));
  for (size_t i = 0; i < SKR_COUNT_OF(item->style->line->paint_order); i++) {
    const skr_paint_step step = item->style->line->paint_order[i];
    if (step == SKR_STEP_FILL && filled)
      SKR_TRY(skr_fill_glyphs(&svg->text->painter, glyphs, &paints[step],
                              item->scope.purpose == SKR_TO_DRAW));
    else if (step == SKR_STEP_STROKE && stroke)
      SKR_TRY(skr_stroke_glyphs(&svg->text->painter, glyphs, stroke, &paints[step]));
  }
  return skr_end_glyph_run(svg->canvas, &run->layout->buffer, run->first, run->end);
}

static skr_status draw_run(const skr_span_run *run) {
  skr_text_layout *layout = run->layout;
  if (run->first >= run->end || run->span->item.style->hidden)
    return SKR_OK;
  layout->glyphs.count = 0;
  for (size_t i = run->first; i < run->end; i++)
    if (!layout->clusters.items[i].hidden)
      SKR_TRY(skr_place_cluster(layout->svg->env, &layout->buffer, i,
                                layout->clusters.items[i].transform, &layout->glyphs));
  SKR_TRY(skr_draw_run_decoration(run, SKR_LINE_UNDER));
  SKR_TRY(skr_draw_run_decoration(run, SKR_LINE_OVER));
  SKR_TRY(draw_glyphs(run));
  return skr_draw_run_decoration(run, SKR_LINE_THROUGH);
}

// ---- Spans

static skr_status draw_inner_span(skr_text_layout *layout, uint32_t index, uint8_t wanted_boxes,
                                  skr_rect *painted);

static skr_status draw_span(skr_text_layout *layout, uint32_t index, skr_rect *painted) {
  const skr_span *spans = layout->spans.items, *span = &spans[index];
  const uint8_t wanted_boxes = span->item.scope.wanted_boxes;
  skr_span_run next = {.layout = layout,
                       .span = span,
                       .first = span->first,
                       .painted = wanted_boxes & SKR_WANT_PAINTED ? painted : NULL};
  for (uint32_t child = index + 1; child < span->next; child = spans[child].next) {
    next.end = spans[child].first;
    SKR_TRY(draw_run(&next));
    SKR_TRY(draw_inner_span(layout, child, wanted_boxes, painted));
    next.first = spans[child].end;
  }
  next.end = span->end;
  return draw_run(&next);
}

static skr_status draw_inner_span(skr_text_layout *layout, uint32_t index, uint8_t wanted_boxes,
                                  skr_rect *painted) {
  skr_item *item = &layout->spans.items[index].item;
  skr_extent extent = {layout->box, SKR_NO_RECT};
  bool grouped;
  item->scope.wanted_boxes = wanted_boxes;
  SKR_TRY(skr_svg_begin_effects(layout->svg, item, &grouped));
  layout->svg->usage.depth++; // its paints may refer to further elements
  SKR_TRY(skr_svg_ascend(layout->svg, draw_span(layout, index, &extent.painted)));
  if (grouped)
    SKR_TRY(skr_svg_end_effects(layout->svg, item, &extent));
  *painted = skr_rect_union(*painted, extent.painted);
  return SKR_OK;
}

skr_status skr_draw_text_layout(skr_text_layout *layout, skr_extent *extent) {
  extent->geometry = skr_rect_union(extent->geometry, layout->box);
  return draw_span(layout, 0, &extent->painted);
}
