// What each path takes, and what answers it.
#include "skserve/front/request.h"

#include "skserve/front/pages.h"
#include "skserve/query.h"

#include <stdlib.h>
#include <string.h>

#define GET_OR_HEAD "GET, HEAD"

// At this zoom a tile's corner is up to 2^35 pixels out, and a double still has 18 bits for
// fractions.
enum { MAX_ZOOM = 24 };

const route routes[ROUTE_COUNT] = {
    [ROUTE_RENDER] = {.name = "render",
                      .path = "/v1/render",
                      .methods = "POST",
                      .needs_token = true,
                      .has_job = true,
                      .task = TASK_RENDER},
    [ROUTE_TILE] = {.name = "tile",
                    .path = "/v1/tiles/",
                    .methods = GET_OR_HEAD,
                    .needs_token = true,
                    .has_job = true,
                    .task = TASK_TILE},
    [ROUTE_LIST] = {.name = "list",
                    .path = "/v1/tiles",
                    .methods = GET_OR_HEAD,
                    .needs_token = true,
                    .has_job = true,
                    .task = TASK_LIST_TILES},
    [ROUTE_HEALTH] = {.name = "healthz", .path = "/healthz", .methods = GET_OR_HEAD},
    [ROUTE_READY] = {.name = "readyz", .path = "/readyz", .methods = GET_OR_HEAD},
    [ROUTE_METRICS] = {.name = "metrics",
                       .path = "/metrics",
                       .methods = GET_OR_HEAD,
                       .needs_token = true},
    [ROUTE_OPENAPI] = {.name = "openapi", .path = "/openapi.json", .methods = GET_OR_HEAD},
    [ROUTE_PAGE] = {.name = "playground", .methods = GET_OR_HEAD},
    [ROUTE_NONE] = {.name = "none"},
};

// ---- Jobs

static bool append(request *self, const char *text, size_t size) {
  return app_bytes_append(&self->job.input, text, size) ||
         request_refuse(self, 503, "there is no memory for the request");
}

static enum MHD_Result add_parameter(void *user, enum MHD_ValueKind kind, const char *name,
                                     size_t name_size, const char *value, size_t value_size) {
  (void)kind;
  request *self = user;
  if (strlen(name) != name_size || (value && strlen(value) != value_size))
    request_refuse(self, 400, "the query holds a zero byte");
  else if ((name_size || value) && append(self, name, name_size + 1))
    append(self, value ? value : "", value_size + 1);
  return request_refused(self) ? MHD_NO : MHD_YES;
}

// The worker parses the query again. Here a bad one is refused without a wait.
static bool take_query(request *self) {
  job *work = &self->job;
  MHD_get_connection_values_n(self->connection, MHD_GET_ARGUMENT_KIND, add_parameter, self);
  work->header.query_size = work->input.size;
  query parsed;
  app_error error;
  return !request_refused(self) &&
         (query_parse(&parsed, &self->server->config->settings, work->header.task, work->input.data,
                      work->input.size, &error) ||
          request_refuse(self, 400, "%s", error.text));
}

// Reads a slash and a number, and steps past them.
static bool read_step(const char **text, uint32_t *number) {
  const size_t digits = **text == '/' ? strspn(*text + 1, "0123456789") : 0;
  if (!digits || digits > 9) // more could overflow
    return false;
  *number = (uint32_t)strtoul(*text + 1, NULL, 10);
  *text += 1 + digits;
  return true;
}

static bool take_format(request *self, const char *extension) {
  char *format = self->job.header.format;
  skr_codec codec;
  return !strpbrk(extension, "./") && skr_codec_from_name(extension, &codec) &&
         (size_t)snprintf(format, sizeof self->job.header.format, "%s", extension) <
             sizeof self->job.header.format;
}

static bool take_tile(request *self, const char *name) {
  tile_address *tile = &self->job.header.tile;
  const size_t length = strcspn(name, "/");
  const char *rest = name + length;
  if (!read_step(&rest, &tile->zoom) || !read_step(&rest, &tile->x) ||
      !read_step(&rest, &tile->y) || *rest != '.' || !take_format(self, rest + 1))
    return request_refuse(self, 404, "a tile is at /v1/tiles/NAME/Z/X/Y.png, .jpg or .webp");
  if (tile->zoom > MAX_ZOOM)
    return request_refuse(self, 404, "the deepest zoom is %d", MAX_ZOOM);
  if ((tile->x | tile->y) >> tile->zoom)
    return request_refuse(self, 404, "at zoom %u, X and Y run from 0 to %u", tile->zoom,
                          (1U << tile->zoom) - 1);
  return append(self, name, length);
}

// ---- Routing

static route_id find_route(const char *path) {
  for (route_id id = 0; routes[id].path; id++) {
    const size_t length = strlen(routes[id].path);
    const bool begins = routes[id].path[length - 1] == '/';
    if (strncmp(path, routes[id].path, length + !begins) == 0)
      return id;
  }
  return page_find(path) ? ROUTE_PAGE : ROUTE_NONE;
}

static bool takes_method(const route *self, const char *method) {
  if (strcmp(self->methods, GET_OR_HEAD) == 0)
    return strcmp(method, "GET") == 0 || strcmp(method, "HEAD") == 0;
  return strcmp(method, self->methods) == 0;
}

void route_begin(request *self, const char *path) {
  self->route = find_route(path);
  const route *found = &routes[self->route];
  self->job.header.task = found->task;
  if (request_refused(self) || !headers_check_site(self))
    return;
  if (self->route == ROUTE_NONE)
    request_refuse(self, 404, "there is no such route; /openapi.json lists them");
  else if (headers_is_preflight(self)) // which carries no token
    return;
  else if (!takes_method(found, self->method))
    request_refuse(self, 405, "this route takes %s", found->methods);
  else if (found->needs_token &&
           !access_allows(self->server, request_header(self, MHD_HTTP_HEADER_AUTHORIZATION)))
    request_refuse(self, 401, "the header \"Authorization: Bearer TOKEN\" is missing or wrong");
  if (request_refused(self) || !found->has_job || !take_query(self))
    return;
  if (self->route == ROUTE_TILE)
    take_tile(self, path + strlen(found->path));
  else if (self->route == ROUTE_RENDER)
    headers_check_encoding(self);
}

static enum MHD_Result answer_ready(request *self) {
  const pool *workers = &self->server->pool;
  if (self->server->stopping)
    request_refuse(self, 503, "the service is stopping");
  else if (!pool_count(workers, WORKER_IDLE) && !pool_count(workers, WORKER_BUSY))
    request_refuse(self, 503, "no worker is ready");
  return request_refused(self) ? reply_problem(self) : reply_text(self, "text/plain", "ready\n");
}

enum MHD_Result route_answer(request *self) {
  if (headers_is_preflight(self))
    return reply_preflight(self);
  const page *file = page_find(self->path);
  if (file)
    return reply_text(self, file->type, file->text);
  switch (self->route) {
  case ROUTE_HEALTH:
    return reply_text(self, "text/plain", "ok\n");
  case ROUTE_READY:
    return answer_ready(self);
  case ROUTE_METRICS:
    return reply_printed(self, "text/plain; version=0.0.4", metrics_print);
  case ROUTE_OPENAPI:
    return reply_printed(self, "application/json", openapi_print);
  default:
    return reply_job(self);
  }
}
