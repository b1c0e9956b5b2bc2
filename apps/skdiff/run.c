// Runs one case: gets its two pictures, compares them, and accepts the change if that was asked.
#include "skdiff/run.h"

#include "common/terminal.h"
#include "os/clock.h"
#include "skdiff/obsolete.h"
#include "skdiff/same_png.h"
#include "skdiff/settings_file.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

bool check_call(case_run *self, role kind, skr_status status) {
  const char *path = self->test->paths[self->test->paths[kind] ? kind : EXPECTED];
  return status == SKR_OK ||
         app_session_fail(&self->worker->session, app_input_name(path), &self->detail);
}

void warn_of_case(const case_run *self, const char *text) {
  app_error said;
  app_fail(&said, "%s: warning: %s", self->worker->subject, text);
  if (!self->options->quiet)
    app_say("%s", said.text);
  (void)app_bytes_append(&self->test->warnings, said.text, strlen(said.text) + 1);
}

// ---- Getting the pictures

static bool is_raster(const app_bytes *file) {
  static const char *const signatures[] = {"\x89PNG", "\xff\xd8", "GIF8", "RIFF", "BM"};
  for (size_t i = 0; file->data && i < APP_COUNT_OF(signatures); i++)
    if (strncmp(file->data, signatures[i], strlen(signatures[i])) == 0)
      return true;
  return false;
}

static bool read_file(case_run *self, role kind, app_bytes *file) {
  return app_read_file(self->test->paths[kind], self->settings.app.limits[SKR_LIMIT_INPUT_BYTES],
                       file, &self->detail);
}

static bool read_unless_svg(case_run *self, role kind) {
  return app_is_svg_name(self->test->paths[kind]) || read_file(self, kind, &self->files[kind]);
}

static void on_lookup(void *user, const char *path) {
  const case_run *self = user;
  spare_stray(self->strays, path);
  self->session_lookup(&self->worker->session, path);
}

// Sets either the role's image or its document. Of two files that were named on the command line,
// the first bytes decide which each is, unless it is named as an SVG.
static bool load(case_run *self, role kind) {
  app_session *session = &self->worker->session;
  const char *path = self->test->paths[kind];
  const app_bytes *file = &self->files[kind];
  self->worker->subject = app_input_name(path);
  if (is_raster(file) || (self->options->mode != MODE_PAIR && !app_is_svg_name(path)))
    return check_call(
        self, kind,
        skr_image_decode_unmanaged(self->context, file->data, file->size, &self->images[kind]));
  skr_document_options options = app_session_document_options(session, &self->settings.app);
  options.picture_only = false; // its elements may be asked for
  self->session_lookup = options.on_lookup;
  options.on_lookup = on_lookup;
  options.resource_user = self;
  return app_session_load(session, options, self->worker->subject, file->data, file->size,
                          &self->documents[kind], &self->detail);
}

static bool draw(case_run *self, role kind) {
  skr_output_options *output = &self->drawn_with[kind];
  *output = self->settings.app.output;
  const skr_image *other = self->images[kind == EXPECTED ? ACTUAL : EXPECTED];
  if (self->settings.match_size && other) {
    output->width = skr_image_pixels(other)->width;
    output->height = skr_image_pixels(other)->height;
    output->zoom_x = output->zoom_y = 0;
  }
  return self->images[kind] || check_call(self, kind,
                                          skr_output_image(self->context, self->documents[kind],
                                                           output, &self->images[kind]));
}

// ---- Comparing

static void describe(case_run *self, const skr_comparison *result) {
  const case_picture *pictures = self->test->pictures;
  const skr_rect box = result->box;
  const uint64_t compared = result->pixels - result->ignored;
  app_error *detail = &self->detail;
  if (!result->same_size)
    app_fail(detail, "the size is %u x %u, and should be %u x %u", pictures[ACTUAL].width,
             pictures[ACTUAL].height, pictures[EXPECTED].width, pictures[EXPECTED].height);
  else if (result->different)
    app_fail(detail,
             "%" PRIu64 " of %" PRIu64
             " pixels differ (%.3g%%), by up to %u of 255, in %.0f x %.0f "
             "at %.0f,%.0f",
             result->different, compared, 100 * (double)result->different / (double)compared,
             result->largest, box.x1 - box.x0, box.y1 - box.y0, box.x0, box.y0);
  else if (result->largest)
    app_fail(detail, "off by up to %u of 255", result->largest);
  else
    app_fail(detail, "identical");
  if (result->same_size && result->forgiven)
    app_fail(detail, "%s; %" PRIu64 " pixels forgiven as anti-aliasing", detail->text,
             result->forgiven);
  if (result->ignored)
    app_fail(detail, "%s; %" PRIu64 " pixels ignored", detail->text, result->ignored);
}

static outcome record(case_run *self, const skr_comparison *result) {
  skr_comparison *kept = self->test->comparison = malloc(sizeof *kept);
  if (!kept) {
    app_fail(&self->detail, "out of memory");
    return OUTCOME_ERROR;
  }
  *kept = *result;
  describe(self, result);
  return result->alike ? OUTCOME_ALIKE : OUTCOME_DIFFERENT;
}

static bool compare_pixels(case_run *self, const ignored_parts *ignored, skr_comparison *result,
                           skr_image **difference) {
  skr_compare_options options = self->settings.compare;
  options.ignored = ignored->rects;
  options.ignored_count = ignored->rect_count;
  options.mask = ignored->mask.data ? &ignored->mask : NULL;
  return check_call(self, ACTUAL,
                    skr_compare(self->context, skr_image_pixels(self->images[EXPECTED]),
                                skr_image_pixels(self->images[ACTUAL]), &options, result,
                                difference)) &&
         (result->ignored < result->pixels ||
          app_fail(&self->detail, "%s: every pixel is ignored, so the case could never fail",
                   self->test->name));
}

// Only first frames are decoded, so the rest of two animations are alike only in equal files. On
// the command line, a still picture may be compared with an animation's first frame.
static bool may_differ_in_later_frames(const case_run *self) {
  const app_bytes *a = &self->files[EXPECTED], *b = &self->files[ACTUAL];
  const int animated =
      skr_is_animated_image_file(a->data, a->size) + skr_is_animated_image_file(b->data, b->size);
  return animated >= (self->options->mode == MODE_FOLDERS ? 1 : 2) &&
         (a->size != b->size || memcmp(a->data, b->data, a->size) != 0);
}

// Most cases pass, so the picture of the difference is drawn by a second comparison, when it is
// known to be needed.
static outcome compare(case_run *self) {
  const diff_options *options = self->options;
  const bool always_drawn = options->difference.path;
  const bool shown = options->reports[REPORT_HTML].path || options->out_dir || options->review;
  skr_comparison result = SKR_COMPARISON_INIT;
  skr_image **difference = &self->images[DIFFERENCE];
  ignored_parts ignored = {0};
  const bool compared = find_ignored_parts(self, &ignored) &&
                        compare_pixels(self, &ignored, &result, always_drawn ? difference : NULL) &&
                        (result.alike || always_drawn || !shown ||
                         compare_pixels(self, &ignored, &result, difference));
  free(ignored.mask.data);
  if (!compared || (always_drawn &&
                    !save_picture(self, DIFFERENCE, SKR_COMPRESSION_DEFAULT, &options->difference)))
    return OUTCOME_ERROR;
  const outcome found = record(self, &result);
  if (found == OUTCOME_ALIKE && may_differ_in_later_frames(self)) {
    app_fail(&self->detail, "the first frames are alike, but the files are animated and not equal");
    return OUTCOME_DIFFERENT;
  }
  if (found == OUTCOME_DIFFERENT && ignored.unknown_id) {
    app_error text;
    app_fail(&text, "nothing that is drawn has the ignored id \"%s\"", ignored.unknown_id);
    warn_of_case(self, text.text);
  }
  if (found == OUTCOME_DIFFERENT)
    note_elements(self);
  return found;
}

static bool check_drawing_options(case_run *self) {
  if (self->options->mode != MODE_PAIR || self->documents[EXPECTED] || self->documents[ACTUAL])
    return true;
  const char *option = given_drawing_option(self->options);
  return !option ||
         app_fail(&self->detail, "--%s applies only to SVG, and both pictures are raster images",
                  option);
}

static void note_sizes(const case_run *self) {
  for (role kind = 0; kind < ROLE_COUNT; kind++)
    if (self->images[kind]) {
      self->test->pictures[kind].width = skr_image_pixels(self->images[kind])->width;
      self->test->pictures[kind].height = skr_image_pixels(self->images[kind])->height;
    }
}

static outcome record_same_files(case_run *self, uint32_t width, uint32_t height) {
  for (role kind = EXPECTED; kind <= ACTUAL; kind++) {
    self->test->pictures[kind].width = width;
    self->test->pictures[kind].height = height;
  }
  return record(self, &(skr_comparison){
                          .alike = true, .same_size = true, .pixels = (uint64_t)width * height});
}

// Where it may be replaced, a golden picture that cannot be read counts as missing.
static outcome compare_case(case_run *self) {
  test_case *test = self->test;
  const run_mode mode = self->options->mode;
  const char *golden = test->paths[EXPECTED];
  const bool missing =
      mode != MODE_PAIR && !skr_os_path_info(golden, &test->golden_info) && errno == ENOENT;
  // A document that shows its own golden picture would always be alike.
  if (test->golden.needed_by == test->golden.source &&
      !app_output_check(&test->golden, &self->detail))
    return OUTCOME_ERROR;
  bool has_expected = !missing && read_unless_svg(self, EXPECTED);
  const bool may_lack_expected = missing || test->golden.path;
  if ((!has_expected && !may_lack_expected) || !read_unless_svg(self, ACTUAL))
    return OUTCOME_ERROR;
  uint32_t width = 0, height = 0;
  if (has_expected && mode == MODE_FOLDERS && is_same_png(self->files, &width, &height))
    return record_same_files(self, width, height);

  has_expected = has_expected && load(self, EXPECTED);
  if ((!has_expected && !may_lack_expected) || !load(self, ACTUAL) ||
      !check_drawing_options(self) || (has_expected && !draw(self, EXPECTED)) ||
      !draw(self, ACTUAL))
    return OUTCOME_ERROR;
  note_sizes(self);
  if (has_expected)
    return compare(self);
  if (missing)
    app_fail(&self->detail, test->selected ? "%s is new" : "there is no %s; --update writes it",
             golden);
  return mode == MODE_SUITE ? OUTCOME_MISSING : OUTCOME_ADDED;
}

// The picture is only for show, so one that cannot be read is no error.
static outcome look_at_lone_golden(case_run *self) {
  const diff_options *options = self->options;
  test_case *test = self->test;
  (void)skr_os_path_info(test->paths[EXPECTED], &test->golden_info);
  if ((options->reports[REPORT_HTML].path || options->out_dir || options->review) &&
      !(read_unless_svg(self, EXPECTED) && load(self, EXPECTED) && draw(self, EXPECTED)))
    warn_of_case(self, self->detail.text);
  const bool in_suite = options->mode == MODE_SUITE;
  app_fail(&self->detail, in_suite ? "no case uses %s%s" : "only %s is there%s",
           test->paths[EXPECTED], test->selected ? "" : "; --prune deletes it");
  return in_suite ? OUTCOME_OBSOLETE : OUTCOME_REMOVED;
}

// ---- Accepting

// The file that is to become the golden picture. Of two folders it is the actual one, byte for
// byte.
static bool keep_actual_file(case_run *self) {
  app_bytes *kept = &self->test->actual_file;
  if (self->options->mode == MODE_SUITE)
    return check_call(self, ACTUAL,
                      encode_png(self->context, skr_image_pixels(self->images[ACTUAL]),
                                 SKR_COMPRESSION_DEFAULT, kept));
  *kept = self->files[ACTUAL];
  self->files[ACTUAL] = (app_bytes){0};
  return kept->data || read_file(self, ACTUAL, kept);
}

static bool write_golden(case_run *self) {
  test_case *test = self->test;
  if (self->options->mode == MODE_SUITE) // goldens are in version control, where size matters most
    return save_picture(self, ACTUAL, SKR_COMPRESSION_BEST, &test->golden);
  const bool saved =
      app_output_check(&test->golden, &self->detail) && keep_actual_file(self) &&
      save_bytes(self->context, test->golden.path, &test->actual_file, &self->detail);
  free(test->actual_file.data);
  test->actual_file = (app_bytes){0};
  return saved;
}

static outcome compare_and_accept(case_run *self) {
  test_case *test = self->test;
  if (!settings_for(self->options, test->file_name, test->name, &self->settings, &self->detail))
    return OUTCOME_ERROR;
  if (test->time >= 0)
    self->settings.app.document.time = test->time;
  const outcome found = test->paths[ACTUAL] ? compare_case(self) : look_at_lone_golden(self);
  note_sizes(self);
  const app_error cause = self->detail;
  const bool kept = keep_pictures(self, is_acceptable(found));
  if (found == OUTCOME_ERROR)
    self->detail = cause;
  if (!kept)
    return OUTCOME_ERROR;
  if (!is_failure(found) || !test->paths[ACTUAL])
    return found;
  if (self->options->review)
    return keep_actual_file(self) ? found : OUTCOME_ERROR;
  if (!test->selected)
    return found;
  return write_golden(self) ? OUTCOME_UPDATED : OUTCOME_ERROR;
}

void run_case(const diff_options *options, const app_outputs *strays, app_worker *worker,
              test_case *test) {
  const double start = skr_now_ms();
  case_run self = {.options = options,
                   .strays = strays,
                   .worker = worker,
                   .context = worker->session.context,
                   .test = test};
  worker->subject = test->name;
  worker->warnings = &test->warnings;
  test->outcome = compare_and_accept(&self);
  test->detail = strdup(self.detail.text);
  test->seconds = (skr_now_ms() - start) / 1e3;
  for (role kind = EXPECTED; kind <= ACTUAL; kind++) {
    free(self.files[kind].data);
    skr_document_destroy(self.documents[kind]);
  }
  for (role kind = 0; kind < ROLE_COUNT; kind++)
    skr_image_release(self.images[kind]);
}
