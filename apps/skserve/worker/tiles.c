// Map tiles. At zoom Z the longer side of a document spans 2^Z tiles, from the top left corner. All
// tiles of a zoom are cut from one picture at whole pixels, so they join without a seam.
#include "skserve/worker/worker.h"

#include "common/terminal.h"

#include <dirent.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static skr_view tile_view(const worker *self, const skr_document *document) {
  const tile_address *tile = &self->order.tile;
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

bool tiles_draw(worker *self) {
  const skr_document *document = NULL;
  if (!folder_document(self, worker_subject(self), &document))
    return false;
  const skr_output_options *output = &self->query.settings.output;
  skr_encode_options encoding = SKR_ENCODE_OPTIONS_INIT;
  encoding.codec = self->order.tile.codec;
  encoding.compression = output->compression;
  encoding.quality = output->quality;
  self->outcome.codec = encoding.codec;
  const skr_view view = tile_view(self, document);
  const uint32_t side = self->query.tile_size;
  return worker_check(self,
                      skr_picture_encode(self->session.context, skr_document_picture(document),
                                         &view, side, side, &encoding, worker_write, self));
}

static int is_document(const struct dirent *entry) {
  return app_is_svg_name(entry->d_name);
}

static void print_names(const worker *self, struct dirent **entries, int count, FILE *stream) {
  const char *last = NULL;
  fputs("{\"documents\":[", stream);
  for (int i = 0; i < count; i++) {
    char *name = entries[i]->d_name;
    name[app_stem_length(name)] = 0;
    if (!folder_has(self, name) || (last && strcmp(name, last) == 0))
      continue;
    fputs(last ? "," : "", stream);
    app_print_json(stream, name);
    last = name;
  }
  fputs("]}\n", stream);
}

bool tiles_list(worker *self) {
  const char *folder = self->config->tiles;
  struct dirent **entries = NULL;
  const int count = folder ? scandir(folder, &entries, is_document, alphasort) : 0;
  if (count < 0)
    return worker_refuse(self, 500, "the folder of tiles cannot be read");
  char *text = NULL;
  size_t size = 0;
  FILE *stream = open_memstream(&text, &size);
  if (stream)
    print_names(self, entries, count, stream);
  const bool done = stream && fclose(stream) == 0
                        ? worker_write(self, text, size) == SKR_OK
                        : worker_refuse(self, 500, "%s", skr_status_name(SKR_ERROR_MEMORY));
  free(text);
  for (int i = 0; i < count; i++)
    free(entries[i]);
  free(entries);
  return done;
}
