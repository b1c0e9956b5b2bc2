// The inside of MathML's layout, which follows MathML Core.
//
//   math.c            each kind of element
//   math_fonts.c      the constants and the larger glyphs of a font's MATH table
//   math_operators.c  the spacing and the stretching of operators
//   math_text.c       the letters of mathematics, such as italic variables
//
// A formula does not depend on the room around it, so each box is laid out as soon as it is built.
#pragma once

#include "html/layout.h"

#include <hb-ot.h>

// A character at a larger size: one glyph, or several that join. Its origin is on its baseline.
typedef struct skr_large_glyph {
  skr_placed_glyph *parts;
  size_t count;
  double width, above, below;
  double italic_correction; // how far it leans
} skr_large_glyph;

// Places are in the content box.
typedef struct skr_math {
  double baseline;
  skr_point offset;      // of the content box in the border box, as far as it has been applied
  skr_box *core;         // the mo that the box is, or that it wraps in scripts; or NULL
  skr_rect rule;         // a fraction's bar, or a root's; may be empty
  skr_large_glyph glyph; // a radical sign, or what a stretched operator shows in place of its text
  skr_point glyph_origin;
  skr_rect radical; // the box of a sign that has to be drawn, as the font has none; may be empty
} skr_math;

// ---- math_fonts.c

// A constant in pixels, or one in percent as a fraction. A font with no MATH table gets the values
// that Chromium gives it.
double skr_math_constant(const skr_run_style *font, hb_ot_math_constant_t which);

// Makes a glyph at least `target` long along an axis, from the font's variants or parts. If it has
// none that reach, the glyph is scaled, but only with `may_scale`.
skr_status skr_enlarge_glyph(skr_html *html, const skr_glyph *glyph, skr_axis axis, double target,
                             bool may_scale, skr_large_glyph *large);

// ---- math_operators.c

typedef enum skr_operator_form { SKR_PREFIX, SKR_INFIX, SKR_POSTFIX } skr_operator_form;

typedef struct skr_operator {
  double before, after; // the spaces, in pixels
  bool stretches[2];    // by axis
  bool is_large;        // as a sum or an integral, which is larger in a displayed formula
  bool moves_limits;    // in a compact formula they stand beside it
} skr_operator;

// What the operator dictionary and the attributes say of an mo.
skr_operator skr_read_operator(skr_html *html, const skr_box *mo, skr_operator_form form);

// Gives an mo that is prepared a larger glyph; see skr_enlarge_glyph(). It must then be laid out
// again.
skr_status skr_enlarge_operator(skr_html *html, skr_box *mo, skr_axis axis, double target,
                                bool may_scale);

// A length in an attribute, or `otherwise`. Percentages are of that too.
double skr_math_length(skr_html *html, const skr_box *box, const char *name, double otherwise);
