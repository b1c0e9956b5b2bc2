// Shortens a cold start, in which each of a GPU's larger programs takes a second or more to
// compile.
//
// OpenCL allows several to be compiled at once, but not every compiler survives it: Oclgrind's
// crashes. So it is done only with NVIDIA's driver, where it is known to work.
#include "os/thread.h"
#include "platforms/opencl/opencl.h"
#include "platforms/opencl/state.h"

// A driver's compiler runs on the caller's stack, and expects one as large as the main thread's.
enum { STACK_BYTES = 8 << 20, MAX_BUILDS = 8 };

typedef struct build {
  const opencl_device *device;
  size_t number;      // among skr_opencl_programs
  cl_program program; // NULL if it has failed
  skr_thread *thread;
} build;

// It leaves no message, since the environment is the calling thread's.
static void compile(void *user) {
  build *self = user;
  const opencl_device *device = self->device;
  const char *text = skr_opencl_programs[self->number]->source;
  cl_program program = device->api.clCreateProgramWithSource(device->context, 1, &text, NULL, NULL);
  if (program && device->api.clBuildProgram(program, 1, &device->id, device->options, NULL, NULL) !=
                     CL_SUCCESS)
    device->api.clReleaseProgram(program);
  else
    self->program = program;
}

void skr_opencl_build_ahead(skr_device *base, const char *const *kernels, size_t count) {
  opencl_device *device = (opencl_device *)base;
  if (opencl_is_inherited(device) || !skr_opencl_is_nvidia(device))
    return;
  build builds[MAX_BUILDS];
  size_t started = 0;
  for (size_t i = 0; i < count && started < MAX_BUILDS; i++) {
    const skr_kernel *kernel = NULL;
    size_t number = 0;
    if (skr_find_kernel(base, skr_opencl_programs, &(skr_launch){.kernel = kernels[i]}, &number,
                        &kernel) != SKR_OK ||
        number >= OPENCL_MAX_PROGRAMS || device->programs[number] ||
        (device->programs[number] = skr_opencl_load_binary(device, skr_opencl_programs[number])))
      continue;
    build *next = &builds[started];
    *next = (build){.device = device, .number = number};
    next->thread = skr_thread_start(SKR_THREAD_WORKER, STACK_BYTES, compile, next);
    started += next->thread != NULL;
  }
  for (const build *done = builds; done < builds + started; done++) {
    skr_thread_join(done->thread);
    device->programs[done->number] = done->program;
    if (done->program)
      skr_opencl_save_binary(device, skr_opencl_programs[done->number], done->program);
  }
}

void skr_opencl_take_programs(skr_device *device, skr_device *other) {
  cl_program *to = ((opencl_device *)device)->programs, *from = ((opencl_device *)other)->programs;
  for (size_t i = 0; i < OPENCL_MAX_PROGRAMS; i++)
    if (!to[i]) {
      to[i] = from[i];
      from[i] = NULL;
    }
}
