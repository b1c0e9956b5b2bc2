// Reads whole files within a limit, and lists the SVG files under a folder.
#include "common/files.h"

#include "os/file.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { READ_BYTES = 64 << 10 };

bool app_bytes_reserve(app_bytes *bytes, size_t more) {
  if (bytes->capacity - bytes->size > more)
    return true;
  const size_t capacity = bytes->size + bytes->size / 2 + more + 1;
  char *grown = capacity > bytes->size ? realloc(bytes->data, capacity) : NULL;
  if (!grown)
    return false;
  bytes->data = grown;
  bytes->capacity = capacity;
  return true;
}

bool app_bytes_append(app_bytes *bytes, const void *more, size_t size) {
  if (!app_bytes_reserve(bytes, size))
    return false;
  memcpy(bytes->data + bytes->size, more, size);
  bytes->size += size;
  bytes->data[bytes->size] = 0;
  return true;
}

bool app_make_room(void *items, size_t *capacity, size_t count, size_t item_size) {
  if (count < *capacity)
    return true;
  void *array = NULL;
  memcpy(&array, items, sizeof array);
  array = reallocarray(array, 2 * count + 16, item_size);
  if (!array)
    return false;
  memcpy(items, &array, sizeof array);
  *capacity = 2 * count + 16;
  return true;
}

// Stops once there are more than `max_bytes` bytes. A signal that is caught ends the wait.
static bool read_all(int descriptor, uint64_t max_bytes, app_bytes *bytes) {
  while (bytes->size <= max_bytes) {
    if (!app_bytes_reserve(bytes, READ_BYTES))
      return false;
    const ptrdiff_t size = skr_os_read(descriptor, bytes->data + bytes->size, READ_BYTES);
    if (size < 0)
      return false;
    bytes->size += (size_t)size;
    bytes->data[bytes->size] = 0;
    if (!size)
      break;
  }
  return true;
}

const char *app_input_name(const char *path) {
  return strcmp(path, "-") == 0 ? "standard input" : path;
}

bool app_read_file(const char *path, uint64_t max_bytes, app_bytes *bytes, app_error *error) {
  const char *name = app_input_name(path);
  const int descriptor = name == path ? skr_os_open(path, SKR_OPEN_PLAIN) : SKR_STANDARD_INPUT;
  const bool done = (descriptor != SKR_NO_FILE && read_all(descriptor, max_bytes, bytes)) ||
                    app_fail(error, "cannot read %s: %s", name, strerror(errno));
  if (name == path)
    skr_os_close(descriptor);
  if (done && bytes->size > max_bytes)
    return app_fail(error,
                    "%s: over the limit of %" PRIu64 " bytes of input (--max-input raises it)",
                    name, max_bytes);
  return done;
}

// ---- Names

size_t app_stem_length(const char *path) {
  static const char *const endings[] = {".svg", ".svgz", ".svg.gz"};
  const size_t length = strlen(path);
  for (size_t i = 0; i < APP_COUNT_OF(endings); i++) {
    const size_t ending = strlen(endings[i]);
    if (length > ending && strcasecmp(path + length - ending, endings[i]) == 0)
      return length - ending;
  }
  return length;
}

bool app_is_svg_name(const char *path) {
  return path[app_stem_length(path)];
}

char *app_join_path(const char *folder, const char *name, size_t length, const char *ending) {
  const char *slash = *folder && folder[strlen(folder) - 1] != '/' ? "/" : "";
  char *path = NULL;
  return asprintf(&path, "%s%s%.*s%s", folder, slash, (int)length, name, ending) < 0 ? NULL : path;
}

bool app_same_file(const char *a, const char *b) {
  skr_file_info first, second;
  return skr_os_path_info(a, &first) && skr_os_path_info(b, &second) &&
         skr_same_file(first.identity, second.identity);
}

// ---- Folders

// A typo in a folder's name would otherwise show only as pictures that are missing.
bool app_check_folder(const char *option, const char *path, app_error *error) {
  skr_file_info info;
  const int cause =
      !skr_os_path_info(path, &info) ? errno : ENOTDIR * (info.kind != SKR_FILE_FOLDER);
  return !cause || app_fail(error, "%s %s: %s", option, path, strerror(cause));
}

bool app_is_folder(const char *path) {
  skr_file_info info;
  return skr_os_path_info(path, &info) && info.kind == SKR_FILE_FOLDER;
}

bool app_make_folder(const char *path, app_error *error) {
  return skr_os_make_folders(path) ||
         app_fail(error, "cannot create the folder %s: %s", path, strerror(errno));
}

bool app_make_parents(const char *path, app_error *error) {
  const char *slash = strrchr(path, '/');
  char folder[SKR_PATH_BYTES];
  snprintf(folder, sizeof folder, "%.*s", slash ? (int)(slash - path) : 0, path);
  return !*folder || app_make_folder(folder, error);
}

// One folder of a walk.
typedef struct walk {
  bool (*wanted)(const char *name);
  app_visitor visit;
  void *user;
  size_t root_length;
  const char *folder;
  bool going;
} walk;

// Reading a pipe would wait for ever. What cannot be examined is left to fail with its cause.
static bool may_be_file(const char *path, skr_file_kind kind) {
  skr_file_info info;
  return kind == SKR_FILE_REGULAR || !skr_os_path_info(path, &info) ||
         info.kind == SKR_FILE_REGULAR;
}

static bool report(const walk *self, const char *path, int error) {
  const char *relative = path + self->root_length;
  return self->visit(self->user, path, relative + (*relative == '/'), error);
}

static bool walk_folder(walk self, const char *folder);

static bool walk_entry(void *user, const char *name, skr_file_kind kind) {
  walk *self = user;
  char *path = app_join_path(self->folder, name, strlen(name), "");
  if (!path)
    self->going = report(self, self->folder, ENOMEM);
  else if (kind == SKR_FILE_FOLDER)
    self->going = walk_folder(*self, path);
  else if (self->wanted(name) && may_be_file(path, kind))
    self->going = report(self, path, 0);
  free(path);
  return self->going;
}

static bool walk_folder(walk self, const char *folder) {
  self.folder = folder;
  return skr_os_list_folder(folder, walk_entry, &self) ? self.going : report(&self, folder, errno);
}

bool app_walk_files(const char *folder, bool (*wanted)(const char *name), app_visitor visit,
                    void *user) {
  const walk start = {
      .wanted = wanted, .visit = visit, .user = user, .root_length = strlen(folder), .going = true};
  return walk_folder(start, folder);
}

bool app_walk_documents(const char *folder, app_visitor visit, void *user) {
  return app_walk_files(folder, app_is_svg_name, visit, user);
}
