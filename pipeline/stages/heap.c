// A first-fit allocator over one buffer, with a sorted list of its gaps.
#include "stages/heap.h"

#include <string.h>

// A cache line, in words: the alignment of blocks, and the room between them.
enum { LINE = 16 };

typedef struct skr_heap_gap {
  size_t offset, words;
} gap;

void skr_heap_free(skr_heap *heap) {
  skr_buffer_free(heap->device, &heap->buffer);
  skr_free(heap->gaps.items);
  *heap = (skr_heap){.device = heap->device};
}

// What a block takes: its words, and the line before them.
static size_t padded(size_t words) {
  return (words + LINE - 1) / LINE * LINE + LINE;
}

// An OpenCL buffer is copied as it grows. On a CPU, where memory that is never touched costs
// nothing, a large heap therefore takes its whole budget at once, if the memory limit leaves room
// for that.
static skr_status grow(skr_heap *heap, size_t bytes) {
  enum { LARGE_HEAP_BYTES = 128 << 20 };
  const skr_device *device = heap->device;
  const uint64_t limit = device->env->limits[SKR_LIMIT_MEMORY];
  const size_t whole = (heap->budget + LINE) * sizeof(uint32_t);
  const bool takes_all =
      bytes > LARGE_HEAP_BYTES && skr_device_cpu_shaped(device) && whole < limit / 2;
  const size_t roomy = takes_all ? whole : bytes + SKR_MIN(bytes / 2, limit / 16);
  return skr_buffer_grow(heap->device, &heap->buffer,
                         SKR_MAX(bytes, SKR_MIN(roomy, device->largest_buffer)));
}

static void remove_gap(skr_heap *heap, size_t index) {
  gap *gaps = heap->gaps.items;
  memmove(gaps + index, gaps + index + 1, (--heap->gaps.count - index) * sizeof *gaps);
}

static skr_status take_from_top(skr_heap *heap, size_t words, size_t *start) {
  if (words > heap->budget || heap->top + words > heap->budget) {
    skr_env *env = heap->device->env;
    skr_env_report(env, SKR_ERROR_MEMORY, "filters, patterns and images need over %zu MiB at once",
                   heap->budget >> 18);
    if (heap->budget < INT32_MAX) // else no higher limit would help
      env->passed_limit = SKR_LIMIT_MEMORY;
    return SKR_ERROR_MEMORY;
  }
  const size_t bytes = (heap->top + words + LINE) * sizeof(uint32_t);
  if (bytes > heap->buffer.size)
    SKR_TRY(grow(heap, bytes));
  *start = heap->top;
  heap->top += words;
  return SKR_OK;
}

skr_status skr_heap_take(skr_heap *heap, size_t words, uint32_t *offset) {
  // Each block can leave one gap, and giving it back must not fail.
  SKR_TRY(
      skr_array_reserve(heap->device->env, &heap->gaps, heap->block_count + 1 - heap->gaps.count));
  words = padded(words);
  gap *gaps = heap->gaps.items;
  size_t index = 0, start = 0;
  while (index < heap->gaps.count && gaps[index].words < words)
    index++;
  if (index == heap->gaps.count) {
    SKR_TRY(take_from_top(heap, words, &start));
  } else {
    start = gaps[index].offset;
    gaps[index] = (gap){.offset = start + words, .words = gaps[index].words - words};
    if (!gaps[index].words)
      remove_gap(heap, index);
  }
  heap->block_count++;
  *offset = (uint32_t)(start + LINE);
  return SKR_OK;
}

// The freed stretch swallows the gaps on either side, and becomes a gap unless it reaches the top.
void skr_heap_give_back(skr_heap *heap, uint32_t offset, size_t words) {
  gap freed = {.offset = offset - LINE, .words = padded(words)};
  gap *gaps = heap->gaps.items;
  size_t index = heap->gaps.count;
  while (index && gaps[index - 1].offset > freed.offset)
    index--;
  if (index < heap->gaps.count && gaps[index].offset == freed.offset + freed.words) {
    freed.words += gaps[index].words;
    remove_gap(heap, index);
  }
  if (index && gaps[index - 1].offset + gaps[index - 1].words == freed.offset) {
    index--;
    freed = (gap){.offset = gaps[index].offset, .words = gaps[index].words + freed.words};
    remove_gap(heap, index);
  }
  heap->block_count--;
  if (freed.offset + freed.words == heap->top) {
    heap->top = freed.offset;
    return;
  }
  memmove(gaps + index + 1, gaps + index, (heap->gaps.count++ - index) * sizeof *gaps);
  gaps[index] = freed;
}

skr_status skr_heap_take_image(skr_heap *heap, uint32_t width, uint32_t height,
                               device_image *image) {
  *image = (device_image){.stride = (width + LINE - 1) / LINE * LINE,
                          .width = width,
                          .height = height,
                          .format = PIXELS_RGBA8};
  return skr_heap_take(heap, skr_image_words(*image), &image->offset);
}
