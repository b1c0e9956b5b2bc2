// The outlines of decoration lines, and text-shadow.
#include "svg/text/ornament.h"

#include <skrender/filter.h>

enum { MOST_SHADOWS = 64, MOST_REPEATS = 4096 };

skr_rule skr_browser_rule(unsigned line, const skr_type *type, const skr_style *liner) {
  const skr_box_style *style = liner->box;
  const skr_length offset = liner->text->underline_offset;
  const double size = type->manner.size, ascent = type->metrics.ascent;
  skr_rule rule = {.thickness = size / 10,
                   .pattern = style->decoration_pattern,
                   .overline = line == SKR_LINE_OVER,
                   .skips_ink = line == SKR_LINE_UNDER && !liner->text->unbroken_underline};
  if (style->decoration_thickness.kind != SKR_LENGTH_AUTO)
    rule.thickness = skr_max(skr_length_resolve(style->decoration_thickness, size), size / 100);
  if (line == SKR_LINE_UNDER)
    rule.top =
        offset.kind == SKR_LENGTH_AUTO ? rule.thickness / 2 : skr_length_resolve(offset, size);
  else
    rule.top = rule.overline ? -ascent - rule.thickness : -ascent / 3 - rule.thickness / 2;
  return rule;
}

skr_status skr_add_outer_lines(skr_svg *svg, const skr_node *group, unsigned *lines) {
  static const uint8_t sets[] = {0, 1, 2, 3, 4, 5, 6, 7};
  if (!group)
    return SKR_OK;
  void **known = skr_table_pointer(svg->env, &svg->text->outer_lines, &svg->text->typesetter->arena,
                                   &group->index, sizeof group->index);
  if (!known)
    return skr_memory_failure(svg->env);
  if (!*known) {
    const skr_style *style;
    SKR_TRY(skr_style_in_place(svg, group, &style));
    unsigned own = style->box->decoration_lines;
    SKR_TRY(skr_add_outer_lines(svg, group->parent, &own));
    *known = (void *)&sets[own];
  }
  *lines |= *(const uint8_t *)*known;
  return SKR_OK;
}

void skr_add_polygon(skr_path_builder *builder, skr_affine place, const skr_point *corners,
                     size_t count) {
  for (size_t i = 0; i < count; i++) {
    const skr_point p = skr_map_point(place, corners[i]);
    (i ? skr_path_builder_line_to : skr_path_builder_move_to)(builder, p.x, p.y);
  }
  skr_path_builder_close(builder);
}

static void add_bar(skr_path_builder *builder, const skr_rule *rule, double from, double to,
                    double top) {
  const double bottom = top + rule->thickness;
  skr_add_polygon(builder, rule->place,
                  (skr_point[]){{from, top}, {to, top}, {to, bottom}, {from, bottom}}, 4);
}

// A band around a sine, from `from` to `to` within one period.
static void add_wave(skr_path_builder *builder, const skr_rule *rule, double from, double to,
                     double period) {
  enum { STEPS = 12 };
  const double height = rule->thickness * 0.75;
  const double middle = rule->top + rule->thickness * (rule->overline ? -0.5 : 1.5);
  skr_point corners[2 * STEPS + 2];
  for (int i = 0; i <= STEPS; i++) {
    const double x = (to - from) * i / STEPS, phase = 2 * SKR_PI * x / period;
    const double half = rule->thickness / 2 * hypot(1, 2 * SKR_PI * height / period * cos(phase));
    corners[i] = (skr_point){from + x, middle + height * sin(phase) - half};
    corners[2 * STEPS + 1 - i] = (skr_point){from + x, middle + height * sin(phase) + half};
  }
  skr_add_polygon(builder, rule->place, corners, SKR_COUNT_OF(corners));
}

skr_status skr_outline_rule(skr_svg *svg, const skr_rule *rule) {
  // In thicknesses: how long a mark is, and how far apart they begin.
  static const struct {
    double mark, period;
  } patterns[] = {
      [SKR_PATTERN_DOTTED] = {1, 2}, [SKR_PATTERN_DASHED] = {3, 5}, [SKR_PATTERN_WAVY] = {5, 5}};
  const double mark = patterns[rule->pattern].mark * rule->thickness;
  const double period = patterns[rule->pattern].period * rule->thickness;
  const double repeats = ceil((rule->to - rule->from) / period);
  if (!(repeats <= MOST_REPEATS)) {
    if (period > 0)
      skr_typesetter_warn(svg->text->typesetter,
                          "a line of decoration with over %d marks is drawn solid", MOST_REPEATS);
    add_bar(svg->builder, rule, rule->from, rule->to, rule->top);
    if (rule->pattern == SKR_PATTERN_DOUBLE)
      add_bar(svg->builder, rule, rule->from, rule->to,
              rule->top + rule->thickness * (rule->overline ? -1.5 : 1.5));
    return SKR_OK;
  }
  for (int i = 0; i < repeats; i++) {
    const double from = rule->from + i * period, to = skr_min(from + mark, rule->to);
    if (rule->pattern == SKR_PATTERN_WAVY)
      add_wave(svg->builder, rule, from, to, period);
    else
      add_bar(svg->builder, rule, from, to, rule->top);
  }
  return skr_svg_charge(svg, (uint64_t)skr_max(repeats, 0));
}

static skr_status end_blurred_group(skr_svg *svg, double deviation) {
  skr_effects effects = SKR_EFFECTS_INIT;
  skr_filter *filter = NULL;
  skr_status status = SKR_OK;
  if (deviation > 0) {
    skr_filter_builder *builder;
    SKR_TRY(skr_filter_builder_create(svg->context, &builder));
    skr_filter_blur(builder, NULL, deviation, deviation);
    status = skr_filter_builder_finish(builder, &filter);
    skr_filter_builder_destroy(builder);
  }
  effects.filter = filter;
  if (status == SKR_OK)
    status = skr_canvas_end_group(svg->canvas, &effects);
  skr_filter_release(filter);
  return status;
}

skr_status skr_draw_shadows(skr_svg *svg, const skr_css_shadow *shadows,
                            const skr_glyph_list *glyphs, bool filled, const skr_stroke *stroke,
                            skr_rect *ink) {
  const skr_css_shadow *stack[MOST_SHADOWS];
  const skr_rect source = *ink;
  size_t count = 0;
  for (; shadows && count < MOST_SHADOWS; shadows = shadows->next)
    stack[count++] = shadows;
  if (shadows)
    skr_typesetter_warn(svg->text->typesetter, "only the first %d shadows of a text are drawn",
                        MOST_SHADOWS);
  // A character's own cost is for a fill and a stroke.
  SKR_TRY(
      skr_svg_charge(svg, count * glyphs->count * (filled + !!stroke) * SKR_CHARACTER_COST / 2));
  while (count-- > 0) {
    const skr_css_shadow *shadow = stack[count];
    skr_paint paint = SKR_PAINT_INIT;
    paint.color = shadow->color;
    paint.hinted = true;
    SKR_TRY(skr_canvas_begin_group(svg->canvas));
    skr_canvas_translate(svg->canvas, shadow->dx, shadow->dy);
    if (filled)
      SKR_TRY(skr_fill_glyphs(&svg->text->painter, glyphs, &paint, false));
    if (stroke)
      SKR_TRY(skr_stroke_glyphs(&svg->text->painter, glyphs, stroke, &paint));
    SKR_TRY(end_blurred_group(svg, shadow->blur / 2));
    const skr_rect moved = skr_map_rect(skr_translation(shadow->dx, shadow->dy), source);
    *ink = skr_rect_union(*ink, skr_rect_grow(moved, shadow->blur * 1.5, shadow->blur * 1.5));
  }
  return SKR_OK;
}
