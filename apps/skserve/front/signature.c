// Makes the signatures of cards, for the service to check and for --sign to print.
#include "skserve/front/signature.h"

#include "skserve/front/secret.h"

#include "common/program.h"
#include "common/terminal.h"

#include <microhttpd.h>
#include <nettle/hmac.h>

#include <stdlib.h>

// Anyone who has a signed URL can try keys against it, as fast as their machines allow.
enum { MIN_KEY_LENGTH = 16 };

bool card_query_add(card_query *self, const char *name, const char *value, app_error *error) {
  const bool is_signature = strcmp(name, SIGNATURE_PARAMETER) == 0;
  size_t at = 0;
  while (at < self->count && strcmp(self->items[at].name, name) < 0)
    at++;
  if (is_signature ? self->signature != NULL
                   : at < self->count && strcmp(self->items[at].name, name) == 0)
    return app_fail(error, "%.200s was given more than once", name);
  if (is_signature) {
    self->signature = value;
    return true;
  }
  if (self->count == MAX_CARD_PARAMETERS)
    return app_fail(error, "a card takes at most %d parameters", MAX_CARD_PARAMETERS);
  memmove(&self->items[at + 1], &self->items[at], (self->count++ - at) * sizeof *self->items);
  self->items[at] = (parameter){.name = name, .value = value};
  return true;
}

static void add_after_zero(struct hmac_sha256_ctx *state, const char *text) {
  hmac_sha256_update(state, 1, (const uint8_t *)"");
  hmac_sha256_update(state, strlen(text), (const uint8_t *)text);
}

void signature_of(const char *key, const char *path, const card_query *query,
                  char signature[SIGNATURE_SIZE]) {
  struct hmac_sha256_ctx state;
  hmac_sha256_set_key(&state, strlen(key), (const uint8_t *)key);
  hmac_sha256_update(&state, strlen(path), (const uint8_t *)path);
  for (size_t i = 0; i < query->count; i++) {
    add_after_zero(&state, query->items[i].name);
    add_after_zero(&state, query->items[i].value);
  }
  digest result;
  hmac_sha256_digest(&state, sizeof result.bytes, result.bytes);
  print_hex(result.bytes, sizeof result.bytes, signature);
}

bool signature_take_key(const service_config *config, char **key, app_error *error) {
  return secret_take(config->signing_key, config->signing_key_path, "SKSERVE_SIGNING_KEY",
                     "signing key", key, error) &&
         (!*key || strlen(*key) >= MIN_KEY_LENGTH ||
          app_fail(error,
                   "a signing key needs at least %d characters; make one with: openssl rand "
                   "-hex 32",
                   MIN_KEY_LENGTH));
}

// ---- The option --sign

// Cuts `*text` at the first `separator`, and returns the part before it. Past the end, "".
static char *cut(char **text, const char *separator) {
  char *part = *text;
  *text += strcspn(part, separator);
  if (**text)
    *(*text)++ = 0;
  return part;
}

// In place, as libmicrohttpd decodes a query.
static char *decode(char *text) {
  for (char *plus = text; (plus = strchr(plus, '+'));)
    *plus = ' ';
  MHD_http_unescape(text);
  return text;
}

// Whatever comes before /v1/cards/ is a host, or a prefix that a proxy takes off.
static bool sign(const char *key, char *url, char signature[SIGNATURE_SIZE], app_error *error) {
  if (strchr(url, '#'))
    return app_fail(error, "--sign takes a URL in which # is written %%23");
  char *path = strstr(cut(&url, "?"), "/v1/cards/");
  if (!path)
    return app_fail(error, "--sign takes the URL of a card, such as /v1/cards/post.png?title=Hi");
  MHD_http_unescape(path);
  card_query query = {0};
  while (*url) {
    char *value = cut(&url, "&");
    const bool is_empty = !*value;
    char *name = cut(&value, "=");
    if (!is_empty && !card_query_add(&query, decode(name), decode(value), error))
      return false;
  }
  signature_of(key, path, &query, signature);
  return !query.signature || app_fail(error, "--sign takes a URL that has no signature yet");
}

// What was typed as it is, such as a space, is escaped, so that the result is a valid URL.
static void print_escaped_url(const char *url) {
  for (const unsigned char *letter = (const unsigned char *)url; *letter; letter++)
    if (*letter <= ' ' || *letter > '~' || strchr("\"'<>\\^`{|}", *letter))
      printf("%%%02X", *letter);
    else
      putchar(*letter);
}

static bool sign_given_url(const service_config *config, char signature[SIGNATURE_SIZE],
                           app_error *error) {
  char *key = NULL;
  char *url = strdup(config->url_to_sign);
  bool done = signature_take_key(config, &key, error);
  if (done && !key)
    done = app_fail(error, "--sign needs SKSERVE_SIGNING_KEY or --signing-key-file");
  else if (done && !url)
    done = app_fail(error, "%s", skr_status_name(SKR_ERROR_MEMORY));
  else if (done)
    done = sign(key, url, signature, error);
  free(url);
  free(key);
  return done;
}

int signature_print_url(const service_config *config) {
  char signature[SIGNATURE_SIZE] = "";
  app_error error;
  if (!sign_given_url(config, signature, &error)) {
    app_say("%s", error.text);
    return APP_EXIT_USAGE;
  }
  print_escaped_url(config->url_to_sign);
  printf("%c" SIGNATURE_PARAMETER "=%s\n", strchr(config->url_to_sign, '?') ? '&' : '?', signature);
  return app_finish_output() ? 0 : 1;
}
