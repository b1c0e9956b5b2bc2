// Hands queued jobs to workers, and replaces the workers that fail.
#include "skserve/front/pool.h"

#include "skserve/front/log.h"

#include "os/clock.h"
#include "skserve/os/sockets.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
  CHECK_EVERY_MS = 25,   // a process can fault in about 100 MiB in this time
  GRACE_MS = 1000,       // past the timeout, for the library to stop by itself
  START_MS = 300000,     // an OpenCL driver may have to compile the kernels
  RETRY_START_MS = 1000, // so that a worker that cannot start does not take a whole core
  EXIT_WAIT_MS = 5000,   // for an idle worker to exit by itself
  MIN_ABANDON_MS = 20,   // a job that waited less is not checked for a client that has left
};

const char *const loss_names[LOSS_COUNT] = {"crash", "time", "memory", "device"};

// ---- Jobs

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

static void requeue(pool *self, job *work) {
  work->next = self->first;
  self->first = work;
  if (!self->waiting++)
    self->last = work;
}

void pool_submit(pool *self, job *work) {
  work->submitted_ms = skr_now_ms();
  work->next = NULL;
  *(self->waiting++ ? &self->last->next : &self->first) = work;
  self->last = work;
}

uint32_t pool_count(const pool *self, worker_state state) {
  uint32_t count = 0;
  for (uint32_t i = 0; i < self->config->workers; i++)
    count += self->slots[i].state == state;
  return count;
}

bool pool_has_room(const pool *self) {
  return self->waiting + pool_count(self, WORKER_BUSY) <
         self->config->queue + self->config->workers;
}

// ---- Losing and starting workers

// Before the service is up this stops it. Afterwards it is logged, and the start is tried again.
static void fail_start(pool *self, worker_slot *slot, const char *cause) {
  if (self->started)
    log_event("worker_failed", slot->process.pid, cause);
  else if (!self->failed)
    app_fail(&self->report, "%s", cause);
  self->failed |= !self->started;
  process_kill(&slot->process);
  slot->state = WORKER_GONE;
  slot->due_ms = skr_now_ms() + RETRY_START_MS;
}

// Kills a worker, and leaves its slot for check_limits() to fill. Its job fails, unless the worker
// died before it had received any of it: then the job goes back to the head of the queue.
static void replace_worker(pool *self, worker_slot *slot, loss cause) {
  static const uint32_t statuses[LOSS_COUNT] = {
      [LOSS_CRASH] = 500, [LOSS_TIME] = 504, [LOSS_MEMORY] = 413, [LOSS_DEVICE] = 500};
  app_error why;
  if (cause == LOSS_TIME)
    app_fail(&why, "the worker was over the limit of %g s (--timeout raises it)",
             slot->state == WORKER_STARTING ? START_MS / 1e3 : self->config->settings.timeout);
  else if (cause == LOSS_MEMORY)
    app_fail(&why, "the worker was over the limit of %" PRIu64 " bytes (--worker-memory raises it)",
             self->config->worker_memory);
  else
    app_fail(&why, "the worker %s", cause == LOSS_CRASH ? "died" : "lost its device");
  if (slot->state == WORKER_STARTING) {
    app_fail(&why, "at its start, %s", why.text);
    fail_start(self, slot, why.text);
    return;
  }
  log_event("worker_lost", slot->process.pid, why.text);
  self->losses[cause]++;
  job *work = slot->job;
  const bool never_sent = cause == LOSS_CRASH && !slot->process.sent;
  process_kill(&slot->process);
  *slot = (worker_slot){.process = slot->process, .state = WORKER_GONE};
  if (work && never_sent)
    requeue(self, work);
  else if (work)
    fail_job(work, statuses[cause], why.text);
}

static void restart_if_due(pool *self, worker_slot *slot, double now) {
  app_error words;
  const int pid = slot->process.pid;
  if (process_reap(&slot->process, &words) && self->started)
    log_event("worker_ended", pid, words.text);
  if (slot->process.pid || now < slot->due_ms)
    return;
  if (!process_start(&slot->process, self->arguments, &words)) {
    fail_start(self, slot, words.text);
    return;
  }
  slot->state = WORKER_STARTING;
  slot->due_ms = now + START_MS;
}

// Restarts the workers that are gone, replaces those over their time or memory, and refuses the
// jobs that have waited too long.
static void check_limits(pool *self, double now) {
  for (worker_slot *slot = self->slots; slot < self->slots + self->config->workers; slot++) {
    if (slot->state == WORKER_GONE)
      restart_if_due(self, slot, now);
    else if (slot->due_ms != 0 && now > slot->due_ms)
      replace_worker(self, slot, LOSS_TIME);
    else if (slot->state != WORKER_IDLE &&
             process_resident_bytes(&slot->process) > self->config->worker_memory)
      replace_worker(self, slot, LOSS_MEMORY);
  }
  const double timeout_ms = self->config->settings.timeout * 1e3;
  while (self->waiting && timeout_ms > 0 && now - self->first->submitted_ms > timeout_ms + GRACE_MS)
    fail_job(next_job(self), 503, "no worker became free in time");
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

static void finish_start(pool *self, worker_slot *slot) {
  process *child = &slot->process;
  free(child->body);
  child->body = NULL;
  if (child->result.status != 200) {
    fail_start(self, slot, child->result.detail.text);
    return;
  }
  slot->state = WORKER_IDLE;
  slot->due_ms = 0;
  if (self->started)
    log_event("worker_ready", child->pid, child->result.detail.text);
  else if (!self->failed)
    self->report = child->result.detail;
  self->started |=
      pool_count(self, WORKER_IDLE) + pool_count(self, WORKER_BUSY) == self->config->workers;
}

static void finish_job(pool *self, worker_slot *slot) {
  job *work = slot->job;
  work->result = slot->process.result;
  work->body = slot->process.body;
  slot->process.body = NULL;
  slot->job = NULL;
  slot->state = WORKER_IDLE;
  slot->due_ms = 0;
  if (work->result.exiting)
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
    finish_start(self, slot);
}

static bool is_abandoned(const job *work) {
  return work->waited_ms > MIN_ABANDON_MS && socket_has_hung_up(work->client);
}

void pool_dispatch(pool *self) {
  const double timeout_ms = self->config->settings.timeout * 1e3;
  for (worker_slot *slot = self->slots; slot < self->slots + self->config->workers; slot++)
    while (self->waiting && slot->state == WORKER_IDLE) {
      job *work = next_job(self);
      if (is_abandoned(work)) {
        fail_job(work, 499, "the client closed the connection while its request was queued");
        continue;
      }
      slot->job = work;
      slot->state = WORKER_BUSY;
      slot->due_ms = timeout_ms > 0 ? skr_now_ms() + timeout_ms + GRACE_MS : 0;
      send_more(self, slot);
    }
}

int pool_watch(const pool *self, io_event *events) {
  for (uint32_t i = 0; i < self->config->workers; i++) {
    const worker_slot *slot = &self->slots[i];
    events[i] = event_for(slot->process.socket, has_unsent(slot));
  }
  return pool_count(self, WORKER_IDLE) == self->config->workers ? -1 : CHECK_EVERY_MS;
}

void pool_advance(pool *self, const io_event *events) {
  for (uint32_t i = 0; i < self->config->workers; i++)
    if (event_happened(events[i]))
      (has_unsent(&self->slots[i]) ? send_more : receive_more)(self, &self->slots[i]);
  const double now = skr_now_ms();
  if (now >= self->next_check_ms) {
    self->next_check_ms = now + CHECK_EVERY_MS;
    check_limits(self, now);
  }
  pool_dispatch(self);
}

// ---- Opening and closing

bool pool_open(pool *self, const service_config *config, int argc, char **argv) {
  *self = (pool){.config = config,
                 .arguments = calloc((size_t)argc + 2, sizeof *argv),
                 .slots = calloc(config->workers, sizeof(worker_slot))};
  if (!self->arguments || !self->slots)
    return app_fail(&self->report, "%s", skr_status_name(SKR_ERROR_MEMORY));
  memcpy(self->arguments + 1, argv, (size_t)argc * sizeof *argv);
  self->arguments[0] = argv[0];
  self->arguments[1] = WORKER_FLAG;
  for (uint32_t i = 0; i < config->workers; i++)
    self->slots[i] = (worker_slot){.process.socket = -1, .state = WORKER_GONE};
  check_limits(self, skr_now_ms());
  return !self->failed;
}

static void stop_workers(pool *self) {
  const worker_slot *end = self->slots + self->config->workers;
  for (worker_slot *slot = self->slots; slot < end; slot++) {
    (slot->state == WORKER_IDLE ? process_disconnect : process_kill)(&slot->process);
    if (slot->job)
      fail_job(slot->job, 503, "the service was stopped");
  }
  const double deadline = skr_now_ms() + EXIT_WAIT_MS;
  app_error how;
  for (worker_slot *slot = self->slots; slot < end; slot++) {
    while (slot->process.pid && !process_reap(&slot->process, &how) && skr_now_ms() < deadline)
      events_wait(NULL, 0, 2);
    process_kill(&slot->process);
  }
}

void pool_close(pool *self) {
  while (self->waiting)
    fail_job(next_job(self), 503, "the service was stopped");
  if (self->slots && self->arguments)
    stop_workers(self);
  free(self->slots);
  free(self->arguments);
}
