// Loads the text libraries if a document seems to have text; see warm_up.c.
#include "skrender/command.h"

#include "os/file.h"

#include <dlfcn.h>
#include <string.h>
#include <zlib.h>

enum {
  PIECE_BYTES = 16 << 10, // the search goes piece by piece, and misses a tag that two of them share
  MAX_PIECES = 20,        // most documents that have text show some by then
};

static bool shows_text(const char *piece, size_t size) {
  return memmem(piece, size, "<text", strlen("<text")) ||
         memmem(piece, size, "<foreignObject", strlen("<foreignObject"));
}

static bool plain_file_has_text(int file) {
  char piece[PIECE_BYTES];
  ptrdiff_t size = 0;
  for (int i = 0; i < MAX_PIECES && (size = skr_os_read(file, piece, sizeof piece)) > 0; i++)
    if (shows_text(piece, (size_t)size))
      return true;
  return false;
}

static bool gzip_file_has_text(int file) {
  z_stream stream = {0};
  unsigned char packed[PIECE_BYTES], piece[PIECE_BYTES];
  bool found = false;
  int result = inflateInit2(&stream, MAX_WBITS + 16);
  for (int i = 0; i < MAX_PIECES && result == Z_OK && !found; i++) {
    if (!stream.avail_in) {
      const ptrdiff_t size = skr_os_read(file, packed, sizeof packed);
      stream.next_in = packed;
      stream.avail_in = size > 0 ? (unsigned)size : 0;
    }
    stream.next_out = piece;
    stream.avail_out = sizeof piece;
    result = inflate(&stream, Z_NO_FLUSH);
    found = shows_text((const char *)piece, sizeof piece - stream.avail_out);
  }
  (void)inflateEnd(&stream);
  return found;
}

static bool seems_to_have_text(const char *path) {
  const int file = skr_os_open(path, SKR_OPEN_NO_WAIT);
  char magic[2];
  const bool found =
      skr_os_read_at(file, magic, sizeof magic, 0) == sizeof magic &&
      (memcmp(magic, "\x1f\x8b", 2) == 0 ? gzip_file_has_text(file) : plain_file_has_text(file));
  skr_os_close(file);
  return found;
}

// HarfBuzz brings FreeType with it. A failure is left for the first call into either to report.
void preload_libraries(const char *path) {
  const char *found = NULL;
#define DELAYED(name, soname) found = strcmp(#name, "hb_face_create") == 0 ? (soname) : found
#include "delayed_functions.inc"
  if (seems_to_have_text(path))
    (void)dlopen(found, RTLD_LAZY);
}
