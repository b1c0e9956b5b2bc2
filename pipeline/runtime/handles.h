// Checked, counted handles to things in the pool. A handle is generation << 32 | slot, and the slot
// is the thing's entry in a table on the device.
//
// A slot has two counts. Its owners are the references that callers have through the handle; with
// the last of them the handle is refused. The library may still use the slot, as a composition does
// a raster, and only when those references are gone too is it reused, with the next generation.
#pragma once

#include "runtime/pool.h"

typedef struct skr_handle_slot {
  uint32_t generation; // never 0, so no handle is
  uint32_t references; // all of them, the library's own too
  uint32_t owners;     // those that go through the handle
  uint32_t cohort;     // on which it has a reference, or NO_COHORT while it is not in the pool
  uint32_t next_free;  // one more than that slot, or 0
} skr_handle_slot;

// All zeros is an empty table.
typedef struct skr_handles {
  SKR_ARRAY(skr_handle_slot) slots;
  uint32_t first_free; // one more than that slot, or 0
  uint32_t live;       // slots that are not free
  skr_buffer table;    // on the device
} skr_handles;

void skr_handles_free(skr_handles *handles, skr_device *device);

// The slot has one reference, which is an owner's, and no cohort.
skr_status skr_handles_take(skr_handles *handles, skr_env *env, uint32_t *slot);

// Records that the thing now lies in the pool, in the blocks of `cohort`.
void skr_handles_join(skr_handles *handles, skr_pool *pool, uint32_t slot, uint32_t cohort);

// Drops a reference of the library's. An owner's is disowned first.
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
