// The event loop of the front process: starting, serving, reloading, and draining after a signal.
#include "skserve/front/request.h"

#include "skserve/front/log.h"

#include "common/terminal.h"
#include "os/clock.h"
#include "os/file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { EVENT_SIGNAL, EVENT_HTTP, EVENT_WORKERS }; // places in the array for events_wait()
enum {
  SPARE_DESCRIPTORS = 32, // for the log, the loop, /proc, and a worker that is being started
  STOPPING_TICK_MS = 20,  // no event marks the end of --drain-delay, so the loop polls for it
};

typedef struct loop {
  server server;
  io_event *events;
  int signals;
  char url[URL_SIZE];
  uint32_t cached_generation; // of the workers that drew the cached pictures
  bool announced, listening;
  double close_ms; // when to stop listening, once the server is stopping
} loop;

// ---- Starting

// Clients must not take the descriptors that a new worker needs.
static unsigned connection_limit(const service_config *config) {
  const size_t ours = pool_slot_count(config) + SPARE_DESCRIPTORS;
  const size_t allowed = events_allow_descriptors(config->max_connections + ours);
  return allowed > ours ? (unsigned)(allowed - ours) : 1;
}

static bool start_http(server *self, int listener, app_error *error) {
  // This catches a client that stops taking a long reply, whose deadline is far off.
  const unsigned silent_seconds = (unsigned)self->config->client_timeout + 1;
  self->daemon = MHD_start_daemon(
      events_http_flags() | MHD_ALLOW_SUSPEND_RESUME, 0, NULL, NULL, request_handle, self, //
      MHD_OPTION_LISTEN_SOCKET, listener,                                                  //
      MHD_OPTION_CONNECTION_LIMIT, connection_limit(self->config),                         //
      MHD_OPTION_CONNECTION_TIMEOUT, silent_seconds,                                       //
      MHD_OPTION_NOTIFY_CONNECTION, clients_notify, &self->clients,                        //
      MHD_OPTION_NOTIFY_COMPLETED, request_complete, self, MHD_OPTION_END);
  return self->daemon || app_fail(error, "libmicrohttpd could not start: %s", strerror(errno));
}

static bool start(loop *self, int argc, char **argv, int *status, app_error *error) {
  server *front = &self->server;
  const service_config *config = front->config;
  if ((config->tiles && !app_check_folder("--tiles", config->tiles, error)) ||
      (config->cards && !app_check_folder("--cards", config->cards, error)) ||
      (config->assets && !app_check_folder("--assets", config->assets, error)))
    return false;
  self->signals = events_catch_signals();
  self->events = calloc(EVENT_WORKERS + pool_slot_count(config), sizeof *self->events);
  if (self->signals < 0 || !self->events)
    return app_fail(error, "cannot start: %s", strerror(errno));
  const int listener = access_listen(front, self->url, status, error);
  if (listener < 0 || !start_http(front, listener, error))
    return false;
  self->listening = true;
  return pool_open(&front->pool, config, argc, argv) ||
         app_fail(error, "%s", front->pool.detail.text);
}

static void announce(loop *self) {
  self->announced = true;
  log_begin("ready");
  log_text("url", self->url);
  log_text("version", skr_version());
  pool_log_report(&self->server.pool);
}

// ---- Signals, and stopping

// Returns false at the second signal to stop.
static bool take_signal(loop *self) {
  bool stop = false;
  const char *name = events_take_signal(self->signals, &stop);
  if (name && !stop && !self->server.stopping)
    pool_reload(&self->server.pool, name);
  if (!stop)
    return true;
  if (self->server.stopping)
    return false;
  self->server.stopping = true;
  self->close_ms = skr_now_ms() + self->server.config->drain_delay * 1e3;
  log_event("stopping", 0, name);
  return true;
}

static void drain(loop *self) {
  if (skr_now_ms() < self->close_ms)
    return;
  if (self->listening) {
    MHD_run(self->server.daemon); // takes the connections that the kernel has accepted
    skr_os_close(MHD_quiesce_daemon(self->server.daemon));
    self->listening = false;
  }
  clients_expire_idle(&self->server.clients);
}

// ---- The loop

// Of two timeouts for events_wait(), where a negative one means never.
static int sooner(int a, int b) {
  return a < 0 || (b >= 0 && b < a) ? b : a;
}

static void wait_for_events(loop *self) {
  server *front = &self->server;
  const int http = events_http_descriptor(front->daemon);
  self->events[EVENT_SIGNAL] = event_for(self->signals, false);
  self->events[EVENT_HTTP] = event_for(http, false);
  int ms = sooner(pool_watch(&front->pool, self->events + EVENT_WORKERS),
                  clients_check(&front->clients));
  MHD_UNSIGNED_LONG_LONG http_ms = 0;
  if (MHD_get_timeout(front->daemon, &http_ms) == MHD_YES)
    ms = sooner(ms, http_ms < 1000 ? (int)http_ms : 1000);
  if (front->stopping)
    ms = sooner(ms, STOPPING_TICK_MS);
  events_wait(self->events, EVENT_WORKERS + pool_slot_count(front->config), ms);
}

static bool serve(loop *self, app_error *error) {
  server *front = &self->server;
  while (self->listening || front->clients.count) {
    wait_for_events(self);
    if (event_happened(self->events[EVENT_SIGNAL]) && !take_signal(self))
      return app_fail(error, "cut short by a second signal");
    pool_advance(&front->pool, self->events + EVENT_WORKERS);
    if (front->pool.failed)
      return app_fail(error, "%s", front->pool.detail.text);
    if (front->pool.started && !self->announced)
      announce(self);
    if (self->cached_generation != front->pool.serving) // no key leads to those pictures now
      cache_clear(&front->cache);
    self->cached_generation = front->pool.serving;
    MHD_run(front->daemon);
    if (front->stopping)
      drain(self);
    pool_dispatch(&front->pool);
  }
  log_event("stopped", 0, "no request is left");
  return true;
}

int server_run(const service_config *config, int argc, char **argv) {
  loop self = {.server = {.config = config,
                          .cache.budget = config->max_cache,
                          .clients.timeout_ms = config->client_timeout * 1e3},
               .signals = -1};
  int status = 1;
  app_error error;
  if (start(&self, argc, argv, &status, &error) && serve(&self, &error))
    status = 0;
  else
    app_say("%s", error.text);
  pool_close(&self.server.pool); // resumes every connection, as libmicrohttpd needs
  if (self.server.daemon) {
    MHD_run(self.server.daemon);
    MHD_stop_daemon(self.server.daemon);
  }
  cache_clear(&self.server.cache);
  skr_os_close(self.signals);
  free(self.events);
  free(self.server.token);
  free(self.server.signing_key);
  return status;
}
