// What the files of the opencl driver share.
#pragma once

#include "os/file.h"
#include "os/thread.h"
#include "platforms/device.h"
#include "platforms/programs.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

// clang-format off
#define OPENCL_FUNCTIONS(X) \
  X(clGetPlatformIDs) X(clGetPlatformInfo) X(clGetDeviceIDs) X(clGetDeviceInfo) \
  X(clCreateContext) X(clRetainContext) X(clReleaseContext) X(clCreateCommandQueue) \
  X(clGetCommandQueueInfo) X(clRetainCommandQueue) X(clReleaseCommandQueue) X(clCreateBuffer) \
  X(clGetMemObjectInfo) X(clRetainMemObject) X(clReleaseMemObject) X(clCreateProgramWithSource) \
  X(clCreateProgramWithBinary) X(clBuildProgram) X(clGetProgramInfo) X(clGetProgramBuildInfo) \
  X(clReleaseProgram) X(clCreateKernel) X(clGetKernelWorkGroupInfo) X(clSetKernelArg) \
  X(clReleaseKernel) X(clEnqueueNDRangeKernel) X(clEnqueueReadBuffer) X(clEnqueueWriteBuffer) \
  X(clEnqueueCopyBuffer) X(clEnqueueFillBuffer) X(clEnqueueMapBuffer) X(clEnqueueUnmapMemObject) \
  X(clFlush) X(clFinish)
// clang-format on

// The loader is opened at run time, so its functions are called through pointers.
typedef struct opencl_api {
#define OPENCL_MEMBER(name) __typeof__(name) *(name);
  OPENCL_FUNCTIONS(OPENCL_MEMBER)
} opencl_api;

// Host memory that the device reaches at full speed.
typedef struct opencl_pinned {
  cl_mem memory;
  char *bytes;
  size_t size;
} opencl_pinned;

typedef struct opencl_kernel {
  const skr_kernel *entry;
  cl_kernel handle;
  size_t largest_group;
} opencl_kernel;

enum { OPENCL_MAX_PROGRAMS = 64, OPENCL_MAX_KERNELS = 256, OPENCL_NAME_BYTES = 256 };

typedef struct opencl_device {
  skr_device base;
  opencl_api api;
  cl_device_id id;
  cl_context context;
  cl_command_queue queue;
  char name[OPENCL_NAME_BYTES], platform[OPENCL_NAME_BYTES], version[OPENCL_NAME_BYTES];
  bool shares_memory;                       // with the host
  unsigned generation;                      // of the process that opened it
  char options[SKR_CONFIG_TEXT_BYTES + 64]; // for the compiler
  char cache_folder[SKR_PATH_BYTES];        // empty if there is none
  cl_program programs[OPENCL_MAX_PROGRAMS]; // in the order of skr_opencl_programs
  opencl_kernel kernels[OPENCL_MAX_KERNELS];
  size_t kernel_count;
  skr_buffer tickets; // each CPU-shaped launch counts in a fresh word of this
  uint32_t next_ticket;
  opencl_pinned outgoing;                   // writes are staged here
  size_t outgoing_used;                     // by writes that may still be under way
  opencl_pinned incoming, earlier_incoming; // what the last fetch brought, and the one before
  cl_mem viewed;                            // the buffer that is mapped, where memory is shared
  void *view;
} opencl_device;

extern const skr_driver skr_opencl_driver;

// Turns an OpenCL error into a status and a message.
skr_status skr_opencl_check(opencl_device *device, const char *call, cl_int error);

// Whether this is a child of the process that opened the device. The driver's threads are gone
// there, and any call into it might wait for them.
static inline bool opencl_is_inherited(const opencl_device *device) {
  return device->generation != skr_process_generation();
}

// Whether a call is to fail without being made.
static inline bool opencl_fails_now(opencl_device *device) {
  return ++device->base.calls == device->base.fail_at || opencl_is_inherited(device);
}

// Calls a function that returns an error code, and yields a status.
#define OPENCL_CALL(device, function, ...)                                                         \
  skr_opencl_check(device, #function,                                                              \
                   opencl_fails_now(device) ? CL_OUT_OF_RESOURCES                                  \
                                            : (device)->api.function(__VA_ARGS__))

// Calls a function that returns an object, and yields a status. `error` is a cl_int to use.
#define OPENCL_MAKE(device, result, error, function, ...)                                          \
  ((error) = CL_OUT_OF_RESOURCES,                                                                  \
   (result) = opencl_fails_now(device) ? NULL : (device)->api.function(__VA_ARGS__, &(error)),     \
   skr_opencl_check(device, #function, error))

// ---- describe.c

// Fills in what the device says of itself, and the config that suits it.
void skr_opencl_describe(opencl_device *device, cl_device_id id, uint32_t row);
bool skr_opencl_is_pocl(const opencl_device *device);
bool skr_opencl_is_nvidia(const opencl_device *device);

// Whether kernels are sure to get sub-groups of `lanes` that can shuffle.
bool skr_opencl_has_sub_groups(const opencl_device *device, uint32_t lanes);

// Sets `options`, once the config is final.
void skr_opencl_choose_options(opencl_device *device);

// ---- cache.c

// The built program, or NULL if the cache has none that the driver accepts.
cl_program skr_opencl_load_binary(opencl_device *device, const skr_program *source);
void skr_opencl_save_binary(opencl_device *device, const skr_program *source, cl_program program);

// ---- launch.c and driver.c

skr_status skr_opencl_launch(skr_device *base, const skr_launch *launch);

// Ends the view of a mapped buffer, if there is one. Every command begins with this.
skr_status skr_opencl_end_view(opencl_device *device);
