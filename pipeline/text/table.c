// An entry is a value with its key after it. It lies in an arena, and never moves.
#include "text/table.h"

void **skr_byte_table_slot(skr_env *env, skr_byte_table *table, const void *key, size_t size) {
  void **slot = skr_table_get(&table->index, key, size);
  if (slot)
    return slot;
  slot = skr_arena_alloc(env, &table->entries, sizeof *slot + size);
  if (!slot)
    return NULL;
  *slot = NULL;
  const void *copy = memcpy(slot + 1, key, size);
  return skr_table_add(env, &table->index, copy, size, slot) == SKR_OK ? slot : NULL;
}

void skr_byte_table_free(skr_byte_table *table) {
  skr_free(table->index.slots);
  skr_arena_free(&table->entries);
  *table = (skr_byte_table){0};
}
