// What the files of this program share.
#pragma once

#include "support/device.h"

#include "runtime/context.h"

#define expect(call) assert_done(shared_context, call)

// The device is simulated, so only a few small cases of each kind are run.
static inline bool brief(void) {
  return rounds(2) < 2;
}

int run_image_kernel_tests(void);
int run_primitive_tests(void);
int run_element_tests(void);
int run_planning_tests(void);
