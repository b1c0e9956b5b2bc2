// Tunes the heap for a process that draws its pictures and exits.
//
// Such a process touches most of its memory only once, so page faults are a large part of its time.
// Here the heap is grown in one step and marked for huge pages, and freed memory is reused instead
// of going back to the system. For a job that may need little, the start of the heap stays in small
// pages, so that an icon does not pay for clearing 2 MiB. Without this, the benchmark scenes take 5
// to 31% more processor time.
#include "skrender/command.h"

#include "os/pages.h"

#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>

enum { MIB = 1 << 20 };
enum { SMALL_PAGE_BYTES = MIB }; // at the start of the heap; enough for an icon

// The start of the huge pages, as far as they are never given back.
static char *huge_pages;
static size_t huge_bytes;

// The bytes at the start of the heap that stay in small pages, or 0 if there are no huge ones.
static size_t small_bytes;

static void *volatile filler;

// The block is never touched, but malloc() writes just past it.
void skip_small_pages(bool may_need_little) {
  if (small_bytes)
    filler = malloc(small_bytes - (may_need_little ? SMALL_PAGE_BYTES : 0));
}

// Another thread may be using the page, so the write is an atomic one that changes nothing. The
// first page is left out: the main thread needs it at once, and both would clear a copy of it.
void touch_heap(size_t bytes) {
  for (size_t at = SKR_HUGE_PAGE_BYTES; at < bytes && at < huge_bytes; at += SKR_HUGE_PAGE_BYTES)
    atomic_fetch_or((volatile atomic_char *)huge_pages + at, 0);
}

#ifdef __GLIBC__
#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
  PAGE_BYTES = 4096,
  RESERVED_BYTES = 64 * MIB, // address space; only what is touched counts as memory
  MMAP_THRESHOLD = 16 * MIB, // a larger block is mapped apart, so that it can grow without a copy
  // Each further thread's heap starts this large. Beyond that it takes a system call to grow.
  THREAD_HEAP_BYTES = 16 * MIB,
};

void prepare_heap(void) {
  char *start = sbrk(0);
  mallopt(M_MMAP_THRESHOLD, MMAP_THRESHOLD);
  mallopt(M_TRIM_THRESHOLD, 2 * RESERVED_BYTES);
  mallopt(M_TOP_PAD, RESERVED_BYTES);
  void *volatile block = malloc(SMALL_PAGE_BYTES); // makes the heap grow
  free(block);
  mallopt(M_TOP_PAD, THREAD_HEAP_BYTES);
  // Another allocator, such as a sanitizer's, leaves the heap alone.
  char *end = sbrk(0);
  if (end - start < RESERVED_BYTES)
    return;
  // A huge page lies at a multiple of its size, and cannot replace small pages that are in use.
  // malloc() has written just past the block, so the huge pages begin after that.
  char *untouched = start + SMALL_PAGE_BYTES + PAGE_BYTES;
  huge_pages = untouched + -(uintptr_t)untouched % SKR_HUGE_PAGE_BYTES;
  huge_bytes = THREAD_HEAP_BYTES - SMALL_PAGE_BYTES; // trimming leaves at least this much
  (void)madvise(huge_pages, (size_t)(end - huge_pages), MADV_HUGEPAGE);
  small_bytes = (size_t)(huge_pages - start);
}
#elif defined(SKR_STATIC_PROGRAMS)
#include <mimalloc.h>
#include <sys/mman.h>

enum {
  RESERVED_BYTES = 256 << 20,
  SEGMENT_BYTES = 32 << 20, // mimalloc takes memory in these, at multiples of their size
};

// musl's allocator maps each block of some size apart, so huge pages cannot serve it. The command
// links mimalloc in its place, and gives that a region of them to start with.
void prepare_heap(void) {
  char *start = mmap(NULL, RESERVED_BYTES + SEGMENT_BYTES, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (start == MAP_FAILED)
    return;
  start += -(uintptr_t)start % SEGMENT_BYTES;
  (void)madvise(start, RESERVED_BYTES, MADV_HUGEPAGE);
  mi_manage_os_memory(start, RESERVED_BYTES, /*is_committed=*/true, /*is_large=*/true,
                      /*is_zero=*/true, /*numa_node=*/-1);
}
#else
void prepare_heap(void) {}
#endif
