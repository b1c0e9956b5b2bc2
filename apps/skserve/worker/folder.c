// The folder of tiles: which file a name stands for, and the documents that are kept parsed.
#include "os/file.h"
#include "skserve/worker/worker.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct kept_document {
  kept_document *next;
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

bool folder_has(const worker *self, const char *name) {
  char path[SKR_PATH_BYTES];
  return find_file(self, name, path);
}

static void forget(kept_document *kept) {
  if (!kept)
    return;
  skr_document_destroy(kept->document);
  watch_clear(&kept->files);
  free(kept);
}

void folder_trim(worker *self, size_t count) {
  kept_document **link = &self->kept;
  for (; *link && count; count--)
    link = &(*link)->next;
  while (*link) {
    kept_document *gone = *link;
    *link = gone->next;
    forget(gone);
  }
}

// Takes a document out of the list, or returns NULL.
static kept_document *take(worker *self, const char *name) {
  kept_document **link = &self->kept;
  while (*link && strcmp((*link)->name, name) != 0)
    link = &(*link)->next;
  kept_document *found = *link;
  if (found)
    *link = found->next;
  return found;
}

static kept_document *parse(worker *self, const char *name, const char *path) {
  folder_trim(self, self->config->tile_documents - 1);
  kept_document *kept = calloc(1, sizeof *kept);
  if (!kept) {
    worker_refuse(self, 500, "%s", skr_status_name(SKR_ERROR_MEMORY));
    return NULL;
  }
  skr_document_options options =
      app_session_document_options(&self->session, &self->query.settings);
  options.picture_only = true;
  options.on_lookup = watch_add;
  options.resource_user = &kept->files;
  watch_add(&kept->files, path);
  if (!worker_load(self, options, path, &kept->document)) {
    forget(kept);
    return NULL;
  }
  snprintf(kept->path, sizeof kept->path, "%s", path);
  kept->warnings = self->outcome.warnings;
  snprintf(kept->name, sizeof kept->name, "%s", name);
  return kept;
}

bool folder_document(worker *self, const char *name, const skr_document **document) {
  char path[SKR_PATH_BYTES];
  const bool there = find_file(self, name, path);
  kept_document *kept = take(self, name);
  if (!kept || !there || strcmp(kept->path, path) != 0 || watch_changed(&kept->files)) {
    forget(kept);
    if (!there)
      return worker_refuse(self, 404, "there is no document named \"%.200s\"%s", name,
                           self->config->tiles ? "" : ": the service was started without --tiles");
    kept = parse(self, name, path);
    if (!kept)
      return false;
  }
  kept->next = self->kept;
  self->kept = kept;
  self->outcome.warnings = kept->warnings;
  *document = kept->document;
  return true;
}
