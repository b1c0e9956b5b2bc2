// Growing a hash table.
#include "base/table.h"

enum {
  PLACES_PER_SLOT = 2, // with at most half of the index in use, probe sequences stay short
  FIRST_PLACES = 32,
  CACHED_SLOTS = 1 << 14, // half a megabyte, which a second-level cache holds
};

static void index_slot(skr_table *table, uint32_t number) {
  const uint32_t hash = table->slots[number].hash;
  uint32_t i = hash;
  while (table->index[i & table->mask])
    i++;
  table->index[i & table->mask] = (hash & ~table->mask) | (number + 1);
}

static skr_status grow(skr_env *env, skr_table *table) {
  const size_t places = table->slots ? ((size_t)table->mask + 1) * 2 : FIRST_PLACES;
  if (places > UINT32_MAX)
    return skr_fail(env, SKR_ERROR_MEMORY, "a table has too many entries");
  const size_t room = places / PLACES_PER_SLOT;
  skr_table_slot *slots =
      skr_realloc(env, table->slots, room, sizeof *slots + PLACES_PER_SLOT * sizeof *table->index);
  if (!slots)
    return skr_memory_failure(env);
  if (!table->slots)
    table->seed = skr_hash_mix((uintptr_t)slots, (uint64_t)(skr_now_ms() * 1e6) | 1);
  table->slots = slots;
  table->index = memset(slots + room, 0, places * sizeof *table->index);
  table->mask = (uint32_t)(places - 1);
  for (uint32_t i = 0; i < table->count; i++)
    index_slot(table, i);
  return SKR_OK;
}

skr_status skr_table_add(skr_env *env, skr_table *table, const void *key, size_t size,
                         void *value) {
  if (size > UINT32_MAX)
    return skr_fail(env, SKR_ERROR_MEMORY, "a key of %zu bytes is too long", size);
  if (!table->slots || table->count > table->mask / PLACES_PER_SLOT)
    SKR_TRY(grow(env, table));
  const uint32_t hash = (uint32_t)skr_hash_bytes(table->seed, key, size);
  table->slots[table->count] =
      (skr_table_slot){.key = key, .value = value, .size = (uint32_t)size, .hash = hash};
  index_slot(table, table->count++);
  return SKR_OK;
}

void *skr_table_record(skr_env *env, skr_table *table, skr_arena *arena, const void *key,
                       size_t key_size, size_t size) {
  char *record = skr_table_get(table, key, key_size);
  if (record)
    return record;
  record = skr_arena_alloc(env, arena, size + key_size);
  if (!record)
    return NULL;
  memset(record, 0, size);
  memcpy(record + size, key, key_size);
  return skr_table_add(env, table, record + size, key_size, record) == SKR_OK ? record : NULL;
}

// The place in the index that leads to a slot.
static uint32_t place_of(const skr_table *table, uint32_t hash, uint32_t number) {
  while ((table->index[hash & table->mask] & table->mask) != number + 1)
    hash++;
  return hash & table->mask;
}

// A search stops at an empty place, so the entries after the emptied one are indexed anew.
void skr_table_remove(skr_table *table, const void *key, size_t size) {
  const uint32_t hash = (uint32_t)skr_hash_bytes(table->seed, key, size), mask = table->mask;
  uint32_t place = hash & mask, number = (table->index[place] & mask) - 1;
  while (table->slots[number].size != size || !skr_same_bytes(table->slots[number].key, key, size))
    number = (table->index[place = (place + 1) & mask] & mask) - 1;
  table->index[place] = 0;
  for (uint32_t word = 0; (word = table->index[place = (place + 1) & mask]) != 0;) {
    table->index[place] = 0;
    index_slot(table, (word & mask) - 1);
  }
  const uint32_t last = --table->count;
  if (number == last)
    return;
  table->slots[number] = table->slots[last];
  table->index[place_of(table, table->slots[number].hash, last)] -= last - number;
}

void skr_table_bound(skr_table *table) {
  if (table->count < CACHED_SLOTS)
    return;
  memset(table->index, 0, ((size_t)table->mask + 1) * sizeof *table->index);
  table->count = 0;
}
