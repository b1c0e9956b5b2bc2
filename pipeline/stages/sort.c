// Sort: launches the HotSort kernels that kernels/sort/plan.h lists.
//
// In:   keys in a device buffer, and perhaps a table of segments.
// Out:  the same keys in place, each segment in order.
// Work: segments or chunks, a few for each group or worker.
// Overflow: none, since it needs no memory beside the keys.
#include "stages/sort.h"

#include "kernels/sort/plan.h"
#include "platforms/launch.h"

// Looking at this many segments, or sorting this many keys, takes as long as waking a worker.
enum { SEGMENTS_PER_WORKER = 512, KEYS_PER_WORKER = 4096 };

typedef struct sort_job {
  skr_device *device;
  sort_geometry geometry;
  const skr_buffer *keys, *segments;
  size_t most_workers;
  skr_status status;
} sort_job;

static bool launch_kernel(void *user, sort_kernel kernel, const sort_params *params) {
  sort_job *job = user;
  size_t items = (size_t)params->tasks * job->geometry.threads;
  if (skr_device_cpu_shaped(job->device))
    items = SKR_MIN(items, job->most_workers);
#define LAUNCH(name)                                                                               \
  SKR_LAUNCH_OF(name, params, items, .keys = job->keys, .segments = job->segments)
#define LAUNCH_FOR_KEYS(step)                                                                      \
  (job->geometry.key_bits == 64 ? LAUNCH(hotsort64_##step) : LAUNCH(hotsort32_##step))
  const skr_launch launch = kernel == SORT_SEGMENTS     ? LAUNCH_FOR_KEYS(segments)
                            : kernel == SORT_BLOCK_SORT ? LAUNCH_FOR_KEYS(block_sort)
                            : kernel == SORT_FLIP_MERGE ? LAUNCH_FOR_KEYS(flip_merge)
                            : kernel == SORT_HALF_MERGE ? LAUNCH_FOR_KEYS(half_merge)
                                                        : LAUNCH_FOR_KEYS(block_clean);
  job->status = skr_device_launch(job->device, skr_launch_in_groups(launch, job->geometry.threads));
  return job->status == SKR_OK;
}

static sort_job job_for(skr_context *context, const skr_buffer *keys, sort_geometry geometry) {
  static const skr_buffer no_segments;
  return (sort_job){
      .device = context->device, .geometry = geometry, .keys = keys, .segments = &no_segments};
}

skr_status skr_sort_segments_on_device(skr_context *context, const skr_buffer *keys,
                                       uint32_t key_bits, const skr_buffer *segments,
                                       uint32_t segment_count) {
  sort_job job =
      job_for(context, keys, skr_config_segment_geometry(&context->device->config, key_bits));
  job.segments = segments;
  // The buffer's size is all that the host knows of the segments' lengths.
  job.most_workers =
      1 + segment_count / SEGMENTS_PER_WORKER + keys->size / (key_bits / 8) / KEYS_PER_WORKER;
  sort_plan_segments(&job.geometry, segment_count, job.device->units, launch_kernel, &job);
  return job.status;
}

skr_status skr_sort_range_on_device(skr_context *context, const skr_buffer *keys, uint32_t key_bits,
                                    uint32_t first, uint32_t count) {
  sort_job job =
      job_for(context, keys, skr_config_sort_geometry(&context->device->config, key_bits));
  job.most_workers = 1 + count / KEYS_PER_WORKER;
  sort_plan_array(&job.geometry, first, count, launch_kernel, &job);
  return job.status;
}
