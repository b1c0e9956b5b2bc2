// Who may reach the service: the address that it listens on, and the bearer token.
#include "skserve/front/server.h"

#include "common/program.h"

#include <errno.h>
#include <netdb.h>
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

static bool is_loopback(const struct sockaddr *address) {
  if (address->sa_family == AF_INET6)
    return IN6_IS_ADDR_LOOPBACK(&((const struct sockaddr_in6 *)address)->sin6_addr);
  return ntohl(((const struct sockaddr_in *)address)->sin_addr.s_addr) >> 24 == IN_LOOPBACKNET;
}

static int open_socket(const struct addrinfo *address, char url[URL_SIZE]) {
  const int on = 1;
  const int listener = socket(address->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
  if (listener < 0)
    return -1;
  struct sockaddr_storage bound;
  socklen_t size = sizeof bound;
  if (setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) != 0 ||
      bind(listener, address->ai_addr, address->ai_addrlen) != 0 ||
      listen(listener, SOMAXCONN) != 0 ||
      getsockname(listener, (struct sockaddr *)&bound, &size) != 0) {
    const int cause = errno;
    close(listener);
    errno = cause;
    return -1;
  }
  char host[64] = "";
  char port[8] = "";
  getnameinfo((struct sockaddr *)&bound, size, host, sizeof host, port, sizeof port,
              NI_NUMERICHOST | NI_NUMERICSERV);
  const bool six = address->ai_family == AF_INET6;
  snprintf(url, URL_SIZE, "http://%s%s%s:%s", six ? "[" : "", host, six ? "]" : "", port);
  return listener;
}

int access_listen(server *self, char url[URL_SIZE], int *status, app_error *error) {
  const service_config *config = self->config;
  *status = 1;
  if (!read_token(self, error))
    return -1;
  char port[8];
  snprintf(port, sizeof port, "%u", (uint16_t)config->port);
  const struct addrinfo wanted = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV};
  struct addrinfo *found = NULL;
  const int cause = getaddrinfo(config->host, port, &wanted, &found);
  if (cause) {
    app_fail(error, "--host %s: %s", config->host, gai_strerror(cause));
    return -1;
  }
  int listener = -1;
  if (!is_loopback(found->ai_addr) && !self->token && !config->no_token) {
    *status = APP_EXIT_USAGE;
    app_fail(error, "%s is beyond loopback: set SKSERVE_TOKEN or --token-file, or say --no-token",
             config->host);
  } else {
    listener = open_socket(found, url);
    if (listener < 0)
      app_fail(error, "cannot listen on %s port %s: %s", config->host, port, strerror(errno));
  }
  freeaddrinfo(found);
  return listener;
}
