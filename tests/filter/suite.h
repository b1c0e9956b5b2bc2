// What the files of this program share.
#pragma once

#include "support/test.h"

#include "runtime/context.h"

extern skr_context *context;
// The device is an interpreter, so only a few small cases of each kind are run.
extern bool brief;

// Like assert_ok(), with the context's message.
void expect(skr_status status);

int run_image_kernel_tests(void);
int run_primitive_tests(void);
int run_element_tests(void);
int run_planning_tests(void);
