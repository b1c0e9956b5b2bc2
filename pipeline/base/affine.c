// The operations on transforms that are too long to be inline.
#include "base/affine.h"

skr_affine skr_rotation(double degrees) {
  const double turned = fmod(degrees, 360);
  double sine = sin(turned * (SKR_PI / 180));
  double cosine = cos(turned * (SKR_PI / 180));
  if (fmod(turned, 90) == 0) {
    sine = round(sine);
    cosine = round(cosine);
  }
  return (skr_affine){cosine, sine, -sine, cosine, 0, 0};
}

bool skr_invert(skr_affine m, skr_affine *inverse) {
  const double determinant = m.a * m.d - m.b * m.c;
  skr_affine result = {
      m.d / determinant, -m.b / determinant, -m.c / determinant, m.a / determinant, 0, 0};
  result.e = -(result.a * m.e + result.c * m.f);
  result.f = -(result.b * m.e + result.d * m.f);
  if (!skr_affine_usable(result))
    return false;
  *inverse = result;
  return true;
}

// The larger singular value. The matrix is the sum of a scaled rotation and a scaled reflection,
// and in some direction their two scales add up.
double skr_largest_scale(skr_affine m) {
  return (hypot(m.a + m.d, m.b - m.c) + hypot(m.a - m.d, m.b + m.c)) / 2;
}
