// The last checks before a golden picture is deleted.
#include "skdiff/prune.h"

#include "skdiff/os/files.h"

#include <errno.h>
#include <string.h>

bool delete_lone_golden(const case_list *list, const diff_options *options, const test_case *test,
                        app_error *error) {
  const char *path = test->paths[EXPECTED], *user = test->golden.needed_by;
  if (user)
    return app_fail(error, "%s was not deleted, because %s uses it", path, user);
  for (size_t i = 0; options->mode == MODE_SUITE && i < list->count; i++)
    if (list->cases[i].outcome == OUTCOME_ERROR && list->cases[i].paths[ACTUAL])
      return app_fail(error, "%s was not deleted, because %s has an error and may use it", path,
                      list->cases[i].name);
  return diff_os_remove_file(path) ||
         app_fail(error, "cannot delete %s: %s", path, strerror(errno));
}
