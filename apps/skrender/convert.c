// One input to its outputs, and the figures of --stats.
#include "skrender/command.h"

#include "common/files.h"
#include "common/os/process.h"
#include "common/terminal.h"
#include "os/clock.h"

#include <stdlib.h>
#include <string.h>

bool load_input(const command *self, app_worker *worker, const char *input, skr_document **document,
                app_error *error) {
  app_session *session = &worker->session;
  skr_document_options options = app_session_document_options(session, &self->settings);
  options.picture_only &= !self->query_all && self->container != CONTAINER_FRAMES && !self->rows &&
                          !has_assignments(&self->assignments);
  worker->subject = app_input_name(input);
  app_bytes piped = {0};
  const bool loaded =
      (strcmp(input, "-") != 0 ||
       app_read_file(input, self->settings.limits[SKR_LIMIT_INPUT_BYTES], &piped, error)) &&
      app_session_load(session, options, worker->subject, piped.data, piped.size, document, error);
  free(piped.data);
  return loaded && apply_assignments(session, *document, &self->assignments, error);
}

// ---- Statistics

typedef struct timings {
  double parse_ms, upload_ms;
  uint32_t frames;
  skr_stats fastest;
  skr_stats staged; // the fastest of the frames whose stages were timed
} timings;

static void count_frame(timings *times, const skr_context *context, bool staged) {
  const skr_stats *frame = skr_context_stats(context);
  times->upload_ms += frame->upload_ms;
  if (!times->frames++ || frame->frame_ms < times->fastest.frame_ms)
    times->fastest = *frame;
  if (staged && (times->staged.frame_ms == 0 || frame->frame_ms < times->staged.frame_ms))
    times->staged = *frame;
}

static void print_json_text(const char *name, const char *text) {
  fprintf(stderr, "\"%s\": ", name);
  app_print_json(stderr, text);
  fputs(", ", stderr);
}

static void print_stats(const skr_context *context, const char *input, const timings *times) {
  const skr_device_info *device = skr_context_device(context);
  const skr_stats *last = skr_context_stats(context);
  const skr_stats *fastest = &times->fastest;
  app_progress_end();
  app_os_lock_stderr();
  fputc('{', stderr);
  print_json_text("input", input);
  print_json_text("device", device->name);
  print_json_text("kind", device->kind);
  print_json_text("config", device->config);
  fprintf(stderr,
          "\"startup_ms\": %.3f, \"parse_ms\": %.3f, \"upload_ms\": %.3f, \"frame_ms\": %.3f, "
          "\"readback_ms\": %.3f, \"encode_ms\": %.3f, \"frames\": %u, \"rasters\": %llu, "
          "\"placed_keys\": %llu, \"replays\": %llu, \"peak_bytes\": %llu, \"stages\": {",
          last->startup_ms, times->parse_ms, times->upload_ms, fastest->frame_ms, last->readback_ms,
          last->encode_ms, times->frames, (unsigned long long)fastest->rasters,
          (unsigned long long)fastest->placed_keys, (unsigned long long)fastest->replays,
          (unsigned long long)last->peak_bytes);
  for (skr_stage stage = 0; skr_stage_name(stage); stage++)
    fprintf(stderr, "%s\"%s\": %.3f", stage ? ", " : "", skr_stage_name(stage),
            times->staged.stage_ms[stage]);
  fputs("}}\n", stderr);
  app_os_unlock_stderr();
}

// ---- Drawing

// Draws the frames of --repeat before the last, and does not read them back. Timing the stages
// makes the host wait for the device, so every other frame goes without.
static skr_status draw_extra_frames(const command *self, skr_context *context,
                                    const skr_document *document, const skr_output_options *options,
                                    timings *times) {
  skr_picture *picture = NULL;
  skr_view view = SKR_VIEW_INIT;
  uint32_t width = 0;
  uint32_t height = 0;
  skr_status status = skr_output_plan(context, document, options, &picture, &view, &width, &height);
  while (status == SKR_OK && times->frames + 1 < self->repeat) {
    const bool staged = self->stats && times->frames % 2 == 0;
    skr_context_set_profile(context, staged);
    status =
        skr_picture_stream(context, picture, &view, width, height, SKR_FORMAT_RGBA, NULL, NULL);
    count_frame(times, context, staged);
  }
  skr_context_set_profile(context, self->stats);
  skr_picture_release(picture);
  return status;
}

// `index` is that of the output, and so of its variant.
static bool draw(const command *self, app_worker *worker, skr_document *document,
                 const char *output, size_t index, timings *times, app_error *error) {
  skr_context *context = worker->session.context;
  if (self->container == CONTAINER_PDF)
    return save_pdf(self, worker, document, output, error);
  const skr_output_options options = variant_options(&self->variants, &self->settings, index);
  if (self->container == CONTAINER_FRAMES) {
    uint32_t count = 0;
    if (!save_frames(self, worker, document, &options, output, &count, error))
      return false;
    count_frame(times, context, true);
    times->frames += count - 1;
    return true;
  }
  skr_status status =
      self->repeat > 1 ? draw_extra_frames(self, context, document, &options, times) : SKR_OK;
  if (status == SKR_OK)
    status = self->container == CONTAINER_ICON
                 ? save_icon(self, context, document, output)
                 : skr_output_save(context, document, &options, output);
  if (status != SKR_OK)
    return app_session_fail(&worker->session, worker->subject, error);
  count_frame(times, context, true);
  return true;
}

static bool check_outputs(const output_set *set, app_error *error) {
  bool writable = true;
  for (size_t i = 0; writable && i < set->count; i++)
    writable = app_output_check(&set->outputs[i], error);
  return writable;
}

static bool draw_all(const command *self, app_worker *worker, skr_document *document,
                     const output_set *set, timings times, app_error *error) {
  const bool makes_folders = self->task != TASK_CONVERT || strstr(self->output, SIZE_PLACEHOLDER);
  const size_t count = self->frames.numbered.text ? 1 : set->count; // the others are its old files
  bool done = true;
  for (size_t i = 0; done && i < count; i++)
    done = (!makes_folders || app_make_parents(set->outputs[i].path, error)) &&
           draw(self, worker, document, set->outputs[i].path, i, &times, error);
  if (done && self->stats)
    print_stats(worker->session.context, set->outputs[0].source, &times);
  return done;
}

bool draw_outputs(const command *self, app_worker *worker, skr_document *document,
                  const output_set *set, app_error *error) {
  return check_outputs(set, error) && draw_all(self, worker, document, set, (timings){0}, error);
}

// A single document is not destroyed, since exiting frees a large one much sooner. It is kept here
// so that a leak checker still finds it.
static skr_document *volatile last_document;

bool convert(const command *self, app_worker *worker, const output_set *set) {
  const double start = skr_now_ms();
  skr_document *document = NULL;
  app_error error;
  const bool done =
      check_outputs(set, &error) &&
      load_input(self, worker, set->outputs[0].source, &document, &error) &&
      draw_all(self, worker, document, set, (timings){.parse_ms = skr_now_ms() - start}, &error);
  if (self->task == TASK_BATCH)
    skr_document_destroy(document);
  else
    last_document = document;
  if (!done && !app_jobs_interrupted())
    app_say("%s", error.text);
  return done;
}
