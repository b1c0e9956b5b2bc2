// Gets a request its result in the cheapest way: from the cache, from an equal request that is
// being drawn already, or else from a worker.
//
// The first of several equal requests leads: its job is the one that runs, and the others follow it
// in a list. Only tiles and cards are shared so. A posted document is always drawn.
#include "skserve/front/request.h"

#include "os/clock.h"

#include <search.h>
#include <stdlib.h>

const char *const source_names[SOURCE_COUNT] = {
    [SOURCE_WORKER] = "miss", [SOURCE_CACHE] = "hit", [SOURCE_LEADER] = "collapsed"};

static int compare_flights(const void *a, const void *b) {
  return compare_digests(&((const request *)a)->flight_key, &((const request *)b)->flight_key);
}

static bool is_cacheable(const request *self) {
  return task_is_cacheable(self->job.header.task);
}

// Fonts can change with the generation of the workers, so that is part of the keys. A job with
// If-None-Match may end without a picture, so only a request with the same header can follow it.
static void make_keys(request *self) {
  const job *work = &self->job;
  hasher all = hash_begin();
  hash_number(&all, self->server->pool.serving);
  hash_job(&all, &work->header, work->input.data);
  hasher flight = all;
  self->cache_key = hash_end(&all);
  hash_text(&flight, work->header.held_etags);
  self->flight_key = hash_end(&flight);
}

static void take_picture(request *self, picture *shared) {
  job_result *result = &self->job.result;
  self->picture = picture_retain(shared);
  result->status = 200;
  result->format = shared->format;
  result->tag = shared->tag;
  result->body_size = shared->body_size;
  result->warnings.count = shared->warning_count;
  memcpy(result->warnings.json, shared->warnings_json, strlen(shared->warnings_json) + 1);
}

static void stop_leading(request *self) {
  if (self->leads)
    tdelete(self, &self->server->flights, compare_flights);
  self->leads = false;
}

static bool is_abandoned(const job *work) {
  const request *each = (const request *)work;
  while (each && socket_has_hung_up(each->client->socket))
    each = each->follower;
  return !each;
}

static bool start(request *self);

// A follower may have come after a file changed, when the leader's drawing had begun. Then it
// starts again, as if it had just come.
static void finish(job *work) {
  request *self = (request *)work;
  stop_leading(self);
  if (is_cacheable(self) && work->result.status == 200) {
    self->picture = picture_create(&self->cache_key, &work->result, work->body);
    if (self->picture) {
      work->body = NULL;
      cache_add(&self->server->cache, self->picture);
    } else {
      request_refuse(self, 503, "there is no memory for the reply");
    }
  }
  const bool stale = self->follower && self->picture && picture_is_stale(self->picture);
  while (self->follower) {
    request *each = self->follower;
    self->follower = each->follower;
    each->follower = NULL;
    if (!stale) {
      each->job.result = work->result;
      each->picture = self->picture ? picture_retain(self->picture) : NULL;
    }
    if (!stale || !start(each))
      request_resume(each);
  }
  request_resume(self);
}

// Returns true if the request now waits for a job.
static bool start(request *self) {
  server *front = self->server;
  job *work = &self->job;
  if (is_cacheable(self)) {
    make_keys(self);
    picture *cached = cache_find(&front->cache, &self->cache_key);
    if (cached) {
      self->source = SOURCE_CACHE;
      take_picture(self, cached);
      return false;
    }
    request *const *node = tfind(self, &front->flights, compare_flights);
    request *leader = node ? *node : NULL;
    if (leader && !leader->job.cancelled) {
      self->source = SOURCE_LEADER;
      self->follower = leader->follower;
      leader->follower = self;
      return true;
    }
    if (leader)
      stop_leading(leader);
  }
  if (!request_check_queue(self))
    return false;
  self->source = SOURCE_WORKER;
  self->leads = is_cacheable(self) && tsearch(self, &front->flights, compare_flights);
  work->is_abandoned = is_abandoned;
  work->on_done = finish;
  pool_submit(&front->pool, work);
  return true;
}

bool drawing_start(request *self) {
  job *work = &self->job;
  const char *held = request_header(self, MHD_HTTP_HEADER_IF_NONE_MATCH);
  if (held && is_cacheable(self))
    snprintf(work->header.held_etags, sizeof work->header.held_etags, "%s", held);
  work->header.payload_size = work->input.size - work->header.query_size;
  work->submitted_ms = skr_now_ms();
  return start(self);
}
