// Queues jobs, hands them to workers, and ends those that pass a limit or that nobody waits for.
#include "skserve/front/pool.h"

#include "os/clock.h"
#include "skserve/os/call_filter.h"
#include "skserve/os/cancel.h"
#include "skserve/os/sockets.h"

#include <stdlib.h>
#include <string.h>

enum {
  CHECK_EVERY_MS = 25, // a process can fault in about 100 MiB in this time
  GRACE_MS = 1000,     // past the timeout or a cancellation, for the library to stop by itself
  MIN_ABANDON_MS = 20, // a younger job is not checked for a client that has left
};

// ---- The queue

static void fail_job(job *work, uint32_t status, const char *detail) {
  work->result = (job_result){.status = status};
  app_fail(&work->result.detail, "%s", detail);
  work->on_done(work);
}

static job *next_job(pool *self) {
  job *work = self->first;
  self->first = work->next;
  self->waiting--;
  work->waited_ms = skr_now_ms() - work->submitted_ms;
  return work;
}

static void append(pool *self, job *work) {
  work->next = NULL;
  *(self->waiting++ ? &self->last->next : &self->first) = work;
  self->last = work;
}

static void requeue(pool *self, job *work) {
  work->cancelled = false;
  work->next = self->first;
  self->first = work;
  if (!self->waiting++)
    self->last = work;
}

void pool_submit(pool *self, job *work) {
  work->submitted_ms = skr_now_ms();
  append(self, work);
}

bool pool_has_room(const pool *self) {
  return self->waiting + pool_count(self, WORKER_BUSY) <
         self->config->queue + self->config->workers;
}

// ---- Limits

// The worker's job fails, unless the worker died before it had received any of it: then the job
// goes back to the head of the queue.
static void replace_worker(pool *self, worker_slot *slot, loss cause) {
  static const uint32_t statuses[LOSS_COUNT] = {[LOSS_CRASH] = 500,
                                                [LOSS_TIME] = 504,
                                                [LOSS_MEMORY] = 413,
                                                [LOSS_DEVICE] = 500,
                                                [LOSS_CANCEL] = 499};
  job *work = slot->job;
  const bool never_sent = cause == LOSS_CRASH && !slot->process.sent;
  app_error why;
  workers_lose(self, slot, cause, &why);
  if (work && never_sent)
    requeue(self, work);
  else if (work)
    fail_job(work, statuses[cause], why.text);
}

static bool is_abandoned(const job *work, double now) {
  return now - work->submitted_ms > MIN_ABANDON_MS && work->is_abandoned(work);
}

// A worker that does not stop is killed, unless it is an OpenCL driver's: that may be compiling a
// kernel, which its successor would have to begin again.
static void cancel(const pool *self, worker_slot *slot, double now) {
  slot->job->cancelled = true;
  cancel_send(slot->process.pid, slot->job->header.number);
  if (self->report.calls == CALLS_NATIVE && (slot->due_ms == 0 || slot->due_ms > now + GRACE_MS))
    slot->due_ms = now + GRACE_MS;
}

static void check_worker(pool *self, worker_slot *slot, double now) {
  if (slot->state != WORKER_STARTING && slot->state != WORKER_BUSY)
    return;
  const job *work = slot->job;
  if (slot->due_ms != 0 && now > slot->due_ms)
    replace_worker(self, slot, work && work->cancelled ? LOSS_CANCEL : LOSS_TIME);
  else if (process_resident_bytes(&slot->process) > self->config->worker_memory)
    replace_worker(self, slot, LOSS_MEMORY);
  else if (work && !work->cancelled && is_abandoned(work, now))
    cancel(self, slot, now);
}

// Each waiting job goes round the queue once, so those that stay keep their order.
static void check_queue(pool *self, double now) {
  const double timeout_ms = self->config->settings.timeout * 1e3;
  for (uint32_t count = self->waiting; count; count--) {
    job *work = next_job(self);
    if (is_abandoned(work, now))
      fail_job(work, 499, "the client closed the connection while its request was queued");
    else if (timeout_ms > 0 && work->waited_ms > timeout_ms + GRACE_MS)
      fail_job(work, 503, "no worker became free in time");
    else
      append(self, work);
  }
}

// ---- Talking to workers

static bool has_unsent(const worker_slot *slot) {
  return slot->job && slot->process.sent < sizeof(job_header) + slot->job->input.size;
}

static void send_more(pool *self, worker_slot *slot) {
  job *work = slot->job;
  const socket_bytes parts[2] = {{.data = &work->header, .size = sizeof work->header},
                                 {.data = work->input.data, .size = work->input.size}};
  if (!socket_send(slot->process.socket, parts, &slot->process.sent))
    replace_worker(self, slot, LOSS_CRASH);
}

// The job gets one more try, in a generation that starts after its files were replaced.
static void retry_in_new_worker(pool *self, uint32_t generation, job *work) {
  requeue(self, work);
  if (generation != self->serving)
    return;
  work->header.is_second_try = true;
  if (!self->paused) {
    self->paused = true;
    pool_reload(self, "a file or folder has been replaced, and confined workers cannot read it");
  }
}

static void finish_job(pool *self, worker_slot *slot) {
  job *work = slot->job;
  const job_result *result = &slot->process.result;
  char *body = slot->process.body;
  slot->process.body = NULL;
  slot->job = NULL;
  slot->state = WORKER_IDLE;
  slot->due_ms = 0;
  if (result->outdated && !work->header.is_second_try) {
    free(body);
    retry_in_new_worker(self, slot->generation, work);
    return;
  }
  work->result = *result;
  work->body = body;
  if (work->cancelled && result->status == 499)
    app_fail(&work->result.detail,
             "the client closed the connection, so the drawing was cancelled");
  if (result->exiting)
    replace_worker(self, slot, LOSS_DEVICE);
  work->on_done(work);
}

static void receive_more(pool *self, worker_slot *slot) {
  const progress state = slot->state == WORKER_IDLE
                             ? PROGRESS_BROKEN
                             : process_receive(&slot->process, self->config->max_reply);
  if (state == PROGRESS_BROKEN)
    replace_worker(self, slot, LOSS_CRASH);
  else if (state == PROGRESS_DONE && slot->job)
    finish_job(self, slot);
  else if (state == PROGRESS_DONE)
    workers_finish_start(self, slot);
}

void pool_dispatch(pool *self) {
  const double timeout_ms = self->config->settings.timeout * 1e3;
  for (worker_slot *slot = self->slots; slot < self->end && !self->paused; slot++)
    while (self->waiting && slot->state == WORKER_IDLE && slot->generation == self->serving) {
      job *work = next_job(self);
      self->last_job_number = self->last_job_number % UINT32_MAX + 1;
      work->header.number = self->last_job_number;
      slot->job = work;
      slot->state = WORKER_BUSY;
      slot->due_ms = timeout_ms > 0 ? skr_now_ms() + timeout_ms + GRACE_MS : 0;
      send_more(self, slot);
    }
}

int pool_watch(const pool *self, io_event *events) {
  uint32_t idle = 0;
  bool at_rest = true;
  for (const worker_slot *slot = self->slots; slot < self->end; slot++) {
    *events++ = event_for(slot->process.socket, has_unsent(slot));
    if (slot->state == WORKER_IDLE && slot->generation == self->wanted)
      idle++;
    else
      at_rest &= slot->state == WORKER_VACANT;
  }
  return at_rest && idle == self->config->workers ? -1 : CHECK_EVERY_MS;
}

void pool_advance(pool *self, const io_event *events) {
  // A reload may have put another worker into a slot since the wait. Reading from that one finds
  // nothing yet, which does no harm.
  for (worker_slot *slot = self->slots; slot < self->end; slot++)
    if (event_happened(*events++) && slot->process.socket >= 0)
      (has_unsent(slot) ? send_more : receive_more)(self, slot);
  const double now = skr_now_ms();
  if (now >= self->next_check_ms) {
    self->next_check_ms = now + CHECK_EVERY_MS;
    for (worker_slot *slot = self->slots; slot < self->end; slot++)
      check_worker(self, slot, now);
    check_queue(self, now);
    workers_maintain(self, now);
  }
  pool_dispatch(self);
}

// ---- Opening and closing

bool pool_open(pool *self, const service_config *config, int argc, char **argv) {
  *self = (pool){.config = config,
                 .arguments = calloc((size_t)argc + 2, sizeof *argv),
                 .slots = calloc(pool_slot_count(config), sizeof(worker_slot))};
  self->end = self->slots;
  if (!self->arguments || !self->slots)
    return app_fail(&self->detail, "%s", skr_status_name(SKR_ERROR_MEMORY));
  memcpy(self->arguments + 1, argv, (size_t)argc * sizeof *argv);
  self->arguments[0] = argv[0];
  self->arguments[1] = WORKER_FLAG;
  while (self->end < self->slots + pool_slot_count(config))
    *self->end++ = (worker_slot){.process.socket = -1};
  workers_maintain(self, skr_now_ms());
  return !self->failed;
}

void pool_close(pool *self) {
  for (worker_slot *slot = self->slots; slot != self->end; slot++)
    if (slot->job)
      fail_job(slot->job, 503, "the service was stopped");
  while (self->waiting)
    fail_job(next_job(self), 503, "the service was stopped");
  workers_stop(self);
  free(self->slots);
  free(self->arguments);
}
