// Checked, counted handles to things in the pool. A handle is generation << 32 | slot, where the
// slot is its entry in a table on the device, and it goes stale with its last owner. The
// slot lasts until the library has let go of it too.
#pragma once

#include "runtime/pool.h"

typedef struct skr_handle_slot {
  uint32_t generation; // never 0, so no handle is
  uint32_t references; // all of them, the library's own too
  uint32_t owners;     // those that go through the handle
  uint32_t cohort;     // that it holds, or NO_COHORT while it is not in the pool
  uint32_t next_free;  // one more than that slot, or 0
} skr_handle_slot;

// All zeros is an empty table.
typedef struct skr_handles {
  SKR_ARRAY(skr_handle_slot) slots;
  uint32_t first_free; // one more than that slot, or 0
  uint32_t live;
  skr_buffer table;
} skr_handles;

void skr_handles_free(skr_handles *handles, skr_device *device);

// The slot has one reference, which is an owner's, and no cohort.
skr_status skr_handles_take(skr_handles *handles, skr_env *env, uint32_t *slot);
void skr_handles_join(skr_handles *handles, skr_pool *pool, uint32_t slot, uint32_t cohort);
void skr_handles_release(skr_handles *handles, skr_pool *pool, uint32_t slot);

static inline void skr_handles_retain(skr_handles *handles, uint32_t slot) {
  handles->slots.items[slot].references++;
  handles->slots.items[slot].owners++;
}

// Makes an owner's reference the library's, to release or to keep.
static inline void skr_handles_disown(skr_handles *handles, uint32_t slot) {
  handles->slots.items[slot].owners--;
}

static inline uint64_t skr_handle_of(const skr_handles *handles, uint32_t slot) {
  return (uint64_t)handles->slots.items[slot].generation << 32 | slot;
}

// `what` names the kind of handle in the message.
skr_status skr_handles_find(const skr_handles *handles, skr_env *env, const char *what,
                            uint64_t handle, uint32_t *slot);
