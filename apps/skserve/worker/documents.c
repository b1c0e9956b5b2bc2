// Finds documents in the folders of tiles and cards, and caches them parsed. The cache is a short
// list in order of use. Before a cached document is used, each of its files is checked for a
// change.
#include "skserve/worker/worker.h"

#include "common/terminal.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *folder_for(const worker *self) {
  return task_uses_cards(self->header.task) ? self->config->cards : self->config->tiles;
}

// A name is one step of a path and is not hidden, so it cannot lead out of the folder.
static bool find_file(const char *folder, const char *name, char path[SKR_PATH_BYTES]) {
  static const char *const endings[] = {".svg", ".svgz", ".svg.gz", ".SVG", ".SVGZ"};
  if (!folder || !*name || *name == '.' || strchr(name, '/') || strlen(name) > MAX_NAME_BYTES)
    return false;
  skr_file_info info;
  for (size_t i = 0; i < APP_COUNT_OF(endings); i++)
    if (snprintf(path, SKR_PATH_BYTES, "%s/%s%s", folder, name, endings[i]) < SKR_PATH_BYTES &&
        skr_os_path_info(path, &info) && info.kind == SKR_FILE_REGULAR)
      return true;
  return false;
}

// ---- The cache

static void free_document(cached_document *cached) {
  if (!cached)
    return;
  template_clear(&cached->template);
  skr_document_destroy(cached->document);
  document_files_clear(&cached->files);
  free(cached);
}

void documents_trim(worker *self, size_t count) {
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
  while (*link && ((*link)->task != self->header.task ||
                   (*link)->for_pdf != (self->header.format == FORMAT_PDF) ||
                   strcmp((*link)->name, name) != 0))
    link = &(*link)->next;
  cached_document *found = *link;
  if (found)
    *link = found->next;
  return found;
}

static cached_document *parse(worker *self, const char *name, const char *path) {
  const service_config *config = self->config;
  if (!confine_check_current(self, path))
    return NULL;
  documents_trim(self, config->tile_documents - 1);
  cached_document *cached = calloc(1, sizeof *cached);
  if (!cached) {
    worker_refuse(self, 500, "%s", skr_status_name(SKR_ERROR_MEMORY));
    return NULL;
  }
  skr_document_options options = app_session_document_options(&self->session, &config->settings);
  app_list allowed = config->settings.allowed_dirs;
  if (config->assets && allowed.count < APP_COUNT_OF(allowed.items))
    allowed.items[allowed.count++] = config->assets;
  options.allowed_dirs = allowed.items;
  options.allowed_dir_count = allowed.count;
  options.picture_only = self->header.task == TASK_TILE;
  options.for_pdf = cached->for_pdf = self->header.format == FORMAT_PDF;
  document_files_begin(&cached->files, config, folder_for(self), path, &options);
  if (!worker_load(self, options, path, &cached->document) ||
      (self->header.task == TASK_CARD &&
       !template_read(self, cached->document, &cached->template))) {
    free_document(cached);
    return NULL;
  }
  cached->task = self->header.task;
  cached->digest = document_files_end(&cached->files);
  cached->warnings = self->result.warnings;
  snprintf(cached->path, sizeof cached->path, "%s", path);
  snprintf(cached->name, sizeof cached->name, "%s", name);
  return cached;
}

cached_document *documents_get(worker *self) {
  const char *name = worker_payload(self);
  const char *folder = folder_for(self);
  char path[SKR_PATH_BYTES];
  const bool there = find_file(folder, name, path);
  cached_document *cached = take(self, name);
  if (!cached || !there || strcmp(cached->path, path) != 0 || watch_changed(&cached->files.paths)) {
    free_document(cached);
    if (!there) {
      worker_refuse(self, 404, "there is no document named \"%.200s\"%s", name,
                    folder ? ""
                    : task_uses_cards(self->header.task)
                        ? ": the service was started without --cards"
                        : ": the service was started without --tiles");
      return NULL;
    }
    cached = parse(self, name, path);
    if (!cached)
      return NULL;
  }
  cached->next = self->cached;
  self->cached = cached;
  self->result.warnings = cached->warnings;
  return cached;
}

// ---- Listing a folder

typedef struct name_list {
  const char *folder;
  FILE *stream;
  char last[SKR_PATH_BYTES]; // map.svg and map.svgz are one document
} name_list;

static bool print_name(void *user, const char *file, skr_file_kind kind) {
  (void)kind;
  name_list *list = user;
  char name[SKR_PATH_BYTES], path[SKR_PATH_BYTES];
  snprintf(name, sizeof name, "%.*s", (int)app_stem_length(file), file);
  if (!app_is_svg_name(file) || !find_file(list->folder, name, path) ||
      strcmp(name, list->last) == 0)
    return true;
  fputs(*list->last ? "," : "", list->stream);
  app_print_json(list->stream, name);
  memcpy(list->last, name, strlen(name) + 1);
  return true;
}

bool documents_list(worker *self) {
  json_body json;
  if (!worker_begin_json(self, &json))
    return false;
  name_list list = {.folder = folder_for(self), .stream = json.stream};
  fputs("{\"documents\":[", json.stream);
  if (list.folder && !skr_os_list_folder(list.folder, print_name, &list))
    worker_refuse(self, 500, "the folder cannot be read");
  fputs("]}\n", json.stream);
  return worker_end_json(self, &json);
}
