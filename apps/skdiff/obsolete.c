// The set of strays is an app_outputs, for its way of finding a file under any of its names. A
// stray is spared by setting its `needed_by`.
#include "skdiff/obsolete.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char SUITE[] = "the suite";

bool index_strays(app_outputs *strays, case_list *list, app_error *error) {
  for (size_t i = 0; i < list->stray_count; i++) {
    test_case *stray = &list->cases[list->count + i];
    stray->golden.path = stray->paths[EXPECTED];
    const app_output *owner = app_outputs_add(strays, &stray->golden);
    if (!owner)
      return app_fail(error, "out of memory");
    if (owner != &stray->golden) // a link to an earlier one, which may turn out to be needed
      stray->golden.needed_by = SUITE;
  }
  for (size_t i = 0; i < list->count; i++)
    spare_stray(strays, list->cases[i].paths[EXPECTED]);
  return true;
}

void spare_stray(const app_outputs *strays, const char *path) {
  app_output *stray = strays->any_exists ? app_outputs_find(strays, path) : NULL;
  if (stray)
    stray->needed_by = SUITE;
}

typedef struct mention_search {
  test_case *first, *end;
  uint64_t max_bytes;
} mention_search;

static bool may_mention_pictures(const char *name) {
  const char *dot = strrchr(name, '.');
  return app_is_svg_name(name) || (dot && strcasecmp(dot, ".css") == 0);
}

// Whether the `length` bytes of text end with the file's own name, and not with a longer one.
static bool ends_with_name(const char *text, size_t length, const char *path) {
  const char *name = path + skr_os_folder_length(path);
  const size_t size = strlen(name);
  return size < length && strncasecmp(text + length - size, name, size) == 0 &&
         strchr("/\\\"'(=>; \t\r\n", text[length - size - 1]);
}

static bool search_file(void *user, const char *path, const char *relative, int error) {
  (void)relative;
  const mention_search *self = user;
  app_bytes text = {0};
  if (!error && app_read_file(path, self->max_bytes, &text, &(app_error){0}))
    for (const char *at = text.data; (at = strcasestr(at, ".png"));) {
      at += strlen(".png");
      for (test_case *stray = self->first; stray < self->end; stray++)
        if (ends_with_name(text.data, (size_t)(at - text.data), stray->paths[EXPECTED]))
          stray->golden.needed_by = SUITE;
    }
  free(text.data);
  return true;
}

void adopt_strays(case_list *list, const diff_options *options) {
  mention_search search = {.first = list->cases + list->count,
                           .end = list->cases + list->count + list->stray_count,
                           .max_bytes = options->every_case.app.limits[SKR_LIMIT_INPUT_BYTES]};
  bool any_left = false;
  for (const test_case *stray = search.first; stray < search.end; stray++)
    any_left |= !stray->golden.needed_by;
  if (any_left)
    app_walk_files(options->suite, may_mention_pictures, search_file, &search);
  for (test_case *stray = search.first; stray < search.end; stray++) {
    const bool spared = stray->golden.needed_by;
    stray->golden = (app_output){0};
    if (spared)
      free_case(stray);
    else
      list->cases[list->count++] = *stray;
  }
  list->stray_count = 0;
}
