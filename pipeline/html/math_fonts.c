// What a font's MATH table gives to formulas: the constants of their layout, and larger glyphs for
// fences, radical signs and the like. Most fonts have no such table, so both have a fallback.
#include "html/math.h"

// A glyph is scaled only if it must grow by more than this, so that the brackets around plain
// letters keep their shape.
#define LEAST_SCALING 1.3

enum { MAX_VARIANTS = 32, MAX_PARTS = 16, MAX_REPEATS = 256 };

#define CONSTANT(name) HB_OT_MATH_CONSTANT_##name

double skr_math_constant(const skr_run_style *font, hb_ot_math_constant_t which) {
  // Each is a sum of these three lengths: the thickness of an underline, the x-height and the em.
  static const struct {
    float rules, x_heights, ems;
  } fallbacks[CONSTANT(RADICAL_DEGREE_BOTTOM_RAISE_PERCENT)] = {
      [CONSTANT(AXIS_HEIGHT)] = {.x_heights = 0.5F},
      [CONSTANT(ACCENT_BASE_HEIGHT)] = {.x_heights = 1},
      [CONSTANT(SUBSCRIPT_SHIFT_DOWN)] = {.x_heights = 1 / 3.0F},
      [CONSTANT(SUBSCRIPT_TOP_MAX)] = {.x_heights = 0.8F},
      [CONSTANT(SUBSCRIPT_BASELINE_DROP_MIN)] = {.x_heights = 0.5F},
      [CONSTANT(SUPERSCRIPT_SHIFT_UP)] = {.x_heights = 1},
      [CONSTANT(SUPERSCRIPT_SHIFT_UP_CRAMPED)] = {.x_heights = 1},
      [CONSTANT(SUPERSCRIPT_BOTTOM_MIN)] = {.x_heights = 0.25F},
      [CONSTANT(SUPERSCRIPT_BASELINE_DROP_MAX)] = {.x_heights = 0.5F},
      [CONSTANT(SUB_SUPERSCRIPT_GAP_MIN)] = {.ems = 0.2F},
      [CONSTANT(SUPERSCRIPT_BOTTOM_MAX_WITH_SUBSCRIPT)] = {.x_heights = 0.8F},
      [CONSTANT(SPACE_AFTER_SCRIPT)] = {.ems = 0.2F},
      [CONSTANT(STACK_GAP_MIN)] = {.rules = 3},
      [CONSTANT(STACK_DISPLAY_STYLE_GAP_MIN)] = {.rules = 7},
      [CONSTANT(FRACTION_NUMERATOR_GAP_MIN)] = {.rules = 1},
      [CONSTANT(FRACTION_NUM_DISPLAY_STYLE_GAP_MIN)] = {.rules = 3},
      [CONSTANT(FRACTION_RULE_THICKNESS)] = {.rules = 1},
      [CONSTANT(FRACTION_DENOMINATOR_GAP_MIN)] = {.rules = 1},
      [CONSTANT(FRACTION_DENOM_DISPLAY_STYLE_GAP_MIN)] = {.rules = 3},
      [CONSTANT(OVERBAR_VERTICAL_GAP)] = {.rules = 3},
      [CONSTANT(OVERBAR_EXTRA_ASCENDER)] = {.rules = 1},
      [CONSTANT(UNDERBAR_VERTICAL_GAP)] = {.rules = 3},
      [CONSTANT(UNDERBAR_EXTRA_DESCENDER)] = {.rules = 1},
      [CONSTANT(RADICAL_VERTICAL_GAP)] = {.rules = 1.25F},
      [CONSTANT(RADICAL_DISPLAY_STYLE_VERTICAL_GAP)] = {.rules = 1, .x_heights = 0.25F},
      [CONSTANT(RADICAL_RULE_THICKNESS)] = {.rules = 1},
      [CONSTANT(RADICAL_EXTRA_ASCENDER)] = {.rules = 1},
      [CONSTANT(RADICAL_KERN_BEFORE_DEGREE)] = {.ems = 5 / 18.0F},
      [CONSTANT(RADICAL_KERN_AFTER_DEGREE)] = {.ems = -10 / 18.0F}};
  const bool in_percent = which == CONSTANT(RADICAL_DEGREE_BOTTOM_RAISE_PERCENT);
  if (font->font && hb_ot_math_has_data(hb_font_get_face(font->font->hb_font)))
    return hb_ot_math_get_constant(font->font->hb_font, which) *
           (in_percent ? 0.01 : skr_font_size(font, font->font) / SKR_SHAPING_SCALE);
  if (in_percent)
    return 0.6;
  return fallbacks[which].rules * font->metrics.line_thickness +
         fallbacks[which].x_heights * font->metrics.x_height +
         fallbacks[which].ems * font->params.size;
}

// ---- Larger glyphs

typedef struct enlarger {
  skr_html *html;
  skr_font *font;
  double size, unit; // of an em, and of HarfBuzz's units, in pixels
  skr_axis axis;
  hb_direction_t direction;
  skr_large_glyph *large;
} enlarger;

static skr_rect ink_of(const enlarger *e, hb_codepoint_t id) {
  hb_glyph_extents_t ink = {0};
  hb_font_get_glyph_extents(e->font->hb_font, id, &ink);
  return (skr_rect){ink.x_bearing * e->unit, -(ink.y_bearing * e->unit),
                    ((double)ink.x_bearing + ink.width) * e->unit,
                    -((double)ink.y_bearing + ink.height) * e->unit};
}

static void add_part(const enlarger *e, hb_codepoint_t id, skr_affine place) {
  skr_large_glyph *large = e->large;
  const skr_rect ink = skr_map_rect(place, ink_of(e, id));
  const double advance = hb_font_get_glyph_h_advance(e->font->hb_font, id) * e->unit;
  large->width = skr_max(place.e + advance * place.a, large->width);
  large->above = large->count ? skr_max(-ink.y0, large->above) : -ink.y0;
  large->below = large->count ? skr_max(ink.y1, large->below) : ink.y1;
  large->parts[large->count++] = (skr_placed_glyph){
      .font = e->font, .id = id, .placement = skr_concat(place, skr_scaling(e->size, e->size))};
}

static skr_status make_parts(const enlarger *e, size_t count) {
  SKR_TRY(skr_svg_charge(e->html->svg, count * SKR_CHARACTER_COST));
  e->large->parts = skr_html_alloc(e->html, count, sizeof *e->large->parts);
  return e->large->parts ? SKR_OK : skr_memory_failure(e->html->svg->env);
}

// Joins the font's parts for a glyph, from the bottom or the left. The extenders among them are
// repeated as often as it takes, and all overlap by as much as makes the length right. It adds
// nothing if the font has no such parts.
static skr_status assemble(const enlarger *e, hb_codepoint_t id, double target) {
  hb_ot_math_glyph_part_t parts[MAX_PARTS];
  unsigned count = MAX_PARTS;
  hb_position_t correction = 0;
  hb_ot_math_get_glyph_assembly(e->font->hb_font, id, e->direction, 0, &count, parts, &correction);
  const double least =
      hb_ot_math_get_min_connector_overlap(e->font->hb_font, e->direction) * e->unit;
  double lengths[2] = {0, 0}, counts[2] = {0, 0},
         most = INFINITY; // of the fixed, and the extenders
  for (unsigned i = 0; i < count; i++) {
    const bool extends = parts[i].flags & HB_OT_MATH_GLYPH_PART_FLAG_EXTENDER;
    lengths[extends] += parts[i].full_advance * e->unit;
    counts[extends]++;
    if (i > 0 || extends)
      most = skr_min(parts[i].start_connector_length * e->unit, most);
    if (i + 1 < count || extends)
      most = skr_min(parts[i].end_connector_length * e->unit, most);
  }
  const double gain = lengths[true] - least * counts[true];
  if (!(gain > 0))
    return SKR_OK;
  const double lacking = target - lengths[false] + least * (counts[false] - 1);
  const size_t repeats = (size_t)skr_clamp(ceil(lacking / gain), counts[false] == 0, MAX_REPEATS);
  const double total = counts[false] + (double)repeats * counts[true];
  const double excess = lengths[false] + (double)repeats * lengths[true] - target;
  const double overlap = skr_max(skr_min(excess / (total - 1), most), least);
  SKR_TRY(make_parts(e, (size_t)total));
  double at = 0;
  for (unsigned i = 0; i < count; i++) {
    const size_t copies = parts[i].flags & HB_OT_MATH_GLYPH_PART_FLAG_EXTENDER ? repeats : 1;
    for (size_t copy = 0; copy < copies; copy++) {
      const skr_rect ink = ink_of(e, parts[i].glyph);
      add_part(e, parts[i].glyph,
               e->axis == SKR_AXIS_X ? skr_translation(at, 0) : skr_translation(0, -at - ink.y1));
      at += parts[i].full_advance * e->unit - overlap;
    }
  }
  e->large->italic_correction = correction * e->unit;
  return SKR_OK;
}

static double length_of(const enlarger *e, hb_codepoint_t id) {
  const skr_rect ink = ink_of(e, id);
  return e->axis == SKR_AXIS_X ? hb_font_get_glyph_h_advance(e->font->hb_font, id) * e->unit
                               : ink.y1 - ink.y0;
}

// A glyph that is scaled up also grows a little wider, or its ends would look too heavy for it.
skr_status skr_enlarge_glyph(skr_html *html, const skr_glyph *glyph, skr_axis axis, double target,
                             bool may_scale, skr_large_glyph *large) {
  const enlarger e = {.html = html,
                      .font = glyph->font,
                      .size = glyph->size,
                      .unit = (double)glyph->size / SKR_SHAPING_SCALE,
                      .axis = axis,
                      .direction = axis == SKR_AXIS_X ? HB_DIRECTION_LTR : HB_DIRECTION_BTT,
                      .large = large};
  hb_ot_math_glyph_variant_t variants[MAX_VARIANTS];
  unsigned count = MAX_VARIANTS;
  hb_ot_math_get_glyph_variants(e.font->hb_font, glyph->id, e.direction, 0, &count, variants);
  hb_codepoint_t id = glyph->id;
  for (unsigned i = 0; i < count && length_of(&e, id) < target; i++)
    id = variants[i].glyph;
  *large = (skr_large_glyph){0};
  if (may_scale && length_of(&e, id) < target)
    SKR_TRY(assemble(&e, glyph->id, target));
  if (large->count)
    return SKR_OK;
  double scale = target / length_of(&e, id);
  scale = may_scale && scale > LEAST_SCALING && scale < INFINITY ? scale : 1;
  SKR_TRY(make_parts(&e, 1));
  add_part(&e, id,
           axis == SKR_AXIS_X ? skr_scaling(scale, 1)
                              : skr_scaling(skr_min(cbrt(scale), 1.5), scale));
  large->italic_correction = hb_ot_math_get_glyph_italics_correction(e.font->hb_font, id) * e.unit;
  return SKR_OK;
}
