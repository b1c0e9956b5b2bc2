// The few POSIX calls that portable tests use to set themselves up, and that Windows lacks. There,
// the build puts this header before every test file.
#pragma once

#include <direct.h>
#include <io.h>
#include <process.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#define mkdir(path, mode) _mkdir(path)

static inline char *mkdtemp(char *pattern) {
  static unsigned count;
  char *letters = pattern + strlen(pattern) - 6;
  for (int tries = 0; tries < 100; tries++) {
    snprintf(letters, 7, "%06x", ((unsigned)_getpid() << 8 | count++ % 256) % 0x1000000);
    if (_mkdir(pattern) == 0)
      return pattern;
  }
  return NULL;
}

// Only for reading.
static inline FILE *fmemopen(const void *bytes, size_t size, const char *mode) {
  FILE *file = *mode == 'r' ? tmpfile() : NULL;
  return file && fwrite(bytes, 1, size, file) == size && fseek(file, 0, SEEK_SET) == 0 ? file
                                                                                       : NULL;
}
