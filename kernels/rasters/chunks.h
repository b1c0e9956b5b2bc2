// Where a GPU's lanes put the lines that they flatten: in chunks, each of one command.
//
// A table has a word for each chunk, with its command and its number of lines. So the later
// launches can give each line a lane, and need no search for its command. They also transform the
// line: the stroker has dozens of calls of sink_line(), and each is kept as short as can be.
#pragma once

#include "kernels/formats/pool.h"
#include "kernels/rasters/curve.h"
#include "kernels/rasters/units.h"

// A point's y in 1/256 px, without the command's translation.
INLINE float height_of(GLOBAL const raster_command *command, float x, float y) {
  return command->b * x + command->d * y;
}

// Whether all between two such heights lies above or below the command's box, by far more than
// rounding can come to.
INLINE bool is_outside(GLOBAL const raster_command *command, float top, float bottom) {
  return bottom + PIXEL_UNITS < (float)(command->box.y0 * TILE_UNITS - command->y) ||
         top - PIXEL_UNITS > (float)(command->box.y1 * TILE_UNITS - command->y);
}

INLINE bool line_shows(GLOBAL const raster_command *command, path_line line) {
  const float y0 = height_of(command, line.x0, line.y0), y1 = height_of(command, line.x1, line.y1);
  return !is_outside(command, fmin(y0, y1), fmax(y0, y1));
}

// The lines' room that a lane has taken last, in whole chunks. It is filled as far as `next`.
typedef struct line_room {
  uint32_t start, next, end;
} line_room;

// Replaces room that is full. If many of its lines cannot show, they are dropped, so that fewer
// rows need less memory. Otherwise the lane takes twice as much again, and enters those chunks as
// full.
//
// This is not inlined, and takes no pointer to the sink, since that would put the sink in memory.
OUTLINED line_room make_room(GLOBAL pool_header *header, GLOBAL path_line *lines,
                             GLOBAL uint32_t *chunks, GLOBAL const raster_command *command,
                             uint32_t owner, uint32_t capacity, line_room full, uint32_t least) {
  const uint32_t size = full.end - full.start;
  uint32_t hidden = 0;
  for (uint32_t at = full.start; at < full.end && full.end <= capacity; at++)
    hidden += !line_shows(command, lines[at]);
  if (hidden > size / 4) {
    full.next = full.start;
    for (uint32_t at = full.start; at < full.end; at++)
      if (line_shows(command, lines[at]))
        lines[full.next++] = lines[at];
    return full;
  }
  const uint32_t count = u_max(2 * size, least), start = word_add(&header->batch_lines, count);
  for (uint32_t at = start; at < u_min(start + count, capacity); at += LINE_CHUNK)
    chunks[at / LINE_CHUNK] = chunk_word(owner, LINE_CHUNK);
  const line_room more = {.start = start, .next = start, .end = start + count};
  return more;
}

// While a batch has few pages, each gets a team of several lanes. All of them go through the whole
// page, which costs no more than if one did. They share out the steps of long curves, and all other
// lines are the first lane's.
typedef struct line_sink {
  GLOBAL pool_header *header;
  GLOBAL path_line *lines;
  GLOBAL uint32_t *chunks;
  GLOBAL const raster_command *command;
  uint32_t owner, capacity; // the command's number in the batch, and the size of `lines`
  uint32_t lane, lanes;
  bool muted; // the lines in hand are another lane's
  line_room room;
  uint32_t first_size; // of its room
  bool partial;
} line_sink;

// A lane waits long for an atomic, and its whole warp with it. So it takes room for all that its
// page is likely to need at once.
INLINE void sink_line(line_sink *sink, point from, point to) {
  if (sink->muted)
    return;
  if (sink->room.next == sink->room.end)
    sink->room = make_room(sink->header, sink->lines, sink->chunks, sink->command, sink->owner,
                           sink->capacity, sink->room, sink->first_size);
  const path_line line = {from.x, from.y, to.x, to.y};
  if (sink->room.next < sink->capacity)
    sink->lines[sink->room.next] = line;
  sink->room.next++;
}

INLINE void sink_chain(line_sink *sink, point from, float x, float y, uint32_t count) {
  (void)count;
  sink_line(sink, from, point_of(x, y));
}

INLINE step_range sink_begin_curve(line_sink *sink, uint32_t steps) {
  enum { MIN_STEPS_PER_LANE = 2 };
  const uint32_t each = u_max((steps + sink->lanes - 1) / sink->lanes, MIN_STEPS_PER_LANE);
  const uint32_t first = u_min(sink->lane * each, steps);
  const step_range own = {.first = first + 1, .end = u_min(first + each, steps) + 1};
  sink->muted = false;
  return own;
}

INLINE void sink_end_curve(line_sink *sink) {
  sink->muted = sink->lane > 0;
}

// Corrects the entries of the chunks that the lane has taken and not filled.
INLINE void close_chunks(const line_sink *sink) {
  for (uint32_t at = sink->room.next; at < u_min(sink->room.end, sink->capacity);
       at += LINE_CHUNK - at % LINE_CHUNK)
    sink->chunks[at / LINE_CHUNK] = chunk_word(sink->owner, at % LINE_CHUNK);
}
