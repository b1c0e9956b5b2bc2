// The engine's thread and its two queues, under one lock.
#include "worker.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

typedef struct queue {
  job *first, *last;
} queue;

struct worker {
  engine *engine;
  void (*notify)(void *user);
  void *user;
  pthread_t thread;
  pthread_mutex_t lock;
  pthread_cond_t changed;
  queue waiting, finished;
  job *running;
  bool stopping;
};

job *job_create(span request) {
  _Static_assert(sizeof(job) % sizeof(double) == 0, "the request's doubles are aligned");
  job *self = malloc(sizeof *self + request.size);
  if (self)
    *self = (job){.request = {memcpy(self + 1, request.bytes, request.size), request.size}};
  return self;
}

void job_destroy(job *self) {
  reply_clear(&self->answer);
  free(self);
}

static void push(queue *jobs, job *added) {
  added->next = NULL;
  *(jobs->first ? &jobs->last->next : &jobs->first) = added;
  jobs->last = added;
}

static job *pop(queue *jobs) {
  job *taken = jobs->first;
  if (taken)
    jobs->first = taken->next;
  return taken;
}

// Preparing forgets earlier cancellations, so it happens under the lock: none can then be lost.
static job *await_job(worker *self) {
  pthread_mutex_lock(&self->lock);
  while (!self->stopping && !self->waiting.first)
    pthread_cond_wait(&self->changed, &self->lock);
  job *next = self->running = self->stopping ? NULL : pop(&self->waiting);
  if (next)
    engine_prepare(self->engine, next->request);
  if (next && next->cancelled)
    engine_cancel(self->engine);
  pthread_mutex_unlock(&self->lock);
  return next;
}

static void *run_jobs(void *argument) {
  worker *self = argument;
  for (job *next; (next = await_job(self));) {
    engine_run(self->engine, next->request, &next->answer);
    const bool promised = next->promise != NULL;
    pthread_mutex_lock(&self->lock);
    self->running = NULL;
    next->done = true;
    if (promised)
      push(&self->finished, next);
    pthread_mutex_unlock(&self->lock);
    if (promised)
      self->notify(self->user);
    else
      pthread_cond_broadcast(&self->changed);
  }
  engine_destroy(self->engine); // here, since freeing a deep document needs the stack too
  return NULL;
}

// The thread takes no signals, so that Node's handlers run on Node's own threads.
static bool start_thread(worker *self, size_t stack_bytes) {
  pthread_attr_t attributes;
  sigset_t all, before;
  pthread_attr_init(&attributes);
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &before);
  const bool started = pthread_attr_setstacksize(&attributes, stack_bytes) == 0 &&
                       pthread_create(&self->thread, &attributes, run_jobs, self) == 0;
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  pthread_attr_destroy(&attributes);
  return started;
}

worker *worker_start(engine *owned, size_t stack_bytes, void (*notify)(void *user), void *user) {
  worker *self = malloc(sizeof *self);
  if (self)
    *self = (worker){.engine = owned,
                     .notify = notify,
                     .user = user,
                     .lock = PTHREAD_MUTEX_INITIALIZER,
                     .changed = PTHREAD_COND_INITIALIZER};
  if (self && start_thread(self, stack_bytes))
    return self;
  engine_destroy(owned);
  free(self);
  return NULL;
}

void worker_stop(worker *self) {
  pthread_mutex_lock(&self->lock);
  self->stopping = true;
  if (self->running)
    engine_cancel(self->engine);
  pthread_mutex_unlock(&self->lock);
  pthread_cond_broadcast(&self->changed);
  pthread_join(self->thread, NULL);
  for (job *left; (left = pop(&self->waiting)) || (left = pop(&self->finished));)
    job_destroy(left);
  pthread_cond_destroy(&self->changed);
  pthread_mutex_destroy(&self->lock);
  free(self);
}

void worker_submit(worker *self, job *added) {
  const bool waits = !added->promise;
  pthread_mutex_lock(&self->lock);
  push(&self->waiting, added);
  pthread_cond_broadcast(&self->changed);
  while (waits && !added->done)
    pthread_cond_wait(&self->changed, &self->lock);
  pthread_mutex_unlock(&self->lock);
}

job *worker_take_finished(worker *self) {
  pthread_mutex_lock(&self->lock);
  job *taken = pop(&self->finished);
  pthread_mutex_unlock(&self->lock);
  return taken;
}

void worker_cancel(worker *self, double ticket) {
  pthread_mutex_lock(&self->lock);
  if (self->running && self->running->ticket == ticket)
    engine_cancel(self->engine);
  for (job *waiting = self->waiting.first; waiting; waiting = waiting->next)
    waiting->cancelled |= waiting->ticket == ticket;
  pthread_mutex_unlock(&self->lock);
}
