// Reads and writes the messages that message.h describes.
#include "message.h"

#include <stdlib.h>
#include <string.h>

typedef struct field_header {
  uint32_t name_size, value_size;
} field_header;

// With the zero byte and the padding.
static uint64_t padded(uint64_t size) {
  return (size + 8) / 8 * 8;
}

bool message_next(span *rest, const char **name, span *value) {
  field_header header;
  if (rest->size < sizeof header)
    return false;
  memcpy(&header, rest->bytes, sizeof header);
  const uint64_t value_at = sizeof header + padded(header.name_size);
  const uint64_t end = value_at + padded(header.value_size);
  if (end > rest->size)
    return false;
  *name = (const char *)rest->bytes + sizeof header;
  *value = (span){rest->bytes + value_at, header.value_size};
  *rest = (span){rest->bytes + end, rest->size - (size_t)end};
  return true;
}

span message_get(span message, const char *name) {
  const char *found = NULL;
  for (span value; message_next(&message, &found, &value);)
    if (strcmp(found, name) == 0)
      return value;
  return (span){0};
}

const char *message_text(span message, const char *name) {
  return (const char *)message_get(message, name).bytes;
}

bool message_copy(span message, const char *name, void *target, size_t size) {
  const span value = message_get(message, name);
  if (!value.bytes || value.size != size)
    return false;
  memcpy(target, value.bytes, size);
  return true;
}

double message_number(span message, const char *name, double otherwise) {
  (void)message_copy(message, name, &otherwise, sizeof otherwise);
  return otherwise;
}

bool message_flag(span message, const char *name) {
  return message_number(message, name, 0) != 0;
}

uint8_t *buffer_extend(buffer *self, size_t size) {
  self->failed |= size > SIZE_MAX / 2 - self->size;
  if (!self->failed && (!self->bytes || self->size + size > self->capacity)) {
    const size_t capacity = self->size * 2 + size + 64;
    uint8_t *grown = realloc(self->bytes, capacity);
    self->failed = !grown;
    if (grown) {
      self->bytes = grown;
      self->capacity = capacity;
    }
  }
  if (self->failed)
    return NULL;
  self->size += size;
  return self->bytes + self->size - size;
}

void buffer_append(buffer *self, const void *bytes, size_t size) {
  uint8_t *end = buffer_extend(self, size);
  if (end && size)
    memcpy(end, bytes, size);
}

static void append_padded(buffer *self, const void *bytes, size_t size) {
  static const uint8_t zeros[8];
  buffer_append(self, bytes, size);
  buffer_append(self, zeros, (size_t)padded(size) - size);
}

void message_put(buffer *message, const char *name, const void *value, size_t size) {
  const field_header header = {(uint32_t)strlen(name), (uint32_t)size};
  message->failed |= header.value_size != size;
  buffer_append(message, &header, sizeof header);
  append_padded(message, name, header.name_size);
  append_padded(message, value, size);
}

void message_put_text(buffer *message, const char *name, const char *text) {
  if (text)
    message_put(message, name, text, strlen(text));
}

void message_put_number(buffer *message, const char *name, double number) {
  message_put(message, name, &number, sizeof number);
}
