// Puts animated values into a style that is being computed.
//
// The style starts with the underlying values, from the cascade. The sums of SMIL go over those,
// and then each CSS animation over the one before it. A keyframe's value is found by applying its
// declaration to the style and reading the result back, so var(), em, currentColor and `inherit`
// mean just what they do elsewhere.
#include "css/animation/engine.h"

// An important declaration overrides all animations.
static bool is_important(skr_styler *styler, const skr_property *longhand) {
  for (size_t i = styler->declarations.count; i-- > 0 && skr_css_charge(styler, 1);) {
    const skr_declaration *declaration = &styler->declarations.items[i];
    if (!declaration->important || !declaration->property ||
        (declaration->property->flags & SKR_NO_ROUND) == SKR_NO_ROUND)
      continue;
    skr_settings settings;
    skr_list_longhands(styler, declaration->property, &settings);
    for (size_t j = 0; j < settings.count; j++)
      if (skr_same_longhand(settings.items[j].property, longhand))
        return true;
  }
  return false;
}

static bool is_due(const skr_style_in_progress *style, const skr_property *longhand) {
  return longhand && (longhand->flags & SKR_NO_ROUND) == style->round &&
         !is_important(style->reader.styler, longhand);
}

// Where CSS says nothing of an element's geometry, the style holds no value. To interpolate from
// there takes the attribute, or else the initial value.
static void fill_in_geometry(const skr_style_in_progress *style, skr_setting *setting) {
  const skr_property *longhand = setting->property;
  if (longhand->part != SKR_PART_GEOMETRY || setting->value.pointer)
    return;
  skr_css_reader r = style->reader;
  const char *attribute =
      style->is_html ? NULL
                     : skr_dom_animated_attribute(r.styler->dom, style->element, longhand->name);
  r.unitless = true;
  if (longhand->read == skr_value_path_data) {
    setting->value.pointer =
        attribute ? skr_css_intern(r.styler, attribute, strlen(attribute)) : NULL;
  } else if (longhand->read == skr_value_origin) {
    r.at = style->is_html || !skr_dom_parent(style->element) ? "50% 50%" : "0 0";
    skr_read_setting(&r, setting);
  } else if (longhand->read == skr_value_length_pointer) {
    r.at = skr_skip_blanks(attribute ? attribute : *longhand->words ? "auto" : "0");
    skr_read_setting(&r, setting);
  }
}

static skr_setting evaluate(const skr_style_in_progress *style, const skr_declaration *declaration,
                            const skr_property *longhand) {
  skr_css_apply_longhand(style->computation, declaration, longhand);
  return skr_css_get_longhand(style->computation, longhand);
}

static bool combine(const skr_style_in_progress *style, skr_setting *a, skr_setting b,
                    skr_weights weights) {
  skr_setting sum = *a;
  fill_in_geometry(style, &sum);
  fill_in_geometry(style, &b);
  if (!skr_combine_values(style->reader.styler, a->property, &sum.value, &b.value, weights))
    return false;
  sum.follows_color = false;
  *a = sum;
  return true;
}

static void set_clamped(const skr_style_in_progress *style, skr_setting *setting) {
  skr_clamp_value(style->reader.styler, setting->property, &setting->value);
  skr_css_set_longhand(style->computation, setting);
}

// ---- SMIL

void skr_styler_declare_sum(skr_styler *styler, const skr_property *property,
                            const skr_weighted_sum *sum) {
  if (property && property->read)
    skr_css_push(styler, &styler->animator->sums, (skr_declared_sum){property, sum});
}

// A term may be out of the property's range, as in by="-0.5", so numbers and lengths are read here.
static skr_setting evaluate_term(const skr_style_in_progress *style, const skr_property *longhand,
                                 const char *text) {
  skr_css_reader r = style->reader;
  r.at = skr_skip_blanks(text);
  r.unitless = true;
  skr_setting term = {.property = longhand};
  double number = 0;
  if ((longhand->read == skr_value_opacity || longhand->read == skr_value_factor) &&
      skr_read_fraction(&r, &number)) {
    term.value.number = (float)number;
    return term;
  }
  if (longhand->read == skr_value_length && skr_read_length(&r, 0, &term.value.length))
    return term;
  if (longhand->read == skr_value_font_size && skr_read_number(&r, &number) && !*r.at) {
    term.value.font_size[0] = number;
    return term;
  }
  const skr_declaration declaration = {
      .property = longhand, .value = text, .source = SKR_FROM_ATTRIBUTE};
  return evaluate(style, &declaration, longhand);
}

static void apply_sum(const skr_style_in_progress *style, const skr_property *longhand,
                      const skr_weighted_sum *sum) {
  const skr_setting underlying = skr_css_get_longhand(style->computation, longhand);
  skr_setting total = underlying;
  skr_weights weights = {.a = sum->underlying_weight, .straight_alpha = true};
  bool valid = true;
  for (size_t i = 0; valid && i < SKR_COUNT_OF(sum->terms) && sum->terms[i].text; i++) {
    const skr_setting term = evaluate_term(style, longhand, sum->terms[i].text);
    if (weights.a == 0) // the underlying value takes no part, so it may be of any type
      total = term;
    weights.b = sum->terms[i].weight;
    valid = combine(style, &total, term, weights);
    weights.a = 1;
  }
  if (!valid) {
    skr_css_set_longhand(style->computation, &underlying);
    total = sum->discrete ? evaluate_term(style, longhand, sum->discrete) : underlying;
  }
  set_clamped(style, &total);
}

// ---- CSS animations

static skr_setting keyframe_value(const skr_style_in_progress *style,
                                  const skr_css_animation *animation, const skr_keyframe *frame,
                                  const skr_setting *underlying) {
  if (!frame->declaration)
    return *underlying;
  skr_setting value = evaluate(style, frame->declaration, underlying->property);
  if (skr_keyframe_composition(animation, frame) != SKR_COMPOSE_REPLACE)
    combine(style, &value, *underlying, (skr_weights){.a = 1, .b = 1});
  return value;
}

// Values that cannot be interpolated flip halfway. But on the way to or from being hidden, an
// element shows for all of the time between the two keyframes.
static bool shows_second(const skr_setting *from, const skr_setting *to, double share) {
  const char *name = from->property->name;
  const int hidden = strcmp(name, "visibility") == 0 ? true
                     : strcmp(name, "display") == 0  ? SKR_DISPLAY_NONE
                                                     : -1;
  if (hidden >= 0 && from->value.keyword == hidden)
    return share > 0;
  if (hidden >= 0 && to->value.keyword == hidden)
    return share >= 1;
  return share >= 0.5;
}

static void apply_track(const skr_style_in_progress *style, const skr_css_animation *animation,
                        const skr_property *longhand, skr_track_position position) {
  const skr_setting underlying = skr_css_get_longhand(style->computation, longhand);
  skr_setting value = keyframe_value(style, animation, position.from, &underlying);
  const double share = position.share;
  if (share != 0) {
    const skr_setting to = keyframe_value(style, animation, position.from + 1, &underlying);
    if (share == 1 || (!combine(style, &value, to, (skr_weights){.a = 1 - share, .b = share}) &&
                       shows_second(&value, &to, share)))
      value = to;
  }
  set_clamped(style, &value);
}

void skr_css_apply_animations(const skr_style_in_progress *style) {
  skr_styler *styler = style->reader.styler;
  const skr_animator *animator = styler->animator;
  for (size_t i = 0; i < animator->sums.count; i++)
    if (is_due(style, animator->sums.items[i].longhand))
      apply_sum(style, animator->sums.items[i].longhand, animator->sums.items[i].sum);

  const skr_property *transform = NULL, *rotate = NULL;
  skr_progress progress;
  for (const skr_css_animation *a = animator->animations; a; a = a->next) {
    if (!skr_animation_progress(a, animator->time, &progress))
      continue;
    for (size_t i = 0; i < a->keyframes->track_count && skr_css_charge(styler, 16); i++) {
      const skr_track *track = &a->keyframes->tracks[i];
      if (!is_due(style, track->longhand))
        continue;
      if (track->longhand->read == skr_value_transform)
        transform = track->longhand;
      else if (track->longhand->read == skr_value_rotate)
        rotate = track->longhand;
      else
        apply_track(style, a, track->longhand,
                    skr_track_locate(styler, style->variables, a, track, progress));
    }
  }
  // A style holds these two as matrices, which cannot tell a full turn from none.
  if (transform)
    skr_css_animate_transform(style, transform);
  if (rotate)
    skr_css_animate_transform(style, rotate);
}
