// --list-devices, --list-fonts and --query-all.
#include "skrender/command.h"

#include "common/terminal.h"
#include "os/cache.h"

#include <math.h>

static void print_device(void *user, const skr_device_info *device) {
  (void)user;
  printf("%u  %-6s  %-9s  ", device->index, device->kind, device->config);
  app_print_escaped(stdout, device->name);
  fputs(" (", stdout);
  app_print_escaped(stdout, device->platform);
  puts(")");
}

bool list_devices(const app_session *session, app_error *error) {
  skr_os_share_cache_with_drivers();
  return skr_context_list_devices(session->context, print_device, NULL) == SKR_OK ||
         app_session_fail(session, "cannot list the devices", error);
}

static void print_range(const char *what, float low, float high) {
  printf(", %s %g", what, low);
  if (high != low)
    printf("-%g", high);
}

static void print_face(void *user, const skr_face_info *face) {
  static const char *const slants[] = {"normal", "italic", "oblique"};
  (void)user;
  app_print_escaped(stdout, face->path ? face->path : "memory");
  if (face->index)
    printf("#%u", face->index);
  fputs(": ", stdout);
  app_print_escaped(stdout, face->family);
  printf(", %s", slants[face->slant]);
  print_range("weight", face->min_weight, face->max_weight);
  print_range("stretch", face->min_stretch, face->max_stretch);
  putchar('\n');
}

bool list_fonts(const app_session *session, app_error *error) {
  return skr_fonts_list(session->fonts, print_face, NULL) == SKR_OK ||
         app_session_fail(session, "cannot list the fonts", error);
}

// As resvg prints them: to three decimals, and for a shape without its stroke.
static void print_element(void *user, const skr_element_info *element) {
  (void)user;
  const skr_rect box = element->container ? element->painted : element->geometry;
  const double numbers[] = {box.x0, box.y0, box.x1 - box.x0, box.y1 - box.y0};
  app_print_escaped(stdout, element->id);
  for (size_t i = 0; i < APP_COUNT_OF(numbers); i++)
    printf(",%.15g", round(numbers[i] * 1e3) / 1e3 + 0.0); // adding zero drops the sign of -0
  putchar('\n');
}

bool list_elements(const command *self, app_worker *worker, app_error *error) {
  const app_session *session = &worker->session;
  skr_document *document = NULL;
  const bool listed =
      load_input(self, worker, self->inputs[0], &document, error) &&
      (skr_document_list_elements(session->context, document, print_element, NULL) == SKR_OK ||
       app_session_fail(session, worker->subject, error));
  skr_document_destroy(document);
  return listed;
}
