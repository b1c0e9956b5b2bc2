// WebAssembly as a machine: one processor, no threads, no drivers, and nothing to write to.
#include "os/cache.h"
#include "os/clock.h"
#include "os/cpu.h"
#include "os/opencl_loader.h"
#include "os/output.h"
#include "os/pages.h"
#include "os/thread.h"
#include "os/wasm/host.h"

#include <errno.h>
#include <locale.h>

// The iconv() that zig has for WASI writes UTF-8 only in such a locale. No other program shares it.
__attribute__((constructor)) static void use_utf8_locale(void) {
  (void)setlocale(LC_CTYPE, "C.UTF-8");
}

double skr_now_ms(void) {
  return host_now();
}

uint32_t skr_cpu_count(void) {
  return 1;
}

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

// ---- Threads. None starts, so a caller does all work itself, and a lock has nothing to keep out.

skr_thread *skr_thread_start(skr_thread_kind kind, size_t stack_bytes, void (*run)(void *user),
                             void *user) {
  (void)kind, (void)stack_bytes, (void)run, (void)user;
  return NULL;
}

void skr_thread_join(skr_thread *thread) {
  (void)thread;
}

void skr_thread_yield(void) {}

skr_monitor *skr_monitor_create(void) {
  static char only;
  return (skr_monitor *)&only;
}

void skr_monitor_destroy(skr_monitor *monitor) {
  (void)monitor;
}

void skr_monitor_lock(skr_monitor *monitor) {
  (void)monitor;
}

void skr_monitor_unlock(skr_monitor *monitor) {
  (void)monitor;
}

void skr_monitor_wait(skr_monitor *monitor) {
  (void)monitor;
}

void skr_monitor_wake_all(skr_monitor *monitor) {
  (void)monitor;
}

unsigned skr_process_generation(void) {
  return 1;
}

// ---- Drivers

void *skr_opencl_loader_open(const char **problem) {
  *problem = "the WebAssembly build has no OpenCL";
  return NULL;
}

void *skr_opencl_loader_find(void *loader, const char *name) {
  (void)loader, (void)name;
  return NULL;
}

bool skr_os_cache_folder(char folder[SKR_PATH_BYTES]) {
  *folder = 0;
  return false;
}

bool skr_os_driver_cache_is_noexec(const char *variable) {
  (void)variable;
  return false;
}

// ---- Output files, of which none can be opened

bool skr_os_output_open(skr_os_output *output, const char *path) {
  (void)output, (void)path;
  errno = EROFS;
  return false;
}

ptrdiff_t skr_os_output_write(const skr_os_output *output, const void *bytes, size_t size) {
  (void)output, (void)bytes, (void)size;
  return -1;
}

bool skr_os_output_rewind(const skr_os_output *output, uint32_t offset) {
  (void)output, (void)offset;
  return false;
}

bool skr_os_output_commit(skr_os_output *output) {
  (void)output;
  return false;
}

void skr_os_output_close(skr_os_output *output) {
  (void)output;
}
