// Open addressing over entries that lie in an arena and never move.
#include "text/table.h"

#include <string.h>

typedef struct skr_byte_table_entry {
  void *value;
  uint64_t hash;
  size_t size;
  char key[];
} entry;

static uint64_t mix(uint64_t hash, uint64_t word) {
  hash = (hash ^ word) * 0x9E3779B97F4A7C15u;
  hash ^= hash >> 29;
  hash *= 0xD6E8FEB86659FD93u;
  return hash ^ hash >> 32;
}

static uint64_t hash_of(uint64_t seed, const char *key, size_t size) {
  uint64_t hash = seed + size, word = 0;
  for (; size >= sizeof word; key += sizeof word, size -= sizeof word) {
    memcpy(&word, key, sizeof word);
    hash = mix(hash, word);
  }
  word = 0;
  memcpy(&word, key, size);
  return mix(hash, word);
}

static entry **probe(const skr_byte_table *table, uint64_t hash, const void *key, size_t size) {
  for (size_t at = hash;; at++) {
    entry **slot = &table->slots[at & (table->capacity - 1)];
    if (!*slot ||
        ((*slot)->hash == hash && (*slot)->size == size && !memcmp((*slot)->key, key, size)))
      return slot;
  }
}

static bool grow(skr_env *env, skr_byte_table *table) {
  entry **old = table->slots;
  const size_t old_capacity = table->capacity, capacity = old ? old_capacity * 2 : 32;
  entry **slots = skr_alloc_zeroed(env, capacity, sizeof(entry *));
  if (!slots)
    return false;
  table->slots = slots;
  table->capacity = capacity;
  if (!old) {
    // Keys come from documents. An address is a seed that their authors cannot know.
    table->seed = (uintptr_t)slots;
    return true;
  }
  for (size_t i = 0; i < old_capacity; i++)
    if (old[i])
      *probe(table, old[i]->hash, old[i]->key, old[i]->size) = old[i];
  skr_free(old);
  return true;
}

void *skr_byte_table_get(const skr_byte_table *table, const void *key, size_t size) {
  if (!table->count)
    return NULL;
  const entry *found = *probe(table, hash_of(table->seed, key, size), key, size);
  return found ? found->value : NULL;
}

void **skr_byte_table_slot(skr_env *env, skr_byte_table *table, const void *key, size_t size) {
  if (table->count * 2 >= table->capacity && !grow(env, table))
    return NULL;
  const uint64_t hash = hash_of(table->seed, key, size);
  entry **slot = probe(table, hash, key, size);
  if (!*slot) {
    entry *added = skr_arena_alloc(env, &table->entries, sizeof(entry) + size);
    if (!added)
      return NULL;
    *added = (entry){NULL, hash, size};
    memcpy(added->key, key, size);
    *slot = added;
    table->count++;
  }
  return &(*slot)->value;
}

void skr_byte_table_free(skr_byte_table *table) {
  skr_free(table->slots);
  skr_arena_free(&table->entries);
  *table = (skr_byte_table){0};
}
