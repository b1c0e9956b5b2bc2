// Growing buffers, in which tasks leave their results.
#include "native.h"

skr_status buffer_write(void *user, const void *bytes, size_t size) {
  buffer *self = user;
  if (!size)
    return SKR_OK;
  if (size > (size_t)PY_SSIZE_T_MAX - self->size)
    return SKR_ERROR_MEMORY;
  const size_t needed = self->size + size;
  if (needed > self->capacity) {
    const size_t capacity = needed + needed / 2;
    char *grown = realloc(self->bytes, capacity);
    if (!grown)
      return SKR_ERROR_MEMORY;
    self->bytes = grown;
    self->capacity = capacity;
  }
  memcpy(self->bytes + self->size, bytes, size);
  self->size = needed;
  return SKR_OK;
}

skr_status buffer_write_text(buffer *self, const char *text) {
  return buffer_write(self, text, strlen(text) + 1);
}

PyObject *buffer_finish(buffer *self, bool succeeded) {
  PyObject *bytes =
      succeeded ? PyBytes_FromStringAndSize(self->bytes, (Py_ssize_t)self->size) : NULL;
  free(self->bytes);
  *self = (buffer){0};
  return bytes;
}
