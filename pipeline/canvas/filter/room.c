// Room in the heap. The device runs commands in order, so room can be used again as soon as the
// last launch that reads it has been queued.
#include "canvas/filter/run.h"

// Words on either side of what a room holds, for vectors that are loaded across its ends.
enum { MARGIN = 16 };

static skr_status take(skr_fe_run *run, size_t words, int state, uint32_t *offset) {
  skr_fe_room *best = NULL;
  for (size_t i = 0; i < run->rooms.count; i++) {
    skr_fe_room *room = &run->rooms.items[i];
    if (room->state == SKR_ROOM_FREE && room->words >= words &&
        (!best || room->words < best->words))
      best = room;
  }
  // A program must not tie up the room of an image.
  if (!best || best->words / 16 > words + 4096) {
    // With some to spare, since the next image is often slightly larger.
    skr_fe_room room = {.words = words + words / 16};
    SKR_TRY(skr_frame_words(run->plan->frame, room.words + 2 * (size_t)MARGIN, &room.offset));
    room.offset += MARGIN;
    SKR_TRY(skr_array_push(run->plan->env, &run->rooms, room));
    best = &run->rooms.items[run->rooms.count - 1];
  }
  best->state = state;
  *offset = best->offset;
  return SKR_OK;
}

skr_status skr_fe_take_planes(skr_fe_run *run, uint32_t width, uint32_t height, uint32_t count,
                              filter_planes *planes) {
  // An odd number of runs to a row spreads a column over the sets of a cache.
  const size_t stride =
      (size_t)(((width - 1) / FILTER_ROW_ALIGNMENT + 1) | 1) * FILTER_ROW_ALIGNMENT;
  *planes = (filter_planes){0, (uint32_t)stride, (uint32_t)(stride * height), width, height, count};
  return take(run, stride * height * count, SKR_ROOM_TAKEN, &planes->offset);
}

skr_status skr_fe_upload(skr_fe_run *run, const void *words, size_t count, uint32_t *offset) {
  SKR_TRY(take(run, count, SKR_ROOM_READ, offset));
  return skr_buffer_write(run->context->device, run->heap, (size_t)*offset * 4, words, count * 4);
}

void skr_fe_retire(skr_fe_run *run, const filter_planes *planes) {
  for (size_t i = 0; planes->count && i < run->rooms.count; i++)
    if (run->rooms.items[i].offset == planes->offset)
      run->rooms.items[i].state = SKR_ROOM_READ;
}

void skr_fe_sweep(skr_fe_run *run) {
  for (size_t i = 0; i < run->rooms.count; i++)
    if (run->rooms.items[i].state == SKR_ROOM_READ)
      run->rooms.items[i].state = SKR_ROOM_FREE;
}
