// Removing files and writing streams, on Windows.
#include "skdiff/os/files.h"

#include "os/windows/win32.h"

#include <io.h>

bool diff_os_remove_file(const char *path) {
  skr_wide_path wide;
  return skr_widen_path(path, &wide) && (DeleteFileW(wide.text) || skr_fail_with_last_error());
}

FILE *diff_os_stream_to(int file) {
  const int copy = _dup(file);
  FILE *stream = copy < 0 ? NULL : _fdopen(copy, "wb");
  if (!stream && copy >= 0)
    _close(copy);
  return stream;
}
