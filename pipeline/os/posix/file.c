// Files and folders, on POSIX.
#include "os/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef __APPLE__
#define st_ctim st_ctimespec
#endif

_Static_assert(SKR_PATH_BYTES >= PATH_MAX, "realpath() may fill PATH_MAX bytes");

static skr_file_kind kind_of(mode_t mode) {
  return S_ISREG(mode)   ? SKR_FILE_REGULAR
         : S_ISDIR(mode) ? SKR_FILE_FOLDER
         : S_ISLNK(mode) ? SKR_FILE_LINK
                         : SKR_FILE_SPECIAL;
}

static bool take_info(bool found, const struct stat *status, skr_file_info *info) {
  *info = found ? (skr_file_info){.kind = kind_of(status->st_mode),
                                  .identity = {.device = status->st_dev, .inode = status->st_ino},
                                  .size = (uint64_t)status->st_size,
                                  .changed_ns = (uint64_t)status->st_ctim.tv_sec * 1000000000 +
                                                (uint64_t)status->st_ctim.tv_nsec}
                : (skr_file_info){0};
  return found;
}

// ---- Paths

bool skr_os_path_info(const char *path, skr_file_info *info) {
  struct stat status;
  return take_info(stat(path, &status) == 0, &status, info);
}

bool skr_os_can_read(const char *path) {
  return access(path, R_OK) == 0;
}

bool skr_os_is_absolute(const char *path) {
  return path[0] == '/';
}

size_t skr_os_folder_length(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? (size_t)(slash - path) + 1 : 0;
}

// NOLINTNEXTLINE(readability-non-const-parameter): Windows writes to it
void skr_os_use_slashes(char *path) {
  (void)path;
}

bool skr_os_is_safe_to_look_up(const char *path, const char *folder) {
  (void)path, (void)folder;
  return true;
}

bool skr_os_real_path(const char *path, char real[SKR_PATH_BYTES]) {
  return realpath(path, real) != NULL;
}

// ---- Files

int skr_os_open(const char *path, skr_open_flags flags) {
  return open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY | (flags & SKR_OPEN_NO_WAIT ? O_NONBLOCK : 0) |
                        (flags & SKR_OPEN_NO_LINK ? O_NOFOLLOW : 0));
}

void skr_os_close(int file) {
  if (file != SKR_NO_FILE)
    close(file);
}

bool skr_os_file_info(int file, skr_file_info *info) {
  struct stat status;
  return take_info(file != SKR_NO_FILE && fstat(file, &status) == 0, &status, info);
}

// A parent may have left standard input non-blocking.
ptrdiff_t skr_os_read(int file, void *bytes, size_t size) {
  ssize_t count = 0;
  while ((count = read(file, bytes, size)) < 0 && errno == EAGAIN)
    if (poll(&(struct pollfd){.fd = file, .events = POLLIN}, 1, -1) < 0)
      break;
  return count;
}

ptrdiff_t skr_os_read_at(int file, void *bytes, size_t size, uint64_t offset) {
  return pread(file, bytes, size, (off_t)offset);
}

const void *skr_os_map(const char *path, size_t *size) {
  const int file = skr_os_open(path, SKR_OPEN_NO_WAIT);
  skr_file_info info;
  // Only a regular file has a size, and an empty mapping is EINVAL.
  const void *start = skr_os_file_info(file, &info)
                          ? mmap(NULL, info.kind == SKR_FILE_REGULAR ? (size_t)info.size : 0,
                                 PROT_READ, MAP_PRIVATE, file, 0)
                          : MAP_FAILED;
  skr_os_close(file);
  *size = start == MAP_FAILED ? 0 : (size_t)info.size;
  return start == MAP_FAILED ? NULL : start;
}

void skr_os_unmap(const void *start, size_t size) {
  if (start)
    munmap((void *)start, size);
}

// ---- Folders

bool skr_os_make_one_folder(const char *path) {
  return mkdir(path, 0777) == 0;
}

static int is_shown(const struct dirent *entry) {
  return entry->d_name[0] != '.';
}

static int compare_names(const struct dirent **a, const struct dirent **b) {
  return strcmp((*a)->d_name, (*b)->d_name);
}

// Some file systems do not give the kind with the name.
static skr_file_kind kind_of_entry(const char *folder, const struct dirent *entry) {
  if (entry->d_type != DT_UNKNOWN)
    return kind_of(DTTOIF(entry->d_type));
  char path[SKR_PATH_BYTES];
  struct stat status;
  (void)snprintf(path, sizeof path, "%s/%s", folder, entry->d_name);
  return lstat(path, &status) == 0 ? kind_of(status.st_mode) : SKR_FILE_UNKNOWN;
}

bool skr_os_list_folder(const char *path, skr_entry_callback callback, void *user) {
  struct dirent **entries = NULL;
  const int count = scandir(path, &entries, is_shown, compare_names);
  if (count < 0)
    return false;
  bool going = true;
  for (int i = 0; i < count; i++) {
    going = going && callback(user, entries[i]->d_name, kind_of_entry(path, entries[i]));
    free(entries[i]);
  }
  free(entries);
  return true;
}
