// Starts the pool's workers, replaces those that are lost, and changes their generation.
#include "skserve/front/pool.h"

#include "skserve/front/log.h"

#include "os/clock.h"
#include "skserve/os/call_filter.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
  START_MS = 300000,     // an OpenCL driver may have to compile the kernels
  RETRY_START_MS = 1000, // so that a worker that cannot start does not take a whole core
  EXIT_WAIT_MS = 5000,   // for an idle worker to exit by itself
};

const char *const loss_names[LOSS_COUNT] = {"crash", "time", "memory", "device", "cancel"};

uint32_t pool_count(const pool *self, worker_state state) {
  uint32_t count = 0;
  for (const worker_slot *slot = self->slots; slot < self->end; slot++)
    count += slot->state == state;
  return count;
}

static void kill_worker(worker_slot *slot, double replace_ms) {
  process_kill(&slot->process);
  slot->state = WORKER_GONE;
  slot->job = NULL;
  slot->due_ms = replace_ms;
}

// ---- What a generation can do

static const char *describe_confinement(const worker_report *report) {
  if (!report->seccomp)
    return "none";
  if (!report->landlock)
    return report->calls == CALLS_NATIVE   ? "seccomp: no sockets, no programs, no writing"
           : report->calls == CALLS_DRIVER ? "seccomp: no sockets, no programs"
                                           : "seccomp: no sockets";
  if (report->calls == CALLS_NATIVE)
    return "seccomp and Landlock: no sockets, no programs, no writing; reads only fonts and the "
           "named folders";
  return report->calls == CALLS_DRIVER
             ? "seccomp and Landlock: no sockets, no programs; writes only its kernel cache; reads "
               "only fonts, the named folders and the driver's files"
             : "seccomp and Landlock: no sockets, no programs but the linker; writes only its "
               "kernel cache; reads only fonts, the named folders and the driver's files";
}

void pool_log_report(const pool *self) {
  const worker_report *report = &self->report;
  log_text("device", self->detail.text);
  fprintf(stderr, ",\"workers\":%u,\"fonts\":%u", self->config->workers, report->fonts);
  log_text("confinement", describe_confinement(report));
  log_end();
  if (!report->fonts)
    log_event("warning", 0,
              "NO FONTS: text will be missing from every picture that does not bring its own "
              "font. Install one, such as fonts-dejavu-core, or give --use-fonts-dir");
  if (report->seccomp && !report->landlock)
    log_event("warning", 0,
              "Landlock is not available, so workers can reach every file that the service can. "
              "It needs Linux 5.13 or later, with landlock among the security modules");
}

// ---- Starting

void pool_reload(pool *self, const char *cause) {
  log_event("reloading", 0, cause);
  self->wanted = ++self->last_generation;
  workers_maintain(self, skr_now_ms());
}

// Before the service is up this stops it, and during a reload it ends the reload. Otherwise the
// start is tried again.
static void fail_start(pool *self, worker_slot *slot, const char *cause) {
  if (!self->started) {
    if (!self->failed)
      app_fail(&self->detail, "%s", cause);
    self->failed = true;
  } else if (slot->generation == self->serving) {
    log_event("worker_failed", slot->process.pid, cause);
  } else if (slot->generation == self->wanted) {
    log_event("reload_failed", slot->process.pid, cause);
    self->wanted = self->serving;
    self->paused = false;
  }
  kill_worker(slot, skr_now_ms() + RETRY_START_MS);
}

static void start_worker(pool *self, worker_slot *slot, double now) {
  app_error error;
  slot->generation = self->wanted;
  slot->state = WORKER_STARTING;
  slot->due_ms = now + START_MS;
  if (!process_start(&slot->process, self->arguments, &error))
    fail_start(self, slot, error.text);
}

void workers_finish_start(pool *self, worker_slot *slot) {
  process *child = &slot->process;
  if (child->result.status != 200 || child->result.body_size != sizeof self->report) {
    fail_start(self, slot, child->result.detail.text);
    return;
  }
  slot->state = WORKER_IDLE;
  slot->due_ms = 0;
  if (slot->generation == self->wanted && !self->failed) {
    memcpy(&self->report, child->body, sizeof self->report);
    self->detail = child->result.detail;
  }
  free(child->body);
  child->body = NULL;
  if (slot->generation == self->wanted && self->wanted != self->serving) {
    self->serving = self->wanted;
    self->paused = false;
    log_begin("reloaded");
    pool_log_report(self);
  } else if (self->started) {
    log_event("worker_ready", child->pid, child->result.detail.text);
  }
  self->started |=
      pool_count(self, WORKER_IDLE) + pool_count(self, WORKER_BUSY) >= self->config->workers;
}

void workers_maintain(pool *self, double now) {
  uint32_t count = 0; // of the wanted generation
  for (worker_slot *slot = self->slots; slot < self->end; slot++) {
    const bool is_current = slot->generation == self->serving || slot->generation == self->wanted;
    const int pid = slot->process.pid;
    app_error how;
    if (!is_current && (slot->state == WORKER_IDLE || slot->state == WORKER_STARTING))
      kill_worker(slot, 0);
    if (slot->state == WORKER_GONE && process_reap(&slot->process, &how) && self->started &&
        is_current)
      log_event("worker_ended", pid, how.text);
    if (slot->state == WORKER_GONE && !slot->process.pid && (now >= slot->due_ms || !is_current))
      slot->state = WORKER_VACANT;
    count += slot->state != WORKER_VACANT && slot->generation == self->wanted;
  }
  const uint32_t generation = self->wanted; // a failure takes it back
  for (worker_slot *slot = self->slots; slot < self->end && generation == self->wanted; slot++)
    if (slot->state == WORKER_VACANT && count < self->config->workers) {
      start_worker(self, slot, now);
      count++;
    }
}

// ---- Losing and stopping

void workers_lose(pool *self, worker_slot *slot, loss cause, app_error *why) {
  if (cause == LOSS_TIME)
    app_fail(why, "the worker was over the limit of %g s (--timeout raises it)",
             slot->state == WORKER_STARTING ? START_MS / 1e3 : self->config->settings.timeout);
  else if (cause == LOSS_MEMORY)
    app_fail(why, "the worker was over the limit of %" PRIu64 " bytes (--worker-memory raises it)",
             self->config->worker_memory);
  else
    app_fail(why, "the worker %s",
             cause == LOSS_CRASH    ? "died"
             : cause == LOSS_DEVICE ? "lost its device"
                                    : "went on drawing for a client that had left");
  if (slot->state == WORKER_STARTING) {
    app_fail(why, "at its start, %s", why->text);
    fail_start(self, slot, why->text);
    return;
  }
  log_event("worker_lost", slot->process.pid, why->text);
  self->losses[cause]++;
  kill_worker(slot, 0);
}

void workers_stop(pool *self) {
  for (worker_slot *slot = self->slots; slot < self->end; slot++)
    (slot->state == WORKER_IDLE ? process_disconnect : process_kill)(&slot->process);
  const double deadline = skr_now_ms() + EXIT_WAIT_MS;
  app_error how;
  for (worker_slot *slot = self->slots; slot < self->end; slot++) {
    while (slot->process.pid && !process_reap(&slot->process, &how) && skr_now_ms() < deadline)
      events_wait(NULL, 0, 2);
    process_kill(&slot->process);
  }
}
