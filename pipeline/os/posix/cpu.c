// Counts the processors that the process may use, and asks for their features.
#include "os/cpu.h"

#include "os/file.h"
#include "os/posix/cgroup.h"

#include <sched.h>
#include <unistd.h>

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

bool skr_cpu_has(skr_cpu_feature feature) {
#if defined(__x86_64__) || defined(__i386__)
  if (feature == SKR_CPU_SSSE3)
    return __builtin_cpu_supports("ssse3");
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
         __builtin_cpu_supports("bmi2") &&
         (feature == SKR_CPU_AVX2 ||
          (__builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw") &&
           __builtin_cpu_supports("avx512dq")));
#else
  (void)feature;
  return false;
#endif
}
