// The service's options. The front and its workers read them alike, from the same command line and
// environment.
#pragma once

#include "skserve/digest.h"

#include "common/settings.h"

typedef struct service_config {
  app_settings settings;  // what each request starts from
  digest defaults_digest; // of those settings that decide a picture's bytes

  const char *host;
  uint32_t port;
  const char *token, *token_path;
  bool no_token;
  app_list allowed_hosts;   // each is a list of patterns, separated by commas
  app_list allowed_origins; // likewise

  const char *assets;
  const char *cards;
  uint32_t card_max_age;
  const char *signing_key, *signing_key_path;
  const char *url_to_sign;

  const char *tiles;
  uint32_t tile_documents, tile_max_age;

  uint32_t workers, queue, max_connections, max_frames;
  uint64_t worker_memory, max_body, max_reply, max_buffered, max_cache;
  double client_timeout, drain_delay;
  bool quiet, no_confinement;
} service_config;

// Returns APP_GO_ON, or the exit status if all is done or there was a usage error.
int config_read(service_config *config, int argc, char **argv);

enum { PATTERN_SIZE = 320 }; // a scheme, a DNS name of at most 253 characters, and a port

// Takes the next pattern from a list that is separated by commas. Returns false after the last.
bool config_next_pattern(const char **list, char pattern[PATTERN_SIZE]);

// Whether a name matches any pattern in any of such lists.
bool config_lists(const app_list *lists, const char *name);
