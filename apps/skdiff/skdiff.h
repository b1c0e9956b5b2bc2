// skdiff: what its command line asks for, the cases that it compares, and its reports.
#pragma once

#include "common/files.h"
#include "common/jobs.h"

#include <skrender/compare.h>

#include <stdio.h>

typedef struct diff_options {
  app_settings settings;
  skr_compare_options compare;
  const char *suite, *goldens;
  app_output difference, junit, html; // each has a NULL path unless it was asked for
  bool update, match_size, quiet;
  const char *drawing_option; // the name of a given option that applies only to SVG, or NULL
} diff_options;

typedef enum outcome {
  OUTCOME_ALIKE,
  OUTCOME_UPDATED,
  OUTCOME_DIFFERENT,
  OUTCOME_MISSING, // there is no golden picture
  OUTCOME_ERROR,
  OUTCOME_COUNT,
} outcome;

typedef enum role { EXPECTED, ACTUAL, DIFFERENCE, ROLE_COUNT } role;

typedef struct test_case {
  char *name;
  char *paths[2];    // by role
  app_output golden; // with --update
  outcome outcome;
  char *detail; // why, in a few words; NULL if there was no memory for them
  double seconds;
  app_bytes pngs[ROLE_COUNT]; // for the HTML report, unless the two are alike
} test_case;

// All zeros is an empty list.
typedef struct case_list {
  test_case *cases;
  size_t count, capacity;
  size_t counts[OUTCOME_COUNT]; // once all have run
} case_list;

const char *outcome_name(outcome kind);

// ---- Finding the cases

bool list_pair(case_list *list, const char *expected, const char *actual, app_error *error);
bool list_suite(case_list *list, const diff_options *options, app_error *error);
void free_cases(case_list *list);

// ---- Running them

void run_case(const diff_options *options, app_worker *worker, test_case *test);

// ---- Reporting

typedef void (*report_printer)(FILE *stream, const char *title, const case_list *list);
void print_junit(FILE *stream, const char *title, const case_list *list);
void print_html(FILE *stream, const char *title, const case_list *list);

// Such as "3 alike, 1 different".
void print_counts(FILE *stream, const case_list *list);

// Writes users' text so that it stays text, in an element or an attribute of HTML or XML.
void print_markup_text(FILE *stream, const char *text);

// The file appears whole or not at all, in folders that are made as needed.
bool save_bytes(skr_context *context, const char *path, const app_bytes *bytes, app_error *error);

// Does nothing if the report was not asked for.
bool save_report(const app_output *report, report_printer print, const char *title,
                 const case_list *list, app_error *error);
