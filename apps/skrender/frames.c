// Writes a document's frames: into one animated file, or into numbered files.
//
// Frames may use files that the first one does not, as when a link is animated. So the rule of
// common/outputs.h, that no output replaces a file which the run reads, is checked for all frames
// before any file is replaced.
#include "skrender/command.h"

#include "os/file.h"

#include <stdlib.h>
#include <string.h>

// ---- Numbered names

static bool print_name(const numbered_name *name, uint32_t number, char path[SKR_PATH_BYTES]) {
  return snprintf(path, SKR_PATH_BYTES, "%.*s%0*u%s", (int)name->start, name->text, name->digits,
                  number, name->text + name->end) < SKR_PATH_BYTES;
}

typedef struct listing {
  const numbered_name *name;
  const char *source;
  output_set *set;
  size_t capacity;
  bool failed;
} listing;

static bool add_output(listing *self, const char *path) {
  output_set *set = self->set;
  char *copy = strdup(path);
  self->failed =
      !copy || !app_make_room(&set->outputs, &self->capacity, set->count, sizeof *set->outputs);
  if (self->failed)
    free(copy);
  else
    set->outputs[set->count++] = (app_output){.path = copy, .source = self->source};
  return !self->failed;
}

// An entry counts if the digits at the number's place give a name that exists. That also holds
// where the file system ignores case.
static bool visit_entry(void *user, const char *entry, skr_file_kind kind) {
  (void)kind;
  listing *self = user;
  const size_t before = self->name->start - skr_os_folder_length(self->name->text);
  const size_t after = strlen(self->name->text + self->name->end), length = strlen(entry);
  char digits[32] = "", path[SKR_PATH_BYTES];
  if (length <= before + after || length - before - after >= sizeof digits)
    return true;
  memcpy(digits, entry + before, length - before - after);
  skr_file_info info;
  if (digits[strspn(digits, "0123456789")] ||
      !print_name(self->name, (uint32_t)strtoul(digits, NULL, 10), path) ||
      !skr_os_path_info(path, &info))
    return true;
  return add_output(self, path);
}

bool name_numbered_outputs(const numbered_name *name, const char *source, output_set *set) {
  listing found = {.name = name, .source = source, .set = set};
  char folder[SKR_PATH_BYTES];
  snprintf(folder, sizeof folder, "%.*s.", (int)skr_os_folder_length(name->text), name->text);
  if (add_output(&found, name->text))
    (void)skr_os_list_folder(folder, visit_entry, &found); // a missing one is made later
  return !found.failed;
}

// ---- Writing

typedef struct frame_writer {
  const numbered_name *name;
  skr_context *context;
} frame_writer;

static skr_status write_numbered(void *user, uint32_t index, const void *bytes, size_t size) {
  const frame_writer *self = user;
  char path[SKR_PATH_BYTES];
  if (!print_name(self->name, index, path))
    return SKR_ERROR_IO;
  skr_file *file = NULL;
  skr_status status = skr_file_create(self->context, path, &file);
  if (status == SKR_OK)
    status = skr_file_write(file, bytes, size);
  if (status == SKR_OK)
    status = skr_file_commit(file);
  skr_file_destroy(file);
  return status;
}

// Goes through the frames without drawing them, so that the session sees every file that they use.
static skr_status visit_frames(const app_session *session, skr_document *document,
                               const skr_animation_options *plan, uint32_t count) {
  skr_status status = SKR_OK;
  for (uint32_t i = 0; i < count && !plan->still && status == SKR_OK && !session->conflict; i++)
    status = skr_document_set_time(session->context, document, plan->start + i / plan->fps);
  return status;
}

static skr_status save_numbered(const command *self, const app_session *session,
                                skr_document *document, const skr_output_options *options,
                                const skr_animation_options *plan, uint32_t count) {
  frame_writer writer = {.name = &self->frames.numbered, .context = session->context};
  skr_status status = SKR_OK;
  if (app_can_reach_outputs(session->outputs, &self->settings, session->loading))
    status = visit_frames(session, document, plan, count);
  if (status != SKR_OK || session->conflict)
    return status;
  return skr_animation_encode_each(session->context, document, options, plan, write_numbered,
                                   &writer);
}

static skr_status save_animation(const app_session *session, skr_document *document,
                                 const skr_output_options *options,
                                 const skr_animation_options *plan, const char *path) {
  skr_file *file = NULL;
  skr_status status = skr_file_create(session->context, path, &file);
  if (status == SKR_OK)
    status = skr_animation_encode(session->context, document, options, plan, skr_file_write, file);
  if (status == SKR_OK && !session->conflict)
    status = skr_file_commit(file);
  skr_file_destroy(file);
  return status;
}

// Frames share paths, rasters and filter results. What more than a few frames back used is seldom
// used again, so this is less than the library's default.
enum { CACHE_BYTES = 32 << 20 };

bool save_frames(const command *self, app_worker *worker, skr_document *document,
                 const skr_output_options *options, const char *path, uint32_t *count,
                 app_error *error) {
  const app_session *session = &worker->session;
  skr_context *context = session->context;
  skr_animation_options plan = self->frames.animation;
  const skr_status planned = skr_animation_plan(context, document, &plan, count);
  if (planned == SKR_ERROR_LIMIT && !skr_context_passed_limit(context))
    return app_fail(error, "%s: %s (--max-frames raises it)", worker->subject,
                    skr_context_message(context));
  if (planned != SKR_OK)
    return app_session_fail(session, worker->subject, error);
  if (self->frames.numbered.text && !app_make_parents(path, error))
    return false;
  skr_context_set_cache_budget(context, *count > 1 ? CACHE_BYTES : 0);
  const skr_status status = self->frames.numbered.text
                                ? save_numbered(self, session, document, options, &plan, *count)
                                : save_animation(session, document, options, &plan, path);
  skr_context_set_cache_budget(context, 0);
  if (session->conflict)
    return app_fail(error, "%s: not drawn, because a frame uses %s, which is an output of this run",
                    worker->subject, session->conflict->path);
  return status == SKR_OK || app_session_fail(session, worker->subject, error);
}
