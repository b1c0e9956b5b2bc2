// The service's options. The front and its workers read them alike, from the same command line and
// environment.
#pragma once

#include "common/settings.h"

typedef struct service_config {
  app_settings settings; // what each request starts from

  const char *host;
  uint32_t port;
  const char *token, *token_path;
  bool no_token;
  app_list allowed_hosts; // each is a list of patterns, separated by commas

  const char *tiles;
  uint32_t tile_documents, tile_max_age;

  uint32_t workers, queue, max_connections;
  uint64_t worker_memory, max_body, max_reply, max_buffered;
  double client_timeout, drain_delay;
  bool quiet;
} service_config;

// Returns APP_GO_ON, or the exit status if all is done or there was a usage error.
int config_read(service_config *config, int argc, char **argv);
