// A context for tests that need no particular device.
#pragma once

#include "support/test.h"

#include <skrender/context.h>

skr_context *plain_context(uint32_t threads);

// A group's set-up and tear-down, which keep a context with two threads in the state.
int open_plain_context(void **state);
int close_plain_context(void **state);
