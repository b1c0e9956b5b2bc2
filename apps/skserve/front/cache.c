// A search tree finds pictures by their keys, and a list has them in the order of their use.
#include "skserve/front/cache.h"

#include "skserve/watch.h"

#include <search.h>
#include <stdlib.h>

enum {
  OVERHEAD_BYTES = 96, // of an entry: its node in the tree, and the allocator's headers
  MIN_ENTRIES = 8,     // a picture may take this share of the budget, so that none flushes the rest
};

picture *picture_create(const digest *key, const job_result *result, char *body) {
  const size_t json_size = strlen(result->warnings.json) + 1;
  picture *self = malloc(sizeof *self + json_size);
  if (!self)
    return NULL;
  *self = (picture){.key = *key,
                    .references = 1,
                    .body_size = result->body_size,
                    .watch_size = result->watch_size,
                    .format = result->format,
                    .tag = result->tag,
                    .warning_count = result->warnings.count};
  self->body = body;
  memcpy(self->warnings_json, result->warnings.json, json_size);
  return self;
}

picture *picture_retain(picture *self) {
  self->references++;
  return self;
}

void picture_release(picture *self) {
  if (!self || --self->references)
    return;
  free(self->body);
  free(self);
}

bool picture_is_stale(const picture *self) {
  return watch_records_changed(self->body + self->body_size, self->watch_size);
}

int compare_digests(const void *a, const void *b) {
  return memcmp(a, b, sizeof(digest));
}

static uint64_t bytes_of(const picture *entry) {
  return sizeof *entry + strlen(entry->warnings_json) + entry->body_size + entry->watch_size +
         OVERHEAD_BYTES;
}

static void link_as_newest(reply_cache *self, picture *entry) {
  entry->newer = NULL;
  entry->older = self->newest;
  *(self->newest ? &self->newest->newer : &self->oldest) = entry;
  self->newest = entry;
}

static void unlink_entry(reply_cache *self, const picture *entry) {
  *(entry == self->newest ? &self->newest : &entry->newer->older) = entry->older;
  *(entry == self->oldest ? &self->oldest : &entry->older->newer) = entry->newer;
}

static void drop(reply_cache *self, picture *entry) {
  tdelete(entry, &self->index, compare_digests);
  unlink_entry(self, entry);
  self->bytes -= bytes_of(entry);
  self->count--;
  picture_release(entry);
}

static picture *look_up(const reply_cache *self, const digest *key) {
  picture *const *node = tfind(key, &self->index, compare_digests);
  return node ? *node : NULL;
}

picture *cache_find(reply_cache *self, const digest *key) {
  picture *entry = look_up(self, key);
  if (!entry)
    return NULL;
  if (picture_is_stale(entry)) {
    drop(self, entry);
    return NULL;
  }
  unlink_entry(self, entry);
  link_as_newest(self, entry);
  return entry;
}

void cache_add(reply_cache *self, picture *new) {
  const uint64_t bytes = bytes_of(new);
  if (!new->watch_size || bytes > self->budget / MIN_ENTRIES)
    return;
  picture *old = look_up(self, &new->key);
  if (old)
    drop(self, old);
  while (self->bytes > self->budget - bytes)
    drop(self, self->oldest);
  if (!tsearch(new, &self->index, compare_digests))
    return;
  link_as_newest(self, picture_retain(new));
  self->bytes += bytes;
  self->count++;
}

void cache_clear(reply_cache *self) {
  while (self->oldest)
    drop(self, self->oldest);
}
