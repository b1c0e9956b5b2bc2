// Map tiles. At zoom Z the longer side of a document spans 2^Z tiles, from the top left corner. All
// tiles of a zoom are cut from one picture at whole pixels, so they join without a seam.
#include "skserve/worker/worker.h"

#include <math.h>

static skr_view tile_view(const worker *self, const skr_document *document) {
  const tile_address *tile = &self->header.tile;
  const skr_output_options *output = &self->query.settings.output;
  const double side = self->query.tile_size;
  const double width = skr_document_width(document);
  const double height = skr_document_height(document);
  const double scale = ldexp(side, (int)tile->zoom) / fmax(width, height);
  const double left = tile->x * side;
  const double top = tile->y * side;

  skr_view view = SKR_VIEW_INIT;
  view.transform = (skr_affine){scale, 0, 0, scale, -left, -top};
  view.background = output->background;
  view.antialias = output->antialias;
  view.debug = output->debug;
  // What lies off the page does not show. The clip starts outside, so that it is never all zeros.
  const double right = fmax(fmax(round(width * scale), 1) - left, 0);
  const double bottom = fmax(fmax(round(height * scale), 1) - top, 0);
  if (right < side || bottom < side)
    view.clip = (skr_rect){-1, -1, fmin(right, side), fmin(bottom, side)};
  return view;
}

bool tiles_draw(worker *self, const skr_document *document) {
  const skr_encode_options encoding = output_encoding(self);
  const skr_view view = tile_view(self, document);
  const uint32_t side = self->query.tile_size;
  const skr_status status =
      skr_picture_encode(self->session.context, skr_document_picture(document), &view, side, side,
                         &encoding, worker_write, self);
  worker_copy_times(self);
  return worker_check(self, status);
}
