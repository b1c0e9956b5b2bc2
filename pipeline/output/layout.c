// Works out the size of the output and the transform into it, in this order: size the source, fit
// the source into that size, crop to the drawing, pad it, and place the result on a page.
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
static dimensions choose_size(const skr_output_options *options, dimensions natural,
                              dimensions requested, skr_fit *fit) {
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

// Shrinks the picture to a box within it.
static void crop(skr_layout *layout, skr_rect box) {
  const skr_rect cropped = skr_rect_intersect(box, (skr_rect){0, 0, layout->width, layout->height});
  if (skr_rect_empty(cropped))
    return;
  layout->width = cropped.x1 - cropped.x0;
  layout->height = cropped.y1 - cropped.y0;
  translate(layout, -cropped.x0, -cropped.y0);
}

// The scale is computed from the rounded size, so that the source's edges land exactly on the
// picture's. Centring moves by whole pixels, so that the top and left edges stay sharp.
static skr_layout fit_source(const skr_output_options *options, skr_rect source,
                             dimensions requested, bool whole) {
  const dimensions natural = {source.x1 - source.x0, source.y1 - source.y0};
  skr_fit fit = SKR_FIT_FILL;
  const dimensions size = choose_size(options, natural, requested, &fit);
  skr_layout layout = {.width = whole ? whole_pixels(size.width) : size.width,
                       .height = whole ? whole_pixels(size.height) : size.height};
  double x_scale = layout.width / natural.width;
  double y_scale = layout.height / natural.height;
  if (fit != SKR_FIT_FILL)
    x_scale = y_scale = (fit == SKR_FIT_CONTAIN ? skr_min : skr_max)(x_scale, y_scale);
  layout.transform =
      skr_concat(skr_scaling(x_scale, y_scale), skr_translation(-source.x0, -source.y0));
  layout.shown = skr_map_rect(layout.transform, source);
  const double x = (layout.width - layout.shown.x1) / 2, y = (layout.height - layout.shown.y1) / 2;
  if (fit != SKR_FIT_FILL)
    translate(&layout, whole ? floor(x + SNAP_TOLERANCE) : x,
              whole ? floor(y + SNAP_TOLERANCE) : y);
  return layout;
}

// The share is one of the size that was asked for, or else of the size that the drawing gets.
static double choose_padding(const skr_output_options *options, skr_rect source,
                             dimensions requested, bool whole) {
  double side = skr_max(requested.width, requested.height);
  if (side == 0) {
    const skr_layout plain = fit_source(options, source, requested, whole);
    side = skr_max(plain.width, plain.height);
  }
  const double padding =
      options->padding + (options->padding_share > 0 ? options->padding_share * side : 0);
  return whole ? round(padding) : padding;
}

bool skr_lay_out(const skr_output_options *options, const skr_exact_sizes *exact, skr_rect source,
                 skr_rect drawing, skr_layout *layout) {
  const bool whole = !exact;
  const skr_exact_sizes sizes = exact
                                    ? *exact
                                    : (skr_exact_sizes){options->width, options->height,
                                                        options->page_width, options->page_height};
  const double padding =
      choose_padding(options, source, (dimensions){sizes.width, sizes.height}, whole);
  if (or_default(sizes.width, INFINITY) <= 2 * padding ||
      or_default(sizes.height, INFINITY) <= 2 * padding)
    return false;
  const dimensions inner = {skr_max(sizes.width - 2 * padding, 0),
                            skr_max(sizes.height - 2 * padding, 0)};
  *layout = fit_source(options, source, inner, whole);
  if (options->area == SKR_AREA_CROPPED) {
    const skr_rect box = skr_map_rect(layout->transform, drawing);
    crop(layout, whole ? touched_pixels(box) : box);
  }
  layout->shown =
      skr_rect_intersect(layout->shown, (skr_rect){0, 0, layout->width, layout->height});
  translate(layout, options->left + padding, options->top + padding);
  if (whole)
    layout->shown = touched_pixels(layout->shown);
  layout->width = or_default(sizes.page_width, layout->width + 2 * padding);
  layout->height = or_default(sizes.page_height, layout->height + 2 * padding);
  layout->padding = padding;
  return true;
}

void skr_scale_layout(skr_layout *layout, double scale, bool whole) {
  const dimensions size = {whole ? whole_pixels(layout->width * scale) : layout->width * scale,
                           whole ? whole_pixels(layout->height * scale) : layout->height * scale};
  const skr_affine scaling = skr_scaling(size.width / layout->width, size.height / layout->height);
  const skr_rect shown = skr_map_rect(scaling, layout->shown);
  *layout =
      (skr_layout){.width = size.width,
                   .height = size.height,
                   .transform = skr_concat(scaling, layout->transform),
                   .padding = whole ? round(layout->padding * scale) : layout->padding * scale,
                   .shown = whole ? touched_pixels(shown) : shown};
}
