// The cases of a run, and what is found out about each.
#pragma once

#include "os/file.h"
#include "skdiff/options.h"

// In the order in which they are counted.
typedef enum outcome {
  OUTCOME_ALIKE,
  OUTCOME_UPDATED,
  OUTCOME_PRUNED,
  OUTCOME_DIFFERENT,
  OUTCOME_MISSING,  // a suite's case has no golden picture
  OUTCOME_ADDED,    // only the actual folder has the picture
  OUTCOME_REMOVED,  // only the expected folder has it
  OUTCOME_OBSOLETE, // a suite's golden picture has no case; this is no failure
  OUTCOME_ERROR,
  OUTCOME_COUNT,
} outcome;

const char *outcome_name(outcome kind);

// Whether it makes the exit status 1.
static inline bool is_failure(outcome kind) {
  return kind >= OUTCOME_DIFFERENT && kind <= OUTCOME_REMOVED;
}

// Whether there is something to accept, by writing the golden picture or by deleting it.
static inline bool is_acceptable(outcome kind) {
  return is_failure(kind) || kind == OUTCOME_OBSOLETE;
}

typedef enum role { EXPECTED, ACTUAL, DIFFERENCE, ROLE_COUNT } role;

const char *role_name(role kind);

// One of the three pictures of a case that is not alike.
typedef struct case_picture {
  uint32_t width, height; // 0 if the case has no such picture
  app_output file;        // in the folder of --out-dir; the case owns its path
  bool saved;             // there

  // For a page that holds its pictures; pictures.c says what is left out to keep it small.
  app_bytes png;
  bool is_patch; // the PNG is only the part of the picture that is not as in the expected one
  uint32_t patch_x, patch_y;
} case_picture;

// An element of a drawing that lies under pixels that differ.
typedef struct element_note {
  uint32_t region; // of the comparison
  uint32_t line;
  char *tag;
  char *id, *ancestor_id; // its own id, or else the nearest one above it; either may be NULL
} element_note;

typedef struct test_case {
  char *name;        // what reports and --accept call it
  char *file_name;   // the name without its moment
  char *paths[2];    // by role; NULL where a picture is known to be absent
  double time;       // the moment of an animation; or less than 0, to use the settings' own
  bool selected;     // by --update, --accept or --prune
  app_output golden; // its path is NULL unless the run may replace or delete the golden picture

  outcome outcome;
  char *detail; // why, in a few words; NULL if there was no memory for them
  double seconds;
  app_bytes warnings;         // each with a zero byte after it
  skr_comparison *comparison; // NULL unless two pictures were compared
  element_note *elements;
  size_t element_count, element_capacity;
  case_picture pictures[ROLE_COUNT];

  // For --review, which writes what was shown, and only over the file that it was compared with.
  app_bytes actual_file;
  skr_file_info golden_info;
} test_case;

// All zeros is an empty list. The cases do not move once it has been made.
typedef struct case_list {
  test_case *cases;
  size_t count, capacity;
  // After the cases of a suite come this many PNG files that may be obsolete goldens.
  size_t stray_count;
} case_list;

// Lists the cases in the order of their names, and selects those that are to be accepted.
bool list_cases(case_list *list, const diff_options *options, app_error *error);
void free_cases(case_list *list);
void free_case(test_case *test);

size_t count_outcome(const case_list *list, outcome kind);
