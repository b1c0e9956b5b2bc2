// Appends operations to a stream, and owns their text.
#include "stream.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

struct hs_text {
  struct hs_text *next;
  char characters[];
};

void hs_stream_free(hs_stream *stream) {
  while (stream->texts) {
    struct hs_text *next = stream->texts->next;
    free(stream->texts);
    stream->texts = next;
  }
  free(stream->ops);
  *stream = (hs_stream){.config = stream->config};
}

void hs_add(hs_stream *stream, hs_op op) {
  if (stream->count == stream->capacity) {
    const size_t capacity = 2 * stream->capacity + 256;
    hs_op *ops = reallocarray(stream->ops, capacity, sizeof *ops);
    if (!ops) {
      stream->out_of_memory = true;
      return;
    }
    stream->ops = ops;
    stream->capacity = capacity;
  }
  stream->ops[stream->count++] = op;
}

const char *hs_text(hs_stream *stream, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
  va_end(arguments);
  struct hs_text *text = malloc(sizeof *text + size);
  if (!text) {
    stream->out_of_memory = true;
    return "";
  }
  va_start(arguments, format);
  vsnprintf(text->characters, size, format, arguments);
  va_end(arguments);
  text->next = stream->texts;
  stream->texts = text;
  return text->characters;
}
