// The options for animations, and what they make of the output's name and format.
#include "skrender/command.h"

#include "common/animation.h"
#include "os/file.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MAX_DIGITS = 20 };

void add_frame_options(app_table *table, frame_options *frames) {
  *frames = (frame_options){.animation = SKR_ANIMATION_OPTIONS_INIT};
  app_table_add_animation(table, &frames->animation);
}

// ---- Formats and names

static const char *const extensions[] = {[SKR_ANIMATION_APNG] = ".apng",
                                         [SKR_ANIMATION_GIF] = ".gif",
                                         [SKR_ANIMATION_WEBP] = ".webp",
                                         [SKR_ANIMATION_RGBA] = ".rgba"};

// WebP is a still unless an option asks for frames.
bool find_frame_format(frame_options *frames, const char *name) {
  for (size_t i = 0; i < APP_COUNT_OF(extensions); i++) {
    if (i != SKR_ANIMATION_WEBP && strcasecmp(name, extensions[i] + 1) == 0) {
      frames->animation.format = (skr_animation_format)i;
      return true;
    }
  }
  return false;
}

const char *frame_extension(const frame_options *frames) {
  return extensions[frames->animation.format];
}

// The number is "%d" or "%04d". Any other percent sign is part of the name.
static bool find_number(const char *path, numbered_name *name, app_error *error) {
  for (const char *at = path; (at = strchr(at, '%')); at++) {
    const char *letter = at + 1 + strspn(at + 1, "0123456789");
    if (*letter != 'd')
      continue;
    const long digits = strtol(at + 1, NULL, 10);
    if (name->text || (size_t)(at - path) < skr_os_folder_length(path) || digits > MAX_DIGITS)
      return app_fail(error, "%s must have one number of up to %d digits, in its last part", path,
                      MAX_DIGITS);
    *name = (numbered_name){.text = path,
                            .start = (size_t)(at - path),
                            .end = (size_t)(letter + 1 - path),
                            .digits = (int)digits};
  }
  return true;
}

static bool check_numbered(command *self, app_error *error) {
  if (self->container)
    return app_fail(error, "numbered files are PNG, JPEG or WebP");
  if (self->variants.size_count || self->variants.scale_count)
    return app_fail(error, "numbered files take neither --sizes nor --scales");
  return self->frames.animation.plays < 0 || app_fail(error, "--loop is not for numbered files");
}

static bool choose_animated_format(command *self, app_error *error) {
  const skr_codec codec = self->settings.output.codec;
  if (self->container)
    return self->container == CONTAINER_FRAMES ||
           app_fail(error, "a PDF or an icon cannot be animated; --time chooses its moment");
  if (codec == SKR_CODEC_JPEG)
    return app_fail(error,
                    "a JPEG holds one frame; for a file for each, put a number such as %%04d "
                    "in the output's name");
  self->frames.animation.format = codec == SKR_CODEC_WEBP ? SKR_ANIMATION_WEBP : SKR_ANIMATION_APNG;
  return true;
}

bool check_frames(command *self, app_error *error) {
  skr_animation_options *animation = &self->frames.animation;
  const bool is_asked_for = animation->fps > 0 || animation->duration > 0 || animation->plays >= 0;
  if (!is_asked_for && self->container != CONTAINER_FRAMES)
    return true;
  if (is_asked_for && self->output && !find_number(self->output, &self->frames.numbered, error))
    return false;
  const bool numbered = self->frames.numbered.text;
  if (!(numbered ? check_numbered : choose_animated_format)(self, error))
    return false;
  if (self->repeat > 1)
    return app_fail(error, "--repeat is for still pictures");
  const bool has_palette = numbered ? self->settings.output.codec == SKR_CODEC_PNG
                                    : animation->format == SKR_ANIMATION_GIF;
  if (self->settings.output.colors && !has_palette)
    return app_fail(error, "--colors is for GIF and still PNG files");
  self->container = CONTAINER_FRAMES;
  if (numbered) // their timing is as free as that of bare pixels
    animation->format = SKR_ANIMATION_RGBA;
  double *time = &self->settings.document.time;
  animation->still = !is_asked_for && (*time >= 0 || animation->format == SKR_ANIMATION_RGBA);
  animation->start = *time;
  if (!animation->still && *time < 0) // the document is then loaded at its first frame
    *time = 0;
  return true;
}
