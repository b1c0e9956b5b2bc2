// Responses and their headers. A body belongs to its request, which outlives the sending.
#include "skserve/front/request.h"

#include "common/terminal.h"
#include "os/clock.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

typedef struct reply {
  request *request;
  struct MHD_Response *response; // NULL once anything has failed for lack of memory
  size_t size;
} reply;

__attribute__((format(printf, 3, 4))) static void add_header(reply *self, const char *name,
                                                             const char *format, ...) {
  char value[WARNINGS_SIZE + 8];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(value, sizeof value, format, arguments);
  va_end(arguments);
  if (self->response && MHD_add_response_header(self->response, name, value) != MHD_YES) {
    MHD_destroy_response(self->response);
    self->response = NULL;
  }
}

// Vary keeps a shared cache from giving one site the reply that was meant for another.
static void add_cors(reply *self) {
  const request *owner = self->request;
  if (owner->server->config->allowed_origins.count)
    add_header(self, MHD_HTTP_HEADER_VARY, "Origin");
  if (!owner->shared_with)
    return;
  add_header(self, "Access-Control-Allow-Origin", "%s", owner->shared_with);
  add_header(self, "Access-Control-Expose-Headers",
             "ETag, Retry-After, Server-Timing, Skrender-Cache, Skrender-Duration, "
             "Skrender-Warning-Count, "
             "Skrender-Warnings, " REQUEST_ID_HEADER);
}

// Without a `type` there is no body.
static reply begin(request *owner, const char *type, const char *body, size_t size) {
  reply self = {.request = owner,
                .response =
                    MHD_create_response_from_buffer(size, (void *)body, MHD_RESPMEM_PERSISTENT),
                .size = size};
  if (type)
    add_header(&self, MHD_HTTP_HEADER_CONTENT_TYPE, "%s", type);
  add_header(&self, REQUEST_ID_HEADER, "%s", owner->id);
  add_cors(&self);
  add_header(&self, "X-Content-Type-Options", "nosniff");
  if (owner->server->stopping || owner->must_close)
    add_header(&self, MHD_HTTP_HEADER_CONNECTION, "close");
  return self;
}

static enum MHD_Result send_reply(reply *self, uint32_t status) {
  if (!self->response)
    return MHD_NO;
  request *owner = self->request;
  const bool bodiless = status == MHD_HTTP_NOT_MODIFIED || strcmp(owner->method, "HEAD") == 0;
  owner->job.result.status = status;
  owner->replied = true;
  owner->bytes_out = bodiless ? 0 : self->size;
  client_reset_deadline(&owner->server->clients, owner->client, owner->bytes_out);
  const enum MHD_Result result = MHD_queue_response(owner->connection, status, self->response);
  MHD_destroy_response(self->response);
  return result;
}

// ---- Text

enum MHD_Result reply_text(request *self, const char *type, const char *static_text) {
  reply text = begin(self, type, static_text, strlen(static_text));
  add_header(&text, MHD_HTTP_HEADER_CACHE_CONTROL, "no-cache");
  add_header(&text, "Content-Security-Policy",
             "default-src 'self'; img-src 'self' blob:; base-uri 'none'; form-action 'none'; "
             "frame-ancestors 'none'; require-trusted-types-for 'script'");
  return send_reply(&text, MHD_HTTP_OK);
}

static FILE *rewrite_body(request *self) {
  free(self->job.body);
  self->job.body = NULL;
  return open_memstream(&self->job.body, &self->job.result.body_size);
}

enum MHD_Result reply_printed(request *self, const char *type,
                              void (*print)(const server *, FILE *)) {
  FILE *stream = rewrite_body(self);
  if (!stream)
    return MHD_NO;
  print(self->server, stream);
  return fclose(stream) == 0 ? reply_text(self, type, self->job.body) : MHD_NO;
}

enum MHD_Result reply_preflight(request *self) {
  reply allowed = begin(self, NULL, "", 0);
  add_header(&allowed, "Access-Control-Allow-Methods", "%s", routes[self->route].methods);
  add_header(&allowed, "Access-Control-Allow-Headers",
             "Authorization, Content-Encoding, Content-Type, If-None-Match, " REQUEST_ID_HEADER);
  add_header(&allowed, "Access-Control-Max-Age", "7200"); // the most that Chromium accepts
  return send_reply(&allowed, MHD_HTTP_NO_CONTENT);
}

// ---- Problems, as RFC 9457 has them

enum MHD_Result reply_problem(request *self) {
  const job_result *result = &self->job.result;
  const uint32_t status = result->status;
  FILE *stream = rewrite_body(self);
  if (!stream)
    return MHD_NO;
  fprintf(stream, "{\"type\":\"about:blank\",\"title\":\"%s\",\"status\":%u,\"detail\":",
          MHD_get_reason_phrase_for(status), status);
  app_print_json(stream, result->detail.text);
  if (result->line)
    fprintf(stream, ",\"line\":%u", result->line);
  if (result->column)
    fprintf(stream, ",\"column\":%u", result->column);
  fputs("}\n", stream);
  if (fclose(stream) != 0)
    return MHD_NO;

  reply problem = begin(self, "application/problem+json", self->job.body, result->body_size);
  add_header(&problem, MHD_HTTP_HEADER_CACHE_CONTROL, "no-store");
  if (status == MHD_HTTP_UNAUTHORIZED)
    add_header(&problem, MHD_HTTP_HEADER_WWW_AUTHENTICATE, "Bearer");
  if (status == MHD_HTTP_METHOD_NOT_ALLOWED)
    add_header(&problem, MHD_HTTP_HEADER_ALLOW, "%s", routes[self->route].methods);
  if (status == MHD_HTTP_UNSUPPORTED_MEDIA_TYPE)
    add_header(&problem, MHD_HTTP_HEADER_ACCEPT_ENCODING, "gzip");
  if (status == MHD_HTTP_SERVICE_UNAVAILABLE)
    add_header(&problem, MHD_HTTP_HEADER_RETRY_AFTER, "1");
  return send_reply(&problem, status);
}

// ---- Pictures

static void add_timings(reply *self) {
  const job *work = &self->request->job;
  const timings *ms = &work->result.ms;
  char stages[MAX_STAGES * 32] = "";
  for (skr_stage stage = 0; skr_stage_name(stage); stage++)
    snprintf(stages + strlen(stages), sizeof stages - strlen(stages), "%s;dur=%.3f, ",
             skr_stage_name(stage), ms->stages[stage]);
  add_header(self, "Server-Timing",
             "queue;dur=%.3f, parse;dur=%.3f, upload;dur=%.3f, %sreadback;dur=%.3f, "
             "encode;dur=%.3f, total;dur=%.3f",
             work->waited_ms, ms->parse, ms->upload, stages, ms->readback, ms->encode,
             skr_now_ms() - work->submitted_ms);
}

// Returns whether the client has this picture already.
static bool add_caching(reply *self) {
  const request *owner = self->request;
  char etag[ETAG_SIZE];
  print_etag(&owner->job.result.tag, etag);
  add_header(self, MHD_HTTP_HEADER_ETAG, "%s", etag);
  add_header(self, MHD_HTTP_HEADER_CACHE_CONTROL, "%s, max-age=%u",
             owner->server->token && !owner->is_signed ? "private" : "public", owner->max_age);
  add_header(self, "Skrender-Cache", "%s", source_names[owner->source]);
  const char *held = request_header(owner, MHD_HTTP_HEADER_IF_NONE_MATCH);
  return held && (strstr(held, etag) || strcmp(held, "*") == 0);
}

enum MHD_Result reply_job(request *self) {
  const job_result *result = &self->job.result;
  const task kind = self->job.header.task;
  const bool undrawn = result->status == MHD_HTTP_NOT_MODIFIED;
  const char *body = self->picture ? self->picture->body : self->job.body;
  reply done = undrawn ? begin(self, NULL, "", 0)
                       : begin(self, format_media_type(result->format), body, result->body_size);
  if (result->format == FORMAT_JSON)
    return send_reply(&done, MHD_HTTP_OK);
  if (result->duration > 0)
    add_header(&done, "Skrender-Duration", "%.9g", result->duration);
  add_timings(&done);
  if (!undrawn)
    add_header(&done, "Skrender-Warning-Count", "%u", result->warnings.count);
  if (!undrawn && result->warnings.count)
    add_header(&done, "Skrender-Warnings", "[%s]", result->warnings.json);
  const bool unchanged = task_is_cacheable(kind) && add_caching(&done);
  return send_reply(&done, unchanged || undrawn ? MHD_HTTP_NOT_MODIFIED : MHD_HTTP_OK);
}
