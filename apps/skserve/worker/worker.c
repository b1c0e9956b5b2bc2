// A worker's loop: takes a job, draws it, and sends the picture or the refusal.
#include "skserve/worker/worker.h"

#include "common/terminal.h"
#include "os/clock.h"
#include "skserve/os/process.h"
#include "skserve/os/sockets.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

// Buffers and freed memory up to this size are not given back to the system, so that an ordinary
// request causes no page fault. For an icon that saves over a quarter of the worker's time.
enum { RETAINED_BYTES = 32 << 20 };

// ---- Results

bool worker_refuse(worker *self, uint32_t status, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(self->result.detail.text, sizeof self->result.detail.text, format, arguments);
  va_end(arguments);
  self->result.status = status;
  return false;
}

static uint32_t http_status(skr_status status) {
  switch (status) {
  case SKR_ERROR_ARGUMENT:
  case SKR_ERROR_INPUT:
    return 422;
  case SKR_ERROR_LIMIT:
  case SKR_ERROR_MEMORY:
    return 413;
  case SKR_ERROR_TIMEOUT:
    return 504;
  case SKR_ERROR_MISSING:
    return 501;
  default:
    return 500;
  }
}

bool worker_check(worker *self, skr_status status) {
  if (status == SKR_OK)
    return true;
  if (self->result.status != 200) // worker_write() has said why
    return false;
  self->result.exiting = status == SKR_ERROR_DEVICE;
  return worker_refuse(self, http_status(status), "%s", skr_context_message(self->session.context));
}

skr_status worker_write(void *user, const void *bytes, size_t size) {
  worker *self = user;
  if (size > self->config->max_reply - self->body.size)
    worker_refuse(self, 413,
                  "the reply is over the limit of %" PRIu64 " bytes (--max-reply raises it)",
                  self->config->max_reply);
  else if (!app_bytes_append(&self->body, bytes, size))
    worker_refuse(self, 413, "there is no memory for the reply");
  return self->result.status == 200 ? SKR_OK : SKR_ERROR_LIMIT;
}

// Counts every warning, and appends it to the JSON only if it fits whole.
static void add_warning(void *user, uint32_t line, const char *message) {
  warnings *list = user;
  list->count++;
  const size_t used = strlen(list->json);
  char entry[WARNINGS_SIZE];
  FILE *stream = fmemopen(entry, sizeof entry - used, "w");
  if (!stream)
    return;
  fprintf(stream, "%s{\"line\":%u,\"message\":", used ? "," : "", line);
  app_print_json(stream, message);
  fputc('}', stream);
  const long length = fflush(stream) == 0 ? ftell(stream) : -1;
  fclose(stream);
  if (length > 0 && used + (size_t)length + 1 < sizeof list->json)
    memcpy(list->json + used, entry, (size_t)length + 1);
}

static void copy_frame_times(worker *self) {
  const skr_stats *stats = skr_context_stats(self->session.context);
  timings *ms = &self->result.ms;
  ms->upload = stats->upload_ms;
  ms->readback = stats->readback_ms;
  ms->encode = stats->encode_ms;
  for (skr_stage stage = 0; skr_stage_name(stage); stage++)
    ms->stages[stage] = stats->stage_ms[stage];
}

// ---- Jobs

bool worker_load(worker *self, skr_document_options options, const char *path,
                 skr_document **document) {
  skr_context *context = self->session.context;
  skr_position at = {0};
  options.error_position = &at;
  options.stylesheet = self->stylesheet.data;
  const double start = skr_now_ms();
  const skr_status status = path ? skr_document_load_file(context, path, &options, document)
                                 : skr_document_load(context, worker_payload(self),
                                                     self->header.payload_size, &options, document);
  self->result.ms.parse = skr_now_ms() - start;
  self->result.line = at.line;
  self->result.column = at.column;
  if (status == SKR_ERROR_IO) // the message would give the path away
    return worker_refuse(self, 500, "the document cannot be read");
  return worker_check(self, status);
}

static bool render(worker *self) {
  const app_settings *settings = &self->query.settings;
  skr_document_options options = app_session_document_options(&self->session, settings);
  options.no_files = true;
  self->result.codec = settings->output.codec;
  skr_document *document = NULL;
  const bool done = worker_load(self, options, NULL, &document) &&
                    worker_check(self, skr_output_encode(self->session.context, document,
                                                         &settings->output, worker_write, self));
  skr_document_destroy(document);
  return done;
}

// Reads --stylesheet again if it has changed, so that old and new workers draw alike.
static bool refresh_stylesheet(worker *self, app_error *error) {
  const app_settings *settings = &self->config->settings;
  const char *path = settings->stylesheet_path;
  if (!path || (self->stylesheet_file.count && !watch_changed(&self->stylesheet_file)))
    return true;
  cache_trim(self, 0);
  watch_clear(&self->stylesheet_file);
  watch_add(&self->stylesheet_file, path);
  self->stylesheet.size = 0;
  if (app_read_file(path, settings->limits[SKR_LIMIT_INPUT_BYTES], &self->stylesheet, error))
    return true;
  watch_clear(&self->stylesheet_file);
  return false;
}

static void try_job(worker *self) {
  const job_header *given = &self->header;
  self->result = (job_result){.status = 200};
  self->body.size = 0;
  if (!query_parse(&self->query, &self->config->settings, given->task, self->input.data,
                   given->query_size, &self->result.detail))
    self->result.status = 400;
  else if (given->task == TASK_LIST)
    tiles_list(self);
  else if (!refresh_stylesheet(self, &(app_error){0})) // that message would give the path away
    worker_refuse(self, 500, "the service's style sheet cannot be read");
  else if (given->task == TASK_TILE ? tiles_draw(self) : render(self))
    copy_frame_times(self);
  self->result.body_size = self->result.status == 200 ? self->body.size : 0;
}

static bool open_session(worker *self) {
  app_error error;
  if (!refresh_stylesheet(self, &error) ||
      !app_session_open(&self->session, &self->config->settings, &error))
    return worker_refuse(self, 500, "%s", error.text);
  skr_context_on_warning(self->session.context, add_warning, &self->result.warnings);
  return worker_check(self, skr_context_open(self->session.context));
}

static void close_session(worker *self) {
  cache_trim(self, 0);
  app_session_close(&self->session);
}

// Cached documents and the buffers of earlier jobs count against --max-memory. They must not be why
// this job is refused, so in that case it gets a second try in a new session.
static void run_job(worker *self) {
  const app_settings *settings = &self->config->settings;
  const double start = skr_now_ms();
  const bool held_much = app_session_holds_much_memory(&self->session);
  skr_context_set_timeout(self->session.context, settings->timeout);
  try_job(self);
  if (!held_much || self->result.status != 413 ||
      !strstr(self->result.detail.text, skr_limit_describe(SKR_LIMIT_MEMORY)->option))
    return;
  close_session(self);
  self->result = (job_result){.status = 200};
  if (!open_session(self)) {
    self->result.exiting = true;
    return;
  }
  const double seconds_left = fmax(settings->timeout - (skr_now_ms() - start) / 1e3, 1e-3);
  skr_context_set_timeout(self->session.context, settings->timeout > 0 ? seconds_left : 0);
  try_job(self);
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
  const socket_bytes parts[2] = {{.data = &self->result, .size = sizeof self->result},
                                 {.data = self->body.data, .size = self->result.body_size}};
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
    try_job(self);
}

static bool start(worker *self) {
  if (!open_session(self))
    return false;
  warm_up(self);
  const skr_device_info *device = skr_context_device(self->session.context);
  self->result = (job_result){.status = 200};
  snprintf(self->result.detail.text, sizeof self->result.detail.text, "%s: %s, config %s",
           device->kind, device->name, device->config);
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
  worker self = {.config = config, .result.status = 200};
  if (!app_call_with_stack(&config->settings, serve, &self, &self.result.detail)) {
    self.result.status = 500;
    self.result.exiting = true;
    send_result(&self);
  }
  watch_clear(&self.stylesheet_file);
  free(self.stylesheet.data);
  free(self.input.data);
  free(self.body.data);
  return self.result.exiting ? 1 : 0;
}
