// Compresses pieces of one deflate stream, each by itself, so that threads can share the work. A
// piece ends on a byte boundary and refers to nothing before it, so pieces may simply be joined.
#pragma once

#include "base/env.h"

enum { SKR_ADLER_START = 1 }; // the Adler-32 of no bytes

typedef enum skr_deflate_effort {
  SKR_DEFLATE_FASTEST,
  SKR_DEFLATE_FAST,
  SKR_DEFLATE_THOROUGH, // from here on, it is zlib and not ISA-L
  SKR_DEFLATE_BEST,
} skr_deflate_effort;

typedef struct skr_deflaters skr_deflaters;

// The size of a worker's tables. It may be 0.
size_t skr_deflater_size(skr_deflate_effort effort);

// Makes one compressor for each of `workers` threads. The caller lends it the `tables` of all.
skr_status skr_deflaters_create(skr_env *env, skr_deflate_effort effort, uint32_t workers,
                                void *tables, skr_deflaters **deflaters);
void skr_deflaters_destroy(skr_deflaters *deflaters);

// The most that a piece can grow to.
static inline size_t skr_deflate_bound(size_t size) {
  return size + size / 8 + 512;
}

typedef struct skr_deflate_piece {
  const uint8_t *from;
  size_t from_size;
  bool last;      // it ends the stream
  uint8_t *to;    // has room for skr_deflate_bound(from_size)
  size_t to_size; // set by skr_deflate(); 0 if the library failed
  uint32_t adler; // likewise: the Adler-32 of `from`
} skr_deflate_piece;

// Neither allocates nor reports, so a job may call it.
void skr_deflate(skr_deflaters *deflaters, uint32_t worker, skr_deflate_piece *piece);

// Likewise, with little effort, to compare two forms of a piece. Only with zlib.
void skr_deflate_roughly(skr_deflaters *deflaters, uint32_t worker, skr_deflate_piece *piece);
