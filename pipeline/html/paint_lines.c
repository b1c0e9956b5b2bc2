// Records the text of a box of lines: first the backgrounds and borders of its inlines, then its
// glyphs with their shadows and decorations.
#include "html/layout.h"
#include "html/paint.h"

#include <float.h>

// Consecutive clusters within one line.
typedef struct segment {
  size_t first, end;
  double origin;                // the x of the box
  double left, right, baseline; // in user space
} segment;

// The segment from cluster `first` to the end of its line, or to `end`. With `one_owner` it also
// stops where another inline's text begins. If all of it hangs, `left` is greater than `right`.
static segment segment_from(const skr_lines *lines, size_t first, size_t end, bool one_owner,
                            skr_point origin) {
  segment found = {.first = first,
                   .end = first,
                   .origin = origin.x,
                   .left = INFINITY,
                   .right = -INFINITY,
                   .baseline = origin.y + lines->layouts[first].y};
  do {
    const skr_cluster_layout *layout = &lines->layouts[found.end];
    const double advance = lines->buffer.clusters.items[found.end++].advance;
    if (!layout->hangs) {
      found.left = skr_min(found.left, origin.x + layout->x);
      found.right = skr_max(found.right, origin.x + layout->x + advance);
    }
  } while (
      found.end < end && !lines->layouts[found.end].starts_line &&
      (!one_owner || skr_cluster_inline(lines, found.end) == skr_cluster_inline(lines, first)));
  return found;
}

static double baseline_of(const skr_inline *span, const segment *part) {
  return skr_snap(part->baseline - span->baseline_shift);
}

static skr_status gather_segment(skr_html *html, const skr_lines *lines, const segment *part) {
  for (size_t i = part->first; i < part->end; i++) {
    const skr_affine transform = skr_translation(part->origin + lines->layouts[i].x,
                                                 baseline_of(skr_cluster_inline(lines, i), part));
    if (!lines->layouts[i].hangs)
      SKR_TRY(skr_place_cluster(html->svg->env, &lines->buffer, i, transform, &html->glyphs));
  }
  return SKR_OK;
}

// The background and border of one line's part of an inline. It has no border or padding at a side
// where the inline goes on in another line.
static skr_status paint_inline_box(skr_html *html, const skr_lines *lines, const skr_inline *span,
                                   const segment *part) {
  const skr_box_style *style = span->style->box;
  const bool right_to_left = span->style->text->right_to_left;
  double border[4], edge[4];
  for (skr_side side = SKR_TOP; side <= SKR_LEFT; side++) {
    const bool is_start = (side == SKR_LEFT) != right_to_left;
    const bool open = (side == SKR_LEFT || side == SKR_RIGHT) &&
                      (is_start ? part->first > span->first : part->end < span->end);
    border[side] = open ? 0 : skr_border_width(style, side);
    edge[side] = open ? 0 : border[side] + skr_length_resolve(style->padding[side], 0);
  }
  const double baseline = part->baseline - span->baseline_shift;
  const skr_rect rect = {part->left - edge[SKR_LEFT],
                         baseline - round(span->run_style->metrics.ascent) - edge[SKR_TOP],
                         part->right + edge[SKR_RIGHT],
                         baseline + round(span->run_style->metrics.descent) + edge[SKR_BOTTOM]};
  SKR_TRY(skr_paint_shadows(html, span->style, rect, border, /*inset=*/false, span->opacity));
  if (skr_has_background_in_text(span->style)) {
    html->glyphs.count = 0;
    SKR_TRY(gather_segment(html, lines, part));
    SKR_TRY(skr_paint_background_in_glyphs(html, span->style, rect));
  } else {
    SKR_TRY(skr_paint_background(html, span->style, rect, border, edge, span->opacity));
  }
  SKR_TRY(skr_paint_shadows(html, span->style, rect, border, /*inset=*/true, span->opacity));
  SKR_TRY(skr_paint_border(html, span->style, rect, border, span->opacity));
  return skr_paint_outline(html, span->style, rect, span->opacity);
}

static bool has_background_or_border(const skr_inline *span) {
  const uint8_t *borders = span->style->box->border_pattern;
  return !span->atomic && !span->style->hidden &&
         (skr_has_background(span->style) || span->style->box->shadows ||
          skr_has_outline(span->style) || (borders[0] | borders[1] | borders[2] | borders[3]));
}

// Paints one SKR_LINE_, in whole pixels. It has the font and the colour of the element that sets
// it.
static skr_status paint_decoration(skr_html *html, const skr_lines *lines, const segment *part,
                                   unsigned line, double baseline) {
  const skr_inline *span = skr_cluster_inline(lines, part->first);
  const skr_style *decorator = span->decorators[__builtin_ctz(line)];
  skr_run_style *run_style;
  if (!decorator || !(part->right - part->left < FLT_MAX) || !isfinite(baseline))
    return SKR_OK;
  SKR_TRY(skr_svg_run_style(html->svg, decorator->text, &html->item->scope, SKR_GLYPHS_ALONG_LINE,
                            &run_style));
  skr_decoration decoration = skr_browser_decoration(line, run_style, decorator);
  decoration.transform = skr_translation(0, baseline);
  decoration.from = part->left;
  decoration.to = part->right;
  decoration.thickness = skr_max(floor(decoration.thickness), 1);
  decoration.top = line == SKR_LINE_UNDER ? ceil(decoration.top) : round(decoration.top);
  if (line == SKR_LINE_UNDER && span->run_style->params.orientation != SKR_GLYPHS_ALONG_LINE)
    decoration.top = round(run_style->metrics.descent) + 1; // clear of upright glyphs
  for (size_t i = part->first; decoration.skips_ink && i < part->end; i++)
    SKR_TRY(skr_find_intercepts(html->svg, &decoration, &lines->buffer, i,
                                part->origin + lines->layouts[i].x, &html->intercepts));
  SKR_TRY(skr_outline_skipping_ink(html->svg, &decoration, &html->intercepts));
  return skr_fill_outline(html, SKR_FILL_NONZERO, decorator->box->decoration_color, span->opacity);
}

// For -webkit-text-stroke.
static skr_status stroke_text(skr_html *html, const skr_inline *span) {
  const skr_text_style *style = span->style->text;
  const skr_stroke stroke = {.width = skr_min(style->stroke_width, SKR_MAX_BOX_COORDINATE),
                             .miter_limit = 4};
  skr_paint paint = {.color = skr_color_or(style->stroke_color, span->style->color)};
  if (!(stroke.width > 0))
    return SKR_OK;
  paint.color.a *= span->opacity;
  skr_svg_set_text_edges(html->svg, span->style, &paint);
  return skr_stroke_glyphs(&html->svg->text->painter, &html->glyphs, &stroke, &paint);
}

static skr_status paint_text(skr_html *html, const skr_lines *lines, const segment *part) {
  skr_svg *svg = html->svg;
  const skr_inline *span = skr_cluster_inline(lines, part->first);
  const double baseline = baseline_of(span, part);
  if (span->atomic || span->style->hidden || part->left > part->right)
    return SKR_OK;
  html->glyphs.count = 0;
  SKR_TRY(gather_segment(html, lines, part));
  skr_rect ink = SKR_NO_RECT;
  skr_paint paint = SKR_PAINT_INIT;
  paint.color = skr_color_or(span->style->text->fill_color, span->style->color);
  paint.color.a *= span->opacity;
  skr_svg_set_text_edges(svg, span->style, &paint);
  SKR_TRY(skr_add_glyph_ink(svg->text->typesetter->libraries, &html->glyphs, &ink));
  SKR_TRY(skr_draw_shadows(svg, span->style->text->shadows, &html->glyphs, /*filled=*/true,
                           /*stroke=*/NULL, &ink));
  const double reach = 2 * span->style->text->stroke_width; // a mitre's
  html->painted = skr_rect_union(html->painted, skr_rect_grow(ink, reach, reach));
  SKR_TRY(paint_decoration(html, lines, part, SKR_LINE_UNDER, baseline));
  SKR_TRY(paint_decoration(html, lines, part, SKR_LINE_OVER, baseline));
  SKR_TRY(skr_canvas_begin_glyphs(svg->canvas));
  if (svg->options.for_pdf)
    SKR_TRY(skr_annotate_glyph_run(&svg->text->painter, &lines->buffer, &html->glyphs));
  const uint8_t *order = span->style->line->paint_order;
  const bool stroke_first =
      order[0] == SKR_STEP_STROKE || (order[0] == SKR_STEP_MARKERS && order[1] == SKR_STEP_STROKE);
  if (stroke_first)
    SKR_TRY(stroke_text(html, span));
  SKR_TRY(skr_fill_glyphs(&svg->text->painter, &html->glyphs, &paint, /*in_color=*/true));
  if (!stroke_first)
    SKR_TRY(stroke_text(html, span));
  SKR_TRY(skr_end_glyph_run(svg->canvas, &lines->buffer, part->first, part->end));
  return paint_decoration(html, lines, part, SKR_LINE_THROUGH, baseline);
}

static skr_point origin_of(const skr_inline *span, skr_point origin) {
  return (skr_point){origin.x + span->offset.x, origin.y + span->offset.y};
}

// The next segment of a single inline's own text.
static segment text_after(const skr_lines *lines, const segment *part, skr_point origin) {
  return segment_from(lines, part->end, lines->buffer.clusters.count, /*one_owner=*/true,
                      origin_of(skr_cluster_inline(lines, part->end), origin));
}

skr_status skr_gather_glyphs(skr_html *html, const skr_lines *lines, skr_point origin) {
  for (segment part = {0}; part.end < lines->buffer.clusters.count;) {
    part = text_after(lines, &part, origin);
    SKR_TRY(gather_segment(html, lines, &part));
  }
  return SKR_OK;
}

static skr_status paint_lines_at(skr_html *html, const skr_box *box, skr_point origin) {
  const skr_lines *lines = box->lines;
  if (box->parent->widget == SKR_WIDGET_BULLET)
    return box->style->hidden ? SKR_OK : skr_paint_bullet(html, box->parent, origin);
  for (size_t i = 1; i < lines->inlines.count; i++) {
    const skr_inline *span = &lines->inlines.items[i];
    for (segment part = {.end = span->first};
         has_background_or_border(span) && part.end < span->end;) {
      part = segment_from(lines, part.end, span->end, /*one_owner=*/false, origin_of(span, origin));
      SKR_TRY(skr_svg_charge(html->svg,
                             SKR_INLINE_COST + (part.end - part.first) / SKR_CHARS_PER_INSTANCE));
      SKR_TRY(paint_inline_box(html, lines, span, &part));
    }
  }
  for (segment part = {0}; part.end < lines->buffer.clusters.count;) {
    part = text_after(lines, &part, origin);
    SKR_TRY(paint_text(html, lines, &part));
  }
  return SKR_OK;
}

skr_status skr_paint_lines(skr_html *html, const skr_box *box) {
  if (box->mode == SKR_WRITING_HORIZONTAL)
    return paint_lines_at(html, box, box->corner);
  const skr_affine transform = skr_lines_transform(box);
  const skr_rect before = html->painted;
  html->painted = SKR_NO_RECT;
  SKR_TRY(skr_canvas_save(html->svg->canvas));
  skr_canvas_transform(html->svg->canvas, &transform);
  SKR_TRY(paint_lines_at(html, box, (skr_point){0, 0}));
  html->painted = skr_rect_union(before, skr_map_rect(transform, html->painted));
  return skr_canvas_restore(html->svg->canvas);
}
