// Sorting what a team, or a group of teams, can hold in its registers.
#include "routines.h"
#include "slab.h"

static void move_slab(const hs_slab *slab, hs_opcode code, const char *start) {
  for (uint32_t i = 0; i < slab->rows; i++)
    HS_ADD(slab->stream, code, .row = slab->row[i],
           .text = {hs_text(slab->stream, "%s + %u * LANES", start, i), "end"});
}

static void add_slab_sort(hs_stream *stream, uint32_t rows) {
  hs_routine(stream, hs_text(stream, "sort_slab_%u", rows), "first, end");
  hs_slab slab = hs_declare_slab(stream, rows);
  move_slab(&slab, HS_LOAD, "first");
  hs_sort_slab(&slab);
  move_slab(&slab, HS_STORE, "first");
  hs_end(stream);
}

// Teams that hold only padding skip the work, unless shuffles go through local memory, whose
// barriers the whole group must reach.
static void if_team_works(hs_stream *stream) {
  hs_if(stream, stream->config.exchange == HS_EXCHANGE_LOCAL ? "slabs > 0" : "team < slabs");
}

// One step of a merge between slabs, through local memory. Each key is compared with the key at the
// same place in the slab of team `partner`, or at the mirrored place, and the lower team keeps the
// lesser. A partner past the last slab would hold only padding, so that comparison is skipped; this
// is why the number of slabs need not be a power of two.
static void exchange_slabs(const hs_slab *slab, const char *partner, bool mirrored) {
  hs_stream *stream = slab->stream;
  const uint32_t other = slab->spare[0];
  hs_let(stream, "partner", partner);
  hs_if(stream, "team < slabs && partner < slabs");
  move_slab(slab, HS_STORE_LOCAL, "team * SLAB_KEYS");
  hs_end(stream);
  HS_ADD(stream, .code = HS_LOCAL_BARRIER);
  for (int upper = 0; upper < 2; upper++) {
    hs_if(stream, upper ? "partner < team && team < slabs" : "team < partner && partner < slabs");
    for (uint32_t i = 0; i < slab->rows; i++) {
      const uint32_t own = slab->row[i], row = mirrored ? slab->rows - 1 - i : i;
      HS_ADD(stream, HS_LOAD_LOCAL, .row = other,
             .mask = mirrored ? stream->config.geometry.lanes - 1 : 0,
             .text = {hs_text(stream, "partner * SLAB_KEYS + %u * LANES", row)});
      HS_ADD(stream, HS_ORDER, .row = upper ? other : own, .from = upper ? own : other);
    }
    hs_end(stream);
  }
  HS_ADD(stream, .code = HS_LOCAL_BARRIER);
}

// Sorts bitonic runs of twice `distance` slabs.
static void clean_slabs(const hs_slab *slab, const char *distance) {
  hs_stream *stream = slab->stream;
  if (hs_local_keys(&stream->config)) {
    hs_for(stream, "apart", distance, "apart > 0", "apart / 2");
    exchange_slabs(slab, "team ^ apart", false);
    hs_end(stream);
  }
  if_team_works(stream);
  hs_clean_slab(slab);
  hs_end(stream);
}

static hs_slab begin_block_routine(hs_stream *stream, const char *name) {
  hs_routine(stream, name, "first, end");
  const hs_slab slab = hs_declare_slab(stream, stream->config.geometry.keys_per_lane);
  hs_let(stream, "slabs", "(end - first + SLAB_KEYS - 1) / SLAB_KEYS");
  hs_let(stream, "own", "first + team * SLAB_KEYS");
  move_slab(&slab, HS_LOAD, "own");
  return slab;
}

// Each team sorts its slab. Then runs of slabs are merged in pairs: a flip, and then the halves.
static void add_block_sort(hs_stream *stream) {
  if (!hs_local_keys(&stream->config)) {
    hs_routine(stream, "sort_block", "first, end");
    hs_call(stream, hs_text(stream, "sort_slab_%u", stream->config.geometry.keys_per_lane),
            "first, end");
    hs_end(stream);
    return;
  }
  hs_slab slab = begin_block_routine(stream, "sort_block");
  if_team_works(stream);
  hs_sort_slab(&slab);
  hs_end(stream);
  hs_for(stream, "run", "1", "run < slabs", "2 * run");
  exchange_slabs(&slab, "team ^ (2 * run - 1)", true);
  clean_slabs(&slab, "run / 2");
  hs_end(stream);
  move_slab(&slab, HS_STORE, "own");
  hs_end(stream);
}

static void add_block_clean(hs_stream *stream) {
  const hs_slab slab = begin_block_routine(stream, "clean_block");
  clean_slabs(&slab, "BLOCK_KEYS / SLAB_KEYS / 2");
  move_slab(&slab, HS_STORE, "own");
  hs_end(stream);
}

void hs_add_block_routines(hs_stream *stream) {
  for (uint32_t rows = 1; rows <= stream->config.geometry.keys_per_lane; rows *= 2)
    add_slab_sort(stream, rows);
  add_block_sort(stream);
  add_block_clean(stream);
}
