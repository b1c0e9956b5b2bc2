// Filters: graphs of image operations, with the meaning that they have in Filter Effects 1.
//
// A filter is given to a group through skr_effects. Its numbers are in that group's user space, so
// it scales and turns with the group. It is immutable, and may be shared among threads.
//
//   skr_filter_builder *builder;
//   skr_filter_builder_create(context, &builder);
//   skr_filter_blur(builder, NULL, 4, 4);
//   skr_filter_step step = SKR_FILTER_STEP_INIT;
//   step.input = SKR_FILTER_SOURCE;
//   step.second = skr_filter_builder_last(builder);
//   skr_filter_composite(builder, &step, SKR_COMPOSITE_OVER); // the source over its own glow
//   skr_filter_builder_finish(builder, &filter);
//
// After a call has failed, every later one returns the same status, so a program may check
// skr_filter_builder_finish() alone. Every number must be finite, except in a step's region.
#ifndef SKRENDER_FILTER_H
#define SKRENDER_FILTER_H

#include <skrender/canvas.h>

#include <float.h>

typedef struct skr_filter_builder skr_filter_builder;

SKR_API skr_status skr_filter_builder_create(skr_context *context, skr_filter_builder **builder);
SKR_API void skr_filter_builder_destroy(skr_filter_builder *builder);

// Hands out a filter that yields the last step's result, and leaves the builder as new. With no
// steps, it yields its source.
SKR_API skr_status skr_filter_builder_finish(skr_filter_builder *builder, skr_filter **filter);

SKR_API skr_filter *skr_filter_retain(const skr_filter *filter);
SKR_API void skr_filter_release(skr_filter *filter);

// A finite box around all that the filter can draw, given one around its source, which may be
// empty. The box has x0 > x1 if nothing can be drawn.
SKR_API skr_rect skr_filter_bounds(const skr_filter *filter, skr_rect source);

// ---- Steps

// What a step reads: one of these, or a number from skr_filter_builder_last().
typedef uint32_t skr_filter_input;
enum {
  SKR_FILTER_PREVIOUS, // the result of the step before; for the first step, the source
  SKR_FILTER_NOTHING,  // transparent black
  SKR_FILTER_SOURCE,   // what the group draws
};

// The result of the step that was added last.
SKR_API skr_filter_input skr_filter_builder_last(const skr_filter_builder *builder);

// What all steps have in common. Each function below adds one step, and takes NULL for defaults.
typedef struct skr_filter_step {
  skr_filter_input input;
  skr_filter_input second; // for the steps that take two
  skr_rect region;         // the result is transparent outside it; it has no bounds by default
  bool linear_light;       // work on linear RGB, not on sRGB
} skr_filter_step;

#define SKR_FILTER_STEP_INIT                                                                       \
  { SKR_FILTER_PREVIOUS, SKR_FILTER_PREVIOUS, {-DBL_MAX, -DBL_MAX, DBL_MAX, DBL_MAX}, false }

// ---- Steps that read nothing

SKR_API skr_status skr_filter_flood(skr_filter_builder *builder, const skr_filter_step *step,
                                    skr_color color);

// `transform` leads from the fragment to user space. The filter can then be used only in the
// canvas that the fragment belongs to.
SKR_API skr_status skr_filter_fragment(skr_filter_builder *builder, const skr_filter_step *step,
                                       skr_fragment fragment, const skr_affine *transform);

typedef struct skr_turbulence {
  skr_point frequency; // neither is negative
  uint32_t octaves;
  int32_t seed;
  bool fractal; // sum the noise itself, not its magnitude
  bool stitch;  // make the opposite edges of the step's region meet
} skr_turbulence;

#define SKR_TURBULENCE_INIT                                                                        \
  { {0, 0}, 1, 0, false, false }

SKR_API skr_status skr_filter_turbulence(skr_filter_builder *builder, const skr_filter_step *step,
                                         const skr_turbulence *turbulence);

// ---- Steps that change colours

// Four rows of five: red, green, blue and alpha, each from those four, not premultiplied, and 1.
SKR_API skr_status skr_filter_color_matrix(skr_filter_builder *builder, const skr_filter_step *step,
                                           const double matrix[20]);

typedef enum skr_transfer_kind {
  SKR_TRANSFER_IDENTITY,
  SKR_TRANSFER_TABLE,    // straight lines through the values; with none, the identity
  SKR_TRANSFER_DISCRETE, // steps at the values; with none, the identity
  SKR_TRANSFER_POWER,    // factor * channel ^ exponent + offset
} skr_transfer_kind;

typedef struct skr_transfer {
  skr_transfer_kind kind;
  const double *values;
  size_t value_count;
  double factor, exponent, offset;
} skr_transfer;

// One function each for red, green, blue and alpha, not premultiplied.
SKR_API skr_status skr_filter_transfer(skr_filter_builder *builder, const skr_filter_step *step,
                                       const skr_transfer functions[4]);

// ---- Steps that lay `input` on `second`

typedef enum skr_composite {
  SKR_COMPOSITE_OVER,
  SKR_COMPOSITE_IN,
  SKR_COMPOSITE_OUT,
  SKR_COMPOSITE_ATOP,
  SKR_COMPOSITE_XOR,
  SKR_COMPOSITE_LIGHTER,
} skr_composite;

SKR_API skr_status skr_filter_composite(skr_filter_builder *builder, const skr_filter_step *step,
                                        skr_composite operation);

// `mode` is one from SKR_BLEND_NORMAL to SKR_BLEND_LUMINOSITY.
SKR_API skr_status skr_filter_blend(skr_filter_builder *builder, const skr_filter_step *step,
                                    skr_blend mode);

// k[0] * input * second + k[1] * input + k[2] * second + k[3], on premultiplied channels.
SKR_API skr_status skr_filter_arithmetic(skr_filter_builder *builder, const skr_filter_step *step,
                                         const double k[4]);

// ---- Steps that move pixels

SKR_API skr_status skr_filter_offset(skr_filter_builder *builder, const skr_filter_step *step,
                                     double dx, double dy);

// Fills the step's region with copies of the part `tile` of the input.
SKR_API skr_status skr_filter_tile(skr_filter_builder *builder, const skr_filter_step *step,
                                   skr_rect tile);

typedef enum skr_channel {
  SKR_CHANNEL_RED,
  SKR_CHANNEL_GREEN,
  SKR_CHANNEL_BLUE,
  SKR_CHANNEL_ALPHA,
} skr_channel;

// Takes each pixel of the input from `scale` * (channel - 0.5) away, by two channels of `second`.
SKR_API skr_status skr_filter_displace(skr_filter_builder *builder, const skr_filter_step *step,
                                       skr_point scale, skr_channel x, skr_channel y);

// ---- Steps that read each pixel's surroundings. No deviation or radius is negative.

SKR_API skr_status skr_filter_blur(skr_filter_builder *builder, const skr_filter_step *step,
                                   double deviation_x, double deviation_y);

// The input over a blurred and shifted copy of its shape.
SKR_API skr_status skr_filter_drop_shadow(skr_filter_builder *builder, const skr_filter_step *step,
                                          skr_point offset, skr_point deviation, skr_color color);

// The greatest, or the least, of each channel within the radii.
SKR_API skr_status skr_filter_dilate(skr_filter_builder *builder, const skr_filter_step *step,
                                     double radius_x, double radius_y);
SKR_API skr_status skr_filter_erode(skr_filter_builder *builder, const skr_filter_step *step,
                                    double radius_x, double radius_y);

// What a convolution finds beyond the step's region; with the last, the input as it is.
typedef enum skr_edge_mode { SKR_EDGE_DUPLICATE, SKR_EDGE_WRAP, SKR_EDGE_NONE } skr_edge_mode;

// The cells are pixels of the picture that is drawn, so the effect does not scale.
typedef struct skr_convolution {
  const double *weights;  // row by row, in the order of SVG's kernelMatrix
  uint32_t columns, rows; // of at most SKR_MOST_WEIGHTS cells
  uint32_t target_x, target_y;
  double divisor; // not 0
  double bias;
  skr_edge_mode edge_mode;
  bool preserve_alpha;
} skr_convolution;

enum { SKR_MOST_WEIGHTS = 1024 };

#define SKR_CONVOLUTION_INIT                                                                       \
  { NULL, 3, 3, 1, 1, 1, 0, SKR_EDGE_DUPLICATE, false }

SKR_API skr_status skr_filter_convolve(skr_filter_builder *builder, const skr_filter_step *step,
                                       const skr_convolution *convolution);

typedef enum skr_light_kind { SKR_LIGHT_DISTANT, SKR_LIGHT_POINT, SKR_LIGHT_SPOT } skr_light_kind;

// Lights a surface whose height is the input's alpha times `surface_scale`.
typedef struct skr_lighting {
  bool specular; // highlights on a transparent ground, in place of an opaque matte surface
  double surface_scale;
  double constant; // how much of the light is sent back
  double shininess;
  skr_color color; // its alpha does not count
  skr_light_kind light;
  double azimuth, elevation; // of a distant light, in degrees
  double position[3];        // of the others
  double points_at[3];       // this and the next two are for a spot light
  double focus;              // the exponent by which it fades from its axis
  double cone_degrees;       // from its axis to its edge
} skr_lighting;

#define SKR_LIGHTING_INIT                                                                          \
  { false, 1, 1, 1, {1, 1, 1, 1}, SKR_LIGHT_DISTANT, 0, 0, {0, 0, 0}, {0, 0, 0}, 1, 90 }

SKR_API skr_status skr_filter_light(skr_filter_builder *builder, const skr_filter_step *step,
                                    const skr_lighting *lighting);

#endif
