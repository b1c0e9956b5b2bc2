// Loads resources, within what the document's options allow.
#include "svg/resource/resource.h"

#include "base/memory.h"
#include "os/file.h"
#include "svg/resource/data_uri.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

enum { PIPE_BYTES = 64 << 10 }; // the first guess at the size of what has none: a full pipe

static skr_status fail_to_read(skr_env *env, const char *path) {
  return skr_fail(env, SKR_ERROR_IO, "cannot read %s: %s", path, strerror(errno));
}

// `expected` is only a hint, since a pipe has no size and a file may grow. There is always room for
// two more bytes: one for the read that finds the end, and one for the closing zero.
static skr_status read_all(skr_env *env, int file, const char *path, size_t expected,
                           skr_bytes *bytes) {
  SKR_ARRAY(uint8_t) buffer = {0};
  skr_status status = skr_check_limit(env, SKR_LIMIT_INPUT_BYTES, expected);
  for (size_t room = SKR_MIN(expected, SIZE_MAX - 2) + 2; status == SKR_OK; room = 2) {
    status = skr_array_reserve(env, &buffer, room);
    if (status != SKR_OK)
      break;
    const ptrdiff_t got =
        skr_os_read(file, buffer.items + buffer.count, buffer.capacity - buffer.count - 1);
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

// `path` has no links in it. Only the root, of length 1, ends in a slash.
static bool lies_under(const char *path, const char *folder) {
  char real[SKR_PATH_BYTES];
  if (!folder || !skr_os_real_path(folder, real))
    return false;
  const size_t length = strlen(real);
  return strncmp(path, real, length) == 0 && (path[length] == '/' || length == 1);
}

static bool is_allowed(const skr_document_options *options, const char *path) {
  for (size_t i = 0; i < options->allowed_dir_count; i++)
    if (lies_under(path, options->allowed_dirs[i]))
      return true;
  return lies_under(path, options->resources_dir);
}

static bool find_allowed(const skr_document_options *options, const char *name,
                         char real[SKR_PATH_BYTES]) {
  char joined[SKR_PATH_BYTES];
  if (!skr_os_is_absolute(name)) {
    if (!options->resources_dir ||
        snprintf(joined, sizeof joined, "%s/%s", options->resources_dir, name) >= SKR_PATH_BYTES)
      return false;
    name = joined;
  }
  if (options->on_lookup)
    options->on_lookup(options->resource_user, name);
  return skr_os_real_path(name, real) && is_allowed(options, real);
}

// Editors write names both as URLs and as they are, so "a%20b.png" and "no#1.png" are both found.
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
  else if (url[strspn(url, scheme)] == ':')
    return NULL;
  return url[0] == '/' && url[1] == '/' ? NULL : url;
}

static skr_status load_file(skr_env *env, const skr_document_options *options, const char *url,
                            skr_bytes *bytes, const char **fault) {
  char real[SKR_PATH_BYTES];
  skr_file_info info;
  const char *path = local_path(url);
  // A missing file and a forbidden one read alike, so that a document cannot probe the disk. Merely
  // opening a device can have effects, so the kind of file is checked before as well as after.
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
  // The file is not to blame for these, so leaving it out would give a wrong picture.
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

static skr_status load_data_uri(skr_env *env, const char *url, size_t length, skr_bytes *bytes,
                                const char **fault) {
  uint8_t *data = skr_alloc(env, length + 1, 1);
  if (!data)
    return skr_memory_failure(env);
  size_t size = 0;
  if (skr_decode_data_uri(url, length, data, &size)) {
    data[size] = 0;
    *bytes = (skr_bytes){.data = data, .size = size};
  } else {
    skr_free(data);
    *fault = "is a malformed data URI";
  }
  return SKR_OK;
}

static skr_status load_named(skr_env *env, const skr_document_options *options, const char *url,
                             skr_bytes *bytes, const char **fault) {
  const void *supplied = NULL;
  size_t size = 0;
  if (!options->on_resource || !options->on_resource(options->resource_user, url, &supplied, &size))
    return load_file(env, options, url, bytes, fault);
  SKR_TRY(skr_check_limit(env, SKR_LIMIT_INPUT_BYTES, size));
  uint8_t *data = skr_duplicate(env, size ? supplied : "", size);
  if (!data)
    return skr_memory_failure(env);
  *bytes = (skr_bytes){.data = data, .size = size};
  return SKR_OK;
}

skr_status skr_resource_load(skr_env *env, const skr_document_options *options, const char *url,
                             size_t length, skr_bytes *bytes, const char **fault) {
  *bytes = (skr_bytes){0};
  *fault = NULL;
  for (; length > 0 && (uint8_t)url[0] <= ' '; length--)
    url++;
  while (length > 0 && (uint8_t)url[length - 1] <= ' ')
    length--;
  if (skr_is_data_uri(url, length))
    return load_data_uri(env, url, length, bytes, fault);
  char *name = skr_duplicate(env, url, length);
  if (!name)
    return skr_memory_failure(env);
  const skr_status status = load_named(env, options, name, bytes, fault);
  skr_free(name);
  return status;
}
