// Growing a hash table.
#include "base/table.h"

static void place(skr_table *table, skr_table_slot slot) {
  uint32_t i = slot.hash;
  while (table->slots[i & table->mask].key)
    i++;
  table->slots[i & table->mask] = slot;
}

static skr_status grow(skr_env *env, skr_table *table) {
  const skr_table old = *table;
  const size_t capacity = old.slots ? ((size_t)old.mask + 1) * 2 : 32;
  if (capacity > UINT32_MAX)
    return skr_fail(env, SKR_ERROR_MEMORY, "a table has too many entries");
  skr_table_slot *slots = skr_alloc_zeroed(env, capacity, sizeof *slots);
  if (!slots)
    return skr_memory_failure(env);
  table->slots = slots;
  table->mask = (uint32_t)(capacity - 1);
  if (!old.slots) {
    table->seed = skr_hash_mix((uintptr_t)slots, (uint64_t)(skr_now_ms() * 1e6) | 1);
    return SKR_OK;
  }
  for (size_t i = 0; i <= old.mask; i++)
    if (old.slots[i].key)
      place(table, old.slots[i]);
  skr_free(old.slots);
  return SKR_OK;
}

skr_status skr_table_add(skr_env *env, skr_table *table, const void *key, size_t size,
                         void *value) {
  if (size > UINT32_MAX)
    return skr_fail(env, SKR_ERROR_MEMORY, "a key of %zu bytes is too long", size);
  if (!table->slots || table->count > table->mask / 8 * 5)
    SKR_TRY(grow(env, table));
  const uint32_t hash = (uint32_t)skr_hash_bytes(table->seed, key, size);
  place(table, (skr_table_slot){key, value, (uint32_t)size, hash});
  table->count++;
  return SKR_OK;
}
