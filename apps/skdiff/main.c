// skdiff compares two pictures, two folders of pictures, or a folder of SVG files with their golden
// pictures. A run lists the cases, makes sure that nothing it writes replaces a file that it reads,
// runs the cases on all cores, and reports.
#include "common/program.h"
#include "common/terminal.h"
#include "skdiff/obsolete.h"
#include "skdiff/os/heap.h"
#include "skdiff/prune.h"
#include "skdiff/report/report.h"
#include "skdiff/review/review.h"
#include "skdiff/run.h"
#include "skdiff/settings_file.h"

#include <stdlib.h>
#include <string.h>

typedef struct diff_run {
  diff_options options;
  case_list list;
  size_t first_job; // the case that job 0 runs
  app_outputs outputs, strays;
  int reports_on_stdout;
  app_bytes stylesheet;
  char *index_path;
} diff_run;

// ---- The files that are written

static bool add_output(diff_run *self, app_output *output, app_error *error) {
  const app_output *owner = output->path ? app_outputs_add(&self->outputs, output) : NULL;
  if (!owner)
    return app_fail(error, "out of memory");
  spare_stray(&self->strays, output->path);
  return owner == output || app_fail(error, "two outputs would share the file %s", output->path);
}

static bool add_report(diff_run *self, app_output *report, app_error *error) {
  const char *path = report->path;
  report->source = "the difference"; // only that report's messages name a source
  self->reports_on_stdout += path && (strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0);
  if (self->reports_on_stdout > !self->options.review)
    return app_fail(error, "%s would share standard output",
                    self->options.review ? "a report and --review" : "two reports");
  return !path || add_output(self, report, error);
}

static bool add_reports(diff_run *self, app_error *error) {
  diff_options *options = &self->options;
  if (options->out_dir) {
    self->index_path = app_join_path(options->out_dir, "", 0, "index.html");
    options->reports[REPORT_INDEX].path = self->index_path;
    if (!self->index_path)
      return app_fail(error, "out of memory");
  }
  for (report_kind kind = 0; kind < REPORT_KIND_COUNT; kind++)
    if (!add_report(self, &options->reports[kind], error))
      return false;
  return add_report(self, &options->difference, error);
}

// A golden picture is an output if the run may replace or delete it, and otherwise an input even if
// it is missing.
static bool add_case_outputs(diff_run *self, test_case *test, app_error *error) {
  const diff_options *options = &self->options;
  const char *source = test->paths[ACTUAL] ? test->paths[ACTUAL] : test->name;
  if (test->selected || options->review) {
    test->golden = (app_output){.path = test->paths[EXPECTED], .source = source};
    if (!add_output(self, &test->golden, error))
      return false;
  }
  const char *name = test->name;
  if (options->mode == MODE_PAIR)
    name += skr_os_folder_length(name);
  for (role kind = 0; options->out_dir && kind < ROLE_COUNT; kind++) {
    char ending[32];
    snprintf(ending, sizeof ending, ".%s.png", role_name(kind));
    app_output *file = &test->pictures[kind].file;
    *file = (app_output){.path = app_join_path(options->out_dir, name, strlen(name), ending),
                         .source = source};
    if (!add_output(self, file, error))
      return false;
  }
  return true;
}

static bool check_case_inputs(const diff_run *self, const test_case *test, app_error *error) {
  case_settings settings;
  if (!settings_for(&self->options, test->file_name, test->name, &settings, error))
    return false;
  for (size_t i = 0; i < settings.masks.count; i++) {
    spare_stray(&self->strays, settings.masks.items[i]);
    if (!app_outputs_check_input(&self->outputs, settings.masks.items[i], error))
      return false;
  }
  return !self->outputs.index ||
         (app_outputs_check_input(&self->outputs, test->paths[ACTUAL], error) &&
          (test->golden.path ||
           app_outputs_check_input(&self->outputs, test->paths[EXPECTED], error)));
}

// For the cases from `first_job` on.
static bool check_files(diff_run *self, app_error *error) {
  test_case *const first = self->list.cases + self->first_job;
  test_case *const end = self->list.cases + self->list.count;
  for (test_case *test = first; test < end; test++)
    if (!add_case_outputs(self, test, error))
      return false;
  for (const test_case *test = first; test < end; test++)
    if (!check_case_inputs(self, test, error))
      return false;
  return app_outputs_check_input(&self->outputs, self->options.settings_path, error) &&
         app_outputs_check_settings(&self->outputs, &self->options.every_case.app, error);
}

// ---- Running

static void scan_job(void *user, app_worker *worker, size_t index) {
  const diff_run *self = user;
  const test_case *test = &self->list.cases[self->first_job + index];
  case_settings settings;
  if (!settings_for(&self->options, test->file_name, test->name, &settings, &(app_error){0}))
    return;
  if (test->time >= 0)
    settings.app.document.time = test->time;
  for (role kind = EXPECTED; kind <= ACTUAL; kind++)
    if (test->paths[kind] && app_is_svg_name(test->paths[kind]))
      app_session_scan(&worker->session, &settings.app, test->paths[kind]);
}

static void run_job(void *user, app_worker *worker, size_t index) {
  diff_run *self = user;
  run_case(&self->options, &self->strays, worker, &self->list.cases[self->first_job + index]);
}

// Runs the cases that have not run yet.
static bool run_cases(diff_run *self, app_error *error) {
  const app_jobs jobs = {.settings = &self->options.every_case.app,
                         .count = self->list.count - self->first_job,
                         .run = run_job,
                         .user = self,
                         .outputs = &self->outputs,
                         .scan = scan_job,
                         .quiet = self->options.quiet,
                         .timeout_status = EXIT_ERROR};
  const bool ran = !jobs.count || (check_files(self, error) && app_run_jobs(&jobs, error));
  self->first_job = self->list.count;
  return ran;
}

static bool check_drawing_options(const diff_run *self, app_error *error) {
  const char *option = given_drawing_option(&self->options);
  for (size_t i = 0; option && i < self->list.count; i++)
    if (app_is_svg_name(self->list.cases[i].file_name))
      return true;
  return !option || self->options.mode == MODE_PAIR || // there, the files' contents tell
         app_fail(error, "--%s applies only to SVG, and all pictures are raster images", option);
}

static bool prepare(diff_run *self, app_error *error) {
  diff_options *options = &self->options;
  if (!load_settings_file(options, error))
    return false;
  if (options->suite)
    options->expected = options->goldens ? options->goldens : options->suite;
  return list_cases(&self->list, options, error) && check_drawing_options(self, error) &&
         index_strays(&self->strays, &self->list, error) && add_reports(self, error) &&
         app_read_stylesheet(&options->every_case.app, &self->stylesheet, error);
}

static void prune_selected(diff_run *self) {
  for (size_t i = 0; i < self->list.count; i++) {
    test_case *test = &self->list.cases[i];
    app_error error;
    if (!test->selected || test->paths[ACTUAL] || !is_acceptable(test->outcome))
      continue;
    if (delete_lone_golden(&self->list, &self->options, test, &error)) {
      test->outcome = OUTCOME_PRUNED;
    } else {
      test->outcome = OUTCOME_ERROR;
      free(test->detail);
      test->detail = strdup(error.text);
    }
  }
}

// The reports are written before a review too, which may be ended by Ctrl-C.
static bool run_all(diff_run *self, app_error *error) {
  const diff_options *options = &self->options;
  if (!prepare(self, error) || !run_cases(self, error))
    return false;
  if (!options->quiet)
    warn_of_unused_sections(options);
  app_outputs_free(&self->strays);
  self->strays = (app_outputs){0};
  adopt_strays(&self->list, options);
  if (!run_cases(self, error))
    return false;
  prune_selected(self);

  const run_report report = {.options = options, .list = &self->list};
  const bool verbose = !options->quiet && !self->reports_on_stdout;
  print_outcomes(&report, verbose);
  if (!save_reports(&report, error))
    return false;
  bool anything_to_review = false;
  for (size_t i = 0; options->review && i < self->list.count; i++)
    anything_to_review |= is_acceptable(self->list.cases[i].outcome);
  if (!anything_to_review)
    return true;
  if (!serve_review(options, &self->list, error))
    return false;
  if (verbose) {
    print_counts(stdout, &self->list);
    putchar('\n');
  }
  return save_reports(&report, error);
}

static int run_and_judge(diff_run *self) {
  app_error error;
  const bool ran = run_all(self, &error);
  if (!ran)
    app_say("%s", error.text);
  return app_finish_output() && ran ? exit_status(&self->list) : EXIT_ERROR;
}

int main(int argc, char **argv) {
  diff_os_keep_freed_memory();
  diff_run self = {0};
  int status = read_options(&self.options, argc, argv);
  if (status == APP_GO_ON)
    status = run_and_judge(&self);
  app_outputs_free(&self.outputs);
  app_outputs_free(&self.strays);
  free_cases(&self.list);
  free(self.stylesheet.data);
  free(self.index_path);
  free_settings_file(self.options.settings_file);
  free_options(&self.options);
  return status;
}
