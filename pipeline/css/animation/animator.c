// The styler's clock, and its list of the elements whose style depends on that.
#include "css/animation/engine.h"

skr_animator *skr_css_create_animator(skr_styler *styler) {
  skr_animator *animator = skr_css_alloc(styler, sizeof *animator);
  if (animator)
    animator->time = SKR_AT_REST;
  return animator;
}

void skr_css_free_animator(skr_animator *animator) {
  if (!animator)
    return;
  skr_free(animator->rules.slots);
  skr_free(animator->registered.slots);
  skr_free(animator->indices.slots);
  skr_free((void *)animator->elements.items);
  skr_free(animator->styles.items);
  skr_free(animator->sums.items);
}

void skr_styler_set_time(skr_styler *styler, skr_time time) {
  styler->animator->time = time;
}

const skr_schedule *skr_styler_schedule(const skr_styler *styler) {
  return &styler->animator->schedule;
}

void skr_styler_keep_failure(skr_styler *styler, skr_status status) {
  skr_css_check(styler, status);
}

const skr_node *const *skr_styler_animated_elements(const skr_styler *styler, size_t *count) {
  *count = styler->animator->elements.count;
  return styler->animator->elements.items;
}

bool skr_styler_has_keyframes(const skr_styler *styler) {
  return styler->animator->rules.count > 0;
}

static void list_element(skr_styler *styler, const skr_node *element, skr_animated_style style) {
  skr_animator *animator = styler->animator;
  size_t *number = skr_css_record(styler, &animator->indices, SKR_KEY_OF(element), sizeof *number);
  if (!number || !skr_css_reserve(styler, &animator->styles, 1))
    return;
  if (*number) {
    skr_animated_style *known = &animator->styles.items[*number - 1];
    if (known->animations == style.animations && known->variables == style.variables)
      return;
    known->varies = true;
  } else if (skr_css_push(styler, &animator->elements, element)) {
    animator->styles.items[animator->styles.count++] = style;
    *number = animator->styles.count;
  }
  for (const skr_css_animation *a = style.animations; a; a = a->next)
    skr_schedule_add_animation(&animator->schedule, a);
}

bool skr_css_begin_animations(skr_styler *styler, const skr_node *element,
                              const struct skr_variables *variables) {
  skr_animator *animator = styler->animator;
  animator->animations = animator->rules.count ? skr_css_list_animations(styler, variables) : NULL;
  if (!animator->animations)
    return false;
  list_element(styler, element,
               (skr_animated_style){.animations = animator->animations, .variables = variables});
  const size_t count = styler->declarations.count;
  skr_progress progress;
  for (const skr_css_animation *a = animator->animations; a; a = a->next) {
    const skr_keyframes *rule = a->keyframes;
    if (!skr_animation_progress(a, animator->time, &progress))
      continue;
    for (size_t i = 0; i < rule->track_count && skr_css_charge(styler, 16); i++)
      if (rule->tracks[i].name)
        skr_css_animate_variable(
            styler, variables, &rule->tracks[i],
            skr_track_locate(styler, variables, a, &rule->tracks[i], progress));
  }
  if (styler->declarations.count == count)
    return false;
  skr_css_repeat_important(styler, 0, count);
  return true;
}

// ---- Whether anything moves

// A position between two keyframes that share a declaration, as in "0%, 40% { ... }", is the same
// as any other there.
static bool same_value(skr_track_position a, skr_track_position b) {
  return a.from == b.from && (a.share == b.share || a.from[0].declaration == a.from[1].declaration);
}

static skr_style_change change_of(skr_styler *styler, const struct skr_variables *variables,
                                  const skr_css_animation *animation, skr_time from, skr_time to) {
  skr_progress old, new;
  const bool had_effect = skr_animation_progress(animation, from, &old);
  const bool has_effect = skr_animation_progress(animation, to, &new);
  skr_style_change change = SKR_STYLE_STAYS;
  for (size_t i = 0; (had_effect || has_effect) && i < animation->keyframes->track_count; i++) {
    const skr_track *track = &animation->keyframes->tracks[i];
    if (had_effect && has_effect &&
        same_value(skr_track_locate(styler, variables, animation, track, old),
                   skr_track_locate(styler, variables, animation, track, new)))
      continue;
    if (!track->longhand || track->longhand->flags & SKR_INHERITED ||
        strcmp(track->longhand->name, "display") == 0)
      return SKR_STYLE_CHANGES;
    change = SKR_STYLE_CHANGES_ALONE;
  }
  return change;
}

skr_style_change skr_styler_change_between(skr_styler *styler, size_t index, skr_time from,
                                           skr_time to) {
  const skr_animated_style *style = &styler->animator->styles.items[index];
  skr_style_change most = style->varies ? SKR_STYLE_CHANGES : SKR_STYLE_STAYS;
  for (const skr_css_animation *a = style->animations; a && most != SKR_STYLE_CHANGES;
       a = a->next) {
    const skr_style_change change = change_of(styler, style->variables, a, from, to);
    most = SKR_MAX(most, change);
  }
  return most;
}
