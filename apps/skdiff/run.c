// Runs one case: gets its two pictures, compares them, and keeps or writes what was asked for.
#include "skdiff/skdiff.h"

#include "os/clock.h"
#include "os/file.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct trial {
  const request *asked;
  app_worker *worker;
  skr_context *context;
  test_case *test;
  skr_document *documents[2];
  skr_image *images[ROLE_COUNT];
  app_error detail;
} trial;

static bool check(trial *self, role kind, skr_status status) {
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

// Leaves an image or a document. A file that is not named as an SVG is told by its first bytes.
static bool load(trial *self, role kind) {
  const app_settings *settings = &self->asked->settings;
  app_session *session = &self->worker->session;
  const char *path = self->test->paths[kind];
  self->worker->subject = app_input_name(path);
  app_bytes file = {0};
  bool loaded = app_is_svg_name(path) ||
                app_read_file(path, settings->limits[SKR_LIMIT_INPUT_BYTES], &file, &self->detail);
  if (loaded && (is_raster(&file) || (self->asked->suite && kind == EXPECTED)))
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

static bool draw(trial *self, role kind) {
  skr_output_options options = self->asked->settings.output;
  const skr_image *other = self->images[kind == EXPECTED ? ACTUAL : EXPECTED];
  if (self->asked->match_size && other) {
    options.width = skr_image_pixels(other)->width;
    options.height = skr_image_pixels(other)->height;
    options.zoom_x = options.zoom_y = 0;
  }
  return self->images[kind] || check(self, kind,
                                     skr_output_image(self->context, self->documents[kind],
                                                      &options, &self->images[kind]));
}

// ---- Writing them

static skr_status append(void *bytes, const void *more, size_t size) {
  return app_bytes_append(bytes, more, size) ? SKR_OK : SKR_ERROR_MEMORY;
}

static bool encode(trial *self, role kind, skr_codec codec, skr_compression compression,
                   app_bytes *file) {
  skr_encode_options options = SKR_ENCODE_OPTIONS_INIT;
  options.codec = codec;
  options.compression = compression;
  return check(
      self, ACTUAL,
      skr_encode(self->context, skr_image_pixels(self->images[kind]), &options, append, file));
}

static bool save(trial *self, role kind, skr_compression compression, const app_output *output) {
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

static bool keep_for_report(trial *self) {
  for (role kind = 0; self->asked->html.path && kind < ROLE_COUNT; kind++)
    if (self->images[kind] &&
        !encode(self, kind, SKR_CODEC_PNG, SKR_COMPRESSION_DEFAULT, &self->test->pngs[kind]))
      return false;
  return true;
}

// ---- Comparing

static void describe(trial *self, const skr_comparison *result) {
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

static outcome compare(trial *self) {
  const request *asked = self->asked;
  skr_comparison result = SKR_COMPARISON_INIT;
  skr_image **difference =
      asked->difference.path || asked->html.path ? &self->images[DIFFERENCE] : NULL;
  if (!check(self, ACTUAL,
             skr_compare(self->context, skr_image_pixels(self->images[EXPECTED]),
                         skr_image_pixels(self->images[ACTUAL]), &asked->compare, &result,
                         difference)))
    return OUTCOME_ERROR;
  describe(self, &result);
  if (asked->difference.path &&
      !save(self, DIFFERENCE, SKR_COMPRESSION_DEFAULT, &asked->difference))
    return OUTCOME_ERROR;
  return result.alike ? OUTCOME_ALIKE : OUTCOME_DIFFERENT;
}

static bool check_drawing_options(trial *self) {
  const char *option = self->asked->drawing_option;
  return !option || self->documents[EXPECTED] || self->documents[ACTUAL] ||
         app_fail(&self->detail, "--%s applies only to SVG, and both pictures are raster images",
                  option);
}

// A golden picture that is broken is as good as missing, when it is about to be replaced.
static outcome examine(trial *self) {
  const request *asked = self->asked;
  const char *golden = self->test->paths[EXPECTED];
  const bool missing = asked->suite && !skr_os_can_read(golden) && errno == ENOENT;
  const app_output *output = &self->test->golden;
  // A document that shows its own golden picture would always be alike.
  if (output->needed_by == output->source && !app_output_check(output, &self->detail))
    return OUTCOME_ERROR;
  const bool expecting = !missing && load(self, EXPECTED);
  if ((!expecting && !missing && !asked->update) || !load(self, ACTUAL) ||
      !check_drawing_options(self) || (expecting && !draw(self, EXPECTED)) || !draw(self, ACTUAL))
    return OUTCOME_ERROR;
  if (expecting)
    return compare(self);
  if (missing)
    app_fail(&self->detail, asked->update ? "%s is new" : "there is no %s; --update writes it",
             golden);
  return OUTCOME_MISSING;
}

static outcome settle(trial *self) {
  const outcome found = examine(self);
  if (found == OUTCOME_ALIKE || found == OUTCOME_ERROR)
    return found;
  if (!keep_for_report(self))
    return OUTCOME_ERROR;
  if (!self->asked->update)
    return found;
  // Goldens are kept in version control, where their size matters most.
  return save(self, ACTUAL, SKR_COMPRESSION_BEST, &self->test->golden) ? OUTCOME_UPDATED
                                                                       : OUTCOME_ERROR;
}

void run_case(const request *asked, app_worker *worker, test_case *test) {
  const double start = skr_now_ms();
  trial self = {asked, worker, worker->session.context, .test = test};
  test->outcome = settle(&self);
  test->detail = strdup(self.detail.text);
  test->seconds = (skr_now_ms() - start) / 1e3;
  skr_document_destroy(self.documents[EXPECTED]);
  skr_document_destroy(self.documents[ACTUAL]);
  for (role kind = 0; kind < ROLE_COUNT; kind++)
    skr_image_release(self.images[kind]);
}
