// A hash table that keeps copies of its keys, for caches whose keys are made up on the spot. All
// zeros is an empty one.
#pragma once

#include "base/table.h"

typedef struct skr_byte_table {
  skr_table index; // leads to where each value is kept
  skr_arena entries;
} skr_byte_table;

// The value under `key`, or NULL.
static inline void *skr_byte_table_get(const skr_byte_table *table, const void *key, size_t size) {
  void *const *slot = skr_table_get(&table->index, key, size);
  return slot ? *slot : NULL;
}

// Where the value under `key` is kept, for as long as the table lives. A new key is copied, and its
// value is NULL. Returns NULL for lack of memory.
void **skr_byte_table_slot(skr_env *env, skr_byte_table *table, const void *key, size_t size);

void skr_byte_table_free(skr_byte_table *table);
