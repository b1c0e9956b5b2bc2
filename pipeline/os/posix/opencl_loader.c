// Opens the OpenCL loader with dlopen().
#include "os/opencl_loader.h"

#include "os/thread.h"

#include <dlfcn.h>
#include <stdatomic.h>

// Drivers start their threads once for a process. A child of fork() finds them started and gone,
// and its first launch would never end, even in a context of its own.
static atomic_uint opened_in_generation;

void *skr_opencl_loader_open(const char **problem) {
  *problem = "OpenCL cannot be used after fork() from a process that has used it";
  if (opened_in_generation && opened_in_generation != skr_process_generation())
    return NULL;
  *problem = "cannot load libOpenCL.so.1: install an OpenCL ICD loader, such as ocl-icd";
  void *loader = dlopen("libOpenCL.so.1", RTLD_LAZY | RTLD_LOCAL | RTLD_NODELETE);
  if (loader)
    opened_in_generation = skr_process_generation();
  return loader;
}

void *skr_opencl_loader_find(void *loader, const char *name) {
  return dlsym(loader, name);
}
