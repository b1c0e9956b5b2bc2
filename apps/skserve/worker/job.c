// One job in a worker: from its query and payload to a picture or a refusal.
//
// The document is either posted with the request, and dropped after it, or served from the
// service's folders, and cached. A result starts with the HTTP status 200. A step that fails puts
// its own status and the cause there and returns false, so that steps can be chained with &&.
#include "skserve/worker/worker.h"

#include "common/terminal.h"
#include "os/clock.h"

#include <skrender/animation.h>

#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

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
  case SKR_ERROR_CANCELLED:
    return 499;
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
  app_error cause;
  app_context_fail(self->session.context, &cause);
  return worker_refuse(self, http_status(status), "%s", cause.text);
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

bool worker_begin_json(worker *self, json_body *json) {
  self->result.format = FORMAT_JSON;
  *json = (json_body){0};
  json->stream = open_memstream(&json->text, &json->size);
  return json->stream || worker_refuse(self, 500, "%s", skr_status_name(SKR_ERROR_MEMORY));
}

bool worker_end_json(worker *self, json_body *json) {
  if (fclose(json->stream) != 0)
    worker_refuse(self, 500, "%s", skr_status_name(SKR_ERROR_MEMORY));
  if (self->result.status == 200)
    worker_write(self, json->text, json->size);
  free(json->text);
  return self->result.status == 200;
}

// Counts every warning, and appends it to the JSON only if it fits whole.
void worker_add_warning(void *user, uint32_t line, const char *message) {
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

void worker_copy_times(worker *self) {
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

static bool parse_query(worker *self, const field_names *fields) {
  app_error error;
  if (!query_parse(&self->query, &self->config->settings, &self->header, self->input.data, fields,
                   &error))
    return worker_refuse(self, 400, "%s", error.text);
  self->result.format = self->query.format;
  return true;
}

// A posted document may come from anyone, so the only files that it can link to are the assets.
static void take_posted(worker *self) {
  if (!parse_query(self, NULL))
    return;
  const bool wants_element = self->header.task == TASK_ELEMENT;
  skr_document_options options =
      app_session_document_options(&self->session, &self->query.settings);
  options.resources_dir = self->config->assets;
  options.allowed_dir_count = 0;
  options.no_files |= !self->config->assets;
  options.picture_only &= !wants_element && !self->query.has_frames;
  skr_document *document = NULL;
  if (worker_load(self, options, NULL, &document)) {
    self->result.duration = skr_document_timing(document)->duration;
    (wants_element ? element_write : output_write)(self, document);
  }
  skr_document_destroy(document);
}

// A tile or a card.
static void take_served(worker *self) {
  cached_document *cached = documents_get(self);
  if (cached && parse_query(self, &cached->template.names) && etag_needs_picture(self, cached) &&
      (self->header.task == TASK_CARD ? cards_draw(self, cached)
                                      : tiles_draw(self, cached->document)))
    etag_append_files(self, cached);
}

bool worker_refresh_stylesheet(worker *self, app_error *error) {
  const app_settings *settings = &self->config->settings;
  const char *path = settings->stylesheet_path;
  if (!path || (self->stylesheet_file.records.size && !watch_changed(&self->stylesheet_file)))
    return true;
  documents_trim(self, 0);
  watch_clear(&self->stylesheet_file);
  watch_add(&self->stylesheet_file, path);
  self->stylesheet.size = 0;
  if (app_read_file(path, settings->limits[SKR_LIMIT_INPUT_BYTES], &self->stylesheet, error)) {
    hasher text = hash_begin();
    hash_bytes(&text, self->stylesheet.data, self->stylesheet.size);
    self->stylesheet_digest = hash_end(&text);
    return true;
  }
  watch_clear(&self->stylesheet_file);
  return false;
}

static void do_task(worker *self) {
  const task kind = self->header.task;
  skr_context_set_cache_budget(self->session.context, kind == TASK_CARD ? REUSED_WORK_BYTES : 0);
  if (kind == TASK_LIST_TILES || kind == TASK_LIST_CARDS)
    documents_list(self);
  else if (!worker_refresh_stylesheet(self, &(app_error){0})) // whose message gives the path away
    worker_refuse(self, 500, "the service's style sheet cannot be read");
  else
    (task_takes_body(kind) ? take_posted : take_served)(self);
}

void job_run(worker *self) {
  self->result = (job_result){.status = 200};
  self->body.size = 0;
  if (confine_check_current(self, NULL))
    do_task(self);
  if (self->result.status == 200)
    self->result.body_size = self->body.size - self->result.watch_size;
}
