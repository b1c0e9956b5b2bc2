// Where a GPU's lanes put the lines that they flatten: in chunks, each of one command.
//
// A table has a word for each chunk, with its command and its number of lines. So the later
// launches can give each line a lane, and need no search for its command. They also transform the
// line: the stroker has dozens of calls of sink_line(), and each is kept as short as can be.
#pragma once

#include "kernels/formats/pool.h"
#include "kernels/rasters/curve.h"
#include "kernels/rasters/units.h"

// Takes room for `count` lines, enters its chunks as full, and returns its start. This is not
// inlined, and takes no pointer to the sink, since that would put the sink in memory.
OUTLINED uint32_t take_chunks(GLOBAL pool_header *header, GLOBAL uint32_t *chunks, uint32_t owner,
                              uint32_t room, uint32_t count) {
  const uint32_t start = word_add(&header->batch_lines, count);
  for (uint32_t at = start; at < u_min(start + count, room); at += LINE_CHUNK)
    chunks[at / LINE_CHUNK] = chunk_word(owner, LINE_CHUNK);
  return start;
}

// While a batch has few pages, each gets a team of several lanes. All of them go through the whole
// page, which costs no more than if one did. They share out the steps of long curves, and all other
// lines are the first lane's.
typedef struct line_sink {
  GLOBAL pool_header *header;
  GLOBAL path_line *lines;
  GLOBAL uint32_t *chunks;
  uint32_t owner, room;
  uint32_t lane, lanes;
  bool muted;         // the lines in hand are another lane's
  uint32_t next, end; // of the room that it has taken last
  uint32_t portion;   // of room that it takes next, in whole chunks
  bool partial;
} line_sink;

// A lane waits long for an atomic, and its whole warp with it. So it takes room for all that its
// page is likely to need at once, and twice as much whenever that runs out.
INLINE void sink_line(line_sink *sink, point from, point to) {
  if (sink->muted)
    return;
  if (sink->next == sink->end) {
    sink->next = take_chunks(sink->header, sink->chunks, sink->owner, sink->room, sink->portion);
    sink->end = sink->next + sink->portion;
    sink->portion *= 2;
  }
  const path_line line = {from.x, from.y, to.x, to.y};
  if (sink->next < sink->room)
    sink->lines[sink->next] = line;
  sink->next++;
}

INLINE void sink_chain(line_sink *sink, point from, float x, float y, uint32_t count) {
  (void)count;
  sink_line(sink, from, point_of(x, y));
}

INLINE step_range sink_begin_curve(line_sink *sink, uint32_t steps) {
  enum { MIN_STEPS_PER_LANE = 2 };
  const uint32_t share = u_max((steps + sink->lanes - 1) / sink->lanes, MIN_STEPS_PER_LANE);
  const uint32_t first = u_min(sink->lane * share, steps);
  const step_range own = {.first = first + 1, .end = u_min(first + share, steps) + 1};
  sink->muted = false;
  return own;
}

INLINE void sink_end_curve(line_sink *sink) {
  sink->muted = sink->lane > 0;
}

// Corrects the entries of the chunks that the lane has taken and not filled.
INLINE void close_chunks(const line_sink *sink) {
  for (uint32_t at = sink->next; at < u_min(sink->end, sink->room);
       at += LINE_CHUNK - at % LINE_CHUNK)
    sink->chunks[at / LINE_CHUNK] = chunk_word(sink->owner, at % LINE_CHUNK);
}
