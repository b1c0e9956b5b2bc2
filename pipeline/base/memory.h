// All of the library's memory comes from here, so that one account can enforce the memory limit and
// tests can fail any allocation. A function that returns NULL has left a message, and its status
// is skr_memory_failure(). A block may outlive its context and be freed on any thread.
#pragma once

#include "base/env.h"

typedef struct skr_memory_account {
  atomic_size_t in_use; // bytes, plus one while the context lives; the account goes at zero
  atomic_size_t peak;
  atomic_size_t allocations; // attempts so far
  size_t fail_at;            // for tests: the attempt to fail, counted from 1
} skr_memory_account;

skr_memory_account *skr_memory_account_create(void);
void skr_memory_account_release(skr_memory_account *account);

// For memory that others allocate: a device, or a library with no allocator hook.
skr_status skr_charge(skr_env *env, size_t bytes);
void skr_refund(skr_memory_account *account, size_t bytes);

// Threads that make many small blocks would queue for the account. Between these two calls, a job's
// environment is charged in larger steps, and its blocks come out of that credit.
void skr_take_credit(skr_env *env);
void skr_return_credit(skr_env *env);

static inline skr_status skr_memory_failure(const skr_env *env) {
  return env->status == SKR_ERROR_LIMIT ? SKR_ERROR_LIMIT : SKR_ERROR_MEMORY;
}

// Blocks are aligned to 16 bytes, and count * size is checked.
void *skr_alloc(skr_env *env, size_t count, size_t size);
void *skr_alloc_zeroed(skr_env *env, size_t count, size_t size);
void *skr_realloc(skr_env *env, void *block, size_t count, size_t size); // keeps `block` on failure
void *skr_duplicate(skr_env *env, const void *bytes, size_t size);       // appends a zero byte
void skr_free(void *block);

// For room that is kept for the worst case, and of which little is likely to be touched. A large
// one gets small pages of its own where the system has them, unless the environment
// `reuses_memory`.
void *skr_alloc_sparse(skr_env *env, size_t count, size_t size);

// Fetches what lies so many bytes further on into the cache. That may be past the block's end,
// where a pointer must not lead, so the sum is of integers.
static inline void skr_prefetch_ahead(const void *from, uintptr_t bytes) {
  __builtin_prefetch((const void *)((uintptr_t)from + bytes)); // NOLINT(performance-no-int-to-ptr)
}

// A growable array. All zeros is an empty one, and skr_free(array.items) ends it.
#define SKR_ARRAY(type)                                                                            \
  struct {                                                                                         \
    type *items;                                                                                   \
    size_t count, capacity;                                                                        \
  }

// Makes room for `more` items past the count.
#define skr_array_reserve(env, array, more)                                                        \
  ((array)->capacity - (array)->count >= (size_t)(more)                                            \
       ? SKR_OK                                                                                    \
       : skr_array_grow(env, &(array)->items, &(array)->capacity, (array)->count, more,            \
                        sizeof(__typeof__(*(array)->items))))

// Appends a value, and yields a status.
#define skr_array_push(env, array, ...)                                                            \
  (skr_array_reserve(env, array, 1) == SKR_OK                                                      \
       ? ((array)->items[(array)->count++] = (__VA_ARGS__), SKR_OK)                                \
       : skr_memory_failure(env))

skr_status skr_array_grow(skr_env *env, void *items, size_t *capacity, size_t count, size_t more,
                          size_t item_size);

// Many small blocks that are freed together. All zeros is an empty arena.
typedef struct skr_arena {
  struct skr_arena_chunk *chunks;
  char *next;
  size_t left, total;
  size_t fixed_chunk; // in bytes; with 0, chunks grow with the arena
} skr_arena;

void *skr_arena_refill(skr_env *env, skr_arena *arena, size_t size);
void skr_arena_free(skr_arena *arena);

// Makes the blocks of `other`, which is left empty, last as long as `arena`.
void skr_arena_adopt(skr_arena *arena, skr_arena *other);

// The block is aligned to 8 bytes, and is not zeroed.
static inline void *skr_arena_alloc(skr_env *env, skr_arena *arena, size_t size) {
  if (size >= arena->left)
    return skr_arena_refill(env, arena, size);
  char *block = arena->next;
  size = (size + 7) & ~(size_t)7;
  arena->next += size;
  arena->left -= size;
  return block;
}
