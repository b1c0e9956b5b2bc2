// The reports of a run: lines on the terminal, and files for people and for machines.
#pragma once

#include "skdiff/cases.h"

#include <stdio.h>

typedef struct run_report {
  const diff_options *options;
  const case_list *list;
} run_report;

int exit_status(const case_list *list);

// Errors go to standard error. If `verbose`, the other outcomes go to standard output.
void print_outcomes(const run_report *report, bool verbose);

// Writes those that were asked for. Each appears whole or not at all.
bool save_reports(const run_report *report, app_error *error);

// ---- The formats

void print_junit(FILE *stream, const run_report *report);
void print_markdown(FILE *stream, const run_report *report);

// Where the pictures of a report are.
typedef enum picture_source {
  PICTURES_ON_DISK,  // in the folder of --out-dir, if any; named by their paths
  PICTURES_BESIDE,   // the same, named by URLs from that folder
  PICTURES_EMBEDDED, // in the page
  PICTURES_SERVED,   // at the review server
} picture_source;

// With any source but the first, it is safe within a page's script element.
void print_json(FILE *stream, const run_report *report, picture_source source);
void print_page(FILE *stream, const run_report *report, picture_source source);

// ---- What they share

const char *report_title(const run_report *report);

// Such as "3 alike, 1 different".
void print_counts(FILE *stream, const case_list *list);

// Writes users' text so that it stays text, in an element or an attribute of HTML or XML.
void print_markup_text(FILE *stream, const char *text);

// The case's detail, and the first few elements under its differences.
void summarize_case(const test_case *test, app_error *summary);

// Such as "text#title (line 12)", or "path in #legend (line 40)".
void describe_element_note(const element_note *note, app_error *text);

// The command that accepts one case, or all if `test` is NULL, quoted for a shell. Free it. NULL
// means no memory.
char *accept_command(const run_report *report, const test_case *test);
