// Flattens a page for each team of lanes: the first launch of the rasters stage, in the GPU shape.
#pragma once

#include "kernels/rasters/chunks.h"
#include "kernels/search.h"

#include "kernels/rasters/dash.h"
#include "kernels/rasters/fill.h"

// How many of a verb's points are places, and not weights or directions.
INLINE uint32_t verb_places(uint32_t verb) {
  return verb == VERB_CUBIC ? 3 : verb == VERB_QUAD || verb == VERB_CONIC ? 2 : verb < VERB_PAUSE;
}

// What a look along a page tells.
typedef struct page_summary {
  uint32_t lines; // a guess, in whole chunks
  bool hidden;    // all that it can draw lies above or below the command's box
} page_summary;

INLINE page_summary summarize_page(GLOBAL const path_page *page,
                                   GLOBAL const raster_command *command) {
  const bool stroked = command->flags & RASTER_STROKE;
  uint32_t lines = 0;
  float top = INFINITY, bottom = -INFINITY;
  GLOBAL const point *next = page->points;
  for (GLOBAL const uint8_t *verb = page->verbs; *verb != VERB_STOP; verb++) {
    lines += *verb >= VERB_QUAD && *verb <= VERB_CUBIC ? 4 : 1;
    // This skips a conic's weight, or a direction.
    next += *verb == VERB_CONIC || *verb == VERB_RESUME || *verb == VERB_DOT;
    for (uint32_t places = verb_places(*verb); places > 0; places--, next++) {
      top = fmin(top, height_of(command, next->x, next->y));
      bottom = fmax(bottom, height_of(command, next->x, next->y));
    }
  }
  // No cap reaches further than 1.5 radii, nor any join that much further than its limit.
  const float pen = stroked ? command->radius * (command->miter_limit + 1.5f) : 0;
  const float reach = pen * (f_abs(command->b) + f_abs(command->d));
  const page_summary summary = {.lines = (stroked ? 4 * lines : lines) / LINE_CHUNK * LINE_CHUNK +
                                         LINE_CHUNK,
                                .hidden = is_outside(command, top - reach, bottom + reach)};
  return summary;
}

// Does the pages of either the dashed commands or the others. `dashed` is a constant.
//
// Lanes that go different ways take turns, so with few pages a warp gets only one, or a few.
INLINE void flatten_pages(rasters_params params, GLOBAL pool_header *header,
                          GLOBAL const uint32_t *pool, GLOBAL const uint32_t *paths,
                          GLOBAL const raster_command *commands, GLOBAL const uint32_t *dashes,
                          GLOBAL const raster_start *starts, GLOBAL path_line *lines,
                          GLOBAL uint32_t *chunks, bool dashed) {
  FOR_EACH_TASK(lane, params.pages * params.grain) {
    const uint32_t task = lane / params.grain;
    const uint32_t owner = owner_of(&starts->page, START_WORDS, params.count, task);
    GLOBAL const raster_command *command = commands + params.first + owner;
    if ((command->dashes != 0) != dashed)
      continue;
    const uint32_t address = chain_advance(header, params.block_shift, paths[command->path],
                                           (task - starts[owner].page) * PAGE_WORDS);
    GLOBAL const path_page *page = (GLOBAL const path_page *)(pool + address);
    const page_summary summary = summarize_page(page, command);
    if (summary.hidden)
      continue;
    const bool leads = lane % params.grain == 0;
    line_sink sink = {.header = header,
                      .lines = lines,
                      .chunks = chunks,
                      .owner = owner,
                      .command = command,
                      .capacity = params.line_room,
                      .lane = lane % params.grain,
                      .lanes = params.grain,
                      .muted = !leads,
                      .first_size = leads ? summary.lines : LINE_CHUNK};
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
    close_chunks(&sink);
  }
}
