// Limits which system calls this process can make, with seccomp. The filter holds for all threads,
// and for good. A call that it does not list fails with EPERM.
#pragma once

#include "common/options.h"

// Each level has the calls of those before it. None can make a socket or signal another process.
typedef enum call_level {
  CALLS_NATIVE, // computing, starting threads, and reading files
  CALLS_DRIVER, // talking to devices, and writing files
  CALLS_LINKER, // starting programs
} call_level;

bool call_filter_enforce(call_level level, app_error *error);
