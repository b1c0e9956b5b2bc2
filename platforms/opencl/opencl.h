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
