// The canvas records fills, strokes and groups into a picture, which skrender/picture.h draws at
// any size. It keeps its own reference to, or copy of, everything that it is given.
//
//   skr_canvas *canvas;
//   skr_canvas_create(context, &canvas);
//   skr_paint paint = SKR_PAINT_INIT;
//   paint.color = (skr_color){1, 0.5f, 0, 1};
//   skr_canvas_fill(canvas, path, SKR_FILL_NONZERO, &paint);
//   skr_canvas_finish(canvas, &picture);
//
// After a call has failed, every later one returns the same status, so a program may check
// skr_canvas_finish() alone. What is drawn under a transform that is singular or not finite is
// left out.
#ifndef SKRENDER_CANVAS_H
#define SKRENDER_CANVAS_H

#include <skrender/base.h>
#include <skrender/image.h>
#include <skrender/path.h>

typedef struct skr_canvas skr_canvas;
typedef struct skr_picture skr_picture;
typedef struct skr_filter skr_filter; // see skrender/filter.h

// Numbers that stand for something recorded in one canvas, until it is finished. 0 is none.
typedef uint32_t skr_shader;
typedef uint32_t skr_fragment;

SKR_API skr_status skr_canvas_create(skr_context *context, skr_canvas **canvas);
SKR_API void skr_canvas_destroy(skr_canvas *canvas);

// Hands out the picture and leaves the canvas as new. Groups and fragments must have been ended.
SKR_API skr_status skr_canvas_finish(skr_canvas *canvas, skr_picture **picture);

// ---- State

// Save and restore the transform and the clip.
SKR_API skr_status skr_canvas_save(skr_canvas *canvas);
SKR_API skr_status skr_canvas_restore(skr_canvas *canvas);

// Applies `transform` to what is drawn next, before the transform in force.
SKR_API void skr_canvas_transform(skr_canvas *canvas, const skr_affine *transform);
SKR_API void skr_canvas_translate(skr_canvas *canvas, double x, double y);
SKR_API void skr_canvas_scale(skr_canvas *canvas, double x, double y);
SKR_API void skr_canvas_rotate(skr_canvas *canvas, double degrees);
SKR_API void skr_canvas_set_transform(skr_canvas *canvas, const skr_affine *transform);
SKR_API skr_affine skr_canvas_get_transform(const skr_canvas *canvas);

// The number that the nodes of what is drawn next carry, for skrender/scene.h. It starts at 0. A
// group has the number that was in force when it began.
SKR_API void skr_canvas_set_element(skr_canvas *canvas, uint32_t element);
SKR_API uint32_t skr_canvas_get_element(const skr_canvas *canvas);

// Confines what is drawn next to the path, until the state is restored. It does not isolate: a
// group that blends still sees what was drawn before the clip.
SKR_API skr_status skr_canvas_clip(skr_canvas *canvas, const skr_path *path, skr_fill_rule rule);
SKR_API skr_status skr_canvas_clip_rect(skr_canvas *canvas, skr_rect rect);

// ---- Drawing

typedef struct skr_paint {
  skr_color color;   // with a shader only the alpha counts, as its opacity
  skr_shader shader; // lies in the user space of the fill or stroke that uses it
  bool crisp;        // no anti-aliasing
  // Level edges move to the nearest quarter of a pixel, as those of paths do in browsers. A stroke
  // that is no wider than a pixel stays exact.
  bool hinted;
} skr_paint;

#define SKR_PAINT_INIT                                                                             \
  { {0, 0, 0, 1}, 0, false, false }

SKR_API skr_status skr_canvas_fill(skr_canvas *canvas, const skr_path *path, skr_fill_rule rule,
                                   const skr_paint *paint);
SKR_API skr_status skr_canvas_fill_rect(skr_canvas *canvas, skr_rect rect, const skr_paint *paint);
SKR_API skr_status skr_canvas_stroke(skr_canvas *canvas, const skr_path *path,
                                     const skr_stroke *stroke, const skr_paint *paint);

typedef enum skr_sampling {
  SKR_SAMPLING_BILINEAR, // this and bicubic average the pixels of an image that is reduced
  SKR_SAMPLING_NEAREST,
  SKR_SAMPLING_BICUBIC,
} skr_sampling;

// Stretches the image over `rect`.
SKR_API skr_status skr_canvas_draw_image(skr_canvas *canvas, const skr_image *image, skr_rect rect,
                                         skr_sampling sampling);

// ---- Fragments

// What is drawn between these two calls does not show. It becomes a fragment: a drawing with its
// own coordinates, to use any number of times as a clip, a mask, a pattern or a stamp. A fragment
// may be begun at any time, also inside another. It starts with no transform and no clip, and
// ending it brings back the state from before.
SKR_API skr_status skr_canvas_begin_fragment(skr_canvas *canvas);
SKR_API skr_status skr_canvas_end_fragment(skr_canvas *canvas, skr_fragment *fragment);

SKR_API skr_status skr_canvas_draw_fragment(skr_canvas *canvas, skr_fragment fragment);

// Draws a picture under the transform in force. The new picture shares it, and copies nothing.
SKR_API skr_status skr_canvas_draw_picture(skr_canvas *canvas, const skr_picture *picture);

// ---- Groups

typedef enum skr_mask_mode {
  SKR_MASK_ALPHA,
  SKR_MASK_LUMINANCE,
  SKR_MASK_LINEAR_LUMINANCE, // the luminance of the mask's colours in linear light
} skr_mask_mode;

// Applied in the order filter, clip, mask, opacity, blend. The group's user space is the one in
// force when it began. A group with any effect is isolated, and one with none costs nothing.
typedef struct skr_effects {
  const skr_filter *filter;  // lies in the group's user space
  skr_fragment clip;         // the group shows where this is opaque
  skr_affine clip_transform; // from the fragment to the group's user space
  skr_fragment mask;
  skr_affine mask_transform;
  skr_mask_mode mask_mode;
  float opacity;
  skr_blend blend;
  bool isolate;
} skr_effects;

#define SKR_EFFECTS_INIT                                                                           \
  {                                                                                                \
    NULL, 0, SKR_AFFINE_IDENTITY, 0, SKR_AFFINE_IDENTITY, SKR_MASK_ALPHA, 1, SKR_BLEND_NORMAL,     \
        false                                                                                      \
  }

// A group saves the state, and its end restores it. The effects come last, since they often depend
// on the size of what was drawn; NULL means none.
SKR_API skr_status skr_canvas_begin_group(skr_canvas *canvas);
SKR_API skr_status skr_canvas_end_group(skr_canvas *canvas, const skr_effects *effects);

// ---- Shaders

// What lies beyond the ends of a gradient or the edges of an image.
typedef enum skr_spread { SKR_SPREAD_PAD, SKR_SPREAD_REPEAT, SKR_SPREAD_REFLECT } skr_spread;

typedef enum skr_gradient_kind {
  SKR_GRADIENT_LINEAR, // from `start` to `end`
  SKR_GRADIENT_RADIAL, // from the circle at `start` to the circle at `end`
  SKR_GRADIENT_SWEEP,  // around `start`, from `start_degrees` to `end_degrees`, from x towards y
} skr_gradient_kind;

typedef struct skr_stop {
  double offset; // clamped to 0..1, and to no less than the offset before it
  skr_color color;
} skr_stop;

typedef struct skr_gradient {
  skr_gradient_kind kind;
  skr_point start, end;
  double start_radius, end_radius;
  double start_degrees, end_degrees;
  const skr_stop *stops; // at least one; a gradient with no length shows the last
  size_t stop_count;
  skr_spread spread;
  skr_affine transform; // from the gradient to user space
  bool premultiplied;   // interpolate premultiplied colours, as CSS does and SVG does not
  bool linear_light;    // interpolate in linear RGB
} skr_gradient;

#define SKR_GRADIENT_INIT                                                                          \
  {                                                                                                \
    SKR_GRADIENT_LINEAR, {0, 0}, {0, 0}, 0, 0, 0, 360, NULL, 0, SKR_SPREAD_PAD,                    \
        SKR_AFFINE_IDENTITY, false, false                                                          \
  }

SKR_API skr_status skr_canvas_gradient(skr_canvas *canvas, const skr_gradient *gradient,
                                       skr_shader *shader);

// `transform` leads from the image's pixels to user space.
SKR_API skr_status skr_canvas_image_shader(skr_canvas *canvas, const skr_image *image,
                                           const skr_affine *transform, skr_sampling sampling,
                                           skr_spread spread, skr_shader *shader);

// Repeats the part `tile` of a fragment. `transform` leads from the fragment to user space.
SKR_API skr_status skr_canvas_pattern(skr_canvas *canvas, skr_fragment fragment, skr_rect tile,
                                      const skr_affine *transform, skr_shader *shader);

// Replaces `*shader` by one that has `transform` applied after its own, and shares its stops.
SKR_API skr_status skr_canvas_move_shader(skr_canvas *canvas, const skr_affine *transform,
                                          skr_shader *shader);

#endif
