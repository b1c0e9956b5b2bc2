// Opens a context and its fonts from the settings, and loads documents with them.
#include "common/session.h"

#include "os/cache.h"

#include <libgen.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
  STACK_BYTES_PER_LEVEL = 8 << 10, // twice the most that has been measured
  MIN_STACK_BYTES = 8 << 20,       // the usual size of the main thread's stack
  MAX_DEPTH = 1 << 18,             // a higher --max-depth is taken as this, whose stack is 2 GiB
};

static uint64_t effective_limit(const app_settings *settings, skr_limit limit) {
  const uint64_t given = settings->limits[limit];
  return limit == SKR_LIMIT_DEPTH && given > MAX_DEPTH ? MAX_DEPTH : given;
}

static size_t stack_bytes(const app_settings *settings) {
  const size_t bytes = effective_limit(settings, SKR_LIMIT_DEPTH) * STACK_BYTES_PER_LEVEL;
  return bytes > MIN_STACK_BYTES ? bytes : MIN_STACK_BYTES;
}

skr_thread *app_start_thread(const app_settings *settings, void (*work)(void *), void *user) {
  return skr_thread_start(SKR_THREAD_PLAIN, stack_bytes(settings), work, user);
}

bool app_call_with_stack(const app_settings *settings, void (*work)(void *), void *user,
                         app_error *error) {
  skr_thread *thread = NULL;
  if (stack_bytes(settings) == MIN_STACK_BYTES && skr_main_stack_holds(MIN_STACK_BYTES))
    work(user);
  else if ((thread = app_start_thread(settings, work, user)))
    skr_thread_join(thread);
  else
    return app_fail(error, "there is no memory for the stack that --max-depth needs");
  return true;
}

static skr_status open_fonts(app_session *session, const app_settings *settings) {
  skr_status status = skr_fonts_create(session->context, &session->fonts);
  if (status == SKR_OK)
    skr_fonts_use_system(session->fonts, !settings->skip_system_fonts);
  for (size_t i = 0; status == SKR_OK && i < settings->font_files.count; i++)
    status = skr_fonts_add_file(session->fonts, settings->font_files.items[i]);
  for (size_t i = 0; status == SKR_OK && i < settings->font_dirs.count; i++)
    status = skr_fonts_add_dir(session->fonts, settings->font_dirs.items[i]);
  for (int i = 0; status == SKR_OK && i < APP_FAMILY_COUNT; i++)
    if (settings->families[i])
      status = skr_fonts_set_family(session->fonts, (skr_generic_family)i, settings->families[i]);
  return status;
}

static bool check_folders(const app_settings *settings, app_error *error) {
  for (size_t i = 0; i < settings->allowed_dirs.count; i++)
    if (!app_check_folder("--allow-dir", settings->allowed_dirs.items[i], error))
      return false;
  const char *resources = settings->document.resources_dir;
  return !resources || app_check_folder("--resources-dir", resources, error);
}

bool app_names_opencl(const app_settings *settings) {
  const char *device = settings->context.device;
  return device && strcmp(device, "auto") != 0 && strcmp(device, "native") != 0 &&
         strcmp(device, "0") != 0;
}

bool app_read_stylesheet(app_settings *settings, app_bytes *text, app_error *error) {
  const char *path = settings->stylesheet_path;
  if (path && !app_read_file(path, settings->limits[SKR_LIMIT_INPUT_BYTES], text, error))
    return false;
  settings->document.stylesheet = text->data;
  return true;
}

bool app_session_open(app_session *session, const app_settings *settings, app_error *error) {
  *session = (app_session){0};
  if (!check_folders(settings, error))
    return false;
  if (app_names_opencl(settings)) // PoCL has no device without a folder for its cache
    skr_os_share_cache_with_drivers();
  skr_status status = skr_context_create(&settings->context, &session->context);
  if (status != SKR_OK)
    return app_fail(error, "%s", skr_status_name(status));
  skr_context_set_cache_budget(session->context, 0); // each picture is drawn once
  status = open_fonts(session, settings);
  for (skr_limit limit = 0; status == SKR_OK && (int)limit < APP_LIMIT_COUNT; limit++)
    status = skr_context_set_limit(session->context, limit, effective_limit(settings, limit));
  return status == SKR_OK || app_context_fail(session->context, error);
}

void app_session_drop_kept(app_session *session) {
  if (session->kept)
    session->destroy_kept(session->kept);
  session->kept = NULL;
}

void app_session_close(app_session *session) {
  app_session_drop_kept(session);
  skr_fonts_destroy(session->fonts);
  skr_context_destroy(session->context);
  *session = (app_session){0};
}

bool app_session_holds_much_memory(const app_session *session) {
  const skr_context *context = session->context;
  return skr_context_stats(context)->peak_bytes > skr_context_limit(context, SKR_LIMIT_MEMORY) / 8;
}

// Of several users the last by name is kept, whichever thread comes first.
static void name_user(app_output *output, const char *user) {
  const char *known = output->needed_by;
  while ((!known || strcmp(user, known) > 0) &&
         !atomic_compare_exchange_weak(&output->needed_by, &known, user)) {
  }
}

// A document must not use an output that may be written: either a file would be lost, or the
// picture would depend on which job ran first.
static void find_conflict(void *user, const char *path) {
  app_session *session = user;
  app_output *output = app_outputs_find(session->outputs, path);
  if (output && session->protects) {
    if (output->existed)
      name_user(output, session->loading);
  } else if (output && !output->needed_by) {
    output->refused = session->loading;
    session->conflict = output;
  }
}

skr_document_options app_session_document_options(app_session *session,
                                                  const app_settings *settings) {
  skr_document_options options = settings->document;
  const skr_area area = settings->output.area;
  options.fonts = session->fonts;
  options.allowed_dirs = settings->allowed_dirs.items;
  options.allowed_dir_count = settings->allowed_dirs.count;
  options.on_lookup = session->outputs ? find_conflict : NULL;
  options.resource_user = session;
  options.picture_only =
      !settings->output.element && (area == SKR_AREA_AUTO || area == SKR_AREA_PAGE);
  return options;
}

bool app_context_fail(const skr_context *context, app_error *error) {
  const skr_limit_info *limit = skr_context_passed_limit(context);
  const char *message = skr_context_message(context);
  return limit ? app_fail(error, "%s (--%s raises it)", message, limit->option)
               : app_fail(error, "%s", message);
}

bool app_session_fail(const app_session *session, const char *name, app_error *error) {
  app_context_fail(session->context, error);
  return app_fail(error, "%s: %s", name, error->text);
}

bool app_session_load(app_session *session, skr_document_options options, const char *path,
                      const void *bytes, size_t size, skr_document **document, app_error *error) {
  skr_context *context = session->context;
  skr_position at = {0};
  options.error_position = &at;
  session->loading = path;
  session->conflict = NULL;
  const skr_status status = bytes ? skr_document_load(context, bytes, size, &options, document)
                                  : skr_document_load_file(context, path, &options, document);
  if (session->conflict)
    return app_fail(error, "%s: not drawn, because it uses %s, which %s", path,
                    session->conflict->path,
                    session->conflict->existed ? "would be replaced" : "is an output of this run");
  if (status == SKR_OK)
    return true;
  app_context_fail(context, error);
  const char *cause = error->text;
  if (status == SKR_ERROR_IO) // the message names the file
    return false;
  if (at.column)
    return app_fail(error, "%s:%u:%u: %s", path, at.line, at.column, cause);
  if (at.line)
    return app_fail(error, "%s:%u: %s", path, at.line, cause);
  return app_session_fail(session, path, error);
}

bool app_can_reach_outputs(const app_outputs *outputs, const app_settings *settings,
                           const char *path) {
  for (size_t i = 0; i < settings->allowed_dirs.count; i++)
    if (app_outputs_replace_under(outputs, settings->allowed_dirs.items[i]))
      return true;
  char copy[SKR_PATH_BYTES];
  snprintf(copy, sizeof copy, "%s", path);
  const char *resources = settings->document.resources_dir;
  return app_outputs_replace_under(outputs, resources ? resources : dirname(copy));
}

// Style sheets can name files too, so only loading a document tells which files it uses. That is
// skipped where no output is within its reach, and for a pipe, which can be read only once.
void app_session_scan(app_session *session, const app_settings *settings, const char *path) {
  skr_file_info info;
  if (settings->document.no_files || !app_can_reach_outputs(session->outputs, settings, path) ||
      !skr_os_path_info(path, &info) || info.kind != SKR_FILE_REGULAR)
    return;
  session->loading = path;
  skr_document_options options = app_session_document_options(session, settings);
  options.strict = false; // which would stop at a warning, before the files that follow it
  session->protects = true;
  skr_document *document = NULL;
  (void)skr_document_load_file(session->context, path, &options, &document); // the job reports it
  session->protects = false;
  skr_document_destroy(document);
}
