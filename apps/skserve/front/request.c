// libmicrohttpd calls once with the headers, once for each piece of the body, and once at its end,
// and again when a suspended request is resumed. Only the first and the last call may reply.
#include "skserve/front/request.h"

#include "skserve/front/log.h"

#include "os/clock.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

// Most clients read no reply before they have sent their whole body. So a refused body is read and
// thrown away, unless it passes the limit by more than this.
enum { MAX_DISCARDED_BYTES = 64 << 20 };

bool request_refuse(request *self, uint32_t status, const char *format, ...) {
  if (request_refused(self))
    return false;
  job_result *result = &self->job.result;
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(result->detail.text, sizeof result->detail.text, format, arguments);
  va_end(arguments);
  result->status = status;
  return false;
}

static void set_buffered(request *self, uint64_t bytes) {
  self->server->buffered += bytes - self->buffered;
  self->buffered = bytes;
}

static void drop_input(request *self) {
  free(self->job.input.data);
  self->job.input = (app_bytes){0};
  set_buffered(self, 0);
}

static bool is_far_too_large(const request *self, uint64_t size) {
  const uint64_t max = self->server->config->max_body;
  return size > max && size - max > MAX_DISCARDED_BYTES;
}

// Whether a body of `size` bytes is allowed, and there is room to buffer `more` bytes.
static bool check_room(request *self, uint64_t size, uint64_t more) {
  const server *front = self->server;
  const service_config *config = front->config;
  if (size > config->max_body)
    return request_refuse(self, 413,
                          "the body is over the limit of %" PRIu64 " bytes (--max-body raises it)",
                          config->max_body);
  if (front->buffered > config->max_buffered || more > config->max_buffered - front->buffered)
    return request_refuse(self, 503,
                          "too many bytes of other requests and replies are buffered "
                          "(--max-buffered raises the limit)");
  return true;
}

bool request_check_token(request *self) {
  return access_allows(self->server, request_header(self, MHD_HTTP_HEADER_AUTHORIZATION)) ||
         request_refuse(self, 401,
                        "the header \"Authorization: Bearer TOKEN\" is missing or wrong");
}

bool request_check_queue(request *self) {
  return pool_has_room(&self->server->pool) || request_refuse(self, 503, "the queue is full");
}

static void hold_result(request *self) {
  drop_input(self);
  set_buffered(self, self->job.result.body_size);
}

void request_resume(request *self) {
  hold_result(self);
  MHD_resume_connection(self->connection);
}

// ---- libmicrohttpd's calls

static bool takes_body(const request *self) {
  return routes[self->route].has_job && task_takes_body(routes[self->route].task);
}

static bool needs_job(const request *self) {
  return routes[self->route].has_job && !headers_is_preflight(self);
}

static enum MHD_Result begin(request *self, const char *path, const char *version) {
  const char *length = request_header(self, MHD_HTTP_HEADER_CONTENT_LENGTH);
  const uint64_t declared = length ? strtoull(length, NULL, 10) : 0;
  self->client->in_request = true;
  client_reset_deadline(&self->server->clients, self->client, 0);
  self->must_close = !headers_check_framing(self, version);
  headers_identify(self);
  route_begin(self, path);
  // A tile or a card may turn out to need no place in the queue.
  if (needs_job(self) && check_room(self, declared, declared) && takes_body(self))
    request_check_queue(self);
  const bool expects_continue = request_header(self, MHD_HTTP_HEADER_EXPECT) != NULL;
  if (request_refused(self) &&
      (self->must_close || expects_continue || is_far_too_large(self, declared)))
    return reply_problem(self);
  return MHD_YES;
}

static enum MHD_Result take_chunk(request *self, const char *bytes, size_t size) {
  self->bytes_in += size;
  client_extend_deadline(&self->server->clients, self->client, size);
  if (!takes_body(self))
    request_refuse(self, 400, "this route takes no body");
  if (!request_refused(self) && check_room(self, self->bytes_in, size) &&
      !app_bytes_append(&self->job.input, bytes, size))
    request_refuse(self, 503, "there is no memory for the body");
  if (request_refused(self))
    drop_input(self);
  else
    set_buffered(self, self->bytes_in);
  return is_far_too_large(self, self->bytes_in) ? MHD_NO : MHD_YES;
}

// Returns true if the request has been suspended.
static bool submit(request *self) {
  if (takes_body(self) && !self->bytes_in)
    return request_refuse(self, 400, "the body is empty: send the SVG itself as the body");
  self->submitted = true;
  if (!drawing_start(self)) {
    hold_result(self);
    return false;
  }
  self->client->deadline_ms = 0;
  MHD_suspend_connection(self->connection);
  return true;
}

// The content type is otherwise ignored, but it can explain why the body's first byte is not SVG.
static void explain_form_upload(request *self) {
  job_result *result = &self->job.result;
  const char *type = request_header(self, MHD_HTTP_HEADER_CONTENT_TYPE);
  if (takes_body(self) && result->line == 1 && result->column == 1 && type &&
      (strcasestr(type, "multipart/") || strcasestr(type, "json")))
    app_fail(&result->detail, "%s; send the SVG itself as the body, not a form or JSON",
             result->detail.text);
}

static enum MHD_Result end(request *self) {
  if (!request_refused(self) && needs_job(self) && !self->submitted && submit(self))
    return MHD_YES;
  if (!request_refused(self))
    return route_answer(self);
  explain_form_upload(self);
  return reply_problem(self);
}

enum MHD_Result request_handle(void *user, struct MHD_Connection *connection, const char *path,
                               const char *method, const char *version, const char *upload,
                               size_t *upload_size, void **state) {
  request *self = *state;
  const size_t size = *upload_size;
  *upload_size = 0;
  if (self)
    return size ? take_chunk(self, upload, size) : end(self);
  client *sender = client_of(connection);
  self = sender ? malloc(sizeof *self) : NULL;
  if (!self)
    return MHD_NO;
  *self = (request){
      .server = user, .connection = connection, .client = sender, .start_ms = skr_now_ms()};
  snprintf(self->method, sizeof self->method, "%s", method);
  snprintf(self->path, sizeof self->path, "%s", path);
  *state = self;
  return begin(self, path, version);
}

// ---- Logging and cleaning up

static void log_request(const request *self, uint32_t status, bool delivered, double ms) {
  const job_result *result = &self->job.result;
  log_begin("request");
  log_text("id", self->id);
  log_text("client", self->client->address);
  log_text("method", self->method);
  log_text("path", self->path);
  fprintf(stderr,
          ",\"status\":%u,\"ms\":%.3f,\"queue_ms\":%.3f,\"bytes_in\":%" PRIu64
          ",\"bytes_out\":%" PRIu64 ",\"warnings\":%u",
          status, ms, self->job.waited_ms, self->bytes_in, self->bytes_out, result->warnings.count);
  if (self->picture || self->job.result.status == MHD_HTTP_NOT_MODIFIED)
    log_text("cache", source_names[self->source]);
  if (request_refused(self))
    log_text("detail", result->detail.text);
  else if (!delivered)
    log_text("detail", "the client left or was too slow");
  log_end();
}

void request_complete(void *user, struct MHD_Connection *connection, void **state,
                      enum MHD_RequestTerminationCode code) {
  (void)connection;
  server *front = user;
  request *self = *state;
  if (!self)
    return;
  const double now = skr_now_ms();
  const double deadline = self->client->deadline_ms;
  uint32_t status = self->job.result.status;
  if (!self->replied && !request_refused(self))
    status = deadline != 0 && now > deadline ? 408 : 499; // 499 is nginx's code: the client left
  metrics_count(&front->metrics, self->route, status, now - self->start_ms);
  front->metrics.sources[self->source] += task_is_cacheable(self->job.header.task);
  front->metrics.bytes_in += self->bytes_in;
  front->metrics.bytes_out += self->bytes_out;
  front->metrics.warnings += self->job.result.warnings.count;
  if (!front->config->quiet)
    log_request(self, status, code == MHD_REQUEST_TERMINATED_COMPLETED_OK, now - self->start_ms);
  self->client->in_request = false;
  client_reset_deadline(&front->clients, self->client, 0);
  drop_input(self);
  picture_release(self->picture);
  free(self->job.body);
  free(self);
  *state = NULL;
}
