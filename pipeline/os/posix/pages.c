// Chooses the size of the pages under a block: huge ones fault far less often, and small ones need
// less clearing where little is touched.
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

// The address sanitizer watches only the heap.
void *skr_map_small_pages(size_t size) {
#if defined(MADV_NOHUGEPAGE) && !defined(__SANITIZE_ADDRESS__)
  void *start = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (start == MAP_FAILED)
    return NULL;
  (void)madvise(start, size, MADV_NOHUGEPAGE);
  return start;
#else
  (void)size;
  return NULL;
#endif
}

void skr_unmap_pages(void *start, size_t size) {
  (void)munmap(start, size);
}
