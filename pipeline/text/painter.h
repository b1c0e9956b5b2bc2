// Draws glyphs on a canvas. Each outline is one path, and each colour glyph one fragment, however
// often they are used.
#pragma once

#include "scene/canvas.h"
#include "text/passage.h"

typedef struct skr_placed_glyph {
  skr_font *font;
  uint32_t number;
  skr_affine placement; // from ems to user space
} skr_placed_glyph;

// A run of placed glyphs. All zeros is an empty one.
typedef SKR_ARRAY(skr_placed_glyph) skr_glyph_list;

// A glyph of a font's SVG table.
typedef struct skr_svg_glyph {
  skr_font_bytes document; // keeps its address while the typesetter lives
  uint32_t number;
  double units_per_em;
  const skr_font *font;
  skr_color foreground;
} skr_svg_glyph;

// A colour glyph as it is recorded.
typedef struct skr_glyph_picture {
  skr_fragment fragment; // 0 if the glyph has only an outline
  uint64_t instances;    // what each use counts towards their limit
  bool uses_foreground;
} skr_glyph_picture;

// Set the members down to `user`, and leave zeros in the rest.
typedef struct skr_painter {
  skr_typesetter *typesetter;
  skr_canvas *canvas;
  // Records the glyph in the font's units, with y down. It leaves no fragment if it cannot. May be
  // NULL.
  skr_status (*record_svg)(void *user, const skr_svg_glyph *glyph, skr_glyph_picture *picture);
  void *user;

  skr_path_builder *builder;
  skr_table color_glyphs;
  uint64_t instances; // the layers of colour glyphs and the segments of joined outlines, so far
} skr_painter;

void skr_painter_free(skr_painter *painter);

// Appends the glyphs of a cluster. `place` leads from the cluster to user space.
skr_status skr_place_cluster(skr_env *env, const skr_passage *passage, size_t cluster,
                             skr_affine place, skr_glyph_list *list);

// Ends what skr_canvas_begin_glyphs() began, as the run of the clusters from `first` up to `end`.
skr_status skr_end_glyph_run(skr_canvas *canvas, const skr_passage *passage, size_t first,
                             size_t end);

// With `in_color`, colour glyphs keep their colours and take the paint's opacity.
skr_status skr_fill_glyphs(skr_painter *painter, const skr_glyph_list *glyphs,
                           const skr_paint *paint, bool in_color);
skr_status skr_stroke_glyphs(skr_painter *painter, const skr_glyph_list *glyphs,
                             const skr_stroke *stroke, const skr_paint *paint);

// All of their outlines as one path.
skr_status skr_join_glyphs(skr_painter *painter, const skr_placed_glyph *glyphs, size_t count,
                           skr_path **path);

// Widens `ink` to hold what filling the glyphs draws.
skr_status skr_add_glyph_ink(skr_font_libraries *libraries, const skr_glyph_list *glyphs,
                             skr_rect *ink);
