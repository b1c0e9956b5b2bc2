// The opencl driver, over the ICD loader.
#pragma once

#include "platforms/device.h"

// `which` is "cpu", "gpu" or a row number. With no `config`, chooses one from what the device says.
skr_status skr_opencl_open(skr_env *env, const char *which, const skr_config *config,
                           skr_device **device);

// Reports rows 1 and up. A machine with no OpenCL has none, and gets a warning that says why.
skr_status skr_opencl_list(skr_env *env, skr_device_callback callback, void *user);

// A device over the caller's in-order cl_command_queue, and a buffer over the caller's cl_mem.
skr_status skr_opencl_adopt_queue(skr_env *env, void *queue, const skr_config *config,
                                  skr_device **device);
skr_status skr_opencl_adopt_buffer(skr_device *base, void *memory, skr_buffer *buffer);

// The cl_command_queue of an OpenCL device.
void *skr_opencl_queue(const skr_device *device);

// Compiles the programs of these kernels at the same time, where the driver bears that. A failure
// is left for the kernel's first launch to report.
void skr_opencl_build_ahead(skr_device *base, const char *const *kernels, size_t count);

// Moves the programs that `other` has built to `device`, which shares its queue and base config.
void skr_opencl_take_programs(skr_device *device, skr_device *other);

// How the device drew the picture of runtime/self_test.h. It is kept with the cached programs, and
// holds as long as they do.
typedef enum skr_test_verdict {
  SKR_VERDICT_NONE,
  SKR_VERDICT_PLAIN_RIGHT, // the kernel for effects has not been tried yet
  SKR_VERDICT_RIGHT,
  SKR_VERDICT_WRONG
} skr_test_verdict;

skr_test_verdict skr_opencl_load_verdict(const skr_device *device);
void skr_opencl_save_verdict(const skr_device *device, skr_test_verdict verdict);
