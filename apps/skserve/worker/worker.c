// A worker's life: it starts, is confined, and then takes jobs and sends their results.
#include "skserve/worker/worker.h"

#include "os/clock.h"
#include "skserve/os/cancel.h"
#include "skserve/os/process.h"
#include "skserve/os/sockets.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Buffers and freed memory up to this size are not given back to the system, so that an ordinary
// request causes no page fault. For an icon that saves over a quarter of the worker's time.
enum { RETAINED_BYTES = 32 << 20 };

// ---- The session

static bool open_session(worker *self) {
  app_error error;
  if (!worker_refresh_stylesheet(self, &error) ||
      !app_session_open(&self->session, &self->config->settings, &error))
    return worker_refuse(self, 500, "%s", error.text);
  skr_context_on_warning(self->session.context, worker_add_warning, &self->result.warnings);
  return true;
}

static bool open_device(worker *self) {
  return worker_check(self, skr_context_open(self->session.context));
}

static void close_session(worker *self) {
  cancel_listen(NULL);
  documents_trim(self, 0);
  app_session_close(&self->session);
}

static void try_job(worker *self, double timeout) {
  skr_context_set_timeout(self->session.context, timeout);
  cancel_begin_job(self->header.number);
  job_run(self);
}

// Cached documents and the buffers of earlier jobs count against --max-memory. They must not be why
// this job is refused, so in that case it gets a second try in a new session.
static void run_job(worker *self) {
  const app_settings *settings = &self->config->settings;
  const double start = skr_now_ms();
  const bool held_much = app_session_holds_much_memory(&self->session);
  try_job(self, settings->timeout);
  if (!held_much || self->result.status != 413 ||
      !strstr(self->result.detail.text, skr_limit_describe(SKR_LIMIT_MEMORY)->option))
    return;
  close_session(self);
  self->result = (job_result){.status = 200};
  if (!open_session(self) || !open_device(self)) {
    self->result.exiting = true;
    return;
  }
  cancel_listen(self->session.context);
  const double seconds_left = fmax(settings->timeout - (skr_now_ms() - start) / 1e3, 1e-3);
  try_job(self, settings->timeout > 0 ? seconds_left : 0);
}

// ---- The socket

static bool receive_job(worker *self) {
  if (!socket_receive(WORKER_SOCKET, &self->header, sizeof self->header))
    return false;
  const size_t size = self->header.query_size + self->header.payload_size;
  self->input.size = 0;
  if (!app_bytes_reserve(&self->input, size) ||
      !socket_receive(WORKER_SOCKET, self->input.data, size))
    return false;
  self->input.data[size] = 0;
  return true;
}

static bool send_result(worker *self) {
  const job_result *result = &self->result;
  const socket_bytes parts[2] = {
      {.data = result, .size = sizeof *result},
      {.data = self->body.data, .size = result->body_size + result->watch_size}};
  for (size_t done = 0; done < parts[0].size + parts[1].size;)
    if (!socket_send(WORKER_SOCKET, parts, &done))
      return false;
  return true;
}

// ---- Starting and stopping

// Loads the fonts and builds the common kernels before the first request. It may fail under tight
// limits, which is no reason not to start.
static void warm_up(worker *self) {
  static const char sample[] =
      "<svg xmlns='http://www.w3.org/2000/svg' width='64' height='64'><linearGradient id='g'>"
      "<stop/><stop offset='1' stop-color='red'/></linearGradient><circle r='40' fill='url(#g)' "
      "stroke='red'/><text y='40'>a</text></svg>";
  self->header = (job_header){.task = TASK_RENDER, .payload_size = sizeof sample - 1};
  if (app_bytes_append(&self->input, sample, sizeof sample - 1))
    job_run(self);
}

static bool start(worker *self) {
  if (!open_device(self) || !etag_describe_worker(self))
    return false;
  warm_up(self);
  const skr_device_info *device = skr_context_device(self->session.context);
  self->result = (job_result){.status = 200};
  snprintf(self->result.detail.text, sizeof self->result.detail.text, "%s: %s, config %s",
           device->kind, device->name, device->config);
  self->body.size = 0;
  if (!confine_calls(self))
    return false;
  if (!app_bytes_append(&self->body, &self->report, sizeof self->report))
    return worker_refuse(self, 500, "%s", skr_status_name(SKR_ERROR_MEMORY));
  self->result.body_size = self->body.size;
  cancel_listen(self->session.context);
  return true;
}

static void drop_if_large(app_bytes *bytes) {
  if (bytes->capacity > RETAINED_BYTES) {
    free(bytes->data);
    *bytes = (app_bytes){0};
  }
}

static void serve(void *user) {
  worker *self = user;
  self->result.exiting = !start(self);
  while (send_result(self) && !self->result.exiting) {
    drop_if_large(&self->input);
    drop_if_large(&self->body);
    if (!receive_job(self))
      break;
    run_job(self);
  }
  close_session(self);
}

int worker_run(const service_config *config) {
  process_become_worker(RETAINED_BYTES);
  cancel_listen(NULL);
  worker self = {.config = config, .result.status = 200};
  if (!open_session(&self) || !confine_files(&self) ||
      !app_call_with_stack(&config->settings, serve, &self, &self.result.detail)) {
    self.result.status = 500;
    self.result.exiting = true;
    send_result(&self);
    close_session(&self);
  }
  watch_clear(&self.stylesheet_file);
  free(self.stylesheet.data);
  free(self.input.data);
  free(self.body.data);
  return self.result.exiting ? 1 : 0;
}
