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

OUTLINED uint32_t take_more(GLOBAL pool_header *header, GLOBAL uint32_t *chunks, uint32_t owner,
                            uint32_t start, uint32_t end, uint32_t room) {
  close_chunks(chunks, owner, start, end, u_min(end, room));
  return word_add(&header->batch_lines, 2 * (end - start));
}

OUTLINED uint32_t take_shared(GLOBAL pool_header *header, GLOBAL uint32_t *chunks, uint32_t owner,
                              uint32_t room) {
  const uint32_t at = word_add(&header->batch_lines, LINE_CHUNK);
  if (at < room)
    chunks[at / LINE_CHUNK] = owner * (2 * LINE_CHUNK) + SHARED_LINE;
  return at;
}

// Drops a line that lies above, below or to the right of the box. One on the left still winds.
INLINE void sink_line(line_sink *sink, point from, point to) {
  const flat_line line = {to_units(sink->a, sink->c, from.x, from.y) + sink->x,
                          to_units(sink->b, sink->d, from.x, from.y) + sink->y,
                          to_units(sink->a, sink->c, to.x, to.y) + sink->x,
                          to_units(sink->b, sink->d, to.x, to.y) + sink->y};
  if ((line.y0 & line.y1) < 0 || i_min(line.y0, line.y1) >= sink->bottom ||
      i_min(line.x0, line.x1) >= sink->right)
    return;
  uint32_t at = 0;
  if (f_max(line_width(line), line_height(line)) > LONG_LINE_UNITS) {
    at = take_shared(sink->header, sink->chunks, sink->owner, sink->room);
  } else {
    if (sink->next == sink->end) {
      sink->next =
          take_more(sink->header, sink->chunks, sink->owner, sink->start, sink->end, sink->room);
      sink->end = sink->next + 2 * (sink->end - sink->start);
      sink->start = sink->next;
    }
    at = sink->next++;
  }
  if (at < sink->room)
    sink->lines[at] = line;
}

INLINE void sink_chain(line_sink *sink, point from, float x, float y, uint32_t count) {
  (void)count;
  sink_line(sink, from, point_of(x, y));
}
