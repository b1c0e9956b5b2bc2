// Running one case. run.c has the steps, and the other files named below do the larger ones.
#pragma once

#include "common/jobs.h"
#include "skdiff/cases.h"

// What a case holds while it runs. The arrays are by role.
typedef struct case_run {
  const diff_options *options;
  const app_outputs *strays; // see obsolete.h
  app_worker *worker;
  skr_context *context;
  test_case *test;
  case_settings settings;

  app_bytes files[2]; // empty for one that is named as an SVG, which the library reads
  skr_document *documents[2];
  skr_output_options drawn_with[2];
  skr_image *images[ROLE_COUNT];
  skr_file_callback session_lookup; // the session's own, which is called after ours
  app_error detail;                 // of the outcome, or of a failure
} case_run;

void run_case(const diff_options *options, const app_outputs *strays, app_worker *worker,
              test_case *test);

// For a call of the library about one of the two files. A failure's message goes into `detail`.
bool check_call(case_run *self, role kind, skr_status status);

// Says it at once, and keeps it for the reports.
void warn_of_case(const case_run *self, const char *text);

// ---- ignored.c

// What a comparison leaves out. All zeros is nothing; free(mask.data) ends it.
typedef struct ignored_parts {
  skr_rect rects[3 * MAX_IGNORED_RECTS]; // the rectangles, and the ids' boxes in two documents
  size_t rect_count;
  skr_pixels mask;
  const char *unknown_id; // one that names nothing that is drawn, or NULL
} ignored_parts;

bool find_ignored_parts(case_run *self, ignored_parts *parts);

// ---- elements.c

// From a document's coordinates to the pixels that it was drawn to.
bool find_pixel_transform(case_run *self, role kind, skr_affine *transform);

skr_rect transform_box(skr_affine transform, skr_rect box);

// Notes the elements under each region of the case's comparison. A failure is only a warning.
void note_elements(case_run *self);

// ---- pictures.c

// Keeps the case's pictures for a page, and brings its files in the folder of --out-dir up to date.
bool keep_pictures(case_run *self, bool changed);

// The codec is chosen by the path's ending.
bool save_picture(case_run *self, role kind, skr_compression compression, const app_output *output);

// These do not need a running case. A file appears whole or not at all, in folders that are made as
// needed.
skr_status encode_png(skr_context *context, const skr_pixels *pixels, skr_compression compression,
                      app_bytes *png);
bool save_bytes(skr_context *context, const char *path, const app_bytes *bytes, app_error *error);
