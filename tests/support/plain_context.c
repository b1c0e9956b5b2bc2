#include "support/plain_context.h"

skr_context *plain_context(uint32_t threads) {
  skr_context_options options = SKR_CONTEXT_OPTIONS_INIT;
  options.threads = threads;
  skr_context *context = NULL;
  assert_ok(skr_context_create(&options, &context));
  return context;
}

int open_plain_context(void **state) {
  *state = plain_context(2);
  return 0;
}

int close_plain_context(void **state) {
  skr_context_destroy(*state);
  return 0;
}
