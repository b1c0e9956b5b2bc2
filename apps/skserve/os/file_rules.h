// Limits which files this process can open, with Linux's Landlock. Whatever no rule allows is
// denied, for good, to the thread that enforces the rules and to all that it starts afterwards. So
// enforce them while the process still has only one thread.
#pragma once

#include "common/options.h"

typedef struct file_rules {
  int ruleset;      // a descriptor, or -1 if the kernel has no Landlock: rules then do nothing
  int version;      // of the kernel's Landlock, or 0
  uint64_t handled; // the rights that this version can deny
} file_rules;

file_rules file_rules_begin(void);

// Allows reading a file, or all in and under a folder. A rule is tied to what the path leads to
// now. A path that is NULL or leads nowhere is passed over.
void file_rules_allow_reading(const file_rules *self, const char *path);

// Allows the C library to load its converters for text encodings.
void file_rules_allow_converters(const file_rules *self);

// Allows what OpenCL drivers need: their libraries and devices, descriptions of the hardware, the
// linker, and a cache of compiled kernels, which this moves to a folder that only workers use.
void file_rules_allow_opencl(const file_rules *self);

bool file_rules_enforce(file_rules *self, app_error *error);

// Whether the rules alone keep this process from reading `path`.
bool file_rules_deny(const char *path);
