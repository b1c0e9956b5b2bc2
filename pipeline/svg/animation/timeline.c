// Opens a document's timeline, and seeks in it; see timeline.h.
#include "svg/animation/timeline.h"

#include "svg/animation/sandwich.h"
#include "svg/usage.h"

#include <stdlib.h>

typedef struct skr_timeline {
  skr_arena arena;
  skr_timing *timings; // of all animation elements, in document order
  size_t timing_count;
  SKR_ARRAY(skr_sandwich_layer *) layers; // those that have an effect; see compare_layers()
  const skr_timing *least_known;          // the one with the nearest horizon, or NULL
  skr_schedule schedule;                  // without the current styler's
  struct skr_timeline *outer;             // of the document that shows this one, or NULL
} skr_timeline;

static bool is_animation(skr_tag tag) {
  return tag == SKR_TAG_ANIMATE || tag == SKR_TAG_ANIMATE_MOTION ||
         tag == SKR_TAG_ANIMATE_TRANSFORM || tag == SKR_TAG_SET;
}

// ---- Seeking

// The layers of one sandwich are neighbours. Motion comes last, since its path may be animated.
static int compare_sandwiches(const skr_animation_function *a, const skr_animation_function *b) {
  if (a->attribute != b->attribute)
    return a->attribute < b->attribute ? -1 : 1;
  return a->target->index < b->target->index ? -1 : a->target->index > b->target->index;
}

static int compare_layers(const void *first, const void *second) {
  return compare_sandwiches(&(*(skr_sandwich_layer *const *)first)->function,
                            &(*(skr_sandwich_layer *const *)second)->function);
}

static skr_status fill_overlay(skr_svg *svg, skr_time time) {
  const skr_timeline *timeline = svg->dom.timeline;
  skr_sandwich_layer **layers = timeline->layers.items;
  const size_t count = timeline->layers.count;
  if (timeline->least_known && time >= timeline->least_known->group.horizon)
    return skr_fail(svg->env, SKR_ERROR_LIMIT,
                    "the animation on line %u is known only up to %g s: its syncbases give too "
                    "many intervals before they repeat",
                    timeline->least_known->element->line,
                    skr_seconds_of(timeline->least_known->group.horizon));
  skr_overlay_free(&svg->dom.overlay);
  svg->dom.overlay.time = time;
  if (svg->dom.styler)
    skr_styler_set_time(svg->dom.styler, time);
  for (size_t start = 0, end = 0; start < count; start = end) {
    while (end < count && compare_layers(&layers[start], &layers[end]) == 0)
      end++;
    SKR_TRY(skr_apply_sandwich(svg, layers + start, end - start, time));
  }
  return SKR_OK;
}

skr_status skr_check_time(skr_env *env, double seconds) {
  return seconds >= 0 || seconds == SKR_TIME_AT_REST
             ? SKR_OK
             : skr_fail(env, SKR_ERROR_ARGUMENT, "a time must be 0 or more seconds, and not %g",
                        seconds);
}

skr_status skr_svg_seek(skr_svg *svg) {
  skr_timeline *timeline = svg->dom.timeline;
  const double seconds = svg->options.time;
  const skr_time time = seconds < 0 ? SKR_AT_REST : SKR_MIN(skr_time_of(seconds), SKR_LAST_MOMENT);
  if (time == svg->dom.overlay.time)
    return SKR_OK;
  timeline->schedule = skr_svg_schedule(svg);
  skr_svg_free_styles(svg);
  SKR_TRY(skr_svg_begin_styles(svg));
  const skr_status status = fill_overlay(svg, time);
  if (status != SKR_OK)
    svg->dom.overlay.time = SKR_NEVER; // which is no moment
  return status;
}

skr_schedule skr_svg_schedule(const skr_svg *svg) {
  skr_schedule schedule = svg->dom.timeline->schedule;
  if (svg->dom.styler)
    skr_schedule_merge(&schedule, skr_styler_schedule(svg->dom.styler));
  return schedule;
}

// ---- Opening and closing

static skr_status read_animation(skr_svg *svg, skr_timeline *timeline, const skr_node *element) {
  SKR_TRY(skr_svg_charge(svg, skr_node_cost(svg, element)));
  skr_timing *timing = &timeline->timings[timeline->timing_count++];
  SKR_TRY(skr_read_timing(svg, &timeline->arena, element, timing));
  skr_sandwich_layer *layer = skr_arena_alloc(svg->env, &timeline->arena, sizeof *layer);
  if (!layer)
    return skr_memory_failure(svg->env);
  layer->timing = timing;
  SKR_TRY(skr_read_animation_function(svg, &timeline->arena, element, &layer->function));
  return layer->function.target ? skr_array_push(svg->env, &timeline->layers, layer) : SKR_OK;
}

static skr_status read_animations(skr_svg *svg, skr_timeline *timeline, size_t count) {
  const skr_node *root = svg->tree->root;
  timeline->timings = skr_alloc(svg->env, count, sizeof *timeline->timings);
  if (!timeline->timings)
    return skr_memory_failure(svg->env);
  for (const skr_node *node = root; node && timeline->timing_count < count;
       node = skr_node_following(node, root))
    if (is_animation(node->tag))
      SKR_TRY(read_animation(svg, timeline, node));
  SKR_TRY(skr_solve_timings(svg->env, timeline->timings, timeline->timing_count));
  for (size_t i = 0; i < timeline->layers.count; i++) {
    const skr_timing *timing = timeline->layers.items[i]->timing;
    skr_schedule_add_timing(&timeline->schedule, timing);
    if (!timeline->least_known || timing->group.horizon < timeline->least_known->group.horizon)
      timeline->least_known = timing;
  }
  if (timeline->layers.count)
    qsort((void *)timeline->layers.items, timeline->layers.count, sizeof(skr_sandwich_layer *),
          compare_layers);
  return SKR_OK;
}

skr_status skr_svg_open_timeline(skr_svg *svg) {
  skr_timeline *timeline = svg->dom.timeline = skr_alloc_zeroed(svg->env, 1, sizeof *timeline);
  if (!timeline)
    return skr_memory_failure(svg->env);
  svg->dom.svg = svg;
  const uint32_t *tags = svg->tree->tag_counts;
  const size_t count = (size_t)tags[SKR_TAG_ANIMATE] + tags[SKR_TAG_ANIMATE_MOTION] +
                       tags[SKR_TAG_ANIMATE_TRANSFORM] + tags[SKR_TAG_SET];
  if (count)
    SKR_TRY(read_animations(svg, timeline, count));
  return fill_overlay(svg, SKR_AT_REST);
}

void skr_svg_nest_timeline(skr_svg *inner, const skr_svg *outer) {
  inner->dom.timeline->outer = outer->dom.timeline;
}

void skr_svg_close_timeline(skr_svg *svg) {
  skr_timeline *timeline = svg->dom.timeline;
  skr_overlay_free(&svg->dom.overlay);
  if (!timeline)
    return;
  if (timeline->outer) {
    const skr_schedule schedule = skr_svg_schedule(svg);
    skr_schedule_merge(&timeline->outer->schedule, &schedule);
  }
  for (size_t i = 0; i < timeline->layers.count; i++)
    skr_free_motion_path(&timeline->layers.items[i]->function.path);
  for (size_t i = 0; i < timeline->timing_count; i++)
    skr_free(timeline->timings[i].intervals.items);
  skr_free((void *)timeline->layers.items);
  skr_free(timeline->timings);
  skr_arena_free(&timeline->arena);
  skr_free(timeline);
  svg->dom.timeline = NULL;
}
