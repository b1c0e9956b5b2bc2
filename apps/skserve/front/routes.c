// What each path takes, and what answers it.
#include "skserve/front/request.h"

#include "skserve/front/pages.h"

#include <string.h>

#define GET_OR_HEAD "GET, HEAD"

const route routes[ROUTE_COUNT] = {
    [ROUTE_RENDER] = {.name = "render",
                      .path = "/v1/render",
                      .methods = "POST",
                      .needs_token = true,
                      .has_job = true,
                      .task = TASK_RENDER},
    [ROUTE_ELEMENT] = {.name = "element",
                       .path = "/v1/element",
                       .methods = "POST",
                       .needs_token = true,
                       .has_job = true,
                       .task = TASK_ELEMENT},
    // A signature can stand for the token, so jobs.c checks for either.
    [ROUTE_CARD] = {.name = "card",
                    .path = "/v1/cards/",
                    .methods = GET_OR_HEAD,
                    .has_job = true,
                    .task = TASK_CARD},
    [ROUTE_CARD_LIST] = {.name = "card_list",
                         .path = "/v1/cards",
                         .methods = GET_OR_HEAD,
                         .needs_token = true,
                         .has_job = true,
                         .task = TASK_LIST_CARDS},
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
  else if (found->needs_token)
    request_check_token(self);
  if (!request_refused(self) && found->has_job)
    job_prepare(self, path);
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
