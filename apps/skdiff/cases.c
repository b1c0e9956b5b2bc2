// Finds the cases: two files that were named, or each SVG file of a suite and its golden picture.
#include "skdiff/skdiff.h"

#include <stdlib.h>
#include <string.h>

typedef struct suite_walk {
  case_list *list;
  const char *goldens;
  app_error *error;
} suite_walk;

// Takes over `expected`, which may be NULL for lack of memory.
static bool add_case(case_list *list, const char *name, char *expected, const char *actual,
                     app_error *error) {
  if (!app_make_room(&list->cases, &list->capacity, list->count, sizeof *list->cases)) {
    free(expected);
    return app_fail(error, "out of memory");
  }
  test_case *added = &list->cases[list->count++];
  *added = (test_case){.name = strdup(name), .paths = {expected, strdup(actual)}};
  return (added->name && expected && added->paths[ACTUAL]) || app_fail(error, "out of memory");
}

bool list_pair(case_list *list, const char *expected, const char *actual, app_error *error) {
  return add_case(list, app_input_name(actual), strdup(expected), actual, error);
}

static bool visit(void *user, const char *path, const char *relative, int error) {
  const suite_walk *self = user;
  if (error)
    return app_fail(self->error, "cannot read %s: %s", path, strerror(error));
  return add_case(self->list, relative,
                  app_join_path(self->goldens, relative, app_stem_length(relative), ".png"), path,
                  self->error);
}

static int by_golden(const void *a, const void *b) {
  return strcmp(((const test_case *)a)->paths[EXPECTED], ((const test_case *)b)->paths[EXPECTED]);
}

bool list_suite(case_list *list, const diff_options *options, app_error *error) {
  suite_walk self = {.list = list,
                     .goldens = options->goldens ? options->goldens : options->suite,
                     .error = error};
  if (!app_walk_documents(options->suite, visit, &self))
    return false;
  if (!list->count)
    return app_fail(error, "%s holds no SVG file", options->suite);
  qsort(list->cases, list->count, sizeof *list->cases, by_golden);
  for (const test_case *next = list->cases + 1; next < list->cases + list->count; next++)
    if (by_golden(next - 1, next) == 0)
      return app_fail(error, "%s and %s would share the golden picture %s", next[-1].name,
                      next->name, next->paths[EXPECTED]);
  return true;
}

void free_cases(case_list *list) {
  for (test_case *next = list->cases; list->count; list->count--, next++) {
    free(next->name);
    free(next->paths[EXPECTED]);
    free(next->paths[ACTUAL]);
    free(next->detail);
    for (role kind = 0; kind < ROLE_COUNT; kind++)
      free(next->pngs[kind].data);
  }
  free(list->cases);
}
