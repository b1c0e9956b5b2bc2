// A stand-in for the OpenCL loader. It passes calls on to Oclgrind, which simulates a GPU, except
// where the test has set it to lie or to fail.
#pragma once

#include <stddef.h>

typedef enum mock_fault {
  MOCK_NO_FAULT,
  MOCK_NO_CONTEXT,
  MOCK_NO_BUILD,
  MOCK_NO_MEMORY,
  MOCK_NO_LAUNCH,
  MOCK_SKIPPED_LAUNCH, // with no error
  MOCK_WRONG_KEY,      // in each array of keys that is read back
  MOCK_WRONG_PIXEL,    // in each picture that is read back
} mock_fault;

typedef struct mock_driver {
  mock_fault fault;
  // With these extensions the device is a plain GPU of this version, which has these sub-groups.
  const char *extensions, *version;
  size_t sub_group_sizes[4];
  // What it has seen.
  unsigned launches;
  char build_options[2048];
} mock_driver;

__attribute__((visibility("default"))) extern mock_driver mock;
