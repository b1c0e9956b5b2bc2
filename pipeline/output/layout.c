#include "output/layout.h"

#include "base/affine.h"

// A box that misses a pixel's border by less than this is taken to lie on it.
static const double SNAP = 1e-3;

typedef struct sides {
  double width, height;
} sides;

static double whole_pixels(double length) {
  return skr_max(round(length), 1);
}

static double or_default(double given, double otherwise) {
  return given > 0 ? given : otherwise;
}

// The picture's size before rounding. With a zoom, the width and height apply only if the zoomed
// size exceeds them. One side alone keeps the aspect ratio, and with both the options' fit decides.
// `fit` becomes FILL wherever the drawing fills the picture exactly.
static sides choose_size(const skr_output_options *options, sides natural, skr_fit *fit) {
  sides requested = {options->width, options->height};
  *fit = SKR_FIT_FILL;
  if (options->zoom_x > 0 || options->zoom_y > 0 || requested.width + requested.height == 0) {
    natural = (sides){natural.width * or_default(options->zoom_x, 1),
                      natural.height * or_default(options->zoom_y, 1)};
    requested = (sides){or_default(requested.width, natural.width),
                        or_default(requested.height, natural.height)};
    if (natural.width <= requested.width && natural.height <= requested.height)
      return natural;
  }
  const sides by_width = {requested.width, natural.height * (requested.width / natural.width)};
  const sides by_height = {natural.width * (requested.height / natural.height), requested.height};
  if (requested.width == 0 || requested.height == 0)
    return requested.width == 0 ? by_height : by_width;
  if (options->fit == SKR_FIT_INSIDE)
    return by_width.height <= requested.height ? by_width : by_height;
  *fit = options->fit;
  return requested;
}

static void move(skr_layout *layout, double x, double y) {
  const skr_affine shift = skr_translation(x, y);
  layout->transform = skr_concat(shift, layout->transform);
  layout->shown = skr_map_rect(shift, layout->shown);
}

static skr_rect touched_pixels(skr_rect box) {
  return skr_rect_round_out(skr_rect_grow(box, -SNAP, -SNAP));
}

// Shrinks the picture to the pixels that the drawing's box touches.
static void crop(skr_layout *layout, skr_rect drawing) {
  const skr_rect touched = touched_pixels(skr_map_rect(layout->transform, drawing));
  const skr_rect kept =
      skr_rect_intersect(touched, (skr_rect){0, 0, layout->width, layout->height});
  if (skr_rect_empty(kept))
    return;
  layout->width = kept.x1 - kept.x0;
  layout->height = kept.y1 - kept.y0;
  move(layout, -kept.x0, -kept.y0);
}

// The scale comes from the rounded size, so that the source's edges land exactly on the picture's.
skr_layout skr_lay_out(const skr_output_options *options, skr_rect source, skr_rect drawing) {
  const sides natural = {source.x1 - source.x0, source.y1 - source.y0};
  skr_fit fit = SKR_FIT_FILL;
  const sides size = choose_size(options, natural, &fit);
  skr_layout layout = {.width = whole_pixels(size.width), .height = whole_pixels(size.height)};

  double x_scale = layout.width / natural.width;
  double y_scale = layout.height / natural.height;
  if (fit != SKR_FIT_FILL)
    x_scale = y_scale = (fit == SKR_FIT_CONTAIN ? skr_min : skr_max)(x_scale, y_scale);
  layout.transform =
      skr_concat(skr_scaling(x_scale, y_scale), skr_translation(-source.x0, -source.y0));
  layout.shown = skr_map_rect(layout.transform, source);
  if (fit != SKR_FIT_FILL) // by whole pixels, so that the drawing's first edge stays sharp
    move(&layout, floor((layout.width - layout.shown.x1) / 2 + SNAP),
         floor((layout.height - layout.shown.y1) / 2 + SNAP));
  if (options->area == SKR_AREA_CROPPED)
    crop(&layout, drawing);

  layout.shown = skr_rect_intersect(layout.shown, (skr_rect){0, 0, layout.width, layout.height});
  move(&layout, options->left, options->top);
  layout.shown = touched_pixels(layout.shown);
  layout.width = or_default(options->page_width, layout.width);
  layout.height = or_default(options->page_height, layout.height);
  return layout;
}
