// The functions of the transform properties, one by one. Animations interpolate those; a style
// holds only their product.
#pragma once

#include "css/reader.h"

// An affine transform in three dimensions, with a row for each of x, y and z. Its translation has
// three columns: pixels, and fractions of the reference box's width and height.
typedef struct skr_matrix_3d {
  double rows[3][6];
} skr_matrix_3d;

// clang-format off
typedef enum skr_transform_kind {
  SKR_TRANSFORM_TRANSLATE_X, SKR_TRANSFORM_TRANSLATE_Y, SKR_TRANSFORM_TRANSLATE_Z,
  SKR_TRANSFORM_TRANSLATE,
  SKR_TRANSFORM_SCALE_X, SKR_TRANSFORM_SCALE_Y, SKR_TRANSFORM_SCALE_Z, SKR_TRANSFORM_SCALE,
  SKR_TRANSFORM_ROTATE_X, SKR_TRANSFORM_ROTATE_Y, SKR_TRANSFORM_ROTATE_Z, SKR_TRANSFORM_ROTATE_3D,
  SKR_TRANSFORM_SKEW, SKR_TRANSFORM_SKEW_X, SKR_TRANSFORM_SKEW_Y,
  SKR_TRANSFORM_MATRIX, SKR_TRANSFORM_MATRIX_3D, SKR_TRANSFORM_PERSPECTIVE,
} skr_transform_kind;
// clang-format on

typedef struct skr_transform_function {
  skr_transform_kind kind;
  double numbers[16]; // its arguments, and zeros for those that are left out
  skr_matrix_3d matrix;
} skr_transform_function;

// After a failure the cursor is undefined. The second reads the value of `rotate`, as a rotate3d().
bool skr_read_transform_function(skr_css_reader *r, skr_transform_function *function);
bool skr_read_rotate(skr_css_reader *r, skr_transform_function *function);

// `inner` first, then `outer`.
skr_matrix_3d skr_combine_3d(const skr_matrix_3d *outer, const skr_matrix_3d *inner);
skr_matrix_3d skr_rotation_3d(const double axis[3], double degrees);

// The transform as it is seen from the front, interned.
const skr_css_transform *skr_flatten_transform(skr_styler *styler, skr_matrix_3d whole);
