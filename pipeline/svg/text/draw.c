// Records a laid-out text element. A piece is a stretch of clusters that belong directly to one
// span. Paints and effects in the units of the bounding box use that of the whole element.
#include "svg/text/layout.h"

// In user units. Browsers make a line a tenth of the size thick. That keeps it from fading in small
// text, but is heavy in large text: fonts design it half as thick. The browsers' rule holds up to
// this thickness, and the font's from there on.
#define STURDY_LINE 2.0

// A line that follows a path is painted in parts of this many bars, so that those out of sight are
// culled as glyphs are.
enum { BARS_IN_PART = 64 };

typedef struct piece {
  skr_text_layout *layout;
  const skr_span *span;
  size_t first, end;
  skr_rect *painted; // NULL unless it is wanted
} piece;

static void add_path_ink(const piece *of, const skr_path *path, const skr_stroke *stroke) {
  skr_rect box;
  if (of->painted && skr_path_bounds(path, NULL, stroke, &box))
    *of->painted = skr_rect_union(*of->painted, box);
}

// ---- Lines

static skr_rule rule_for(const skr_text_layout *layout, unsigned line, const skr_span *liner) {
  const skr_font_metrics *font = &liner->type->metrics;
  const skr_style *style = liner->item.style;
  const bool placed =
      line == SKR_LINE_UNDER && style->text->underline_offset.kind != SKR_LENGTH_AUTO;
  skr_rule rule = skr_browser_rule(line, liner->type, style);
  if (style->box->decoration_thickness.kind == SKR_LENGTH_AUTO && rule.thickness > STURDY_LINE) {
    const double middle = line == SKR_LINE_UNDER  ? font->underline
                          : line == SKR_LINE_OVER ? font->ascent
                                                  : font->strikeout;
    rule.thickness = skr_max(font->line_thickness, STURDY_LINE);
    if (line != SKR_LINE_UNDER)
      rule.top = -middle - rule.thickness / 2;
    else if (!placed) // some fonts would have it touch the letters
      rule.top = skr_max(-middle - rule.thickness / 2, rule.thickness / 2);
  }
  if (layout->centred && line == SKR_LINE_UNDER)
    rule.top = font->descent - rule.thickness / 2;
  return rule;
}

// Whether a cluster lies in line with the rule and touches either of its ends. It begins at `*x`.
static bool continues(const skr_rule *rule, skr_affine place, double advance, double *x) {
  skr_affine back;
  if (place.a != rule->place.a || place.b != rule->place.b || !skr_invert(rule->place, &back))
    return false;
  const skr_point start = skr_map_point(back, (skr_point){place.e, place.f});
  const double slack = rule->thickness / 1000;
  *x = start.x;
  return fabs(start.y) <= slack && start.x <= rule->to + slack &&
         start.x + advance >= rule->from - slack;
}

// Outlines the part that begins at cluster `*next`, and moves that on to the one after it.
static skr_status outline_part(const piece *of, skr_rule rule, size_t *next) {
  skr_text_layout *layout = of->layout;
  for (size_t bars = 0; *next < of->end; ++*next) {
    const skr_cluster_place *cluster = &layout->clusters.items[*next];
    const double advance = layout->passage.clusters.items[*next].advance;
    double x;
    if (cluster->hidden || !(advance > 0))
      continue;
    if (!continues(&rule, cluster->place, advance, &x)) {
      if (bars++ == BARS_IN_PART)
        break;
      SKR_TRY(skr_outline_broken_rule(layout->svg, &rule, &layout->crossings));
      rule.place = cluster->place;
      rule.from = rule.to = x = 0;
    }
    rule.from = skr_min(rule.from, x);
    rule.to = skr_max(rule.to, x + advance);
    if (rule.skips_ink)
      SKR_TRY(
          skr_find_crossings(layout->svg, &rule, &layout->passage, *next, x, &layout->crossings));
  }
  return skr_outline_broken_rule(layout->svg, &rule, &layout->crossings);
}

static skr_status paint_part(const piece *of, const skr_span *liner) {
  skr_svg *svg = of->layout->svg;
  skr_stroke stroke;
  skr_path *path;
  SKR_TRY(skr_path_builder_finish(svg->builder, &path));
  skr_status status = skr_svg_paint_path(svg, &liner->item, path, of->layout->box);
  if (status == SKR_OK)
    status = skr_svg_resolve_stroke(svg, &liner->item, NULL, &stroke);
  if (status == SKR_OK)
    add_path_ink(of, path, stroke.width > 0 ? &stroke : NULL);
  skr_path_release(path);
  return status;
}

// A line has the font and the paints of the span that asks for it.
static skr_status draw_line(const piece *of, unsigned line) {
  const uint32_t number = of->span->liners[__builtin_ctz(line)];
  for (size_t next = of->first; number && next < of->end;) {
    const skr_span *liner = &of->layout->spans.items[number - 1];
    SKR_TRY(outline_part(of, rule_for(of->layout, line, liner), &next));
    SKR_TRY(paint_part(of, liner));
  }
  return SKR_OK;
}

// ---- Glyphs

static skr_status add_glyph_ink(const piece *of, const skr_stroke *stroke, skr_rect *ink) {
  skr_svg_text *text = of->layout->svg->text;
  const skr_glyph_list *glyphs = &of->layout->glyphs;
  SKR_TRY(skr_add_glyph_ink(text->typesetter->libraries, glyphs, ink));
  if (!stroke)
    return SKR_OK;
  skr_path *path;
  SKR_TRY(skr_join_glyphs(&text->painter, glyphs->items, glyphs->count, &path));
  add_path_ink(of, path, stroke);
  skr_path_release(path);
  return SKR_OK;
}

static skr_status draw_glyphs(const piece *of) {
  skr_svg *svg = of->layout->svg;
  const skr_item *item = &of->span->item;
  const skr_glyph_list *glyphs = &of->layout->glyphs;
  skr_paint paints[2];
  for (skr_paint_step step = SKR_STEP_FILL; step <= SKR_STEP_STROKE; step++) {
    SKR_TRY(skr_svg_resolve_paint(svg, item, step, of->layout->box, NULL, &paints[step]));
    skr_svg_text_edges(svg, item->style, &paints[step]);
  }
  skr_stroke pen;
  SKR_TRY(skr_svg_resolve_stroke(svg, item, NULL, &pen));
  const bool filled = paints[SKR_STEP_FILL].color.a > 0;
  const skr_stroke *stroke = pen.width > 0 && paints[SKR_STEP_STROKE].color.a > 0 ? &pen : NULL;
  skr_rect ink = SKR_NO_RECT;
  if (of->painted)
    SKR_TRY(add_glyph_ink(of, pen.width > 0 ? &pen : NULL, &ink));
  if (item->scope.purpose != SKR_TO_CLIP)
    SKR_TRY(skr_draw_shadows(svg, item->style->text->shadows, glyphs, filled, stroke, &ink));
  if (of->painted)
    *of->painted = skr_rect_union(*of->painted, ink);
  SKR_TRY(skr_canvas_begin_glyphs(svg->canvas));
  for (size_t i = 0; i < SKR_COUNT_OF(item->style->line->paint_order); i++) {
    const skr_paint_step step = item->style->line->paint_order[i];
    if (step == SKR_STEP_FILL && filled)
      SKR_TRY(skr_fill_glyphs(&svg->text->painter, glyphs, &paints[step],
                              item->scope.purpose == SKR_TO_DRAW));
    else if (step == SKR_STEP_STROKE && stroke)
      SKR_TRY(skr_stroke_glyphs(&svg->text->painter, glyphs, stroke, &paints[step]));
  }
  return skr_end_glyph_run(svg->canvas, &of->layout->passage, of->first, of->end);
}

static skr_status draw_piece(const piece *of) {
  skr_text_layout *layout = of->layout;
  if (of->first >= of->end || of->span->item.style->hidden)
    return SKR_OK;
  layout->glyphs.count = 0;
  for (size_t i = of->first; i < of->end; i++)
    if (!layout->clusters.items[i].hidden)
      SKR_TRY(skr_place_cluster(layout->svg->env, &layout->passage, i,
                                layout->clusters.items[i].place, &layout->glyphs));
  SKR_TRY(draw_line(of, SKR_LINE_UNDER));
  SKR_TRY(draw_line(of, SKR_LINE_OVER));
  SKR_TRY(draw_glyphs(of));
  return draw_line(of, SKR_LINE_THROUGH);
}

// ---- Spans

static skr_status draw_inner_span(skr_text_layout *layout, uint32_t index, uint8_t wants,
                                  skr_rect *painted);

static skr_status draw_span(skr_text_layout *layout, uint32_t index, skr_rect *painted) {
  const skr_span *spans = layout->spans.items, *span = &spans[index];
  const uint8_t wants = span->item.scope.wanted_boxes;
  piece next = {layout, span, span->first, 0, wants & SKR_WANT_PAINTED ? painted : NULL};
  for (uint32_t child = index + 1; child < span->next; child = spans[child].next) {
    next.end = spans[child].first;
    SKR_TRY(draw_piece(&next));
    SKR_TRY(draw_inner_span(layout, child, wants, painted));
    next.first = spans[child].end;
  }
  next.end = span->end;
  return draw_piece(&next);
}

static skr_status draw_inner_span(skr_text_layout *layout, uint32_t index, uint8_t wants,
                                  skr_rect *painted) {
  skr_item *item = &layout->spans.items[index].item;
  skr_extent extent = {layout->box, SKR_NO_RECT};
  bool grouped;
  item->scope.wanted_boxes = wants;
  SKR_TRY(skr_svg_begin_effects(layout->svg, item, &grouped));
  layout->svg->usage.depth++; // its paints may lead deeper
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
