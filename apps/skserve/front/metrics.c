// Counters and gauges, in Prometheus's text format. No label holds anything that a client chose.
#include "skserve/front/request.h"

#include <inttypes.h>

static const double bucket_seconds[BUCKET_COUNT] = {0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1,
                                                    0.25,  0.5,    1,     2.5,  5,     10,   30};

void metrics_count(metrics *self, route_id id, uint32_t status, double ms) {
  size_t bucket = 0;
  while (bucket < BUCKET_COUNT && ms / 1e3 > bucket_seconds[bucket])
    bucket++;
  self->replies[id][status]++;
  self->durations[id][bucket]++;
  self->seconds[id] += ms / 1e3;
}

static void print_head(FILE *stream, const char *name, const char *type, const char *help) {
  fprintf(stream, "# HELP skserve_%s %s\n# TYPE skserve_%s %s\n", name, help, name, type);
}

static void print_one(FILE *stream, const char *name, const char *type, const char *help,
                      uint64_t value) {
  print_head(stream, name, type, help);
  fprintf(stream, "skserve_%s %" PRIu64 "\n", name, value);
}

static void print_durations(const metrics *self, route_id id, FILE *stream) {
  static const char series[] = "skserve_request_duration_seconds";
  const char *name = routes[id].name;
  uint64_t count = 0;
  for (size_t bucket = 0; bucket <= BUCKET_COUNT; bucket++) {
    char bound[16] = "+Inf";
    if (bucket < BUCKET_COUNT)
      snprintf(bound, sizeof bound, "%g", bucket_seconds[bucket]);
    count += self->durations[id][bucket];
    fprintf(stream, "%s_bucket{route=\"%s\",le=\"%s\"} %" PRIu64 "\n", series, name, bound, count);
  }
  fprintf(stream, "%s_sum{route=\"%s\"} %.6f\n", series, name, self->seconds[id]);
  fprintf(stream, "%s_count{route=\"%s\"} %" PRIu64 "\n", series, name, count);
}

static void print_requests(const metrics *self, FILE *stream) {
  print_head(stream, "requests_total", "counter", "Requests that have ended.");
  for (route_id id = 0; id < ROUTE_COUNT; id++)
    for (unsigned status = 0; status < STATUS_COUNT; status++)
      if (self->replies[id][status])
        fprintf(stream, "skserve_requests_total{route=\"%s\",status=\"%u\"} %" PRIu64 "\n",
                routes[id].name, status, self->replies[id][status]);
  print_head(stream, "request_duration_seconds", "histogram",
             "From a request's headers to the end of its reply.");
  print_durations(self, ROUTE_RENDER, stream);
  print_durations(self, ROUTE_CARD, stream);
  print_durations(self, ROUTE_TILE, stream);
  print_one(stream, "received_bytes_total", "counter", "Bodies of requests.", self->bytes_in);
  print_one(stream, "sent_bytes_total", "counter", "Bodies of replies.", self->bytes_out);
  print_one(stream, "warnings_total", "counter", "Warnings about documents.", self->warnings);
}

static void print_workers(const pool *self, FILE *stream) {
  static const char *const states[WORKER_STATE_COUNT] = {"vacant", "starting", "idle", "busy",
                                                         "gone"};
  print_head(stream, "workers", "gauge", "Worker processes.");
  for (worker_state state = WORKER_STARTING; state < WORKER_STATE_COUNT; state++)
    fprintf(stream, "skserve_workers{state=\"%s\"} %u\n", states[state], pool_count(self, state));
  print_head(stream, "workers_lost_total", "counter", "Workers that had to be replaced.");
  for (loss cause = 0; cause < LOSS_COUNT; cause++)
    fprintf(stream, "skserve_workers_lost_total{cause=\"%s\"} %" PRIu64 "\n", loss_names[cause],
            self->losses[cause]);
  uint64_t resident = 0;
  for (const worker_slot *slot = self->slots; slot < self->end; slot++)
    resident += process_resident_bytes(&slot->process);
  print_one(stream, "workers_resident_bytes", "gauge", "The memory of all workers.", resident);
  print_one(stream, "queued_requests", "gauge", "Requests that wait for a worker.", self->waiting);
}

static void print_cache(const server *self, FILE *stream) {
  print_head(stream, "cache_requests_total", "counter",
             "Tiles and cards that went to a worker, were cached, or waited for an equal request.");
  for (source from = SOURCE_WORKER; from < SOURCE_COUNT; from++)
    fprintf(stream, "skserve_cache_requests_total{result=\"%s\"} %" PRIu64 "\n", source_names[from],
            self->metrics.sources[from]);
  print_one(stream, "cache_bytes", "gauge", "The memory of cached replies.", self->cache.bytes);
  print_one(stream, "cache_entries", "gauge", "Cached replies.", self->cache.count);
}

void metrics_print(const server *self, FILE *stream) {
  print_requests(&self->metrics, stream);
  print_workers(&self->pool, stream);
  print_cache(self, stream);
  print_one(stream, "buffered_bytes", "gauge", "Bodies and unsent replies.", self->buffered);
  print_one(stream, "connections", "gauge", "Open connections.", self->clients.count);
}
