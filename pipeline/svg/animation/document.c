// The calls of skrender/animation.h that tell when a document moves, and move it to a moment.
#include "svg/document.h"

#include "svg/animation/timeline.h"

static skr_time round_up(skr_time time, skr_time step) {
  return (time + step - 1) / step * step;
}

void skr_document_update_timing(skr_document *document, const skr_svg *svg) {
  const skr_schedule schedule = skr_svg_schedule(svg);
  const skr_time loop = schedule.loop;
  document->timing = (skr_timing_info){
      .duration = skr_seconds_of(loop ? round_up(SKR_MAX(schedule.end, 1), loop) : schedule.end),
      .end = skr_seconds_of(schedule.end),
      .loop = skr_seconds_of(loop),
      .loop_start = loop ? skr_seconds_of(round_up(schedule.loop_start, loop)) : 0,
      .seamless = !schedule.no_common_loop};
}

const skr_timing_info *skr_document_timing(const skr_document *document) {
  return &document->timing;
}

skr_status skr_document_set_time(skr_context *context, skr_document *document, double seconds) {
  skr_env *env = skr_env_of(context);
  SKR_TRY(skr_document_require_tree(context, document));
  SKR_TRY(skr_check_time(env, seconds));
  skr_svg *svg = document->svg;
  const double old = svg->options.time;
  if (seconds == old)
    return SKR_OK;
  svg->options.time = seconds;
  const skr_status status = skr_document_record(context, document, svg);
  if (status == SKR_OK)
    return SKR_OK;
  // Seeking back may fail too, which must not change the message.
  skr_env quiet;
  skr_env_for_job(env, &quiet);
  svg->options.time = old;
  svg->env = svg->tree->env = &quiet;
  (void)skr_svg_seek(svg);
  svg->env = svg->tree->env = env;
  return status;
}
