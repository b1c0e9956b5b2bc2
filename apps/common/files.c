#include "common/files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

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

// Stops once there are more than `most` bytes. A signal that is caught ends the wait.
static bool read_all(int descriptor, uint64_t most, app_bytes *bytes) {
  while (bytes->size <= most) {
    if (!app_bytes_reserve(bytes, READ_BYTES))
      return false;
    const ssize_t size = read(descriptor, bytes->data + bytes->size, READ_BYTES);
    if (size < 0 && (errno != EAGAIN || poll(&(struct pollfd){descriptor, POLLIN, 0}, 1, -1) < 0))
      return false;
    bytes->size += size > 0 ? (size_t)size : 0;
    bytes->data[bytes->size] = 0;
    if (!size)
      break;
  }
  return true;
}

const char *app_input_name(const char *path) {
  return strcmp(path, "-") == 0 ? "standard input" : path;
}

bool app_read_file(const char *path, uint64_t most, app_bytes *bytes, app_error *error) {
  const char *name = app_input_name(path);
  const int descriptor = name == path ? open(path, O_RDONLY | O_CLOEXEC) : STDIN_FILENO;
  const bool done = (descriptor >= 0 && read_all(descriptor, most, bytes)) ||
                    app_fail(error, "cannot read %s: %s", name, strerror(errno));
  if (descriptor >= 0 && name == path)
    close(descriptor);
  if (done && bytes->size > most)
    return app_fail(error,
                    "%s: over the limit of %" PRIu64 " bytes of input (--max-input raises it)",
                    name, most);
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
  struct stat first, second;
  return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
         first.st_ino == second.st_ino;
}

// ---- Folders

// A slip in a folder's name would otherwise show only as pictures that are missing.
bool app_check_folder(const char *option, const char *path, app_error *error) {
  struct stat there;
  const int cause = stat(path, &there) != 0 ? errno : ENOTDIR * !S_ISDIR(there.st_mode);
  return !cause || app_fail(error, "%s %s: %s", option, path, strerror(cause));
}

bool app_is_folder(const char *path) {
  struct stat there;
  return stat(path, &there) == 0 && S_ISDIR(there.st_mode);
}

static bool make_one_folder(const char *path, app_error *error) {
  if (app_is_folder(path) || mkdir(path, 0777) == 0)
    return true;
  const int cause = errno;
  return app_is_folder(path) || // another thread may have made it since
         app_fail(error, "cannot create the folder %s: %s", path, strerror(cause));
}

bool app_make_parents(const char *path, app_error *error) {
  char folder[PATH_MAX];
  snprintf(folder, sizeof folder, "%s", path);
  for (char *slash = folder; *slash && (slash = strchr(slash + 1, '/')); *slash = '/') {
    *slash = 0;
    if (!make_one_folder(folder, error))
      return false;
  }
  return true;
}

bool app_make_folder(const char *path, app_error *error) {
  return app_make_parents(path, error) && make_one_folder(path, error);
}

typedef struct walk {
  app_visitor visit;
  void *user;
  size_t root_length;
} walk;

static int not_hidden(const struct dirent *entry) {
  return entry->d_name[0] != '.';
}

static bool is_real_folder(const struct dirent *entry, const char *path) {
  struct stat there;
  return entry->d_type == DT_DIR ||
         (entry->d_type == DT_UNKNOWN && lstat(path, &there) == 0 && S_ISDIR(there.st_mode));
}

// Reading a pipe would wait for ever. What cannot be examined is left to fail with its cause.
static bool may_be_file(const struct dirent *entry, const char *path) {
  struct stat there;
  return entry->d_type == DT_REG || stat(path, &there) != 0 || S_ISREG(there.st_mode);
}

static bool report(const walk *self, const char *path, int error) {
  const char *relative = path + self->root_length;
  return self->visit(self->user, path, relative + (*relative == '/'), error);
}

static bool walk_folder(const walk *self, const char *folder) {
  struct dirent **entries = NULL;
  const int count = scandir(folder, &entries, not_hidden, alphasort);
  bool going = count >= 0 || report(self, folder, errno);
  for (int i = 0; i < count; i++) {
    const char *name = entries[i]->d_name;
    char *path = app_join_path(folder, name, strlen(name), "");
    if (going && !path)
      going = report(self, folder, ENOMEM);
    else if (going && is_real_folder(entries[i], path))
      going = walk_folder(self, path);
    else if (going && app_is_svg_name(name) && may_be_file(entries[i], path))
      going = report(self, path, 0);
    free(path);
    free(entries[i]);
  }
  free(entries);
  return going;
}

bool app_walk_documents(const char *folder, app_visitor visit, void *user) {
  return walk_folder(&(walk){visit, user, strlen(folder)}, folder);
}
