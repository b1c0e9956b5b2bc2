// The blocks of the heap that a run holds. Each goes back as soon as the last launch that reads it
// has been queued.
#include "filter/run.h"
#include "stages/filter.h"

// Units of work, about nanoseconds, to make one word of a program, a noise lattice or weights.
enum { WORD_WORK = 6 };

static skr_status take(skr_fe_run *run, size_t words, uint32_t references, uint32_t *offset) {
  SKR_TRY(skr_array_reserve(run->plan->env, &run->blocks, 1));
  SKR_TRY(skr_heap_take(run->plan->source->heap, words, offset));
  run->blocks.items[run->blocks.count++] =
      (skr_fe_block){.offset = *offset, .words = words, .references = references};
  return SKR_OK;
}

skr_status skr_fe_take_planes(skr_fe_run *run, uint32_t width, uint32_t height, uint32_t count,
                              filter_planes *planes) {
  // An odd number of runs to a row spreads a column over the sets of a cache.
  const size_t stride =
      (size_t)(((width - 1) / FILTER_ROW_ALIGNMENT + 1) | 1) * FILTER_ROW_ALIGNMENT;
  *planes = (filter_planes){0, (uint32_t)stride, (uint32_t)(stride * height), width, height, count};
  return take(run, stride * height * count, /*references=*/1, &planes->offset);
}

skr_status skr_fe_upload(skr_fe_run *run, const void *words, size_t count, uint32_t *offset) {
  SKR_TRY(skr_count_filter_work(run->context, (double)count * WORD_WORK));
  SKR_TRY(take(run, count, /*references=*/0, offset));
  return skr_buffer_write(run->context->device, run->heap, (size_t)*offset * 4, words, count * 4);
}

void skr_fe_add_references(skr_fe_run *run, const filter_planes *planes, int64_t count) {
  for (size_t i = 0; planes->count && i < run->blocks.count; i++)
    if (run->blocks.items[i].offset == planes->offset)
      run->blocks.items[i].references += (uint32_t)count;
}

void skr_fe_sweep(skr_fe_run *run) {
  for (size_t i = run->blocks.count; i-- > 0;) {
    skr_fe_block *block = &run->blocks.items[i];
    if (!block->references) {
      skr_heap_give_back(run->plan->source->heap, block->offset, block->words);
      *block = run->blocks.items[--run->blocks.count];
    }
  }
}

void skr_fe_give_back_all(skr_fe_run *run) {
  for (size_t i = 0; i < run->blocks.count; i++)
    run->blocks.items[i].references = 0;
  skr_fe_sweep(run);
  skr_free(run->blocks.items);
}
