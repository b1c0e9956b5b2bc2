// The COLR table: layers of plain colours in version 0, and graphs of paints in version 1.
#pragma once

#include "text/painter.h"

// Records the glyph in ems, or leaves `*picture` alone if the table does not have it.
skr_status skr_record_colr_glyph(skr_painter *painter, skr_font *font, uint32_t id,
                                 skr_color foreground, skr_color_glyph *picture);

// ---- For colr.c and colr_gradient.c

// The formats of OpenType's paint tables. An odd number that is not listed is the variable form of
// the format before it.
typedef enum skr_colr_format {
  SKR_COLR_LAYERS = 1,
  SKR_COLR_SOLID = 2,
  SKR_COLR_LINEAR = 4,
  SKR_COLR_RADIAL = 6,
  SKR_COLR_SWEEP = 8,
  SKR_COLR_GLYPH = 10,
  SKR_COLR_COLOR_GLYPH = 11,
  SKR_COLR_TRANSFORM = 12,
  SKR_COLR_TRANSLATE = 14,
  SKR_COLR_SCALE = 16, // for this and the next three, the format + 2 acts around a given centre
  SKR_COLR_UNIFORM_SCALE = 20,
  SKR_COLR_ROTATE = 24,
  SKR_COLR_SKEW = 28,
  SKR_COLR_COMPOSITE = 32,
} skr_colr_format;

// The state of recording one glyph.
typedef struct skr_colr {
  skr_painter *painter;
  skr_font *font;
  skr_font_bytes table;
  skr_color foreground;
  bool uses_foreground;
  uint32_t steps, depth;
  SKR_ARRAY(skr_stop) stops;
} skr_colr;

// An entry of the first palette.
skr_color skr_colr_color(skr_colr *colr, uint32_t entry, double alpha);

// Sets the paint's shader from a gradient's paint table, or makes the paint transparent.
// `transform` maps the gradient to the user space of the fill.
skr_status skr_colr_gradient(skr_colr *colr, skr_font_bytes table, skr_affine transform,
                             skr_paint *paint);
