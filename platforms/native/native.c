// The native driver's calls. A buffer is plain memory, and a launch is a parallel loop.
#include "platforms/native/native.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "os/cpu.h"
#include "platforms/programs.h"

#include <string.h>

enum { ALIGNMENT = 64 }; // a cache line, and the widest vector

typedef struct native_launch {
  const skr_env *env;
  const skr_kernel *kernel;
  const void *params;
  void *buffers[SKR_MAX_BUFFERS];
  uint32_t items;
  _Alignas(ALIGNMENT) uint32_t ticket; // on a cache line of its own
} native_launch;

static void native_close(skr_device *device) {
  skr_free(device);
}

static void native_release(skr_device *device, skr_buffer *buffer) {
  (void)device;
  skr_free(buffer->handle);
  *buffer = (skr_buffer){0};
}

// realloc() moves a large block by remapping it, which neither copies nor touches it. It knows no
// alignment, so the bytes lie a gap after the block's start, and are moved only if that changes.
static skr_status native_resize(skr_device *device, skr_buffer *buffer, size_t size, size_t keep) {
  if (!keep)
    native_release(device, buffer);
  const size_t old_gap = keep ? (size_t)((char *)buffer->host - (char *)buffer->handle) : 0;
  char *block = skr_realloc(device->env, buffer->handle, size + ALIGNMENT, 1);
  if (!block)
    return skr_memory_failure(device->env);
  const size_t gap = -(uintptr_t)block % ALIGNMENT;
  if (gap != old_gap)
    memmove(block + gap, block + old_gap, keep);
  *buffer = (skr_buffer){.handle = block, .host = block + gap, .size = size};
  return SKR_OK;
}

static skr_status native_lend(skr_device *device, skr_buffer *buffer, const void *data,
                              size_t size) {
  native_release(device, buffer);
  *buffer = (skr_buffer){.host = (void *)data, .size = size};
  return SKR_OK;
}

static skr_status native_write(skr_device *device, const skr_buffer *buffer, size_t offset,
                               const void *data, size_t size) {
  (void)device;
  memcpy((char *)buffer->host + offset, data, size);
  return SKR_OK;
}

static skr_status native_clear(skr_device *device, const skr_buffer *buffer, size_t offset,
                               size_t size) {
  (void)device;
  memset((char *)buffer->host + offset, 0, size);
  return SKR_OK;
}

static skr_status native_read(skr_device *device, const skr_buffer *buffer, size_t offset,
                              void *data, size_t size) {
  (void)device;
  memcpy(data, (const char *)buffer->host + offset, size);
  return SKR_OK;
}

static skr_status native_view(skr_device *device, const skr_buffer *buffer, size_t size,
                              void **data) {
  (void)device;
  (void)size;
  *data = buffer->host;
  return SKR_OK;
}

static bool must_stop(const void *launch) {
  return skr_must_stop(((const native_launch *)launch)->env);
}

static void run_item(void *user, uint32_t index, uint32_t worker) {
  (void)worker;
  native_launch *launch = user;
  const skr_native_item item = {.index = index,
                                .count = launch->items,
                                .ticket = &launch->ticket,
                                .must_stop = must_stop,
                                .launch = launch};
  launch->kernel->run(item, launch->params, launch->buffers);
}

static skr_status native_run(skr_device *device, const skr_launch *launch) {
  native_launch running = {.env = device->env,
                           .params = launch->params,
                           .items = (uint32_t)SKR_MIN(launch->items, device->units)};
  size_t program = 0;
  SKR_TRY(skr_find_kernel(device, skr_native_programs, launch, &program, &running.kernel));
  for (uint32_t i = 0; i < running.kernel->buffer_count; i++)
    running.buffers[i] = launch->buffers[i]->host;
  skr_parallel(device->env, running.items, run_item, &running);
  return skr_check_clock(device->env); // if that fails, some tasks may not have run
}

static skr_status native_wait(skr_device *device) {
  (void)device;
  return SKR_OK;
}

static const skr_driver native_driver = {
    .close = native_close,
    .resize = native_resize,
    .release = native_release,
    .lend = native_lend,
    .write = native_write,
    .clear = native_clear,
    .read = native_read,
    .view = native_view,
    .launch = native_run,
    .wait = native_wait,
};

static bool processor_runs(const char *config) {
  if (strcmp(config, "avx2") == 0)
    return skr_cpu_has(SKR_CPU_AVX2);
  if (strcmp(config, "avx512") == 0)
    return skr_cpu_has(SKR_CPU_AVX512);
  return true; // the others are built only where every processor runs them
}

static bool can_run(const char *config) {
  for (const skr_program *const *program = skr_native_programs; *program; program++)
    if (strcmp((*program)->variant, config) == 0)
      return processor_runs(config);
  return false;
}

skr_status skr_native_open(skr_env *env, const skr_config *config, skr_device **device) {
  static const char *const best_first[] = {"avx512", "avx2", "neon", "vector"};
  for (size_t i = 0; !config && i < SKR_COUNT_OF(best_first); i++)
    if (can_run(best_first[i]))
      config = skr_config_named(best_first[i]);
  if (!config || !can_run(config->base))
    return skr_fail(env, SKR_ERROR_DEVICE, "the native driver cannot run config '%s' here",
                    config ? config->name : "vector");
  skr_device *made = skr_alloc(env, 1, sizeof *made);
  if (!made)
    return skr_memory_failure(env);
  *made = (skr_device){.driver = &native_driver,
                       .env = env,
                       .config = *config,
                       .info = {.kind = "native",
                                .name = "native",
                                .platform = "skrender",
                                .config = made->config.name},
                       .units = skr_thread_count(env),
                       .largest_buffer = SIZE_MAX / 4,
                       .runs_on_host = true};
  *device = made;
  return SKR_OK;
}
