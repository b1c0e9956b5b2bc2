// The review's web server. It has one thread, so requests never overlap.
//
//   GET  /TOKEN/                      the page
//   GET  /TOKEN/decisions             what has been decided, for a page that is loaded again
//   GET  /TOKEN/expected/N            a picture of case N; likewise actual and difference
//   POST /TOKEN/accept/N, reject/N    a decision
//   POST /TOKEN/finish                ends the server
//
// Only the page can use it. It listens on 127.0.0.1. Other users of the machine do not know the
// token, which is random and is shown only on standard output. Other sites in the same browser do
// not know it either, and besides they cannot send our Host together with our Origin, or frame the
// page.
#include "skdiff/review/review.h"

#include "skdiff/os/loopback.h"
#include "skdiff/report/report.h"
#include "skdiff/review/decisions.h"

#include <microhttpd.h>

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { TOKEN_BYTES = 16, PREFIX_LENGTH = 2 * TOKEN_BYTES + 2, IDLE_SECONDS = 60 };

typedef struct server {
  review review;
  char prefix[PREFIX_LENGTH + 1]; // "/TOKEN/"
  app_bytes page;
  const void *last_connection; // the one that asked to finish, or NULL
  bool finished;
} server;

typedef struct MHD_Connection connection;

static enum MHD_Result reply(connection *client, unsigned status, const char *type,
                             const void *body, size_t size) {
  struct MHD_Response *response =
      MHD_create_response_from_buffer(size, (void *)body, MHD_RESPMEM_MUST_COPY);
  const char *const headers[][2] = {{"Content-Type", type},
                                    {"Cache-Control", "no-store"},
                                    {"Content-Security-Policy", "frame-ancestors 'none'"},
                                    {"Cross-Origin-Resource-Policy", "same-origin"},
                                    {"Referrer-Policy", "same-origin"},
                                    {"X-Content-Type-Options", "nosniff"}};
  bool made = response;
  for (size_t i = 0; made && i < APP_COUNT_OF(headers); i++)
    made = MHD_add_response_header(response, headers[i][0], headers[i][1]) == MHD_YES;
  const enum MHD_Result result = made ? MHD_queue_response(client, status, response) : MHD_NO;
  if (response)
    MHD_destroy_response(response);
  return result;
}

static enum MHD_Result reply_text(connection *client, unsigned status, const char *text) {
  return reply(client, status, "text/plain; charset=utf-8", text, strlen(text));
}

// ---- Who may ask

// It takes as long wherever the first wrong character is.
static bool has_token(const server *self, const char *url) {
  if (strnlen(url, PREFIX_LENGTH) < PREFIX_LENGTH)
    return false;
  unsigned wrong = 0;
  for (size_t i = 0; i < PREFIX_LENGTH; i++)
    wrong |= (unsigned char)url[i] ^ (unsigned char)self->prefix[i];
  return !wrong;
}

// The port is not checked, since a tunnel to this machine may have another.
static bool is_own_host(const char *host) {
  const size_t length = strcspn(host, ":");
  return length == strlen("127.0.0.1") &&
         (strncmp(host, "127.0.0.1", length) == 0 || strncmp(host, "localhost", length) == 0);
}

static bool is_from_page(const server *self, connection *client, const char *url, bool changes) {
  const char *host = MHD_lookup_connection_value(client, MHD_HEADER_KIND, "Host");
  const char *origin = MHD_lookup_connection_value(client, MHD_HEADER_KIND, "Origin");
  const size_t scheme = strlen("http://");
  return has_token(self, url) && host && is_own_host(host) &&
         (!changes || (origin && strncmp(origin, "http://", scheme) == 0 &&
                       strcmp(origin + scheme, host) == 0));
}

// ---- Answers

// Whether the path is "WORD/N", for a case N.
static bool names_case(const server *self, const char *path, const char *word, size_t *index) {
  const size_t length = strlen(word);
  if (strncmp(path, word, length) != 0 || path[length] != '/')
    return false;
  const char *digits = path + length + 1;
  *index = strtoul(digits, NULL, 10);
  return *digits && !digits[strspn(digits, "0123456789")] && *index < self->review.list->count;
}

// One letter for each case: a for accepted, r for rejected, or a dash.
static enum MHD_Result reply_decisions(const server *self, connection *client) {
  const size_t count = self->review.list->count;
  char *letters = calloc(count + 1, 1);
  if (!letters)
    return MHD_NO;
  for (size_t i = 0; i < count; i++)
    letters[i] = "-ar"[self->review.cases[i].decision];
  const enum MHD_Result result = reply_text(client, MHD_HTTP_OK, letters);
  free(letters);
  return result;
}

static enum MHD_Result answer_get(const server *self, connection *client, const char *path) {
  if (!*path)
    return reply(client, MHD_HTTP_OK, "text/html; charset=utf-8", self->page.data, self->page.size);
  if (strcmp(path, "decisions") == 0)
    return reply_decisions(self, client);
  size_t index = 0;
  for (role kind = 0; kind < ROLE_COUNT; kind++)
    if (names_case(self, path, role_name(kind), &index)) {
      const app_bytes *png = &self->review.list->cases[index].pictures[kind].png;
      if (png->size)
        return reply(client, MHD_HTTP_OK, "image/png", png->data, png->size);
    }
  return reply_text(client, MHD_HTTP_NOT_FOUND, "There is no such page.");
}

static enum MHD_Result answer_post(server *self, connection *client, const char *path) {
  if (strcmp(path, "finish") == 0) {
    self->last_connection = client;
    return reply_text(client, MHD_HTTP_OK, "finished");
  }
  size_t index = 0;
  const bool accepts = names_case(self, path, "accept", &index);
  if (!accepts && !names_case(self, path, "reject", &index))
    return reply_text(client, MHD_HTTP_NOT_FOUND, "There is no such case.");
  app_error error;
  return decide(&self->review, index, accepts ? ACCEPTED : REJECTED, &error)
             ? reply_text(client, MHD_HTTP_OK, "done")
             : reply_text(client, MHD_HTTP_CONFLICT, error.text);
}

// No request has a body, so each is answered as soon as its headers are there.
static enum MHD_Result on_request(void *user, connection *client, const char *url,
                                  const char *method, const char *version, const char *upload,
                                  size_t *upload_size, void **state) {
  (void)version, (void)upload, (void)state;
  *upload_size = 0;
  server *self = user;
  const bool posts = strcmp(method, "POST") == 0;
  if (!is_from_page(self, client, url, posts))
    return reply_text(client, MHD_HTTP_FORBIDDEN, "Open the address that skdiff printed.");
  if (posts)
    return answer_post(self, client, url + PREFIX_LENGTH);
  if (strcmp(method, "GET") == 0)
    return answer_get(self, client, url + PREFIX_LENGTH);
  return reply_text(client, MHD_HTTP_NOT_IMPLEMENTED, "Only GET and POST are known.");
}

// The server ends once the answer to Finish has gone out.
static void on_completed(void *user, connection *client, void **state,
                         enum MHD_RequestTerminationCode how) {
  (void)state, (void)how;
  server *self = user;
  self->finished |= client == self->last_connection;
}

// ---- Starting and ending

static bool make_token(server *self, app_error *error) {
  uint8_t token[TOKEN_BYTES];
  if (!diff_os_random_bytes(token, sizeof token))
    return app_fail(error, "cannot get random bytes: %s", strerror(errno));
  for (size_t i = 0; i < TOKEN_BYTES; i++)
    snprintf(self->prefix + 1 + 2 * i, 3, "%02x", token[i]);
  self->prefix[0] = self->prefix[PREFIX_LENGTH - 1] = '/';
  return true;
}

static bool make_page(server *self, app_error *error) {
  const run_report report = {.options = self->review.options, .list = self->review.list};
  FILE *stream = open_memstream(&self->page.data, &self->page.size);
  if (!stream)
    return app_fail(error, "out of memory");
  print_page(stream, &report, PICTURES_SERVED);
  const bool whole = !ferror(stream);
  return (fclose(stream) == 0 && whole) || app_fail(error, "out of memory");
}

static bool serve(server *self, app_error *error) {
  uint32_t port = self->review.options->port;
  const int listener = diff_os_listen_on_loopback(&port);
  if (listener < 0)
    return app_fail(error, "cannot listen on 127.0.0.1:%u: %s", port, strerror(errno));
  struct MHD_Daemon *daemon = MHD_start_daemon(MHD_USE_AUTO, 0, NULL, NULL, on_request, self,   //
                                               MHD_OPTION_LISTEN_SOCKET, listener,              //
                                               MHD_OPTION_CONNECTION_TIMEOUT, IDLE_SECONDS,     //
                                               MHD_OPTION_NOTIFY_COMPLETED, on_completed, self, //
                                               MHD_OPTION_END);
  if (!daemon)
    return app_fail(error, "libmicrohttpd could not start: %s", strerror(errno));
  printf("Review the changes at http://127.0.0.1:%u%s\n", port, self->prefix);
  fflush(stdout);
  bool running = true;
  while (running && !self->finished)
    running = MHD_run_wait(daemon, -1) == MHD_YES;
  MHD_stop_daemon(daemon);
  return running || app_fail(error, "the review's server has failed: %s", strerror(errno));
}

bool check_review_is_built(app_error *error) {
  (void)error;
  return true;
}

bool serve_review(const diff_options *options, case_list *list, app_error *error) {
  server self = {0};
  const bool served = begin_review(&self.review, options, list, error) &&
                      make_token(&self, error) && make_page(&self, error) && serve(&self, error);
  end_review(&self.review);
  free(self.page.data);
  return served;
}
