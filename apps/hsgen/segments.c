// Sorting many segments in one launch.
#include "routines.h"
#include "slab.h"

// A lane sorts this many keys by itself in less time than a team's shuffles would take per lane.
enum { MAX_LANE_KEYS = 16 };

static uint32_t lane_keys(const hs_stream *stream) {
  const uint32_t slab = stream->config.geometry.lanes * stream->config.geometry.keys_per_lane;
  return slab < MAX_LANE_KEYS ? slab : MAX_LANE_KEYS;
}

static void move_lane(const hs_slab *slab, hs_opcode code) {
  for (uint32_t i = 0; i < slab->rows; i++)
    HS_ADD(slab->stream, code, .row = slab->row[i],
           .text = {hs_text(slab->stream, "first + %u", i), "end"});
}

void hs_add_lane_routine(hs_stream *stream) {
  hs_routine(stream, "sort_lane", "first, end");
  const hs_slab slab = hs_declare_slab(stream, lane_keys(stream));
  move_lane(&slab, HS_GATHER);
  hs_sort_lanes(&slab);
  move_lane(&slab, HS_SCATTER);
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

// A worker takes neighbouring segments, and first checks whether each is in order already.
static void add_segments_in_turn(hs_stream *stream) {
  hs_let(stream, "from", "task * params.chunk");
  hs_let(stream, "to", "params.count - from < params.chunk ? params.count : from + params.chunk");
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

// Each thread looks at one segment. It sorts a tiny one, and lists any other in the worklist:
//
//   | short count | long count | short segments ->          <- long segments |
//
// A group's segments lie far apart, since long ones tend to be neighbours.
static void sort_tiny_and_list_others(hs_stream *stream) {
  HS_ADD(stream, .code = HS_EACH_LANE);
  hs_if(stream, "thread < params.chunk && task + thread * params.tasks < params.count");
  hs_let(stream, "segment", "task + thread * params.tasks");
  hs_let(stream, "first", "segments[2 * segment]");
  hs_let(stream, "count", "segments[2 * segment + 1]");
  hs_if(stream, hs_text(stream, "count > 1 && count <= %u", lane_keys(stream)));
  hs_call(stream, "sort_lane", "first, first + count");
  hs_end(stream);

  hs_if(stream, hs_text(stream, "count > %u", lane_keys(stream)));
  HS_ADD(stream, HS_WORKLIST_NEXT, .name = "place", .text = {"(count <= SLAB_KEYS ? 0 : 1)"});
  hs_worklist_set(stream, "count <= SLAB_KEYS ? 2 + place : SLABS * LANES + 1 - place", "segment");
  hs_end(stream);
  hs_end(stream);
  hs_end(stream);
}

static void sort_short_by_teams(hs_stream *stream) {
  hs_for(stream, "round", "0", "round < worklist[0]", "round + SLABS");
  hs_let(stream, "place", "round + team");
  hs_let(stream, "first", "place < worklist[0] ? segments[2 * worklist[2 + place]] : 0");
  hs_let(stream, "size", "place < worklist[0] ? segments[2 * worklist[2 + place] + 1] : 0");
  hs_let(stream, "end", "first + size");
  if (stream->config.exchange == HS_EXCHANGE_LOCAL) {
    // Teams that keep in step all use as many rows as the round's longest segment needs.
    hs_for(stream, "other", "round", "other < round + SLABS && other < worklist[0]", "other + 1");
    hs_let(stream, "count", "segments[2 * worklist[2 + other] + 1]");
    hs_set(stream, "size", "count > size ? count : size");
    hs_end(stream);
  }
  sort_if_short(stream, "size");
  hs_end(stream);
}

static void sort_long_together(hs_stream *stream) {
  hs_for(stream, "place", "0", "place < worklist[1]", "place + 1");
  hs_let(stream, "segment", "worklist[SLABS * LANES + 1 - place]");
  hs_let(stream, "first", "segments[2 * segment]");
  hs_call(stream, "sort_run", "first, first + segments[2 * segment + 1]");
  hs_end(stream);
}

// On a GPU, each segment goes to the smallest unit that can hold it: a lane, a team or the group.
static void add_segments_by_size(hs_stream *stream) {
  HS_ADD(stream, .code = HS_EACH_LANE);
  hs_if(stream, "thread < 2");
  hs_worklist_set(stream, "thread", "0");
  hs_end(stream);
  hs_end(stream);
  HS_ADD(stream, .code = HS_LOCAL_BARRIER);
  sort_tiny_and_list_others(stream);
  HS_ADD(stream, .code = HS_LOCAL_BARRIER);
  sort_short_by_teams(stream);
  sort_long_together(stream);
  HS_ADD(stream, .code = HS_LOCAL_BARRIER);
}

void hs_add_segments_task(hs_stream *stream) {
  if (stream->config.exchange == HS_EXCHANGE_VECTOR)
    add_segments_in_turn(stream);
  else
    add_segments_by_size(stream);
}
