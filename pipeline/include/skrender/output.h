// Output: a document at a chosen size, as pixels, as encoded bytes or as a file.
//
//   skr_output_options options = SKR_OUTPUT_OPTIONS_INIT;
//   options.width = 1024;
//   skr_output_save(context, document, &options, "out.png");
//
// The options apply in this order: choose a part of the document, size it, pad it, put it on a
// page, draw it, trim it, rotate it, encode it. Wherever they are taken they may be NULL.
#ifndef SKRENDER_OUTPUT_H
#define SKRENDER_OUTPUT_H

#include <skrender/base.h>
#include <skrender/encode.h>
#include <skrender/image.h>
#include <skrender/picture.h>

typedef struct skr_document skr_document; // see skrender/document.h

// The part of the document that is shown.
typedef enum skr_area {
  SKR_AREA_AUTO,    // the page, or with `element` the box around that element
  SKR_AREA_PAGE,    // the page
  SKR_AREA_DRAWING, // the box around what is drawn, on the page or off it
  SKR_AREA_CROPPED, // the page, which is sized first and then cropped to that box
} skr_area;

// What happens when both a width and a height are given.
typedef enum skr_fit {
  SKR_FIT_FILL,    // exactly that size; the drawing is stretched
  SKR_FIT_CONTAIN, // exactly that size; the drawing is centred, with margins
  SKR_FIT_COVER,   // exactly that size; the drawing is centred, and cropped
  SKR_FIT_INSIDE,  // the largest size within it that keeps the aspect ratio
} skr_fit;

typedef struct skr_output_options {

  const char *element; // the id of the one element to draw; NULL draws all
  skr_area area;
  skr_rect region; // in pixels of the document at its own size; unless empty, it replaces `area`

  // 0 is unset. One alone keeps the aspect ratio, with the other side rounded to nearest.
  uint32_t width, height;
  skr_fit fit;
  // 0 is unset. With a zoom, a width and a height apply only if the zoomed size would pass them.
  double zoom_x, zoom_y;

  // A canvas that the sized drawing is put on, with its corner at (left, top). 0 is the drawing's.
  uint32_t page_width, page_height;
  double left, top;

  skr_color background;
  skr_antialias antialias;
  skr_debug_view debug;

  bool trim;       // crop to the pixels that the document touches
  uint32_t rotate; // 0, 90, 180 or 270 degrees clockwise

  // As in skr_encode_options.
  skr_codec codec;
  skr_compression compression;
  uint32_t quality;
  double dpi;
  uint32_t colors;

  // A margin on each side: so many pixels, and this share of the longer side. It lies within a
  // width or height that is given, and is otherwise added to the size. Trimming keeps it.
  double padding, padding_share;
  double scale; // multiplies the finished size, as for a set of @2x pictures; 0 is unset
} skr_output_options;

#define SKR_OUTPUT_OPTIONS_INIT                                                                    \
  {                                                                                                \
    NULL, SKR_AREA_AUTO, {0, 0, 0, 0}, 0, 0, SKR_FIT_FILL, 0, 0, 0, 0, 0, 0, {0, 0, 0, 0},         \
        SKR_ANTIALIAS_AREA, SKR_DEBUG_NONE, false, 0, SKR_CODEC_AUTO, SKR_COMPRESSION_DEFAULT, 0,  \
        96, 0, 0, 0, 0                                                                             \
  }

// Sizes in pixels that need not be whole, for an output of vectors. They stand for the options of
// the same names.
typedef struct skr_exact_sizes {
  double width, height, page_width, page_height;
} skr_exact_sizes;

// Draws the document into an image; skr_image_pixels() shows its pixels.
SKR_API skr_status skr_output_image(skr_context *context, const skr_document *document,
                                    const skr_output_options *options, skr_image **image);

// Draws and encodes band by band, within bounded memory unless the codec needs the whole picture.
SKR_API skr_status skr_output_encode(skr_context *context, const skr_document *document,
                                     const skr_output_options *options, skr_write_callback write,
                                     void *user);

// Encodes into a file that appears whole or not at all, as skr_file_create() describes. Unless the
// options name a codec, the extension chooses it.
SKR_API skr_status skr_output_save(skr_context *context, const skr_document *document,
                                   const skr_output_options *options, const char *path);

// ---- The steps, for those who draw for themselves

// What the calls above would draw, before trimming and rotating: a picture to release, a view, and
// a size that is within the context's limits.
SKR_API skr_status skr_output_plan(skr_context *context, const skr_document *document,
                                   const skr_output_options *options, skr_picture **picture,
                                   skr_view *view, uint32_t *width, uint32_t *height);

// Draws and encodes any picture band by band. It finds out for itself whether it is opaque.
SKR_API skr_status skr_picture_encode(skr_context *context, const skr_picture *picture,
                                      const skr_view *view, uint32_t width, uint32_t height,
                                      const skr_encode_options *options, skr_write_callback write,
                                      void *user);

#endif
