// The CPU quota of Linux's control groups, by which containers and systemd units are limited.
#pragma once

#include <stdint.h>

// The processors that the quota allows, rounded up, or UINT32_MAX if there is no quota. `groups` is
// the text of /proc/self/cgroup, and `root` is where the hierarchies are mounted.
uint32_t skr_cgroup_cpu_quota(const char *root, const char *groups);
