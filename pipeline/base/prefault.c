// Touches each huge page of a block on one thread; see prefault.h.
#include "base/prefault.h"

#include "base/parallel.h"
#include "os/pages.h"

// Reading first would map a shared page of zeros, and fault twice.
static void touch_page(void *start, uint32_t index, uint32_t worker) {
  (void)worker;
  const size_t offset =
      index ? (size_t)index * SKR_HUGE_PAGE_BYTES - (uintptr_t)start % SKR_HUGE_PAGE_BYTES : 0;
  atomic_fetch_or((volatile atomic_char *)start + offset, 0);
}

void skr_prefault(skr_env *env, void *start, size_t size) {
  if (size < SKR_HUGE_PAGE_BYTES / 2 || skr_thread_count(env) < 2)
    return;
  const size_t last = (uintptr_t)start % SKR_HUGE_PAGE_BYTES + size - 1;
  skr_parallel(env, (uint32_t)(last / SKR_HUGE_PAGE_BYTES + 1), touch_page, start);
}
