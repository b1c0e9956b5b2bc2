// Works out the size of the output and the transform into it, in this order: size the source, fit
// the source into that size, crop to the drawing, and place the result on a page.
#include "output/layout.h"

#include "base/affine.h"

// An edge within this distance of a pixel border counts as lying on it, so that a rounding error
// adds no row or column.
static const double SNAP_TOLERANCE = 1e-3;

typedef struct dimensions {
  double width, height;
} dimensions;

static double whole_pixels(double length) {
  return skr_max(round(length), 1);
}

// An option of 0 is unset.
static double or_default(double given, double otherwise) {
  return given > 0 ? given : otherwise;
}

// The size of the picture before rounding. With a zoom, the width and height are only upper limits.
// If just one of them is given, the aspect ratio is preserved. If both are, the `fit` option
// decides. `*fit` is set to SKR_FIT_FILL whenever the source fills the size exactly.
static dimensions choose_size(const skr_output_options *options, dimensions natural, skr_fit *fit) {
  dimensions requested = {options->width, options->height};
  *fit = SKR_FIT_FILL;
  if (options->zoom_x > 0 || options->zoom_y > 0 || requested.width + requested.height == 0) {
    natural = (dimensions){natural.width * or_default(options->zoom_x, 1),
                           natural.height * or_default(options->zoom_y, 1)};
    requested = (dimensions){or_default(requested.width, natural.width),
                             or_default(requested.height, natural.height)};
    if (natural.width <= requested.width && natural.height <= requested.height)
      return natural;
  }
  const dimensions by_width = {requested.width, natural.height * (requested.width / natural.width)};
  const dimensions by_height = {natural.width * (requested.height / natural.height),
                                requested.height};
  if (requested.width == 0 || requested.height == 0)
    return requested.width == 0 ? by_height : by_width;
  if (options->fit == SKR_FIT_INSIDE)
    return by_width.height <= requested.height ? by_width : by_height;
  *fit = options->fit;
  return requested;
}

static void translate(skr_layout *layout, double x, double y) {
  const skr_affine shift = skr_translation(x, y);
  layout->transform = skr_concat(shift, layout->transform);
  layout->shown = skr_map_rect(shift, layout->shown);
}

static skr_rect touched_pixels(skr_rect box) {
  return skr_rect_round_out(skr_rect_grow(box, -SNAP_TOLERANCE, -SNAP_TOLERANCE));
}

// Shrinks the picture to the pixels that the drawing's box touches.
static void crop(skr_layout *layout, skr_rect drawing) {
  const skr_rect touched = touched_pixels(skr_map_rect(layout->transform, drawing));
  const skr_rect cropped =
      skr_rect_intersect(touched, (skr_rect){0, 0, layout->width, layout->height});
  if (skr_rect_empty(cropped))
    return;
  layout->width = cropped.x1 - cropped.x0;
  layout->height = cropped.y1 - cropped.y0;
  translate(layout, -cropped.x0, -cropped.y0);
}

// The scale is computed from the rounded size, so that the source's edges land exactly on the
// picture's.
skr_layout skr_lay_out(const skr_output_options *options, skr_rect source, skr_rect drawing) {
  const dimensions natural = {source.x1 - source.x0, source.y1 - source.y0};
  skr_fit fit = SKR_FIT_FILL;
  const dimensions size = choose_size(options, natural, &fit);
  skr_layout layout = {.width = whole_pixels(size.width), .height = whole_pixels(size.height)};

  double x_scale = layout.width / natural.width;
  double y_scale = layout.height / natural.height;
  if (fit != SKR_FIT_FILL)
    x_scale = y_scale = (fit == SKR_FIT_CONTAIN ? skr_min : skr_max)(x_scale, y_scale);
  layout.transform =
      skr_concat(skr_scaling(x_scale, y_scale), skr_translation(-source.x0, -source.y0));
  layout.shown = skr_map_rect(layout.transform, source);
  // Centring moves by whole pixels, so that the top and left edges stay sharp.
  if (fit != SKR_FIT_FILL)
    translate(&layout, floor((layout.width - layout.shown.x1) / 2 + SNAP_TOLERANCE),
              floor((layout.height - layout.shown.y1) / 2 + SNAP_TOLERANCE));
  if (options->area == SKR_AREA_CROPPED)
    crop(&layout, drawing);

  layout.shown = skr_rect_intersect(layout.shown, (skr_rect){0, 0, layout.width, layout.height});
  translate(&layout, options->left, options->top);
  layout.shown = touched_pixels(layout.shown);
  layout.width = or_default(options->page_width, layout.width);
  layout.height = or_default(options->page_height, layout.height);
  return layout;
}
