// The inside of MathML's layout, which follows MathML Core for a font with no MATH table.
//
//   math.c            each kind of element
//   math_operators.c  the spacing and the stretching of operators
//
// A formula does not depend on the room around it, so each box is laid out as soon as it is built.
#pragma once

#include "html/layout.h"

typedef struct skr_math {
  double baseline;    // from the top of the content box
  skr_point offset;   // of the content in the border box, as far as it has been applied
  skr_box *core;      // the mo that the box is, or that it wraps in scripts; or NULL
  skr_rect rule;      // a fraction's bar, or a root's, in the content box; may be empty
  skr_rect radical;   // the box of a root's sign; may be empty
  skr_affine stretch; // of the text of an operator, in the content box
} skr_math;

typedef enum skr_operator_form { SKR_PREFIX, SKR_INFIX, SKR_POSTFIX } skr_operator_form;

typedef struct skr_operator {
  double before, after; // the spaces, in pixels
  bool stretches[2];    // by axis
  bool moves_limits;    // in a compact formula they stand beside it
} skr_operator;

// What the operator dictionary and the attributes say of an mo.
skr_operator skr_read_operator(skr_html *html, const skr_box *mo, skr_operator_form form);

// Scales an mo that is laid out, so that it reaches so far above and below its baseline, or so that
// it is this wide. One that is nearly large enough stays as it is.
void skr_stretch_vertically(skr_box *mo, double above, double below);
void skr_stretch_horizontally(skr_box *mo, double width);

// A length in an attribute, or `otherwise`. Percentages are of that too.
double skr_math_length(skr_html *html, const skr_box *box, const char *name, double otherwise);
