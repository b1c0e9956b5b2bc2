// Refuses --review, in a build without libmicrohttpd.
#include "skdiff/review/review.h"

bool check_review_is_built(app_error *error) {
  return app_fail(error, "this skdiff was built without libmicrohttpd, which --review needs; the "
                         "page of --html gives the command that accepts each case");
}

bool serve_review(const diff_options *options, case_list *list, app_error *error) {
  (void)options, (void)list;
  return check_review_is_built(error);
}
