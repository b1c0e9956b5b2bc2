// Draws cards. Most of a card is the same as in the last one from its template, so the template
// keeps those pixels, and only what the new text has changed is drawn again.
#include "skserve/worker/worker.h"

#include "os/clock.h"

#include <skrender/animation.h>

#include <stdlib.h>

// Twice a usual card on each side. With --tile-documents at its default, a worker's frames take at
// most 256 MiB.
enum { MAX_KEPT_PIXELS = 4 << 20 };

void cards_drop_frame(kept_frame *frame) {
  skr_live_view_destroy(frame->view);
  free(frame->pixels.data);
  *frame = (kept_frame){0};
}

static skr_status fit_frame(worker *self, kept_frame *frame, uint32_t width, uint32_t height) {
  if (frame->view && frame->pixels.width == width && frame->pixels.height == height)
    return SKR_OK;
  cards_drop_frame(frame);
  frame->pixels = (skr_pixels){.data = malloc((size_t)4 * width * height),
                               .width = width,
                               .height = height,
                               .stride = (size_t)4 * width,
                               .format = SKR_FORMAT_RGBA};
  if (frame->pixels.data)
    return skr_live_view_create(self->session.context, &frame->view);
  worker_refuse(self, 413, "there is no memory for the card");
  return SKR_ERROR_MEMORY;
}

static bool redraw(worker *self, cached_document *cached) {
  skr_context *context = self->session.context;
  const skr_output_options *output = &self->query.settings.output;
  kept_frame *frame = &cached->frame;
  skr_picture *picture = NULL;
  skr_view view;
  uint32_t width = 0, height = 0;
  skr_status status =
      skr_output_plan(context, cached->document, output, &picture, &view, &width, &height);
  const bool too_large = (uint64_t)width * height > MAX_KEPT_PIXELS;
  if (status == SKR_OK && !too_large)
    status = fit_frame(self, frame, width, height);
  if (status == SKR_OK && !too_large)
    status = skr_live_view_draw(frame->view, picture, &view, &frame->pixels, NULL);
  skr_picture_release(picture);
  if (!worker_check(self, status))
    return false;
  if (too_large)
    return output_write(self, cached->document);
  worker_copy_times(self);
  const skr_encode_options encoding = output_encoding(self);
  const double start = skr_now_ms();
  status = skr_encode(context, &frame->pixels, &encoding, worker_write, self);
  self->result.ms.encode = skr_now_ms() - start;
  return worker_check(self, status);
}

bool cards_draw(worker *self, cached_document *cached) {
  const query *wanted = &self->query;
  const skr_output_options *output = &wanted->settings.output;
  const double start = skr_now_ms();
  if (!template_fill(self, cached->document, &cached->template, wanted->values) ||
      !worker_check(self, skr_document_set_time(self->session.context, cached->document,
                                                wanted->settings.document.time)))
    return false;
  self->result.ms.parse += skr_now_ms() - start;
  return format_is_codec(wanted->format) && !wanted->has_frames && !output->trim && !output->rotate
             ? redraw(self, cached)
             : output_write(self, cached->document);
}
