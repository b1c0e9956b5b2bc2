// What Accept and Reject do to the golden pictures.
//
// Accepting writes or deletes a golden picture at once, so a review can be left at any point.
// Rejecting leaves it, or puts the old file back if the case had been accepted. Neither touches a
// file that something else has changed since it was compared.
#pragma once

#include "skdiff/cases.h"

typedef enum decision { UNDECIDED, ACCEPTED, REJECTED } decision;

// All zeros is a case that has not been decided.
typedef struct case_review {
  decision decision;
  app_bytes old_golden; // while it is accepted; the data is NULL if there was none
} case_review;

typedef struct review {
  const diff_options *options;
  case_list *list;
  case_review *cases;
  skr_context *context;
} review;

// End it even if this fails.
bool begin_review(review *self, const diff_options *options, case_list *list, app_error *error);

// Until now the cases have kept the outcomes that the run found, which the page shows.
void end_review(review *self);

bool decide(review *self, size_t index, decision wanted, app_error *error);
