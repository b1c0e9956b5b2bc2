// Merging runs that are longer than a block, by passes over memory.
//
// A pass of scale S cuts each span into 2^S stripes. A lane takes one key from each stripe, its
// column, and makes S steps of the merge with no help from other lanes.
#include "routines.h"
#include "slab.h"

// A flip reads the stripes of a span's second half from right to left.
static void move_column(const hs_slab *slab, hs_opcode code, bool flip) {
  hs_stream *stream = slab->stream;
  for (uint32_t i = 0; i < slab->rows; i++) {
    const bool mirrored = flip && i >= slab->rows / 2;
    HS_ADD(stream, code, .row = slab->row[i],
           .mask = mirrored ? stream->config.geometry.lanes - 1 : 0,
           .text = {hs_text(stream, "%s + %u * stripe", mirrored ? "right" : "left", i), "end"});
  }
}

static void add_merge(hs_stream *stream, bool flip, uint32_t scale) {
  const uint32_t rows = 1U << scale;
  hs_routine(stream, hs_text(stream, "%s_merge_%u", flip ? "flip" : "half", scale),
             "first, end, span, from, to");
  const hs_slab slab = hs_declare_slab(stream, rows);
  hs_let(stream, "stripe", hs_text(stream, "span / %u", rows));
  hs_for(stream, "column", hs_text(stream, "from / %u + team * LANES", rows),
         hs_text(stream, "column < to / %u", rows), "column + SLABS * LANES");
  hs_let(stream, "offset", "column & (stripe - 1)");
  hs_let(stream, "left", hs_text(stream, "first + (column - offset) * %u + offset", rows));
  if (flip)
    hs_let(stream, "right", "left - offset + (stripe - LANES - offset)");
  hs_if(stream, "left < end");
  move_column(&slab, HS_LOAD, flip);
  if (flip)
    hs_flip_rows(&slab);
  hs_halve_rows(&slab, flip ? rows / 2 : rows);
  move_column(&slab, HS_STORE, flip);
  hs_end(stream);
  hs_end(stream);
  hs_end(stream);
}

void hs_add_merge_routines(hs_stream *stream) {
  for (uint32_t scale = 1; scale <= stream->config.geometry.flip_scale; scale++)
    add_merge(stream, true, scale);
  for (uint32_t scale = 1; scale <= stream->config.geometry.half_scale; scale++)
    add_merge(stream, false, scale);
}

void hs_call_merge(hs_stream *stream, const char *kind, const char *scale, uint32_t most_scale,
                   const char *arguments) {
  for (uint32_t each = 1; each <= most_scale; each++) {
    hs_if(stream, hs_text(stream, "%s == %u", scale, each));
    hs_call(stream, hs_text(stream, "%s_merge_%u", kind, each), arguments);
    hs_end(stream);
  }
}

// One group's pass over the keys from `first` to `stop`, which makes `span` shorter. It holds no
// more rows than a slab does, so that rare long runs do not cost every group registers.
static void add_pass(hs_stream *stream, const char *kind, uint32_t most_scale) {
  while (most_scale > 1 && 1U << most_scale > stream->config.geometry.keys_per_lane)
    most_scale--;
  hs_let(stream, "scale", "1");
  hs_while(stream, hs_text(stream, "scale < %u && span >> scale > BLOCK_KEYS", most_scale));
  hs_set(stream, "scale", "scale + 1");
  hs_end(stream);
  hs_let(stream, "to", "((stop - first - 1) | (span - 1)) + 1");
  hs_call_merge(stream, kind, "scale", most_scale, "first, stop, span, 0, to");
  hs_set(stream, "span", "span >> scale");
  HS_ADD(stream, .code = HS_KEYS_BARRIER);
}

static void add_run_clean(hs_stream *stream) {
  hs_routine(stream, "clean_run", "first, stop, span");
  hs_while(stream, "span > BLOCK_KEYS");
  add_pass(stream, "half", stream->config.geometry.half_scale);
  hs_end(stream);
  hs_for(stream, "at", "first", "at < stop", "at + BLOCK_KEYS");
  hs_call(stream, "clean_block", "at, stop - at < BLOCK_KEYS ? stop : at + BLOCK_KEYS");
  hs_end(stream);
  hs_end(stream);
}

// Sorts each block, and then merges runs of blocks in pairs until one is left.
static void add_run_sort(hs_stream *stream) {
  hs_routine(stream, "sort_run", "first, end");
  hs_let(stream, "count", "end - first");
  hs_let(stream, "block", "count <= GROUP_KEYS ? GROUP_KEYS : BLOCK_KEYS");
  hs_for(stream, "at", "first", "at < end", "at + block");
  hs_call(stream, "sort_block", "at, end - at < block ? end : at + block");
  hs_end(stream);

  hs_for(stream, "run", "block", "run < count", "2 * run");
  hs_let(stream, "span", "2 * run");
  // A last run with no partner is left alone.
  hs_let(stream, "last_pair", "(count - 1) - ((count - 1) & (span - 1))");
  hs_let(stream, "stop", "count - last_pair > run ? end : first + last_pair");
  HS_ADD(stream, .code = HS_KEYS_BARRIER);
  add_pass(stream, "flip", stream->config.geometry.flip_scale);
  hs_call(stream, "clean_run", "first, stop, span");
  hs_end(stream);
  hs_end(stream);
}

void hs_add_run_routines(hs_stream *stream) {
  add_run_clean(stream);
  add_run_sort(stream);
}
