// The calls of skrender/output.h that produce pixels, bytes or a file. Each plans the output
// (plan.c), and then trims, draws, rotates and encodes it as the options ask.
//
// Encoding takes the picture band by band, so memory stays bounded. Trimming and rotating need the
// whole picture at once.
#include <skrender/output.h>

#include "base/affine.h"
#include "base/bitmap.h"
#include "codec/encoder.h"

#include <string.h>

// ---- From bands to an encoder

typedef struct band_sink {
  skr_context *context;
  uint32_t height;
  skr_encode_options options;
  skr_write_callback write;
  void *user;
  skr_encoder *encoder;
} band_sink;

// If the whole picture arrives in one band, skr_encode() can inspect its pixels and drop channels
// that it does not need.
static skr_status encode_band(void *user, uint32_t y, const skr_pixels *band) {
  band_sink *sink = user;
  if (band->height == sink->height)
    return skr_encode(sink->context, band, &sink->options, sink->write, sink->user);
  if (y == 0)
    SKR_TRY(skr_encoder_create(sink->context, band->width, sink->height, &sink->options,
                               sink->write, sink->user, &sink->encoder));
  return skr_encoder_write(sink->encoder, band);
}

skr_status skr_picture_encode(skr_context *context, const skr_picture *picture,
                              const skr_view *view, uint32_t width, uint32_t height,
                              const skr_encode_options *options, skr_write_callback write,
                              void *user) {
  if (!picture)
    return skr_fail(skr_env_of(context), SKR_ERROR_ARGUMENT, "no picture was given");
  band_sink sink = {.context = context,
                    .height = height,
                    .options = options ? *options : (skr_encode_options)SKR_ENCODE_OPTIONS_INIT,
                    .write = write,
                    .user = user};
  // With several bands the channels are chosen before any pixel exists, so the scene is asked.
  sink.options.opaque |= skr_picture_opaque(picture, view, width, height);
  sink.options.gray |= skr_gray_pays(width, height) && skr_picture_gray(picture, view);
  const skr_status status = skr_picture_stream(context, picture, view, width, height,
                                               SKR_FORMAT_RGBA, encode_band, &sink);
  skr_encoder_destroy(sink.encoder);
  return status;
}

// ---- Trimming and rotating

// A planned output. The size is the one before rotation.
typedef struct output {
  skr_context *context;
  skr_output_options options;
  skr_picture *picture;
  skr_view view;
  uint32_t width, height;
} output;

// The caller destroys the surface even if this fails.
static skr_status render(const output *self, const skr_view *view, skr_surface **surface) {
  SKR_TRY(skr_surface_create(self->context, self->width, self->height, SKR_FORMAT_RGBA, surface));
  return skr_picture_render(self->context, self->picture, view, *surface);
}

// Draws once without the background, and shrinks the output to the pixels that are not transparent.
static skr_status trim(output *self) {
  skr_view bare = self->view;
  bare.background = (skr_color){0};
  bare.debug = SKR_DEBUG_NONE;
  skr_surface *surface = NULL;
  skr_rect box = {0};
  skr_status status = render(self, &bare, &surface);
  if (status == SKR_OK)
    status = skr_surface_visible_box(surface, &box);
  skr_surface_destroy(surface);
  if (status != SKR_OK || skr_rect_empty(box))
    return status;
  self->view.transform = skr_concat(skr_translation(-box.x0, -box.y0), self->view.transform);
  self->view.clip = (skr_rect){0}; // the new size already lies within the old clip
  self->width = (uint32_t)(box.x1 - box.x0);
  self->height = (uint32_t)(box.y1 - box.y0);
  return SKR_OK;
}

static skr_status draw_rotated(const output *self, const skr_pixels *target) {
  skr_surface *upright = NULL;
  skr_surface *turned = NULL;
  skr_status status = render(self, &self->view, &upright);
  if (status == SKR_OK)
    status = skr_surface_turn(upright, (skr_rect){0, 0, self->width, self->height},
                              self->options.rotate, &turned);
  skr_surface_destroy(upright);
  if (status == SKR_OK)
    status = skr_surface_read(turned, target);
  skr_surface_destroy(turned);
  return status;
}

static skr_status draw_image(const output *self, skr_image **image) {
  const bool sideways = self->options.rotate % 180;
  SKR_TRY(skr_image_allocate(skr_env_of(self->context), sideways ? self->height : self->width,
                             sideways ? self->width : self->height, image));
  const skr_pixels *target = skr_image_pixels(*image);
  const skr_status status =
      self->options.rotate ? draw_rotated(self, target)
                           : skr_picture_draw(self->context, self->picture, &self->view, target);
  if (status != SKR_OK) {
    skr_image_release(*image);
    *image = NULL;
  }
  return status;
}

// ---- Documents

// The caller releases the output's picture even if this fails.
static skr_status plan_output(output *self, skr_context *context, const skr_document *document,
                              const skr_output_options *options) {
  *self = (output){.context = context,
                   .options = options ? *options : (skr_output_options)SKR_OUTPUT_OPTIONS_INIT,
                   .view = SKR_VIEW_INIT};
  SKR_TRY(skr_output_plan(context, document, &self->options, &self->picture, &self->view,
                          &self->width, &self->height));
  return self->options.trim ? trim(self) : SKR_OK;
}

static skr_status encode(const output *self, skr_write_callback write, void *user) {
  skr_encode_options encoding = SKR_ENCODE_OPTIONS_INIT;
  encoding.codec = self->options.codec;
  encoding.compression = self->options.compression;
  encoding.quality = self->options.quality;
  encoding.dpi = self->options.dpi;
  if (!self->options.rotate)
    return skr_picture_encode(self->context, self->picture, &self->view, self->width, self->height,
                              &encoding, write, user);
  skr_image *image = NULL;
  SKR_TRY(draw_image(self, &image));
  const skr_status status =
      skr_encode(self->context, skr_image_pixels(image), &encoding, write, user);
  skr_image_release(image);
  return status;
}

skr_status skr_output_image(skr_context *context, const skr_document *document,
                            const skr_output_options *options, skr_image **image) {
  *image = NULL;
  output self;
  skr_status status = plan_output(&self, context, document, options);
  if (status == SKR_OK)
    status = draw_image(&self, image);
  skr_picture_release(self.picture);
  return status;
}

skr_status skr_output_encode(skr_context *context, const skr_document *document,
                             const skr_output_options *options, skr_write_callback write,
                             void *user) {
  output self;
  skr_status status = plan_output(&self, context, document, options);
  if (status == SKR_OK)
    status = encode(&self, write, user);
  skr_picture_release(self.picture);
  return status;
}

skr_status skr_output_save(skr_context *context, const skr_document *document,
                           const skr_output_options *options, const char *path) {
  skr_output_options chosen = options ? *options : (skr_output_options)SKR_OUTPUT_OPTIONS_INIT;
  skr_file *file = NULL;
  SKR_TRY(skr_file_create(context, path, &file));
  if (chosen.codec == SKR_CODEC_AUTO && strchr(path, '.'))
    (void)skr_codec_from_name(path, &chosen.codec);
  skr_status status = skr_output_encode(context, document, &chosen, skr_file_write, file);
  if (status == SKR_OK)
    status = skr_file_commit(file);
  skr_file_destroy(file);
  return status;
}
