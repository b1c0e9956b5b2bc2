// Makes a context, opens its device when that is first needed, and falls back if it fails.
//
// The device is opened late because "auto" chooses by the size of the first job. A GPU is worth its
// start-up only for a long job or a resident program; anything else runs on the native driver.
#include "runtime/context.h"

#include "base/parallel.h"
#include "runtime/self_test.h"

#include <stdlib.h>
#include <string.h>

// A GPU driver takes about 250 ms to start, and longer while its programs are not cached. Even
// finding out whether there is a GPU costs tens of milliseconds.
static const double GPU_PAYS_FROM_MS = 2000;

// Copies a text to `*room`, and moves that past it.
static const char *keep_text(char **room, const char *text) {
  if (!text)
    return NULL;
  const size_t size = strlen(text) + 1;
  *room += size;
  return memcpy(*room - size, text, size);
}

// A few times what the rasters of a dense map take at 4096 pixels.
enum { DEFAULT_CACHE_BYTES = 256 << 20 };

skr_status skr_context_create(const skr_context_options *options, skr_context **context) {
  *context = NULL;
  skr_context_options chosen = SKR_CONTEXT_OPTIONS_INIT;
  if (options)
    chosen = *options;
  skr_env env;
  SKR_TRY(skr_env_init(&env));
  if (!chosen.device)
    chosen.device = "auto";
  const size_t texts = strlen(chosen.device) + (chosen.config ? strlen(chosen.config) : 0) + 2;
  skr_context *made = calloc(1, sizeof *made + texts);
  if (!made) {
    skr_env_free(&env);
    return SKR_ERROR_MEMORY;
  }
  char *room = (char *)(made + 1);
  chosen.device = keep_text(&room, chosen.device);
  chosen.config = keep_text(&room, chosen.config);
  made->env = env;
  made->env.threads = chosen.threads;
  made->options = chosen;
  made->cache_budget = DEFAULT_CACHE_BYTES;
  *context = made;
  return SKR_OK;
}

// Attachments are what later layers keep with a context. They may hold buffers of its device, so
// they end before the device does.
static void end_attachments(skr_context *context) {
  for (size_t kind = 0; kind < SKR_ATTACHED_KINDS; kind++) {
    skr_attachment *attached = &context->attached[kind];
    if (attached->state)
      attached->destroy(context, attached->state);
    skr_free(attached->state);
    attached->state = NULL;
  }
}

void skr_context_destroy(skr_context *context) {
  if (!context)
    return;
  end_attachments(context);
  skr_device_close(context->device);
  skr_device_close(context->failed_device);
  skr_env_free(&context->env);
  free(context);
}

// ---- The device

// Whether the caller has named neither a device nor a config, nor given a queue.
static bool chooses_freely(const skr_context *context) {
  return strcmp(context->options.device, "auto") == 0 && !context->options.config &&
         !context->bound_to_device;
}

skr_status skr_context_take_device(skr_context *context, skr_device *device) {
  // Asking for a device by name is how a user has it tested again.
  const skr_status status = skr_self_test(device, !chooses_freely(context));
  if (status != SKR_OK) {
    skr_device_close(device);
    return status;
  }
  context->device = device;
  context->stats.startup_ms = device->startup_ms;
  return SKR_OK;
}

static skr_status open_device(skr_context *context, const char *which) {
  skr_device *device = NULL;
  SKR_TRY(skr_device_open(&context->env, which, context->options.config, &device));
  return skr_context_take_device(context, device);
}

skr_status skr_context_open_for(skr_context *context, double native_ms) {
  const skr_context_options *options = &context->options;
  if (context->device)
    return SKR_OK;
  if (strcmp(options->device, "auto") != 0)
    return open_device(context, options->device);
  if (options->config) {
    skr_config config;
    SKR_TRY(skr_config_load(&context->env, options->config, &config));
    return open_device(context, config.shape == SKR_SHAPE_GPU ? "gpu" : "native");
  }
  if ((options->resident || native_ms > GPU_PAYS_FROM_MS) && open_device(context, "gpu") == SKR_OK)
    return SKR_OK;
  return open_device(context, "native");
}

bool skr_context_fall_back(skr_context *context, skr_status status) {
  skr_device *device = context->device, *native = NULL;
  const bool its_fault =
      device && !device->runs_on_host &&
      (status == SKR_ERROR_DEVICE || (status == SKR_ERROR_MEMORY && device->ran_out));
  if (!its_fault || !chooses_freely(context) ||
      skr_device_open(&context->env, "native", NULL, &native) != SKR_OK)
    return false;
  end_attachments(context);
  native->startup_ms += device->startup_ms;
  context->failed_device = device;
  context->device = native;
  return true;
}

skr_status skr_context_open(skr_context *context) {
  return skr_context_open_for(context, 0);
}

skr_status skr_context_attach(skr_context *context, skr_attachment_kind kind, size_t size,
                              void (*destroy)(skr_context *context, void *state), void **state) {
  skr_attachment *attached = &context->attached[kind];
  if (!attached->state)
    *attached =
        (skr_attachment){.state = skr_alloc_zeroed(&context->env, 1, size), .destroy = destroy};
  *state = attached->state;
  return *state ? SKR_OK : skr_memory_failure(&context->env);
}

// ---- Options and callbacks

uint32_t skr_context_threads(skr_context *context) {
  return skr_thread_count(&context->env);
}

const char *skr_context_message(const skr_context *context) {
  return context ? context->env.message : "the context could not be created";
}

const skr_limit_info *skr_context_passed_limit(const skr_context *context) {
  static const skr_limit_info timeout = {.option = "timeout", .what = "seconds"};
  if (!context)
    return NULL;
  return context->env.status == SKR_ERROR_TIMEOUT ? &timeout
                                                  : skr_limit_describe(context->env.passed_limit);
}

skr_status skr_context_list_devices(skr_context *context, skr_device_callback callback,
                                    void *user) {
  return skr_device_list(&context->env, callback, user);
}

const skr_device_info *skr_context_device(const skr_context *context) {
  return context->device ? &context->device->info : NULL;
}

void skr_context_on_warning(skr_context *context, skr_warning_callback callback, void *user) {
  context->env.on_warning = callback;
  context->env.warning_user = user;
}

void skr_context_on_progress(skr_context *context, skr_progress_callback callback, void *user) {
  context->on_progress = callback;
  context->progress_user = user;
}

skr_status skr_context_set_limit(skr_context *context, skr_limit limit, uint64_t value) {
  if (!skr_limit_describe(limit))
    return skr_fail(&context->env, SKR_ERROR_ARGUMENT, "%u is no limit", (unsigned)limit);
  context->env.limits[limit] = value;
  return SKR_OK;
}

uint64_t skr_context_limit(const skr_context *context, skr_limit limit) {
  return skr_limit_describe(limit) ? context->env.limits[limit] : 0;
}

void skr_context_set_cache_budget(skr_context *context, uint64_t bytes) {
  context->cache_budget = bytes;
}

void skr_context_set_timeout(skr_context *context, double seconds) {
  context->env.timeout = seconds;
  context->env.deadline = skr_now_ms() + seconds * 1e3;
  atomic_store(&context->env.cancelled, false);
}

void skr_context_cancel(skr_context *context) {
  atomic_store(&context->env.cancelled, true);
}

// ---- Statistics

const char *skr_stage_name(skr_stage stage) {
  static const char *const names[] = {"host", "paths",  "rasters", "place",
                                      "sort", "render", "filter"};
  return (unsigned)stage < SKR_COUNT_OF(names) ? names[stage] : NULL;
}

void skr_context_set_profile(skr_context *context, bool profile) {
  context->options.profile = profile;
}

const skr_stats *skr_context_stats(const skr_context *context) {
  return &context->stats;
}

// A launch may return before its kernel has run, so a stage ends only when the device is idle.
skr_status skr_leave_stages(skr_context *context) {
  const double start = context->stage_start;
  if (start == 0)
    return SKR_OK;
  context->stage_start = 0;
  SKR_TRY(skr_device_wait(context->device));
  context->stats.stage_ms[context->stage] += skr_busy_ms(context) - start;
  return SKR_OK;
}

skr_status skr_enter_stage(skr_context *context, skr_stage stage) {
  if (!context->options.profile || (context->stage_start != 0 && context->stage == stage))
    return SKR_OK;
  SKR_TRY(skr_leave_stages(context));
  context->stage = stage;
  context->stage_start = skr_busy_ms(context);
  return SKR_OK;
}

double skr_busy_ms(const skr_context *context) {
  return skr_now_ms() - context->device->startup_ms;
}

double skr_start_stats(skr_context *context) {
  context->stats = (skr_stats){.peak_bytes = context->env.account->peak};
  context->stage_start = 0;
  return skr_busy_ms(context);
}

skr_status skr_finish_stats(skr_context *context, double start) {
  skr_stats *stats = &context->stats;
  SKR_TRY(skr_leave_stages(context));
  stats->frame_ms = skr_busy_ms(context) - start - stats->readback_ms - stats->encode_ms;
  stats->startup_ms = context->device->startup_ms;
  stats->peak_bytes = context->env.account->peak;
  return SKR_OK;
}
