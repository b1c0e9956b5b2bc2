// What the files of this program share.
#pragma once

#include "support/device.h"

#include "runtime/context.h"

#define expect(call) assert_done(shared_context, call)

// Whether the device is a slow simulator such as Oclgrind, where only a few small cases are run.
static inline bool on_simulator(void) {
  return rounds(2) < 2;
}

int run_image_kernel_tests(void);
int run_primitive_tests(void);
int run_element_tests(void);
int run_planning_tests(void);
