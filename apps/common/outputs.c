// One file can have many names, so each output is indexed under two keys. Its device and inode
// catch links and file systems that ignore case. Its absolute path without links still holds when
// the file does not exist yet, and after it has been replaced. The folders above an output that
// exists are indexed too, by device and inode.
#include "common/outputs.h"

#include "os/file.h"

#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef struct index_entry {
  uint64_t device, inode; // 0 in a key that is a path
  const char *path;       // "" in a key that is an inode
  app_output *output;
} index_entry;

static int compare_keys(const void *left, const void *right) {
  const index_entry *a = left, *b = right;
  if (a->device != b->device)
    return a->device < b->device ? -1 : 1;
  if (a->inode != b->inode)
    return a->inode < b->inode ? -1 : 1;
  return strcmp(a->path, b->path);
}

static index_entry inode_key(const skr_file_info *file) {
  return (index_entry){.device = file->identity.device, .inode = file->identity.inode, .path = ""};
}

static app_output *look_up(const app_outputs *outputs, index_entry key) {
  index_entry *const *found = tfind(&key, &outputs->index, compare_keys);
  return found ? (*found)->output : NULL;
}

// The key must be new. Returns false if there is no memory.
static bool insert(app_outputs *outputs, index_entry key, app_output *output) {
  const size_t size = strlen(key.path) + 1;
  index_entry *entry = malloc(sizeof *entry + size);
  if (!entry)
    return false;
  *entry = key;
  entry->path = memcpy(entry + 1, key.path, size);
  entry->output = output;
  if (tsearch(entry, &outputs->index, compare_keys))
    return true;
  free(entry);
  return false;
}

// As skr_os_real_path(), except that the last steps of the path need not exist.
static void resolve_path(const char *path, char resolved[SKR_PATH_BYTES]) {
  char start[SKR_PATH_BYTES];
  size_t length = strnlen(path, SKR_PATH_BYTES - 1);
  memcpy(start, path, length);
  start[length] = 0;
  *resolved = 0;
  while (!skr_os_real_path(length ? start : ".", resolved) && length) {
    do // drops the last step, and keeps the slash before it
      start[--length] = 0;
    while (length && start[length - 1] != '/');
  }
  for (const char *step = path + length; *step; step += *step == '/') {
    const int step_length = (int)strcspn(step, "/");
    const size_t used = strlen(resolved);
    if (step_length > 1 || (step_length && *step != '.'))
      snprintf(resolved + used, SKR_PATH_BYTES - used, "/%.*s", step_length, step);
    step += step_length;
  }
}

typedef struct file_keys {
  bool is_file;  // a regular file is there, and has the inode key
  bool has_path; // false for "-", and for a device or a pipe, which is never replaced
  skr_file_info status;
  char path[SKR_PATH_BYTES];
} file_keys;

// `standard` is the descriptor that "-" stands for.
static app_output *find(const app_outputs *outputs, const char *path, int standard,
                        file_keys *keys) {
  const bool is_standard = strcmp(path, "-") == 0;
  const bool exists = is_standard ? skr_os_file_info(standard, &keys->status)
                                  : skr_os_path_info(path, &keys->status);
  keys->is_file = keys->status.kind == SKR_FILE_REGULAR;
  keys->has_path = !is_standard && (keys->is_file || !exists);
  app_output *found = keys->is_file ? look_up(outputs, inode_key(&keys->status)) : NULL;
  if (found || !keys->has_path)
    return found;
  resolve_path(path, keys->path);
  return look_up(outputs, (index_entry){.path = keys->path});
}

app_output *app_outputs_find(const app_outputs *outputs, const char *path) {
  file_keys keys;
  return find(outputs, path, SKR_STANDARD_INPUT, &keys);
}

// Climbs from an absolute path, which it shortens, until it meets a folder that is indexed.
static bool insert_folders(app_outputs *outputs, char *path, app_output *output) {
  skr_file_info folder;
  for (char *slash = NULL; (slash = strrchr(path, '/'));) {
    *slash = 0;
    if (!skr_os_path_info(*path ? path : "/", &folder) || look_up(outputs, inode_key(&folder)))
      break;
    if (!insert(outputs, inode_key(&folder), output))
      return false;
  }
  return true;
}

// The fonts in a folder, ours or the system's, are found by these endings.
static bool is_font_name(const char *path) {
  static const char *const endings[] = {".ttf", ".otf", ".ttc", ".otc", ".woff", ".woff2"};
  const char *dot = strrchr(path, '.');
  for (size_t i = 0; dot && i < APP_COUNT_OF(endings); i++)
    if (strcasecmp(dot, endings[i]) == 0)
      return true;
  return false;
}

app_output *app_outputs_add(app_outputs *outputs, app_output *output) {
  file_keys keys;
  app_output *earlier = find(outputs, output->path, SKR_STANDARD_OUTPUT, &keys);
  if (earlier)
    return earlier;
  output->existed = keys.is_file;
  outputs->any_exists |= keys.is_file;
  if (keys.is_file && keys.has_path && (is_font_name(output->path) || is_font_name(keys.path)))
    outputs->font = output;
  const bool added =
      (!keys.is_file || insert(outputs, inode_key(&keys.status), output)) &&
      (!keys.has_path || insert(outputs, (index_entry){.path = keys.path}, output)) &&
      (!keys.is_file || !keys.has_path || insert_folders(outputs, keys.path, output));
  return added ? output : NULL;
}

void app_outputs_free(app_outputs *outputs) {
  tdestroy(outputs->index, free);
}

bool app_outputs_replace_under(const app_outputs *outputs, const char *folder) {
  skr_file_info status;
  return skr_os_path_info(folder, &status) && look_up(outputs, inode_key(&status));
}

// ---- The rule

bool app_outputs_check_input(const app_outputs *outputs, const char *input, app_error *error) {
  const app_output *output = input ? app_outputs_find(outputs, input) : NULL;
  return !output || app_fail(error, "the output %s is also an input", output->path);
}

bool app_outputs_check_settings(const app_outputs *outputs, const app_settings *settings,
                                app_error *error) {
  if (outputs->font)
    return app_fail(error, "the output %s would replace a font", outputs->font->path);
  for (size_t i = 0; i < settings->font_files.count; i++)
    if (!app_outputs_check_input(outputs, settings->font_files.items[i], error))
      return false;
  return app_outputs_check_input(outputs, settings->stylesheet_path, error) &&
         app_outputs_check_input(outputs, settings->context.config, error);
}

bool app_output_check(const app_output *output, app_error *error) {
  const char *user = output->needed_by;
  return !user || app_fail(error, "%s: not drawn, because %s uses %s, which would be replaced",
                           output->source, user == output->source ? "it" : user, output->path);
}
