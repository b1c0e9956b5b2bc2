// What a context keeps for drawing pictures: their paths in the pool, and the image heap.
#include "canvas/pass.h"

enum { HEAP_ALIGNMENT = 16, HEAP_SPARE = 16 }; // in words

// Nested filters let a small document ask for any amount. A memory limit takes the place of this.
static const size_t MOST_HEAP_BYTES = (size_t)1280 << 20;

static void evict(skr_frame *frame, size_t index) {
  const skr_residence gone = frame->residences.items[index];
  frame->residences.items[index] = frame->residences.items[--frame->residences.count];
  for (size_t i = gone.picture->paths.count; i-- > 0;)
    skr_handles_release(&frame->stages->paths, &frame->stages->pool, gone.paths[i].slot);
  skr_free(gone.paths);
  atomic_fetch_sub(&gone.picture->residences, 1);
  skr_picture_release(gone.picture);
}

void skr_frame_trim(skr_frame *frame) {
  skr_buffer_free(frame->stages->device, &frame->heap);
  skr_buffer_free(frame->stages->device, &frame->band);
  skr_placement_free(frame->stages, &frame->placement);
  skr_stages_trim(frame->stages);
  skr_imports_free(&frame->imports);
  skr_pass_free(frame->first_pass);
  frame->first_pass = NULL;
  skr_free(frame->made_shaders);
  frame->made_shaders = NULL;
}

static void destroy_frame(skr_context *context, void *state) {
  (void)context;
  skr_frame *frame = state;
  while (frame->residences.count)
    evict(frame, 0);
  skr_frame_trim(frame);
  skr_path_builder_destroy(frame->builder);
  skr_free(frame->residences.items);
}

skr_status skr_frame_of(skr_context *context, skr_frame **frame) {
  skr_stages *stages = NULL;
  void *state = NULL;
  SKR_TRY(skr_stages_of(context, &stages));
  SKR_TRY(skr_context_attach(context, SKR_ATTACHED_CANVAS, sizeof **frame, destroy_frame, &state));
  *frame = state;
  (*frame)->context = context;
  (*frame)->env = &context->env;
  (*frame)->stages = stages;
  return (*frame)->builder ? SKR_OK : skr_path_builder_create(context, &(*frame)->builder);
}

static skr_status move_in(skr_frame *frame, const skr_picture *picture) {
  const size_t count = picture->paths.count;
  SKR_TRY(skr_array_reserve(frame->env, &frame->residences, 1));
  skr_resident_path *paths = skr_alloc(frame->env, count, sizeof *paths);
  uint32_t *slots = paths ? skr_alloc(frame->env, count, sizeof *slots) : NULL;
  const skr_status status =
      slots ? skr_upload_paths(frame->stages, picture->paths.items, count, slots)
            : skr_memory_failure(frame->env);
  if (status == SKR_OK) {
    for (size_t i = 0; i < count; i++)
      paths[i] = (skr_resident_path){slots[i], picture->paths.items[i]->page_count};
    skr_picture *held = skr_picture_retain(picture);
    atomic_fetch_add(&held->residences, 1);
    frame->residences.items[frame->residences.count++] = (skr_residence){held, paths};
    frame->paths = paths;
  } else {
    skr_free(paths);
  }
  skr_free(slots);
  return status;
}

skr_status skr_frame_take(skr_frame *frame, const skr_picture *picture) {
  frame->picture = picture;
  frame->paths = NULL;
  for (size_t i = frame->residences.count; i-- > 0;) {
    const skr_residence *residence = &frame->residences.items[i];
    if (residence->picture == picture)
      frame->paths = residence->paths;
    else if (atomic_load(&residence->picture->references) <=
             atomic_load(&residence->picture->residences))
      evict(frame, i); // only contexts still hold it
  }
  return frame->paths ? SKR_OK : move_in(frame, picture);
}

skr_status skr_frame_begin(skr_frame *frame, skr_antialias antialias, size_t heap_budget) {
  frame->antialias = antialias;
  frame->pass = NULL;
  skr_imports_reset(&frame->imports);
  frame->heap_top = frame->dashes = frame->nodes = frame->depth = 0;
  if (frame->env->limits[SKR_LIMIT_MEMORY] == UINT64_MAX)
    heap_budget = SKR_MIN(heap_budget, MOST_HEAP_BYTES);
  frame->heap_budget = SKR_MIN(heap_budget / sizeof(uint32_t), INT32_MAX);
  const skr_dash_tables *tables = &frame->picture->dash_tables;
  SKR_TRY(skr_buffer_lend(frame->stages->device, &frame->stages->dashes, tables->items,
                          tables->count * sizeof(uint32_t)));
  return skr_stages_begin(frame->stages);
}

skr_context *skr_frame_context(const skr_frame *frame) {
  return frame->context;
}

const skr_buffer *skr_frame_heap(const skr_frame *frame) {
  return &frame->heap;
}

// An OpenCL buffer is copied as it grows. On a CPU, where room that is not used costs nothing, a
// large heap therefore takes its whole budget at once.
static size_t heap_size_for(const skr_frame *frame, size_t bytes) {
  enum { LARGE_HEAP = 128 << 20 };
  const skr_device *device = frame->stages->device;
  const bool takes_all = bytes > LARGE_HEAP && skr_device_cpu_shaped(device) &&
                         frame->env->limits[SKR_LIMIT_MEMORY] == UINT64_MAX;
  const size_t roomy = takes_all ? (frame->heap_budget + HEAP_SPARE) * sizeof(uint32_t)
                                 : bytes + skr_modest_size(frame->stages, bytes / 2);
  return SKR_MAX(bytes, SKR_MIN(roomy, device->largest_buffer));
}

skr_status skr_frame_words(skr_frame *frame, size_t count, uint32_t *offset) {
  const size_t start = (frame->heap_top + HEAP_ALIGNMENT - 1) / HEAP_ALIGNMENT * HEAP_ALIGNMENT;
  if (count > frame->heap_budget || start + count > frame->heap_budget)
    return skr_fail(frame->env, SKR_ERROR_MEMORY,
                    "filters, patterns and images need over %zu MiB at once%s",
                    frame->heap_budget >> 18,
                    frame->heap_budget < INT32_MAX ? " (--max-memory raises it)" : "");
  const size_t bytes = (start + count + HEAP_SPARE) * sizeof(uint32_t);
  if (bytes > frame->heap.size)
    SKR_TRY(skr_buffer_grow(frame->stages->device, &frame->heap, heap_size_for(frame, bytes)));
  *offset = (uint32_t)start;
  frame->heap_top = start + count + HEAP_SPARE;
  return SKR_OK;
}

skr_status skr_frame_image(skr_frame *frame, uint32_t width, uint32_t height, uint32_t format,
                           device_image *image) {
  const size_t stride =
      ((size_t)width * pixel_words(format) + HEAP_ALIGNMENT - 1) / HEAP_ALIGNMENT * HEAP_ALIGNMENT;
  *image = (device_image){0, (uint32_t)stride, width, height, format};
  return skr_frame_words(frame, stride * height, &image->offset);
}

size_t skr_frame_mark(const skr_frame *frame) {
  return frame->heap_top;
}

void skr_frame_rewind(skr_frame *frame, size_t mark) {
  frame->heap_top = mark;
}

skr_status skr_frame_fragment(skr_frame *frame, skr_fragment fragment, skr_content *content) {
  SKR_TRY(skr_check_fragment(frame->env, frame->picture, fragment));
  const skr_node *node = &frame->picture->nodes.items[fragment - 1];
  *content = (skr_content){fragment, node->group.end, SKR_IDENTITY, skr_node_bounds(node), false};
  return SKR_OK;
}
