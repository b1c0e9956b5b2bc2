// open_memstream(), which Windows lacks. The stream is a temporary file that stays in the system's
// cache, and its bytes are read back when it is closed. They cannot be had earlier.
#include "os/windows/win32.h"

#include <stdio.h>
#include <stdlib.h>

#undef fclose

typedef struct memory_stream {
  struct memory_stream *next;
  FILE *file;
  char **bytes;
  size_t *size;
} memory_stream;

static SRWLOCK lock = SRWLOCK_INIT;
static memory_stream *open_streams;

// NOLINTNEXTLINE(readability-non-const-parameter): it is written when the stream is closed
FILE *skr_open_memstream(char **bytes, size_t *size) {
  wchar_t folder[MAX_PATH + 1], path[MAX_PATH];
  memory_stream *stream = malloc(sizeof *stream);
  FILE *file =
      stream && GetTempPathW(ARRAYSIZE(folder), folder) && GetTempFileNameW(folder, L"skr", 0, path)
          ? _wfopen(path, L"w+bTDN") // short-lived, deleted when closed, not inherited
          : NULL;
  if (!file) {
    free(stream);
    return NULL;
  }
  AcquireSRWLockExclusive(&lock);
  *stream = (memory_stream){.next = open_streams, .file = file, .bytes = bytes, .size = size};
  open_streams = stream;
  ReleaseSRWLockExclusive(&lock);
  return file;
}

// NULL for an ordinary file.
static memory_stream *take_stream(const FILE *file) {
  AcquireSRWLockExclusive(&lock);
  memory_stream **link = &open_streams;
  while (*link && (*link)->file != file)
    link = &(*link)->next;
  memory_stream *stream = *link;
  if (stream)
    *link = stream->next;
  ReleaseSRWLockExclusive(&lock);
  return stream;
}

static bool read_back(const memory_stream *stream) {
  const long long size = fflush(stream->file) == 0 ? _ftelli64(stream->file) : -1;
  *stream->bytes = size >= 0 ? calloc((size_t)size + 1, 1) : NULL;
  rewind(stream->file);
  *stream->size = *stream->bytes ? fread(*stream->bytes, 1, (size_t)size, stream->file) : 0;
  return *stream->bytes && *stream->size == (size_t)size;
}

int skr_fclose(FILE *file) {
  memory_stream *stream = take_stream(file);
  const bool whole = !stream || read_back(stream);
  free(stream);
  return fclose(file) == 0 && whole ? 0 : EOF;
}
