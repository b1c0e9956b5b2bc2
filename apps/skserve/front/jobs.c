// Turns a request's path and query into a job, and refuses what can be refused without a worker.
#include "skserve/front/request.h"

#include "skserve/front/secret.h"
#include "skserve/front/signature.h"
#include "skserve/query.h"

#include <stdlib.h>
#include <time.h>

// At this zoom a tile's corner is up to 2^35 pixels out, and a double still has 18 bits for
// fractions.
enum { MAX_ZOOM = 24 };

static bool append(request *self, const char *text, size_t size) {
  return app_bytes_append(&self->job.input, text, size) ||
         request_refuse(self, 503, "there is no memory for the request");
}

static bool append_parameter(request *self, const char *name, const char *value) {
  const bool added = append(self, name, strlen(name) + 1) && append(self, value, strlen(value) + 1);
  self->job.header.query_size = self->job.input.size;
  return added;
}

typedef struct query_reader {
  request *request;
  card_query *card; // if not NULL, it gets the parameters in place of the job
} query_reader;

static enum MHD_Result read_parameter(void *user, enum MHD_ValueKind kind, const char *name,
                                      size_t name_size, const char *value, size_t value_size) {
  (void)kind;
  const query_reader *reader = user;
  request *self = reader->request;
  app_error error;
  if (strlen(name) != name_size || (value && strlen(value) != value_size))
    request_refuse(self, 400, "the query holds a zero byte");
  else if (!name_size && !value) // as between the two ampersands of a&&b
    return MHD_YES;
  else if (!reader->card)
    append_parameter(self, name, value ? value : "");
  else if (!card_query_add(reader->card, name, value ? value : "", &error))
    request_refuse(self, 400, "%s", error.text);
  return request_refused(self) ? MHD_NO : MHD_YES;
}

static bool read_query(request *self, card_query *card) {
  MHD_get_connection_values_n(self->connection, MHD_GET_ARGUMENT_KIND, read_parameter,
                              &(query_reader){.request = self, .card = card});
  return !request_refused(self);
}

// The worker parses the query again. Here a bad one is refused without a wait.
static bool take_query(request *self) {
  const job *work = &self->job;
  query parsed;
  app_error error;
  return read_query(self, NULL) && (query_parse(&parsed, &self->server->config->settings,
                                                &work->header, work->input.data, NULL, &error) ||
                                    request_refuse(self, 400, "%s", error.text));
}

static bool take_format(request *self, const char *extension) {
  job_header *header = &self->job.header;
  return format_find(extension, &header->format) &&
         (header->task == TASK_CARD || format_is_codec(header->format));
}

// ---- Tiles

// Reads a slash and a number, and steps past them.
static bool read_step(const char **text, uint32_t *number) {
  const size_t digits = **text == '/' ? strspn(*text + 1, "0123456789") : 0;
  if (!digits || digits > 9) // more could overflow
    return false;
  *number = (uint32_t)strtoul(*text + 1, NULL, 10);
  *text += 1 + digits;
  return true;
}

static bool take_tile(request *self, const char *name) {
  tile_address *tile = &self->job.header.tile;
  const size_t length = strcspn(name, "/");
  const char *rest = name + length;
  if (!read_step(&rest, &tile->zoom) || !read_step(&rest, &tile->x) ||
      !read_step(&rest, &tile->y) || *rest != '.' || !take_format(self, rest + 1))
    return request_refuse(self, 404, "a tile is at /v1/tiles/NAME/Z/X/Y.png, .jpg or .webp");
  if (tile->zoom > MAX_ZOOM)
    return request_refuse(self, 404, "the deepest zoom is %d", MAX_ZOOM);
  if ((tile->x | tile->y) >> tile->zoom)
    return request_refuse(self, 404, "at zoom %u, X and Y run from 0 to %u", tile->zoom,
                          (1U << tile->zoom) - 1);
  self->max_age = self->server->config->tile_max_age;
  return take_query(self) && append(self, name, length);
}

// ---- Cards

// With a signing key and no token, only a signature opens a card.
static bool check_card_access(request *self, const char *path, const card_query *card) {
  const server *front = self->server;
  if (!front->signing_key || !card->signature)
    return front->signing_key && !front->token
               ? request_refuse(self, 403, "a card's URL needs its signature, the parameter sig")
               : request_check_token(self);
  char signature[SIGNATURE_SIZE];
  signature_of(front->signing_key, path, card, signature);
  self->is_signed = secret_equals(signature, card->signature);
  return self->is_signed || request_refuse(self, 403, "the signature does not match the URL");
}

// No cache may keep the card for longer than its URL holds.
static bool check_expiry(request *self, const char *text) {
  const size_t digits = strspn(text, "0123456789");
  if (!digits || digits > 11 || text[digits]) // more digits would be milliseconds
    return request_refuse(self, 400, "expires takes whole seconds since 1970, not \"%.200s\"",
                          text);
  const long long left = strtoll(text, NULL, 10) - (long long)time(NULL);
  if (left < self->max_age)
    self->max_age = left > 0 ? (uint32_t)left : 0;
  return left > 0 || request_refuse(self, 403, "the URL has expired");
}

// Only the worker knows a template's fields, so it is the one to check the parameters.
static bool take_card(request *self, const char *path, const char *name) {
  card_query card = {0};
  if (!read_query(self, &card) || !check_card_access(self, path, &card))
    return false;
  const char *dot = strrchr(name, '.');
  if (!dot || !take_format(self, dot + 1))
    return request_refuse(self, 404,
                          "a card is at /v1/cards/NAME.png, or with another format's "
                          "extension");
  self->max_age = self->server->config->card_max_age;
  for (const parameter *each = card.items; each < card.items + card.count; each++)
    if (strcmp(each->name, "expires") == 0)
      check_expiry(self, each->value);
    else if (!query_reserves(each->name))
      append_parameter(self, each->name, each->value);
  return !request_refused(self) && append(self, name, (size_t)(dot - name));
}

void job_prepare(request *self, const char *path) {
  const route *found = &routes[self->route];
  const char *rest = path + strlen(found->path);
  if (found->task == TASK_CARD)
    take_card(self, path, rest);
  else if (found->task == TASK_TILE)
    take_tile(self, rest);
  else if (take_query(self) && task_takes_body(found->task))
    headers_check_encoding(self);
}
