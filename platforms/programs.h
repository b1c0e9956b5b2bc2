// The table of kernel programs, which the build generates from kernels/.
#pragma once

#include "platforms/config.h"

// What a native work-item knows of its launch.
typedef struct skr_native_item {
  uint32_t index, count;
  uint32_t *ticket;                      // the counter from which all of them draw their tasks
  bool (*must_stop)(const void *launch); // asked before each task
  const void *launch;
} skr_native_item;

typedef struct skr_kernel {
  const char *name;
  uint32_t buffer_count;
  // Only in a program that is compiled for the native driver.
  void (*run)(skr_native_item item, const void *params, void *const *buffers);
} skr_kernel;

typedef struct skr_program {
  const char *name;
  // What the program is for: a built-in config, "cpu" or "gpu" for a shape, or "" for any device.
  const char *variant;
  const char *source;        // flat OpenCL C; NULL in a native program
  uint64_t source_hash;      // for the names of cached files
  const skr_kernel *kernels; // the last has no name
} skr_program;

// Both end with NULL. A native program's variant is always a config.
extern const skr_program *const skr_opencl_programs[];
extern const skr_program *const skr_native_programs[];

struct skr_device;
struct skr_launch;

// Finds the launch's kernel among the programs that suit the device.
skr_status skr_find_kernel(struct skr_device *device, const skr_program *const *programs,
                           const struct skr_launch *launch, size_t *program,
                           const skr_kernel **kernel);
