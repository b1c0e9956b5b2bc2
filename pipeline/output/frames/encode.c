// Encodes a document's frames: into one animated file, or each into a file of its own.
#include "output/frames/player.h"

#include "codec/animated/queue.h"
#include "codec/encoder.h"
#include "runtime/surface.h"

#include <string.h>

// ---- One file

static skr_status add_frames(skr_player *player, skr_frame_encoder *encoder) {
  for (uint32_t i = 0; i < player->frame_count; i++) {
    SKR_TRY(skr_player_draw(player, i));
    SKR_TRY(skr_frame_encoder_add(encoder, &player->pixels,
                                  skr_frame_seconds(&player->animation, i, player->frame_count),
                                  player->changes, player->change_count));
  }
  return skr_frame_encoder_finish(encoder);
}

skr_status skr_animation_encode(skr_context *context, skr_document *document,
                                const skr_output_options *output,
                                const skr_animation_options *animation, skr_write_callback write,
                                void *user) {
  skr_player player;
  skr_frame_encoder *encoder = NULL;
  skr_status status = skr_player_open(&player, context, document, output, animation);
  const skr_frame_encoder_options options = {.format = player.animation.format,
                                             .plays = (uint32_t)player.animation.plays,
                                             .compression = player.output.compression,
                                             .quality = player.output.quality,
                                             .colors = player.output.colors,
                                             .dpi = player.output.dpi};
  if (status == SKR_OK)
    status = skr_frame_encoder_create(context, player.pixels.width, player.pixels.height, &options,
                                      write, user, &encoder);
  if (status == SKR_OK)
    status = add_frames(&player, encoder);
  skr_frame_encoder_destroy(encoder);
  skr_player_close(&player);
  return status;
}

// ---- A file for each frame

enum { BYTES_PER_PIXEL = 12, WEBP_BYTES_PER_PIXEL = 34 }; // about what a job takes

typedef struct file_sink {
  skr_env *env;
  skr_frame_file_callback callback;
  void *user;
  SKR_ARRAY(uint8_t) last; // the last frame's file, for the frames that are like it
} file_sink;

static skr_status compress_still(skr_frame_job *job) {
  const skr_pixels *pixels = &job->pixels;
  skr_encoder *encoder = NULL;
  skr_status status =
      skr_encoder_open(&job->context, pixels->width, pixels->height, &job->options,
                       skr_is_inspected(&job->options, pixels->width, pixels->height),
                       skr_frame_job_write, job, &encoder);
  if (status == SKR_OK)
    status = skr_encoder_write(encoder, pixels);
  skr_encoder_destroy(encoder);
  return status;
}

static skr_status deliver_still(void *user, const skr_frame_job *job) {
  file_sink *sink = user;
  if (job->bytes.count) {
    sink->last.count = 0;
    SKR_TRY(skr_array_reserve(sink->env, &sink->last, job->bytes.count));
    memcpy(sink->last.items, job->bytes.items, job->bytes.count);
    sink->last.count = job->bytes.count;
  }
  sink->env->status = SKR_OK;
  const skr_status status =
      sink->callback(sink->user, job->index, sink->last.items, sink->last.count);
  if (status != SKR_OK && status != sink->env->status) // it left no message itself
    skr_env_report(sink->env, status, "the frame callback failed: %s", skr_status_name(status));
  return status;
}

static skr_status queue_stills(skr_player *player, skr_frame_queue *queue) {
  const skr_pixels *pixels = &player->pixels;
  skr_encode_options last = SKR_ENCODE_OPTIONS_INIT;
  for (uint32_t i = 0; i < player->frame_count; i++) {
    SKR_TRY(skr_player_draw(player, i));
    const skr_encode_options options = skr_encode_options_for(&player->output, &player->plan);
    const bool is_same = player->changes && !player->change_count &&
                         options.opaque == last.opaque && options.gray == last.gray;
    skr_frame_job *job = NULL;
    SKR_TRY(skr_frame_queue_reserve(queue, is_same ? 0 : pixels->width, pixels->height, &job));
    job->index = i;
    job->options = last = options;
    if (!is_same)
      skr_copy_rows(&player->context->env, pixels, &job->pixels, 0);
    skr_frame_queue_submit(queue);
  }
  return skr_frame_queue_flush(queue);
}

skr_status skr_animation_encode_each(skr_context *context, skr_document *document,
                                     const skr_output_options *output,
                                     const skr_animation_options *animation,
                                     skr_frame_file_callback callback, void *user) {
  file_sink sink = {.env = skr_env_of(context), .callback = callback, .user = user};
  if (!callback)
    return skr_fail(sink.env, SKR_ERROR_ARGUMENT, "no frame callback was given");
  // Like bare pixels, single files have no limits on their timing.
  skr_animation_options bare =
      animation ? *animation : (skr_animation_options)SKR_ANIMATION_OPTIONS_INIT;
  bare.format = SKR_ANIMATION_RGBA;
  skr_player player;
  skr_frame_queue *queue = NULL;
  skr_status status = skr_player_open(&player, context, document, output, &bare);
  const uint64_t job_bytes =
      (uint64_t)player.pixels.width * player.pixels.height *
      (player.output.codec == SKR_CODEC_WEBP ? WEBP_BYTES_PER_PIXEL : BYTES_PER_PIXEL);
  if (status == SKR_OK)
    status =
        skr_frame_queue_create(sink.env, job_bytes, compress_still, deliver_still, &sink, &queue);
  if (status == SKR_OK)
    status = queue_stills(&player, queue);
  skr_frame_queue_destroy(queue);
  skr_free(sink.last.items);
  skr_player_close(&player);
  return status;
}
