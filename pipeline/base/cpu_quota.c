#include "base/cpu_quota.h"

#include "base/env.h"

#include <fcntl.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { TEXT_BYTES = 1024 };

// A file that cannot be read gives an empty text.
static char *read_text(const char *folder, const char *name, char text[TEXT_BYTES]) {
  char path[TEXT_BYTES + 32];
  (void)snprintf(path, sizeof path, "%s/%s", folder, name);
  const int file = open(path, O_RDONLY | O_CLOEXEC);
  const ssize_t size = file < 0 ? 0 : read(file, text, TEXT_BYTES - 1);
  if (file >= 0)
    close(file);
  text[size < 0 ? 0 : size] = 0;
  return text;
}

static uint32_t folder_quota(const char *folder) {
  char text[TEXT_BYTES];
  char *rest = NULL;
  long long quota = strtoll(read_text(folder, "cpu.max", text), &rest, 10);
  if (!text[0]) {
    quota = strtoll(read_text(folder, "cpu/cpu.cfs_quota_us", text), NULL, 10);
    rest = quota > 0 ? read_text(folder, "cpu/cpu.cfs_period_us", text) : text;
  }
  const long long period = strtoll(rest, NULL, 10);
  if (quota <= 0 || period <= 0)
    return UINT32_MAX;
  return (uint32_t)SKR_MIN((quota - 1) / period + 1, UINT32_MAX);
}

uint32_t skr_cgroup_quota(const char *root, const char *group) {
  char folder[TEXT_BYTES];
  (void)snprintf(folder, sizeof folder, "%s%s", root, strcmp(group, "/") == 0 ? "" : group);
  uint32_t least = UINT32_MAX;
  for (;;) {
    const uint32_t quota = folder_quota(folder);
    least = SKR_MIN(least, quota);
    char *slash = strrchr(folder, '/');
    if (!slash || strlen(folder) <= strlen(root))
      return least;
    *slash = 0;
  }
}

uint32_t skr_cpu_quota(void) {
  cpu_set_t mask;
  const long allowed = sched_getaffinity(0, sizeof mask, &mask) == 0
                           ? CPU_COUNT(&mask)
                           : sysconf(_SC_NPROCESSORS_ONLN);
  if (allowed <= 1)
    return 1;
  char text[TEXT_BYTES];
  char *line = strstr(read_text("/proc/self", "cgroup", text), "0::/");
  if (line)
    line[strcspn(line, "\n")] = 0;
  const uint32_t quota = skr_cgroup_quota("/sys/fs/cgroup", line ? line + 3 : "/");
  return SKR_MIN((uint32_t)allowed, quota);
}
