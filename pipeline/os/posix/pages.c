// Asks for huge pages under large blocks, which then fault far less often.
#include "os/pages.h"

#include <stdint.h>
#include <sys/mman.h>

// As on x86-64. Where pages are larger the advice may be refused, which does no harm.
enum { PAGE_BYTES = 4096, HUGE_PAGE_BYTES = 2 << 20 };

void skr_advise_huge(void *start, size_t size) {
#ifdef MADV_HUGEPAGE
  // Whole pages, so that the mapping is not split and realloc() can still move it.
  const size_t before = (uintptr_t)start % PAGE_BYTES;
  if (size >= HUGE_PAGE_BYTES)
    (void)madvise((char *)start - before, before + size, MADV_HUGEPAGE);
#else
  (void)start, (void)size;
#endif
}
