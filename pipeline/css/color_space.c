// Conversions between colour spaces. Each polar space rests on a rectangular one, and those meet in
// CIE XYZ with the white D65.
#include "css/color_space.h"

#include "base/affine.h"

#include <string.h>

typedef double matrix[3][3];

static void multiply(const matrix m, double v[3]) {
  const double x = v[0], y = v[1], z = v[2];
  for (int i = 0; i < 3; i++)
    v[i] = m[i][0] * x + m[i][1] * y + m[i][2] * z;
}

// Multiplies by the inverse of `m`, by Cramer's rule.
static void divide(const matrix m, double v[3]) {
  double cofactors[3][3], determinant = 0;
  for (int i = 0; i < 3; i++)
    for (int j = 0; j < 3; j++)
      cofactors[j][i] = m[(i + 1) % 3][(j + 1) % 3] * m[(i + 2) % 3][(j + 2) % 3] -
                        m[(i + 1) % 3][(j + 2) % 3] * m[(i + 2) % 3][(j + 1) % 3];
  for (int j = 0; j < 3; j++)
    determinant += m[0][j] * cofactors[j][0];
  const double x = v[0], y = v[1], z = v[2];
  for (int i = 0; i < 3; i++)
    v[i] = (cofactors[i][0] * x + cofactors[i][1] * y + cofactors[i][2] * z) / determinant;
}

static const double d65[3] = {0.3127 / 0.3290, 1, 0.3583 / 0.3290};
static const double d50[3] = {0.3457 / 0.3585, 1, 0.2958 / 0.3585};

// Bradford's adaptation.
static const matrix d65_to_d50 = {{1.0479297925, 0.0229468706, -0.0501922663},
                                  {0.0296278088, 0.9904344268, -0.0170737991},
                                  {-0.0092430406, 0.0150551915, 0.7518742814}};

// ---- RGB

// The transfer function gives linear light as ((v + offset) / (1 + offset)) ^ gamma, or as v /
// slope up to the knee.
typedef struct rgb_space {
  matrix primaries; // chromaticities: a row each for x, y and z
  double gamma, offset, knee, slope;
} rgb_space;

static const rgb_space rgb_spaces[] = {
    [SKR_SPACE_SRGB] = {{{.64, .3, .15}, {.33, .6, .06}, {.03, .1, .79}}, 2.4, .055, .04045, 12.92},
    [SKR_SPACE_SRGB_LINEAR] = {{{.64, .3, .15}, {.33, .6, .06}, {.03, .1, .79}}, 1, 0, 0, 1},
    [SKR_SPACE_DISPLAY_P3] =
        {{{.68, .265, .15}, {.32, .69, .06}, {0, .045, .79}}, 2.4, .055, .04045, 12.92},
    [SKR_SPACE_DISPLAY_P3_LINEAR] =
        {{{.68, .265, .15}, {.32, .69, .06}, {0, .045, .79}}, 1, 0, 0, 1},
    [SKR_SPACE_A98_RGB] =
        {{{.64, .21, .15}, {.33, .71, .06}, {.03, .08, .79}}, 563.0 / 256, 0, 0, 1},
    [SKR_SPACE_PROPHOTO_RGB] = {{{.734699, .159597, .036598},
                                 {.265301, .840403, .000105},
                                 {0, 0, .963297}},
                                1.8,
                                0,
                                1.0 / 32,
                                16},
    [SKR_SPACE_REC2020] = {{{.708, .17, .131}, {.292, .797, .046}, {0, .033, .823}},
                           1 / .45,
                           .0992968268,
                           .0812428583,
                           4.5},
};

// How much of each primary makes white.
static void weigh_primaries(skr_color_space space, double weights[3]) {
  memcpy(weights, space == SKR_SPACE_PROPHOTO_RGB ? d50 : d65, sizeof d65);
  divide(rgb_spaces[space].primaries, weights);
}

static void rgb_to_xyz(skr_color_space space, double v[3]) {
  const rgb_space *s = &rgb_spaces[space];
  double weights[3];
  weigh_primaries(space, weights);
  for (int i = 0; i < 3; i++) {
    const double size = fabs(v[i]);
    const double light =
        size <= s->knee ? size / s->slope : pow((size + s->offset) / (1 + s->offset), s->gamma);
    v[i] = copysign(light, v[i]) * weights[i];
  }
  multiply(s->primaries, v);
}

static void xyz_to_rgb(skr_color_space space, double v[3]) {
  const rgb_space *s = &rgb_spaces[space];
  double weights[3];
  weigh_primaries(space, weights);
  divide(s->primaries, v);
  for (int i = 0; i < 3; i++) {
    const double light = fabs(v[i] / weights[i]), linear = light * s->slope;
    v[i] = copysign(
        linear <= s->knee ? linear : (1 + s->offset) * pow(light, 1 / s->gamma) - s->offset, v[i]);
  }
}

// ---- Lab and Oklab

static const double kappa = 24389.0 / 27, epsilon = 216.0 / 24389;

static void lab_to_xyz(double v[3]) {
  const double y = (v[0] + 16) / 116, f[3] = {y + v[1] / 500, y, y - v[2] / 200};
  for (int i = 0; i < 3; i++) {
    const double cube = f[i] * f[i] * f[i];
    v[i] = d50[i] * (cube > epsilon ? cube : (116 * f[i] - 16) / kappa);
  }
}

static void xyz_to_lab(double v[3]) {
  double f[3];
  for (int i = 0; i < 3; i++)
    f[i] = v[i] / d50[i] > epsilon ? cbrt(v[i] / d50[i]) : (kappa * v[i] / d50[i] + 16) / 116;
  v[0] = 116 * f[1] - 16;
  v[1] = 500 * (f[0] - f[1]);
  v[2] = 200 * (f[1] - f[2]);
}

static const matrix xyz_to_cones = {{0.8190224380, 0.3619062601, -0.1288737815},
                                    {0.0329836539, 0.9292868616, 0.0361446664},
                                    {0.0481771894, 0.2642395318, 0.6335478285}};
static const matrix cones_to_oklab = {{0.2104542683, 0.7936177747, -0.0040720430},
                                      {1.9779985324, -2.4285922420, 0.4505937096},
                                      {0.0259040425, 0.7827717125, -0.8086757549}};

static bool has_white_d50(skr_color_space space) {
  return space == SKR_SPACE_PROPHOTO_RGB || space == SKR_SPACE_XYZ_D50 || space == SKR_SPACE_LAB;
}

static void to_xyz(skr_color_space space, double v[3]) {
  if (space <= SKR_SPACE_REC2020) {
    rgb_to_xyz(space, v);
  } else if (space == SKR_SPACE_LAB) {
    lab_to_xyz(v);
  } else if (space == SKR_SPACE_OKLAB) {
    divide(cones_to_oklab, v);
    for (int i = 0; i < 3; i++)
      v[i] *= v[i] * v[i];
    divide(xyz_to_cones, v);
  }
  if (has_white_d50(space))
    divide(d65_to_d50, v);
}

static void from_xyz(skr_color_space space, double v[3]) {
  if (has_white_d50(space))
    multiply(d65_to_d50, v);
  if (space <= SKR_SPACE_REC2020) {
    xyz_to_rgb(space, v);
  } else if (space == SKR_SPACE_LAB) {
    xyz_to_lab(v);
  } else if (space == SKR_SPACE_OKLAB) {
    multiply(xyz_to_cones, v);
    for (int i = 0; i < 3; i++)
      v[i] = cbrt(v[i]);
    multiply(cones_to_oklab, v);
  }
}

// ---- Spaces with a hue

int skr_hue_channel(skr_color_space space) {
  if (space < SKR_SPACE_LCH)
    return -1;
  return space < SKR_SPACE_HSL ? 2 : 0;
}

static skr_color_space base_of(skr_color_space space) {
  if (space >= SKR_SPACE_HSL)
    return SKR_SPACE_SRGB;
  if (space == SKR_SPACE_LCH)
    return SKR_SPACE_LAB;
  return space == SKR_SPACE_OKLCH ? SKR_SPACE_OKLAB : space;
}

static double wrap(double value, double period) {
  return value - period * floor(value / period);
}

// From a polar space to the rectangular one that it rests on.
static void to_base(skr_color_space space, double v[3]) {
  if (skr_hue_channel(space) == 2) {
    const double chroma = v[1], angle = wrap(v[2], 360) * SKR_PI / 180;
    v[1] = chroma * cos(angle);
    v[2] = chroma * sin(angle);
    return;
  }
  // Each of red, green and blue lies between the least and the most, as the hue says.
  const double hue = v[0], a = v[1] / 100, b = v[2] / 100;
  double least = a, most = 1 - b;
  if (space == SKR_SPACE_HSL) {
    least = b - a * skr_min(b, 1 - b);
    most = 2 * b - least;
  } else if (a + b >= 1) {
    least = most = a / (a + b);
  }
  for (int i = 0; i < 3; i++) {
    const double distance = fabs(wrap(hue - 120 * i + 180, 360) - 180);
    v[i] = least + (most - least) * skr_clamp(2 - distance / 60, 0, 1);
  }
}

// The inverse of to_base(). Returns false if the colour is a grey, which has no hue.
static bool from_base(skr_color_space space, double v[3]) {
  if (skr_hue_channel(space) == 2) {
    const double a = v[1], b = v[2];
    v[1] = hypot(a, b);
    v[2] = wrap(atan2(b, a) * 180 / SKR_PI, 360);
    return v[1] > (space == SKR_SPACE_LCH ? 1.5e-3 : 4e-6);
  }
  const int top = v[0] >= v[1] && v[0] >= v[2] ? 0 : 1 + (v[2] > v[1]);
  const double most = v[top], least = skr_min(v[0], skr_min(v[1], v[2]));
  const double range = most - least, middle = (most + least) / 2;
  const bool coloured = range > 1e-6;
  v[0] = coloured ? wrap(120 * top + 60 * (v[(top + 1) % 3] - v[(top + 2) % 3]) / range, 360) : 0;
  if (space == SKR_SPACE_HWB) {
    v[1] = 100 * least;
    v[2] = 100 * (1 - most);
  } else {
    const double room = skr_min(middle, 1 - middle);
    v[1] = coloured && room != 0 ? 50 * range / room : 0;
    v[2] = 100 * middle;
  }
  return coloured;
}

skr_wide_color skr_convert_color(skr_wide_color color, skr_color_space space) {
  if (color.space == space)
    return color;
  double *v = color.channels;
  const int old_hue = skr_hue_channel(color.space), hue = skr_hue_channel(space);
  const bool had_hue = old_hue < 0 || !(color.missing >> old_hue & 1);
  if (old_hue >= 0)
    to_base(color.space, v);
  if (base_of(color.space) != base_of(space)) {
    to_xyz(base_of(color.space), v);
    from_xyz(base_of(space), v);
  }
  color.space = space;
  color.missing &= 1U << 3;
  if (hue >= 0 && !(from_base(space, v) && had_hue)) {
    color.missing |= 1U << hue;
    v[hue] = 0;
  }
  return color;
}
