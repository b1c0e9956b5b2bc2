// The cache of replies: pictures by the digest of their request, within a budget of bytes. Each
// remembers the files that it was drawn from, and is dropped when one of them has changed.
#pragma once

#include "skserve/protocol.h"

// It is shared by the cache and the requests that are sending it.
typedef struct picture {
  digest key; // first, so that a picture can be searched for by its key
  struct picture *newer, *older;
  uint32_t references;
  char *body; // followed by the records of a watch_list
  size_t body_size, watch_size;
  uint32_t format;
  digest tag;
  uint32_t warning_count;
  char warnings_json[];
} picture;

// All zeros, with a `budget`, is an empty cache.
typedef struct reply_cache {
  uint64_t budget, bytes;
  size_t count;
  void *index; // a tsearch() tree
  picture *newest, *oldest;
} reply_cache;

// Takes over `body`, unless it returns NULL for lack of memory.
picture *picture_create(const digest *key, const job_result *result, char *body);
picture *picture_retain(picture *self);
void picture_release(picture *self);

// Whether one of its files is known to have changed since it was drawn.
bool picture_is_stale(const picture *self);

// A picture that is still right, or NULL. Retain it to keep it.
picture *cache_find(reply_cache *self, const digest *key);

// Keeps a picture if its files can be watched and it fits, dropping those used least recently.
void cache_add(reply_cache *self, picture *new);

void cache_clear(reply_cache *self);

// For tsearch(), over structs that begin with a digest.
int compare_digests(const void *a, const void *b);
