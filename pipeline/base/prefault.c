// Touches each huge page of a block on one thread; see prefault.h.
#include "base/prefault.h"

#include "base/parallel.h"
#include "os/pages.h"

// Reading first would map a shared page of zeros, and fault twice.
static void touch_page(void *start, uint32_t index, uint32_t worker) {
  (void)worker;
  atomic_fetch_or((volatile atomic_char *)start + skr_huge_page_offset(start, index), 0);
}

void skr_prefault(skr_env *env, void *start, size_t size) {
  if (size < SKR_HUGE_PAGE_BYTES / 2 || skr_thread_count(env) < 2)
    return;
  skr_parallel(env, skr_huge_page_count(start, size), touch_page, start);
}
