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

// A guess at the lines of a page, in whole chunks. It is 0 if all that the page can draw lies above
// or below the command's box, so that fewer rows need less room.
INLINE uint32_t likely_lines(GLOBAL const path_page *page, GLOBAL const raster_command *command) {
  const bool stroked = command->flags & RASTER_STROKE;
  uint32_t lines = 0;
  float top = INFINITY, bottom = -INFINITY;
  GLOBAL const point *next = page->points;
  for (GLOBAL const uint8_t *verb = page->verbs; *verb != VERB_STOP; verb++) {
    lines += *verb >= VERB_QUAD && *verb <= VERB_CUBIC ? 4 : 1;
    next += *verb == VERB_CONIC || *verb == VERB_RESUME || *verb == VERB_DOT; // which is no place
    for (uint32_t places = verb_places(*verb); places > 0; places--, next++) {
      const float y = command->b * next->x + command->d * next->y;
      top = fmin(top, y);
      bottom = fmax(bottom, y);
    }
  }
  // No cap reaches further than 1.5 radii, nor any join that much further than its limit.
  const float pen = stroked ? command->radius * (command->miter_limit + 1.5f) : 0;
  const float reach = pen * (f_abs(command->b) + f_abs(command->d)) + PIXEL_UNITS;
  if (bottom + reach < (float)(command->box.y0 * TILE_UNITS - command->y) ||
      top - reach > (float)(command->box.y1 * TILE_UNITS - command->y))
    return 0;
  return (stroked ? 4 * lines : lines) / LINE_CHUNK * LINE_CHUNK + LINE_CHUNK;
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
    const uint32_t likely = likely_lines(page, command);
    if (!likely)
      continue;
    const bool leads = lane % params.grain == 0;
    line_sink sink = {.header = header,
                      .lines = lines,
                      .chunks = chunks,
                      .owner = owner,
                      .room = params.line_room,
                      .lane = lane % params.grain,
                      .lanes = params.grain,
                      .muted = !leads,
                      .portion = leads ? likely : LINE_CHUNK};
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
