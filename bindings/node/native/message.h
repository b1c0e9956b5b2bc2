// Messages: how JavaScript and the engine talk, alike through Node-API and in WebAssembly.
// src/message.ts is the other end.
//
// A message is a row of named fields, and a name may repeat. Each field starts at a multiple of 8:
//
//   | name's size: u32 | value's size: u32 | name, 0, padding | value, 0, padding |
//
// A value is UTF-8, bytes, doubles or another message. The reader knows which.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// A message or a value. `bytes` is NULL for a field that is missing.
typedef struct span {
  const uint8_t *bytes;
  size_t size;
} span;

// Takes the first field off `*rest`. False at the end.
bool message_next(span *rest, const char **name, span *value);

span message_get(span message, const char *name);
const char *message_text(span message, const char *name); // NULL if it is missing
double message_number(span message, const char *name, double otherwise);
bool message_flag(span message, const char *name);

// Copies a field of exactly that size, such as four doubles into an skr_rect. False if there is
// none.
bool message_copy(span message, const char *name, void *target, size_t size);

// Bytes that grow. Once an allocation has failed, all later calls do nothing.
typedef struct buffer {
  uint8_t *bytes;
  size_t size, capacity;
  bool failed;
} buffer;

uint8_t *buffer_extend(buffer *self, size_t size); // the new bytes, or NULL
void buffer_append(buffer *self, const void *bytes, size_t size);

void message_put(buffer *message, const char *name, const void *value, size_t size);
void message_put_text(buffer *message, const char *name, const char *text); // NULL puts nothing
void message_put_number(buffer *message, const char *name, double number);
