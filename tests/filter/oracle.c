// The scalar oracle for filters: each primitive as its formula in Filter Effects 1, with no
// planning, fusing or downsampling. It also adds a primitive to a builder, so that one description
// serves both.
#include "filter/oracle.h"

#include "base/affine.h"

#include <stdlib.h>

skr_status add_primitive(skr_filter_builder *builder, const primitive *p) {
  const skr_filter_step *step = &p->step;
  const double *k = p->k;
  switch (p->kind) {
  case FLOOD:
    return skr_filter_flood(builder, step, (skr_color){k[0], k[1], k[2], k[3]});
  case MATRIX:
    return skr_filter_color_matrix(builder, step, k);
  case TRANSFER:
    return skr_filter_transfer(builder, step, p->functions);
  case COMPOSITE:
    return skr_filter_composite(builder, step, (skr_composite)k[0]);
  case MULTIPLY:
    return skr_filter_blend(builder, step, SKR_BLEND_MULTIPLY);
  case ARITHMETIC:
    return skr_filter_arithmetic(builder, step, k);
  case OFFSET:
    return skr_filter_offset(builder, step, k[0], k[1]);
  case TILE:
    return skr_filter_tile(builder, step, (skr_rect){k[0], k[1], k[2], k[3]});
  case DISPLACE:
    return skr_filter_displace(builder, step, (skr_point){k[0], k[1]}, (skr_channel)k[2],
                               (skr_channel)k[3]);
  case BLUR:
    return skr_filter_blur(builder, step, k[0], k[1]);
  case DILATE:
    return skr_filter_dilate(builder, step, k[0], k[1]);
  case ERODE:
    return skr_filter_erode(builder, step, k[0], k[1]);
  case CONVOLVE:
    return skr_filter_convolve(builder, step, &p->convolution);
  case LIGHT:
    return skr_filter_light(builder, step, &p->lighting);
  default:
    return skr_filter_turbulence(builder, step, &p->turbulence);
  }
}

static pixel read_pixel(const oracle_image *f, int x, int y) {
  return x >= 0 && y >= 0 && x < IMAGE_WIDTH && y < IMAGE_HEIGHT ? f->at[y][x] : (pixel){{0}};
}

static pixel straight(pixel p) {
  for (int i = 0; i < 3; i++)
    p.c[i] = p.c[3] > 1e-9 ? p.c[i] / p.c[3] : 0;
  return p;
}

static pixel premultiplied(pixel p) {
  for (int i = 3; i >= 0; i--)
    p.c[i] = skr_clamp(p.c[i], 0, 1) * (i < 3 ? p.c[3] : 1);
  return p;
}

static pixel converted(pixel p, bool to_linear) {
  p = straight(p);
  for (double *c = p.c; c < p.c + 3; c++)
    if (to_linear)
      *c = *c <= 0.04045 ? *c / 12.92 : pow((*c + 0.055) / 1.055, 2.4);
    else
      *c = *c <= 0.0031308 ? *c * 12.92 : 1.055 * pow(*c, 1 / 2.4) - 0.055;
  return premultiplied(p);
}

static pixel in_space_of(const primitive *p, pixel srgb) {
  return p->step.linear_light ? converted(srgb, true) : srgb;
}

static double transferred(const skr_transfer *f, double value) {
  const double n = (double)f->value_count, place = fmin(value, 1) * (n - 1);
  switch (f->kind) {
  case SKR_TRANSFER_TABLE:
    return f->values[(int)place] +
           (place - floor(place)) * (f->values[(int)ceil(place)] - f->values[(int)place]);
  case SKR_TRANSFER_DISCRETE:
    return f->values[(int)fmin(value * n + 1e-9, n - 1)];
  case SKR_TRANSFER_POWER:
    return f->factor * pow(value, f->exponent) + f->offset;
  default:
    return value;
  }
}

static pixel recolored(const primitive *p, pixel a) {
  a = straight(a);
  pixel out;
  for (size_t i = 0; i < 4; i++) {
    const double *row = p->k + 5 * i;
    out.c[i] = p->kind == TRANSFER
                   ? transferred(&p->functions[i], a.c[i])
                   : row[0] * a.c[0] + row[1] * a.c[1] + row[2] * a.c[2] + row[3] * a.c[3] + row[4];
  }
  return premultiplied(out);
}

static double combined(const primitive *p, double a, double alpha_a, double b, double alpha_b) {
  if (p->kind == ARITHMETIC)
    return p->k[0] * a * b + p->k[1] * a + p->k[2] * b + p->k[3];
  const double a_alone = a * (1 - alpha_b), b_alone = b * (1 - alpha_a);
  if (p->kind == MULTIPLY)
    return a_alone + b_alone + a * b;
  const double results[] = {a + b_alone,           a * alpha_b,       a_alone,
                            a * alpha_b + b_alone, a_alone + b_alone, a + b};
  return results[(int)p->k[0]];
}

// The share that a blur takes from `distance` pixels away.
static double blur_weight(double deviation, int distance) {
  if (deviation == 0)
    return distance == 0;
  double sum = 0;
  if (deviation < 0.8) {
    for (int i = -8; i <= 8; i++)
      sum += exp(-i * i / (2 * deviation * deviation));
    return exp(-distance * distance / (2 * deviation * deviation)) / sum;
  }
  // Two boxes of d pixels make a triangle; the third is of d or d + 1, whichever is odd.
  const int d = (int)floor(deviation * 3 * sqrt(2 * SKR_PI) / 4 + 0.5);
  for (int i = -d / 2; i <= d / 2; i++)
    sum += fmax(d - abs(distance - i), 0);
  return sum / d / d / (d | 1);
}

// A blur here has one axis only.
static pixel blurred_or_morphed(const primitive *p, const oracle_image *in, int x, int y) {
  const int reach = p->kind == BLUR ? 4 : 1;
  const int across = (int)ceil(p->k[0] * reach), down = (int)ceil(p->k[1] * reach);
  pixel out = p->kind == BLUR ? (pixel){{0}} : read_pixel(in, x, y);
  if (p->kind != BLUR) {
    for (int v = y - down; v <= y + down; v++)
      for (int u = x - across; u <= x + across; u++)
        for (int i = 0; i < 4; i++)
          out.c[i] = (p->kind == DILATE ? skr_max : skr_min)(out.c[i], read_pixel(in, u, v).c[i]);
    return out;
  }
  for (int step = -across - down; step <= across + down; step++) {
    const pixel tap = read_pixel(in, across ? x + step : x, across ? y : y + step);
    const double weight = tap.c[3] > 0 ? blur_weight(p->k[0] + p->k[1], step) : 0;
    for (int i = 0; i < 4; i++)
      out.c[i] += weight * tap.c[i];
  }
  return out;
}

static int wrapped(int at, double from, double to) {
  return (int)(at - floor((at - from) / (to - from)) * (to - from));
}

static pixel read_by_mode(const oracle_image *in, skr_rect box, skr_edge_mode mode, int x, int y) {
  if (mode == SKR_EDGE_NONE)
    return read_pixel(in, x, y);
  if (mode == SKR_EDGE_WRAP)
    return read_pixel(in, wrapped(x, box.x0, box.x1), wrapped(y, box.y0, box.y1));
  return read_pixel(in, (int)skr_clamp(x, box.x0, box.x1 - 1),
                    (int)skr_clamp(y, box.y0, box.y1 - 1));
}

static pixel convolved(const primitive *p, const oracle_image *in, int x, int y) {
  const skr_convolution *c = &p->convolution;
  pixel sum = {{c->bias, c->bias, c->bias, c->bias}};
  for (uint32_t row = 0; row < c->rows; row++)
    for (uint32_t column = 0; column < c->columns; column++) {
      pixel tap = read_by_mode(in, p->step.region, c->edge_mode, x + (int)(column - c->target_x),
                               y + (int)(row - c->target_y));
      tap = c->preserve_alpha ? straight(tap) : tap;
      const double weight = c->weights[(c->rows - 1 - row) * c->columns + c->columns - 1 - column];
      for (int i = 0; i < 4; i++)
        sum.c[i] += tap.c[i] * weight / c->divisor;
    }
  if (!c->preserve_alpha)
    return sum;
  sum.c[3] = in->at[y][x].c[3];
  return premultiplied(sum);
}

static double cosine_between(const double a[3], const double b[3]) {
  return (a[0] * b[0] + a[1] * b[1] + a[2] * b[2]) / hypot(hypot(a[0], a[1]), a[2]) /
         hypot(hypot(b[0], b[1]), b[2]);
}

static pixel lit(const primitive *p, const oracle_image *in, int x, int y) {
  const skr_lighting *l = &p->lighting;
  double normal[3] = {0, 0, 1};
  for (int dy = -1; dy <= 1; dy++)
    for (int dx = -1; dx <= 1; dx++) {
      const double alpha =
          read_by_mode(in, p->step.region, SKR_EDGE_DUPLICATE, x + dx, y + dy).c[3];
      normal[0] -= l->surface_scale * alpha * dx * (2 - abs(dy)) / 4;
      normal[1] -= l->surface_scale * alpha * dy * (2 - abs(dx)) / 4;
    }
  const double azimuth = l->azimuth * SKR_PI / 180, elevation = l->elevation * SKR_PI / 180;
  double to_light[3] = {cos(azimuth) * cos(elevation), sin(azimuth) * cos(elevation),
                        sin(elevation)};
  const double surface[3] = {x + 0.5, y + 0.5, l->surface_scale * in->at[y][x].c[3]};
  double backwards[3], strength = l->constant;
  for (int i = 0; i < 3 && l->light != SKR_LIGHT_DISTANT; i++) {
    to_light[i] = l->position[i] - surface[i];
    backwards[i] = l->position[i] - l->points_at[i];
  }
  if (l->light == SKR_LIGHT_SPOT) {
    const double cosine = cosine_between(to_light, backwards);
    strength *= cosine < cos(l->cone_degrees * SKR_PI / 180) ? 0 : pow(cosine, l->focus);
  }
  if (l->specular)
    to_light[2] += hypot(hypot(to_light[0], to_light[1]), to_light[2]);
  strength *= pow(fmax(cosine_between(normal, to_light), 0), l->specular ? l->shininess : 1);
  pixel out = in_space_of(p, (pixel){{l->color.r, l->color.g, l->color.b, 1}});
  for (int i = 0; i < 3; i++)
    out.c[i] *= strength;
  out.c[3] = l->specular ? fmax(fmax(out.c[0], out.c[1]), out.c[2]) : 1;
  return out;
}

static pixel pixel_of(const primitive *p, const oracle_image *in, pixel b, int x, int y) {
  const double *k = p->k;
  const pixel a = in->at[y][x];
  switch (p->kind) {
  case FLOOD:
    return in_space_of(p, premultiplied((pixel){{k[0], k[1], k[2], k[3]}}));
  case MATRIX:
  case TRANSFER:
    return recolored(p, a);
  case OFFSET:
    return read_pixel(in, x - (int)k[0], y - (int)k[1]);
  case TILE:
    return read_pixel(in, wrapped(x, k[0], k[2]), wrapped(y, k[1], k[3]));
  case DISPLACE:
    return read_pixel(in, (int)floor(x + 0.5 + k[0] * (straight(b).c[(int)k[2]] - 0.5)),
                      (int)floor(y + 0.5 + k[1] * (straight(b).c[(int)k[3]] - 0.5)));
  case BLUR:
  case DILATE:
  case ERODE:
    return blurred_or_morphed(p, in, x, y);
  case CONVOLVE:
    return convolved(p, in, x, y);
  case LIGHT:
    return lit(p, in, x, y);
  case TURBULENCE:
    return premultiplied(turbulence_at(&p->turbulence, p->step.region, x + 1, y + 1));
  default:
    return (pixel){
        {combined(p, a.c[0], a.c[3], b.c[0], b.c[3]), combined(p, a.c[1], a.c[3], b.c[1], b.c[3]),
         combined(p, a.c[2], a.c[3], b.c[2], b.c[3]), combined(p, a.c[3], a.c[3], b.c[3], b.c[3])}};
  }
}

void compute_primitive(const primitive *p, const oracle_image *input, const oracle_image *second,
                       oracle_image *result) {
  static oracle_image in;
  primitive rest = *p;
  if (p->kind == BLUR && p->k[0] > 0 && p->k[1] > 0) {
    primitive across = *p;
    across.k[1] = rest.k[0] = 0;
    across.step.region = (skr_rect){0, 0, IMAGE_WIDTH, IMAGE_HEIGHT};
    compute_primitive(&across, input, second, result);
    input = result;
  }
  for (int y = 0; y < IMAGE_HEIGHT; y++)
    for (int x = 0; x < IMAGE_WIDTH; x++)
      in.at[y][x] = in_space_of(p, input->at[y][x]);
  *result = (oracle_image){0};
  for (int y = (int)p->step.region.y0; y < p->step.region.y1; y++)
    for (int x = (int)p->step.region.x0; x < p->step.region.x1; x++) {
      pixel out = pixel_of(&rest, &in, in_space_of(p, second->at[y][x]), x, y);
      for (int i = 3; i >= 0; i--)
        out.c[i] = skr_clamp(out.c[i], 0, i < 3 ? out.c[3] : 1);
      result->at[y][x] = p->step.linear_light ? converted(out, false) : out;
    }
}
