// A matrix is split by QR decomposition: the product of a rotation, and of an upper triangle that
// holds a shear and a scale; see decompose.h.
#include "css/animation/decompose.h"

#include "base/env.h"

typedef struct parts {
  double scale[3];
  double shear[3][3];   // [i][j], for i < j: how much of axis i is in axis j
  double quaternion[4]; // x, y, z and w
} parts;

static double dot(const double *a, const double *b, int size) {
  double sum = 0;
  for (int i = 0; i < size; i++)
    sum += a[i] * b[i];
  return sum;
}

static bool is_flat(const skr_matrix_3d *m) {
  return m->rows[2][0] == 0 && m->rows[2][1] == 0 && m->rows[0][2] == 0 && m->rows[1][2] == 0 &&
         m->rows[2][2] == 1;
}

// `axes[i]` is where the rotation takes axis i. The largest component is found first, from the
// diagonal, so that the division by it is accurate.
static void find_quaternion(double axes[3][3], double q[4]) {
  const double trace = axes[0][0] + axes[1][1] + axes[2][2];
  int i = axes[1][1] > axes[0][0];
  i = axes[2][2] > axes[i][i] ? 2 : i;
  if (trace >= axes[i][i]) {
    q[3] = sqrt(1 + trace) / 2;
    for (i = 0; i < 3; i++)
      q[i] = (axes[(i + 1) % 3][(i + 2) % 3] - axes[(i + 2) % 3][(i + 1) % 3]) / (4 * q[3]);
    return;
  }
  const int j = (i + 1) % 3, k = (i + 2) % 3;
  q[i] = sqrt(1 + 2 * axes[i][i] - trace) / 2;
  q[j] = (axes[i][j] + axes[j][i]) / (4 * q[i]);
  q[k] = (axes[i][k] + axes[k][i]) / (4 * q[i]);
  q[3] = (axes[j][k] - axes[k][j]) / (4 * q[i]);
}

// A mirror image is no rotation, so a scale has to be negative. In the plane that is the axis that
// is turned over the most, and in space it is all three.
static void find_mirrors(const skr_matrix_3d *m, bool flat, double signs[3]) {
  double determinant = 0;
  for (int i = 0; i < 3; i++)
    determinant += m->rows[0][i] * (m->rows[1][(i + 1) % 3] * m->rows[2][(i + 2) % 3] -
                                    m->rows[1][(i + 2) % 3] * m->rows[2][(i + 1) % 3]);
  const int turned = m->rows[0][0] < m->rows[1][1] ? 0 : 1;
  for (int i = 0; i < 3; i++)
    signs[i] = determinant < 0 && (!flat || i == turned) ? -1 : 1;
}

// Gram-Schmidt on the columns.
static bool decompose(const skr_matrix_3d *m, bool flat, parts *found) {
  double axes[3][3], signs[3];
  find_mirrors(m, flat, signs);
  *found = (parts){0};
  for (int j = 0; j < 3; j++) {
    for (int row = 0; row < 3; row++)
      axes[j][row] = m->rows[row][j];
    for (int i = 0; i < j; i++) {
      found->shear[i][j] = dot(axes[i], axes[j], 3);
      for (int row = 0; row < 3; row++)
        axes[j][row] -= found->shear[i][j] * axes[i][row];
    }
    const double scale = found->scale[j] = signs[j] * sqrt(dot(axes[j], axes[j], 3));
    if (!(fabs(scale) > 1e-12 && isfinite(scale)))
      return false;
    for (int i = 0; i < 3; i++) {
      axes[j][i] /= scale;
      found->shear[i][j] /= scale;
    }
  }
  find_quaternion(axes, found->quaternion);
  return true;
}

// Spherical linear interpolation. A quaternion and its negative are the same rotation.
static skr_matrix_3d rotation_between(const double from[4], const double to[4], double share) {
  const double cosine = dot(from, to, 4), angle = acos(skr_min(fabs(cosine), 1));
  const double a = angle > 1e-6 ? sin((1 - share) * angle) / sin(angle) : 1 - share;
  const double b = angle > 1e-6 ? sin(share * angle) / sin(angle) : share;
  double q[4];
  for (int i = 0; i < 4; i++)
    q[i] = a * from[i] + (cosine < 0 ? -b : b) * to[i];
  return skr_rotation_3d(q, 2 * atan2(sqrt(dot(q, q, 3)), q[3]) * 180 / SKR_PI);
}

static double mix(double a, double b, double share) {
  return a + (b - a) * share;
}

bool skr_interpolate_matrices(const skr_matrix_3d *from, const skr_matrix_3d *to, double share,
                              skr_matrix_3d *result) {
  const bool flat = is_flat(from) && is_flat(to);
  parts a, b;
  if (!decompose(from, flat, &a) || !decompose(to, flat, &b))
    return false;
  skr_matrix_3d triangle = {0};
  for (int j = 0; j < 3; j++)
    for (int i = 0; i <= j; i++)
      triangle.rows[i][j] = mix(a.scale[j], b.scale[j], share) *
                            (i == j ? 1 : mix(a.shear[i][j], b.shear[i][j], share));
  const skr_matrix_3d rotation = rotation_between(a.quaternion, b.quaternion, share);
  *result = skr_combine_3d(&rotation, &triangle);
  for (size_t row = 0; row < 3; row++)
    for (size_t column = 3; column < SKR_COUNT_OF(result->rows[0]); column++)
      result->rows[row][column] = mix(from->rows[row][column], to->rows[row][column], share);
  return true;
}
