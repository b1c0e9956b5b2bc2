// The target for the service's query strings, and so for the values of the command's options.
#include "targets.h"

#include "skserve/query.h"

#include <stdlib.h>
#include <string.h>

// Settings that were accepted must lead to a size, or to a refusal.
static void plan_output(skr_context *context, const app_settings *settings) {
  static const char svg[] = "<svg width='3em' viewBox='0 0 2 1'><circle id='a' r='1'/></svg>";
  skr_document *document = NULL;
  if (skr_document_load(context, svg, sizeof svg - 1, &settings->document, &document) != SKR_OK) {
    REQUIRE(skr_context_message(context)[0]);
    return;
  }
  skr_picture *picture = NULL;
  skr_view view = SKR_VIEW_INIT;
  uint32_t width = 0, height = 0;
  if (skr_output_plan(context, document, &settings->output, &picture, &view, &width, &height) ==
      SKR_OK)
    REQUIRE(width > 0 && height > 0 &&
            (uint64_t)width * height <= skr_context_limit(context, SKR_LIMIT_PIXELS));
  else
    REQUIRE(skr_context_message(context)[0]);
  skr_picture_release(picture);
  skr_document_destroy(document);
}

// The input is "name=value&name=value". In the service, libmicrohttpd splits and decodes it.
void fuzz_query(skr_context *context, const char *text, size_t size) {
  char *pairs = malloc(2 * size + 2), *end = pairs;
  REQUIRE(pairs);
  while (*text) {
    const size_t length = strcspn(text, "&"), name = strcspn(text, "&=");
    memcpy(end, text, length);
    end[name] = end[length] = end[length + 1] = 0;
    end += length + 1 + (name == length);
    text += length + (text[length] != 0);
  }
  static const field_names fields = {.items = {"title", "width"}, .count = 2};
  app_settings defaults;
  app_settings_init(&defaults);
  for (task kind = TASK_RENDER; kind <= TASK_CARD; kind++) {
    query parsed;
    app_error error = {""};
    const job_header job = {.task = kind, .query_size = (size_t)(end - pairs)};
    if (query_parse(&parsed, &defaults, &job, pairs, kind == TASK_CARD ? &fields : NULL, &error))
      plan_output(context, &parsed.settings);
    else
      REQUIRE(error.text[0]);
  }
  free(pairs);
}
