// Sets an engine up, and hands each request to its operation.
//
// Requests and replies are messages of named fields, so that the addon and WebAssembly each need
// only pass bytes. A reply fills up as its operation runs: warnings go to its fields, and the file
// or pixels to its output. finish_reply() then adds the cause of a failure, and drops the output.
#include "operations.h"

#include <skrender/color.h>

#include <stdlib.h>
#include <string.h>

// For documents that are drawn again. One that is drawn once keeps nothing.
enum { CACHE_BYTES = 64 << 20 };

void reply_clear(reply *self) {
  free(self->fields.bytes);
  free(self->output.bytes);
  *self = (reply){0};
}

skr_status engine_fail(engine *self, skr_status status, const char *error) {
  self->error = error;
  return status;
}

skr_status engine_write(void *self, const void *bytes, size_t size) {
  buffer *output = &((engine *)self)->answer->output;
  buffer_append(output, bytes, size);
  return output->failed ? SKR_ERROR_MEMORY : SKR_OK;
}

// A missing field leaves the colour as it is.
skr_status read_color(engine *self, span request, const char *name, skr_color *color) {
  const char *text = message_text(request, name);
  if (text && skr_color_parse(self->context, text, color) != SKR_OK)
    return SKR_ERROR_ARGUMENT;
  return SKR_OK;
}

static void put_warning(void *user, uint32_t line, const char *message) {
  buffer *fields = &((engine *)user)->answer->fields;
  message_put_text(fields, "warning", message);
  message_put_number(fields, "warningLine", line);
}

static void finish_reply(engine *self, skr_status status) {
  reply *answer = self->answer;
  if (answer->output.failed)
    status = engine_fail(self, SKR_ERROR_MEMORY, "there is no memory for the result");
  if (status != SKR_OK) {
    answer->output.size = 0;
    message_put_number(&answer->fields, "status", status);
    message_put_text(&answer->fields, "error",
                     self->error ? self->error : skr_context_message(self->context));
    const skr_limit_info *limit = self->error ? NULL : skr_context_passed_limit(self->context);
    if (limit)
      message_put_text(&answer->fields, "limit", limit->option);
  }
  self->error = NULL;
}

// A font field may come many times. The families are in the order of skr_generic_family.
static skr_status add_fonts(engine *self, span setup) {
  TRY(skr_fonts_create(self->context, &self->fonts));
  skr_fonts_use_system(self->fonts, message_flag(setup, "systemFonts"));
  const char *name = NULL;
  for (span rest = setup, value; message_next(&rest, &name, &value);) {
    if (strcmp(name, "fontBytes") == 0)
      TRY(skr_fonts_add_memory(self->fonts, value.bytes, value.size));
    else if (strcmp(name, "fontFile") == 0)
      TRY(skr_fonts_add_file(self->fonts, (const char *)value.bytes));
    else if (strcmp(name, "fontFolder") == 0)
      TRY(skr_fonts_add_dir(self->fonts, (const char *)value.bytes));
  }
  static const char *const families[] = {"fontFamily",      "serifFamily",   "sansSerifFamily",
                                         "monospaceFamily", "cursiveFamily", "fantasyFamily"};
  for (size_t i = 0; i < COUNT_OF(families); i++)
    TRY(skr_fonts_set_family(self->fonts, (skr_generic_family)i, message_text(setup, families[i])));
  return SKR_OK;
}

// Each field is named as the command's option is.
static skr_status set_limits(engine *self, span setup) {
  const skr_limit_info *info = NULL;
  for (skr_limit limit = 0; (info = skr_limit_describe(limit)); limit++) {
    const double value = message_number(setup, info->option, -1);
    if (value >= 0)
      TRY(skr_context_set_limit(self->context, limit,
                                value < 0x1p64 ? (uint64_t)value : UINT64_MAX));
  }
  return SKR_OK;
}

engine *engine_create(span setup, reply *answer) {
  engine *self = calloc(1, sizeof *self);
  if (!self) {
    answer->fields.failed = true;
    return NULL;
  }
  self->answer = answer;
  skr_context_options options = SKR_CONTEXT_OPTIONS_INIT;
  options.device = message_text(setup, "device");
  options.threads = (uint32_t)message_number(setup, "threads", 0);
  skr_status status = skr_context_create(&options, &self->context);
  if (status == SKR_OK) {
    skr_context_on_warning(self->context, put_warning, self);
    status = set_limits(self, setup);
  }
  if (status == SKR_OK)
    status = add_fonts(self, setup);
  finish_reply(self, status);
  if (status == SKR_OK)
    return self;
  engine_destroy(self);
  return NULL;
}

void engine_destroy(engine *self) {
  if (!self)
    return;
  for (size_t i = 0; i < self->slot_count; i++)
    unload_document(self->slots[i]);
  free(self->slots);
  skr_fonts_destroy(self->fonts);
  skr_context_destroy(self->context);
  free(self);
}

void engine_prepare(engine *self, span request) {
  skr_context_set_timeout(self->context, message_number(request, "timeout", 0));
}

void engine_cancel(engine *self) {
  skr_context_cancel(self->context);
}

static const struct {
  const char *name;
  operation *run;
  bool draws_once;
} operations[] = {
    {"edit", op_edit, false},
    {"convert", op_convert, .draws_once = true},
    {"load", op_load, false},
    {"unload", op_unload, false},
    {"draw", op_draw, false},
    {"snapshot", op_snapshot, false},
    {"drawSnapshot", op_draw_snapshot, false},
    {"dropSnapshot", op_drop_snapshot, false},
    {"canvas", op_canvas, .draws_once = true},
    {"measureText", op_measure_text, false},
    {"compare", op_compare, false},
};

static skr_status dispatch(engine *self, span request) {
  const char *name = "";
  span unused;
  (void)message_next(&request, &name, &unused);
  for (size_t i = 0; i < COUNT_OF(operations); i++)
    if (strcmp(name, operations[i].name) == 0) {
      skr_context_set_cache_budget(self->context, operations[i].draws_once ? 0 : CACHE_BYTES);
      return operations[i].run(self, request);
    }
  return engine_fail(self, SKR_ERROR_ARGUMENT, "the engine has no such operation");
}

void engine_run(engine *self, span request, reply *answer) {
  self->answer = answer;
  finish_reply(self, dispatch(self, request));
  message_put_number(&answer->fields, "peakBytes",
                     (double)skr_context_stats(self->context)->peak_bytes);
}
