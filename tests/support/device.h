// For test programs that run on any device:
//
//   PROGRAM [GROUP | GROUP/TEST]...
//
// SKR_TEST_DEVICE and SKR_TEST_CONFIG are the context's options; the device is `native` unless it
// is named. SKR_TEST_ROUNDS caps the rounds of each test, for a device that is simulated.
#pragma once

#include "support/test.h"

#include <skrender/context.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

typedef struct test_group {
  const char *name; // NULL after the last group
  int (*run)(void);
} test_group;

// A program's main(). It returns 77, for a skip, if it needs an OpenCL driver and there is none.
int run_on_device(const test_group *groups, int argc, char **argv);

// One context serves all tests that need none of their own, so its device starts once.
extern skr_context *shared_context;

// A context on the device under test. `settings` are lines of a config file, or NULL.
skr_context *new_context(const char *settings, uint32_t threads);

// `wanted`, or fewer on a slow device.
int rounds(int wanted);

// Like assert_ok(), with the context's message.
#define assert_done(context, call)                                                                 \
  do {                                                                                             \
    if ((call) != SKR_OK)                                                                          \
      fail_msg("%s: %s", #call, skr_context_message(context));                                     \
  } while (0)

// Destroys the context, and fails if any of its memory is still held. `round` is for the message.
void destroy_without_a_leak(skr_context *context, size_t round);
