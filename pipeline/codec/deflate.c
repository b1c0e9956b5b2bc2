// Deflate through two libraries; docs/performance.md measures what each is worth.
//
// ISA-L is several times as fast as zlib's fastest level, for about the same size. zlib serves
// where the smallest file is wanted.
#include "codec/deflate.h"

#include "base/memory.h"

#include <isa-l/igzip_lib.h>
#define ZLIB_CONST
#include <zlib.h>

typedef struct isal_state {
  struct isal_zstream stream;
  uint8_t tables[ISAL_DEF_LVL1_LARGE];
} isal_state;

struct skr_deflaters {
  skr_deflate_effort effort;
  uint32_t count;
  isal_state *isal; // for each worker; NULL with zlib
  z_stream zlib[];
};

// ---- ISA-L

static void run_isal(isal_state *state, skr_deflate_effort effort, skr_deflate_piece *piece) {
  struct isal_zstream *stream = &state->stream;
  isal_deflate_stateless_init(stream);
  stream->hist_bits = ISAL_DEF_MAX_HIST_BITS; // ISA-L 2.30 leaves the window as it finds it
  // Level 0 has a fixed Huffman code. Levels 2 and 3 gain next to nothing on drawings.
  stream->level = effort == SKR_DEFLATE_FASTEST ? 0 : 1;
  stream->level_buf = state->tables;
  stream->level_buf_size = sizeof state->tables;
  stream->flush = FULL_FLUSH;
  stream->end_of_stream = piece->last;
  stream->next_in = (uint8_t *)piece->from;
  stream->avail_in = (uint32_t)piece->from_size;
  stream->next_out = piece->to;
  stream->avail_out = (uint32_t)skr_deflate_bound(piece->from_size);
  piece->to_size = isal_deflate_stateless(stream) == COMP_OK ? stream->total_out : 0;
}

// ---- zlib

static void *zlib_allocate(void *env, unsigned count, unsigned size) {
  return skr_alloc(env, count, size);
}

static void zlib_release(void *env, void *block) {
  (void)env;
  skr_free(block);
}

// A negative size of the window asks for a stream without zlib's header and checksum.
static skr_status prepare_zlib(skr_env *env, z_stream *stream) {
  *stream = (z_stream){.zalloc = zlib_allocate, .zfree = zlib_release, .opaque = env};
  const int result = deflateInit2(stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, -MAX_WBITS,
                                  MAX_MEM_LEVEL, Z_DEFAULT_STRATEGY);
  return result == Z_OK ? SKR_OK : skr_memory_failure(env);
}

static void run_zlib(z_stream *stream, int level, skr_deflate_piece *piece) {
  deflateReset(stream);
  stream->next_out = piece->to;
  stream->avail_out = (uInt)skr_deflate_bound(piece->from_size);
  deflateParams(stream, level, Z_DEFAULT_STRATEGY);
  stream->next_in = piece->from;
  stream->avail_in = (uInt)piece->from_size;
  const int result = deflate(stream, piece->last ? Z_FINISH : Z_SYNC_FLUSH);
  const bool done = piece->last ? result == Z_STREAM_END : result == Z_OK && stream->avail_out;
  piece->to_size = done ? stream->total_out : 0;
}

// ---- Either

size_t skr_deflater_size(skr_deflate_effort effort) {
  return effort < SKR_DEFLATE_THOROUGH ? sizeof(isal_state) : 0;
}

skr_status skr_deflaters_create(skr_env *env, skr_deflate_effort effort, uint32_t workers,
                                void *tables, skr_deflaters **deflaters) {
  skr_deflaters *self = skr_alloc_zeroed(env, 1, sizeof *self + workers * sizeof(z_stream));
  *deflaters = self;
  if (!self)
    return skr_memory_failure(env);
  self->effort = effort;
  self->count = workers;
  if (effort < SKR_DEFLATE_THOROUGH) {
    self->isal = tables;
    return SKR_OK;
  }
  for (uint32_t i = 0; i < workers; i++)
    SKR_TRY(prepare_zlib(env, &self->zlib[i]));
  return SKR_OK;
}

void skr_deflaters_destroy(skr_deflaters *deflaters) {
  if (!deflaters)
    return;
  for (uint32_t i = 0; i < deflaters->count; i++)
    if (deflaters->zlib[i].state)
      deflateEnd(&deflaters->zlib[i]);
  skr_free(deflaters);
}

void skr_deflate(skr_deflaters *deflaters, uint32_t worker, skr_deflate_piece *piece) {
  if (deflaters->isal) {
    piece->adler = isal_adler32(SKR_ADLER_START, piece->from, piece->from_size);
    run_isal(&deflaters->isal[worker], deflaters->effort, piece);
  } else {
    piece->adler = (uint32_t)adler32_z(SKR_ADLER_START, piece->from, piece->from_size);
    run_zlib(&deflaters->zlib[worker],
             deflaters->effort == SKR_DEFLATE_BEST ? Z_BEST_COMPRESSION : Z_DEFAULT_COMPRESSION,
             piece);
  }
}

void skr_deflate_roughly(skr_deflaters *deflaters, uint32_t worker, skr_deflate_piece *piece) {
  run_zlib(&deflaters->zlib[worker], Z_BEST_SPEED, piece);
}
