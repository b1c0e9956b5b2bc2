// Checks a request's headers before it is routed: how its body is framed and encoded, and which
// site it comes from.
#include "skserve/front/request.h"

#include <fnmatch.h>
#include <string.h>
#include <strings.h>

enum { NAME_SIZE = 256 }; // a DNS name has at most 253 characters

// All the lines of one header. libmicrohttpd itself looks only at the first.
typedef struct header {
  const char *name;
  const char *value; // of the first line, or NULL
  int count;
  bool differs; // a later line has another value
} header;

static enum MHD_Result count_line(void *user, enum MHD_ValueKind kind, const char *name,
                                  const char *value) {
  (void)kind;
  header *found = user;
  if (strcasecmp(name, found->name) != 0)
    return MHD_YES;
  if (!found->count++)
    found->value = value;
  found->differs |= strcmp(value, found->value) != 0;
  return MHD_YES;
}

static header find_header(const request *self, const char *name) {
  header found = {.name = name};
  MHD_get_connection_values(self->connection, MHD_HEADER_KIND, count_line, &found);
  return found;
}

// ---- The body

static enum MHD_Result check_name(void *user, enum MHD_ValueKind kind, const char *name,
                                  const char *value) {
  (void)kind;
  (void)value;
  if (strpbrk(name, " \t"))
    request_refuse(user, 400, "the name of a header holds white space");
  return MHD_YES;
}

// If a proxy and this server disagreed on where a body ends, its tail would be taken for another
// client's request. So whatever RFC 9112 calls ambiguous (sections 3.2, 5.1, 6.1, 6.3) is refused.
bool headers_check_framing(request *self, const char *version) {
  const header length = find_header(self, MHD_HTTP_HEADER_CONTENT_LENGTH);
  const header coding = find_header(self, MHD_HTTP_HEADER_TRANSFER_ENCODING);
  const header host = find_header(self, MHD_HTTP_HEADER_HOST);
  const bool is_old = strcmp(version, MHD_HTTP_VERSION_1_0) == 0;
  MHD_get_connection_values(self->connection, MHD_HEADER_KIND, check_name, self);
  if (length.differs)
    request_refuse(self, 400, "the Content-Length headers differ");
  else if (length.count && coding.count)
    request_refuse(self, 400, "there is both a Content-Length and a Transfer-Encoding");
  else if (coding.count && (is_old || coding.count > 1 || strcasecmp(coding.value, "chunked") != 0))
    request_refuse(self, 400, "the only Transfer-Encoding is chunked, in HTTP/1.1");
  else if (host.count > 1 || (!host.count && !is_old))
    request_refuse(self, 400, "there must be exactly one Host header");
  return !request_refused(self);
}

// The worker knows gzip by its first bytes, so the header has only to be acceptable.
bool headers_check_encoding(request *self) {
  static const char *const known[] = {"", "identity", "gzip", "x-gzip"};
  const header coding = find_header(self, MHD_HTTP_HEADER_CONTENT_ENCODING);
  bool acceptable = !coding.count;
  for (size_t i = 0; coding.count == 1 && i < APP_COUNT_OF(known); i++)
    acceptable |= strcasecmp(coding.value, known[i]) == 0;
  return acceptable || request_refuse(self, 415, "the only Content-Encoding is gzip, applied once");
}

// ---- The site

// Takes the host out of "host:port" or "[address]:port". One that is too long becomes "".
static void copy_host(const char *authority, char host[NAME_SIZE]) {
  const bool bracketed = *authority == '[';
  const size_t length = strcspn(authority + bracketed, bracketed ? "]" : ": \t");
  snprintf(host, NAME_SIZE, "%.*s", length < NAME_SIZE ? (int)length : 0, authority + bracketed);
}

// No stranger's name server decides where these lead.
static bool is_own_host(const service_config *config, const char *host) {
  return socket_is_numeric_address(host) || strcasecmp(host, "localhost") == 0 ||
         fnmatch("*.localhost", host, FNM_CASEFOLD) == 0 || strcasecmp(host, config->host) == 0;
}

// A web page can make a browser send requests here, and without a token nothing else stops it. The
// browser names that page in Origin. If the page's own name has been pointed at this machine (DNS
// rebinding), Origin looks right, but Host gives that name away.
bool headers_check_site(request *self) {
  const service_config *config = self->server->config;
  if (self->server->token && !config->allowed_hosts.count)
    return true;
  const char *authority = request_header(self, MHD_HTTP_HEADER_HOST);
  char host[NAME_SIZE];
  copy_host(authority ? authority : "localhost", host); // only HTTP/1.0, so no browser, omits it
  if (!is_own_host(config, host) && !config_lists(&config->allowed_hosts, host))
    return request_refuse(self, 403, "the Host \"%s\" is not allowed (--allow-host adds it)", host);

  const char *origin = request_header(self, "Origin");
  if (!origin || self->shared_with)
    return true;
  const char *slashes = strstr(origin, "://"); // a file or a sandboxed page sends "null"
  copy_host(slashes ? slashes + strlen("://") : origin, host);
  const bool same = slashes && authority && strcasecmp(slashes + strlen("://"), authority) == 0;
  return same || config_lists(&config->allowed_hosts, host) ||
         request_refuse(self, 403,
                        "the Origin \"%.200s\" is not allowed (--allow-host adds a proxy, and "
                        "--allow-origin a site)",
                        origin);
}

// ---- What goes back into the reply

static bool consists_of(const char *text, const char *letters, size_t room) {
  return text && *text && strlen(text) < room && !text[strspn(text, letters)];
}

#define ALPHANUMERIC "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"

// A proxy's id is kept, so that one search finds a request in both logs.
void headers_identify(request *self) {
  const char *given = request_header(self, REQUEST_ID_HEADER);
  if (consists_of(given, ALPHANUMERIC "-_.:=+/", sizeof self->id)) {
    memcpy(self->id, given, strlen(given) + 1);
  } else {
    uint8_t bytes[8];
    process_random_bytes(bytes, sizeof bytes);
    print_hex(bytes, sizeof bytes, self->id);
  }
  const char *origin = request_header(self, "Origin");
  if (consists_of(origin, ALPHANUMERIC "-_.:/[]+", PATTERN_SIZE) &&
      config_lists(&self->server->config->allowed_origins, origin))
    self->shared_with = origin;
}

bool headers_is_preflight(const request *self) {
  return self->shared_with && strcmp(self->method, "OPTIONS") == 0;
}
