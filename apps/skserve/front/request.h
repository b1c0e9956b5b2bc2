// One request, from its headers to its line in the log.
#pragma once

#include "skserve/front/server.h"

#define REQUEST_ID_HEADER "X-Request-Id"
enum { REQUEST_ID_SIZE = 129 };

typedef struct request {
  job job; // first, so that a job leads back to its request. Its result decides the reply.
  server *server;
  struct MHD_Connection *connection;
  client *client;
  route_id route;
  char method[16], path[256]; // perhaps cut short: for the log, and to find a page
  char id[REQUEST_ID_SIZE];
  const char *shared_with; // the Origin whose scripts may read the reply, or NULL
  uint32_t max_age;        // how long clients may cache a tile or a card, in seconds
  bool is_signed;
  double start_ms;
  uint64_t bytes_in, bytes_out;
  uint64_t buffered; // its part of the server's `buffered`

  // For drawing.c.
  digest cache_key, flight_key;
  source source;
  picture *picture;         // the body of a tile or a card, in place of the job's
  struct request *follower; // the next request that waits for the same job
  bool leads;               // it is among the server's `flights`

  bool submitted;
  bool replied;
  bool must_close; // nobody can tell where the next request would begin
} request;

// ---- request.c: libmicrohttpd's callbacks, with a `server`

enum MHD_Result request_handle(void *user, struct MHD_Connection *connection, const char *path,
                               const char *method, const char *version, const char *upload,
                               size_t *upload_size, void **state);
void request_complete(void *user, struct MHD_Connection *connection, void **state,
                      enum MHD_RequestTerminationCode code);

// Decides that the reply is an error, unless it is one already. Returns false.
bool request_refuse(request *self, uint32_t status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

// Each refuses the request and returns false: if the token is wrong, and if the queue is full.
bool request_check_token(request *self);
bool request_check_queue(request *self);

// Goes on with a request that has waited for a job.
void request_resume(request *self);

static inline bool request_refused(const request *self) {
  return self->job.result.status >= 400;
}

static inline const char *request_header(const request *self, const char *name) {
  return MHD_lookup_connection_value(self->connection, MHD_HEADER_KIND, name);
}

// ---- headers.c: each refuses the request and returns false if its headers are not acceptable

// After this one fails, the connection must be closed without reading the body.
bool headers_check_framing(request *self, const char *version);
bool headers_check_encoding(request *self);
bool headers_check_site(request *self);

// Sets the request's `id` and `shared_with`.
void headers_identify(request *self);

// Whether this is a browser's question before a request from another site.
bool headers_is_preflight(const request *self);

// ---- jobs.c

// Fills in the job's header and all of its input but a body, or refuses the request.
void job_prepare(request *self, const char *path);

// ---- drawing.c

// Returns true if the request must wait for request_resume(). Otherwise it has its result already.
bool drawing_start(request *self);

// ---- routes.c

typedef struct route {
  const char *name; // in metrics
  const char *path; // with a last slash, how the path begins
  const char *methods;
  bool needs_token;
  bool has_job; // a worker answers it
  task task;
} route;

extern const route routes[ROUTE_COUNT];

// Finds the route, checks the method and the token, and prepares the job.
void route_begin(request *self, const char *path);

// The reply of a request that has not been refused, and whose job, if it has one, is done.
enum MHD_Result route_answer(request *self);

// ---- reply.c

enum MHD_Result reply_problem(request *self);
enum MHD_Result reply_job(request *self);
enum MHD_Result reply_preflight(request *self);
enum MHD_Result reply_text(request *self, const char *type, const char *static_text);
enum MHD_Result reply_printed(request *self, const char *type,
                              void (*print)(const server *, FILE *));
