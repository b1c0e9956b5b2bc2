// A hash table from strings of bytes to pointers. All zeros is an empty one.
#pragma once

#include "base/memory.h"

typedef struct skr_byte_table {
  struct skr_byte_table_entry **slots;
  size_t count, capacity;
  uint64_t seed;
  skr_arena entries;
} skr_byte_table;

// The value under `key`, or NULL.
void *skr_byte_table_get(const skr_byte_table *table, const void *key, size_t size);

// Where the value under `key` is kept, for as long as the table lives. A new key is copied, and its
// value is NULL. Returns NULL for lack of memory.
void **skr_byte_table_slot(skr_env *env, skr_byte_table *table, const void *key, size_t size);

void skr_byte_table_free(skr_byte_table *table);
