// MathML: the kinds of element, and their part of the user agent style sheet.
#pragma once

#include "xml/tree.h"

typedef enum skr_math_kind {
  SKR_MATH_ROW, // also mstyle, and any element that is not known
  SKR_MATH_IDENTIFIER,
  SKR_MATH_OPERATOR,
  SKR_MATH_TEXT, // mn, mtext and ms
  SKR_MATH_SUB,  // from here to the root, the children after the first are scripts
  SKR_MATH_SUP,
  SKR_MATH_SUB_SUP,
  SKR_MATH_UNDER,
  SKR_MATH_OVER,
  SKR_MATH_UNDER_OVER,
  SKR_MATH_ROOT,
  SKR_MATH_SQUARE_ROOT,
  SKR_MATH_FRACTION,
  SKR_MATH_SPACE,
  SKR_MATH_PADDED,
  SKR_MATH_PHANTOM,
  SKR_MATH_TABLE,
  SKR_MATH_TABLE_ROW,
  SKR_MATH_TABLE_CELL,
  SKR_MATH_ANNOTATION,
  SKR_MATH_FORMULA, // the math element
} skr_math_kind;

skr_math_kind skr_math_kind_of(const skr_node *element);

static inline bool skr_is_math_token(skr_math_kind kind) {
  return kind >= SKR_MATH_IDENTIFIER && kind <= SKR_MATH_TEXT;
}

// Whether the element is set as a displayed formula, and not compactly as within a line.
bool skr_is_display_style(const skr_node *element);

// The values of mathvariant that are drawn: as styles of the font, and as letters of their own.
#define SKR_MATH_VARIANTS "normal italic bold bold-italic sans-serif monospace"
#define SKR_MATH_ALPHABETS "script fraktur double-struck"

// Whether its superscripts are set lower, as under a bar.
bool skr_is_cramped(const skr_node *element);

const char *skr_math_declarations(const skr_node *element);
