// What a confined worker may do. It is confined in two steps, both before it sees any request:
//
//   1. Landlock limits the files that it can open. That holds only for threads that start later, so
//      it comes before the device is opened.
//   2. seccomp limits its system calls. That reaches all threads, so it comes after, and a driver
//      can start in its own way.
#include "skserve/worker/worker.h"

#include "os/file.h"
#include "os/font_folders.h"
#include "skserve/os/call_filter.h"
#include "skserve/os/file_rules.h"

#include <stdio.h>
#include <string.h>

// Calls `visit` with each file and folder that the options name for workers, until one call returns
// true. Returns whether one did.
static bool visit_named_paths(const service_config *config, bool (*visit)(void *, const char *),
                              void *user) {
  const app_settings *settings = &config->settings;
  const char *const paths[] = {config->tiles,
                               config->cards,
                               config->assets,
                               settings->stylesheet_path,
                               settings->document.resources_dir,
                               settings->context.config};
  for (size_t i = 0; i < APP_COUNT_OF(paths); i++)
    if (paths[i] && visit(user, paths[i]))
      return true;
  const app_list *const lists[] = {&settings->allowed_dirs, &settings->font_files,
                                   &settings->font_dirs};
  for (size_t i = 0; i < APP_COUNT_OF(lists); i++)
    for (size_t j = 0; j < lists[i]->count; j++)
      if (visit(user, lists[i]->items[j]))
        return true;
  return false;
}

static bool allow_path(void *rules, const char *path) {
  file_rules_allow_reading(rules, path);
  return false;
}

// A font in a folder of fonts may be a link that leads out of it.
static void allow_font(void *rules, const skr_face_info *face) {
  file_rules_allow_reading(rules, face->path);
}

#ifdef SKSERVE_FONTCONFIG
#include <fontconfig/fontconfig.h>

static void allow_listed(const file_rules *rules, FcStrList *list) {
  for (const FcChar8 *path; list && (path = FcStrListNext(list));)
    file_rules_allow_reading(rules, (const char *)path);
  if (list)
    FcStrListDone(list);
}

// A worker that runs short of memory starts a new session, and fontconfig then reads all this
// again.
static void allow_system_fonts(file_rules *rules) {
  FcConfig *config = FcInitLoadConfig();
  if (!config)
    return;
  allow_listed(rules, FcConfigGetConfigFiles(config));
  allow_listed(rules, FcConfigGetConfigDirs(config));
  allow_listed(rules, FcConfigGetFontDirs(config));
  allow_listed(rules, FcConfigGetCacheDirs(config));
  FcConfigDestroy(config);
}
#else
static void allow_folder(void *rules, const char *folder) {
  file_rules_allow_reading(rules, folder);
}

static void allow_system_fonts(file_rules *rules) {
  skr_os_list_font_folders(allow_folder, rules);
}
#endif

typedef struct served_folder {
  const file_rules *rules;
  const char *path;
} served_folder;

// A document that is served may be a link to a file elsewhere.
static bool allow_linked_document(void *user, const char *name, skr_file_kind kind) {
  const served_folder *folder = user;
  char path[SKR_PATH_BYTES];
  snprintf(path, sizeof path, "%s/%s", folder->path, name);
  if (kind != SKR_FILE_REGULAR && app_is_svg_name(name) && !app_is_folder(path))
    file_rules_allow_reading(folder->rules, path);
  return true;
}

static bool may_use_opencl(const app_settings *settings) {
  return app_names_opencl(settings) || strcmp(settings->context.device, "auto") == 0;
}

bool confine_files(worker *self) {
  const service_config *config = self->config;
  if (config->no_confinement)
    return true;
  file_rules rules = file_rules_begin();
  visit_named_paths(config, allow_path, &rules);
  const char *const served[] = {config->tiles, config->cards};
  for (size_t i = 0; i < APP_COUNT_OF(served); i++)
    if (served[i])
      skr_os_list_folder(served[i], allow_linked_document, &(served_folder){&rules, served[i]});
  if (!worker_check(self, skr_fonts_list(self->session.fonts, allow_font, &rules)))
    return false;
  if (!config->settings.skip_system_fonts)
    allow_system_fonts(&rules);
  file_rules_allow_converters(&rules);
  if (may_use_opencl(&config->settings))
    file_rules_allow_opencl(&rules);
  app_error error;
  self->report.landlock = (uint32_t)rules.version;
  return file_rules_enforce(&rules, &error) ||
         worker_refuse(self, 500, "cannot confine a worker: %s (--no-confinement does without)",
                       error.text);
}

bool confine_calls(worker *self) {
  const skr_device_info *device = skr_context_device(self->session.context);
  const call_level level = strcmp(device->kind, "native") == 0                       ? CALLS_NATIVE
                           : strstr(device->platform, "Portable Computing Language") ? CALLS_LINKER
                                                                                     : CALLS_DRIVER;
  app_error error;
  self->report.calls = level;
  self->report.seccomp = !self->config->no_confinement;
  return !self->report.seccomp || call_filter_enforce(level, &error) ||
         worker_refuse(self, 500, "cannot confine a worker: %s (--no-confinement does without)",
                       error.text);
}

static bool is_denied(void *unused, const char *path) {
  (void)unused;
  return file_rules_deny(path);
}

// Landlock's rules are tied to files, and not to their names. They can never be widened, so once a
// deployment has put a new folder in the place of an old one, only a new worker can read it.
bool confine_check_current(worker *self, const char *path) {
  if (!self->report.landlock || self->header.is_second_try ||
      !(path ? file_rules_deny(path) : visit_named_paths(self->config, is_denied, NULL)))
    return true;
  self->result.outdated = true;
  return worker_refuse(self, 500, "the worker's files have been replaced");
}
