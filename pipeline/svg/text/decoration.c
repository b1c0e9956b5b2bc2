// Where the lines of text-decoration lie, and their outlines: solid, double, dotted, dashed or
// wavy.
#include "svg/text/decoration.h"

// A line with more dots, dashes or waves is drawn solid. Each would be far below a pixel.
enum { MAX_REPEATS = 4096 };

skr_decoration skr_browser_decoration(unsigned line, const skr_run_style *run_style,
                                      const skr_style *decorator) {
  const skr_box_style *style = decorator->box;
  const skr_length offset = decorator->text->underline_offset;
  const double size = run_style->params.size, ascent = run_style->metrics.ascent;
  skr_decoration decoration = {.thickness = size / 10,
                               .pattern = style->decoration_pattern,
                               .overline = line == SKR_LINE_OVER,
                               .skips_ink =
                                   line == SKR_LINE_UNDER && !decorator->text->unbroken_underline};
  if (style->decoration_thickness.kind != SKR_LENGTH_AUTO)
    decoration.thickness =
        skr_max(skr_length_resolve(style->decoration_thickness, size), size / 100);
  if (line == SKR_LINE_UNDER)
    decoration.top = offset.kind == SKR_LENGTH_AUTO ? decoration.thickness / 2
                                                    : skr_length_resolve(offset, size);
  else
    decoration.top = decoration.overline ? -ascent - decoration.thickness
                                         : -ascent / 3 - decoration.thickness / 2;
  return decoration;
}

// Decorations propagate to descendants without being inherited, so the ancestors must be asked.
// Each group's answer is cached, or many texts deep in a document would take quadratic time.
skr_status skr_add_outer_decorations(skr_svg *svg, const skr_node *group, unsigned *lines) {

  if (!group)
    return SKR_OK;
  struct {
    unsigned lines;
    bool found;
  } *known = skr_typesetter_record(svg->text->typesetter, &svg->text->outer_decorations,
                                   SKR_KEY_OF(group->index), sizeof *known);
  if (!known)
    return skr_memory_failure(svg->env);
  if (!known->found) {
    const skr_style *style;
    SKR_TRY(skr_style_in_place(svg, group, &style));
    known->lines = style->box->decoration_lines;
    SKR_TRY(skr_add_outer_decorations(svg, group->parent, &known->lines));
    known->found = true;
  }
  *lines |= known->lines;
  return SKR_OK;
}

void skr_add_polygon(skr_path_builder *builder, skr_affine transform, const skr_point *corners,
                     size_t count) {
  for (size_t i = 0; i < count; i++) {
    const skr_point p = skr_map_point(transform, corners[i]);
    (i ? skr_path_builder_line_to : skr_path_builder_move_to)(builder, p.x, p.y);
  }
  skr_path_builder_close(builder);
}

static void add_bar(skr_path_builder *builder, const skr_decoration *decoration, double from,
                    double to, double top) {
  const double bottom = top + decoration->thickness;
  skr_add_polygon(builder, decoration->transform,
                  (skr_point[]){{from, top}, {to, top}, {to, bottom}, {from, bottom}}, 4);
}

// One period of a wavy line, or the start of one, as a polygon around a sine. The band is made
// taller where the sine is steep, so that its thickness looks even.
static void add_wave(skr_path_builder *builder, const skr_decoration *decoration, double from,
                     double to, double period) {
  enum { STEPS = 12 };
  const double height = decoration->thickness * 0.75;
  const double middle =
      decoration->top + decoration->thickness * (decoration->overline ? -0.5 : 1.5);
  skr_point corners[2 * STEPS + 2];
  for (int i = 0; i <= STEPS; i++) {
    const double x = (to - from) * i / STEPS, phase = 2 * SKR_PI * x / period;
    const double half =
        decoration->thickness / 2 * hypot(1, 2 * SKR_PI * height / period * cos(phase));
    corners[i] = (skr_point){from + x, middle + height * sin(phase) - half};
    corners[2 * STEPS + 1 - i] = (skr_point){from + x, middle + height * sin(phase) + half};
  }
  skr_add_polygon(builder, decoration->transform, corners, SKR_COUNT_OF(corners));
}

skr_status skr_outline_decoration(skr_svg *svg, const skr_decoration *decoration) {
  // In thicknesses: the length of a mark, and the distance from its start to the next one's.
  static const struct {
    double mark, period;
  } patterns[] = {
      [SKR_PATTERN_DOTTED] = {1, 2}, [SKR_PATTERN_DASHED] = {3, 5}, [SKR_PATTERN_WAVY] = {5, 5}};
  const double mark = patterns[decoration->pattern].mark * decoration->thickness;
  const double period = patterns[decoration->pattern].period * decoration->thickness;
  const double repeats = ceil((decoration->to - decoration->from) / period);
  if (!(repeats <= MAX_REPEATS)) { // also a solid or double line, whose period is 0
    if (period > 0)
      skr_typesetter_warn(svg->text->typesetter,
                          "a line of decoration with over %d marks is drawn solid", MAX_REPEATS);
    add_bar(svg->builder, decoration, decoration->from, decoration->to, decoration->top);
    if (decoration->pattern == SKR_PATTERN_DOUBLE)
      add_bar(svg->builder, decoration, decoration->from, decoration->to,
              decoration->top + decoration->thickness * (decoration->overline ? -1.5 : 1.5));
    return SKR_OK;
  }
  for (int i = 0; i < repeats; i++) {
    const double from = decoration->from + i * period, to = skr_min(from + mark, decoration->to);
    if (decoration->pattern == SKR_PATTERN_WAVY)
      add_wave(svg->builder, decoration, from, to, period);
    else
      add_bar(svg->builder, decoration, from, to, decoration->top);
  }
  return skr_svg_charge(svg, (uint64_t)skr_max(repeats, 0));
}
