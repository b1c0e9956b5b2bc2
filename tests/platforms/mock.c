#include "mock.h"

#pragma GCC visibility push(default)
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#pragma GCC visibility pop

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

enum { DEVICE_SUB_GROUP_SIZES = 0x4108 };

// What is read back is told by its size: the status of a frame, keys, or pixels.
enum { MIN_KEY_BYTES = 1024, MIN_PICTURE_BYTES = 2048 };

mock_driver mock;

// Oclgrind's function of that name. The library finds there too all that this file leaves out.
#define REAL(name) ((__typeof__(name) *)dlsym(RTLD_NEXT, #name))

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): ours are shorter

static cl_int answer_with(const void *value, size_t size, void *answer) {
  memcpy(answer, value, size);
  return CL_SUCCESS;
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info what, size_t room, void *answer,
                       size_t *size) {
  if (mock.extensions && what == CL_DEVICE_TYPE)
    return answer_with(&(cl_device_type){CL_DEVICE_TYPE_GPU}, sizeof(cl_device_type), answer);
  if (mock.extensions && what == CL_DEVICE_EXTENSIONS)
    return answer_with(mock.extensions, strlen(mock.extensions) + 1, answer);
  if (mock.version && what == CL_DEVICE_VERSION)
    return answer_with(mock.version, strlen(mock.version) + 1, answer);
  if (mock.sub_group_sizes[0] && what == DEVICE_SUB_GROUP_SIZES)
    return answer_with(mock.sub_group_sizes, sizeof mock.sub_group_sizes, answer);
  return REAL(clGetDeviceInfo)(device, what, room, answer, size);
}

cl_context clCreateContext(const cl_context_properties *properties, cl_uint count,
                           const cl_device_id *devices,
                           void (*notify)(const char *, const void *, size_t, void *), void *user,
                           cl_int *error) {
  if (mock.fault != MOCK_NO_CONTEXT)
    return REAL(clCreateContext)(properties, count, devices, notify, user, error);
  *error = CL_DEVICE_NOT_AVAILABLE;
  return NULL;
}

cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id *devices,
                      const char *options, void (*notify)(cl_program, void *), void *user) {
  snprintf(mock.build_options, sizeof mock.build_options, "%s", options);
  return mock.fault == MOCK_NO_BUILD
             ? CL_BUILD_PROGRAM_FAILURE
             : REAL(clBuildProgram)(program, count, devices, options, notify, user);
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *host,
                      cl_int *error) {
  if (mock.fault != MOCK_NO_MEMORY)
    return REAL(clCreateBuffer)(context, flags, size, host, error);
  *error = CL_MEM_OBJECT_ALLOCATION_FAILURE;
  return NULL;
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                              const size_t *offset, const size_t *items, const size_t *group,
                              cl_uint count, const cl_event *waits, cl_event *event) {
  mock.launches++;
  if (mock.fault == MOCK_NO_LAUNCH || mock.fault == MOCK_SKIPPED_LAUNCH)
    return mock.fault == MOCK_NO_LAUNCH ? CL_OUT_OF_RESOURCES : CL_SUCCESS;
  return REAL(clEnqueueNDRangeKernel)(queue, kernel, dimensions, offset, items, group, count, waits,
                                      event);
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                           size_t size, void *bytes, cl_uint count, const cl_event *waits,
                           cl_event *event) {
  const cl_int error =
      REAL(clEnqueueReadBuffer)(queue, buffer, blocking, offset, size, bytes, count, waits, event);
  if (size >= MIN_KEY_BYTES &&
      mock.fault == (size < MIN_PICTURE_BYTES ? MOCK_WRONG_KEY : MOCK_WRONG_PIXEL))
    ((unsigned char *)bytes)[20] ^= 16;
  return error;
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
