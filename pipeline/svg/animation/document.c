// The calls of skrender/animation.h that tell when a document moves, and move it to a moment.
#include "svg/document.h"

#include "svg/animation/kept_runs.h"
#include "svg/animation/timeline.h"
#include "svg/strict.h"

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

// Records only what changes, where that can be told and is little.
static skr_status show_moment(skr_context *context, skr_document *document) {
  skr_svg *svg = document->svg;
  skr_change_list changes = {0};
  bool is_local = false;
  skr_status status = skr_svg_move(svg, &changes, &is_local);
  bool done = is_local && changes.count == 0;
  if (status == SKR_OK && is_local && !done)
    status = skr_document_update(context, document, changes.items, changes.count, &done);
  skr_free(changes.items);
  if (!is_local)
    skr_svg_lose_moment(svg);
  return status != SKR_OK || done ? status : skr_document_record(context, document, svg);
}

// Seeking back may fail too, which must not change the message.
static void go_back(skr_svg *svg, double seconds) {
  skr_env *env = svg->env, quiet;
  skr_env_for_job(env, &quiet);
  svg->options.time = seconds;
  svg->env = svg->tree->env = &quiet;
  skr_svg_lose_moment(svg);
  (void)skr_svg_seek(svg);
  svg->env = svg->tree->env = env;
}

skr_status skr_document_set_time(skr_context *context, skr_document *document, double seconds) {
  skr_env *env = skr_env_of(context);
  SKR_TRY(skr_document_require_tree(context, document));
  SKR_TRY(skr_check_time(env, seconds));
  skr_svg *svg = document->svg;
  const double old = svg->options.time;
  if (seconds == old)
    return SKR_OK;
  skr_fonts *own_fonts = NULL;
  SKR_TRY(skr_document_lend_fonts(context, document, &own_fonts));
  svg->context = context;
  svg->env = svg->tree->env = env;
  svg->options.time = seconds;
  skr_strict_guard guard;
  skr_begin_strict(env, svg->options.strict, &guard);
  skr_svg_begin_playing(svg);
  const skr_status status = show_moment(context, document);
  skr_svg_end_playing(svg, status == SKR_OK);
  skr_end_strict(env, &guard);
  if (status != SKR_OK)
    go_back(svg, old);
  svg->options.fonts = own_fonts;
  return status;
}
