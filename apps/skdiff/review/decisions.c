// Writes, deletes and restores golden pictures for a review. One thread calls it.
#include "skdiff/review/decisions.h"

#include "skdiff/os/files.h"
#include "skdiff/prune.h"
#include "skdiff/run.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

bool begin_review(review *self, const diff_options *options, case_list *list, app_error *error) {
  *self = (review){.options = options, .list = list};
  self->cases = calloc(list->count, sizeof *self->cases);
  if (!self->cases || skr_context_create(NULL, &self->context) != SKR_OK)
    return app_fail(error, "out of memory");
  for (skr_limit limit = 0; (int)limit < APP_LIMIT_COUNT; limit++)
    (void)skr_context_set_limit(self->context, limit, options->every_case.app.limits[limit]);
  return true;
}

void end_review(review *self) {
  for (size_t i = 0; self->cases && i < self->list->count; i++) {
    test_case *test = &self->list->cases[i];
    if (self->cases[i].decision == ACCEPTED)
      test->outcome = test->paths[ACTUAL] ? OUTCOME_UPDATED : OUTCOME_PRUNED;
    free(self->cases[i].old_golden.data);
  }
  free(self->cases);
  skr_context_destroy(self->context);
}

static bool check_unchanged(const test_case *test, app_error *error) {
  const skr_file_info *then = &test->golden_info;
  skr_file_info now;
  (void)skr_os_path_info(test->paths[EXPECTED], &now);
  return (skr_same_file(now.identity, then->identity) && now.size == then->size &&
          now.changed_ns == then->changed_ns) ||
         app_fail(error, "%s has changed since it was compared; run skdiff again",
                  test->paths[EXPECTED]);
}

// A suite's picture was kept at a quick compression. It gets the bytes that --update would write.
static bool write_actual(const review *self, const test_case *test, app_error *error) {
  const app_bytes *kept = &test->actual_file;
  if (self->options->mode != MODE_SUITE)
    return save_bytes(self->context, test->paths[EXPECTED], kept, error);
  skr_image *image = NULL;
  app_bytes png = {0};
  const bool saved =
      skr_image_decode_unmanaged(self->context, kept->data, kept->size, &image) == SKR_OK &&
              encode_png(self->context, skr_image_pixels(image), SKR_COMPRESSION_BEST, &png) ==
                  SKR_OK
          ? save_bytes(self->context, test->paths[EXPECTED], &png, error)
          : app_context_fail(self->context, error);
  skr_image_release(image);
  free(png.data);
  return saved;
}

static bool accept_case(const review *self, test_case *test, app_bytes *old, app_error *error) {
  free(old->data);
  *old = (app_bytes){0};
  if (test->golden_info.kind != SKR_FILE_UNKNOWN &&
      !app_read_file(test->paths[EXPECTED], UINT64_MAX, old, error))
    return false;
  if (!test->paths[ACTUAL])
    return delete_lone_golden(self->list, self->options, test, error);
  return app_output_check(&test->golden, error) && write_actual(self, test, error);
}

static bool restore(const review *self, const char *path, const app_bytes *old, app_error *error) {
  if (old->data)
    return save_bytes(self->context, path, old, error);
  return diff_os_remove_file(path) ||
         app_fail(error, "cannot delete %s: %s", path, strerror(errno));
}

bool decide(review *self, size_t index, decision wanted, app_error *error) {
  test_case *test = &self->list->cases[index];
  case_review *state = &self->cases[index];
  if (!is_acceptable(test->outcome))
    return app_fail(error, "%s has nothing to accept or reject", test->name);
  if ((wanted == ACCEPTED) != (state->decision == ACCEPTED)) {
    if (!check_unchanged(test, error) ||
        !(wanted == ACCEPTED ? accept_case(self, test, &state->old_golden, error)
                             : restore(self, test->paths[EXPECTED], &state->old_golden, error)))
      return false;
    (void)skr_os_path_info(test->paths[EXPECTED], &test->golden_info);
  }
  state->decision = wanted;
  return true;
}
