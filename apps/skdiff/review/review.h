// --review: the report, served to a browser on this machine, with Accept and Reject for each case.
// It is an optional part: server.c needs libmicrohttpd, and absent.c stands in for it.
#pragma once

#include "skdiff/cases.h"

bool check_review_is_built(app_error *error);

// Prints the page's address, and serves it until Finish is pressed there. Each case that was
// accepted then has the outcome updated or pruned.
bool serve_review(const diff_options *options, case_list *list, app_error *error);
