// Runs one case: gets its two pictures, compares them, and keeps or writes what was asked for.
#include "skdiff/skdiff.h"

#include "os/clock.h"
#include "os/file.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct case_state {
  const diff_options *options;
  app_worker *worker;
  skr_context *context;
  test_case *test;
  skr_document *documents[2];
  skr_image *images[ROLE_COUNT];
  app_error detail;
} case_state;

static bool check(case_state *self, role kind, skr_status status) {
  return status == SKR_OK ||
         app_session_fail(&self->worker->session, app_input_name(self->test->paths[kind]),
                          &self->detail);
}

// ---- Getting the pictures

static bool is_raster(const app_bytes *file) {
  static const char *const signatures[] = {"\x89PNG", "\xff\xd8", "GIF8", "RIFF", "BM"};
  for (size_t i = 0; file->data && i < APP_COUNT_OF(signatures); i++)
    if (strncmp(file->data, signatures[i], strlen(signatures[i])) == 0)
      return true;
  return false;
}

// Sets either the role's image or its document. Unless a file is named as an SVG, its first bytes
// decide which it is.
static bool load(case_state *self, role kind) {
  const app_settings *settings = &self->options->settings;
  app_session *session = &self->worker->session;
  const char *path = self->test->paths[kind];
  self->worker->subject = app_input_name(path);
  app_bytes file = {0};
  bool loaded = app_is_svg_name(path) ||
                app_read_file(path, settings->limits[SKR_LIMIT_INPUT_BYTES], &file, &self->detail);
  if (loaded && (is_raster(&file) || (self->options->suite && kind == EXPECTED)))
    loaded =
        check(self, kind,
              skr_image_decode_unmanaged(self->context, file.data, file.size, &self->images[kind]));
  else if (loaded)
    loaded = app_session_load(session, app_session_document_options(session, settings),
                              self->worker->subject, file.data, file.size, &self->documents[kind],
                              &self->detail);
  free(file.data);
  return loaded;
}

static bool draw(case_state *self, role kind) {
  skr_output_options output = self->options->settings.output;
  const skr_image *other = self->images[kind == EXPECTED ? ACTUAL : EXPECTED];
  if (self->options->match_size && other) {
    output.width = skr_image_pixels(other)->width;
    output.height = skr_image_pixels(other)->height;
    output.zoom_x = output.zoom_y = 0;
  }
  return self->images[kind] || check(self, kind,
                                     skr_output_image(self->context, self->documents[kind], &output,
                                                      &self->images[kind]));
}

// ---- Writing them

static skr_status append(void *bytes, const void *more, size_t size) {
  return app_bytes_append(bytes, more, size) ? SKR_OK : SKR_ERROR_MEMORY;
}

static bool encode(case_state *self, role kind, skr_codec codec, skr_compression compression,
                   app_bytes *file) {
  skr_encode_options encoding = SKR_ENCODE_OPTIONS_INIT;
  encoding.codec = codec;
  encoding.compression = compression;
  return check(
      self, ACTUAL,
      skr_encode(self->context, skr_image_pixels(self->images[kind]), &encoding, append, file));
}

static bool save(case_state *self, role kind, skr_compression compression,
                 const app_output *output) {
  const char *path = output->path;
  skr_codec codec = SKR_CODEC_PNG;
  if (strchr(path, '.'))
    skr_codec_from_name(path, &codec);
  app_bytes file = {0};
  const bool saved = app_output_check(output, &self->detail) &&
                     encode(self, kind, codec, compression, &file) &&
                     save_bytes(self->context, path, &file, &self->detail);
  free(file.data);
  return saved;
}

static bool keep_for_report(case_state *self) {
  for (role kind = 0; self->options->html.path && kind < ROLE_COUNT; kind++)
    if (self->images[kind] &&
        !encode(self, kind, SKR_CODEC_PNG, SKR_COMPRESSION_DEFAULT, &self->test->pngs[kind]))
      return false;
  return true;
}

// ---- Comparing

static void describe(case_state *self, const skr_comparison *result) {
  const skr_pixels *expected = skr_image_pixels(self->images[EXPECTED]);
  const skr_pixels *actual = skr_image_pixels(self->images[ACTUAL]);
  const skr_rect box = result->box;
  app_error *detail = &self->detail;
  if (!result->same_size)
    app_fail(detail, "the size is %u x %u, and should be %u x %u", actual->width, actual->height,
             expected->width, expected->height);
  else if (result->different)
    app_fail(
        detail,
        "%" PRIu64 " of %" PRIu64 " pixels differ (%.3g%%), by up to %u of 255, in %.0f x %.0f "
        "at %.0f,%.0f",
        result->different, result->pixels, 100 * (double)result->different / (double)result->pixels,
        result->largest, box.x1 - box.x0, box.y1 - box.y0, box.x0, box.y0);
  else if (result->largest)
    app_fail(detail, "off by up to %u of 255", result->largest);
  else
    app_fail(detail, "identical");
  if (result->same_size && result->forgiven)
    app_fail(detail, "%s; %" PRIu64 " pixels forgiven as anti-aliasing", detail->text,
             result->forgiven);
}

static outcome compare(case_state *self) {
  const diff_options *options = self->options;
  skr_comparison result = SKR_COMPARISON_INIT;
  skr_image **difference =
      options->difference.path || options->html.path ? &self->images[DIFFERENCE] : NULL;
  if (!check(self, ACTUAL,
             skr_compare(self->context, skr_image_pixels(self->images[EXPECTED]),
                         skr_image_pixels(self->images[ACTUAL]), &options->compare, &result,
                         difference)))
    return OUTCOME_ERROR;
  describe(self, &result);
  if (options->difference.path &&
      !save(self, DIFFERENCE, SKR_COMPRESSION_DEFAULT, &options->difference))
    return OUTCOME_ERROR;
  return result.alike ? OUTCOME_ALIKE : OUTCOME_DIFFERENT;
}

static bool check_drawing_options(case_state *self) {
  const char *option = self->options->drawing_option;
  return !option || self->documents[EXPECTED] || self->documents[ACTUAL] ||
         app_fail(&self->detail, "--%s applies only to SVG, and both pictures are raster images",
                  option);
}

// With --update, a golden picture that cannot be decoded counts as missing.
static outcome compare_case(case_state *self) {
  const diff_options *options = self->options;
  const char *golden = self->test->paths[EXPECTED];
  const bool missing = options->suite && !skr_os_can_read(golden) && errno == ENOENT;
  const app_output *output = &self->test->golden;
  // A document that shows its own golden picture would always be alike.
  if (output->needed_by == output->source && !app_output_check(output, &self->detail))
    return OUTCOME_ERROR;
  const bool has_expected = !missing && load(self, EXPECTED);
  if ((!has_expected && !missing && !options->update) || !load(self, ACTUAL) ||
      !check_drawing_options(self) || (has_expected && !draw(self, EXPECTED)) ||
      !draw(self, ACTUAL))
    return OUTCOME_ERROR;
  if (has_expected)
    return compare(self);
  if (missing)
    app_fail(&self->detail, options->update ? "%s is new" : "there is no %s; --update writes it",
             golden);
  return OUTCOME_MISSING;
}

static outcome compare_and_update(case_state *self) {
  const outcome found = compare_case(self);
  if (found == OUTCOME_ALIKE || found == OUTCOME_ERROR)
    return found;
  if (!keep_for_report(self))
    return OUTCOME_ERROR;
  if (!self->options->update)
    return found;
  // Goldens are kept in version control, where their size matters most.
  return save(self, ACTUAL, SKR_COMPRESSION_BEST, &self->test->golden) ? OUTCOME_UPDATED
                                                                       : OUTCOME_ERROR;
}

void run_case(const diff_options *options, app_worker *worker, test_case *test) {
  const double start = skr_now_ms();
  case_state self = {
      .options = options, .worker = worker, .context = worker->session.context, .test = test};
  test->outcome = compare_and_update(&self);
  test->detail = strdup(self.detail.text);
  test->seconds = (skr_now_ms() - start) / 1e3;
  skr_document_destroy(self.documents[EXPECTED]);
  skr_document_destroy(self.documents[ACTUAL]);
  for (role kind = 0; kind < ROLE_COUNT; kind++)
    skr_image_release(self.images[kind]);
}
