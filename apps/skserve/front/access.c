// Who may reach the service: the address that it listens on, and the bearer token.
#include "skserve/front/server.h"

#include "skserve/front/secret.h"
#include "skserve/front/signature.h"

#include "common/program.h"

#include <string.h>
#include <strings.h>

bool access_allows(const server *self, const char *authorization) {
  static const char scheme[] = "Bearer ";
  if (!self->token)
    return true;
  if (!authorization || strncasecmp(authorization, scheme, strlen(scheme)) != 0)
    return false;
  const char *guess = authorization + strlen(scheme);
  return secret_equals(self->token, guess + strspn(guess, " "));
}

int access_listen(server *self, char url[URL_SIZE], int *status, app_error *error) {
  const service_config *config = self->config;
  *status = 1;
  if (!secret_take(config->token, config->token_path, "SKSERVE_TOKEN", "token", &self->token,
                   error) ||
      !signature_take_key(config, &self->signing_key, error))
    return -1;
  bool beyond_loopback = false;
  const int listener =
      socket_listen(config->host, (uint16_t)config->port, !self->token && !config->no_token, url,
                    &beyond_loopback, error);
  if (beyond_loopback) {
    *status = APP_EXIT_USAGE;
    app_fail(error, "%s is beyond loopback: set SKSERVE_TOKEN or --token-file, or say --no-token",
             config->host);
  }
  return listener;
}
