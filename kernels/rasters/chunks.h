// Where a GPU's lanes put the lines that they flatten: in chunks, each of one command.
//
// A table has a word for each chunk, with its command and its number of lines. So the later
// launches can give each line a lane, and need no search for its command.
#pragma once

#include "kernels/formats/pool.h"
#include "kernels/rasters/curve.h"
#include "kernels/rasters/units.h"

// In place of a chunk's number of lines: it has one long line, of which each lane cuts a part.
enum { SHARED_LINE = 2 * LINE_CHUNK - 1, LONG_LINE_UNITS = 24 * TILE_UNITS };

INLINE float line_width(flat_line line) {
  return f_abs((float)(line.x1 - line.x0));
}

INLINE float line_height(flat_line line) {
  return f_abs((float)(line.y1 - line.y0));
}

// A lane waits long for an atomic, and its whole warp with it. So it takes room for all that its
// page is likely to need at once, and twice as much whenever that runs out.
typedef struct line_sink {
  GLOBAL pool_header *header;
  GLOBAL flat_line *lines;
  GLOBAL uint32_t *chunks;
  uint32_t owner, room;
  uint32_t start, next, end; // of the room that it has taken last
  float a, b, c, d;
  int32_t x, y, bottom, right;
  bool partial;
} line_sink;

// Enters the chunks from `start` to `end` in the table. Their lines end at `used`.
INLINE void close_chunks(GLOBAL uint32_t *chunks, uint32_t owner, uint32_t start, uint32_t used,
                         uint32_t end) {
  for (uint32_t at = start; at < end; at += LINE_CHUNK)
    chunks[at / LINE_CHUNK] =
        owner * (2 * LINE_CHUNK) + (uint32_t)i_clamp((int32_t)(used - at), 0, LINE_CHUNK);
}

// The rare cases of sink_line(): a long line, and one for which the room in hand has no place.
// Returns the start of the new room, if it has taken any. This is not inlined, and takes no pointer
// to the sink, since that would put the sink in memory.
OUTLINED uint32_t store_elsewhere(GLOBAL pool_header *header, GLOBAL flat_line *lines,
                                  GLOBAL uint32_t *chunks, uint32_t owner, uint32_t room,
                                  uint32_t start, uint32_t end, bool is_long, flat_line line) {
  if (!is_long)
    close_chunks(chunks, owner, start, end, u_min(end, room));
  const uint32_t at = word_add(&header->batch_lines, is_long ? LINE_CHUNK : 2 * (end - start));
  if (at < room && is_long)
    chunks[at / LINE_CHUNK] = owner * (2 * LINE_CHUNK) + SHARED_LINE;
  if (at < room)
    lines[at] = line;
  return at;
}

// Drops a line that lies above, below or to the right of the box. One on the left still winds.
INLINE void sink_line(line_sink *sink, point from, point to) {
  const flat_line line = {to_units(sink->a, sink->c, from.x, from.y) + sink->x,
                          to_units(sink->b, sink->d, from.x, from.y) + sink->y,
                          to_units(sink->a, sink->c, to.x, to.y) + sink->x,
                          to_units(sink->b, sink->d, to.x, to.y) + sink->y};
  const bool shows = ((line.y0 & line.y1) >= 0) & (i_min(line.y0, line.y1) < sink->bottom) &
                     (i_min(line.x0, line.x1) < sink->right);
  const bool is_long = f_max(line_width(line), line_height(line)) > LONG_LINE_UNITS;
  if (shows & (is_long | (sink->next == sink->end))) {
    const uint32_t at = store_elsewhere(sink->header, sink->lines, sink->chunks, sink->owner,
                                        sink->room, sink->start, sink->end, is_long, line);
    sink->end = is_long ? sink->end : at + 2 * (sink->end - sink->start);
    sink->start = is_long ? sink->start : at;
    sink->next = is_long ? sink->next : at + 1;
    return;
  }
  if (shows & (sink->next < sink->room))
    sink->lines[sink->next] = line;
  sink->next += shows;
}

INLINE void sink_chain(line_sink *sink, point from, float x, float y, uint32_t count) {
  (void)count;
  sink_line(sink, from, point_of(x, y));
}
