// Pages of memory.
#pragma once

#include <stddef.h>

// Asks for huge pages, which make the first touch of a large block several times cheaper. It does
// nothing for a small block, or where the system has none.
void skr_advise_huge(void *start, size_t size);
