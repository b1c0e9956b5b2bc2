// Map tiles. At zoom Z the longer side of a document spans 2^Z tiles, from the top left corner. All
// tiles of a zoom are cut from one picture at whole pixels, so they join without a seam.
#include "skserve/worker/worker.h"

#include "common/terminal.h"
#include "os/file.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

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

bool tiles_draw(worker *self) {
  const skr_document *document = NULL;
  if (!cache_get(self, worker_payload(self), &document))
    return false;
  const skr_output_options *output = &self->query.settings.output;
  skr_encode_options encoding = SKR_ENCODE_OPTIONS_INIT;
  encoding.codec = self->header.tile.codec;
  encoding.compression = output->compression;
  encoding.quality = output->quality;
  self->result.codec = encoding.codec;
  const skr_view view = tile_view(self, document);
  const uint32_t side = self->query.tile_size;
  return worker_check(self,
                      skr_picture_encode(self->session.context, skr_document_picture(document),
                                         &view, side, side, &encoding, worker_write, self));
}

typedef struct name_list {
  const worker *owner;
  FILE *stream;
  char last[SKR_PATH_BYTES]; // map.svg and map.svgz are one document
} name_list;

static bool print_name(void *user, const char *file, skr_file_kind kind) {
  (void)kind;
  name_list *list = user;
  char name[SKR_PATH_BYTES];
  snprintf(name, sizeof name, "%.*s", (int)app_stem_length(file), file);
  if (!app_is_svg_name(file) || !cache_can_load(list->owner, name) || strcmp(name, list->last) == 0)
    return true;
  fputs(*list->last ? "," : "", list->stream);
  app_print_json(list->stream, name);
  memcpy(list->last, name, strlen(name) + 1);
  return true;
}

bool tiles_list(worker *self) {
  const char *folder = self->config->tiles;
  char *text = NULL;
  size_t size = 0;
  name_list list = {.owner = self, .stream = open_memstream(&text, &size)};
  if (!list.stream)
    return worker_refuse(self, 500, "%s", skr_status_name(SKR_ERROR_MEMORY));
  fputs("{\"documents\":[", list.stream);
  const bool listed = !folder || skr_os_list_folder(folder, print_name, &list);
  fputs("]}\n", list.stream);
  const bool done = fclose(list.stream) != 0
                        ? worker_refuse(self, 500, "%s", skr_status_name(SKR_ERROR_MEMORY))
                    : listed ? worker_write(self, text, size) == SKR_OK
                             : worker_refuse(self, 500, "the folder of tiles cannot be read");
  free(text);
  return done;
}
