// The groups of the pipeline's tests, and what they share.
#pragma once

#include "support/device.h"
#include "support/region.h"

#include <skrender/picture.h>

#include <stdlib.h>

int run_fill_tests(void);
int run_stroke_tests(void);
int run_overlap_tests(void);
int run_compositing_tests(void);
int run_shader_tests(void);
int run_image_tests(void);
int run_property_tests(void);
int run_extreme_tests(void);
int run_load_tests(void);
int run_fault_tests(void);
int run_retained_tests(void);
int run_sharing_tests(void);
int run_cache_tests(void);
int run_version_tests(void);
int run_limit_tests(void);
int run_batch_tests(void);
int run_cell_tests(void);
int run_device_tests(void);

bool is_native(void); // the device under test

// ---- Recording (harness.c). A canvas keeps its first failure for finish().

skr_canvas *new_canvas(void);
skr_picture *finish(skr_canvas *canvas); // destroys the canvas

#define WHITE ((skr_color){1, 1, 1, 1})
skr_paint paint_of(skr_color color);
skr_color random_color(uint64_t *seed, bool opaque); // in steps of 1/255

void fill_figure(skr_canvas *canvas, const figure *fig, skr_fill_rule rule, skr_color color);
void stroke_figure(skr_canvas *canvas, const figure *fig, const skr_stroke *stroke,
                   skr_color color);
void fill_box(skr_canvas *canvas, skr_rect box, skr_color color);

// ---- Shots: drawn pixels, in premultiplied RGBA (shot.c)

typedef struct shot {
  int width, height;
  uint8_t *bytes;
} shot;

// Every byte starts as a value that a test would notice.
shot new_shot(int width, int height);
skr_pixels pixels_of(const shot *s);
const uint8_t *pixel_at(const shot *s, int x, int y);

// `view` may be NULL.
shot draw_picture(skr_context *context, const skr_picture *picture, const skr_view *view, int width,
                  int height);
// Finishes the canvas and draws it in the shared context.
shot draw_canvas(skr_canvas *canvas, skr_antialias antialias, int width, int height);

// Premultiplied, from 0 to 1.
typedef struct rgba {
  double c[4];
} rgba;

rgba premultiplied(skr_color color);

// Tolerances are in steps of 1/255. `round` is for the message.
void assert_pixel(const shot *s, int x, int y, rgba expected, double tolerance, int round);

// `part` shows the pixels of `whole` from (x, y) on. Frees `part`.
void assert_part(shot part, const shot *whole, int x, int y, int tolerance, int round);

// Opaque inside the region and clear outside it. Frees both, and returns the pixels inside.
int assert_covers(shot s, region *reg, int tolerance, int round);

// ---- The oracle for compositing (blend.c)

rgba rgba_times(rgba color, double factor);
rgba composite(rgba source, rgba backdrop, skr_blend blend);

// ---- A scene with some of everything (scene.c)

// It fills a box from (0, 0) to (width, height), and spills over each side.
skr_status record_scene(skr_context *context, uint64_t seed, int width, int height, int shapes,
                        skr_picture **picture);
