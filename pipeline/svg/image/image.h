// Images: what the href of an image element or a url() in CSS leads to.
//
//   load.c    loads a URL once, and records it as a fragment if it is an SVG document
//   raster.c  decodes PNG, JPEG and the like, within a memory budget
//   draw.c    fits a loaded image into a viewport
#pragma once

#include "svg/walk.h"

// A raster image or an SVG document. If neither could be loaded, the width is 0.
typedef struct skr_loaded_image {
  double width, height;    // its natural size
  const skr_image *raster; // NULL for a document
  bool tried;              // loading has begun, whatever came of it

  skr_recorded document;
  bool scalable;           // its root fixes neither side
  bool sized_by_viewport;  // it took a side from `viewport_size`, so it serves for no other
  skr_point viewport_size; // that it was loaded for
  // If the URL names a view element, the fragment has the size of that view's box, and is fitted as
  // its preserveAspectRatio says. Otherwise these are zeros.
  skr_point view_size;
  const char *view_aspect;
  const char *own_aspect; // how it fits itself into a box of HTML; NULL if it is stretched
} skr_loaded_image;

// ---- load.c. A document with no size of its own takes `viewport_size`, where that is positive.

// Loads the image of an image element, an feImage or HTML's img.
skr_status skr_svg_load_element_image(skr_svg *svg, const skr_node *node, skr_point viewport_size,
                                      const skr_loaded_image **image);

// Loads the image of a background or a mask.
skr_status skr_svg_load_css_image(skr_svg *svg, const skr_node *origin, const skr_link *link,
                                  skr_point viewport_size, const skr_loaded_image **image);

// ---- raster.c

// Takes ownership of `bytes`. A file that is not a valid image is SKR_ERROR_INPUT.
skr_status skr_svg_load_raster(skr_svg *svg, skr_bytes bytes, skr_loaded_image *loaded);

// Large images whose decoding is postponed, so that they can be decoded together on all threads.
// While `svg->undecoded` points to a batch, only their headers are read. All zeros is an empty
// batch.
typedef struct skr_image_batch {
  SKR_ARRAY(skr_image *) images;
} skr_image_batch;

// Decodes the batch if `status`, which is the recording's, is SKR_OK, and frees it in any case. If
// an image turns out to be broken, this sets `*broken`, and the document must be recorded again
// without a batch. That gives the warning, and lays the document out without the image.
skr_status skr_svg_decode_images(skr_svg *svg, skr_image_batch *batch, skr_status status,
                                 bool *broken);

// ---- draw.c

// Records the content of an image element.
skr_status skr_svg_record_image(skr_svg *svg, const skr_item *item, skr_extent *extent);

// Draws an image, fitted into `viewport` and clipped there. `aspect` is as for skr_fit_view_box(),
// and overrides that of a view.
skr_status skr_svg_draw_image(skr_svg *svg, const skr_style *style, const skr_loaded_image *image,
                              skr_rect viewport, const char *aspect);
