// Flattens a page for each lane: the first launch of the rasters stage, in the GPU shape.
#pragma once

#include "kernels/rasters/chunks.h"
#include "kernels/search.h"

#include "kernels/rasters/dash.h"
#include "kernels/rasters/fill.h"

enum { START_WORDS = sizeof(raster_start) / sizeof(uint32_t) };

// A guess at the lines of a page, in whole chunks.
INLINE uint32_t likely_lines(GLOBAL const path_page *page, bool stroked) {
  uint32_t lines = 0;
  for (GLOBAL const uint8_t *verb = page->verbs; *verb != VERB_STOP; verb++)
    lines += *verb >= VERB_QUAD && *verb <= VERB_CUBIC ? 4 : 1;
  return (stroked ? 4 * lines : lines) / LINE_CHUNK * LINE_CHUNK + LINE_CHUNK;
}

// Does the pages of either the dashed commands or the others. `dashed` is a constant.
//
// Lanes that go different ways take turns, so with few pages only some lanes of a warp get one.
INLINE void flatten_pages(rasters_params params, GLOBAL pool_header *header,
                          GLOBAL const uint32_t *pool, GLOBAL const uint32_t *paths,
                          GLOBAL const raster_command *commands, GLOBAL const uint32_t *dashes,
                          GLOBAL const raster_start *starts, GLOBAL flat_line *lines,
                          GLOBAL uint32_t *chunks, bool dashed) {
  FOR_EACH_TASK(lane, params.pages * params.grain) {
    if (lane % params.grain)
      continue;
    const uint32_t task = lane / params.grain;
    const uint32_t owner = owner_of(&starts->page, START_WORDS, params.count, task);
    GLOBAL const raster_command *command = commands + params.first + owner;
    if ((command->dashes != 0) != dashed)
      continue;
    const tile_box box = command->box;
    line_sink sink = {.header = header,
                      .lines = lines,
                      .chunks = chunks,
                      .owner = owner,
                      .room = params.line_room,
                      .a = command->a,
                      .b = command->b,
                      .c = command->c,
                      .d = command->d,
                      .x = origin_in_box(command->x, box.x0),
                      .y = origin_in_box(command->y, box.y0),
                      .bottom = (box.y1 - box.y0) * TILE_UNITS,
                      .right = (box.x1 - box.x0) * TILE_UNITS};
    const uint32_t address = chain_advance(header, params.block_shift, paths[command->path],
                                           (task - starts[owner].page) * PAGE_WORDS);
    GLOBAL const path_page *page = (GLOBAL const path_page *)(pool + address);
    const uint32_t likely = likely_lines(page, command->flags & RASTER_STROKE);
    sink.start = sink.next = word_add(&header->batch_lines, likely);
    sink.end = sink.start + likely;
    if (dashed || command->flags & RASTER_STROKE) {
      stroker s = stroker_of(command);
      if (dashed)
        dash_page(&sink, &s, page, dashes + command->dashes - 1, task - starts[owner].page,
                  command->page_count);
      else
        stroke_page(&sink, &s, command, page);
    } else {
      fill_page(&sink, command, page);
    }
    close_chunks(chunks, owner, sink.start, sink.next, u_min(sink.end, sink.room));
  }
}
