// skdiff compares two pictures, or a folder of SVG files with their golden pictures.
#include "skdiff/skdiff.h"

#include "common/program.h"
#include "common/terminal.h"

#include <math.h>
#include <string.h>

enum { EXIT_ALIKE, EXIT_DIFFERENT, EXIT_ERROR };

static const app_program program = {
    .name = "skdiff",
    .summary = "compare pictures, and run golden-image tests",
    .usage = "[OPTIONS] EXPECTED ACTUAL\n"
             "[OPTIONS] --suite DIR\n",
    .description =
        "Each picture is a PNG, JPEG, GIF, WebP or BMP file, or an SVG file, which is drawn as "
        "skrender would draw it with the same options.\n"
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

static APP_PARSER(parse_allowance) {
  (void)option;
  skr_compare_options *compare = target;
  double number = 0;
  const char *unit = app_read_number(text, &number);
  if (unit && strcmp(unit, "%") == 0 && number >= 0 && number <= 100)
    compare->allowed_share = number / 100;
  else if (unit && !*unit && number >= 0 && number < 0x1p64 && number == floor(number))
    compare->allowed_pixels = (uint64_t)number;
  else
    return app_fail(error, "a number of pixels, or a share such as 0.1%%");
  return true;
}

#define AT(member) offsetof(request, member)

static const app_option rows[] = {
    {"tolerance", "t", "0-255", app_parse_count, AT(compare.tolerance), .high = 255,
     .section = "Comparing", .help = "How far a channel may be off. The default is 2"},
    {"allow-antialiasing", "aa", NULL, app_parse_flag, AT(compare.allow_antialiasing),
     .help = "Forgive what another way of smoothing edges would explain"},
    {"allow-pixels", NULL, "N", parse_allowance, AT(compare),
     .help = "How many pixels may differ, as a number or a share such as 0.1%. The default is 0"},
    {"match-size", NULL, NULL, app_parse_flag, AT(match_size),
     .help = "Draw an SVG file at the size of the picture that it is compared with"},

    {"suite", NULL, "DIR", app_parse_text, AT(suite), .section = "Suites",
     .help = "Compare each SVG file in and under this folder with its golden picture"},
    {"goldens", NULL, "DIR", app_parse_text, AT(goldens),
     .help = "Where the golden pictures are, if not beside the SVG files"},
    {"update", NULL, NULL, app_parse_flag, AT(update),
     .help = "Write the golden pictures that differ or are missing, and leave the others alone"},

    {"output", "o diff", "FILE", app_parse_text, AT(difference_path), .section = "Reports",
     .help = "Write a picture of the difference of two pictures"},
    {"html", "report", "FILE", app_parse_text, AT(html_path),
     .help = "Write a self-contained page with side-by-side, slider and difference views"},
    {"junit", NULL, "FILE", app_parse_text, AT(junit_path), .help = "Write JUnit XML"},
    {"quiet", "q", NULL, app_parse_flag, AT(quiet), .help = "Show errors only"},
};

static bool check_use(request *asked, int operand_count, app_error *error) {
  if (asked->suite && operand_count)
    return app_fail(error, "--suite takes no other pictures");
  if (asked->suite && asked->difference_path)
    return app_fail(error, "--output is for two pictures; --html shows a suite's differences");
  if (!asked->suite && (asked->update || asked->goldens))
    return app_fail(error, "--update and --goldens need --suite");
  if (!asked->suite && operand_count != 2)
    return app_fail(error, "give two pictures to compare, or --suite DIR");
  return app_settings_finish(&asked->settings, error);
}

// A golden picture that is still to be written counts too.
static bool is_input(const request *asked, const case_list *list, const char *output) {
  for (const test_case *test = list->cases; test < list->cases + list->count; test++)
    if (app_would_overwrite(output, test->paths[EXPECTED]) ||
        app_would_overwrite(output, test->paths[ACTUAL]) ||
        (asked->suite && strcmp(output, test->paths[EXPECTED]) == 0))
      return true;
  return app_would_overwrite(output, asked->settings.stylesheet_path);
}

// A report on standard output leaves no room for anything else there.
static bool check_outputs(const request *asked, const case_list *list, bool *talking,
                          app_error *error) {
  const char *const outputs[] = {asked->difference_path, asked->junit_path, asked->html_path};
  for (size_t i = 0; i < APP_COUNT_OF(outputs); i++) {
    if (!outputs[i])
      continue;
    *talking &= strcmp(outputs[i], "-") != 0;
    if (is_input(asked, list, outputs[i]))
      return app_fail(error, "the output %s is also an input", outputs[i]);
    for (size_t k = 0; k < i; k++)
      if (outputs[k] && strcmp(outputs[i], outputs[k]) == 0)
        return app_fail(error, "two reports would share the output %s", outputs[i]);
  }
  return true;
}

typedef struct run {
  request asked;
  case_list list;
} run;

static void run_job(void *user, app_worker *worker, size_t index) {
  run *self = user;
  run_case(&self->asked, worker, &self->list.cases[index]);
}

static void tell(const request *asked, const test_case *test, bool talking) {
  const char *detail = test->detail ? test->detail : "";
  if (test->outcome == OUTCOME_ERROR) {
    app_say("%s", detail);
  } else if (talking && (test->outcome != OUTCOME_ALIKE || !asked->suite)) {
    printf("%s: ", outcome_name(test->outcome));
    if (asked->suite) {
      app_print_escaped(stdout, test->name);
      fputs(": ", stdout);
    }
    app_print_escaped(stdout, detail);
    putchar('\n');
  }
}

static bool run_all(run *self, char **operands, app_error *error) {
  request *asked = &self->asked;
  case_list *list = &self->list;
  bool talking = !asked->quiet;
  if (!(asked->suite ? list_suite(list, asked, error)
                     : list_pair(list, operands[0], operands[1], error)) ||
      !check_outputs(asked, list, &talking, error) ||
      !app_crew_run(
          &(app_crew){&asked->settings, list->count, run_job, self, asked->quiet, EXIT_ERROR},
          error))
    return false;
  for (size_t i = 0; i < list->count; i++) {
    list->tally[list->cases[i].outcome]++;
    tell(asked, &list->cases[i], talking);
  }
  if (talking && asked->suite) {
    print_tally(stdout, list);
    putchar('\n');
  }
  const char *title = asked->suite ? asked->suite : app_input_name(operands[0]);
  return (!asked->junit_path || save_report(asked->junit_path, print_junit, title, list, error)) &&
         (!asked->html_path || save_report(asked->html_path, print_html, title, list, error));
}

int main(int argc, char **argv) {
  run self = {.asked.compare = SKR_COMPARE_OPTIONS_INIT};
  app_settings_init(&self.asked.settings);
  app_table table = {0};
  app_table_add(&table, rows, APP_COUNT_OF(rows), &self.asked);
  app_table_add_settings(&table, &self.asked.settings, APP_PICTURE | APP_SETUP);
  int operand_count = 0;
  const int status = app_program_start(&program, &table, argc, argv, &operand_count);
  if (status != APP_GO_ON)
    return status;
  app_error error;
  if (!check_use(&self.asked, operand_count, &error))
    return app_wrong_use(&program, error.text);

  const bool ran = run_all(&self, argv + 1, &error);
  if (!ran)
    app_say("%s", error.text);
  free_cases(&self.list);
  const size_t *tally = self.list.tally;
  if (!app_finish_output() || !ran || tally[OUTCOME_ERROR])
    return EXIT_ERROR;
  return tally[OUTCOME_DIFFERENT] || tally[OUTCOME_MISSING] ? EXIT_DIFFERENT : EXIT_ALIKE;
}
