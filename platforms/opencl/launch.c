// Launching a kernel. Programs are built when one of their kernels is first needed.
#include "base/memory.h"
#include "platforms/opencl/state.h"

// In the CPU shape, workers draw tasks from a counter that must start at zero: the launch's ticket.
// So many are cleared at once, each on a cache line of its own.
enum { TICKETS = 256, TICKET_WORDS = 16 };

static skr_status report_build_log(opencl_device *device, const char *name, cl_program program) {
  skr_env *env = device->base.env;
  size_t size = 0;
  (void)device->api.clGetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, 0, NULL,
                                          &size);
  char *log = skr_alloc_zeroed(env, size + 1, 1);
  if (!log)
    return skr_memory_failure(env);
  (void)device->api.clGetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, size, log,
                                          NULL);
  skr_env_report(env, SKR_ERROR_DEVICE, "%s cannot build the %s kernels with config '%s': %s",
                 device->name, name, device->base.config.name, *log ? log : env->message);
  skr_free(log);
  return SKR_ERROR_DEVICE;
}

static skr_status build(opencl_device *device, const skr_program *source, cl_program *program) {
  *program = opencl_is_inherited(device) ? NULL : skr_opencl_load_binary(device, source);
  if (*program)
    return SKR_OK;
  const char *text = source->source;
  cl_program built = NULL;
  cl_int error = 0;
  SKR_TRY(OPENCL_MAKE(device, built, error, clCreateProgramWithSource, device->context, 1, &text,
                      NULL));
  if (OPENCL_CALL(device, clBuildProgram, built, 1, &device->id, device->options, NULL, NULL) !=
      SKR_OK) {
    const skr_status status = report_build_log(device, source->name, built);
    device->api.clReleaseProgram(built);
    return status;
  }
  skr_opencl_save_binary(device, source, built);
  *program = built;
  return SKR_OK;
}

static skr_status find_kernel(opencl_device *device, const skr_launch *launch,
                              const opencl_kernel **found) {
  size_t program = 0;
  opencl_kernel kernel = {0};
  SKR_TRY(skr_find_kernel(&device->base, skr_opencl_programs, launch, &program, &kernel.entry));
  for (*found = device->kernels; *found < device->kernels + device->kernel_count; ++*found)
    if ((*found)->entry == kernel.entry)
      return SKR_OK;
  if (program >= OPENCL_MAX_PROGRAMS || device->kernel_count == OPENCL_MAX_KERNELS)
    return skr_fail(device->base.env, SKR_ERROR_DEVICE, "the driver's kernel table is full");

  const double start = skr_now_ms();
  if (!device->programs[program])
    SKR_TRY(build(device, skr_opencl_programs[program], &device->programs[program]));
  cl_int error = 0;
  SKR_TRY(OPENCL_MAKE(device, kernel.handle, error, clCreateKernel, device->programs[program],
                      launch->kernel));
  kernel.largest_group = 1;
  (void)device->api.clGetKernelWorkGroupInfo(kernel.handle, device->id, CL_KERNEL_WORK_GROUP_SIZE,
                                             sizeof(size_t), &kernel.largest_group, NULL);
  device->kernels[device->kernel_count++] = kernel;
  device->base.startup_ms += skr_now_ms() - start;
  return SKR_OK;
}

static skr_status take_ticket(opencl_device *device, cl_uint *word) {
  if (device->next_ticket == 0) {
    const size_t size = (size_t)TICKETS * TICKET_WORDS * sizeof(cl_uint);
    SKR_TRY(skr_buffer_reserve(&device->base, &device->tickets, size));
    SKR_TRY(skr_buffer_clear(&device->base, &device->tickets, 0, size));
  }
  *word = device->next_ticket * TICKET_WORDS;
  device->next_ticket = (device->next_ticket + 1) % TICKETS;
  return SKR_OK;
}

static skr_status set_arguments(opencl_device *device, const opencl_kernel *kernel,
                                const skr_launch *launch) {
  cl_uint at = 0;
  if (skr_device_cpu_shaped(&device->base)) {
    cl_uint word = 0;
    SKR_TRY(take_ticket(device, &word));
    SKR_TRY(OPENCL_CALL(device, clSetKernelArg, kernel->handle, at++, sizeof(cl_mem),
                        &device->tickets.handle));
    SKR_TRY(OPENCL_CALL(device, clSetKernelArg, kernel->handle, at++, sizeof word, &word));
  }
  SKR_TRY(OPENCL_CALL(device, clSetKernelArg, kernel->handle, at++, launch->params_size,
                      launch->params));
  for (uint32_t i = 0; i < kernel->entry->buffer_count; i++)
    SKR_TRY(OPENCL_CALL(device, clSetKernelArg, kernel->handle, at++, sizeof(cl_mem),
                        &launch->buffers[i]->handle));
  return SKR_OK;
}

skr_status skr_opencl_launch(skr_device *base, const skr_launch *launch) {
  opencl_device *device = (opencl_device *)base;
  const opencl_kernel *kernel = NULL;
  SKR_TRY(skr_opencl_end_view(device));
  SKR_TRY(find_kernel(device, launch, &kernel));
  SKR_TRY(set_arguments(device, kernel, launch));
  size_t group = 1;
  size_t items = SKR_MIN(launch->items, base->units);
  if (!skr_device_cpu_shaped(base)) {
    group = launch->group_size ? launch->group_size
                               : SKR_MIN(base->config.group_size, kernel->largest_group);
    items = (launch->items + group - 1) / group * group;
  }
  return OPENCL_CALL(device, clEnqueueNDRangeKernel, device->queue, kernel->handle, 1, NULL, &items,
                     &group, 0, NULL, NULL);
}
