// Reading files and folders, through the host. The host may be on any system, so paths may be
// Windows' too.
#include "os/file.h"

#include "os/font_folders.h"
#include "os/wasm/host.h"

#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

// Turns the host's way of failing into the C library's.
static int checked(int result) {
  if (result >= 0)
    return result;
  errno = -result;
  return -1;
}

static bool take_info(int result, const host_file_info *given, skr_file_info *info) {
  const bool found = checked(result) >= 0;
  *info = found ? (skr_file_info){.kind = (skr_file_kind)given->kind,
                                  .identity = {.device = given->device, .inode = given->inode},
                                  .size = given->size,
                                  .changed_ns = given->changed_ns}
                : (skr_file_info){0};
  return found;
}

// ---- Paths

bool skr_os_path_info(const char *path, skr_file_info *info) {
  host_file_info given;
  return take_info(host_stat(path, &given), &given, info);
}

bool skr_os_can_read(const char *path) {
  const int file = skr_os_open(path, SKR_OPEN_NO_WAIT);
  skr_os_close(file);
  return file != SKR_NO_FILE;
}

static bool is_separator(char c) {
  return c == '/' || c == '\\';
}

bool skr_os_is_absolute(const char *path) {
  return path[0] == '/' ||
         (isalpha((unsigned char)path[0]) && path[1] == ':' && is_separator(path[2]));
}

size_t skr_os_folder_length(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? (size_t)(slash - path) + 1 : 0;
}

// On Windows two separators begin the name of another machine or of a device, and \??\ does too.
bool skr_os_is_safe_to_look_up(const char *path, const char *folder) {
  if (!is_separator(path[0]) || !(is_separator(path[1]) || path[1] == '?'))
    return true;
  const size_t length = folder ? strlen(folder) : 0;
  return length > 2 && strncmp(path, folder, length) == 0 && is_separator(path[length]);
}

bool skr_os_real_path(const char *path, char real[SKR_PATH_BYTES]) {
  const int size = host_real_path(path, real, SKR_PATH_BYTES);
  return checked(size > SKR_PATH_BYTES ? -ENAMETOOLONG : size) >= 0;
}

// ---- Files

int skr_os_open(const char *path, skr_open_flags flags) {
  return checked(host_open(path, (int)flags));
}

void skr_os_close(int file) {
  if (file != SKR_NO_FILE)
    host_close(file);
}

bool skr_os_file_info(int file, skr_file_info *info) {
  host_file_info given;
  *info = (skr_file_info){0};
  return file != SKR_NO_FILE && take_info(host_fstat(file, &given), &given, info);
}

ptrdiff_t skr_os_read(int file, void *bytes, size_t size) {
  return checked(host_read(file, bytes, size < INT_MAX ? size : INT_MAX, -1));
}

ptrdiff_t skr_os_read_at(int file, void *bytes, size_t size, uint64_t offset) {
  return checked(host_read(file, bytes, size < INT_MAX ? size : INT_MAX, (double)offset));
}

// Nothing can be mapped, so the file is read.
const void *skr_os_map(const char *path, size_t *size) {
  const int file = skr_os_open(path, SKR_OPEN_NO_WAIT);
  skr_file_info info;
  void *bytes = NULL;
  if (skr_os_file_info(file, &info)) {
    errno = EINVAL;
    if (info.kind == SKR_FILE_REGULAR && info.size > 0 && info.size < INT_MAX)
      bytes = malloc((size_t)info.size);
  }
  const ptrdiff_t count = bytes ? skr_os_read_at(file, bytes, (size_t)info.size, 0) : 0;
  skr_os_close(file);
  *size = count > 0 ? (size_t)count : 0;
  if (*size)
    return bytes;
  free(bytes);
  return NULL;
}

void skr_os_unmap(const void *start, size_t size) {
  (void)size;
  free((void *)start);
}

// ---- Folders

bool skr_os_make_one_folder(const char *path) {
  (void)path;
  errno = EROFS;
  return false;
}

// Asks with more and more room until the list fits. Returns NULL on failure.
static char *fetch_list(int (*ask)(const char *, char *, size_t), const char *path, int *size) {
  for (int room = SKR_PATH_BYTES;; room = *size) {
    char *list = malloc((size_t)room);
    *size = list ? checked(ask(path, list, (size_t)room)) : -1;
    if (*size >= 0 && *size <= room)
      return list;
    free(list);
    if (*size < 0)
      return NULL;
  }
}

// Each name comes after a digit, which is its kind.
bool skr_os_list_folder(const char *path, skr_entry_callback callback, void *user) {
  int size = 0;
  char *list = fetch_list(host_list_folder, path, &size);
  for (int at = 0; at < size; at += (int)strlen(list + at) + 1)
    if (list[at + 1] != '.' && !callback(user, list + at + 1, (skr_file_kind)(list[at] - '0')))
      break;
  free(list);
  return size >= 0;
}

void skr_os_list_font_folders(void (*callback)(void *user, const char *folder), void *user) {
  int size = 0;
  char *list = fetch_list(host_font_folders, "", &size);
  for (int at = 0; at < size; at += (int)strlen(list + at) + 1)
    callback(user, list + at);
  free(list);
}
