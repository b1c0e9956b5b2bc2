// Gives out slots, and refuses a handle whose generation has passed.
#include "runtime/handles.h"

void skr_handles_free(skr_handles *handles, skr_device *device) {
  skr_free(handles->slots.items);
  skr_buffer_free(device, &handles->table);
}

skr_status skr_handles_take(skr_handles *handles, skr_env *env, uint32_t *slot) {
  if (!handles->first_free) {
    // Each table counts from a number of its own, so it refuses the handles of any other. The
    // number is a Fibonacci hash of its address.
    const uint32_t generation = (uint32_t)((uintptr_t)handles * 0x9e3779b97f4a7c15ULL >> 32) | 1;
    SKR_TRY(skr_array_push(env, &handles->slots, (skr_handle_slot){.generation = generation}));
    handles->first_free = (uint32_t)handles->slots.count;
  }
  *slot = handles->first_free - 1;
  skr_handle_slot *entry = &handles->slots.items[*slot];
  handles->first_free = entry->next_free;
  entry->references = entry->owners = 1;
  entry->cohort = NO_COHORT;
  handles->live++;
  return SKR_OK;
}

void skr_handles_join(skr_handles *handles, skr_pool *pool, uint32_t slot, uint32_t cohort) {
  handles->slots.items[slot].cohort = cohort;
  skr_pool_retain(pool, cohort);
}

void skr_handles_release(skr_handles *handles, skr_pool *pool, uint32_t slot) {
  skr_handle_slot *entry = &handles->slots.items[slot];
  if (--entry->references > 0)
    return;
  if (entry->cohort != NO_COHORT)
    skr_pool_release(pool, entry->cohort);
  entry->generation = entry->generation == UINT32_MAX ? 1 : entry->generation + 1;
  entry->owners = 0;
  entry->next_free = handles->first_free;
  handles->first_free = slot + 1;
  handles->live--;
}

skr_status skr_handles_find(const skr_handles *handles, skr_env *env, const char *what,
                            uint64_t handle, uint32_t *slot) {
  *slot = (uint32_t)handle;
  if (*slot < handles->slots.count && handles->slots.items[*slot].owners &&
      skr_handle_of(handles, *slot) == handle)
    return SKR_OK;
  return skr_fail(env, SKR_ERROR_ARGUMENT, "the %s handle has been released, or was never made",
                  what);
}
