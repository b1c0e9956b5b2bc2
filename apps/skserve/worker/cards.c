// Draws cards. The template is edited, so the library redraws and compresses only what differs from
// the worker's last card.
#include "skserve/worker/worker.h"

#include "os/clock.h"

#include <skrender/animation.h>

bool cards_draw(worker *self, cached_document *cached) {
  const query *wanted = &self->query;
  const double start = skr_now_ms();
  if (!template_fill(self, cached->document, &cached->template, wanted->values) ||
      !worker_check(self, skr_document_set_time(self->session.context, cached->document,
                                                wanted->settings.document.time)))
    return false;
  self->result.ms.parse += skr_now_ms() - start;
  return output_write(self, cached->document);
}
