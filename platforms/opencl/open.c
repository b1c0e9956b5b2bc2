// Finding OpenCL devices, choosing their configs, and opening one.
#include "platforms/opencl/opencl.h"

#include "base/memory.h"
#include "platforms/opencl/state.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_PLATFORMS = 16, MOST_DEVICES = 64, NVIDIA_VENDOR = 0x10de };

typedef struct device_list {
  cl_device_id ids[MOST_DEVICES];
  uint32_t count;
} device_list;

skr_status skr_opencl_check(opencl_device *device, const char *call, cl_int error) {
  if (error == CL_SUCCESS)
    return SKR_OK;
  const bool memory = error == CL_MEM_OBJECT_ALLOCATION_FAILURE || error == CL_OUT_OF_HOST_MEMORY;
  return skr_fail(device->base.env, memory ? SKR_ERROR_MEMORY : SKR_ERROR_DEVICE,
                  "%s failed with OpenCL error %d%s on %s", call, error,
                  memory ? " (out of memory)" : "", device->name);
}

static skr_status create(skr_env *env, opencl_device **device) {
  *device = skr_alloc_zeroed(env, 1, sizeof **device);
  if (!*device)
    return skr_memory_failure(env);
  (*device)->base.driver = &skr_opencl_driver;
  (*device)->base.env = env;
  return skr_lazy_open(env, "libOpenCL.so.1", "ocl-icd-libopencl1", OPENCL_FUNCTIONS(SKR_LAZY_NAME),
                       &(*device)->api);
}

// A platform that cannot list its devices is passed over, so that it does not hide the others.
static skr_status find_devices(opencl_device *device, device_list *list) {
  cl_platform_id platforms[MOST_PLATFORMS];
  cl_uint platform_count = 0;
  list->count = 0;
  if (device->api.clGetPlatformIDs(MOST_PLATFORMS, platforms, &platform_count) != CL_SUCCESS ||
      !platform_count)
    return skr_fail(device->base.env, SKR_ERROR_DEVICE,
                    "no OpenCL driver is installed: pocl-opencl-icd is one for CPUs, and the "
                    "native device needs none");
  for (cl_uint i = 0; i < SKR_MIN(platform_count, MOST_PLATFORMS); i++) {
    const cl_uint room = MOST_DEVICES - list->count;
    cl_uint found = 0;
    if (room && device->api.clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, room,
                                           list->ids + list->count, &found) == CL_SUCCESS)
      list->count += SKR_MIN(found, room);
  }
  if (!list->count)
    return skr_fail(device->base.env, SKR_ERROR_DEVICE,
                    "the OpenCL drivers report no device (PoCL does so when it cannot create its "
                    "cache folder: set POCL_CACHE_DIR)");
  return SKR_OK;
}

// What a device does not answer stays zero.
static void ask(const opencl_device *device, cl_device_info what, void *answer, size_t size) {
  memset(answer, 0, size);
  (void)device->api.clGetDeviceInfo(device->id, what, size, answer, NULL);
}

static const char *config_for(const opencl_device *device, cl_device_type type) {
  cl_uint number = 0;
  if (type & CL_DEVICE_TYPE_CPU) {
    ask(device, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT, &number, sizeof number);
    // The CPU shape needs clang's vector extensions, which PoCL is known to have.
    if (!strstr(device->platform, "Portable Computing Language"))
      return "generic";
    return number >= 16 ? "avx512" : number >= 8 ? "avx2" : "vector";
  }
  ask(device, CL_DEVICE_VENDOR_ID, &number, sizeof number);
  if (number == NVIDIA_VENDOR && strstr(device->platform, "NVIDIA"))
    return "nvidia";
  char extensions[8192];
  ask(device, CL_DEVICE_EXTENSIONS, extensions, sizeof extensions - 1);
  extensions[sizeof extensions - 1] = 0;
  return strstr(extensions, "cl_khr_subgroup_shuffle") || strstr(extensions, "cl_intel_subgroups")
             ? "subgroups"
             : "generic";
}

static void describe(opencl_device *device, cl_device_id id, uint32_t row) {
  skr_device *base = &device->base;
  cl_platform_id platform = NULL;
  cl_device_type type = 0;
  cl_ulong largest = 0;
  cl_device_fp_config floats = 0;
  device->id = id;
  ask(device, CL_DEVICE_NAME, device->name, sizeof device->name - 1);
  ask(device, CL_DRIVER_VERSION, device->version, sizeof device->version - 1);
  ask(device, CL_DEVICE_PLATFORM, &platform, sizeof(cl_platform_id));
  ask(device, CL_DEVICE_TYPE, &type, sizeof type);
  ask(device, CL_DEVICE_MAX_COMPUTE_UNITS, &base->units, sizeof base->units);
  ask(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE, &largest, sizeof largest);
  ask(device, CL_DEVICE_SINGLE_FP_CONFIG, &floats, sizeof floats);
  (void)device->api.clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof device->platform - 1,
                                      device->platform, NULL);
  // A simulator claims to be both, and stands in for a GPU.
  device->shares_memory = (type & (CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU)) == CL_DEVICE_TYPE_CPU;
  device->base.fetches = !device->shares_memory;
  device->exact_division = floats & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
  base->units = SKR_MAX(base->units, 1);
  base->largest_buffer = (size_t)largest;
  base->config = *skr_config_named(config_for(device, type));
  // A simulator claims every type.
  const char *kind = type & CL_DEVICE_TYPE_GPU   ? "gpu"
                     : type & CL_DEVICE_TYPE_CPU ? "cpu"
                                                 : "other";
  base->info = (skr_device_info){row, kind, device->name, device->platform, base->config.name};
}

skr_status skr_opencl_list(skr_env *env, skr_device_callback callback, void *user) {
  opencl_device *device = NULL;
  device_list list = {0};
  skr_status status = create(env, &device);
  if (status == SKR_OK)
    status = find_devices(device, &list);
  for (uint32_t i = 0; i < list.count; i++) {
    describe(device, list.ids[i], i + 1);
    callback(user, &device->base.info);
  }
  skr_free(device);
  if (status != SKR_ERROR_MISSING && status != SKR_ERROR_DEVICE)
    return status;
  skr_warn(env, 0, "%s", env->message);
  return SKR_OK;
}

static skr_status choose(opencl_device *device, const char *which) {
  skr_env *env = device->base.env;
  char *end = NULL;
  const unsigned long row = strtoul(which, &end, 10);
  const bool by_row = *which && !*end;
  if (!by_row && strcmp(which, "cpu") != 0 && strcmp(which, "gpu") != 0)
    return skr_fail(env, SKR_ERROR_ARGUMENT,
                    "'%s' is no device: give auto, native, cpu, gpu or a number", which);
  device_list list;
  SKR_TRY(find_devices(device, &list));
  for (uint32_t i = 0; i < list.count; i++) {
    describe(device, list.ids[i], i + 1);
    if (by_row ? row == i + 1 : strcmp(device->base.info.kind, which) == 0)
      return SKR_OK;
  }
  return skr_fail(env, SKR_ERROR_DEVICE,
                  "there is no OpenCL device '%s' (--list-devices shows those there are)", which);
}

static skr_status create_queue(opencl_device *device) {
  cl_int error = 0;
  SKR_TRY(OPENCL_MAKE(device, device->context, error, clCreateContext, NULL, 1, &device->id, NULL,
                      NULL));
  return OPENCL_MAKE(device, device->queue, error, clCreateCommandQueue, device->context,
                     device->id, 0);
}

static skr_status hand_out(opencl_device *device, skr_status status, const skr_config *config,
                           skr_device **opened) {
  if (status != SKR_OK) {
    skr_device_close(device ? &device->base : NULL);
    return status;
  }
  skr_device *base = &device->base;
  if (config)
    base->config = *config;
  if (skr_device_cpu_shaped(base) && base->env->threads)
    base->units = SKR_MIN(base->units, base->env->threads);
  *opened = base;
  return SKR_OK;
}

skr_status skr_opencl_open(skr_env *env, const char *which, const skr_config *config,
                           skr_device **device) {
  opencl_device *made = NULL;
  skr_status status = create(env, &made);
  if (status == SKR_OK)
    status = choose(made, which);
  if (status == SKR_OK)
    status = create_queue(made);
  return hand_out(made, status, config, device);
}

static skr_status adopt(opencl_device *device, cl_command_queue queue) {
  cl_device_id id = NULL;
  cl_context context = NULL;
  cl_command_queue_properties properties = 0;
  SKR_TRY(OPENCL_CALL(device, clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE, sizeof(cl_device_id),
                      &id, NULL));
  SKR_TRY(OPENCL_CALL(device, clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT, sizeof(cl_context),
                      &context, NULL));
  SKR_TRY(OPENCL_CALL(device, clGetCommandQueueInfo, queue, CL_QUEUE_PROPERTIES, sizeof properties,
                      &properties, NULL));
  if (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
    return skr_fail(device->base.env, SKR_ERROR_ARGUMENT, "the queue must run in order");
  device_list list;
  SKR_TRY(find_devices(device, &list));
  uint32_t row = 0;
  while (row < list.count && list.ids[row] != id)
    row++;
  describe(device, id, row + 1);
  SKR_TRY(OPENCL_CALL(device, clRetainContext, context));
  device->context = context;
  SKR_TRY(OPENCL_CALL(device, clRetainCommandQueue, queue));
  device->queue = queue;
  return SKR_OK;
}

skr_status skr_opencl_adopt_queue(skr_env *env, void *queue, const skr_config *config,
                                  skr_device **device) {
  opencl_device *made = NULL;
  skr_status status = create(env, &made);
  if (status == SKR_OK)
    status = adopt(made, queue);
  return hand_out(made, status, config, device);
}
