// Chooses the moments of a document's frames: skr_animation_plan() of skrender/animation.h.
#include "output/frames/player.h"

#include "base/affine.h"
#include "base/env.h"

// A GIF counts in hundredths of a second, and players slow down a frame that has fewer than two.
enum { USUAL_FPS = 30, USUAL_GIF_FPS = 25, MAX_GIF_FPS = 50 };

// Browsers hold any frame of under 11 ms for 100 ms, so a last frame is not left that short.
#define SHORTEST_LAST_FRAME 0.02

#define SLACK 1e-6 // in frames or loops: what is this near to a whole number is one

static skr_status check_options(skr_env *env, const skr_animation_options *options) {
  if (!skr_animation_media_type(options->format))
    return skr_fail(env, SKR_ERROR_ARGUMENT, "there is no such format of animation");
  if (options->fps != 0 && !(options->fps >= 0.01 && options->fps <= 1000))
    return skr_fail(env, SKR_ERROR_ARGUMENT, "the frame rate is not from 0.01 to 1000");
  if (!(options->duration >= 0) || !isfinite(options->start + options->duration))
    return skr_fail(env, SKR_ERROR_ARGUMENT, "the start or the duration is not a time");
  return SKR_OK;
}

// An animation that ends is shown up to its end, even beside endless ones.
static double automatic_duration(skr_env *env, const skr_timing_info *timing, double start,
                                 double fps) {
  const double left = skr_max(timing->end - start, 0);
  if (timing->loop == 0)
    return (ceil(left * fps - SLACK) + 1) / fps;
  if (!timing->seamless)
    skr_warn(env, 0,
             "the animations have no common loop of up to 60 s, so the frames will not loop "
             "seamlessly; they follow the longest, of %g s",
             timing->loop);
  return skr_max(ceil(left / timing->loop - SLACK), 1) * timing->loop;
}

skr_status skr_animation_plan(skr_context *context, const skr_document *document,
                              skr_animation_options *options, uint32_t *frame_count) {
  skr_env *env = skr_env_of(context);
  *frame_count = 0;
  SKR_TRY(check_options(env, options));
  const skr_timing_info *timing = skr_document_timing(document);
  const bool is_gif = options->format == SKR_ANIMATION_GIF;
  skr_animation_options plan = *options;
  if (plan.fps == 0)
    plan.fps = is_gif ? USUAL_GIF_FPS : USUAL_FPS;
  if (is_gif && plan.fps > MAX_GIF_FPS) {
    skr_warn(env, 0, "a GIF plays at most %d frames a second, so it gets that many", MAX_GIF_FPS);
    plan.fps = MAX_GIF_FPS;
  }
  plan.still |= plan.duration == 0 && timing->duration == 0;
  if (plan.start < 0)
    plan.start = plan.duration == 0 && timing->end == 0 ? timing->loop_start : 0;
  if (plan.still)
    plan.duration = 1 / plan.fps;
  if (plan.duration == 0)
    plan.duration = automatic_duration(env, timing, plan.start, plan.fps);
  if (plan.plays < 0)
    plan.plays = timing->loop == 0;

  const double exact = plan.duration * plan.fps;
  double count = skr_max(round(exact), 1);
  if (count > 1 && count > exact + SLACK && plan.format != SKR_ANIMATION_RGBA &&
      plan.duration - (count - 1) / plan.fps < SHORTEST_LAST_FRAME)
    count--;
  if (count > plan.max_frames)
    return skr_fail(env, SKR_ERROR_LIMIT,
                    "%g s at %g frames a second are over the limit of %u frames", plan.duration,
                    plan.fps, plan.max_frames);
  *options = plan;
  *frame_count = (uint32_t)count;
  return SKR_OK;
}

double skr_frame_time(const skr_animation_options *planned, uint32_t index) {
  return planned->start + index / planned->fps;
}

double skr_frame_seconds(const skr_animation_options *planned, uint32_t index, uint32_t count) {
  return index + 1 < count ? 1 / planned->fps : planned->duration - index / planned->fps;
}
