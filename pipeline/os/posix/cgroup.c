// /proc/self/cgroup has a line NUMBER:CONTROLLERS:GROUP for each hierarchy that the process is in.
//
//   version 1   4:cpu,cpuacct:/GROUP   ROOT/cpu/GROUP/cpu.cfs_quota_us and cpu.cfs_period_us
//   version 2   0::/GROUP              ROOT/GROUP/cpu.max, which holds both numbers
//
// A system may have both versions at once, and the CPU controller then belongs to just one.
#include "os/posix/cgroup.h"

#include "os/file.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NUMBERS_BYTES = 64 };

// A file that cannot be read gives an empty text.
static char *read_numbers(const char *folder, const char *name, char text[NUMBERS_BYTES]) {
  char path[SKR_PATH_BYTES + 32];
  (void)snprintf(path, sizeof path, "%s/%s", folder, name);
  (void)skr_os_read_text(path, text, NUMBERS_BYTES);
  return text;
}

// A group may run for `quota` microseconds in each `period`. No quota reads as -1 or "max".
static uint32_t quota_of_group(const char *folder, bool version_1) {
  char text[NUMBERS_BYTES];
  char *rest = NULL;
  const long long quota =
      strtoll(read_numbers(folder, version_1 ? "cpu.cfs_quota_us" : "cpu.max", text), &rest, 10);
  if (quota <= 0)
    return UINT32_MAX;
  const long long period =
      strtoll(version_1 ? read_numbers(folder, "cpu.cfs_period_us", text) : rest, NULL, 10);
  return period > 0 && quota / period < UINT32_MAX ? (uint32_t)((quota - 1) / period + 1)
                                                   : UINT32_MAX;
}

// The GROUP of version 1's line for the CPU controller, or NULL.
static const char *find_version_1_group(const char *groups) {
  for (const char *at = groups; (at = strstr(at, "cpu")); at++) {
    const char *end = at + strcspn(at, ":\n"); // of the controllers, unless `at` is in a group
    if (at > groups && (at[-1] == ':' || at[-1] == ',') && (at[3] == ':' || at[3] == ',') &&
        strncmp(end, ":/", 2) == 0)
      return end + 1;
  }
  return NULL;
}

// The quota of each ancestor holds too. Going through them also finds that of a container which
// has its own group mounted as the root, but is told the group's full name.
uint32_t skr_cgroup_cpu_quota(const char *root, const char *groups) {
  const char *group = find_version_1_group(groups);
  const bool version_1 = group != NULL;
  if (!version_1) {
    const char *line = strstr(groups, "0::/");
    group = line ? line + strlen("0::") : "/";
  }
  const int length = (int)strcspn(group, "\n");
  char folder[SKR_PATH_BYTES];
  const int mount_length = snprintf(folder, sizeof folder, "%s%s", root, version_1 ? "/cpu" : "");
  (void)snprintf(folder + mount_length, sizeof folder - (size_t)mount_length, "%.*s",
                 length > 1 ? length : 0, group);
  for (uint32_t least = UINT32_MAX;;) {
    const uint32_t quota = quota_of_group(folder, version_1);
    least = quota < least ? quota : least;
    char *slash = strrchr(folder + mount_length, '/');
    if (!slash)
      return least;
    *slash = 0;
  }
}
