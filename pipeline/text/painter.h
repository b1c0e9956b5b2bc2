// Draws shaped glyphs on a canvas. Each outline is one path, and each colour glyph one fragment,
// however often they are used.
#pragma once

#include "scene/canvas.h"
#include "text/buffer.h"

typedef struct skr_placed_glyph {
  skr_font *font;
  uint32_t id, cluster;
  skr_affine placement; // from ems to user space
} skr_placed_glyph;

// A run of placed glyphs. All zeros is an empty one.
typedef SKR_ARRAY(skr_placed_glyph) skr_glyph_list;

// A glyph of a font's SVG table.
typedef struct skr_svg_glyph {
  skr_font_bytes document; // its address is stable while the typesetter lives
  uint32_t id;
  double units_per_em;
  const skr_font *font;
  skr_color foreground;
} skr_svg_glyph;

// A colour glyph as it is recorded.
typedef struct skr_color_glyph {
  skr_fragment fragment; // 0 if the glyph has only an outline
  uint64_t instances;    // what each use counts towards the limit on instances
  bool uses_foreground;
} skr_color_glyph;

// Set the members down to `user`, and leave zeros in the rest.
typedef struct skr_painter {
  skr_typesetter *typesetter;
  skr_canvas *canvas;
  // Records an SVG glyph in font units, with y down, or leaves the fragment 0. It is a callback
  // because this folder does not depend on svg/. May be NULL.
  skr_status (*record_svg)(void *user, const skr_svg_glyph *glyph, skr_color_glyph *picture);
  void *user;

  skr_path_builder *builder;
  skr_table color_glyphs;
  uint64_t instances; // the layers of colour glyphs and the segments of joined outlines, so far
} skr_painter;

void skr_painter_free(skr_painter *painter);

// Appends the glyphs of a cluster to `list`. `place` maps the cluster to user space.
skr_status skr_place_cluster(skr_env *env, const skr_text_buffer *buffer, size_t cluster,
                             skr_affine place, skr_glyph_list *list);

// annotate.c: for a PDF, describes the glyphs of the run that has just been begun.
skr_status skr_annotate_glyph_run(skr_painter *painter, const skr_text_buffer *buffer,
                                  const skr_glyph_list *glyphs);

// Ends the glyph run that skr_canvas_begin_glyphs() began, and gives it the characters of the
// clusters from `first` up to `end`.
skr_status skr_end_glyph_run(skr_canvas *canvas, const skr_text_buffer *buffer, size_t first,
                             size_t end);

// With `in_color`, colour glyphs keep their colours and take the paint's opacity.
skr_status skr_fill_glyphs(skr_painter *painter, const skr_glyph_list *glyphs,
                           const skr_paint *paint, bool in_color);
skr_status skr_stroke_glyphs(skr_painter *painter, const skr_glyph_list *glyphs,
                             const skr_stroke *stroke, const skr_paint *paint);

// Joins the glyphs' outlines into one path, which the caller releases.
skr_status skr_join_glyphs(skr_painter *painter, const skr_placed_glyph *glyphs, size_t count,
                           skr_path **path);

// Widens `ink` to the bounding box of the filled glyphs.
skr_status skr_add_glyph_ink(skr_font_libraries *libraries, const skr_glyph_list *glyphs,
                             skr_rect *ink);
