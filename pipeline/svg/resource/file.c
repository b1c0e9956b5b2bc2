// Reads files: the document's own, and those that it links to.
//
// A document may come from anyone, so it can read only regular files under its own folder or an
// allowed one. A path is compared with those folders after every symbolic link and ".." in it has
// been resolved.
#include "svg/resource/resource.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "base/scan.h"
#include "os/file.h"
#include "os/pages.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

// A pipe has no size to go by, so its buffer starts as large as a full pipe.
enum { PIPE_BYTES = 64 << 10 };

static skr_status fail_to_read(skr_env *env, const char *path) {
  return skr_fail(env, SKR_ERROR_IO, "cannot read %s: %s", path, strerror(errno));
}

// Copying a large file, and the first touch of its buffer, take a tenth of the time to draw it. So
// threads read it in pieces, each of which is a huge page.
typedef struct file_pieces {
  int file;
  uint8_t *bytes;
  size_t size;
  atomic_bool fell_short;
} file_pieces;

static void read_piece(void *user, uint32_t index, uint32_t worker) {
  (void)worker;
  file_pieces *pieces = user;
  const size_t start = skr_huge_page_offset(pieces->bytes, index);
  const size_t size = SKR_MIN(skr_huge_page_offset(pieces->bytes, index + 1), pieces->size) - start;
  if (skr_os_read_at(pieces->file, pieces->bytes + start, size, start) != (ptrdiff_t)size)
    pieces->fell_short = true;
}

// Returns how much is in the buffer: `size`, or else 0.
static size_t read_in_pieces(skr_env *env, int file, void *bytes, size_t size) {
  file_pieces pieces = {.file = file, .bytes = bytes, .size = size};
  skr_parallel(env, skr_huge_page_count(bytes, size), read_piece, &pieces);
  return pieces.fell_short ? 0 : size;
}

// Reads to the end of the file. `expected` is only a hint, since a pipe has no size and a file may
// grow. The buffer always has room for two more bytes: one for the read that finds the end, and one
// for the terminating zero.
static skr_status read_all(skr_env *env, int file, const char *path, size_t expected,
                           skr_bytes *bytes) {
  SKR_ARRAY(uint8_t) buffer = {0};
  skr_status status = skr_check_limit(env, SKR_LIMIT_INPUT_BYTES, expected);
  if (status == SKR_OK)
    status = skr_array_reserve(env, &buffer, SKR_MIN(expected, SIZE_MAX - 2) + 2);
  // Only a regular file is expected to be large, so it can be read by offsets.
  const bool is_large = expected > SKR_HUGE_PAGE_BYTES;
  if (status == SKR_OK && is_large)
    buffer.count = read_in_pieces(env, file, buffer.items, expected);
  while (status == SKR_OK && (status = skr_array_reserve(env, &buffer, 2)) == SKR_OK) {
    uint8_t *to = buffer.items + buffer.count;
    const size_t room = buffer.capacity - buffer.count - 1;
    const ptrdiff_t got =
        is_large ? skr_os_read_at(file, to, room, buffer.count) : skr_os_read(file, to, room);
    if (got == 0) {
      buffer.items[buffer.count] = 0;
      *bytes = (skr_bytes){.data = buffer.items, .size = buffer.count};
      return SKR_OK;
    }
    if (got < 0) {
      status = errno == EINTR ? skr_check_clock(env) : fail_to_read(env, path);
    } else {
      buffer.count += (size_t)got;
      status = skr_check_limit(env, SKR_LIMIT_INPUT_BYTES, buffer.count);
    }
  }
  skr_free(buffer.items);
  return status;
}

skr_status skr_read_document_file(skr_env *env, const char *path, skr_bytes *bytes) {
  *bytes = (skr_bytes){0};
  const int file = skr_os_open(path, SKR_OPEN_PLAIN);
  if (file == SKR_NO_FILE)
    return fail_to_read(env, path);
  skr_file_info info;
  const bool sized = skr_os_file_info(file, &info) && info.kind == SKR_FILE_REGULAR;
  const skr_status status =
      read_all(env, file, path, sized ? (size_t)info.size : PIPE_BYTES, bytes);
  skr_os_close(file);
  return status;
}

// ---- Linked files

// Whether a resolved path is inside `folder`, which may be NULL. The only resolved folders that end
// in a slash are roots, such as "/" and "C:/".
static bool is_inside(const char *path, const char *folder) {
  char real[SKR_PATH_BYTES];
  if (!folder || !skr_os_real_path(folder, real))
    return false;
  const size_t length = strlen(real);
  return strncmp(path, real, length) == 0 && (path[length] == '/' || real[length - 1] == '/');
}

static bool is_allowed(const skr_document_options *options, const char *path) {
  for (size_t i = 0; i < options->allowed_dir_count; i++)
    if (is_inside(path, options->allowed_dirs[i]))
      return true;
  return is_inside(path, options->resources_dir);
}

static bool is_safe_to_look_up(const skr_document_options *options, const char *path) {
  for (size_t i = 0; i < options->allowed_dir_count; i++)
    if (skr_os_is_safe_to_look_up(path, options->allowed_dirs[i]))
      return true;
  return skr_os_is_safe_to_look_up(path, options->resources_dir);
}

// Resolves a file name to `real`. Returns false if there is no such file, or if it is not allowed.
static bool find_allowed(const skr_document_options *options, const char *name,
                         char real[SKR_PATH_BYTES]) {
  char joined[SKR_PATH_BYTES];
  if (name[0] == '/' && name[1] && name[2] == ':' && skr_os_is_absolute(name + 1))
    name++; // a drive letter, as in file:///C:/folder
  if (!skr_os_is_absolute(name)) {
    if (!options->resources_dir ||
        snprintf(joined, sizeof joined, "%s/%s", options->resources_dir, name) >= SKR_PATH_BYTES)
      return false;
    name = joined;
  }
  if (!is_safe_to_look_up(options, name))
    return false;
  if (options->on_lookup)
    options->on_lookup(options->resource_user, name);
  return skr_os_real_path(name, real) && is_allowed(options, real);
}

// Editors write file names both as URLs and literally, so this tries both: "a%20b.png" and
// "no#1.png" are each found.
static bool find_file(const skr_document_options *options, const char *url,
                      char real[SKR_PATH_BYTES]) {
  char name[SKR_PATH_BYTES];
  const size_t length = strcspn(url, "?#");
  if (length >= sizeof name)
    return false;
  const size_t size = skr_percent_decode(url, length, (uint8_t *)name);
  name[size] = 0;
  return (strlen(name) == size && find_allowed(options, name, real)) ||
         find_allowed(options, url, real);
}

// The path in a relative reference or a file: URL. NULL if the URL names a host or another scheme.
static const char *local_path(const char *url) {
  static const char scheme[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+-.";
  if (strncasecmp(url, "file://localhost/", 17) == 0)
    return url + strlen("file://localhost");
  if (strncasecmp(url, "file:///", 8) == 0)
    return url + strlen("file://");
  if (strncasecmp(url, "file:", 5) == 0)
    url += strlen("file:");
  else if (url[strspn(url, scheme)] == ':' && !skr_os_is_absolute(url))
    return NULL;
  return url[0] == '/' && url[1] == '/' ? NULL : url;
}

skr_status skr_read_linked_file(skr_env *env, const skr_document_options *options, const char *url,
                                skr_bytes *bytes, const char **fault) {
  char real[SKR_PATH_BYTES];
  skr_file_info info;
  const char *path = local_path(url);
  // A missing file and a forbidden one give the same message, so that a document cannot probe the
  // disk. Merely opening a device can have effects, so the kind of file is checked before it is
  // opened as well as after.
  if (!path)
    *fault = "is not local, and nothing is fetched from a network";
  else if (options->no_files)
    *fault = "is a file, and no file may be read here";
  else if (!find_file(options, path, real))
    *fault = "is not found under the document's folder or an allowed one";
  else if (!skr_os_path_info(real, &info) || info.kind != SKR_FILE_REGULAR)
    *fault = "is not a regular file";
  if (*fault)
    return SKR_OK;

  if (options->on_file)
    options->on_file(options->resource_user, real);
  const int file = skr_os_open(real, SKR_OPEN_NO_LINK | SKR_OPEN_NO_WAIT);
  // If the process has run out of resources, the file itself is fine, and leaving it out would give
  // a wrong picture.
  if (file == SKR_NO_FILE && (errno == EMFILE || errno == ENFILE || errno == ENOMEM))
    return fail_to_read(env, url);
  skr_status status = SKR_ERROR_IO;
  if (file != SKR_NO_FILE) {
    if (skr_os_file_info(file, &info) && info.kind == SKR_FILE_REGULAR)
      status = read_all(env, file, real, (size_t)info.size, bytes);
    skr_os_close(file);
  }
  if (status != SKR_ERROR_IO)
    return status;
  *fault = "cannot be read";
  return SKR_OK;
}
