// Opens a document's timeline, and seeks in it; see timeline.h.
#include "svg/animation/timeline.h"

#include "css/query.h"
#include "svg/animation/kept_runs.h"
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
  SKR_ARRAY(const skr_node *) targets;    // of the layers, each once
  bool shows_animated_documents;
  skr_kept_runs kept;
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

static skr_time moment_of(const skr_svg *svg) {
  const double seconds = svg->options.time;
  return seconds < 0 ? SKR_AT_REST : SKR_MIN(skr_time_of(seconds), SKR_LAST_MOMENT);
}

void skr_svg_lose_moment(skr_svg *svg) {
  svg->dom.overlay.time = SKR_NEVER; // which is no moment
}

skr_status skr_svg_seek(skr_svg *svg) {
  skr_timeline *timeline = svg->dom.timeline;
  if (moment_of(svg) == svg->dom.overlay.time)
    return SKR_OK;
  timeline->schedule = skr_svg_schedule(svg);
  skr_svg_forget_runs(svg, NULL);
  skr_svg_free_styles(svg);
  skr_overlay_free(&svg->dom.overlay);
  skr_status status = skr_svg_begin_styles(svg);
  if (status == SKR_OK)
    status = fill_overlay(svg, moment_of(svg));
  if (status != SKR_OK)
    skr_svg_lose_moment(svg);
  return status;
}

// ---- Moving from one moment to another

static skr_status list_css_changes(skr_svg *svg, skr_time from, skr_change_list *changes) {
  size_t count = 0;
  const skr_node *const *elements = skr_styler_animated_elements(svg->dom.styler, &count);
  skr_styler_forget(svg->dom.styler, 0, 0); // each move has the whole limit on work
  for (size_t i = 0; i < count; i++) {
    const skr_style_change change =
        skr_styler_change_between(svg->dom.styler, i, from, svg->dom.overlay.time);
    // In HTML it may be a pseudo-element that moves, which the element's own style does not show.
    if (change != SKR_STYLE_STAYS)
      SKR_TRY(skr_array_push(svg->env, changes,
                             (skr_changed_element){.node = elements[i],
                                                   .only_style = !skr_node_is_html(elements[i]),
                                                   .is_shallow = change != SKR_STYLE_CHANGES}));
  }
  return skr_styler_status(svg->dom.styler);
}

// `old` has the entry that each target had.
static skr_status list_smil_changes(skr_svg *svg, const skr_animated_element *const *old,
                                    skr_change_list *changes, bool *is_local) {
  const skr_timeline *timeline = svg->dom.timeline;
  for (size_t i = 0; i < timeline->targets.count; i++) {
    const skr_node *target = timeline->targets.items[i];
    const unsigned found =
        skr_overlay_compare(target, old[i], skr_overlay_find(&svg->dom.overlay, target));
    *is_local &= !(found & SKR_CLASS_DIFFERS); // selectors may reach any element from there
    if (found)
      SKR_TRY(
          skr_array_push(svg->env, changes,
                         (skr_changed_element){.node = target,
                                               .only_style = !(found & SKR_ATTRIBUTE_DIFFERS),
                                               .is_shallow = !(found & SKR_CONTENT_MAY_DIFFER)}));
  }
  return SKR_OK;
}

// The old entries stay in their arena until they have been compared with the new ones.
skr_status skr_svg_move(skr_svg *svg, skr_change_list *changes, bool *is_local) {
  skr_timeline *timeline = svg->dom.timeline;
  skr_overlay *overlay = &svg->dom.overlay;
  const skr_time from = overlay->time;
  *is_local = from != SKR_NEVER && !timeline->shows_animated_documents && svg->dom.styler &&
              !svg->styles.failed && (from == SKR_AT_REST) == (svg->options.time < 0);
  if (!*is_local || from == moment_of(svg))
    return SKR_OK;
  SKR_TRY(skr_svg_begin_styles(svg));
  const skr_animated_element **old =
      skr_alloc(svg->env, timeline->targets.count + 1, sizeof(skr_animated_element *));
  if (!old)
    return skr_memory_failure(svg->env);
  for (size_t i = 0; i < timeline->targets.count; i++)
    old[i] = skr_overlay_remove(overlay, timeline->targets.items[i]);
  skr_arena old_arena = overlay->arena;
  overlay->arena = (skr_arena){0};
  timeline->schedule = skr_svg_schedule(svg);
  svg->usage = (skr_usage){0};
  skr_status status = fill_overlay(svg, moment_of(svg));
  if (status == SKR_OK)
    status = list_smil_changes(svg, old, changes, is_local);
  if (status == SKR_OK)
    status = list_css_changes(svg, from, changes);
  skr_arena_free(&old_arena);
  skr_free((void *)old);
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

static int in_document_order(const void *first, const void *second) {
  const skr_node *a = *(const skr_node *const *)first, *b = *(const skr_node *const *)second;
  return (a->index > b->index) - (a->index < b->index);
}

static skr_status list_targets(skr_svg *svg, skr_timeline *timeline) {
  const size_t count = timeline->layers.count;
  if (!count)
    return SKR_OK;
  SKR_TRY(skr_array_reserve(svg->env, &timeline->targets, count));
  const skr_node **targets = timeline->targets.items;
  for (size_t i = 0; i < count; i++)
    targets[i] = timeline->layers.items[i]->function.target;
  qsort((void *)targets, count, sizeof(skr_node *), in_document_order);
  for (size_t i = 0; i < count; i++)
    if (i == 0 || targets[i] != targets[timeline->targets.count - 1])
      targets[timeline->targets.count++] = targets[i];
  timeline->kept.targets = targets;
  timeline->kept.target_count = timeline->targets.count;
  return SKR_OK;
}

skr_kept_runs *skr_svg_kept_runs(const skr_svg *svg) {
  return &svg->dom.timeline->kept;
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
  SKR_TRY(list_targets(svg, timeline));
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
    size_t styled = 0;
    if (svg->dom.styler)
      skr_styler_animated_elements(svg->dom.styler, &styled);
    timeline->outer->shows_animated_documents |=
        styled || timeline->layers.count || timeline->shows_animated_documents;
  }
  for (size_t i = 0; i < timeline->layers.count; i++)
    skr_free_motion_path(&timeline->layers.items[i]->function.path);
  for (size_t i = 0; i < timeline->timing_count; i++)
    skr_free(timeline->timings[i].intervals.items);
  skr_free((void *)timeline->layers.items);
  skr_free((void *)timeline->targets.items);
  skr_kept_runs_free(&timeline->kept);
  skr_free(timeline->timings);
  skr_arena_free(&timeline->arena);
  skr_free(timeline);
  svg->dom.timeline = NULL;
}
