// The executor's blocks of the image heap, with reference counts.
//
// The device runs launches in order, so a block can be reused as soon as the last launch that reads
// it has been queued. A reference is dropped while that launch's program is still being written,
// which is why blocks are freed in a separate step after the launch.
#include "filter/execute.h"
#include "stages/filter.h"

// Units of work, about nanoseconds, to prepare one uploaded word: of a program, a noise lattice or
// the weights of a blur.
enum { WORD_WORK = 6 };

static skr_status allocate(skr_filter_executor *executor, size_t words, uint32_t references,
                           uint32_t *offset) {
  SKR_TRY(skr_array_reserve(executor->plan->env, &executor->blocks, 1));
  SKR_TRY(skr_heap_take(executor->plan->source->heap, words, offset));
  executor->blocks.items[executor->blocks.count++] =
      (skr_filter_block){.offset = *offset, .words = words, .references = references};
  return SKR_OK;
}

skr_status skr_filter_allocate_planes(skr_filter_executor *executor, uint32_t width,
                                      uint32_t height, uint32_t count, filter_planes *planes) {
  // The stride is an odd multiple of the alignment. With a power of two, all pixels of a column
  // would compete for the same few sets of the cache.
  const size_t stride =
      (size_t)(((width - 1) / FILTER_ROW_ALIGNMENT + 1) | 1) * FILTER_ROW_ALIGNMENT;
  *planes = (filter_planes){.stride = (uint32_t)stride,
                            .plane_size = (uint32_t)(stride * height),
                            .width = width,
                            .height = height,
                            .count = count};
  return allocate(executor, stride * height * count, /*references=*/1, &planes->offset);
}

skr_status skr_filter_upload(skr_filter_executor *executor, const void *words, size_t count,
                             uint32_t *offset) {
  SKR_TRY(skr_count_filter_work(executor->context, (double)count * WORD_WORK));
  SKR_TRY(allocate(executor, count, /*references=*/0, offset));
  return skr_buffer_write(executor->context->device, executor->heap,
                          (size_t)*offset * sizeof(uint32_t), words, count * sizeof(uint32_t));
}

void skr_filter_add_references(skr_filter_executor *executor, const filter_planes *planes,
                               int64_t count) {
  for (size_t i = 0; planes->count && i < executor->blocks.count; i++)
    if (executor->blocks.items[i].offset == planes->offset)
      executor->blocks.items[i].references += (uint32_t)count;
}

void skr_filter_free_unreferenced(skr_filter_executor *executor) {
  for (size_t i = executor->blocks.count; i-- > 0;) {
    skr_filter_block *block = &executor->blocks.items[i];
    if (!block->references) {
      skr_heap_give_back(executor->plan->source->heap, block->offset, block->words);
      *block = executor->blocks.items[--executor->blocks.count];
    }
  }
}

void skr_filter_free_all(skr_filter_executor *executor) {
  for (size_t i = 0; i < executor->blocks.count; i++)
    executor->blocks.items[i].references = 0;
  skr_filter_free_unreferenced(executor);
  skr_free(executor->blocks.items);
}
