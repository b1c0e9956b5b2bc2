// The conversion from sRGB to CIELAB, and the formula of ISO/CIE 11664-6.
#include "compare/delta_e.h"

#include <math.h>

static const double DEGREE = 3.14159265358979323846 / 180;

static double linear_light(int level) {
  const double encoded = level / 255.0;
  return encoded <= 0.04045 ? encoded / 12.92 : pow((encoded + 0.055) / 1.055, 2.4);
}

// A cube root, with a straight piece near black.
static double lab_curve(double share_of_white) {
  const double knee = 6.0 / 29;
  return share_of_white > knee * knee * knee ? cbrt(share_of_white)
                                             : share_of_white / (3 * knee * knee) + 4.0 / 29;
}

// `backdrop` is a gray level.
static skr_lab lab_over(skr_compared_pixel pixel, int backdrop) {
  const int behind = (255 - pixel.channel[3]) * backdrop / 255;
  const double r = linear_light(pixel.channel[0] + behind);
  const double g = linear_light(pixel.channel[1] + behind);
  const double b = linear_light(pixel.channel[2] + behind);
  const double x = lab_curve((0.4124 * r + 0.3576 * g + 0.1805 * b) / 0.9505);
  const double y = lab_curve(0.2126 * r + 0.7152 * g + 0.0722 * b);
  const double z = lab_curve((0.0193 * r + 0.1192 * g + 0.9505 * b) / 1.0890);
  return (skr_lab){.l = 116 * y - 16, .a = 500 * (x - y), .b = 200 * (y - z)};
}

// Rises from 0 for gray to 1 for a strong colour.
static double colorfulness(double chroma) {
  const double power = pow(chroma / 25, 7);
  return sqrt(power / (power + 1));
}

static double hue_degrees(double a, double b) {
  const double hue = atan2(b, a) / DEGREE;
  return hue < 0 ? hue + 360 : hue;
}

// The differences in lightness, chroma and hue are each divided by how large a step the eye just
// notices at the mean colour. The last term turns the ellipses of equal difference among the blues.
double skr_ciede2000(skr_lab first, skr_lab second) {
  const double stretch =
      1.5 - colorfulness((hypot(first.a, first.b) + hypot(second.a, second.b)) / 2) / 2;
  const double c1 = hypot(first.a * stretch, first.b), c2 = hypot(second.a * stretch, second.b);
  const double h1 = hue_degrees(first.a * stretch, first.b);
  const double h2 = hue_degrees(second.a * stretch, second.b);
  const double hue_step = remainder(h2 - h1, 360); // the shorter way round
  const double hue = fmod(h1 + hue_step / 2 + 360, 360), chroma = (c1 + c2) / 2;
  const double from_middle = pow((first.l + second.l) / 2 - 50, 2);
  const double hue_weight = 1 - 0.17 * cos((hue - 30) * DEGREE) + 0.24 * cos(2 * hue * DEGREE) +
                            0.32 * cos((3 * hue + 6) * DEGREE) -
                            0.20 * cos((4 * hue - 63) * DEGREE);

  const double dl = (second.l - first.l) / (1 + 0.015 * from_middle / sqrt(20 + from_middle));
  const double dc = (c2 - c1) / (1 + 0.045 * chroma);
  const double dh =
      2 * sqrt(c1 * c2) * sin(hue_step / 2 * DEGREE) / (1 + 0.015 * chroma * hue_weight);
  const double rotation =
      -2 * colorfulness(chroma) * sin(60 * exp(-pow((hue - 275) / 25, 2)) * DEGREE);
  return sqrt(dl * dl + dc * dc + dh * dh + rotation * dc * dh);
}

double skr_pixel_delta_e(skr_compared_pixel first, skr_compared_pixel second) {
  const double over_black = skr_ciede2000(lab_over(first, 0), lab_over(second, 0));
  if (first.channel[3] == 255 && second.channel[3] == 255)
    return over_black;
  return fmax(over_black, skr_ciede2000(lab_over(first, 255), lab_over(second, 255)));
}
