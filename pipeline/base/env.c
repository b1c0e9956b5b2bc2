// The table of limits, and the messages for failures, warnings, limits and the clock.
#include "base/env.h"

#include "base/memory.h"
#include "base/parallel.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static const skr_limit_info limits[SKR_LIMIT_COUNT] = {
    [SKR_LIMIT_INPUT_BYTES] = {"max-input", "bytes of input", 256U << 20},
    [SKR_LIMIT_ELEMENTS] = {"max-elements", "elements", 5000000},
    [SKR_LIMIT_INSTANCES] = {"max-instances", "instances after expansion", 10000000},
    [SKR_LIMIT_DEPTH] = {"max-depth", "levels of nesting", 1024},
    [SKR_LIMIT_ENTITIES] = {"max-entities", "entity declarations", 1000},
    [SKR_LIMIT_ENTITY_BYTES] = {"max-entity-text", "bytes of expanded entity text", 64U << 20},
    [SKR_LIMIT_SIDE] = {"max-side", "pixels on a side", 65535},
    [SKR_LIMIT_PIXELS] = {"max-pixels", "pixels", 1U << 28},
    [SKR_LIMIT_DASHES] = {"max-dashes", "visible dashes", 4000000},
    [SKR_LIMIT_MEMORY] = {"max-memory", "bytes of memory", 4ULL << 30},
    [SKR_LIMIT_WORK] = {"max-work", "units of work", 4ULL << 30},
};

const skr_limit_info *skr_limit_describe(skr_limit limit) {
  return (unsigned)limit < SKR_LIMIT_COUNT ? &limits[limit] : NULL;
}

const char *skr_version(void) {
  return SKR_VERSION_TEXT;
}

const char *skr_status_name(skr_status status) {
  static const char *const names[] = {
      [SKR_OK] = "success",
      [SKR_ERROR_ARGUMENT] = "wrong argument",
      [SKR_ERROR_INPUT] = "malformed input",
      [SKR_ERROR_LIMIT] = "over a limit",
      [SKR_ERROR_MEMORY] = "out of memory",
      [SKR_ERROR_IO] = "input or output failed",
      [SKR_ERROR_DEVICE] = "device failure",
      [SKR_ERROR_TIMEOUT] = "out of time",
      [SKR_ERROR_CANCELLED] = "cancelled",
      [SKR_ERROR_MISSING] = "missing library",
  };
  return (unsigned)status < SKR_COUNT_OF(names) ? names[status] : "unknown status";
}

skr_status skr_env_init(skr_env *env) {
  *env = (skr_env){.passed_limit = SKR_NO_LIMIT, .account = skr_memory_account_create()};
  for (size_t i = 0; i < SKR_LIMIT_COUNT; i++)
    env->limits[i] = limits[i].initial;
  return env->account ? SKR_OK : SKR_ERROR_MEMORY;
}

void skr_env_for_job(const skr_env *env, skr_env *own) {
  *own = (skr_env){.passed_limit = SKR_NO_LIMIT,
                   .owner = env,
                   .account = env->account,
                   .reuses_memory = true,
                   .threads = 1};
  memcpy(own->limits, env->limits, sizeof own->limits);
}

void skr_env_free(skr_env *env) {
  skr_thread_pool_destroy(env->thread_pool);
  skr_memory_account_release(env->account);
}

void skr_env_report(skr_env *env, skr_status status, const char *format, ...) {
  char message[sizeof env->message]; // the old message may be one of the arguments
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  memcpy(env->message, message, strlen(message) + 1);
  env->status = status;
  env->passed_limit = SKR_NO_LIMIT;
}

void skr_env_prefix_message(skr_env *env, const char *format, ...) {
  char prefix[256];
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(prefix, sizeof prefix, format, arguments);
  va_end(arguments);
  const skr_limit limit = env->passed_limit;
  skr_env_report(env, env->status, "%s%s", prefix, env->message);
  env->passed_limit = limit;
}

void skr_warn(skr_env *env, uint32_t line, const char *format, ...) {
  if (!env->on_warning)
    return;
  char message[512];
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  env->on_warning(env->warning_user, line, message);
}

void skr_env_report_limit(skr_env *env, skr_limit limit) {
  skr_env_report(env, SKR_ERROR_LIMIT, "over the limit of %" PRIu64 " %s", env->limits[limit],
                 limits[limit].what);
  env->passed_limit = limit;
}

skr_status skr_check_size(skr_env *env, double width, double height) {
  const double side = (double)env->limits[SKR_LIMIT_SIDE];
  if (!(width <= side && height <= side))
    skr_env_report_limit(env, SKR_LIMIT_SIDE);
  else if (width * height > (double)env->limits[SKR_LIMIT_PIXELS])
    skr_env_report_limit(env, SKR_LIMIT_PIXELS);
  else
    return SKR_OK;
  return skr_explain_limit(env, "a picture of %.0f x %.0f is ", width, height);
}

static bool time_is_up(const skr_env *env) {
  return env->timeout > 0 && skr_now_ms() > env->deadline;
}

bool skr_must_stop(const skr_env *env) {
  env = env->owner ? env->owner : env;
  return atomic_load_explicit(&env->cancelled, memory_order_relaxed) || time_is_up(env);
}

skr_status skr_check_clock(skr_env *env) {
  if (env->owner && skr_must_stop(env->owner))
    return skr_fail(env, SKR_ERROR_CANCELLED, "cancelled");
  if (atomic_load_explicit(&env->cancelled, memory_order_relaxed)) {
    atomic_store(&env->cancelled, false);
    return skr_fail(env, SKR_ERROR_CANCELLED, "cancelled");
  }
  if (time_is_up(env))
    return skr_fail(env, SKR_ERROR_TIMEOUT, "over the limit of %.0f ms", env->timeout * 1e3);
  return SKR_OK;
}
