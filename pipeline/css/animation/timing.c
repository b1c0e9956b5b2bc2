// From a moment to a place between two keyframes, by the timing model of Web Animations.
#include "css/animation/engine.h"

static skr_time active_duration(const skr_css_animation *animation) {
  return animation->duration && animation->count
             ? skr_round_time((double)animation->duration * animation->count)
             : 0;
}

bool skr_animation_progress(const skr_css_animation *animation, skr_time time,
                            skr_progress *progress) {
  const skr_time active = active_duration(animation);
  const bool resting = time == SKR_AT_REST && !animation->paused;
  const skr_time elapsed = (time == SKR_AT_REST || animation->paused ? 0 : time) - animation->delay;
  const bool after = active < SKR_NEVER && (resting || elapsed >= active);
  const bool before = !after && elapsed < 0;
  if ((before && !(animation->fill & SKR_BACKWARDS)) ||
      (after && !(animation->fill & SKR_FORWARDS)))
    return false;

  double fraction = 0;
  bool odd_iteration = false;
  if (after && animation->count > 0) { // a last iteration that is whole stays at its end
    const double count = isinf(animation->count) ? 1 : animation->count, last = ceil(count) - 1;
    fraction = last == count ? 1 : count - last; // the two are equal if the count is huge
    odd_iteration = fmod(last, 2) == 1;
  } else if (!after && !before) {
    fraction = (double)(elapsed % animation->duration) / (double)animation->duration;
    odd_iteration = elapsed / animation->duration % 2;
  }
  const bool reversed = (bool)(animation->direction & SKR_REVERSE) !=
                        (animation->direction & SKR_ALTERNATE && odd_iteration);
  *progress = (skr_progress){.fraction = reversed ? 1 - fraction : fraction,
                             .before = reversed ? after : before};
  return true;
}

void skr_schedule_add_animation(skr_schedule *schedule, const skr_css_animation *animation) {
  const skr_time active = active_duration(animation),
                 runs = animation->direction & SKR_ALTERNATE ? 2 : 1;
  if (animation->paused)
    return;
  if (active < SKR_NEVER)
    skr_schedule_add_end(schedule, animation->delay + active);
  else
    skr_schedule_add_loop(schedule, animation->delay, runs * animation->duration);
}

// A keyframe's own easing applies from there to the next keyframe.
static const skr_easing *easing_of(skr_styler *styler, const struct skr_variables *variables,
                                   const skr_css_animation *animation, const skr_keyframe *frame) {
  const char *text = frame->easing;
  if (text && skr_css_has_variables(text))
    text = skr_css_substitute(styler, variables, text);
  if (!text || !skr_css_charge(styler, strlen(text)))
    return animation->easing;
  skr_css_reader r = {.at = skr_skip_blanks(text), .styler = styler};
  const skr_easing *easing = skr_read_easing(&r);
  return easing ? easing : animation->easing;
}

skr_track_position skr_track_locate(skr_styler *styler, const struct skr_variables *variables,
                                    const skr_css_animation *animation, const skr_track *track,
                                    skr_progress progress) {
  size_t low = 0, high = track->count - 1;
  while (high - low > 1) {
    const size_t middle = low + (high - low) / 2;
    *(track->frames[middle].offset <= progress.fraction + SKR_PROGRESS_SLACK ? &low : &high) =
        middle;
  }
  const skr_keyframe *from = &track->frames[low];
  if (from[1].offset == from->offset) // both are at the end
    return (skr_track_position){.from = from, .share = 1};
  const double share = (progress.fraction - from->offset) / (from[1].offset - from->offset);
  const skr_easing *easing = easing_of(styler, variables, animation, from);
  return (skr_track_position){
      .from = from, .share = skr_easing_apply(easing, skr_clamp(share, 0, 1), progress.before)};
}

skr_composite_operation skr_keyframe_composition(const skr_css_animation *animation,
                                                 const skr_keyframe *frame) {
  return frame->declaration ? (skr_composite_operation)skr_parse_keyword(
                                  frame->composition, SKR_COMPOSITIONS, animation->composition)
                            : SKR_COMPOSE_REPLACE;
}
