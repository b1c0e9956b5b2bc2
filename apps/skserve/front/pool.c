#include "skserve/front/pool.h"

#include "skserve/front/log.h"

#include "os/clock.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
  CHECK_EVERY_MS = 25, // a process can fault in about 100 MiB in this time
  GRACE_MS = 1000,     // past the timeout, for the library to stop by itself
  START_MS = 300000,   // an OpenCL driver may have to compile the kernels
  RETRY_START_MS = 1000,
  DISMISS_MS = 5000,
  SHORT_WAIT_MS = 20, // a client is not expected to give up within this
};

const char *const loss_names[LOSS_COUNT] = {"crash", "time", "memory", "device"};

// ---- Jobs

static void fail_job(job *work, uint32_t status, const char *detail) {
  work->outcome = (outcome){.status = status};
  app_fail(&work->outcome.detail, "%s", detail);
  work->on_done(work);
}

static job *next_job(pool *self) {
  job *work = self->first;
  self->first = work->next;
  self->waiting--;
  work->waited_ms = skr_now_ms() - work->submitted_ms;
  return work;
}

static void put_back(pool *self, job *work) {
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

static void fail_start(pool *self, slot *place, const char *cause) {
  if (self->started)
    log_event("worker_failed", place->process.pid, cause);
  else if (!self->failed)
    app_fail(&self->report, "%s", cause);
  self->failed |= !self->started;
  process_kill(&place->process);
  place->state = WORKER_GONE;
  place->due_ms = skr_now_ms() + RETRY_START_MS;
}

static void lose(pool *self, slot *place, loss cause) {
  static const uint32_t statuses[LOSS_COUNT] = {500, 504, 413, 500};
  app_error why;
  if (cause == LOSS_TIME)
    app_fail(&why, "the worker was over the limit of %g s (--timeout raises it)",
             place->state == WORKER_STARTING ? START_MS / 1e3 : self->config->settings.timeout);
  else if (cause == LOSS_MEMORY)
    app_fail(&why, "the worker was over the limit of %" PRIu64 " bytes (--worker-memory raises it)",
             self->config->worker_memory);
  else
    app_fail(&why, "the worker %s", cause == LOSS_CRASH ? "died" : "lost its device");
  if (place->state == WORKER_STARTING) {
    app_fail(&why, "at its start, %s", why.text);
    fail_start(self, place, why.text);
    return;
  }
  log_event("worker_lost", place->process.pid, why.text);
  self->losses[cause]++;
  job *work = place->job;
  const bool untouched = cause == LOSS_CRASH && !place->process.sent;
  process_kill(&place->process);
  *place = (slot){.process = place->process, .state = WORKER_GONE};
  if (work && untouched)
    put_back(self, work);
  else if (work)
    fail_job(work, statuses[cause], why.text);
}

static void revive(pool *self, slot *place, double now) {
  app_error words;
  const pid_t pid = place->process.pid;
  if (process_reap(&place->process, &words) && self->started)
    log_event("worker_ended", pid, words.text);
  if (place->process.pid || now < place->due_ms)
    return;
  if (!process_start(&place->process, self->arguments, &words)) {
    fail_start(self, place, words.text);
    return;
  }
  place->state = WORKER_STARTING;
  place->due_ms = now + START_MS;
}

static void check_limits(pool *self, double now) {
  for (slot *place = self->slots; place < self->slots + self->config->workers; place++) {
    if (place->state == WORKER_GONE)
      revive(self, place, now);
    else if (place->due_ms != 0 && now > place->due_ms)
      lose(self, place, LOSS_TIME);
    else if (place->state != WORKER_IDLE &&
             process_resident_bytes(&place->process) > self->config->worker_memory)
      lose(self, place, LOSS_MEMORY);
  }
  const double timeout_ms = self->config->settings.timeout * 1e3;
  while (self->waiting && timeout_ms > 0 && now - self->first->submitted_ms > timeout_ms + GRACE_MS)
    fail_job(next_job(self), 503, "no worker became free in time");
}

// ---- Talking to workers

static bool has_unsent(const slot *place) {
  return place->job && place->process.sent < sizeof(order) + place->job->input.size;
}

static void send_more(pool *self, slot *place) {
  job *work = place->job;
  const struct iovec parts[2] = {{&work->order, sizeof work->order},
                                 {work->input.data, work->input.size}};
  if (!protocol_send(place->process.socket, parts, &place->process.sent))
    lose(self, place, LOSS_CRASH);
}

static void greet(pool *self, slot *place) {
  process *child = &place->process;
  free(child->body);
  child->body = NULL;
  if (child->outcome.status != 200) {
    fail_start(self, place, child->outcome.detail.text);
    return;
  }
  place->state = WORKER_IDLE;
  place->due_ms = 0;
  if (self->started)
    log_event("worker_ready", child->pid, child->outcome.detail.text);
  else if (!self->failed)
    self->report = child->outcome.detail;
  self->started |=
      pool_count(self, WORKER_IDLE) + pool_count(self, WORKER_BUSY) == self->config->workers;
}

static void finish_job(pool *self, slot *place) {
  job *work = place->job;
  work->outcome = place->process.outcome;
  work->body = place->process.body;
  place->process.body = NULL;
  place->job = NULL;
  place->state = WORKER_IDLE;
  place->due_ms = 0;
  if (work->outcome.last)
    lose(self, place, LOSS_DEVICE);
  work->on_done(work);
}

static void receive_more(pool *self, slot *place) {
  const progress state = place->state == WORKER_IDLE
                             ? PROGRESS_BROKEN
                             : process_receive(&place->process, self->config->max_reply);
  if (state == PROGRESS_BROKEN)
    lose(self, place, LOSS_CRASH);
  else if (state == PROGRESS_DONE && place->job)
    finish_job(self, place);
  else if (state == PROGRESS_DONE)
    greet(self, place);
}

static bool is_abandoned(const job *work) {
  struct pollfd client = {work->client, POLLRDHUP, 0};
  return work->waited_ms > SHORT_WAIT_MS && poll(&client, 1, 0) > 0;
}

void pool_dispatch(pool *self) {
  const double timeout_ms = self->config->settings.timeout * 1e3;
  for (slot *place = self->slots; place < self->slots + self->config->workers; place++)
    while (self->waiting && place->state == WORKER_IDLE) {
      job *work = next_job(self);
      if (is_abandoned(work)) {
        fail_job(work, 499, "the client closed the connection while its request was queued");
        continue;
      }
      place->job = work;
      place->state = WORKER_BUSY;
      place->due_ms = timeout_ms > 0 ? skr_now_ms() + timeout_ms + GRACE_MS : 0;
      send_more(self, place);
    }
}

int pool_watch(const pool *self, struct pollfd *events) {
  for (uint32_t i = 0; i < self->config->workers; i++) {
    const slot *place = &self->slots[i];
    events[i] = (struct pollfd){place->process.socket, has_unsent(place) ? POLLOUT : POLLIN, 0};
  }
  return pool_count(self, WORKER_IDLE) == self->config->workers ? -1 : CHECK_EVERY_MS;
}

void pool_advance(pool *self, const struct pollfd *events) {
  for (uint32_t i = 0; i < self->config->workers; i++)
    if (events[i].revents)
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
                 .slots = calloc(config->workers, sizeof(slot))};
  if (!self->arguments || !self->slots)
    return app_fail(&self->report, "%s", skr_status_name(SKR_ERROR_MEMORY));
  memcpy(self->arguments + 1, argv, (size_t)argc * sizeof *argv);
  self->arguments[0] = argv[0];
  self->arguments[1] = WORKER_FLAG;
  for (uint32_t i = 0; i < config->workers; i++)
    self->slots[i] = (slot){.process.socket = -1, .state = WORKER_GONE};
  check_limits(self, skr_now_ms());
  return !self->failed;
}

static void stop_workers(pool *self) {
  const slot *end = self->slots + self->config->workers;
  for (slot *place = self->slots; place < end; place++) {
    (place->state == WORKER_IDLE ? process_dismiss : process_kill)(&place->process);
    if (place->job)
      fail_job(place->job, 503, "the service was stopped");
  }
  const double deadline = skr_now_ms() + DISMISS_MS;
  app_error how;
  for (slot *place = self->slots; place < end; place++) {
    while (place->process.pid && !process_reap(&place->process, &how) && skr_now_ms() < deadline)
      poll(NULL, 0, 2);
    process_kill(&place->process);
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
