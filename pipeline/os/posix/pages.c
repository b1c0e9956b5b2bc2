// Chooses the size of the pages under a block: huge ones fault far less often, and small ones need
// less clearing where little is touched.
#include "os/pages.h"

#include <stdint.h>
#include <sys/mman.h>

// As on x86-64. Where pages are larger the advice may be refused, which does no harm.
enum { PAGE_BYTES = 4096 };

void skr_advise_huge(void *start, size_t size) {
#ifdef MADV_HUGEPAGE
  // Whole pages, so that the mapping is not split and realloc() can still move it.
  const size_t before = (uintptr_t)start % PAGE_BYTES;
  if (size >= SKR_HUGE_PAGE_BYTES)
    (void)madvise((char *)start - before, before + size, MADV_HUGEPAGE);
#else
  (void)start, (void)size;
#endif
}

// The address sanitizer watches only the heap. GCC and clang have each their own way to tell of it.
#ifdef __has_feature
#if __has_feature(address_sanitizer)
#define HEAP_IS_WATCHED
#endif
#endif
#ifdef __SANITIZE_ADDRESS__
#define HEAP_IS_WATCHED
#endif

void *skr_map_small_pages(size_t size) {
#if defined(MADV_NOHUGEPAGE) && !defined(HEAP_IS_WATCHED)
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
