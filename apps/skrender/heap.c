// Sets up the C library's heap for a process that makes its pictures and ends.
//
// Such a process touches most of its memory only once, and so spends a sixth of its time in page
// faults. Here freed memory is used again instead of going back to the system, and the heap lies in
// huge pages. Its start is left in small ones, since an icon must not pay for clearing 2 MiB.
#include "skrender/command.h"

#include <stdlib.h>

#ifdef __GLIBC__
#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
  MIB = 1 << 20,
  RESERVED = 64 * MIB,   // address space; only what is touched counts as memory
  SMALL_START = MIB / 2, // at least this much
  OWN_MAPPING = 4 * MIB, // a larger block is mapped apart, so that it can grow without a copy
  USUAL_STEP = MIB / 8,
};

void prepare_heap(void) {
  char *start = sbrk(0);
  mallopt(M_MMAP_THRESHOLD, OWN_MAPPING);
  mallopt(M_TRIM_THRESHOLD, 2 * RESERVED);
  mallopt(M_TOP_PAD, RESERVED);
  void *volatile block = malloc(SMALL_START); // makes the heap grow
  free(block);
  mallopt(M_TOP_PAD, USUAL_STEP);
  const size_t grown = (size_t)((char *)sbrk(0) - start);
  if (grown >= RESERVED) // another allocator, such as a sanitizer's, leaves the heap alone
    (void)madvise(start + SMALL_START, grown - SMALL_START, MADV_HUGEPAGE);
}
#else
void prepare_heap(void) {}
#endif
