// The callbacks that follow a document's reading of files, and that fall back on --assets.
#include "skserve/worker/files.h"

#include "os/file.h"

#include <microhttpd.h>

#include <stdio.h>
#include <stdlib.h>

// Paths stay out of the digest, so that replicas agree on it wherever their folders are. The mark
// tells which of the document's URLs the next contents belong to.
static void note_lookup(void *user, const char *path) {
  document_files *self = user;
  watch_add(&self->paths, path);
  hash_number(&self->contents, 0);
}

static void note_contents(void *user, const char *path) {
  document_files *self = user;
  if (!self->loaded)
    hash_number(&self->contents, hash_file(&self->contents, path));
}

static bool join(document_files *self, const char *folder, const char *name,
                 char path[SKR_PATH_BYTES]) {
  if (snprintf(path, SKR_PATH_BYTES, "%s/%s", folder, name) >= SKR_PATH_BYTES)
    return false;
  watch_add(&self->paths, path);
  return true;
}

static bool is_under(const char *real_path, const char *folder) {
  char real[SKR_PATH_BYTES];
  return skr_os_real_path(folder, real) && strncmp(real_path, real, strlen(real)) == 0 &&
         real_path[strlen(real)] == '/';
}

// Supplies a file from --assets, unless the document's own folder has one of that name.
static bool supply_asset(void *user, const char *url, const void **bytes, size_t *size) {
  document_files *self = user;
  const service_config *config = self->config;
  char name[SKR_PATH_BYTES], path[SKR_PATH_BYTES], real[SKR_PATH_BYTES];
  snprintf(name, sizeof name, "%.*s", (int)strcspn(url, "?#"), url);
  MHD_http_unescape(name);
  skr_file_info info;
  if (skr_os_is_absolute(name) || !join(self, self->folder, name, path) ||
      skr_os_path_info(path, &info) || !join(self, config->assets, name, path) ||
      !skr_os_real_path(path, real) || !is_under(real, config->assets) ||
      !skr_os_path_info(real, &info) || info.kind != SKR_FILE_REGULAR)
    return false;
  self->asset.size = 0;
  if (!app_read_file(real, config->settings.limits[SKR_LIMIT_INPUT_BYTES], &self->asset,
                     &(app_error){0}))
    return false;
  if (!self->loaded)
    hash_bytes(&self->contents, self->asset.data, self->asset.size);
  *bytes = self->asset.data;
  *size = self->asset.size;
  return true;
}

void document_files_begin(document_files *self, const service_config *config, const char *folder,
                          const char *path, skr_document_options *options) {
  *self = (document_files){.config = config,
                           .folder = options->resources_dir ? options->resources_dir : folder,
                           .contents = hash_begin()};
  watch_add(&self->paths, path);
  note_contents(self, path);
  options->on_lookup = note_lookup;
  options->on_file = note_contents;
  options->on_resource = config->assets && !options->no_files ? supply_asset : NULL;
  options->resource_user = self;
}

digest document_files_end(document_files *self) {
  self->loaded = true;
  self->loaded_size = self->paths.records.size;
  return hash_end(&self->contents);
}

void document_files_clear(document_files *self) {
  watch_clear(&self->paths);
  free(self->asset.data);
  self->asset = (app_bytes){0};
}
