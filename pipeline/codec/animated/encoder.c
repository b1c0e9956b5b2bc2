// The encoder of frames in skrender/animation.h.
//
// A frame waits here until one arrives that differs from it. Only then is its delay known, and
// whether a GIF has to clear it away. What is stored of it is the box in which it differs from what
// a player shows before it.
#include "codec/animated/changes.h"
#include "codec/animated/format.h"

#include "base/bitmap.h"

#include <string.h>

// Holes break up runs of one colour, so they pay only if no more than this share of a box changes.
#define MAX_SHARE_FOR_HOLES 0.3

enum { LOSSY_GRAIN = 16 }; // holes in a lossy WebP are whole macroblocks, or their edges would ring

struct skr_frame_encoder {
  skr_env *env;
  const skr_animation_writer *writer; // NULL for bare pixels
  skr_encode_options options;
  skr_animation_file file;
  skr_frame_queue *queue;
  skr_status status;
  bool finished;

  uint32_t *shown;    // what a player shows before the waiting frame
  uint32_t *waiting;  // that frame
  uint32_t *incoming; // the same, but for the changes that are being looked at
  skr_pixel_box box;  // of the waiting frame
  double start, end;  // of the waiting frame, in seconds; `end` is 0 before the first
};

static const skr_animation_writer *const writers[] = {
    [SKR_ANIMATION_APNG] = &skr_apng_writer,
    [SKR_ANIMATION_GIF] = &skr_gif_writer,
    [SKR_ANIMATION_WEBP] = &skr_animated_webp_writer,
    [SKR_ANIMATION_RGBA] = NULL,
};

const char *skr_animation_media_type(skr_animation_format format) {
  if ((unsigned)format >= SKR_COUNT_OF(writers))
    return NULL;
  return writers[format] ? writers[format]->media_type : "application/octet-stream";
}

// ---- Beginning and end

static skr_status check_request(skr_env *env, uint32_t width, uint32_t height,
                                const skr_frame_encoder_options *options) {
  if (!skr_animation_media_type(options->format) ||
      (unsigned)options->compression > SKR_COMPRESSION_BEST)
    return skr_fail(env, SKR_ERROR_ARGUMENT, "there is no such format or compression");
  if (options->quality > 100 || options->plays > UINT16_MAX)
    return skr_fail(env, SKR_ERROR_ARGUMENT, "the quality is over 100, or the plays over 65535");
  if (options->colors &&
      (options->format != SKR_ANIMATION_GIF || options->colors < 2 || options->colors > 256))
    return skr_fail(env, SKR_ERROR_ARGUMENT,
                    "of the animated formats only GIF takes a number of colours, from 2 to 256");
  if (!width || !height)
    return skr_fail(env, SKR_ERROR_ARGUMENT, "a picture of %u x %u has no pixels", width, height);
  const skr_animation_writer *writer = writers[options->format];
  if (writer && SKR_MAX(width, height) > writer->longest_side)
    return skr_fail(env, SKR_ERROR_LIMIT,
                    "a picture of %u x %u is too large for %s, which holds %u pixels on a side",
                    width, height, writer->name, writer->longest_side);
  return skr_check_size(env, width, height);
}

static skr_status allocate_frames(skr_frame_encoder *self) {
  const size_t count = (size_t)self->file.width * self->file.height;
  uint32_t **frames[] = {&self->shown, &self->waiting, &self->incoming};
  for (size_t i = 0; i < SKR_COUNT_OF(frames); i++)
    if (!(*frames[i] = skr_alloc_zeroed(self->env, count, sizeof(uint32_t))))
      return skr_memory_failure(self->env);
  return skr_frame_queue_create(self->env, (uint64_t)count * self->writer->bytes_per_pixel,
                                self->writer->compress, self->writer->write_frame, &self->file,
                                &self->queue);
}

skr_status skr_frame_encoder_create(skr_context *context, uint32_t width, uint32_t height,
                                    const skr_frame_encoder_options *given,
                                    skr_write_callback write, void *user,
                                    skr_frame_encoder **encoder) {
  skr_env *env = skr_env_of(context);
  const skr_frame_encoder_options options =
      given ? *given : (skr_frame_encoder_options)SKR_FRAME_ENCODER_OPTIONS_INIT;
  *encoder = NULL;
  SKR_TRY(check_request(env, width, height, &options));
  if (!write)
    return skr_fail(env, SKR_ERROR_ARGUMENT, "no write callback was given");
  skr_frame_encoder *self = skr_alloc(env, 1, sizeof *self);
  if (!self)
    return skr_memory_failure(env);
  *self = (skr_frame_encoder){.env = env,
                              .writer = writers[options.format],
                              .options = {.compression = options.compression,
                                          .quality = options.quality,
                                          .dpi = options.dpi,
                                          .colors = options.colors},
                              .file = {.width = width, .height = height, .plays = options.plays}};
  skr_sink_begin(&self->file.sink, env, write, user, self->writer && self->writer->rewrites_header);
  const skr_status status = self->writer ? allocate_frames(self) : SKR_OK;
  if (status == SKR_OK)
    *encoder = self;
  else
    skr_frame_encoder_destroy(self);
  return status;
}

void skr_frame_encoder_destroy(skr_frame_encoder *encoder) {
  if (!encoder)
    return;
  skr_frame_queue_destroy(encoder->queue);
  skr_free(encoder->file.sink.held.items);
  skr_free(encoder->shown);
  skr_free(encoder->waiting);
  skr_free(encoder->incoming);
  skr_free(encoder);
}

// ---- Frames

static void cut_out(const skr_frame_encoder *self, skr_pixel_box box, skr_frame_job *job) {
  const uint32_t width = self->file.width;
  const bool is_lossy = self->writer == &skr_animated_webp_writer && self->options.quality != 100;
  if (self->start > 0) {
    const double share = skr_cut_with_holes(self->shown, self->waiting, width, box,
                                            is_lossy ? LOSSY_GRAIN : 1, job->pixels.data);
    job->has_holes = share <= MAX_SHARE_FOR_HOLES || self->writer->is_gif;
  }
  for (uint32_t y = box.y0; y < box.y1 && !job->has_holes; y++)
    memcpy((uint8_t *)job->pixels.data + (y - box.y0) * job->pixels.stride,
           self->waiting + (size_t)y * width + box.x0, job->pixels.stride);
}

// Hands the waiting frame to the queue. If the next frame has to erase pixels in a GIF, this one's
// box grows to cover them, and is cleared afterwards.
static skr_status store_waiting(skr_frame_encoder *self, skr_pixel_box erased) {
  skr_pixel_box box = skr_join_boxes(self->box, erased);
  if (!skr_box_has_pixels(box)) // no format can do without a pixel
    box = (skr_pixel_box){0, 0, 1, 1};
  box.x0 -= box.x0 % self->writer->alignment;
  box.y0 -= box.y0 % self->writer->alignment;
  skr_frame_job *job = NULL;
  SKR_TRY(skr_frame_queue_reserve(self->queue, box.x1 - box.x0, box.y1 - box.y0, &job));
  job->options = self->options;
  job->x = box.x0;
  job->y = box.y0;
  job->is_cleared = skr_box_has_pixels(erased);
  job->end = self->end;
  cut_out(self, box, job);
  skr_copy_box(job->is_cleared ? NULL : self->waiting, self->shown, self->file.width, box);
  self->box = job->is_cleared ? box : SKR_NO_PIXELS; // where `shown` is not the stored frame
  skr_frame_queue_submit(self->queue);
  return SKR_OK;
}

static skr_pixel_box pixels_under(const skr_animation_file *file, skr_rect rect) {
  rect = skr_rect_intersect(skr_rect_round_out(rect), (skr_rect){0, 0, file->width, file->height});
  return skr_rect_empty(rect) ? SKR_NO_PIXELS
                              : (skr_pixel_box){(uint32_t)rect.x0, (uint32_t)rect.y0,
                                                (uint32_t)rect.x1, (uint32_t)rect.y1};
}

static skr_status add_frame(skr_frame_encoder *self, const skr_pixels *pixels, double seconds,
                            const skr_rect *changes, size_t count) {
  const uint32_t width = self->file.width;
  const skr_rect all = {0, 0, width, self->file.height};
  const bool is_first = self->end == 0, is_gif = self->writer->is_gif;
  if (is_first || !changes) {
    changes = &all;
    count = 1;
  }
  skr_pixel_box changed = SKR_NO_PIXELS, erased = SKR_NO_PIXELS;
  for (size_t i = 0; i < count; i++) {
    skr_pixel_box box = pixels_under(&self->file, changes[i]);
    skr_import_box(pixels, box, is_gif, self->incoming);
    box = is_first ? box : skr_find_changes(self->waiting, self->incoming, width, box);
    changed = skr_join_boxes(changed, box);
    if (is_gif)
      erased = skr_join_boxes(erased, skr_find_erasures(self->waiting, self->incoming, width, box));
  }
  if (is_first) {
    self->box = changed;
  } else if (skr_box_has_pixels(changed) ||
             self->end + seconds - self->start > SKR_LONGEST_FRAME_SECONDS) {
    SKR_TRY(store_waiting(self, erased));
    self->start = self->end;
    self->box =
        skr_find_changes(self->shown, self->incoming, width, skr_join_boxes(self->box, changed));
  }
  skr_copy_box(self->incoming, self->waiting, width, changed);
  self->end += seconds;
  return SKR_OK;
}

static skr_status write_bare(skr_frame_encoder *self, const skr_pixels *pixels) {
  const size_t row = (size_t)pixels->width * 4;
  if (pixels->stride == row)
    return skr_sink_write(&self->file.sink, pixels->data, row * pixels->height);
  for (size_t y = 0; y < pixels->height; y++)
    SKR_TRY(skr_sink_write(&self->file.sink, (uint8_t *)pixels->data + y * pixels->stride, row));
  return SKR_OK;
}

static skr_status check_and_add(skr_frame_encoder *self, const skr_pixels *pixels, double seconds,
                                const skr_rect *changes, size_t count) {
  skr_env *env = self->env;
  SKR_TRY(skr_check_pixels(env, pixels));
  if (self->finished)
    return skr_fail(env, SKR_ERROR_ARGUMENT, "the animation is finished already");
  if (pixels->format != SKR_FORMAT_RGBA || pixels->width != self->file.width ||
      pixels->height != self->file.height)
    return skr_fail(env, SKR_ERROR_ARGUMENT, "a frame must be %u x %u pixels in SKR_FORMAT_RGBA",
                    self->file.width, self->file.height);
  if (!(seconds > 0 && seconds <= SKR_LONGEST_FRAME_SECONDS))
    return skr_fail(env, SKR_ERROR_ARGUMENT, "a frame must last over 0 and up to %d seconds",
                    SKR_LONGEST_FRAME_SECONDS);
  SKR_TRY(skr_check_clock(env));
  return self->writer ? add_frame(self, pixels, seconds, changes, count) : write_bare(self, pixels);
}

skr_status skr_frame_encoder_add(skr_frame_encoder *encoder, const skr_pixels *pixels,
                                 double seconds, const skr_rect *changes, size_t change_count) {
  if (encoder->status == SKR_OK)
    encoder->status = check_and_add(encoder, pixels, seconds, changes, change_count);
  return encoder->status;
}

static skr_status finish(skr_frame_encoder *self) {
  if (self->end == 0)
    return skr_fail(self->env, SKR_ERROR_ARGUMENT, "an animation needs at least one frame");
  SKR_TRY(store_waiting(self, SKR_NO_PIXELS));
  SKR_TRY(skr_frame_queue_flush(self->queue));
  return self->writer->finish(&self->file);
}

skr_status skr_frame_encoder_finish(skr_frame_encoder *encoder) {
  if (encoder->status == SKR_OK && !encoder->finished && encoder->writer)
    encoder->status = finish(encoder);
  encoder->finished = true;
  return encoder->status;
}
