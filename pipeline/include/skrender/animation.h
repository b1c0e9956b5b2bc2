// Animation: a document at any moment of its SMIL and CSS animations, and as an animated file.
//
//   skr_animation_options options = SKR_ANIMATION_OPTIONS_INIT;
//   options.format = SKR_ANIMATION_GIF;
//   skr_animation_encode(context, document, NULL, &options, skr_file_write, file);
//
// or, to draw the frames yourself:
//
//   const skr_timing_info *timing = skr_document_timing(document);
//   for (double time = 0; time < timing->duration; time += 1.0 / 60) {
//     skr_document_set_time(context, document, time);
//     skr_document_draw(context, document, NULL, &pixels);
//   }
//
// Times are in seconds from the document's start, and are rounded to nanoseconds. A moment does not
// depend on those before it, so they may come in any order. For a single one, set `time` in
// skr_document_options instead. A document's size is always the one that it has at rest.
#ifndef SKRENDER_ANIMATION_H
#define SKRENDER_ANIMATION_H

#include <skrender/document.h>
#include <skrender/encode.h>

struct skr_output_options; // see skrender/output.h

// ---- Moments

// When a document moves. The library owns this struct.
typedef struct skr_timing_info {
  // How long it takes to show everything once: up to `end`, and from there to the end of a loop. It
  // is 0 if nothing moves.
  double duration;
  double end;        // of the last animation that ends
  double loop;       // the time after which all endless animations repeat; 0 if there are none
  double loop_start; // a multiple of `loop`, from which on all of those are running
  // False if they do not come round together within 60 seconds. `loop` is then the longest one's.
  bool seamless;
} skr_timing_info;

// It lasts until the document next changes. This works with `picture_only` too.
SKR_API const skr_timing_info *skr_document_timing(const skr_document *document);

// Moves the document to a moment, which is 0 or later, or to SKR_TIME_AT_REST. Its picture is then
// that moment's, and pictures that were retained earlier stay as they are. After a failure the
// document is where it was. The document must not have been loaded with `picture_only`.
SKR_API skr_status skr_document_set_time(skr_context *context, skr_document *document,
                                         double seconds);

// ---- Encoding frames

typedef enum skr_animation_format {
  SKR_ANIMATION_APNG,
  SKR_ANIMATION_GIF, // an alpha under 128 becomes transparent, and any other opaque
  SKR_ANIMATION_WEBP,
  SKR_ANIMATION_RGBA, // bare pixels with straight alpha, frame after frame
} skr_animation_format;

// "image/gif", say. Returns NULL for the first number past the last format.
SKR_API const char *skr_animation_media_type(skr_animation_format format);

typedef struct skr_frame_encoder skr_frame_encoder;

typedef struct skr_frame_encoder_options {
  skr_animation_format format;
  uint32_t plays; // up to 65,535; 0 is for ever
  // As in skr_encode_options. The quality is for WebP, and the colours are for GIF.
  skr_compression compression;
  uint32_t quality, colors;
  double dpi;
} skr_frame_encoder_options;

#define SKR_FRAME_ENCODER_OPTIONS_INIT                                                             \
  { SKR_ANIMATION_APNG, 0, SKR_COMPRESSION_DEFAULT, 0, 0, 96 }

#define SKR_LONGEST_FRAME_SECONDS 600

// The encoder keeps `write` and `user`. It merges equal frames, stores only the box that a frame
// changes, and compresses on the context's threads while you draw the next frame.
//
// Its memory does not grow with the number of frames, with one exception. APNG and WebP have a
// count in their header, so their compressed bytes are held until the end, unless `write` is
// skr_file_write() and the file is a regular one.
SKR_API skr_status skr_frame_encoder_create(skr_context *context, uint32_t width, uint32_t height,
                                            const skr_frame_encoder_options *options,
                                            skr_write_callback write, void *user,
                                            skr_frame_encoder **encoder);
SKR_API void skr_frame_encoder_destroy(skr_frame_encoder *encoder);

// Adds a frame in SKR_FORMAT_RGBA that shows for `seconds`. Delays are rounded so that their sum
// stays exact, but a frame of a GIF takes at least 0.02 s. `changes` may be NULL. Otherwise you
// promise that the frame is like the last one outside those boxes, which saves comparing them.
// After a call has failed, every later one returns the same status.
SKR_API skr_status skr_frame_encoder_add(skr_frame_encoder *encoder, const skr_pixels *pixels,
                                         double seconds, const skr_rect *changes,
                                         size_t change_count);

// Writes the rest of the file.
SKR_API skr_status skr_frame_encoder_finish(skr_frame_encoder *encoder);

// ---- A document's frames
//
// These draw with the options of skrender/output.h, and leave the document at its last frame. Both
// kinds of options may be NULL. Where the size follows the drawing, as with `trim`, it is the size
// that holds all frames. The progress callback is told the share of all frames.

typedef struct skr_animation_options {
  skr_animation_format format;
  double fps; // 0 means 30, or 25 for a GIF; a GIF gets at most 50
  // Negative is automatic: 0, or `loop_start` if the duration is automatic and no animation ends.
  double start;
  // 0 is automatic: a whole number of loops, or up to the end and one frame of what stays.
  double duration;
  int32_t plays;       // 0 is for ever. Negative is for ever if the document loops, and else once.
  uint32_t max_frames; // more is SKR_ERROR_LIMIT
  bool still;          // only one frame, of the moment at which the document stands
} skr_animation_options;

#define SKR_ANIMATION_OPTIONS_INIT                                                                 \
  { SKR_ANIMATION_APNG, 0, -1, 0, -1, 10000, false }

// Fills in all that is automatic, and counts the frames. Frame N is the moment start + N / fps, and
// the last one lasts until the duration is over. A document that does not move becomes a still.
SKR_API skr_status skr_animation_plan(skr_context *context, const skr_document *document,
                                      skr_animation_options *options, uint32_t *frame_count);

// Draws the frames into one file of `animation->format`.
SKR_API skr_status skr_animation_encode(skr_context *context, skr_document *document,
                                        const struct skr_output_options *output,
                                        const skr_animation_options *animation,
                                        skr_write_callback write, void *user);

// Receives the whole file of one frame. Any status but SKR_OK ends the work with that status.
typedef skr_status (*skr_frame_file_callback)(void *user, uint32_t index, const void *bytes,
                                              size_t size);

// Draws each frame into a file of `output->codec`, and hands those over in order. Each has the
// bytes that skr_output_encode() gives at its moment. The callback must not use the document.
SKR_API skr_status skr_animation_encode_each(skr_context *context, skr_document *document,
                                             const struct skr_output_options *output,
                                             const skr_animation_options *animation,
                                             skr_frame_file_callback callback, void *user);

#endif
