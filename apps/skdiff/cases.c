// Finds the cases: two files that were named, the pictures of two folders, or each SVG file of a
// suite and its golden picture.
#include "skdiff/cases.h"

#include "skdiff/pattern.h"
#include "skdiff/settings_file.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

const char *outcome_name(outcome kind) {
  static const char *const names[OUTCOME_COUNT] = {"alike",     "updated",  "pruned",
                                                   "different", "missing",  "added",
                                                   "removed",   "obsolete", "error"};
  return names[kind];
}

const char *role_name(role kind) {
  static const char *const names[ROLE_COUNT] = {"expected", "actual", "difference"};
  return names[kind];
}

size_t count_outcome(const case_list *list, outcome kind) {
  size_t count = 0;
  for (size_t i = 0; i < list->count; i++)
    count += list->cases[i].outcome == kind;
  return count;
}

// ---- Names

static bool ends_with(const char *text, const char *ending) {
  const size_t length = strlen(text), tail = strlen(ending);
  return length > tail && strcasecmp(text + length - tail, ending) == 0;
}

static bool is_png_name(const char *name) {
  return ends_with(name, ".png");
}

static bool is_picture_name(const char *name) {
  static const char *const endings[] = {".png", ".apng", ".jpg", ".jpeg", ".gif", ".webp", ".bmp"};
  for (size_t i = 0; i < APP_COUNT_OF(endings); i++)
    if (ends_with(name, endings[i]))
      return true;
  return app_is_svg_name(name);
}

// As the pictures in the folder of --out-dir are named.
static bool has_report_picture_name(const char *path) {
  return ends_with(path, ".expected.png") || ends_with(path, ".actual.png") ||
         ends_with(path, ".difference.png");
}

static bool exists(const char *path) {
  return skr_os_can_read(path) || (errno != ENOENT && errno != ENOTDIR);
}

// Whether `path` lies in or under `folder`, which may be NULL or missing.
static bool lies_under(const char *path, const char *folder) {
  char real_path[SKR_PATH_BYTES], real_folder[SKR_PATH_BYTES];
  if (!folder || !skr_os_real_path(folder, real_folder) || !skr_os_real_path(path, real_path))
    return false;
  const size_t length = strlen(real_folder);
  return strncmp(real_path, real_folder, length) == 0 && real_path[length] == '/';
}

// ---- Listing

typedef struct lister {
  case_list *list;
  const diff_options *options;
  app_error *error;
  const char *skipped_folder; // the other of two folders, if it lies within the one that is walked
  size_t sorted_count;        // the cases that an earlier walk found, which can be searched
} lister;

// Takes over the strings. A NULL name means that there was no memory for one of them.
static bool add_case(const lister *self, test_case added) {
  case_list *list = self->list;
  if (added.name && added.file_name &&
      app_make_room(&list->cases, &list->capacity, list->count, sizeof *list->cases)) {
    list->cases[list->count++] = added;
    return true;
  }
  free_case(&added);
  return app_fail(self->error, "out of memory");
}

// Either path may be NULL.
static bool add_pair(const lister *self, const char *name, const char *expected,
                     const char *actual) {
  test_case added = {.file_name = strdup(name),
                     .paths = {expected ? strdup(expected) : NULL, actual ? strdup(actual) : NULL},
                     .time = SKR_TIME_AT_REST};
  if (!expected == !added.paths[EXPECTED] && !actual == !added.paths[ACTUAL])
    added.name = strdup(name);
  return add_case(self, added);
}

static int by_name(const void *a, const void *b) {
  return strcmp(((const test_case *)a)->name, ((const test_case *)b)->name);
}

static int by_golden(const void *a, const void *b) {
  return strcmp(((const test_case *)a)->paths[EXPECTED], ((const test_case *)b)->paths[EXPECTED]);
}

static bool is_passed_over(const lister *self, const char *path) {
  return lies_under(path, self->skipped_folder) ||
         (has_report_picture_name(path) && lies_under(path, self->options->out_dir));
}

static bool check_walk(const lister *self, const char *path, int error) {
  return !error || app_fail(self->error, "cannot read %s: %s", path, strerror(error));
}

// ---- Two folders

static bool visit_actual(void *user, const char *path, const char *relative, int error) {
  const lister *self = user;
  if (error || is_passed_over(self, path))
    return check_walk(self, path, error);
  char *expected = app_join_path(self->options->expected, relative, strlen(relative), "");
  const bool added =
      expected ? add_pair(self, relative, expected, path) : app_fail(self->error, "out of memory");
  free(expected);
  return added;
}

// The actual picture may be there although its walk did not list that name: behind a link to a
// folder, or on a file system that ignores case. So the file system is asked.
static bool visit_expected(void *user, const char *path, const char *relative, int error) {
  const lister *self = user;
  const test_case key = {.name = (char *)relative};
  if (error || is_passed_over(self, path) ||
      bsearch(&key, self->list->cases, self->sorted_count, sizeof key, by_name))
    return check_walk(self, path, error);
  char *actual = app_join_path(self->options->actual, relative, strlen(relative), "");
  const bool added = actual ? add_pair(self, relative, path, exists(actual) ? actual : NULL)
                            : app_fail(self->error, "out of memory");
  free(actual);
  return added;
}

// A mask that lies among the expected pictures is not one of them.
static bool drop_masks(const lister *self) {
  case_list *list = self->list;
  app_outputs lone = {0}; // serves as a set of files
  bool fine = true;
  for (size_t i = 0; fine && i < list->count; i++) {
    test_case *test = &list->cases[i];
    test->golden.path = test->paths[ACTUAL] ? NULL : test->paths[EXPECTED];
    fine = !test->golden.path || app_outputs_add(&lone, &test->golden) ||
           app_fail(self->error, "out of memory");
  }
  for (size_t i = 0; fine && lone.any_exists && i < list->count; i++) {
    const char *name = list->cases[i].name;
    case_settings settings;
    fine = settings_for(self->options, name, name, &settings, self->error);
    for (size_t j = 0; fine && j < settings.masks.count; j++) {
      app_output *mask = app_outputs_find(&lone, settings.masks.items[j]);
      if (mask)
        mask->needed_by = name;
    }
  }
  app_outputs_free(&lone);
  size_t kept = 0;
  for (test_case *test = list->cases; test < list->cases + list->count; test++) {
    const bool is_mask = test->golden.needed_by;
    test->golden = (app_output){0};
    if (is_mask)
      free_case(test);
    else
      list->cases[kept++] = *test;
  }
  list->count = kept;
  return fine;
}

static bool list_folders(lister *self) {
  const diff_options *options = self->options;
  case_list *list = self->list;
  const char *expected = options->expected, *actual = options->actual;
  const bool makes_expected =
      !exists(expected) && (options->update || options->accepted.count || options->review);
  if (!app_check_folder("the actual folder", actual, self->error) ||
      (!makes_expected && !app_check_folder("the expected folder", expected, self->error)))
    return false;
  if (app_same_file(expected, actual))
    return app_fail(self->error, "%s and %s are the same folder", expected, actual);
  self->skipped_folder = lies_under(expected, actual) ? expected : NULL;
  if (!app_walk_files(actual, is_picture_name, visit_actual, self))
    return false;
  if (!list->count) // what makes them has failed, and --prune would delete every golden picture
    return app_fail(self->error, "%s holds no picture", actual);
  qsort(list->cases, list->count, sizeof *list->cases, by_name);
  self->sorted_count = list->count;
  self->skipped_folder = lies_under(actual, expected) ? actual : NULL;
  if (!makes_expected && !app_walk_files(expected, is_picture_name, visit_expected, self))
    return false;
  qsort(list->cases, list->count, sizeof *list->cases, by_name);
  return drop_masks(self);
}

// ---- A suite

// A moment's case is NAME.svg@SECONDS, and its golden picture is NAME@SECONDS.png.
static bool add_moment(const lister *self, const char *path, const char *relative, double time) {
  char moment[40] = "", ending[48];
  if (time >= 0)
    snprintf(moment, sizeof moment, "@%.12g", time + 0.0);
  snprintf(ending, sizeof ending, "%s.png", moment);
  test_case added = {
      .file_name = strdup(relative),
      .paths = {app_join_path(self->options->expected, relative, app_stem_length(relative), ending),
                strdup(path)},
      .time = time};
  if (added.paths[EXPECTED] && added.paths[ACTUAL])
    added.name = app_join_path("", relative, strlen(relative), moment);
  return add_case(self, added);
}

static bool visit_document(void *user, const char *path, const char *relative, int error) {
  const lister *self = user;
  case_settings settings;
  if (!check_walk(self, path, error) ||
      !settings_for(self->options, relative, relative, &settings, self->error))
    return false;
  app_word word = {0};
  for (double time = 0; next_moment(settings.moments ? settings.moments : "rest", &word, &time);)
    if (!add_moment(self, path, relative, time))
      return false;
  return true;
}

// A folder of goldens that cannot be read holds nothing obsolete; its cases say what is wrong.
static bool visit_png(void *user, const char *path, const char *relative, int error) {
  const lister *self = user;
  const test_case key = {.paths[EXPECTED] = (char *)path};
  return error || is_passed_over(self, path) ||
         bsearch(&key, self->list->cases, self->sorted_count, sizeof key, by_golden) ||
         add_pair(self, relative, path, NULL);
}

static bool list_suite(lister *self) {
  case_list *list = self->list;
  if (!app_walk_documents(self->options->suite, visit_document, self))
    return false;
  if (!list->count)
    return app_fail(self->error, "%s holds no SVG file", self->options->suite);
  qsort(list->cases, list->count, sizeof *list->cases, by_golden);
  for (const test_case *next = list->cases + 1; next < list->cases + list->count; next++)
    if (by_golden(next - 1, next) == 0)
      return app_fail(self->error, "%s and %s would share the golden picture %s", next[-1].name,
                      next->name, next->paths[EXPECTED]);
  self->sorted_count = list->count;
  const bool walked = app_walk_files(self->options->expected, is_png_name, visit_png, self);
  list->stray_count = list->count - self->sorted_count;
  list->count = self->sorted_count;
  return walked;
}

// ---- Selecting

typedef bool (*case_matcher)(const char *given, const test_case *test);

static bool has_name(const char *given, const test_case *test) {
  return strcmp(given, test->name) == 0 || strcmp(given, test->file_name) == 0;
}

static bool fits_pattern(const char *given, const test_case *test) {
  return pattern_matches(given, test->name) || pattern_matches(given, test->file_name);
}

static bool has_path(const char *given, const test_case *test) {
  return (test->paths[EXPECTED] && app_same_file(given, test->paths[EXPECTED])) ||
         (test->paths[ACTUAL] && app_same_file(given, test->paths[ACTUAL]));
}

// The first reading that selects anything is the only one, so a name with a star in it is safe.
static bool select_named(const case_list *list, const char *given) {
  static const case_matcher readings[] = {has_name, fits_pattern, has_path};
  bool found = false;
  for (size_t i = 0; !found && i < APP_COUNT_OF(readings); i++)
    for (size_t j = 0; j < list->count + list->stray_count; j++)
      if (readings[i](given, &list->cases[j]))
        found = list->cases[j].selected = true;
  return found;
}

static bool select_cases(const case_list *list, const diff_options *options, app_error *error) {
  const app_list *names = &options->accepted;
  for (size_t i = 0; i < names->count; i++)
    if (!select_named(list, names->items[i]))
      return app_fail(error, "--accept %s matches no case", names->items[i]);
  for (size_t i = 0; i < list->count + list->stray_count; i++) {
    test_case *test = &list->cases[i];
    if (test->paths[ACTUAL])
      test->selected |= options->update && !names->count;
    else
      test->selected = options->prune && (test->selected || !names->count);
  }
  return true;
}

bool list_cases(case_list *list, const diff_options *options, app_error *error) {
  lister self = {.list = list, .options = options, .error = error};
  if (options->mode == MODE_PAIR)
    return add_pair(&self, app_input_name(options->actual), options->expected, options->actual);
  return (options->mode == MODE_SUITE ? list_suite(&self) : list_folders(&self)) &&
         select_cases(list, options, error);
}

void free_case(test_case *test) {
  free(test->name);
  free(test->file_name);
  free(test->paths[EXPECTED]);
  free(test->paths[ACTUAL]);
  free(test->detail);
  free(test->warnings.data);
  free(test->comparison);
  for (size_t i = 0; i < test->element_count; i++) {
    free(test->elements[i].tag);
    free(test->elements[i].id);
    free(test->elements[i].ancestor_id);
  }
  free(test->elements);
  for (role kind = 0; kind < ROLE_COUNT; kind++) {
    free((char *)test->pictures[kind].file.path);
    free(test->pictures[kind].png.data);
  }
  free(test->actual_file.data);
}

void free_cases(case_list *list) {
  for (size_t i = 0; i < list->count + list->stray_count; i++)
    free_case(&list->cases[i]);
  free(list->cases);
}
