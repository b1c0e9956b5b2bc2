// The two compressors. ISA-L is about ten times as fast as zlib's fastest level, at the same size.
// zlib serves where ISA-L is missing, where the smallest file is wanted, and for so few bytes that
// it has finished before ISA-L would have loaded.
#include "codec/deflate.h"

#include "base/lazy.h"
#include "base/memory.h"

#include <string.h>
#define ZLIB_CONST
#include <zlib.h>

#ifdef SKR_HAVE_ISAL
#include <isa-l/igzip_lib.h>
#define ISAL_FUNCTIONS(X) X(isal_deflate_stateless_init) X(isal_deflate_stateless) X(isal_adler32)

typedef struct isal_state {
  struct isal_zstream stream;
  uint8_t tables[ISAL_DEF_LVL1_LARGE];
} isal_state;
#endif

enum { FEW_BYTES = 32 << 10 };

typedef struct deflater {
  struct isal_state *isal; // NULL with zlib
  z_stream zlib;
} deflater;

struct skr_deflaters {
#ifdef SKR_HAVE_ISAL
  struct {
    ISAL_FUNCTIONS(SKR_LAZY_MEMBER)
  } call;
#endif
  skr_compression compression;
  uint32_t count;
  deflater of_worker[];
};

// ---- ISA-L

#ifdef SKR_HAVE_ISAL
static bool open_isal(skr_deflaters *self) {
  skr_env unreported; // a library that is optional leaves no message
  return skr_lazy_open(&unreported, "libisal.so.2", "libisal2", ISAL_FUNCTIONS(SKR_LAZY_NAME),
                       &self->call) == SKR_OK;
}

static skr_status prepare_isal(skr_env *env, deflater *own) {
  own->isal = skr_alloc(env, 1, sizeof *own->isal);
  return own->isal ? SKR_OK : skr_memory_failure(env);
}

static void run_isal(const skr_deflaters *self, isal_state *state, skr_piece *piece) {
  struct isal_zstream *stream = &state->stream;
  self->call.isal_deflate_stateless_init(stream);
  stream->hist_bits = ISAL_DEF_MAX_HIST_BITS; // ISA-L 2.30 leaves the window as it finds it
  // Level 0 has a fixed Huffman code. Levels 2 and 3 gain next to nothing on drawings.
  stream->level = self->compression == SKR_COMPRESSION_FAST ? 0 : 1;
  stream->level_buf = state->tables;
  stream->level_buf_size = sizeof state->tables;
  stream->flush = FULL_FLUSH;
  stream->end_of_stream = piece->last;
  stream->next_in = (uint8_t *)piece->from;
  stream->avail_in = (uint32_t)piece->from_size;
  stream->next_out = piece->to;
  stream->avail_out = (uint32_t)skr_deflate_bound(piece->from_size);
  piece->to_size = self->call.isal_deflate_stateless(stream) == COMP_OK ? stream->total_out : 0;
}
#endif

// ---- zlib

enum { ROUGH_LEVEL = 1 };
static const int zlib_levels[] = {
    [SKR_COMPRESSION_FAST] = 1, [SKR_COMPRESSION_DEFAULT] = 2, [SKR_COMPRESSION_BEST] = 9};

static void *zlib_allocate(void *env, unsigned count, unsigned size) {
  return skr_alloc(env, count, size);
}

static void zlib_release(void *env, void *block) {
  (void)env;
  skr_free(block);
}

// A small piece gets small tables, which zlib clears before it starts.
static skr_status prepare_zlib(skr_env *env, z_stream *stream, int level, size_t piece_size) {
  int window_bits = 10;
  while (window_bits < MAX_WBITS && (size_t)1 << window_bits < piece_size)
    window_bits++;
  *stream = (z_stream){.zalloc = zlib_allocate, .zfree = zlib_release, .opaque = env};
  const int memory_level = piece_size <= FEW_BYTES ? 5 : 8;
  return deflateInit2(stream, level, Z_DEFLATED, -window_bits, memory_level, Z_DEFAULT_STRATEGY) ==
                 Z_OK
             ? SKR_OK
             : skr_memory_failure(env);
}

static void run_zlib(z_stream *stream, int level, skr_piece *piece) {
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

skr_status skr_deflaters_create(skr_env *env, skr_compression compression, uint32_t workers,
                                size_t piece_size, uint64_t total_size, skr_deflaters **deflaters) {
  skr_deflaters *self = skr_alloc_zeroed(env, 1, sizeof *self + workers * sizeof(deflater));
  *deflaters = self;
  if (!self)
    return skr_memory_failure(env);
  self->compression = compression;
  self->count = workers;
#ifdef SKR_HAVE_ISAL
  if (compression != SKR_COMPRESSION_BEST && total_size > FEW_BYTES && open_isal(self)) {
    for (uint32_t i = 0; i < workers; i++)
      SKR_TRY(prepare_isal(env, &self->of_worker[i]));
    return SKR_OK;
  }
#else
  (void)total_size;
#endif
  for (uint32_t i = 0; i < workers; i++)
    SKR_TRY(prepare_zlib(env, &self->of_worker[i].zlib, zlib_levels[compression], piece_size));
  return SKR_OK;
}

void skr_deflaters_destroy(skr_deflaters *deflaters) {
  for (uint32_t i = 0; deflaters && i < deflaters->count; i++) {
    skr_free(deflaters->of_worker[i].isal);
    deflateEnd(&deflaters->of_worker[i].zlib); // ignores a stream that was never set up
  }
  skr_free(deflaters);
}

void skr_deflate(skr_deflaters *deflaters, uint32_t worker, skr_piece *piece) {
  deflater *own = &deflaters->of_worker[worker];
#ifdef SKR_HAVE_ISAL
  if (own->isal) {
    piece->adler = deflaters->call.isal_adler32(1, piece->from, piece->from_size);
    run_isal(deflaters, own->isal, piece);
    return;
  }
#endif
  piece->adler = (uint32_t)adler32_z(1, piece->from, piece->from_size);
  run_zlib(&own->zlib, zlib_levels[deflaters->compression], piece);
}

void skr_deflate_roughly(skr_deflaters *deflaters, uint32_t worker, skr_piece *piece) {
  run_zlib(&deflaters->of_worker[worker].zlib, ROUGH_LEVEL, piece);
}
