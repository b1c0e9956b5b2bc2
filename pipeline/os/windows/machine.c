// The clock, the processors, pages and the OpenCL loader, on Windows.
#include "os/clock.h"
#include "os/cpu.h"
#include "os/opencl_loader.h"
#include "os/pages.h"
#include "os/windows/win32.h"

double skr_now_ms(void) {
  LARGE_INTEGER now, per_second;
  QueryPerformanceCounter(&now);
  QueryPerformanceFrequency(&per_second);
  return (double)now.QuadPart * 1e3 / (double)per_second.QuadPart;
}

// The mask is 0 for a process that spans several groups of 64 processors.
uint32_t skr_cpu_count(void) {
  DWORD_PTR own = 0, all = 0;
  (void)GetProcessAffinityMask(GetCurrentProcess(), &own, &all);
  return own ? (uint32_t)__builtin_popcountll(own)
             : max(GetActiveProcessorCount(ALL_PROCESSOR_GROUPS), 1);
}

// Large pages need a privilege that programs do not have.
void skr_advise_huge(void *start, size_t size) {
  (void)start, (void)size;
}

void *skr_map_small_pages(size_t size) {
  (void)size;
  return NULL;
}

void skr_unmap_pages(void *start, size_t size) {
  (void)start, (void)size;
}

// Only the system's folder is searched, so a file beside a document cannot pose as the loader.
void *skr_opencl_loader_open(const char **problem) {
  *problem = "cannot load OpenCL.dll: install the driver of the graphics card";
  return LoadLibraryExW(L"OpenCL.dll", NULL, LOAD_LIBRARY_SEARCH_SYSTEM32);
}

void *skr_opencl_loader_find(void *loader, const char *name) {
  return (void *)GetProcAddress(loader, name);
}
