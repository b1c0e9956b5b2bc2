// Finding OpenCL devices, and opening one.
#include "platforms/opencl/opencl.h"

#include "base/memory.h"
#include "os/cache.h"
#include "os/opencl_loader.h"
#include "platforms/opencl/state.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_PLATFORMS = 16, MAX_DEVICES = 64 };

typedef struct device_list {
  cl_device_id ids[MAX_DEVICES];
  uint32_t count;
} device_list;

skr_status skr_opencl_check(opencl_device *device, const char *call, cl_int error) {
  if (error == CL_SUCCESS)
    return SKR_OK;
  if (opencl_is_inherited(device))
    return skr_fail(device->base.env, SKR_ERROR_DEVICE, "%s cannot be used after fork()",
                    device->name);
  const bool memory = error == CL_MEM_OBJECT_ALLOCATION_FAILURE || error == CL_OUT_OF_HOST_MEMORY;
  device->base.ran_out |= memory;
  return skr_fail(device->base.env, memory ? SKR_ERROR_MEMORY : SKR_ERROR_DEVICE,
                  "%s failed with OpenCL error %d%s on %s", call, error,
                  memory ? " (out of memory)" : "", device->name);
}

static skr_status load_api(skr_env *env, opencl_api *api) {
#define OPENCL_NAME(name) #name,
  static const char *const names[] = {OPENCL_FUNCTIONS(OPENCL_NAME)};
  const char *problem = NULL;
  void *loader = skr_opencl_loader_open(&problem);
  if (!loader)
    return skr_fail(env, SKR_ERROR_MISSING, "%s", problem);
  void *functions[SKR_COUNT_OF(names)];
  for (size_t i = 0; i < SKR_COUNT_OF(names); i++)
    if (!(functions[i] = skr_opencl_loader_find(loader, names[i])))
      return skr_fail(env, SKR_ERROR_MISSING, "the OpenCL loader is too old: it has no %s",
                      names[i]);
  memcpy(api, functions, sizeof *api);
  return SKR_OK;
}

static skr_status create(skr_env *env, opencl_device **device) {
  *device = skr_alloc_zeroed(env, 1, sizeof **device);
  if (!*device)
    return skr_memory_failure(env);
  (*device)->base.driver = &skr_opencl_driver;
  (*device)->base.env = env;
  (*device)->generation = skr_process_generation();
  return load_api(env, &(*device)->api);
}

// A platform that cannot list its devices is passed over, so that it does not hide the others.
static skr_status find_devices(opencl_device *device, device_list *list) {
  cl_platform_id platforms[MAX_PLATFORMS];
  cl_uint platform_count = 0;
  list->count = 0;
  if (device->api.clGetPlatformIDs(MAX_PLATFORMS, platforms, &platform_count) != CL_SUCCESS ||
      !platform_count)
    return skr_fail(
        device->base.env, SKR_ERROR_DEVICE,
        "no OpenCL driver is installed: PoCL is one for CPUs, and the native device needs none");
  for (cl_uint i = 0; i < SKR_MIN(platform_count, MAX_PLATFORMS); i++) {
    const cl_uint room = MAX_DEVICES - list->count;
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

skr_status skr_opencl_list(skr_env *env, skr_device_callback callback, void *user) {
  opencl_device *device = NULL;
  device_list list = {0};
  skr_status status = create(env, &device);
  if (status == SKR_OK)
    status = find_devices(device, &list);
  for (uint32_t i = 0; i < list.count; i++) {
    skr_opencl_describe(device, list.ids[i], i + 1);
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
    skr_opencl_describe(device, list.ids[i], i + 1);
    if (by_row ? row == i + 1 : strcmp(device->base.info.kind, which) == 0)
      return SKR_OK;
  }
  return skr_fail(env, SKR_ERROR_DEVICE,
                  "there is no OpenCL device '%s' among the %u that the drivers report", which,
                  list.count);
}

static skr_status create_queue(opencl_device *device) {
  cl_int error = 0;
  SKR_TRY(OPENCL_MAKE(device, device->context, error, clCreateContext, NULL, 1, &device->id, NULL,
                      NULL));
  return OPENCL_MAKE(device, device->queue, error, clCreateCommandQueue, device->context,
                     device->id, 0);
}

// Settles the config, and refuses what would end in wrong pixels or in the driver's abort().
static skr_status prepare(opencl_device *device, const skr_config *config) {
  skr_device *base = &device->base;
  if (config)
    base->config = *config;
  if (base->config.lane_method == SKR_LANES_SUB_GROUPS &&
      !skr_opencl_has_sub_groups(device, base->config.lanes))
    return skr_fail(base->env, SKR_ERROR_DEVICE,
                    "the config '%s' needs sub-groups of %u lanes, which %s does not promise; "
                    "'generic' needs none",
                    base->config.name, base->config.lanes, device->name);
  // PoCL links each kernel as a shared library in its cache, and loads it from there.
  if (skr_opencl_is_pocl(device) && skr_os_driver_cache_is_noexec("POCL_CACHE_DIR"))
    return skr_fail(base->env, SKR_ERROR_DEVICE,
                    "PoCL cannot run kernels from its cache folder, which is on a noexec mount: "
                    "set POCL_CACHE_DIR to another");
  if (skr_device_cpu_shaped(base) && base->env->threads)
    base->units = SKR_MIN(base->units, base->env->threads);
  (void)skr_os_cache_folder(device->cache_folder);
  skr_opencl_choose_options(device);
  return SKR_OK;
}

// The last step of opening, with the `status` of those before. It closes the device on failure.
static skr_status hand_out(opencl_device *device, skr_status status, const skr_config *config,
                           skr_device **opened) {
  if (status == SKR_OK)
    status = prepare(device, config);
  if (status == SKR_OK)
    *opened = &device->base;
  else if (device)
    skr_device_close(&device->base);
  return status;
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
  skr_opencl_describe(device, id, row + 1);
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

void *skr_opencl_queue(const skr_device *device) {
  return ((const opencl_device *)device)->queue;
}
