// Records the text of a box of lines: the panels of its inlines, and then its glyphs.
#include "html/box.h"

#include <float.h>

// Clusters of one line that stand side by side.
typedef struct stretch {
  size_t first, end;
  double origin;                // the x of the box
  double left, right, baseline; // in user space
} stretch;

// The stretch from `first` to the end of its line or to `end`, with `one_owner` no further than
// its inline's own text. It is empty, with `left` past `right`, if all of it hangs.
static stretch stretch_from(const skr_lines *lines, size_t first, size_t end, bool one_owner,
                            skr_point origin) {
  stretch found = {first, first, origin.x, INFINITY, -INFINITY, origin.y + lines->slots[first].y};
  do {
    const skr_slot *slot = &lines->slots[found.end];
    const double advance = lines->passage.clusters.items[found.end++].advance;
    if (!slot->hangs) {
      found.left = skr_min(found.left, origin.x + slot->x);
      found.right = skr_max(found.right, origin.x + slot->x + advance);
    }
  } while (
      found.end < end && !lines->slots[found.end].starts_line &&
      (!one_owner || skr_cluster_inline(lines, found.end) == skr_cluster_inline(lines, first)));
  return found;
}

static double baseline_of(const skr_inline *of, const stretch *part) {
  return skr_snap(part->baseline - of->raise);
}

static skr_status gather_stretch(skr_label *label, const skr_lines *lines, const stretch *part) {
  for (size_t i = part->first; i < part->end; i++) {
    const skr_affine place = skr_translation(part->origin + lines->slots[i].x,
                                             baseline_of(skr_cluster_inline(lines, i), part));
    if (!lines->slots[i].hangs)
      SKR_TRY(skr_place_cluster(label->svg->env, &lines->passage, i, place, &label->glyphs));
  }
  return SKR_OK;
}

// A panel is open at the side where its inline goes on in another line.
static skr_status paint_panel(skr_label *label, const skr_lines *lines, const skr_inline *of,
                              const stretch *part) {
  const skr_box_style *style = of->style->box;
  const bool leftwards = of->style->text->right_to_left;
  double border[4], edge[4];
  for (skr_side side = SKR_TOP; side <= SKR_LEFT; side++) {
    const bool open = side % 2 && ((side == SKR_LEFT) != leftwards ? part->first > of->first
                                                                   : part->end < of->end);
    border[side] = open ? 0 : skr_border_width(style, side);
    edge[side] = open ? 0 : border[side] + skr_length_resolve(style->padding[side], 0);
  }
  const double baseline = part->baseline - of->raise;
  const skr_rect rect = {part->left - edge[SKR_LEFT],
                         baseline - round(of->type->metrics.ascent) - edge[SKR_TOP],
                         part->right + edge[SKR_RIGHT],
                         baseline + round(of->type->metrics.descent) + edge[SKR_BOTTOM]};
  if (style->background_in_text) {
    label->glyphs.count = 0;
    SKR_TRY(gather_stretch(label, lines, part));
    SKR_TRY(skr_paint_background_in_glyphs(label, of->style, rect));
  } else {
    SKR_TRY(skr_paint_background(label, of->style, rect, border, of->opacity));
  }
  return skr_paint_border(label, of->style, rect, border, of->opacity);
}

static bool has_panel(const skr_inline *of) {
  const uint8_t *borders = of->style->box->border_pattern;
  return !of->atom && !of->style->hidden &&
         (skr_has_background(of->style) || (borders[0] | borders[1] | borders[2] | borders[3]));
}

static skr_status paint_rule(skr_label *label, const skr_lines *lines, const stretch *part,
                             unsigned line, double baseline) {
  const skr_inline *of = skr_cluster_inline(lines, part->first);
  const skr_style *liner = of->liners[__builtin_ctz(line)];
  skr_type *type;
  if (!liner || !(part->right - part->left < FLT_MAX) || !isfinite(baseline))
    return SKR_OK;
  SKR_TRY(skr_svg_type(label->svg, liner->text, &label->item->scope, SKR_STANCE_ALONG, &type));
  skr_rule rule = skr_browser_rule(line, type, liner);
  rule.place = skr_translation(0, baseline);
  rule.from = part->left;
  rule.to = part->right;
  rule.thickness = skr_max(floor(rule.thickness), 1);
  rule.top = line == SKR_LINE_UNDER ? ceil(rule.top) : round(rule.top);
  for (size_t i = part->first; rule.skips_ink && i < part->end; i++)
    SKR_TRY(skr_find_crossings(label->svg, &rule, &lines->passage, i,
                               part->origin + lines->slots[i].x, &label->crossings));
  SKR_TRY(skr_outline_broken_rule(label->svg, &rule, &label->crossings));
  return skr_fill_outline(label, SKR_FILL_NONZERO, liner->box->decoration_color, of->opacity);
}

static skr_status paint_text(skr_label *label, const skr_lines *lines, const stretch *part) {
  skr_svg *svg = label->svg;
  const skr_inline *of = skr_cluster_inline(lines, part->first);
  const double baseline = baseline_of(of, part);
  if (of->atom || of->style->hidden || part->left > part->right)
    return SKR_OK;
  label->glyphs.count = 0;
  SKR_TRY(gather_stretch(label, lines, part));
  skr_rect ink = SKR_NO_RECT;
  skr_paint paint = SKR_PAINT_INIT;
  paint.color = of->style->color;
  paint.color.a *= of->style->text->unfilled ? 0 : of->opacity;
  skr_svg_text_edges(svg, of->style, &paint);
  SKR_TRY(skr_add_glyph_ink(svg->text->typesetter->libraries, &label->glyphs, &ink));
  SKR_TRY(skr_draw_shadows(svg, of->style->text->shadows, &label->glyphs, true, NULL, &ink));
  label->painted = skr_rect_union(label->painted, ink);
  SKR_TRY(paint_rule(label, lines, part, SKR_LINE_UNDER, baseline));
  SKR_TRY(paint_rule(label, lines, part, SKR_LINE_OVER, baseline));
  SKR_TRY(skr_canvas_begin_glyphs(svg->canvas));
  SKR_TRY(skr_fill_glyphs(&svg->text->painter, &label->glyphs, &paint, true));
  SKR_TRY(skr_end_glyph_run(svg->canvas, &lines->passage, part->first, part->end));
  return paint_rule(label, lines, part, SKR_LINE_THROUGH, baseline);
}

static skr_point origin_of(const skr_inline *of, skr_point origin) {
  return (skr_point){origin.x + of->offset.x, origin.y + of->offset.y};
}

// The next stretch of one inline's own text.
static stretch text_after(const skr_lines *lines, const stretch *part, skr_point origin) {
  return stretch_from(lines, part->end, lines->passage.clusters.count, true,
                      origin_of(skr_cluster_inline(lines, part->end), origin));
}

skr_status skr_gather_glyphs(skr_label *label, const skr_lines *lines, skr_point origin) {
  for (stretch part = {0}; part.end < lines->passage.clusters.count;) {
    part = text_after(lines, &part, origin);
    SKR_TRY(gather_stretch(label, lines, &part));
  }
  return SKR_OK;
}

skr_status skr_paint_lines(skr_label *label, const skr_box *box, skr_point origin) {
  const skr_lines *lines = box->lines;
  for (size_t i = 1; i < lines->inlines.count; i++) {
    const skr_inline *of = &lines->inlines.items[i];
    for (stretch part = {.end = of->first}; has_panel(of) && part.end < of->end;) {
      part = stretch_from(lines, part.end, of->end, false, origin_of(of, origin));
      SKR_TRY(skr_svg_charge(label->svg,
                             SKR_INLINE_COST + (part.end - part.first) / SKR_LETTERS_PER_INSTANCE));
      SKR_TRY(paint_panel(label, lines, of, &part));
    }
  }
  for (stretch part = {0}; part.end < lines->passage.clusters.count;) {
    part = text_after(lines, &part, origin);
    SKR_TRY(paint_text(label, lines, &part));
  }
  return SKR_OK;
}
