// The table of targets, and the context that they run on.
#include "targets.h"

#include "base/env.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const fuzz_target targets[] = {
    {"tree", fuzz_tree},           {"css", fuzz_css},           {"path", fuzz_path},
    {"color", fuzz_color},         {"data_uri", fuzz_data_uri}, {"config", fuzz_config},
    {"label", fuzz_label},         {"drawing", fuzz_drawing},   {"query", fuzz_query},
    {"font", fuzz_font},           {"image", fuzz_image},       {"timing", fuzz_timing},
    {"keyframes", fuzz_keyframes},
};

static skr_context *shared_context;

const fuzz_target *fuzz_target_named(const char *name) {
  for (size_t i = 0; i < SKR_COUNT_OF(targets); i++)
    if (strcmp(targets[i].name, name) == 0)
      return &targets[i];
  return NULL;
}

void fuzz_fail(const char *promise, const char *file, int line) {
  fprintf(stderr, "%s:%d: a promise is broken: %s\n", file, line, promise);
  abort();
}

bool fuzz_accepted(skr_context *context, skr_status status) {
  const char *message = skr_context_message(context);
  if (status != SKR_OK && status != SKR_ERROR_INPUT && status != SKR_ERROR_LIMIT &&
      status != SKR_ERROR_MEMORY && status != SKR_ERROR_TIMEOUT)
    fuzz_fail(message, skr_status_name(status), 0);
  REQUIRE(status == SKR_OK || message[0]);
  return status == SKR_OK;
}

// Warnings quote the document, and end up on terminals and in logs.
static void check_warning(void *user, uint32_t line, const char *message) {
  (void)user, (void)line;
  REQUIRE(message[0]);
  for (; *message; message++)
    REQUIRE((unsigned char)*message >= ' ');
}

static skr_context *open_context(void) {
  static const struct {
    skr_limit limit;
    uint64_t value;
  } limits[] = {{SKR_LIMIT_INPUT_BYTES, 1 << 20}, {SKR_LIMIT_ENTITY_BYTES, 1 << 18},
                {SKR_LIMIT_INSTANCES, 20000},     {SKR_LIMIT_PIXELS, 1 << 22},
                {SKR_LIMIT_DASHES, 20000},        {SKR_LIMIT_MEMORY, 512 << 20}};
  skr_context_options options = SKR_CONTEXT_OPTIONS_INIT;
  options.device = "native";
  options.threads = 1;
  skr_context *context = NULL;
  REQUIRE(skr_context_create(&options, &context) == SKR_OK);
  for (size_t i = 0; i < SKR_COUNT_OF(limits); i++)
    REQUIRE(skr_context_set_limit(context, limits[i].limit, limits[i].value) == SKR_OK);
  skr_context_on_warning(context, check_warning, NULL);
  return context;
}

void fuzz_run(const fuzz_target *target, const void *bytes, size_t size) {
  if (!shared_context)
    shared_context = open_context();
  char *text = calloc(size + 1, 1);
  REQUIRE(text);
  if (size)
    memcpy(text, bytes, size);
  skr_env_of(shared_context)->message[0] = 0;
  skr_context_set_timeout(shared_context, 2);
  target->run(shared_context, text, size);
  free(text);
}

void fuzz_finish(void) {
  fuzz_release_fonts();
  skr_context_destroy(shared_context);
  shared_context = NULL;
}
