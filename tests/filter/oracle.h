// The formulas of Filter Effects 1, a pixel at a time and in double.
#pragma once

#include <skrender/filter.h>

enum { IMAGE_WIDTH = 75, IMAGE_HEIGHT = 58 };

typedef struct pixel {
  double c[4]; // premultiplied red, green, blue and alpha
} pixel;

// sRGB, and transparent beyond its edges.
typedef struct oracle_image {
  pixel at[IMAGE_HEIGHT][IMAGE_WIDTH];
} oracle_image;

typedef enum primitive_kind {
  FLOOD,
  MATRIX,
  TRANSFER,
  COMPOSITE,
  MULTIPLY,
  ARITHMETIC,
  OFFSET,
  TILE,
  DISPLACE,
  BLUR,
  DILATE,
  ERODE,
  CONVOLVE,
  LIGHT,
  TURBULENCE,
} primitive_kind;

// Regions, tiles, offsets and radii are whole numbers, and regions lie within the image.
typedef struct primitive {
  primitive_kind kind;
  skr_filter_step step;
  double k[20]; // whatever numbers the builder's call takes, in its order
  skr_transfer functions[4];
  skr_convolution convolution;
  skr_lighting lighting;
  skr_turbulence turbulence;
} primitive;

skr_status add_primitive(skr_filter_builder *builder, const primitive *p);

// The images are sRGB, whichever colour space the primitive works in.
void compute_primitive(const primitive *p, const oracle_image *input, const oracle_image *second,
                       oracle_image *result);

// Not premultiplied (noise_oracle.c).
pixel turbulence_at(const skr_turbulence *turbulence, skr_rect tile, double x, double y);
