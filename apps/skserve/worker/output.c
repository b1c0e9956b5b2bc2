// Writes a document as the job's body, in the format that was asked for.
#include "skserve/worker/worker.h"

#include <skrender/pdf.h>

skr_encode_options output_encoding(const worker *self) {
  const skr_output_options *output = &self->query.settings.output;
  skr_encode_options encoding = SKR_ENCODE_OPTIONS_INIT;
  encoding.codec = output->codec;
  encoding.compression = output->compression;
  encoding.quality = output->quality;
  encoding.colors = output->colors;
  encoding.dpi = output->dpi;
  return encoding;
}

// A card's bytes must not change while its ETag stays, so its PDF does not say when it was made.
static skr_status write_pdf(worker *self, const skr_document *document) {
  const app_settings *settings = &self->query.settings;
  const skr_pdf_options options = {.resolution = settings->resolution,
                                   .creation_time = self->header.task == TASK_CARD ? 0 : -1};
  skr_pdf *pdf = NULL;
  skr_status status = skr_pdf_create(self->session.context, &options, worker_write, self, &pdf);
  if (status == SKR_OK)
    status = skr_pdf_add_document(pdf, document, &settings->output, &settings->exact);
  if (status == SKR_OK)
    status = skr_pdf_finish(pdf);
  skr_pdf_destroy(pdf);
  return status;
}

// Its pictures are square, unless both a width and a height are given.
static skr_status write_icon(worker *self, const skr_document *document) {
  skr_context *context = self->session.context;
  const app_settings *settings = &self->query.settings;
  const uint32_t width = settings->output.width, height = settings->output.height;
  const icon_sizes sizes = self->query.sizes.count ? self->query.sizes
                           : width || height ? (icon_sizes){{width ? width : height}, .count = 1}
                                             : (icon_sizes){{16, 32, 48}, .count = 3};
  skr_output_options options = settings->output;
  if (!settings->fit_given && !settings->keep_aspect_ratio)
    options.fit = SKR_FIT_CONTAIN;
  options.zoom_x = options.zoom_y = 0;
  skr_image *images[APP_COUNT_OF(sizes.sides)] = {0};
  skr_pixels pictures[APP_COUNT_OF(sizes.sides)];
  skr_status status = SKR_OK;
  for (size_t i = 0; i < sizes.count && status == SKR_OK; i++) {
    options.width = sizes.sides[i];
    options.height = height ? height : sizes.sides[i];
    status = skr_output_image(context, document, &options, &images[i]);
    if (status == SKR_OK)
      pictures[i] = *skr_image_pixels(images[i]);
  }
  if (status == SKR_OK)
    status =
        skr_encode_icon(context, pictures, sizes.count, options.compression, worker_write, self);
  for (size_t i = 0; i < sizes.count; i++)
    skr_image_release(images[i]);
  return status;
}

static skr_status write_frames(worker *self, skr_document *document) {
  skr_context *context = self->session.context;
  skr_animation_options plan = self->query.animation;
  plan.max_frames = self->config->max_frames;
  uint32_t count = 0;
  const skr_status status = skr_animation_plan(context, document, &plan, &count);
  if (status == SKR_ERROR_LIMIT && !skr_context_passed_limit(context))
    worker_refuse(self, 413, "%s (--max-frames raises it)", skr_context_message(context));
  if (status != SKR_OK)
    return status;
  skr_context_set_cache_budget(context, REUSED_WORK_BYTES);
  return skr_animation_encode(context, document, &self->query.settings.output, &plan, worker_write,
                              self);
}

static skr_status write_format(worker *self, skr_document *document) {
  if (self->query.has_frames)
    return write_frames(self, document);
  switch (self->query.format) {
  case FORMAT_PDF:
    return write_pdf(self, document);
  case FORMAT_ICON:
    return write_icon(self, document);
  default:
    return skr_output_encode(self->session.context, document, &self->query.settings.output,
                             worker_write, self);
  }
}

bool output_write(worker *self, skr_document *document) {
  const skr_status status = write_format(self, document);
  worker_copy_times(self);
  return worker_check(self, status);
}
