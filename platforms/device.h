// The one interface that both drivers stand behind: buffers, launches, reads and waits.
//
// Commands take effect in the order that they are given. A failure of one may be reported by any
// later call, at the latest by a read or a wait.
#pragma once

#include "base/prefault.h"
#include "platforms/config.h"

// Device memory. All zeros is a buffer of no size, which a launch accepts.
typedef struct skr_buffer {
  void *handle; // the driver's own; NULL while the buffer borrows host memory
  void *host;   // where the native driver has the bytes
  size_t size;
} skr_buffer;

enum { SKR_MAX_BUFFERS = 16 };

// One run of a kernel. The macros of platforms/launch.h make it.
typedef struct skr_launch {
  const char *kernel;
  const void *params; // the struct that the kernel takes by value
  size_t params_size;
  const skr_buffer *buffers[SKR_MAX_BUFFERS];
  // In the CPU shape, the most workers that are worth waking. In the GPU shape, the number of
  // work-items, which is rounded up to whole groups. With 0 nothing is launched.
  size_t items;
  uint32_t group_size; // GPU shape only; 0 for any size, which means the config's if it fits
} skr_launch;

typedef struct skr_device {
  const struct skr_driver *driver;
  skr_env *env;
  skr_config config;
  skr_device_info info;
  uint32_t units;        // the most workers of a CPU-shaped launch; a GPU's compute units
  size_t largest_buffer; // bytes
  bool runs_on_host;     // kernels can reach any of the host's memory
  bool can_fetch;        // it has memory of its own, and skr_buffer_fetch() works
  bool ran_out;          // it has refused memory, where the host might not have
  bool owes_test;        // skr_self_test_effects() must come before it renders any
  double startup_ms;     // spent on opening the device and building programs
  // The kernels that were last found, by a hash of their names; see programs.c.
  struct {
    const struct skr_kernel *kernel;
    size_t program;
  } recent[64];
  size_t calls, fail_at; // for tests: the OpenCL call to fail, counted from 1
} skr_device;

typedef struct skr_driver {
  void (*close)(skr_device *device);
  // Keeps the first `keep` bytes. A buffer that keeps any stays as it was on failure.
  skr_status (*resize)(skr_device *device, skr_buffer *buffer, size_t size, size_t keep);
  void (*release)(skr_device *device, skr_buffer *buffer);
  skr_status (*lend)(skr_device *device, skr_buffer *buffer, const void *data, size_t size);
  skr_status (*write)(skr_device *device, const skr_buffer *buffer, size_t offset, const void *data,
                      size_t size);
  skr_status (*clear)(skr_device *device, const skr_buffer *buffer, size_t offset, size_t size);
  skr_status (*read)(skr_device *device, const skr_buffer *buffer, size_t offset, void *data,
                     size_t size);
  skr_status (*view)(skr_device *device, const skr_buffer *buffer, size_t size, void **data);
  skr_status (*launch)(skr_device *device, const skr_launch *launch);
  skr_status (*wait)(skr_device *device);
  skr_status (*fetch)(skr_device *device, const skr_buffer *buffer, size_t size, void **data);
} skr_driver;

// `which` and `config` are the context's options, except that `which` is never "auto".
skr_status skr_device_open(skr_env *env, const char *which, const char *config,
                           skr_device **device);
void skr_device_close(skr_device *device);
skr_status skr_device_list(skr_env *env, skr_device_callback callback, void *user);

static inline bool skr_device_cpu_shaped(const skr_device *device) {
  return device->config.shape == SKR_SHAPE_CPU;
}

// Each makes the buffer at least `size` bytes, aligned to 64. Reserving may lose the contents;
// growing keeps them.
skr_status skr_buffer_reserve(skr_device *device, skr_buffer *buffer, size_t size);
skr_status skr_buffer_grow(skr_device *device, skr_buffer *buffer, size_t size);
void skr_buffer_free(skr_device *device, skr_buffer *buffer);

// Readies a part of a buffer that kernels are about to write for the first time; see
// base/prefault.h.
static inline void skr_buffer_prefault(const skr_device *device, const skr_buffer *buffer,
                                       size_t offset, size_t size) {
  if (device->runs_on_host)
    skr_prefault(device->env, (char *)buffer->host + offset, size);
}

// Makes `data` the contents of a buffer that kernels only read, without a copy where the driver
// can. `data` must stay as it is until the last launch that reads it has been given.
skr_status skr_buffer_lend(skr_device *device, skr_buffer *buffer, const void *data, size_t size);

// Makes host memory a buffer that kernels write to, if the driver can. It needs no freeing.
bool skr_buffer_borrow(const skr_device *device, void *data, size_t size, skr_buffer *buffer);

// `data` may be reused as soon as this returns.
skr_status skr_buffer_write(skr_device *device, const skr_buffer *buffer, size_t offset,
                            const void *data, size_t size);
// Writes zeros. The offset and the size are multiples of 4.
skr_status skr_buffer_clear(skr_device *device, const skr_buffer *buffer, size_t offset,
                            size_t size);

// Both wait for all earlier commands. A view is the quickest way to the first `size` bytes, and is
// valid until the device's next command. Writing to it may or may not change the buffer.
skr_status skr_buffer_read(skr_device *device, const skr_buffer *buffer, size_t offset, void *data,
                           size_t size);
skr_status skr_buffer_view(skr_device *device, const skr_buffer *buffer, size_t size, void **data);

// Begins a view, and sets the device going. The bytes are there after the next wait, and stay until
// the next fetch but one, so the host can work on one band while the next is drawn and brought.
skr_status skr_buffer_fetch(skr_device *device, const skr_buffer *buffer, size_t size, void **data);

// Also checks the context's clock.
skr_status skr_device_launch(skr_device *device, skr_launch launch);
skr_status skr_device_wait(skr_device *device);

// The failure for a device whose kernels have left no trace, though it reported no error.
static inline skr_status skr_fail_as_not_run(skr_device *device) {
  return skr_fail(device->env, SKR_ERROR_DEVICE,
                  "%s reported no error but did not run the kernels (PoCL needs the linker, ld)",
                  device->info.name);
}

// The `items` of a launch that loops with FOR_EACH_TASK, if it takes `grain` tasks to make one more
// CPU worker worth waking.
static inline size_t skr_items_for(const skr_device *device, size_t tasks, size_t grain) {
  return skr_device_cpu_shaped(device) ? (tasks + grain - 1) / grain : tasks;
}
