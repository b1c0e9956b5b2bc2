// Removing files and writing streams, on POSIX.
#include "skdiff/os/files.h"

#include <fcntl.h>
#include <unistd.h>

bool diff_os_remove_file(const char *path) {
  return unlink(path) == 0;
}

FILE *diff_os_stream_to(int file) {
  const int copy = fcntl(file, F_DUPFD_CLOEXEC, 0);
  FILE *stream = copy < 0 ? NULL : fdopen(copy, "w");
  if (!stream && copy >= 0)
    close(copy);
  return stream;
}
