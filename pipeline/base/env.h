// What every fallible function needs from its context: a place for the message, the warning
// callback, the limits, the clock, and the account that memory is charged to.
#pragma once

#include "os/clock.h"

#include <skrender/context.h>

#include <stdatomic.h>

#define SKR_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define SKR_MIN(a, b) ((a) < (b) ? (a) : (b))
#define SKR_MAX(a, b) ((a) > (b) ? (a) : (b))
#define SKR_PRINTF(at) __attribute__((format(printf, at, (at) + 1)))

// Returns from the calling function if `call` fails.
#define SKR_TRY(call)                                                                              \
  do {                                                                                             \
    const skr_status tried_ = (call);                                                              \
    if (tried_ != SKR_OK)                                                                          \
      return tried_;                                                                               \
  } while (0)

enum { SKR_LIMIT_COUNT = SKR_LIMIT_WORK + 1 };
#define SKR_NO_LIMIT ((skr_limit)SKR_LIMIT_COUNT)

typedef struct skr_env {
  skr_status status;      // of the last failure
  skr_limit passed_limit; // that caused it, or SKR_NO_LIMIT
  char message[1024];
  skr_warning_callback on_warning;
  void *warning_user;
  uint64_t limits[SKR_LIMIT_COUNT];
  double timeout;  // seconds, or 0
  double deadline; // on the clock of skr_now_ms()
  atomic_bool cancelled;
  const struct skr_env *owner; // of a job's environment, which stops when this one must
  struct skr_memory_account *account;
  bool reuses_memory; // it has made a file before, or is a job's: more are likely to follow
  bool zeroes_lazily; // its large zeroed blocks are tables, of which it touches little
  bool takes_credit;  // see skr_take_credit()
  size_t credit;      // bytes that are charged, and not allocated yet
  uint32_t threads;   // the most that skr_parallel() uses; 0 until it is first asked
  struct skr_thread_pool *thread_pool; // NULL until a second thread is needed
} skr_env;

skr_status skr_env_init(skr_env *env);
void skr_env_free(skr_env *env);

// Makes an environment with which a job may allocate, under the same account and limits. Its
// failures and warnings reach nobody, and it needs no freeing.
void skr_env_for_job(const skr_env *env, skr_env *own);

// A context begins with its environment.
static inline skr_env *skr_env_of(skr_context *context) {
  return (skr_env *)context;
}

// Stands in for a context where only the environment is used: by canvases and by builders.
static inline skr_context *skr_context_of_job(skr_env *env) {
  return (skr_context *)env;
}

// Leaves the message and yields `failure`. A macro, so that analysers see which status it yields.
#define skr_fail(env, failure, ...) (skr_env_report(env, failure, __VA_ARGS__), (failure))
void skr_env_report(skr_env *env, skr_status status, const char *format, ...) SKR_PRINTF(3);

void skr_warn(skr_env *env, uint32_t line, const char *format, ...) SKR_PRINTF(3);

// Leaves a message with the limit's value, and records which limit it was.
void skr_env_report_limit(skr_env *env, skr_limit limit);

// Puts words before the message of a limit that has just been passed, and yields SKR_ERROR_LIMIT.
#define skr_explain_limit(env, ...) (skr_env_prefix_message(env, __VA_ARGS__), SKR_ERROR_LIMIT)
void skr_env_prefix_message(skr_env *env, const char *format, ...) SKR_PRINTF(2);

static inline skr_status skr_check_limit(skr_env *env, skr_limit limit, uint64_t value) {
  if (value <= env->limits[limit])
    return SKR_OK;
  skr_env_report_limit(env, limit);
  return SKR_ERROR_LIMIT;
}

// Checks a picture's size against the limits on its sides and its area.
skr_status skr_check_size(skr_env *env, double width, double height);

// Fails if time is up or the work was cancelled. It reads the clock: call it every few thousand
// cheap steps, not at each.
skr_status skr_check_clock(skr_env *env);

// Whether skr_check_clock() would fail. Any thread may ask.
bool skr_must_stop(const skr_env *env);
