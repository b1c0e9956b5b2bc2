// The calls on files that are made of the others, and so are the same on every system.
#include "os/file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

ptrdiff_t skr_os_read_text(const char *path, char *text, size_t room) {
  const int file = skr_os_open(path, SKR_OPEN_PLAIN);
  ptrdiff_t size = file == SKR_NO_FILE ? -1 : 0;
  for (ptrdiff_t more = 1; size >= 0 && more > 0; size = more < 0 ? -1 : size + more)
    more = skr_os_read(file, text + size, room - 1 - (size_t)size);
  skr_os_close(file);
  text[size < 0 ? 0 : size] = 0;
  return size;
}

// Another thread may make it at the same moment, so finding it there afterwards is enough.
static bool make_folder(const char *path) {
  skr_file_info info;
  if (skr_os_make_one_folder(path))
    return true;
  const int cause = errno;
  (void)skr_os_path_info(path, &info);
  errno = cause;
  return info.kind == SKR_FILE_FOLDER;
}

bool skr_os_make_folders(const char *path) {
  if (make_folder(path))
    return true;
  const size_t length = skr_os_folder_length(path);
  if (errno != ENOENT || !length)
    return false;
  char *parent = strndup(path, length - 1);
  const bool made = parent && skr_os_make_folders(parent) && make_folder(path);
  free(parent);
  return made;
}
