#include "base/memory.h"

#include <stdlib.h>

struct skr_context {
  skr_env env;
};

skr_status skr_context_create(const skr_context_options *options, skr_context **context) {
  (void)options;
  *context = calloc(1, sizeof **context);
  return *context ? skr_env_init(&(*context)->env) : SKR_ERROR_MEMORY;
}

void skr_context_destroy(skr_context *context) {
  if (context)
    skr_env_free(&context->env);
  free(context);
}

const char *skr_context_message(const skr_context *context) {
  return context->env.message;
}
