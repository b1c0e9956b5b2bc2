// Blocks, arrays and arenas. Each block is charged to an account, which enforces the memory limit.
// The account lives until its last block is freed, so an image or a picture can outlive its
// context.
#include "base/memory.h"

#include "os/pages.h"

#include <stdlib.h>
#include <string.h>

// It lies before each block, so that freeing needs no context.
typedef struct header {
  _Alignas(16) skr_memory_account *account;
  size_t size; // this header included; MAPPED may be added
} header;

// The block has pages of its own, and is not on the heap. No size that can be charged has this bit.
#define MAPPED (SIZE_MAX / 2 + 1)

// Smaller blocks are not worth three system calls. A zeroed one spares its clearing too.
enum { MIN_SPARSE_BYTES = 1 << 20, MIN_LAZY_BYTES = 256 << 10 };

typedef struct skr_arena_chunk {
  struct skr_arena_chunk *next;
} skr_arena_chunk;

// Each chunk of an arena is as large as all before it together, within these bounds. So a small
// document touches one page, and a large one wastes little at the end.
enum { FIRST_CHUNK = 4096, LARGEST_CHUNK = 8 << 20 };

skr_memory_account *skr_memory_account_create(void) {
  skr_memory_account *account = calloc(1, sizeof *account);
  if (account)
    atomic_init(&account->in_use, 1);
  return account;
}

void skr_memory_account_release(skr_memory_account *account) {
  if (account)
    skr_refund(account, 1);
}

static skr_status out_of_memory(skr_env *env, size_t bytes) {
  return skr_fail(env, SKR_ERROR_MEMORY, "out of memory for %zu bytes", bytes);
}

skr_status skr_charge(skr_env *env, size_t bytes) {
  skr_memory_account *account = env->account;
  if (++account->allocations == account->fail_at || bytes > SIZE_MAX / 4)
    return out_of_memory(env, bytes);
  const size_t held =
      atomic_fetch_add_explicit(&account->in_use, bytes, memory_order_relaxed) + bytes;
  const skr_status status = skr_check_limit(env, SKR_LIMIT_MEMORY, held);
  if (status != SKR_OK)
    atomic_fetch_sub_explicit(&account->in_use, bytes, memory_order_relaxed);
  else if (held > atomic_load_explicit(&account->peak, memory_order_relaxed))
    atomic_store_explicit(&account->peak, held, memory_order_relaxed); // a job's may be missed
  return status;
}

void skr_refund(skr_memory_account *account, size_t bytes) {
  if (atomic_fetch_sub_explicit(&account->in_use, bytes, memory_order_acq_rel) == bytes)
    free(account);
}

void skr_take_credit(skr_env *env) {
  env->takes_credit = !env->account->fail_at; // a test counts each block
}

void skr_return_credit(skr_env *env) {
  if (env->credit)
    skr_refund(env->account, env->credit);
  env->takes_credit = false;
  env->credit = 0;
}

static skr_status charge_block(skr_env *env, size_t bytes) {
  enum { CREDIT_STEP = 32 << 10 };
  if (!env->takes_credit || bytes > CREDIT_STEP)
    return skr_charge(env, bytes);
  if (env->credit < bytes) {
    SKR_TRY(skr_charge(env, CREDIT_STEP));
    env->credit += CREDIT_STEP;
  }
  env->credit -= bytes;
  return SKR_OK;
}

static void *allocate(skr_env *env, header *old, size_t count, size_t size, bool zeroed) {
  size_t bytes = 0;
  if (__builtin_mul_overflow(count, size, &bytes) ||
      __builtin_add_overflow(bytes, sizeof(header), &bytes))
    bytes = SIZE_MAX;
  // A pointer to an empty block would lie past its end, where leak checkers do not look.
  bytes = SKR_MAX(bytes, sizeof(header) + 1);
  if (charge_block(env, bytes) != SKR_OK)
    return NULL;
  const header before = old ? *old : (header){0};
  header *block = zeroed ? calloc(1, bytes) : realloc(old, bytes);
  if (!block) {
    (void)out_of_memory(env, bytes);
    skr_refund(env->account, bytes);
    return NULL;
  }
  skr_advise_huge(block, bytes);
  *block = (header){.account = env->account, .size = bytes};
  if (before.account)
    skr_refund(before.account, before.size);
  return block + 1;
}

void *skr_alloc(skr_env *env, size_t count, size_t size) {
  return allocate(env, NULL, count, size, false);
}

// Gives a block of at least `least` bytes pages of its own, where the system has such.
static void *allocate_mapped(skr_env *env, size_t count, size_t size, size_t least, bool zeroed) {
  size_t bytes = 0;
  const bool is_large = !__builtin_mul_overflow(count, size, &bytes) && bytes >= least &&
                        !__builtin_add_overflow(bytes, sizeof(header), &bytes);
  header *block = is_large ? skr_map_small_pages(bytes) : NULL;
  if (!block)
    return allocate(env, NULL, count, size, zeroed);
  if (skr_charge(env, bytes) != SKR_OK) {
    skr_unmap_pages(block, bytes);
    return NULL;
  }
  *block = (header){.account = env->account, .size = bytes | MAPPED};
  return block + 1;
}

void *skr_alloc_zeroed(skr_env *env, size_t count, size_t size) {
  return allocate_mapped(env, count, size, env->zeroes_lazily ? MIN_LAZY_BYTES : SIZE_MAX,
                         /*zeroed=*/true);
}

void *skr_alloc_sparse(skr_env *env, size_t count, size_t size) {
  return allocate_mapped(env, count, size, env->reuses_memory ? SIZE_MAX : MIN_SPARSE_BYTES,
                         /*zeroed=*/false);
}

void *skr_realloc(skr_env *env, void *block, size_t count, size_t size) {
  header *old = block ? (header *)block - 1 : NULL;
  if (!old || !(old->size & MAPPED))
    return allocate(env, old, count, size, false);
  void *moved = skr_alloc(env, count, size);
  if (moved) {
    memcpy(moved, block, SKR_MIN(count * size, (old->size & ~MAPPED) - sizeof(header)));
    skr_free(block);
  }
  return moved;
}

void *skr_duplicate(skr_env *env, const void *bytes, size_t size) {
  char *copy = skr_alloc(env, size + 1, 1);
  if (!copy)
    return NULL;
  if (size)
    memcpy(copy, bytes, size);
  copy[size] = 0;
  return copy;
}

void skr_free(void *block) {
  if (!block)
    return;
  header *start = (header *)block - 1;
  const size_t bytes = start->size & ~MAPPED;
  skr_refund(start->account, bytes);
  if (start->size & MAPPED)
    skr_unmap_pages(start, bytes);
  else
    free(start);
}

skr_status skr_array_grow(skr_env *env, void *items, size_t *capacity, size_t count, size_t more,
                          size_t item_size) {
  if (more > SIZE_MAX / 4)
    return out_of_memory(env, more);
  const size_t wanted = SKR_MAX(count + more, *capacity * 2 + 8);
  void *block = NULL;
  memcpy(&block, items, sizeof block);
  block = skr_realloc(env, block, wanted, item_size);
  if (!block)
    return skr_memory_failure(env);
  memcpy(items, &block, sizeof block);
  *capacity = wanted;
  return SKR_OK;
}

// A block that is larger than the usual chunk gets one to itself, and the arena goes on with the
// rest of the chunk before.
void *skr_arena_refill(skr_env *env, skr_arena *arena, size_t size) {
  const size_t words = size / 8 + 1;
  const size_t growing = SKR_MIN(arena->total + FIRST_CHUNK, LARGEST_CHUNK);
  const size_t usual = (arena->fixed_chunk ? arena->fixed_chunk : growing) / 8;
  skr_arena_chunk *chunk = skr_alloc(env, SKR_MAX(words, usual) + 1, 8);
  if (!chunk)
    return NULL;
  chunk->next = arena->chunks;
  arena->chunks = chunk;
  char *block = (char *)chunk + 8;
  if (words < usual) {
    arena->next = block + words * 8;
    arena->left = (usual - words) * 8;
  }
  arena->total += usual * 8;
  return block;
}

void skr_arena_free(skr_arena *arena) {
  for (skr_arena_chunk *chunk = arena->chunks, *next = NULL; chunk; chunk = next) {
    next = chunk->next;
    __builtin_prefetch(next);
    skr_free(chunk);
  }
  *arena = (skr_arena){0};
}

void skr_arena_adopt(skr_arena *arena, skr_arena *other) {
  skr_arena_chunk **last = &other->chunks;
  while (*last)
    last = &(*last)->next;
  *last = arena->chunks;
  arena->chunks = other->chunks;
  *other = (skr_arena){0};
}
