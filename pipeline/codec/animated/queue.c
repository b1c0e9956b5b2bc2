// The ring of jobs, and its threads; see queue.h.
#include "codec/animated/queue.h"

#include "base/parallel.h"
#include "os/thread.h"

#include <string.h>

enum {
  MAX_WORKERS = 15, // more would wait for the drawing, and each holds a frame
  SPARE_SLOTS = 2,  // one that the caller compresses, and one that waits for a worker
  STACK_BYTES = 1 << 20,
};

struct skr_frame_queue {
  skr_env *env;
  skr_compress_frame compress;
  skr_deliver_frame deliver;
  void *user;

  skr_monitor *monitor; // guards the next line, and `done` in each job
  uint64_t submitted, claimed;
  bool closing;

  uint64_t delivered;
  uint32_t worker_count, max_workers, slot_count;
  skr_thread *workers[MAX_WORKERS];
  skr_frame_job slots[];
};

skr_status skr_frame_job_write(void *user, const void *bytes, size_t size) {
  skr_frame_job *job = user;
  SKR_TRY(skr_array_reserve(&job->context.env, &job->bytes, size));
  memcpy(job->bytes.items + job->bytes.count, bytes, size);
  job->bytes.count += size;
  return SKR_OK;
}

skr_status skr_frame_queue_create(skr_env *env, uint64_t job_bytes, skr_compress_frame compress,
                                  skr_deliver_frame deliver, void *user, skr_frame_queue **queue) {
  // The jobs take at most a quarter of the memory limit, and with no worker there is just one.
  const uint64_t affordable = env->limits[SKR_LIMIT_MEMORY] / 4 / SKR_MAX(job_bytes, 1);
  const uint32_t wanted = SKR_MIN(skr_thread_count(env) - 1, MAX_WORKERS);
  const uint32_t workers =
      affordable > SPARE_SLOTS ? (uint32_t)SKR_MIN(wanted, affordable - SPARE_SLOTS) : 0;
  const uint32_t slots = workers ? workers + SPARE_SLOTS : 1;
  *queue = NULL;
  skr_frame_queue *made = skr_alloc_zeroed(env, 1, sizeof *made + slots * sizeof(skr_frame_job));
  if (!made)
    return skr_memory_failure(env);
  *made = (skr_frame_queue){.env = env,
                            .compress = compress,
                            .deliver = deliver,
                            .user = user,
                            .monitor = skr_monitor_create(),
                            .max_workers = workers,
                            .slot_count = slots};
  if (!made->monitor) {
    skr_free(made);
    return skr_fail(env, SKR_ERROR_MEMORY, "out of memory");
  }
  *queue = made;
  return SKR_OK;
}

void skr_frame_queue_destroy(skr_frame_queue *queue) {
  if (!queue)
    return;
  skr_monitor_lock(queue->monitor);
  queue->closing = true;
  skr_monitor_wake_all(queue->monitor);
  skr_monitor_unlock(queue->monitor);
  for (uint32_t i = 0; i < queue->worker_count; i++)
    skr_thread_join(queue->workers[i]);
  for (uint32_t i = 0; i < queue->slot_count; i++) {
    skr_free(queue->slots[i].pixels.data);
    skr_free(queue->slots[i].bytes.items);
  }
  skr_monitor_destroy(queue->monitor);
  skr_free(queue);
}

// Compresses the first job that nobody has claimed, or else waits. The lock is held around this.
static void work_or_wait(skr_frame_queue *queue) {
  if (queue->claimed == queue->submitted) {
    skr_monitor_wait(queue->monitor);
    return;
  }
  skr_frame_job *job = &queue->slots[queue->claimed++ % queue->slot_count];
  skr_monitor_unlock(queue->monitor);
  job->status = job->pixels.width ? queue->compress(job) : SKR_OK;
  skr_monitor_lock(queue->monitor);
  job->done = true;
  skr_monitor_wake_all(queue->monitor);
}

static void run_worker(void *user) {
  skr_frame_queue *queue = user;
  skr_monitor_lock(queue->monitor);
  while (!queue->closing)
    work_or_wait(queue);
  skr_monitor_unlock(queue->monitor);
}

// Delivers the jobs that are done, and waits until no more than `most` are left.
static skr_status deliver_jobs(skr_frame_queue *queue, uint64_t most) {
  for (; queue->delivered < queue->submitted; queue->delivered++) {
    const skr_frame_job *job = &queue->slots[queue->delivered % queue->slot_count];
    skr_monitor_lock(queue->monitor);
    while (!job->done && queue->submitted - queue->delivered > most)
      work_or_wait(queue);
    const bool done = job->done;
    skr_monitor_unlock(queue->monitor);
    if (!done)
      break;
    if (job->status != SKR_OK) {
      SKR_TRY(skr_check_clock(queue->env)); // which says better why a job was stopped
      skr_env_report(queue->env, job->status, "%s", job->context.env.message);
      queue->env->passed_limit = job->context.env.passed_limit;
      return job->status;
    }
    SKR_TRY(queue->deliver(queue->user, job));
  }
  return SKR_OK;
}

skr_status skr_frame_queue_reserve(skr_frame_queue *queue, uint32_t width, uint32_t height,
                                   skr_frame_job **reserved) {
  SKR_TRY(deliver_jobs(queue, queue->slot_count - 1));
  skr_frame_job *job = &queue->slots[queue->submitted % queue->slot_count];
  const size_t count = (size_t)width * height;
  if (count > job->pixel_capacity) {
    skr_free(job->pixels.data);
    job->pixel_capacity = 0;
    job->pixels.data = skr_alloc(queue->env, count, 4);
    if (!job->pixels.data)
      return skr_memory_failure(queue->env);
    job->pixel_capacity = count;
  }
  *job = (skr_frame_job){.pixels = {.data = job->pixels.data,
                                    .stride = (size_t)width * 4,
                                    .width = width,
                                    .height = height,
                                    .format = SKR_FORMAT_RGBA},
                         .bytes = {.items = job->bytes.items, .capacity = job->bytes.capacity},
                         .pixel_capacity = job->pixel_capacity};
  skr_env_for_job(queue->env, &job->context.env);
  *reserved = job;
  return SKR_OK;
}

// A worker is started only when a job has to wait, so a short animation starts few.
void skr_frame_queue_submit(skr_frame_queue *queue) {
  skr_monitor_lock(queue->monitor);
  const bool is_behind = queue->submitted++ > queue->claimed;
  skr_monitor_wake_all(queue->monitor);
  skr_monitor_unlock(queue->monitor);
  if (is_behind && queue->worker_count < queue->max_workers) {
    skr_thread *worker = skr_thread_start(SKR_THREAD_WORKER, STACK_BYTES, run_worker, queue);
    if (worker)
      queue->workers[queue->worker_count++] = worker;
  }
}

skr_status skr_frame_queue_flush(skr_frame_queue *queue) {
  return deliver_jobs(queue, 0);
}
