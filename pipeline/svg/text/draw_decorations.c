// Draws the underline, overline and line-through of SVG text. Its clusters may be moved, rotated or
// on a path, so a line is made of bars: one for each sequence of clusters that still lie in a row.
#include "svg/text/layout.h"

// In user units. Browsers make a line a tenth of the font size thick. That keeps it from fading in
// small text, but is heavy in large text, where fonts design it half as thick. So the browsers'
// rule holds up to this thickness, and the font's from there on.
#define MAX_BROWSER_THICKNESS 2.0

// A line that follows a path is painted in parts of this many bars, so that those out of sight are
// culled as glyphs are.
enum { BARS_IN_PART = 64 };

static skr_decoration decoration_for(const skr_text_layout *layout, unsigned line,
                                     const skr_span *decorator) {
  const skr_font_metrics *font = &decorator->run_style->metrics;
  const skr_style *style = decorator->item.style;
  const bool placed =
      line == SKR_LINE_UNDER && style->text->underline_offset.kind != SKR_LENGTH_AUTO;
  skr_decoration decoration = skr_browser_decoration(line, decorator->run_style, style);
  if (style->box->decoration_thickness.kind == SKR_LENGTH_AUTO &&
      decoration.thickness > MAX_BROWSER_THICKNESS) {
    const double middle = line == SKR_LINE_UNDER  ? font->underline
                          : line == SKR_LINE_OVER ? font->ascent
                                                  : font->strikeout;
    decoration.thickness = skr_max(font->line_thickness, MAX_BROWSER_THICKNESS);
    if (line != SKR_LINE_UNDER)
      decoration.top = -middle - decoration.thickness / 2;
    else if (!placed) // some fonts would have it touch the letters
      decoration.top = skr_max(-middle - decoration.thickness / 2, decoration.thickness / 2);
  }
  if (layout->centred && line == SKR_LINE_UNDER)
    decoration.top = font->descent - decoration.thickness / 2;
  return decoration;
}

// Whether a cluster lies in a row with the bar, and touches it. `*x` becomes the cluster's start in
// the bar's space.
static bool continues(const skr_decoration *decoration, skr_affine transform, double advance,
                      double *x) {
  skr_affine inverse;
  if (transform.a != decoration->transform.a || transform.b != decoration->transform.b ||
      !skr_invert(decoration->transform, &inverse))
    return false;
  const skr_point start = skr_map_point(inverse, (skr_point){transform.e, transform.f});
  const double slack = decoration->thickness / 1000;
  *x = start.x;
  return fabs(start.y) <= slack && start.x <= decoration->to + slack &&
         start.x + advance >= decoration->from - slack;
}

// Outlines up to BARS_IN_PART bars from cluster `*next` on, and moves `*next` past them.
static skr_status outline_part(const skr_span_run *run, skr_decoration decoration, size_t *next) {
  skr_text_layout *layout = run->layout;
  for (size_t bars = 0; *next < run->end; ++*next) {
    const skr_cluster_position *cluster = &layout->clusters.items[*next];
    const double advance = layout->buffer.clusters.items[*next].advance;
    double x;
    if (cluster->hidden || !(advance > 0))
      continue;
    if (!continues(&decoration, cluster->transform, advance, &x)) {
      if (bars++ == BARS_IN_PART)
        break;
      SKR_TRY(skr_outline_skipping_ink(layout->svg, &decoration, &layout->intercepts));
      decoration.transform = cluster->transform;
      decoration.from = decoration.to = x = 0;
    }
    decoration.from = skr_min(decoration.from, x);
    decoration.to = skr_max(decoration.to, x + advance);
    if (decoration.skips_ink)
      SKR_TRY(skr_find_intercepts(layout->svg, &decoration, &layout->buffer, *next, x,
                                  &layout->intercepts));
  }
  return skr_outline_skipping_ink(layout->svg, &decoration, &layout->intercepts);
}

static skr_status paint_part(const skr_span_run *run, const skr_span *decorator) {
  skr_svg *svg = run->layout->svg;
  skr_stroke stroke;
  skr_path *path;
  SKR_TRY(skr_path_builder_finish(svg->builder, &path));
  skr_status status = skr_svg_paint_path(svg, &decorator->item, path, run->layout->box);
  if (status == SKR_OK)
    status = skr_svg_resolve_stroke(svg, &decorator->item, NULL, &stroke);
  if (status == SKR_OK)
    skr_add_run_ink(run, path, stroke.width > 0 ? &stroke : NULL);
  skr_path_release(path);
  return status;
}

// A line has the font and the paints of the span that sets it, which may be an ancestor.
skr_status skr_draw_run_decoration(const skr_span_run *run, unsigned line) {
  const uint32_t number = run->span->decorators[__builtin_ctz(line)];
  for (size_t next = run->first; number && next < run->end;) {
    const skr_span *decorator = &run->layout->spans.items[number - 1];
    SKR_TRY(outline_part(run, decoration_for(run->layout, line, decorator), &next));
    SKR_TRY(paint_part(run, decorator));
  }
  return SKR_OK;
}
