// Chooses the size of the pages under a block: huge ones fault far less often, and small ones need
// less clearing where little is touched.
#include "os/pages.h"

#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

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

// Only Linux promises zeros after this advice.
void skr_zero_lazily(void *start, size_t size) {
#ifdef __linux__
  const size_t head = -(uintptr_t)start % PAGE_BYTES;
  const size_t whole = size > head ? (size - head) / PAGE_BYTES * PAGE_BYTES : 0;
  if (whole && sysconf(_SC_PAGESIZE) == PAGE_BYTES &&
      madvise((char *)start + head, whole, MADV_DONTNEED) == 0) {
    memset(start, 0, head);
    memset((char *)start + head + whole, 0, size - head - whole);
    return;
  }
#endif
  memset(start, 0, size);
}
