// Interpolation between two matrices that have nothing else in common.
#pragma once

#include "css/transform_functions.h"

// Splits each matrix into a translation, a rotation, a shear and a scale, and interpolates those.
// The rotation takes the shorter way. Returns false if either matrix is singular.
bool skr_interpolate_matrices(const skr_matrix_3d *from, const skr_matrix_3d *to, double share,
                              skr_matrix_3d *result);
