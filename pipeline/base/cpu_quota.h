// How many processors this process may keep busy.
#pragma once

#include <stdint.h>

// The lesser of the affinity mask's size and the control group's quota, rounded up; at least 1.
uint32_t skr_cpu_quota(void);

// The quota of the control group `group` under the mount `root` and of its ancestors, in either
// version of the interface. UINT32_MAX if there is none.
uint32_t skr_cgroup_quota(const char *root, const char *group);
