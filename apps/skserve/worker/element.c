// Finds the element that a point of a posted document's picture shows, and says where its text is.
#include "skserve/worker/worker.h"

#include "common/terminal.h"

#include <stdlib.h>
#include <string.h>

// The view only scales and moves, since this task takes no rotation.
static skr_status hit_test(worker *self, skr_document *document, skr_element *element) {
  skr_context *context = self->session.context;
  skr_picture *picture = NULL;
  skr_view view;
  uint32_t width = 0, height = 0;
  const skr_status status = skr_output_plan(context, document, &self->query.settings.output,
                                            &picture, &view, &width, &height);
  skr_picture_release(picture);
  const skr_point at = self->query.point;
  if (status != SKR_OK || at.x < 0 || at.y < 0 || at.x > width || at.y > height)
    return status;
  const skr_affine *to_pixels = &view.transform;
  return skr_document_element_at(context, document, (at.x - to_pixels->e) / to_pixels->a,
                                 (at.y - to_pixels->f) / to_pixels->d, element);
}

// A line may hold a whole document, so this counts the earlier elements of the same name on it. The
// walk is in document order, and only ever goes down, on or up.
static skr_status count_earlier(skr_context *context, skr_document *document, skr_element wanted,
                                const char *name, uint32_t line, uint32_t *count) {
  skr_elements roots;
  skr_status status = skr_document_select(context, document, ":root", &roots);
  skr_element next = status == SKR_OK && roots.count ? roots.items[0] : 0;
  for (bool going_up = false; status == SKR_OK && next && next != wanted;) {
    const skr_element_place *place = NULL;
    status = skr_document_locate(context, document, next, &place);
    if (status != SKR_OK)
      break;
    *count += !going_up && place->line == line && strcmp(place->name, name) == 0;
    next = !going_up && place->first_child ? place->first_child : place->next_sibling;
    going_up = !next;
    next = next ? next : place->parent;
  }
  return status;
}

static skr_status describe(skr_context *context, skr_document *document, skr_element element,
                           FILE *stream) {
  const skr_element_place *place = NULL;
  skr_status status = skr_document_locate(context, document, element, &place);
  if (status != SKR_OK)
    return status;
  char name[MAX_NAME_BYTES + 1];
  snprintf(name, sizeof name, "%s", place->name);
  const uint32_t line = place->line;
  uint32_t earlier = 0;
  const char *id = NULL;
  status = count_earlier(context, document, element, name, line, &earlier);
  if (status == SKR_OK)
    status = skr_document_get_attribute(context, document, element, "id", &id);
  fputs("{\"name\":", stream);
  app_print_json(stream, name);
  if (id) {
    fputs(",\"id\":", stream);
    app_print_json(stream, id);
  }
  fprintf(stream, ",\"line\":%u,\"occurrence\":%u}", line, earlier + 1);
  return status;
}

bool element_write(worker *self, skr_document *document) {
  skr_element element = 0;
  json_body json;
  if (!worker_check(self, hit_test(self, document, &element)) || !worker_begin_json(self, &json))
    return false;
  fputs(element ? "{\"element\":" : "{\"element\":null", json.stream);
  if (element)
    worker_check(self, describe(self->session.context, document, element, json.stream));
  fputs("}\n", json.stream);
  return worker_end_json(self, &json);
}
