#include "stages/sort.h"

#include "kernels/sort/plan.h"

#include <stdio.h>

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
  static const char *const names[] = SORT_KERNEL_NAMES;
  sort_job *job = user;
  char name[32];
  snprintf(name, sizeof name, "hotsort%u_%s", job->geometry.key_bits, names[kernel]);
  const size_t items = (size_t)params->tasks * job->geometry.threads;
  const skr_launch launch = {
      .kernel = name,
      SKR_PARAMS(*params),
      .buffers = {job->keys, job->segments},
      .items = skr_device_cpu_shaped(job->device) ? SKR_MIN(items, job->most_workers) : items,
      .group_size = job->geometry.threads};
  job->status = skr_device_launch(job->device, &launch);
  return job->status == SKR_OK;
}

static sort_job job_for(skr_context *context, const skr_buffer *keys, uint32_t key_bits) {
  static const skr_buffer no_segments;
  return (sort_job){.device = context->device,
                    .geometry = skr_config_sort_geometry(&context->device->config, key_bits),
                    .keys = keys,
                    .segments = &no_segments};
}

skr_status skr_sort_segments_on_device(skr_context *context, const skr_buffer *keys,
                                       uint32_t key_bits, const skr_buffer *segments,
                                       uint32_t segment_count) {
  sort_job job = job_for(context, keys, key_bits);
  job.segments = segments;
  // The buffer's size is all that the host knows of the segments' lengths.
  job.most_workers =
      1 + segment_count / SEGMENTS_PER_WORKER + keys->size / (key_bits / 8) / KEYS_PER_WORKER;
  sort_plan_segments(&job.geometry, segment_count, job.device->units, launch_kernel, &job);
  return job.status;
}

skr_status skr_sort_range_on_device(skr_context *context, const skr_buffer *keys, uint32_t key_bits,
                                    uint32_t first, uint32_t count) {
  sort_job job = job_for(context, keys, key_bits);
  job.most_workers = 1 + count / KEYS_PER_WORKER;
  sort_plan_array(&job.geometry, first, count, launch_kernel, &job);
  return job.status;
}
