#include "output/layout.h"

#include "base/affine.h"

// A box that misses a pixel's border by less than this is taken to lie on it.
static const double SNAP = 1e-3;

typedef struct sides {
  double width, height;
} sides;

static double whole(double length) {
  return skr_max(round(length), 1);
}

static double either(double given, double otherwise) {
  return given > 0 ? given : otherwise;
}

// The picture's size before rounding. Sets `fit` to FILL unless the drawing and the picture are to
// differ in shape.
static sides choose_size(const skr_output_options *options, sides own, skr_fit *fit) {
  sides asked = {options->width, options->height};
  *fit = SKR_FIT_FILL;
  if (options->zoom_x > 0 || options->zoom_y > 0 || asked.width + asked.height == 0) {
    own = (sides){own.width * either(options->zoom_x, 1), own.height * either(options->zoom_y, 1)};
    asked = (sides){either(asked.width, own.width), either(asked.height, own.height)};
    if (own.width <= asked.width && own.height <= asked.height)
      return own;
  }
  const sides by_width = {asked.width, own.height * (asked.width / own.width)};
  const sides by_height = {own.width * (asked.height / own.height), asked.height};
  if (asked.width == 0 || asked.height == 0)
    return asked.width == 0 ? by_height : by_width;
  if (options->fit == SKR_FIT_INSIDE)
    return by_width.height <= asked.height ? by_width : by_height;
  *fit = options->fit;
  return asked;
}

static void move(skr_layout *layout, double x, double y) {
  const skr_affine shift = skr_translation(x, y);
  layout->transform = skr_concat(shift, layout->transform);
  layout->shown = skr_map_rect(shift, layout->shown);
}

static skr_rect touched_pixels(skr_rect box) {
  return skr_rect_round_out(skr_rect_grow(box, -SNAP, -SNAP));
}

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

skr_layout skr_lay_out(const skr_output_options *options, skr_rect source, skr_rect drawing) {
  const sides own = {source.x1 - source.x0, source.y1 - source.y0};
  skr_fit fit = SKR_FIT_FILL;
  const sides size = choose_size(options, own, &fit);
  skr_layout layout = {.width = whole(size.width), .height = whole(size.height)};

  double x_scale = layout.width / own.width;
  double y_scale = layout.height / own.height;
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
  layout.width = either(options->page_width, layout.width);
  layout.height = either(options->page_height, layout.height);
  return layout;
}
