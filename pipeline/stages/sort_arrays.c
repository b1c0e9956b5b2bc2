// The public sort calls: they check their arguments, and move the keys to the device and back.
#include <skrender/sort.h>

#include "kernels/sort/plan.h"
#include "stages/sort.h"

// Buffers up to this size are kept for the next call, which then allocates nothing.
enum { KEPT_BYTES = 16 << 20 };
// A rough cost, by which "auto" tells whether starting a GPU would pay.
static const double NATIVE_MS_PER_KEY = 1e-5;

typedef struct sort_buffers {
  skr_buffer keys, segments;
} sort_buffers;

static void free_buffers(skr_context *context, void *state) {
  sort_buffers *buffers = state;
  skr_buffer_free(context->device, &buffers->keys);
  skr_buffer_free(context->device, &buffers->segments);
}

static skr_status check_arguments(skr_env *env, bool arrays_given, size_t count,
                                  const skr_sort_segments *segments) {
  if (count > SORT_MAX_KEYS || (segments && segments->count > SORT_MAX_KEYS))
    return skr_fail(env, SKR_ERROR_ARGUMENT, "a sort takes at most %u keys, and as many segments",
                    SORT_MAX_KEYS);
  if (count && !arrays_given)
    return skr_fail(env, SKR_ERROR_ARGUMENT, "an array to sort from or into is NULL");
  if (!segments || !segments->count)
    return SKR_OK;
  const uint32_t *offsets = segments->offsets;
  if (!offsets)
    return skr_fail(env, SKR_ERROR_ARGUMENT, "the segments' offsets are NULL");
  for (size_t i = 0; i < segments->count; i++)
    if (offsets[i] > offsets[i + 1] || offsets[i + 1] > count)
      return skr_fail(env, SKR_ERROR_ARGUMENT, "segment %zu is from %u to %u, in %zu keys", i,
                      offsets[i], offsets[i + 1], count);
  return SKR_OK;
}

// One group sorts a whole segment, while the others may stand idle. So a segment that has over a
// 32nd of the keys, and several chunks, is left out of the table and sorted by the whole device.
static skr_status queue_segments(skr_context *context, sort_buffers *buffers, uint32_t key_bits,
                                 size_t count, const skr_sort_segments *segments) {
  const sort_geometry geometry = skr_config_sort_geometry(&context->device->config, key_bits);
  const size_t longest = SKR_MAX(count / 32, (size_t)4 * sort_chunk_keys(&geometry));
  uint32_t(*table)[2] = skr_alloc(&context->env, segments->count, sizeof *table);
  if (!table)
    return skr_memory_failure(&context->env);
  skr_status status = SKR_OK;
  uint32_t listed = 0;
  for (size_t i = 0; i < segments->count && status == SKR_OK; i++) {
    const uint32_t first = segments->offsets[i], length = segments->offsets[i + 1] - first;
    table[listed][0] = first;
    table[listed][1] = length;
    if (length > longest)
      status = skr_sort_range_on_device(context, &buffers->keys, key_bits, first, length);
    else
      listed += length > 1;
  }
  if (status == SKR_OK)
    status = skr_buffer_lend(context->device, &buffers->segments, table, listed * sizeof *table);
  if (status == SKR_OK)
    status =
        skr_sort_segments_on_device(context, &buffers->keys, key_bits, &buffers->segments, listed);
  skr_free(table);
  return status;
}

// Leaves the sorted keys in `(*buffers)->keys`.
static skr_status sort_on_device(skr_context *context, uint32_t key_bits, const void *keys,
                                 size_t count, const skr_sort_segments *segments,
                                 sort_buffers **buffers) {
  void *state = NULL;
  const skr_status attached =
      skr_context_attach(context, SKR_ATTACHED_SORT, sizeof **buffers, free_buffers, &state);
  *buffers = state;
  SKR_TRY(attached);
  skr_buffer *on_device = &(*buffers)->keys;
  const size_t size = count * (key_bits / 8);
  SKR_TRY(skr_buffer_reserve(context->device, on_device, size));
  SKR_TRY(skr_buffer_write(context->device, on_device, 0, keys, size));
  if (!segments)
    SKR_TRY(skr_sort_range_on_device(context, on_device, key_bits, 0, (uint32_t)count));
  else if (segments->count)
    SKR_TRY(queue_segments(context, *buffers, key_bits, count, segments));
  return skr_device_wait(context->device);
}

// `sorted` may be `keys`, so it is written only once the device is known to have done its work.
static skr_status sort_keys(skr_context *context, uint32_t key_bits, const void *keys, void *sorted,
                            size_t count, const skr_sort_segments *segments) {
  if (!count)
    return SKR_OK;
  SKR_TRY(skr_context_open_for(context, NATIVE_MS_PER_KEY * (double)count));
  sort_buffers *buffers = NULL;
  skr_status status = sort_on_device(context, key_bits, keys, count, segments, &buffers);
  if (skr_context_fall_back(context, status))
    status = sort_on_device(context, key_bits, keys, count, segments, &buffers);
  if (status == SKR_OK)
    status = skr_buffer_read(context->device, &buffers->keys, 0, sorted, count * (key_bits / 8));
  if (buffers && (buffers->keys.size > KEPT_BYTES || buffers->segments.size > KEPT_BYTES))
    free_buffers(context, buffers);
  return status;
}

skr_status skr_sort_u32(skr_context *context, const uint32_t *keys, uint32_t *sorted, size_t count,
                        const skr_sort_segments *segments) {
  SKR_TRY(check_arguments(&context->env, keys && sorted, count, segments));
  return sort_keys(context, 32, keys, sorted, count, segments);
}

skr_status skr_sort_u64(skr_context *context, const uint64_t *keys, uint64_t *sorted, size_t count,
                        const skr_sort_segments *segments) {
  SKR_TRY(check_arguments(&context->env, keys && sorted, count, segments));
  return sort_keys(context, 64, keys, sorted, count, segments);
}

// A pair is sorted as one 64-bit key.
skr_status skr_sort_pairs(skr_context *context, const uint32_t *keys, const uint32_t *values,
                          uint32_t *sorted_keys, uint32_t *sorted_values, size_t count,
                          const skr_sort_segments *segments) {
  SKR_TRY(check_arguments(&context->env, keys && values && sorted_keys && sorted_values, count,
                          segments));
  if (!count)
    return SKR_OK;
  uint64_t *pairs = skr_alloc(&context->env, count, sizeof *pairs);
  if (!pairs)
    return skr_memory_failure(&context->env);
  for (size_t i = 0; i < count; i++)
    pairs[i] = (uint64_t)keys[i] << 32 | values[i];
  const skr_status status = sort_keys(context, 64, pairs, pairs, count, segments);
  for (size_t i = 0; i < count && status == SKR_OK; i++) {
    sorted_keys[i] = (uint32_t)(pairs[i] >> 32);
    sorted_values[i] = (uint32_t)pairs[i];
  }
  skr_free(pairs);
  return status;
}
