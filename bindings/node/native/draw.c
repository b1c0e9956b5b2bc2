// Turns documents and pictures into files or pixels.
#include "operations.h"

#include <skrender/animation.h>

#include <math.h>
#include <string.h>

enum { MAX_ICON_SIZES = 32 };

static uint32_t whole_number(span request, const char *name) {
  return (uint32_t)fmin(message_number(request, name, 0), UINT32_MAX);
}

static bool is_format(span request, const char *name) {
  const char *format = message_text(request, "format");
  return format && strcmp(format, name) == 0;
}

static skr_encode_options read_encoding(span request) {
  skr_encode_options options = SKR_ENCODE_OPTIONS_INIT;
  options.codec = is_format(request, "jpeg")   ? SKR_CODEC_JPEG
                  : is_format(request, "webp") ? SKR_CODEC_WEBP
                                               : SKR_CODEC_PNG;
  options.compression = (skr_compression)whole_number(request, "compression");
  options.quality = whole_number(request, "quality");
  options.colors = whole_number(request, "colors");
  options.dpi = message_number(request, "resolution", options.dpi);
  return options;
}

static skr_status read_output(engine *self, span request, skr_output_options *options) {
  const skr_encode_options encoding = read_encoding(request);
  *options = (skr_output_options)SKR_OUTPUT_OPTIONS_INIT;
  options->element = message_text(request, "element");
  options->area = (skr_area)whole_number(request, "area");
  (void)message_copy(request, "region", &options->region, sizeof options->region);
  options->width = whole_number(request, "width");
  options->height = whole_number(request, "height");
  options->fit = (skr_fit)whole_number(request, "fit");
  options->zoom_x = message_number(request, "xZoom", 0);
  options->zoom_y = message_number(request, "yZoom", 0);
  options->page_width = whole_number(request, "pageWidth");
  options->page_height = whole_number(request, "pageHeight");
  options->left = message_number(request, "left", 0);
  options->top = message_number(request, "top", 0);
  options->antialias = (skr_antialias)whole_number(request, "antialias");
  options->trim = message_flag(request, "trim");
  options->rotate = whole_number(request, "rotate");
  options->padding = message_number(request, "padding", 0);
  options->padding_share = message_number(request, "paddingShare", 0);
  options->codec = encoding.codec;
  options->compression = encoding.compression;
  options->quality = encoding.quality;
  options->colors = encoding.colors;
  options->dpi = encoding.dpi;
  return read_color(self, request, "background", &options->background);
}

// ---- Pixels

static void put_size(engine *self, uint32_t width, uint32_t height) {
  message_put_number(&self->answer->fields, "width", width);
  message_put_number(&self->answer->fields, "height", height);
}

static void put_pixels(engine *self, const skr_pixels *pixels) {
  put_size(self, pixels->width, pixels->height);
  const size_t row_size = (size_t)pixels->width * 4;
  uint8_t *rows = buffer_extend(&self->answer->output, row_size * pixels->height);
  for (uint32_t y = 0; rows && y < pixels->height; y++)
    memcpy(rows + y * row_size, (const uint8_t *)pixels->data + y * pixels->stride, row_size);
}

static skr_status append_band(void *self, uint32_t y, const skr_pixels *band) {
  skr_status status = SKR_OK;
  for (y = 0; status == SKR_OK && y < band->height; y++)
    status =
        engine_write(self, (const uint8_t *)band->data + y * band->stride, (size_t)band->width * 4);
  return status;
}

skr_status draw_picture(engine *self, span request, const framed_picture *framed) {
  if (is_format(request, "pixels")) {
    put_size(self, framed->width, framed->height);
    return skr_picture_stream(self->context, framed->picture, &framed->view, framed->width,
                              framed->height, SKR_FORMAT_RGBA, append_band, self);
  }
  const skr_encode_options encoding = read_encoding(request);
  return skr_picture_encode(self->context, framed->picture, &framed->view, framed->width,
                            framed->height, &encoding, engine_write, self);
}

// ---- Documents

static skr_status draw_pixels(engine *self, const skr_document *document,
                              const skr_output_options *options) {
  skr_image *image = NULL;
  TRY(skr_output_image(self->context, document, options, &image));
  put_pixels(self, skr_image_pixels(image));
  skr_image_release(image);
  return SKR_OK;
}

static skr_status draw_icon(engine *self, span request, const skr_document *document,
                            skr_output_options options) {
  const span sizes = message_get(request, "sizes"); // widths and heights in turn
  const double *sides = (const double *)sizes.bytes;
  const size_t count = sizes.size / (2 * sizeof(double));
  if (count > MAX_ICON_SIZES)
    return engine_fail(self, SKR_ERROR_ARGUMENT, "an icon holds at most 32 sizes");
  skr_image *images[MAX_ICON_SIZES] = {0};
  skr_pixels pictures[MAX_ICON_SIZES];
  skr_status status = SKR_OK;
  for (size_t i = 0; status == SKR_OK && i < count; i++) {
    options.width = (uint32_t)sides[2 * i];
    options.height = (uint32_t)sides[2 * i + 1];
    status = skr_output_image(self->context, document, &options, &images[i]);
    if (status == SKR_OK)
      pictures[i] = *skr_image_pixels(images[i]);
  }
  if (status == SKR_OK)
    status =
        skr_encode_icon(self->context, pictures, count, options.compression, engine_write, self);
  for (size_t i = 0; i < count; i++)
    skr_image_release(images[i]);
  return status;
}

// It leaves the document at the last frame.
static skr_status draw_animation(engine *self, span request, skr_document *document,
                                 const skr_output_options *options) {
  skr_animation_options animation = SKR_ANIMATION_OPTIONS_INIT;
  animation.format = is_format(request, "gif")    ? SKR_ANIMATION_GIF
                     : is_format(request, "webp") ? SKR_ANIMATION_WEBP
                                                  : SKR_ANIMATION_APNG;
  animation.fps = message_number(request, "fps", animation.fps);
  animation.start = message_number(request, "time", animation.start);
  animation.duration = message_number(request, "duration", animation.duration);
  animation.plays = (int32_t)message_number(request, "loop", animation.plays);
  animation.still = message_flag(request, "still");
  if (message_get(request, "maxFrames").bytes)
    animation.max_frames = whole_number(request, "maxFrames");
  return skr_animation_encode(self->context, document, options, &animation, engine_write, self);
}

static skr_status draw_document(engine *self, span request, skr_document *document,
                                const skr_output_options *options) {
  if (message_flag(request, "animated"))
    return draw_animation(self, request, document, options);
  if (is_format(request, "pixels"))
    return draw_pixels(self, document, options);
  if (is_format(request, "ico"))
    return draw_icon(self, request, document, *options);
  return skr_output_encode(self->context, document, options, engine_write, self);
}

skr_status op_convert(engine *self, span request) {
  skr_output_options options;
  TRY(read_output(self, request, &options));
  const bool picture_only = !options.element && !message_flag(request, "animated") &&
                            (options.area == SKR_AREA_AUTO || options.area == SKR_AREA_PAGE);
  loaded_document *loaded = NULL;
  TRY(load_document(self, request, picture_only, &loaded));
  const skr_status status = draw_document(self, request, loaded->document, &options);
  unload_document(loaded);
  return status;
}

typedef skr_status drawing(engine *self, span request, skr_document *document,
                           const skr_output_options *options);

// With `returnTo`, the document visits the moment `time`, and then goes back even if time ran out.
static skr_status draw_loaded(engine *self, span request, drawing *draw) {
  skr_document *document = NULL;
  skr_output_options options;
  double home = 0;
  TRY(find_document(self, request, &document));
  TRY(read_output(self, request, &options));
  if (!message_copy(request, "returnTo", &home, sizeof home))
    return draw(self, request, document, &options);
  TRY(skr_document_set_time(self->context, document, message_number(request, "time", home)));
  const skr_status status = draw(self, request, document, &options);
  skr_status back = SKR_OK;
  do { // the request may be cancelled just now
    skr_context_set_timeout(self->context, 0);
    back = skr_document_set_time(self->context, document, home);
  } while (back == SKR_ERROR_CANCELLED);
  return status != SKR_OK ? status : back;
}

skr_status op_draw(engine *self, span request) {
  return draw_loaded(self, request, draw_document);
}

// ---- Snapshots
//
// A picture never changes, and any engine can draw it. So while another engine draws a snapshot,
// the document is free to be edited. JavaScript carries the struct's bytes across, and has each
// snapshot either drawn or dropped.

static skr_status take_snapshot(engine *self, span request, skr_document *document,
                                const skr_output_options *options) {
  (void)request;
  framed_picture framed = {0};
  TRY(skr_output_plan(self->context, document, options, &framed.picture, &framed.view,
                      &framed.width, &framed.height));
  message_put(&self->answer->fields, "picture", &framed, sizeof framed);
  return SKR_OK;
}

skr_status op_snapshot(engine *self, span request) {
  return draw_loaded(self, request, take_snapshot);
}

skr_status op_draw_snapshot(engine *self, span request) {
  framed_picture framed = {0};
  (void)message_copy(request, "picture", &framed, sizeof framed);
  const skr_status status = draw_picture(self, request, &framed);
  skr_picture_release(framed.picture);
  return status;
}

skr_status op_drop_snapshot(engine *self, span request) {
  (void)self;
  framed_picture framed = {0};
  (void)message_copy(request, "picture", &framed, sizeof framed);
  skr_picture_release(framed.picture);
  return SKR_OK;
}
