// Who may reach the service: the address that it listens on, and the bearer token.
#include "skserve/front/server.h"

#include "common/program.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MAX_TOKEN_BYTES = 4096 };

static bool read_token(server *self, app_error *error) {
  const service_config *config = self->config;
  app_bytes text = {0};
  bool read = true;
  if (config->token_path)
    read = app_read_file(config->token_path, MAX_TOKEN_BYTES, &text, error);
  else if (config->token && !app_bytes_append(&text, config->token, strlen(config->token)))
    read = app_fail(error, "%s", skr_status_name(SKR_ERROR_MEMORY));
  // Workers are started with the same arguments and environment, and must not learn the token.
  if (config->token)
    memset((char *)config->token, 'x', strlen(config->token));
  process_erase_variable("SKSERVE_TOKEN");
  self->token = text.data;
  if (!read || !self->token)
    return read;
  size_t length = 0;
  while (self->token[length] > ' ' && self->token[length] <= '~')
    length++;
  if (!length || length + strspn(self->token + length, "\r\n") != text.size)
    return app_fail(error, "a token is one word of printable ASCII");
  self->token[length] = 0;
  return true;
}

// Compares in constant time, so that timing does not reveal how much of a guess was right.
static bool is_token(const char *token, const char *guess) {
  const size_t length = strlen(token);
  const size_t guess_length = strlen(guess);
  volatile unsigned difference = length != guess_length;
  for (size_t i = 0; i < guess_length; i++)
    difference |= (unsigned char)(guess[i] ^ token[i % length]);
  return !difference;
}

bool access_allows(const server *self, const char *authorization) {
  static const char scheme[] = "Bearer ";
  if (!self->token)
    return true;
  if (!authorization || strncasecmp(authorization, scheme, strlen(scheme)) != 0)
    return false;
  const char *guess = authorization + strlen(scheme);
  return is_token(self->token, guess + strspn(guess, " "));
}

int access_listen(server *self, char url[URL_SIZE], int *status, app_error *error) {
  const service_config *config = self->config;
  *status = 1;
  if (!read_token(self, error))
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
