// The front: one thread, one loop, and no locks. A request that needs a worker is suspended in
// libmicrohttpd until its job is done.
//
//   server.c    the loop, signals and stopping      routes.c   what each path does
//   access.c    the listening socket and the token  reply.c    responses and their headers
//   request.c   a request, from headers to log      metrics.c, openapi.c
//   headers.c   framing, encoding, Host and Origin  cache.c    pictures that were drawn lately
//   drawing.c   from a request to a job, or none    pool.c, workers.c
//   jobs.c      paths and queries of jobs           secret.c, signature.c, pages.c
#pragma once

#include "skserve/front/cache.h"
#include "skserve/front/clients.h"
#include "skserve/front/pool.h"
#include "skserve/os/sockets.h"

#include <stdio.h>

typedef enum route_id {
  ROUTE_RENDER,
  ROUTE_ELEMENT,
  ROUTE_CARD,
  ROUTE_CARD_LIST,
  ROUTE_TILE,
  ROUTE_LIST,
  ROUTE_HEALTH,
  ROUTE_READY,
  ROUTE_METRICS,
  ROUTE_OPENAPI,
  ROUTE_PAGE,
  ROUTE_NONE,
  ROUTE_COUNT,
} route_id;

// Where a tile or a card came from.
typedef enum source {
  SOURCE_NONE,
  SOURCE_WORKER,
  SOURCE_CACHE,
  SOURCE_LEADER,
  SOURCE_COUNT
} source;
extern const char *const source_names[SOURCE_COUNT];

enum { STATUS_COUNT = 600, BUCKET_COUNT = 14 };

typedef struct metrics {
  uint64_t replies[ROUTE_COUNT][STATUS_COUNT];
  uint64_t durations[ROUTE_COUNT][BUCKET_COUNT + 1];
  double seconds[ROUTE_COUNT];
  uint64_t sources[SOURCE_COUNT];
  uint64_t bytes_in, bytes_out, warnings;
} metrics;

typedef struct server {
  const service_config *config;
  char *token, *signing_key;
  struct MHD_Daemon *daemon;
  pool pool;
  reply_cache cache;
  void *flights; // a tsearch() tree of the requests that equal ones may follow
  clients clients;
  metrics metrics;
  uint64_t buffered; // bytes of bodies and of unsent replies
  bool stopping;
} server;

// Returns the exit status.
int server_run(const service_config *config, int argc, char **argv);

// ---- access.c

// Reads the secrets and opens the socket. Returns -1 and sets `status` if it cannot, or may not.
int access_listen(server *self, char url[URL_SIZE], int *status, app_error *error);

// `authorization` is that header, or NULL.
bool access_allows(const server *self, const char *authorization);

// ---- metrics.c, openapi.c

void metrics_count(metrics *self, route_id id, uint32_t status, double ms);
void metrics_print(const server *self, FILE *stream);
void openapi_print(const server *self, FILE *stream);
