// Loads documents, and keeps them in numbered slots.
#include "operations.h"

#include <stdlib.h>
#include <string.h>

static bool supply_resource(void *user, const char *url, const void **bytes, size_t *size) {
  const buffer *resources = &((loaded_document *)user)->resources;
  const span found = message_get((span){resources->bytes, resources->size}, url);
  *bytes = found.bytes;
  *size = found.size;
  return found.bytes != NULL;
}

// JavaScript refuses to write the output over a file that the document uses.
static void put_used_file(void *user, const char *path) {
  message_put_text(&((loaded_document *)user)->owner->answer->fields, "usedFile", path);
}

static skr_document_options read_options(span request) {
  skr_document_options options = SKR_DOCUMENT_OPTIONS_INIT;
  options.dpi = message_number(request, "dpi", options.dpi);
  options.font_size = message_number(request, "fontSize", options.font_size);
  options.viewport_width = message_number(request, "viewportWidth", 0);
  options.viewport_height = message_number(request, "viewportHeight", 0);
  options.languages = message_text(request, "languages");
  options.color_scheme = (skr_color_scheme)message_number(request, "colorScheme", 0);
  options.stylesheet = message_text(request, "stylesheet");
  options.shape_rendering = (skr_rendering)message_number(request, "shapeRendering", 0);
  options.text_rendering = (skr_rendering)message_number(request, "textRendering", 0);
  options.image_rendering = (skr_rendering)message_number(request, "imageRendering", 0);
  options.resources_dir = message_text(request, "resourcesDir");
  options.no_files = message_flag(request, "noFiles");
  options.strict = message_flag(request, "strict");
  options.time = message_number(request, "time", SKR_TIME_AT_REST);
  return options;
}

static skr_status parse(engine *self, span request, skr_document_options options,
                        skr_document **document) {
  skr_position position = {0};
  options.error_position = &position;
  const span svg = message_get(request, "svg");
  const skr_status status =
      svg.bytes ? skr_document_load(self->context, svg.bytes, svg.size, &options, document)
                : skr_document_load_file(self->context, message_text(request, "path"), &options,
                                         document);
  if (status != SKR_OK) {
    message_put_number(&self->answer->fields, "line", position.line);
    message_put_number(&self->answer->fields, "column", position.column);
  }
  return status;
}

skr_status load_document(engine *self, span request, bool picture_only, loaded_document **loaded) {
  loaded_document *made = *loaded = calloc(1, sizeof *made);
  if (!made)
    return engine_fail(self, SKR_ERROR_MEMORY, "out of memory");
  made->owner = self;
  const span resources = message_get(request, "resources");
  buffer_append(&made->resources, resources.bytes, resources.size);
  buffer folders = {0}; // of pointers into the request
  const char *name = NULL;
  for (span rest = request, value; message_next(&rest, &name, &value);)
    if (strcmp(name, "allowDir") == 0)
      buffer_append(&folders, &value.bytes, sizeof value.bytes);

  skr_document_options options = read_options(request);
  options.fonts = self->fonts;
  options.picture_only = picture_only;
  options.allowed_dirs = (const char *const *)folders.bytes;
  options.allowed_dir_count = folders.size / sizeof(const char *);
  options.on_resource = resources.size ? supply_resource : NULL;
  options.on_file = put_used_file;
  options.resource_user = made;
  const skr_status status = folders.failed || made->resources.failed
                                ? engine_fail(self, SKR_ERROR_MEMORY, "out of memory")
                                : parse(self, request, options, &made->document);
  free(folders.bytes);
  if (status != SKR_OK) {
    unload_document(made);
    *loaded = NULL;
  }
  return status;
}

void unload_document(loaded_document *loaded) {
  if (!loaded)
    return;
  skr_document_destroy(loaded->document);
  free(loaded->resources.bytes);
  free(loaded);
}

static size_t slot_of(span request) {
  return (size_t)message_number(request, "slot", 0);
}

skr_status find_document(engine *self, span request, skr_document **document) {
  const size_t slot = slot_of(request);
  if (slot >= self->slot_count || !self->slots[slot])
    return engine_fail(self, SKR_ERROR_ARGUMENT, "the document is closed");
  *document = self->slots[slot]->document;
  return SKR_OK;
}

skr_status op_load(engine *self, span request) {
  const size_t slot = slot_of(request);
  if (slot >= self->slot_count) {
    const size_t count = 2 * slot + 1;
    loaded_document **grown = realloc(self->slots, count * sizeof(loaded_document *));
    if (!grown)
      return engine_fail(self, SKR_ERROR_MEMORY, "out of memory");
    self->slots = grown;
    while (self->slot_count < count)
      grown[self->slot_count++] = NULL;
  }
  unload_document(self->slots[slot]);
  return load_document(self, request, /*picture_only=*/false, &self->slots[slot]);
}

skr_status op_unload(engine *self, span request) {
  const size_t slot = slot_of(request);
  if (slot < self->slot_count) {
    unload_document(self->slots[slot]);
    self->slots[slot] = NULL;
  }
  return SKR_OK;
}
