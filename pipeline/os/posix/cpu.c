// Counts the processors that the process may use.
#include "os/cpu.h"

#include "os/file.h"
#include "os/posix/cgroup.h"

#include <sched.h>
#include <unistd.h>

#ifdef __linux__
uint32_t skr_cpu_count(void) {
  cpu_set_t mask;
  const long allowed = sched_getaffinity(0, sizeof mask, &mask) == 0
                           ? CPU_COUNT(&mask)
                           : sysconf(_SC_NPROCESSORS_ONLN);
  if (allowed <= 1)
    return 1;
  char groups[8192]; // a dozen lines, each of some hundred bytes under Kubernetes
  (void)skr_os_read_text("/proc/self/cgroup", groups, sizeof groups);
  const uint32_t quota = skr_cgroup_cpu_quota("/sys/fs/cgroup", groups);
  return quota < allowed ? quota : (uint32_t)allowed;
}
#else
uint32_t skr_cpu_count(void) {
  const long online = sysconf(_SC_NPROCESSORS_ONLN);
  return online > 1 ? (uint32_t)online : 1;
}
#endif
