// Finds documents in the folder of tiles, and caches them parsed. The cache is a short list in
// order of use. Before a cached document is used, each of its files is checked for a change.
#include "os/file.h"
#include "skserve/worker/worker.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct cached_document {
  cached_document *next;
  skr_document *document;
  watch_list files; // its own file first, and then every path that it tried
  char path[SKR_PATH_BYTES];
  warnings warnings;
  char name[NAME_MAX + 1];
};

// A name is one step of a path and is not hidden, so it cannot lead out of the folder.
static bool find_file(const worker *self, const char *name, char path[SKR_PATH_BYTES]) {
  static const char *const endings[] = {".svg", ".svgz", ".svg.gz", ".SVG", ".SVGZ"};
  const char *folder = self->config->tiles;
  if (!folder || !*name || *name == '.' || strchr(name, '/') || strlen(name) > NAME_MAX)
    return false;
  skr_file_info info;
  for (size_t i = 0; i < APP_COUNT_OF(endings); i++)
    if (snprintf(path, SKR_PATH_BYTES, "%s/%s%s", folder, name, endings[i]) < SKR_PATH_BYTES &&
        skr_os_path_info(path, &info) && info.kind == SKR_FILE_REGULAR)
      return true;
  return false;
}

bool cache_can_load(const worker *self, const char *name) {
  char path[SKR_PATH_BYTES];
  return find_file(self, name, path);
}

static void free_document(cached_document *cached) {
  if (!cached)
    return;
  skr_document_destroy(cached->document);
  watch_clear(&cached->files);
  free(cached);
}

void cache_trim(worker *self, size_t count) {
  cached_document **link = &self->cached;
  for (; *link && count; count--)
    link = &(*link)->next;
  while (*link) {
    cached_document *gone = *link;
    *link = gone->next;
    free_document(gone);
  }
}

// Takes a document out of the list, or returns NULL.
static cached_document *take(worker *self, const char *name) {
  cached_document **link = &self->cached;
  while (*link && strcmp((*link)->name, name) != 0)
    link = &(*link)->next;
  cached_document *found = *link;
  if (found)
    *link = found->next;
  return found;
}

static cached_document *parse(worker *self, const char *name, const char *path) {
  cache_trim(self, self->config->tile_documents - 1);
  cached_document *cached = calloc(1, sizeof *cached);
  if (!cached) {
    worker_refuse(self, 500, "%s", skr_status_name(SKR_ERROR_MEMORY));
    return NULL;
  }
  skr_document_options options =
      app_session_document_options(&self->session, &self->query.settings);
  options.picture_only = true;
  options.on_lookup = watch_add;
  options.resource_user = &cached->files;
  watch_add(&cached->files, path);
  if (!worker_load(self, options, path, &cached->document)) {
    free_document(cached);
    return NULL;
  }
  snprintf(cached->path, sizeof cached->path, "%s", path);
  cached->warnings = self->result.warnings;
  snprintf(cached->name, sizeof cached->name, "%s", name);
  return cached;
}

bool cache_get(worker *self, const char *name, const skr_document **document) {
  char path[SKR_PATH_BYTES];
  const bool there = find_file(self, name, path);
  cached_document *cached = take(self, name);
  if (!cached || !there || strcmp(cached->path, path) != 0 || watch_changed(&cached->files)) {
    free_document(cached);
    if (!there)
      return worker_refuse(self, 404, "there is no document named \"%.200s\"%s", name,
                           self->config->tiles ? "" : ": the service was started without --tiles");
    cached = parse(self, name, path);
    if (!cached)
      return false;
  }
  cached->next = self->cached;
  self->cached = cached;
  self->result.warnings = cached->warnings;
  *document = cached->document;
  return true;
}
