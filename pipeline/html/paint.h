// Records the boxes on the canvas, once layout has given each its `corner`.
//
//   paint.c          the order of painting; transforms, effects and clips
//   stacking.c       the positioned boxes of a stacking context
//   paint_lines.c    text
//   background.c, border.c, shadow.c, backdrop.c   the parts of one box
//   paint_widgets.c  bullets, form controls, and the rules of formulas
//   outline.c        fills and clips in the shape of a box
//   svg_boxes.c      the same parts for SVG's root, and outlines for its other elements
#pragma once

#include "html/box.h"

// ---- paint.c and stacking.c

// Paints a box with all that is in it, but for positioned boxes that belong to a context outside.
skr_status skr_paint_box(skr_html *html, const skr_box *box);

bool skr_is_stacking_context(const skr_box *box);
// Whether the box is painted in the order of z-index, and not where it stands in the tree.
bool skr_is_stacked(const skr_box *box);

// Gives the boxes under the root their `clipper`.
void skr_find_clippers(skr_box *root);

// Appends the stacked boxes of a context to html->stacked, from back to front.
skr_status skr_collect_stacked(skr_html *html, const skr_box *context);
// Paints them from index `*next` on, up to `end` or with `behind` to the first that is not behind
// the context's content.
skr_status skr_paint_stacked(skr_html *html, const skr_box *context, size_t *next, size_t end,
                             bool behind);

// Clips to what the box lets show of its content.
skr_status skr_clip_overflow(skr_html *html, const skr_box *box);

// ---- Content

skr_status skr_paint_lines(skr_html *html, const skr_box *box);
// Appends all glyphs of some lines to `html->glyphs`.
skr_status skr_gather_glyphs(skr_html *html, const skr_lines *lines, skr_point origin);

skr_status skr_paint_replaced(skr_html *html, const skr_box *box, skr_rect content_box);

// paint_widgets.c
// The width that a bullet takes inside its item's first line.
double skr_bullet_advance(const skr_box *marker);
// `origin` is that of the marker's line.
skr_status skr_paint_bullet(skr_html *html, const skr_box *marker, skr_point origin);
// In place of the background and the border of a control that has the browser's look.
skr_status skr_paint_control(skr_html *html, const skr_box *box);
// What a control or a formula has besides its box and its children.
skr_status skr_paint_marks(skr_html *html, const skr_box *box);

// ---- The parts of one box. `rect` is the border box, and arrays are by skr_side.

static inline bool skr_has_background(const skr_style *style) {
  return style->box->background.a > 0 || style->box->background_layers.images;
}

static inline bool skr_has_background_in_text(const skr_style *style) {
  const skr_image_layer *clips = style->box->background_layers.clips;
  return clips && clips->clip == SKR_LAYER_TEXT;
}

// `edge` is border and padding together.
skr_status skr_paint_background(skr_html *html, const skr_style *style, skr_rect rect,
                                const double border[4], const double edge[4], float opacity);
// For background-clip: text. The background shows only within `html->glyphs`.
skr_status skr_paint_background_in_glyphs(skr_html *html, const skr_style *style, skr_rect rect);

skr_status skr_paint_border(skr_html *html, const skr_style *style, skr_rect rect,
                            const double widths[4], float opacity);
// Whether a border is unbroken, opaque and the same on all sides.
bool skr_border_is_opaque(const skr_style *style, const double widths[4]);
// The property outline, which is a border around the box.
skr_status skr_paint_outline(skr_html *html, const skr_style *style, skr_rect rect, float opacity);

// The shadows that go under the background, or with `inset` those that go over it.
skr_status skr_paint_shadows(skr_html *html, const skr_style *style, skr_rect rect,
                             const double border[4], bool inset, float opacity);

// A backdrop is captured before the box's own group begins, and painted within that.
typedef struct skr_captured_backdrop {
  skr_fragment fragment; // 0 if there is nothing to paint
  bool mirrored;
} skr_captured_backdrop;

skr_status skr_capture_backdrop(skr_html *html, const skr_box *box,
                                skr_captured_backdrop *captured);
skr_status skr_paint_backdrop(skr_html *html, const skr_box *box, skr_captured_backdrop captured);

// ---- outline.c

// Clips to the outline of a box, in whole pixels. `inset` is as for skr_add_box_outline().
skr_status skr_clip_to_box(skr_html *html, const skr_box_style *style, skr_rect rect,
                           const double *inset);

// These two take the path that svg->builder holds.
skr_status skr_fill_outline(skr_html *html, skr_fill_rule rule, skr_color color, float opacity);
skr_status skr_clip_to_outline(skr_html *html, skr_fill_rule rule);
