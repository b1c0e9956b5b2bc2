// skdiff compares two pictures, or a folder of SVG files with their golden pictures.
#include "skdiff/skdiff.h"

#include "common/program.h"
#include "common/terminal.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { EXIT_ALIKE, EXIT_DIFFERENT, EXIT_ERROR };

static const app_program program = {
    .name = "skdiff",
    .summary = "compare pictures, and run golden-image tests",
    .usage = "[OPTIONS] EXPECTED ACTUAL\n"
             "[OPTIONS] --suite DIR\n",
    .description = "Each picture is a PNG, JPEG, GIF, WebP or BMP file, or an SVG file, which is "
                   "drawn as skrender would draw it with the same options. Options for size and "
                   "drawing apply only to SVG, so with two raster pictures they are an error.\n"
                   "A suite is the SVG files in and under a folder. The golden picture of NAME.svg "
                   "is NAME.png, and one that is missing is a failure.\n",
    .examples = "See where two pictures differ\n"
                "skdiff before.png after.svg -o difference.png\n"
                "Run a suite, with reports for CI and for people\n"
                "skdiff --suite tests/pictures --junit results.xml --html report.html\n"
                "Accept the changes\n"
                "skdiff --suite tests/pictures --update\n",
    .exit_status = "0 if the pictures are alike or were updated, 1 if any differs or has no golden "
                   "picture, and 2 for an error.\n",
};

// One number and one share may be given, and the pictures are alike within either.
static APP_PARSER(parse_allowance) {
  (void)option;
  skr_compare_options *compare = target;
  double number = 0;
  const char *unit = app_read_number(text, &number);
  if (unit && (*unit ? compare->allowed_share > 0 : compare->allowed_pixels > 0))
    return app_fail(error, "at most one number and one share");
  if (unit && strcmp(unit, "%") == 0 && number >= 0 && number <= 100)
    compare->allowed_share = number / 100;
  else if (unit && !*unit && number >= 0 && number < 0x1p64 && number == floor(number))
    compare->allowed_pixels = (uint64_t)number;
  else
    return app_fail(error, "a number of pixels, or a share such as 0.1%%");
  return true;
}

#define AT(member) offsetof(diff_options, member)

static const app_option rows[] = {
    {"tolerance", "t", "0-255", app_parse_count, AT(compare.tolerance), .high = 255,
     .section = "Comparing", .help = "How much a channel may differ, of 255. The default is 2"},
    {"allow-antialiasing", "aa", NULL, app_parse_flag, AT(compare.allow_antialiasing),
     .help = "Ignore differences that another renderer's anti-aliasing would explain"},
    {"allow-pixels", NULL, "N", parse_allowance, AT(compare), .repeatable = true,
     .help = "How many pixels may differ, as a number or a share such as 0.1%. The default is 0"},
    {"match-size", NULL, NULL, app_parse_flag, AT(match_size),
     .help = "Draw an SVG file at the size of the picture that it is compared with"},

    {"suite", NULL, "DIR", app_parse_text, AT(suite), .section = "Suites",
     .help = "Compare each SVG file in and under this folder with its golden picture"},
    {"goldens", NULL, "DIR", app_parse_text, AT(goldens),
     .help = "Where the golden pictures are, if not beside the SVG files"},
    {"update", NULL, NULL, app_parse_flag, AT(update),
     .help = "Write the golden pictures that differ or are missing, and leave the others alone"},

    {"output", "o diff", "FILE", app_parse_text, AT(difference.path), .section = "Reports",
     .help = "Write a picture of the difference of two pictures"},
    {"html", "report", "FILE", app_parse_text, AT(html.path),
     .help = "Write a self-contained page with side-by-side, slider and difference views"},
    {"junit", NULL, "FILE", app_parse_text, AT(junit.path), .help = "Write JUnit XML"},
    {"quiet", "q", NULL, app_parse_flag, AT(quiet), .help = "Show errors only"},
};

// The rows from `first` up to `end` are those of APP_PICTURE.
static const char *find_drawing_option(const app_table *table, size_t first, size_t end) {
  for (size_t i = 0; i < table->count; i++) {
    const char *name = table->rows[i].option.name;
    const bool draws = (i >= first && i < end && strcmp(name, "strict") != 0) ||
                       strcmp(name, "match-size") == 0 || strcmp(name, "stylesheet") == 0;
    if (draws && table->rows[i].given)
      return name;
  }
  return NULL;
}

static bool check_use(diff_options *options, int operand_count, app_error *error) {
  if (options->suite && operand_count)
    return app_fail(error, "give either two pictures or --suite, not both");
  if (options->suite && options->difference.path)
    return app_fail(error, "--output is for two pictures; --html shows a suite's differences");
  if (!options->suite && (options->update || options->goldens))
    return app_fail(error, "--update and --goldens need --suite");
  if (!options->suite && operand_count != 2)
    return app_fail(error, "give two pictures to compare, or --suite DIR");
  return app_settings_finish(&options->settings, error);
}

typedef struct run {
  diff_options options;
  case_list list;
  app_outputs outputs;
  app_bytes stylesheet;
} run;

static bool add_output(run *self, app_output *output, app_error *error) {
  const app_output *owner = app_outputs_add(&self->outputs, output);
  if (!owner)
    return app_fail(error, "out of memory");
  return owner == output || app_fail(error, "two outputs would share the file %s", output->path);
}

// Counts in `on_stdout` the reports that go to standard output, which has room for only one.
static bool add_reports(run *self, int *on_stdout, app_error *error) {
  diff_options *options = &self->options;
  app_output *const reports[] = {&options->difference, &options->junit, &options->html};
  for (size_t i = 0; i < APP_COUNT_OF(reports); i++) {
    const char *path = reports[i]->path;
    reports[i]->source = "the difference"; // only that report's messages name a source
    *on_stdout += path && (strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0);
    if (*on_stdout > 1)
      return app_fail(error, "two reports would share standard output");
    if (path && !add_output(self, reports[i], error))
      return false;
  }
  return true;
}

// A golden picture is an output with --update, and otherwise an input even if it is missing.
static bool check_files(run *self, app_error *error) {
  test_case *const first = self->list.cases, *const end = first + self->list.count;
  const bool update = self->options.update;
  for (test_case *test = first; update && test < end; test++) {
    test->golden = (app_output){.path = test->paths[EXPECTED], .source = test->paths[ACTUAL]};
    if (!add_output(self, &test->golden, error))
      return false;
  }
  for (const test_case *test = first; test < end; test++)
    if (!app_outputs_check_input(&self->outputs, test->paths[ACTUAL], error) ||
        !app_outputs_check_input(&self->outputs, update ? NULL : test->paths[EXPECTED], error))
      return false;
  return app_outputs_check_settings(&self->outputs, &self->options.settings, error);
}

static void scan_job(void *user, app_worker *worker, size_t index) {
  const run *self = user;
  for (role kind = EXPECTED; kind <= ACTUAL; kind++) {
    const char *path = self->list.cases[index].paths[kind];
    if (app_is_svg_name(path))
      app_session_scan(&worker->session, &self->options.settings, path);
  }
}

static void run_job(void *user, app_worker *worker, size_t index) {
  run *self = user;
  run_case(&self->options, worker, &self->list.cases[index]);
}

static void print_case_line(const diff_options *options, const test_case *test, bool verbose) {
  const char *detail = test->detail ? test->detail : "";
  if (test->outcome == OUTCOME_ERROR) {
    app_say("%s", detail);
  } else if (verbose && (test->outcome != OUTCOME_ALIKE || !options->suite)) {
    printf("%s: ", outcome_name(test->outcome));
    if (options->suite) {
      app_print_escaped(stdout, test->name);
      fputs(": ", stdout);
    }
    app_print_escaped(stdout, detail);
    putchar('\n');
  }
}

static bool run_all(run *self, char **operands, app_error *error) {
  diff_options *options = &self->options;
  case_list *list = &self->list;
  int reports_on_stdout = 0;
  if (!(options->suite ? list_suite(list, options, error)
                       : list_pair(list, operands[0], operands[1], error)) ||
      !add_reports(self, &reports_on_stdout, error) || !check_files(self, error) ||
      !app_read_stylesheet(&options->settings, &self->stylesheet, error))
    return false;
  const app_jobs jobs = {.settings = &options->settings,
                         .count = list->count,
                         .run = run_job,
                         .user = self,
                         .outputs = &self->outputs,
                         .scan = scan_job,
                         .quiet = options->quiet,
                         .timeout_status = EXIT_ERROR};
  if (!app_run_jobs(&jobs, error))
    return false;
  const bool verbose = !options->quiet && !reports_on_stdout;
  for (size_t i = 0; i < list->count; i++) {
    list->counts[list->cases[i].outcome]++;
    print_case_line(options, &list->cases[i], verbose);
  }
  if (verbose && options->suite) {
    print_counts(stdout, list);
    putchar('\n');
  }
  const char *title = options->suite ? options->suite : app_input_name(operands[0]);
  return save_report(&options->junit, print_junit, title, list, error) &&
         save_report(&options->html, print_html, title, list, error);
}

int main(int argc, char **argv) {
  run self = {.options.compare = SKR_COMPARE_OPTIONS_INIT};
  app_settings_init(&self.options.settings);
  app_table table = {0};
  app_table_add(&table, rows, APP_COUNT_OF(rows), &self.options);
  app_table_add_settings(&table, &self.options.settings, APP_PICTURE);
  const size_t picture_end = table.count;
  app_table_add_settings(&table, &self.options.settings, APP_SETUP);
  int operand_count = 0;
  const int status = app_program_start(&program, &table, argc, argv, &operand_count);
  if (status != APP_GO_ON)
    return status;
  self.options.drawing_option = find_drawing_option(&table, APP_COUNT_OF(rows), picture_end);
  app_error error;
  if (!check_use(&self.options, operand_count, &error))
    return app_usage_error(&program, error.text);

  const bool ran = run_all(&self, argv + 1, &error);
  if (!ran)
    app_say("%s", error.text);
  app_outputs_free(&self.outputs);
  free(self.stylesheet.data);
  free_cases(&self.list);
  const size_t *counts = self.list.counts;
  if (!app_finish_output() || !ran || counts[OUTCOME_ERROR])
    return EXIT_ERROR;
  return counts[OUTCOME_DIFFERENT] || counts[OUTCOME_MISSING] ? EXIT_DIFFERENT : EXIT_ALIKE;
}
