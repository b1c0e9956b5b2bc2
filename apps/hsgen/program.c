// The kernels, which share work out among groups and leave the sorting to the routines.
#include "program.h"

#include "routines.h"

static void add_constant(hs_stream *stream, const char *name, uint32_t value) {
  HS_ADD(stream, HS_CONSTANT, .name = name, .text = {hs_text(stream, "%u", value)});
}

static void begin_kernel(hs_stream *stream, sort_kernel kernel) {
  static const char *const names[] = SORT_KERNEL_NAMES;
  HS_ADD(stream, HS_KERNEL,
         .name = hs_text(stream, "hotsort%u_%s", stream->config.geometry.key_bits, names[kernel]));
  HS_ADD(stream, .code = HS_EACH_TASK);
}

static void end_kernel(hs_stream *stream) {
  hs_end(stream);
  hs_end(stream);
}

// Sorts from `first` to `end` with the fewest rows that hold `size` keys, if a slab does.
static void sort_if_short(hs_stream *stream, const char *size) {
  const sort_geometry *geometry = &stream->config.geometry;
  for (uint32_t rows = 1; rows <= geometry->keys_per_lane; rows *= 2) {
    hs_if(stream,
          hs_text(stream, "%s > %u && %s <= %u", size, rows == 1 ? 1 : rows / 2 * geometry->lanes,
                  size, rows * geometry->lanes));
    hs_call(stream, hs_text(stream, "sort_slab_%u", rows), "first, end");
    hs_end(stream);
  }
}

// A worker takes neighbouring segments, and first looks whether each is in order already.
static void add_segments_in_turn(hs_stream *stream) {
  hs_let(stream, "from", "task * params.share");
  hs_let(stream, "to", "params.count - from < params.share ? params.count : from + params.share");
  hs_for(stream, "segment", "from", "segment < to", "segment + 1");
  hs_let(stream, "first", "segments[2 * segment]");
  hs_let(stream, "count", "segments[2 * segment + 1]");
  hs_let(stream, "ordered", "1");
  hs_while(stream, "ordered < count && keys[first + ordered - 1] <= keys[first + ordered]");
  hs_set(stream, "ordered", "ordered + 1");
  hs_end(stream);

  hs_if(stream, "ordered < count");
  hs_let(stream, "end", "first + count");
  sort_if_short(stream, "count");
  hs_if(stream, "count > SLAB_KEYS");
  hs_call(stream, "sort_run", "first, end");
  hs_end(stream);
  hs_end(stream);
  hs_end(stream);
}

// A group's segments lie far apart, since long ones tend to be neighbours.
static void for_segments_of_group(hs_stream *stream) {
  hs_for(stream, "segment", "task", "segment < params.count", "segment + params.tasks");
  hs_let(stream, "count", "segments[2 * segment + 1]");
}

// Each team sorts one segment if it is short. Then the whole group sorts each long one.
static void add_segments_by_teams(hs_stream *stream) {
  hs_let(stream, "own", "task + team * params.tasks");
  hs_let(stream, "first", "own < params.count ? segments[2 * own] : 0");
  hs_let(stream, "size", "own < params.count ? segments[2 * own + 1] : 0");
  hs_let(stream, "end", "size <= SLAB_KEYS ? first + size : first");
  if (stream->config.exchange == HS_EXCHANGE_LOCAL) {
    // Teams that keep in step all use as many rows as the longest short segment needs.
    hs_set(stream, "size", "0");
    for_segments_of_group(stream);
    hs_set(stream, "size", "count > size && count <= SLAB_KEYS ? count : size");
    hs_end(stream);
  }
  sort_if_short(stream, "size");

  for_segments_of_group(stream);
  hs_if(stream, "count > SLAB_KEYS");
  hs_call(stream, "sort_run", "segments[2 * segment], segments[2 * segment] + count");
  hs_end(stream);
  hs_end(stream);
}

static void add_segments_kernel(hs_stream *stream) {
  begin_kernel(stream, SORT_SEGMENTS);
  if (stream->config.exchange == HS_EXCHANGE_VECTOR)
    add_segments_in_turn(stream);
  else
    add_segments_by_teams(stream);
  end_kernel(stream);
}

static void add_block_kernel(hs_stream *stream, sort_kernel kernel, const char *routine,
                             const char *arguments) {
  begin_kernel(stream, kernel);
  hs_let(stream, "first", "params.first + task * params.share");
  hs_let(stream, "rest", "params.count - task * params.share");
  hs_let(stream, "end", "first + (rest < params.share ? rest : params.share)");
  hs_call(stream, routine, arguments);
  end_kernel(stream);
}

static void add_merge_kernel(hs_stream *stream, sort_kernel kernel, const char *kind,
                             uint32_t most_scale) {
  begin_kernel(stream, kernel);
  hs_let(stream, "end", "params.first + params.count");
  hs_let(stream, "from", "task * params.share");
  hs_call_merge(stream, kind, "params.scale", most_scale,
                "params.first, end, params.span, from, from + params.share");
  end_kernel(stream);
}

hs_stream hs_build_program(const hs_config *config) {
  const sort_geometry *geometry = &config->geometry;
  hs_stream program = {.config = *config};
  hs_stream *stream = &program;
  add_constant(stream, "SLABS", sort_slabs(geometry));
  add_constant(stream, "SLAB_KEYS", geometry->lanes * geometry->keys_per_lane);
  add_constant(stream, "BLOCK_KEYS", sort_block_keys(geometry));
  add_constant(stream, "GROUP_KEYS", sort_group_keys(geometry));

  hs_add_block_routines(stream);
  hs_add_merge_routines(stream);
  hs_add_run_routines(stream);

  add_segments_kernel(stream);
  add_block_kernel(stream, SORT_BLOCK_SORT, "sort_run", "first, end");
  add_merge_kernel(stream, SORT_FLIP_MERGE, "flip", geometry->flip_scale);
  add_merge_kernel(stream, SORT_HALF_MERGE, "half", geometry->half_scale);
  add_block_kernel(stream, SORT_BLOCK_CLEAN, "clean_run", "first, end, params.share");
  return program;
}
