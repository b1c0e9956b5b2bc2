// Pages of memory.
#pragma once

#include <stddef.h>
#include <stdint.h>

// As on x86-64. Where pages are larger, what counts on this is only less useful.
enum { SKR_HUGE_PAGE_BYTES = 2 << 20 };

// How many huge pages a block lies on, wholly or in part. It must not be empty.
static inline uint32_t skr_huge_page_count(const void *start, size_t size) {
  return (uint32_t)(((uintptr_t)start % SKR_HUGE_PAGE_BYTES + size - 1) / SKR_HUGE_PAGE_BYTES + 1);
}

// The offset of a block's first byte on one of those pages.
static inline size_t skr_huge_page_offset(const void *start, uint32_t index) {
  return index ? (size_t)index * SKR_HUGE_PAGE_BYTES - (uintptr_t)start % SKR_HUGE_PAGE_BYTES : 0;
}

// Asks for huge pages, which make the first touch of a large block several times cheaper. It does
// nothing for a small block, or where the system has none.
void skr_advise_huge(void *start, size_t size);

// Maps zeroed memory in small pages, so that only what is touched of it costs anything. Returns
// NULL on failure, and where the C library's heap would do as well.
void *skr_map_small_pages(size_t size);
void skr_unmap_pages(void *start, size_t size);
