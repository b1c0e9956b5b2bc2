// The calls of skrender/output.h that produce pixels, bytes or a file. Each plans the output
// (plan.c), and then trims, draws, rotates and encodes it as the options ask.
//
// The picture goes to the encoder band by band, so memory stays bounded.
#include <skrender/output.h>

#include "base/bitmap.h"
#include "codec/encoder.h"
#include "output/plan.h"
#include "runtime/surface.h"

#include <string.h>

// A PNG of up to so many pixels is inspected whole, for the sake of a smaller format. The first is
// what a CPU draws as one band anyway.
enum { MAX_INSPECTED_PIXELS = 1 << 20, MAX_INSPECTED_PIXELS_FOR_BEST = 32 << 20 };

bool skr_is_inspected(const skr_encode_options *options, uint32_t width, uint32_t height) {
  return (uint64_t)width * height <= (options->compression == SKR_COMPRESSION_BEST
                                          ? MAX_INSPECTED_PIXELS_FOR_BEST
                                          : MAX_INSPECTED_PIXELS);
}

// The channels of a large picture are chosen before any pixel exists, so the scene is asked.
static void ask_scene(const skr_plan *plan, skr_encode_options *options) {
  options->opaque |=
      skr_picture_opaque(plan->picture, &plan->view, (uint32_t)plan->width, (uint32_t)plan->height);
  options->gray |= skr_picture_gray(plan->picture, &plan->view);
}

skr_encode_options skr_encode_options_for(const skr_output_options *options, const skr_plan *plan) {
  skr_encode_options encoding = {.codec = options->codec,
                                 .compression = options->compression,
                                 .quality = options->quality,
                                 .dpi = options->dpi,
                                 .colors = options->colors};
  ask_scene(plan, &encoding);
  return encoding;
}

static skr_status stream(skr_context *context, const skr_plan *plan, uint32_t degrees,
                         skr_band_callback callback, void *user) {
  return degrees ? skr_stream_rotated(context, plan, degrees, callback, user)
                 : skr_picture_stream(context, plan->picture, &plan->view, (uint32_t)plan->width,
                                      (uint32_t)plan->height, SKR_FORMAT_RGBA, callback, user);
}

// ---- From bands to an encoder

typedef struct band_sink {
  skr_context *context;
  uint32_t height;
  skr_encode_options options;
  skr_write_callback write;
  void *user;
  skr_encoder *encoder;
} band_sink;

// No byte is written before the first band has been drawn.
static skr_status encode_band(void *user, uint32_t y, const skr_pixels *band) {
  band_sink *sink = user;
  if (y == 0)
    SKR_TRY(skr_encoder_open(sink->context, band->width, sink->height, &sink->options,
                             skr_is_inspected(&sink->options, band->width, sink->height),
                             sink->write, sink->user, &sink->encoder));
  return skr_encoder_write(sink->encoder, band);
}

static skr_status encode_plan(const skr_plan *plan, uint32_t degrees, band_sink sink) {
  const uint32_t width = (uint32_t)plan->width, height = (uint32_t)plan->height;
  sink.height = degrees % 180 ? width : height;
  const skr_status status = stream(sink.context, plan, degrees, encode_band, &sink);
  skr_encoder_destroy(sink.encoder);
  return status;
}

skr_status skr_picture_encode(skr_context *context, const skr_picture *picture,
                              const skr_view *view, uint32_t width, uint32_t height,
                              const skr_encode_options *options, skr_write_callback write,
                              void *user) {
  if (!picture)
    return skr_fail(skr_env_of(context), SKR_ERROR_ARGUMENT, "no picture was given");
  const skr_plan plan = {.picture = (skr_picture *)picture,
                         .view = view ? *view : (skr_view)SKR_VIEW_INIT,
                         .width = width,
                         .height = height};
  band_sink sink = {.context = context,
                    .options = options ? *options : (skr_encode_options)SKR_ENCODE_OPTIONS_INIT,
                    .write = write,
                    .user = user};
  ask_scene(&plan, &sink.options);
  return encode_plan(&plan, 0, sink);
}

// ---- Documents

// The caller releases the plan's picture even if this fails.
static skr_status plan_and_trim(skr_context *context, const skr_document *document,
                                const skr_output_options *options, skr_plan *plan) {
  SKR_TRY(skr_plan_output(context, document, options, NULL, plan));
  return options->trim ? skr_trim_plan(context, plan) : SKR_OK;
}

static skr_status draw_image(skr_context *context, const skr_plan *plan, uint32_t degrees,
                             skr_image **image) {
  const uint32_t width = (uint32_t)plan->width, height = (uint32_t)plan->height;
  const bool sideways = degrees % 180;
  SKR_TRY(skr_image_allocate(skr_env_of(context), sideways ? height : width,
                             sideways ? width : height, image));
  skr_pixels *target = &(*image)->pixels;
  const skr_status status =
      degrees ? skr_stream_rotated(context, plan, degrees, skr_copy_band,
                                   &(skr_band_target){skr_env_of(context), target})
              : skr_picture_draw(context, plan->picture, &plan->view, target);
  if (status != SKR_OK) {
    skr_image_release(*image);
    *image = NULL;
  }
  return status;
}

skr_status skr_output_image(skr_context *context, const skr_document *document,
                            const skr_output_options *options, skr_image **image) {
  *image = NULL;
  const skr_output_options chosen =
      options ? *options : (skr_output_options)SKR_OUTPUT_OPTIONS_INIT;
  skr_plan plan;
  skr_status status = plan_and_trim(context, document, &chosen, &plan);
  if (status == SKR_OK)
    status = draw_image(context, &plan, chosen.rotate, image);
  skr_picture_release(plan.picture);
  return status;
}

skr_status skr_output_encode(skr_context *context, const skr_document *document,
                             const skr_output_options *options, skr_write_callback write,
                             void *user) {
  const skr_output_options chosen =
      options ? *options : (skr_output_options)SKR_OUTPUT_OPTIONS_INIT;
  skr_plan plan;
  skr_status status = plan_and_trim(context, document, &chosen, &plan);
  if (status == SKR_OK) {
    const band_sink sink = {.context = context,
                            .options = skr_encode_options_for(&chosen, &plan),
                            .write = write,
                            .user = user};
    status = skr_continues_series(context, document, &chosen, &plan)
                 ? skr_encode_in_series(context, &plan, &sink.options, write, user)
                 : encode_plan(&plan, chosen.rotate, sink);
  }
  skr_picture_release(plan.picture);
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
