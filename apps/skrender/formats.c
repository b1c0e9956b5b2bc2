// The formats that hold several pictures, and so are the command's own: PDF and icons.
#include "skrender/command.h"

#include "common/settings_parsers.h"

#include <skrender/pdf.h>

#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { LONGEST_ICON_SIDE = 256 };

// ---- Options

// rsvg-convert's "pdf1.6" and "pdf1.7" ask for no newer version than that, which 1.5 is not.
static bool find_container(command *self, const char *name) {
  static const char *const pdfs[] = {"pdf", "pdf1.4", "pdf1.5", "pdf1.6", "pdf1.7"};
  for (size_t i = 0; i < APP_COUNT_OF(pdfs); i++)
    if (strcasecmp(name, pdfs[i]) == 0)
      self->container = CONTAINER_PDF;
  if (strcasecmp(name, "ico") == 0)
    self->container = CONTAINER_ICON;
  if (find_frame_format(&self->frames, name))
    self->container = CONTAINER_FRAMES;
  self->pdf_1_4 = strcasecmp(name, "pdf1.4") == 0;
  return self->container != CONTAINER_NONE;
}

APP_PARSER(parse_format) {
  command *self = target;
  self->settings.codec_given = true;
  return find_container(self, text) || app_parse_format(option, text, &self->settings, error);
}

void follow_extension(command *self, const char *path) {
  const char *dot = strrchr(path, '.');
  if (dot && !self->settings.codec_given)
    self->settings.codec_given = find_container(self, dot + 1);
}

// reproducible-builds.org asks that a malformed value be an error.
static bool read_creation_time(command *self, app_error *error) {
  const char *text =
      getenv("SOURCE_DATE_EPOCH"); // NOLINT(concurrency-mt-unsafe): no thread runs yet
  self->creation_time = -1;
  if (!text || !*text)
    return true;
  if (text[strspn(text, "0123456789")])
    return app_fail(error, "SOURCE_DATE_EPOCH is \"%s\", and not a number of seconds", text);
  self->creation_time = strtoll(text, NULL, 10);
  return true;
}

static bool check_pdf(command *self, app_error *error) {
  if (self->variants.size_count || self->variants.scale_count)
    return app_fail(error, "--sizes and --scales are for pixels, and a PDF holds vectors");
  if (self->stats || self->repeat > 1 || self->settings.output.debug)
    return app_fail(error, "--stats, --repeat and --debug-view are about frames, not about a PDF");
  self->settings.document.for_pdf = true;
  return read_creation_time(self, error);
}

// An icon's pictures are square, unless both sides are given.
static bool check_icon(command *self, app_error *error) {
  const skr_output_options *output = &self->settings.output;
  variants *all = &self->variants;
  if (all->scale_count || self->settings.zoom + self->settings.zoom_x + self->settings.zoom_y > 0)
    return app_fail(error, "an icon takes --sizes, and neither --scales nor a zoom");
  if (output->width || output->height)
    all->sizes[all->size_count++] =
        (struct variant_size){output->width ? output->width : output->height,
                              output->height ? output->height : output->width};
  if (!all->size_count)
    (void)parse_sizes(NULL, "16,32,48", all, error);
  for (size_t i = 0; i < all->size_count; i++)
    if (all->sizes[i].width > LONGEST_ICON_SIDE || all->sizes[i].height > LONGEST_ICON_SIDE)
      return app_fail(error, "an icon holds at most %d pixels on a side", LONGEST_ICON_SIDE);
  return true;
}

bool check_format(command *self, app_error *error) {
  const app_settings *settings = &self->settings;
  const skr_output_options *output = &settings->output;
  if (self->variants.size_count &&
      (output->width || output->height || settings->zoom + settings->zoom_x + settings->zoom_y > 0))
    return app_fail(error, "--sizes contradicts a width, a height or a zoom");
  if (!check_frames(self, error))
    return false;
  const bool has_frames = self->container == CONTAINER_FRAMES;
  if (output->colors && !has_frames && (self->container || output->codec != SKR_CODEC_PNG))
    return app_fail(error, "--colors is for PNG files and GIFs");
  if (self->container && !has_frames)
    return self->container == CONTAINER_PDF ? check_pdf(self, error) : check_icon(self, error);
  if (self->output && strcmp(self->output, "-") == 0 && variant_count(&self->variants) > 1)
    return app_fail(error, "several sizes need several files; give their name with -o FILE");
  return true;
}

bool name_outputs(const command *self, const char *path, const char *source, output_set *set) {
  if (self->frames.numbered.text)
    return name_numbered_outputs(&self->frames.numbered, source, set);
  const bool holds_all_sizes = self->container && self->container != CONTAINER_FRAMES;
  return output_set_make(set, holds_all_sizes ? &(variants){0} : &self->variants, path, source);
}

const char *output_extension(const command *self) {
  static const char *const of_codecs[] = {
      [SKR_CODEC_PNG] = ".png", [SKR_CODEC_JPEG] = ".jpg", [SKR_CODEC_WEBP] = ".webp"};
  if (self->container == CONTAINER_FRAMES)
    return frame_extension(&self->frames);
  if (self->container)
    return self->container == CONTAINER_PDF ? ".pdf" : ".ico";
  return of_codecs[self->settings.output.codec];
}

// ---- Writing

skr_status save_icon(const command *self, skr_context *context, const skr_document *document,
                     const char *path) {
  const size_t count = self->variants.size_count;
  skr_image *images[MAX_SIZES] = {0};
  skr_pixels pictures[MAX_SIZES];
  skr_file *file = NULL;
  skr_status status = skr_file_create(context, path, &file);
  for (size_t i = 0; i < count && status == SKR_OK; i++) {
    const skr_output_options options = variant_options(&self->variants, &self->settings, i);
    status = skr_output_image(context, document, &options, &images[i]);
    if (status == SKR_OK)
      pictures[i] = *skr_image_pixels(images[i]);
  }
  if (status == SKR_OK)
    status = skr_encode_icon(context, pictures, count, self->settings.output.compression,
                             skr_file_write, file);
  if (status == SKR_OK)
    status = skr_file_commit(file);
  skr_file_destroy(file);
  for (size_t i = 0; i < count; i++)
    skr_image_release(images[i]);
  return status;
}

// A batch has one input for each PDF, and it is loaded already.
static bool add_pages(const command *self, app_worker *worker, const skr_document *first,
                      skr_pdf *pdf, app_error *error) {
  const app_settings *settings = &self->settings;
  const int count = self->task == TASK_BATCH ? 1 : self->input_count;
  bool done = true;
  for (int i = 0; i < count && done; i++) {
    skr_document *later = NULL;
    done = (i == 0 || load_input(self, worker, self->inputs[i], &later, error)) &&
           (skr_pdf_add_document(pdf, i ? later : first, &settings->output, &settings->exact) ==
                SKR_OK ||
            app_session_fail(&worker->session, worker->subject, error));
    skr_document_destroy(later);
  }
  return done;
}

bool save_pdf(const command *self, app_worker *worker, const skr_document *first, const char *path,
              app_error *error) {
  skr_context *context = worker->session.context;
  const skr_pdf_options options = {.resolution = self->settings.resolution,
                                   .creation_time = self->creation_time,
                                   .version_1_4 = self->pdf_1_4};
  skr_file *file = NULL;
  skr_pdf *pdf = NULL;
  bool done = (skr_file_create(context, path, &file) == SKR_OK &&
               skr_pdf_create(context, &options, skr_file_write, file, &pdf) == SKR_OK) ||
              app_session_fail(&worker->session, worker->subject, error);
  done = done && add_pages(self, worker, first, pdf, error) &&
         ((skr_pdf_finish(pdf) == SKR_OK && skr_file_commit(file) == SKR_OK) ||
          app_session_fail(&worker->session, worker->subject, error));
  skr_pdf_destroy(pdf);
  skr_file_destroy(file);
  return done;
}
