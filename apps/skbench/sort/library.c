// HotSort as the renderer runs it, on the context's device.
#include "contenders.h"
#include "stages/sort.h"

static skr_status time_sort(skr_context *context, const sort_work *work, skr_buffer *keys,
                            skr_buffer *segments, double *ms) {
  skr_device *device = context->device;
  SKR_TRY(skr_buffer_reserve(device, keys, sort_work_bytes(work)));
  SKR_TRY(skr_buffer_lend(device, segments, work->segments, (size_t)work->segment_count * 8));
  for (int round = 0; round < 2; round++) {
    SKR_TRY(skr_buffer_write(device, keys, 0, work->keys, sort_work_bytes(work)));
    SKR_TRY(skr_device_wait(device));
    const double start = skr_now_ms();
    SKR_TRY(work->segments
                ? skr_sort_segments_on_device(context, keys, work->key_bits, segments,
                                              work->segment_count)
                : skr_sort_range_on_device(context, keys, work->key_bits, 0, work->count));
    SKR_TRY(skr_device_wait(device));
    *ms = skr_now_ms() - start;
  }
  return SKR_OK;
}

const char *sort_with_library(void *context, const sort_work *work, void *sorted, double *ms) {
  skr_device *device = ((skr_context *)context)->device;
  skr_buffer keys = {0}, segments = {0};
  skr_status status = time_sort(context, work, &keys, &segments, ms);
  if (status == SKR_OK)
    status = skr_buffer_read(device, &keys, 0, sorted, sort_work_bytes(work));
  skr_buffer_free(device, &keys);
  skr_buffer_free(device, &segments);
  return status == SKR_OK ? NULL : skr_context_message(context);
}
