// skdiff's command line: its options, its help, and which of them go together.
#include "skdiff/options.h"

#include "common/program.h"
#include "common/settings_parsers.h"
#include "common/terminal.h"
#include "skdiff/review/review.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const app_program program = {
    .name = "skdiff",
    .summary = "compare pictures, and run golden-image tests",
    .usage = "[OPTIONS] EXPECTED ACTUAL\n"
             "[OPTIONS] EXPECTED_DIR ACTUAL_DIR\n"
             "[OPTIONS] --suite DIR\n",
    .description = "Each picture is a PNG, JPEG, GIF, WebP or BMP file, or an SVG file, which is "
                   "drawn as skrender would draw it with the same options. Options for size and "
                   "drawing apply only to SVG, so with only raster pictures they are an error.\n"
                   "Of two folders, the pictures with the same names are compared. A picture that "
                   "was added or removed is a failure.\n"
                   "A suite is the SVG files in and under a folder. The golden picture of NAME.svg "
                   "is NAME.png, and one that is missing is a failure.\n",
    .examples =
        "See where two pictures differ\n"
        "skdiff before.png after.svg -o difference.png\n"
        "Compare two folders of screenshots, and accept or reject each change in a browser\n"
        "skdiff baseline screenshots --review\n"
        "Run a suite, with reports for CI and for people\n"
        "skdiff --suite tests/pictures --junit results.xml --html report.html\n"
        "Accept some of the changes\n"
        "skdiff --suite tests/pictures --accept 'icons/*'\n",
    .exit_status = "0 if the pictures are alike or were accepted, 1 if any differs or has no "
                   "counterpart, and 2 for an error.\n",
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

static APP_PARSER(parse_ignored_rect) {
  case_settings *settings = target;
  if (settings->ignored_count == MAX_IGNORED_RECTS)
    return app_fail(error, "at most %d rectangles", MAX_IGNORED_RECTS);
  if (!app_parse_region(option, text, &settings->ignored[settings->ignored_count], error))
    return false;
  settings->ignored_count++;
  return true;
}

static APP_PARSER(parse_ignored_id) {
  return app_parse_list(option, text + (*text == '#'), target, error);
}

#define AT(member) offsetof(case_settings, member)

static const app_option case_rows[] = {
    {"tolerance", "t", "0-255", app_parse_count, AT(compare.tolerance), .high = 255,
     .section = "Comparing", .help = "How much a channel may differ, of 255. The default is 2"},
    {"delta-e", "perceptual", "NUMBER", app_parse_number, AT(compare.delta_e), .high = 100,
     .help = "Also allow this perceptual colour difference (CIEDE2000). About 1 is just visible"},
    {"allow-antialiasing", "aa", NULL, app_parse_flag, AT(compare.allow_antialiasing),
     .help = "Ignore differences that another renderer's anti-aliasing would explain"},
    {"allow-pixels", NULL, "N", parse_allowance, AT(compare), .repeatable = true,
     .help = "How many pixels may differ, as a number or a share such as 0.1%. The default is 0"},
    {"ignore", NULL, "X,Y,W,H", parse_ignored_rect, 0, .repeatable = true,
     .help = "Leave out this rectangle of pixels"},
    {"ignore-id", NULL, "ID", parse_ignored_id, AT(ignored_ids), .repeatable = true,
     .help = "Leave out the box of the SVG element with this id"},
    {"mask", NULL, "FILE", app_parse_list, AT(masks), .repeatable = true,
     .help = "Leave out what is painted in this picture, on transparency or in white on black"},
    {"match-size", NULL, NULL, app_parse_flag, AT(match_size),
     .help = "Draw an SVG file at the size of the picture that it is compared with"},
};

#undef AT
#define AT(member) offsetof(diff_options, member)

static const app_option run_rows[] = {
    {"suite", NULL, "DIR", app_parse_text, AT(suite), .section = "Suites and folders",
     .help = "Compare each SVG file in and under this folder with its golden picture"},
    {"goldens", NULL, "DIR", app_parse_text, AT(goldens),
     .help = "Where the golden pictures are, if not beside the SVG files"},
    {"settings", NULL, "FILE", app_parse_text, AT(settings_path),
     .help = "Options for each case. The default is skdiff.conf in the suite or in EXPECTED_DIR"},
    {"update", NULL, NULL, app_parse_flag, AT(update),
     .help = "Write the golden pictures that differ or are missing, and leave the others alone"},
    {"accept", NULL, "NAME", app_parse_list, AT(accepted), .repeatable = true,
     .help = "Like --update, for one case, or for a pattern with * and ?"},
    {"prune", NULL, NULL, app_parse_flag, AT(prune),
     .help = "Delete the golden pictures whose case is gone; with --accept, only those named"},
    {"review", NULL, NULL, app_parse_flag, AT(review),
     .help = "Serve the report on this machine, with Accept and Reject for each case"},
    {"port", NULL, "N", app_parse_count, AT(port), .high = 65535,
     .help = "The port for --review. The default is any that is free"},

    {"output", "o diff", "FILE", app_parse_text, AT(difference.path), .section = "Reports",
     .help = "Write a picture of the difference of two pictures"},
    {"html", "report", "FILE", app_parse_text, AT(reports[REPORT_HTML].path),
     .help = "Write a self-contained page that shows each failure"},
    {"out-dir", NULL, "DIR", app_parse_text, AT(out_dir),
     .help = "Write each failure's expected, actual and difference pictures, and an index.html"},
    {"json", NULL, "FILE", app_parse_text, AT(reports[REPORT_JSON].path), .help = "Write JSON"},
    {"junit", NULL, "FILE", app_parse_text, AT(reports[REPORT_JUNIT].path),
     .help = "Write JUnit XML"},
    {"markdown", NULL, "FILE", app_parse_text, AT(reports[REPORT_MARKDOWN].path),
     .help = "Write a summary for a pull request"},
    {"quiet", "q", NULL, app_parse_flag, AT(quiet), .help = "Show errors only"},
};

void add_case_options(app_table *table, case_settings *settings) {
  app_table_add(table, case_rows, APP_COUNT_OF(case_rows), settings);
  app_table_add_settings(table, &settings->app, APP_PICTURE);
}

const char *given_drawing_option(const diff_options *options) {
  app_settings unused;
  app_table drawing = {0};
  app_table_add_settings(&drawing, &unused, APP_PICTURE);
  for (size_t i = 0; i < options->table.count; i++) {
    const char *name = options->table.rows[i].option.name;
    if (!options->table.rows[i].given || strcmp(name, "strict") == 0)
      continue;
    bool draws = strcmp(name, "match-size") == 0 || strcmp(name, "stylesheet") == 0 ||
                 strcmp(name, "ignore-id") == 0;
    for (size_t j = 0; j < drawing.count; j++)
      draws |= strcmp(name, drawing.rows[j].option.name) == 0;
    if (draws)
      return name;
  }
  return NULL;
}

static bool choose_mode(diff_options *options, char **operands, int count, app_error *error) {
  if (options->suite) {
    options->mode = MODE_SUITE;
    options->actual = options->suite;
    return !count || app_fail(error, "give either two pictures or --suite, not both");
  }
  if (count != 2)
    return app_fail(error, "give two pictures or two folders to compare, or --suite DIR");
  options->expected = operands[0];
  options->actual = operands[1];
  const bool folders = app_is_folder(operands[0]) || app_is_folder(operands[1]);
  options->mode = folders ? MODE_FOLDERS : MODE_PAIR;
  return true;
}

static bool check_use(diff_options *options, app_error *error) {
  const bool accepts = options->update || options->accepted.count || options->prune;
  if (options->mode != MODE_PAIR && options->difference.path)
    return app_fail(error, "--output is for two pictures; --out-dir and --html show the "
                           "differences of many");
  if (options->mode != MODE_SUITE && options->goldens)
    return app_fail(error, "--goldens needs --suite");
  if (options->mode == MODE_PAIR && (accepts || options->review))
    return app_fail(error, "--update, --accept, --prune and --review need two folders or --suite");
  if (options->review && accepts)
    return app_fail(error, "--review contradicts --update, --accept and --prune");
  if (options->port && !options->review)
    return app_fail(error, "--port needs --review");
  return (!options->review || check_review_is_built(error)) &&
         app_settings_finish(&options->every_case.app, error);
}

int read_options(diff_options *options, int argc, char **argv) {
  case_settings *every_case = &options->every_case;
  every_case->compare = (skr_compare_options)SKR_COMPARE_OPTIONS_INIT;
  every_case->compare.align = true;
  app_settings_init(&every_case->app);
  app_table *table = &options->table;
  app_table_add(table, case_rows, APP_COUNT_OF(case_rows), every_case);
  app_table_add(table, run_rows, APP_COUNT_OF(run_rows), options);
  app_table_add_settings(table, &every_case->app, APP_PICTURE | APP_SETUP);

  options->arguments = calloc((size_t)argc + 1, sizeof *argv); // parsing rearranges argv
  if (!options->arguments) {
    app_say("out of memory");
    return EXIT_ERROR;
  }
  memcpy(options->arguments, argv, (size_t)argc * sizeof *argv);
  int operand_count = 0;
  const int status = app_program_start(&program, table, argc, argv, &operand_count);
  app_error error;
  if (status != APP_GO_ON ||
      (choose_mode(options, argv + 1, operand_count, &error) && check_use(options, &error)))
    return status;
  return app_usage_error(&program, error.text);
}

void free_options(diff_options *options) {
  free(options->arguments);
}
