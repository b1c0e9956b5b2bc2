// Reads the settings file once, and checks each line then. A case's settings are the command
// line's, with the lines of the matching sections parsed over them.
#include "skdiff/settings_file.h"

#include "common/settings_parsers.h"
#include "common/terminal.h"
#include "os/file.h"
#include "skdiff/pattern.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_FILE_BYTES = 16 << 20 };

typedef struct setting {
  app_option option; // its offset is that of the target in a case_settings
  const char *value;
} setting;

typedef struct section {
  const char *pattern;
  unsigned line;     // 0 for the lines above the first heading
  size_t first, end; // its settings
  atomic_bool used;
} section;

struct settings_file {
  char *default_path;
  app_bytes text; // cut into keys and values in place
  section *sections;
  size_t section_count, section_capacity;
  setting *settings;
  size_t setting_count, setting_capacity;
  char **paths; // values that were made relative to the file's folder
  size_t path_count, path_capacity;
};

// ---- Moments

bool next_moment(const char *moments, app_word *word, double *seconds) {
  const char *next = word->text ? word->text + word->length : moments;
  next += strspn(next, ", \t");
  *word = (app_word){next, (int)strcspn(next, ", \t")};
  char text[32];
  if (!word->length || word->length >= (int)sizeof text)
    return false;
  snprintf(text, sizeof text, "%.*s", word->length, word->text);
  *seconds = SKR_TIME_AT_REST;
  return strcmp(text, "rest") == 0 || app_parse_time(NULL, text, seconds, &(app_error){0});
}

static APP_PARSER(parse_moments) {
  app_word word = {0};
  for (double seconds = 0; next_moment(text, &word, &seconds);) {
  }
  if (word.length || !text[strspn(text, ", \t")])
    return app_fail(error, "a list of times, such as \"0, 0.5, 300ms, rest\"");
  return app_parse_text(option, text, target, error);
}

// ---- Reading

typedef struct reader {
  diff_options *options;
  settings_file *file;
  unsigned line;
  bool has_version;
  // The section's lines are tried on these, which also finds a key that is given twice.
  case_settings scratch;
  app_table table;
} reader;

static bool is_among(const char *words, const char *key) {
  for (app_word word = {0}; app_next_word(words, &word);)
    if (strlen(key) == (size_t)word.length && memcmp(key, word.text, strlen(key)) == 0)
      return true;
  return false;
}

// These belong to the threads and not to a case. What widens the run's rights or limits is left to
// whoever starts it.
static bool is_for_whole_run(const char *key) {
  return is_among("goldens stylesheet skip-system-fonts use-font-file use-fonts-dir font-family "
                  "serif-family sans-serif-family monospace-family cursive-family fantasy-family",
                  key);
}

static const struct app_row *command_line_row(const diff_options *options, const char *name) {
  for (size_t i = 0; i < options->table.count; i++)
    if (strcmp(options->table.rows[i].option.name, name) == 0)
      return &options->table.rows[i];
  return NULL;
}

static bool is_overridden(const diff_options *options, const char *name) {
  const struct app_row *row = command_line_row(options, name);
  return row && row->given && (!row->option.repeatable || strcmp(name, "allow-pixels") == 0);
}

static char *trimmed(char *start, char *end) {
  while (end > start && strchr(" \t\r", end[-1]))
    end--;
  *end = 0;
  return start + strspn(start, " \t");
}

static bool begin_section(reader *self, const char *pattern, app_error *error) {
  static const app_option moments = {
      .name = "moments", .parse = parse_moments, .offset = offsetof(case_settings, moments)};
  settings_file *file = self->file;
  if (!app_make_room(&file->sections, &file->section_capacity, file->section_count,
                     sizeof *file->sections))
    return app_fail(error, "out of memory");
  file->sections[file->section_count++] = (section){.pattern = pattern,
                                                    .line = self->line,
                                                    .first = file->setting_count,
                                                    .end = file->setting_count};
  self->scratch = (case_settings){0};
  self->table.count = 0;
  add_case_options(&self->table, &self->scratch);
  app_table_add(&self->table, &moments, 1, &self->scratch);
  return true;
}

static const char *beside_file(const reader *self, const char *name) {
  settings_file *file = self->file;
  const char *own = self->options->settings_path;
  if (!*name || skr_os_is_absolute(name))
    return name;
  char *path = NULL;
  if (!app_make_room(&file->paths, &file->path_capacity, file->path_count, sizeof *file->paths) ||
      asprintf(&path, "%.*s%s", (int)skr_os_folder_length(own), own, name) < 0)
    return NULL;
  return file->paths[file->path_count++] = path;
}

static bool add_setting(reader *self, const char *key, const char *value, app_error *error) {
  settings_file *file = self->file;
  if (!app_table_set(&self->table, key, value, error))
    return !command_line_row(self->options, key) || strncmp(error->text, "unknown", 7) != 0
               ? false
               : app_fail(error, "--%s can be given only on the command line", key);
  const struct app_row *row = self->table.rows;
  while (row->given != value) // the one that was just set, by whichever spelling
    row++;
  if (is_overridden(self->options, row->option.name))
    return true;
  if (!app_make_room(&file->settings, &file->setting_capacity, file->setting_count,
                     sizeof *file->settings))
    return app_fail(error, "out of memory");
  setting *added = &file->settings[file->setting_count++];
  *added = (setting){.option = row->option, .value = value};
  added->option.offset = (size_t)((char *)row->target - (char *)&self->scratch);
  file->sections[file->section_count - 1].end = file->setting_count;
  return true;
}

static bool read_pair(reader *self, const char *key, const char *value, app_error *error) {
  if (!self->has_version) {
    self->has_version = true;
    if (strcmp(key, "version") != 0)
      return app_fail(error, "the first setting must be \"version = 1\"");
    return strcmp(value, "1") == 0 ||
           app_fail(error, "this skdiff reads version 1, not \"%.40s\"", value);
  }
  if (is_among("mask goldens stylesheet use-font-file use-fonts-dir", key))
    value = beside_file(self, value);
  if (!value)
    return app_fail(error, "out of memory");
  if (self->options->mode != MODE_SUITE && is_among("moments goldens", key))
    return app_fail(error, "%s is only for a suite", key);
  if (!is_for_whole_run(key))
    return add_setting(self, key, value, error);
  if (self->file->section_count > 1)
    return app_fail(error, "%s holds for all cases, so it must come before the first section", key);
  return is_overridden(self->options, key) ||
         app_table_set(&self->options->table, key, value, error);
}

// A value may begin with #, so a comment has a line of its own.
static bool read_line(reader *self, char *line, app_error *error) {
  char *end = line + strlen(line);
  if (!*line || *line == '#' || *line == ';')
    return true;
  if (*line == '[' && self->has_version)
    return end[-1] == ']' ? begin_section(self, trimmed(line + 1, end - 1), error)
                          : app_fail(error, "a section's heading must end with ]");
  char *equals = strchr(line, '=');
  char *value = equals ? trimmed(equals + 1, end) : end;
  if (end - value >= 2 && *value == '"' && end[-1] == '"') {
    value++;
    end[-1] = 0;
  }
  return read_pair(self, trimmed(line, equals ? equals : end), value, error);
}

static bool read_lines(reader *self, app_error *error) {
  const char *path = self->options->settings_path;
  const app_bytes *text = &self->file->text;
  if (memchr(text->data, 0, text->size))
    return app_fail(error, "%s is not UTF-8 text; it may have been saved as UTF-16", path);
  if (!begin_section(self, "*", error))
    return false;
  char *next = text->data + (strncmp(text->data, "\xef\xbb\xbf", 3) == 0 ? 3 : 0);
  while (*next) {
    char *line = next, *end = line + strcspn(line, "\r\n");
    next = end + (*end != 0) + (strncmp(end, "\r\n", 2) == 0);
    self->line++;
    if (!read_line(self, trimmed(line, end), error))
      return app_fail(error, "%s:%u: %s", path, self->line, error->text);
  }
  return self->has_version || app_fail(error, "%s lacks the line \"version = 1\"", path);
}

bool load_settings_file(diff_options *options, app_error *error) {
  if (options->mode == MODE_PAIR && !options->settings_path)
    return true;
  settings_file *file = options->settings_file = calloc(1, sizeof *file);
  if (file && !options->settings_path) {
    const char *folder = options->suite ? options->suite : options->expected;
    options->settings_path = file->default_path = app_join_path(folder, "", 0, "skdiff.conf");
  }
  if (!file || !options->settings_path)
    return app_fail(error, "out of memory");
  if (file->default_path && !skr_os_can_read(file->default_path) &&
      (errno == ENOENT || errno == ENOTDIR)) {
    options->settings_path = NULL;
    return true;
  }
  reader self = {.options = options, .file = file};
  return app_read_file(options->settings_path, MAX_FILE_BYTES, &file->text, error) &&
         read_lines(&self, error);
}

void free_settings_file(settings_file *file) {
  if (!file)
    return;
  for (size_t i = 0; i < file->path_count; i++)
    free(file->paths[i]);
  free(file->paths);
  free(file->settings);
  free(file->sections);
  free(file->text.data);
  free(file->default_path);
  free(file);
}

// ---- Applying

// A section's allow-pixels, of which it may have two, replace those of earlier sections.
static bool apply_section(const settings_file *file, const section *part, case_settings *settings,
                          app_error *error) {
  for (size_t i = part->first; i < part->end; i++)
    if (strcmp(file->settings[i].option.name, "allow-pixels") == 0) {
      settings->compare.allowed_pixels = 0;
      settings->compare.allowed_share = 0;
    }
  for (size_t i = part->first; i < part->end; i++) {
    const setting *next = &file->settings[i];
    if (!next->option.parse(&next->option, next->value, (char *)settings + next->option.offset,
                            error))
      return app_fail(error, "%s takes %s", next->option.name, error->text);
  }
  return true;
}

bool settings_for(const diff_options *options, const char *file_name, const char *name,
                  case_settings *settings, app_error *error) {
  const settings_file *file = options->settings_file;
  *settings = options->every_case;
  bool applied = true;
  for (size_t i = 0; applied && file && i < file->section_count; i++) {
    section *next = &file->sections[i];
    if (pattern_matches(next->pattern, file_name) || pattern_matches(next->pattern, name)) {
      next->used = true;
      applied = apply_section(file, next, settings, error);
    }
  }
  return (applied && app_settings_finish(&settings->app, error)) ||
         app_fail(error, "%s: for %s, %s", options->settings_path, name, error->text);
}

void warn_of_unused_sections(const diff_options *options) {
  const settings_file *file = options->settings_file;
  for (size_t i = 1; file && options->mode != MODE_PAIR && i < file->section_count; i++)
    if (!file->sections[i].used)
      app_say("%s:%u: warning: no case matches [%s]", options->settings_path,
              file->sections[i].line, file->sections[i].pattern);
}
