// Pages of memory.
#pragma once

#include <stddef.h>

// As on x86-64. Where pages are larger, what counts on this is only less useful.
enum { SKR_HUGE_PAGE_BYTES = 2 << 20 };

// Asks for huge pages, which make the first touch of a large block several times cheaper. It does
// nothing for a small block, or where the system has none.
void skr_advise_huge(void *start, size_t size);

// Maps zeroed memory in small pages, so that only what is touched of it costs anything. Returns
// NULL on failure, and where the C library's heap would do as well.
void *skr_map_small_pages(size_t size);
void skr_unmap_pages(void *start, size_t size);
