// Opens the OpenCL loader with dlopen().
#include "os/opencl_loader.h"

#include "os/thread.h"

#include <dlfcn.h>
#include <stdatomic.h>

#if defined(__APPLE__)
#define LOADER "/System/Library/Frameworks/OpenCL.framework/OpenCL"
#define ADVICE "this macOS has no OpenCL"
#elif defined(SKR_STATIC_PROGRAMS)
#define LOADER "libOpenCL.so.1"
#define ADVICE "a static program can load no driver; take the build for glibc"
#else
#define LOADER "libOpenCL.so.1"
#define ADVICE "install an OpenCL ICD loader, such as ocl-icd"
#endif

// Drivers start their threads once for a process. A child of fork() finds them started and gone,
// and its first launch would never end, even in a context of its own.
static atomic_uint opened_in_generation;

void *skr_opencl_loader_open(const char **problem) {
  *problem = "OpenCL cannot be used after fork() from a process that has used it";
  if (opened_in_generation && opened_in_generation != skr_process_generation())
    return NULL;
  *problem = "cannot load " LOADER ": " ADVICE;
  void *loader = dlopen(LOADER, RTLD_LAZY | RTLD_LOCAL | RTLD_NODELETE);
  if (loader)
    opened_in_generation = skr_process_generation();
  return loader;
}

void *skr_opencl_loader_find(void *loader, const char *name) {
  return dlsym(loader, name);
}
