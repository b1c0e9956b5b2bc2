// A hash table from byte strings to pointers. It owns neither.
//
// Entries lie side by side, and a search goes through an index of one word for
// each place. So the part that is read at random stays in cache for a million keys.
#pragma once

#include "base/memory.h"

#include <string.h>

typedef struct skr_table_slot {
  const void *key;
  void *value;
  uint32_t size, hash;
} skr_table_slot;

// All zeros is an empty table, and skr_free(table.slots) ends it.
typedef struct skr_table {
  skr_table_slot *slots;
  // In the same block. A word has one more than a slot's number under the mask, and the slot's hash
  // above it. 0 is an empty place.
  uint32_t *index;
  uint32_t mask, count;
  uint64_t seed; // differs from run to run, so that a document cannot aim at one chain
} skr_table;

// A folded multiply: each bit of either number reaches most bits of the result.
static inline uint64_t skr_hash_mix(uint64_t a, uint64_t b) {
  const __uint128_t product = (__uint128_t)a * b;
  return (uint64_t)product ^ (uint64_t)(product >> 64);
}

static inline uint64_t skr_load_word(const unsigned char *bytes, size_t size) {
  uint64_t word = 0;
  memcpy(&word, bytes, size);
  return word;
}

// Mixes 16 bytes at a time. The last 16 or fewer are read as two words from either end, which may
// overlap, so that there is no loop over single bytes.
static inline uint64_t skr_hash_bytes(uint64_t seed, const void *key, size_t size) {
  const unsigned char *at = key;
  const uint64_t salt = (seed << 29 | seed >> 35) ^ 0x9e3779b97f4a7c15;
  uint64_t state = seed + size, first = 0, last = 0;
  for (; size > 16; at += 16, size -= 16)
    state = skr_hash_mix(skr_load_word(at, 8) ^ salt, skr_load_word(at + 8, 8) ^ state);
  if (size >= 8) {
    first = skr_load_word(at, 8);
    last = skr_load_word(at + size - 8, 8);
  } else if (size >= 4) {
    first = skr_load_word(at, 4);
    last = skr_load_word(at + size - 4, 4);
  } else if (size) {
    first = (uint64_t)at[0] << 16 | (uint64_t)at[size / 2] << 8 | at[size - 1];
  }
  return skr_hash_mix(skr_hash_mix(first ^ salt, last ^ state), 0xd6e8feb86659fd93);
}

// Most keys are short names, for which a call of memcmp() would be half the cost of a look-up.
static inline bool skr_same_bytes(const unsigned char *a, const unsigned char *b, size_t size) {
  if (size > 16)
    return memcmp(a, b, size) == 0;
  if (size >= 8)
    return memcmp(a, b, 8) == 0 && memcmp(a + size - 8, b + size - 8, 8) == 0;
  if (size >= 4)
    return memcmp(a, b, 4) == 0 && memcmp(a + size - 4, b + size - 4, 4) == 0;
  return size == 0 || (a[0] == b[0] && a[size / 2] == b[size / 2] && a[size - 1] == b[size - 1]);
}

// The value under the key, or NULL. It probes linearly, and looks at a slot only if the bits of the
// hash in its index word match.
static inline void *skr_table_get(const skr_table *table, const void *key, size_t size) {
  if (!table->slots)
    return NULL;
  const uint32_t hash = (uint32_t)skr_hash_bytes(table->seed, key, size);
  for (uint32_t i = hash, word = 0; (word = table->index[i & table->mask]) != 0; i++) {
    const skr_table_slot *slot = &table->slots[(word & table->mask) - 1];
    if ((word ^ hash) <= table->mask && slot->size == size && skr_same_bytes(slot->key, key, size))
      return slot->value;
  }
  return NULL;
}

// Readies the cache for a search that will soon follow.
static inline void skr_table_prefetch(const skr_table *table, const void *key, size_t size) {
  if (table->slots)
    __builtin_prefetch(&table->index[skr_hash_bytes(table->seed, key, size) & table->mask]);
}

// Adds a key that is not there yet. Its bytes must last as long as the table.
skr_status skr_table_add(skr_env *env, skr_table *table, const void *key, size_t size, void *value);

// The record under a key. If there is none, one of `size` zero bytes is added, which lies in the
// arena with a copy of the key after it. NULL if there is no memory.
void *skr_table_record(skr_env *env, skr_table *table, skr_arena *arena, const void *key,
                       size_t key_size, size_t size);

// For a table whose records are each one pointer, which starts as NULL: where that is kept, and its
// value if the key is there.
static inline void **skr_table_pointer(skr_env *env, skr_table *table, skr_arena *arena,
                                       const void *key, size_t size) {
  return skr_table_record(env, table, arena, key, size, sizeof(void *));
}

static inline void *skr_table_get_pointer(const skr_table *table, const void *key, size_t size) {
  void *const *record = skr_table_get(table, key, size);
  return record ? *record : NULL;
}

// The same two for a table whose values are numbers from 1 on. 0 is none.
static inline uint32_t skr_table_get_number(const skr_table *table, const void *key, size_t size) {
  return (uint32_t)(uintptr_t)skr_table_get(table, key, size);
}

static inline skr_status skr_table_add_number(skr_env *env, skr_table *table, const void *key,
                                              size_t size, uint32_t number) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): it is never followed
  return skr_table_add(env, table, key, size, (void *)(uintptr_t)number);
}

// The two arguments for a key that is the bytes of a variable.
#define SKR_KEY_OF(variable) &(variable), sizeof(__typeof__(variable))

// Removes a key that is there. The last entry takes its place.
void skr_table_remove(skr_table *table, const void *key, size_t size);

// For a table that only saves work: empties it once it has outgrown the processor's cache.
void skr_table_bound(skr_table *table);

// A copy in the arena, with a zero byte after it. NULL if there is no memory.
static inline char *skr_arena_copy(skr_env *env, skr_arena *arena, const void *bytes, size_t size) {
  char *copy = skr_arena_alloc(env, arena, size + 1);
  if (!copy)
    return NULL;
  if (size)
    memcpy(copy, bytes, size);
  copy[size] = 0;
  return copy;
}
