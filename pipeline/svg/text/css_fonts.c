// Translates CSS into the terms of text/: @font-face rules become web faces, and computed styles
// become run styles. It also measures fonts for CSS's font-relative units.
#include "svg/text/state.h"

#include "text/web.h"

#include <hb-ot.h>

// In user units. It keeps the products of sizes and font units within a float.
#define MAX_FONT_SIZE 1e6

// ---- Web fonts

static skr_status add_web_face(skr_typesetter *typesetter, const skr_css_font_face *rule) {
  size_t sources = 0, ranges = 0;
  for (const skr_css_font_source *source = rule->sources; source; source = source->next)
    sources++;
  for (const skr_css_range *range = rule->ranges; range; range = range->next)
    ranges++;
  skr_web_face *face = skr_typesetter_alloc(typesetter, 1, sizeof *face);
  if (!face)
    return skr_memory_failure(typesetter->env);
  *face =
      (skr_web_face){.family = rule->family,
                     .sources = skr_typesetter_alloc(typesetter, sources, sizeof *face->sources),
                     .ranges = skr_typesetter_alloc(typesetter, ranges, sizeof *face->ranges),
                     .weight = {rule->weight[0], rule->weight[1]},
                     .stretch = {rule->stretch[0], rule->stretch[1]},
                     .slant = (skr_slant)rule->slant,
                     .overrides = {.scale = rule->size_adjust,
                                   .ascent = rule->ascent,
                                   .descent = rule->descent,
                                   .line_gap = rule->line_gap},
                     .origin = rule->origin};
  if (!face->sources || !face->ranges)
    return skr_memory_failure(typesetter->env);
  for (const skr_css_font_source *source = rule->sources; source; source = source->next)
    face->sources[face->source_count++] =
        (skr_web_source){.text = source->text, .local = source->local};
  for (const skr_css_range *range = rule->ranges; range; range = range->next)
    face->ranges[face->range_count++] = (skr_character_range){range->first, range->last};
  return skr_add_web_face(typesetter, face);
}

skr_status skr_svg_add_web_fonts(skr_svg *svg) {
  const skr_css_font_face *rule = svg->dom.styler ? skr_styler_font_faces(svg->dom.styler) : NULL;
  for (; rule; rule = rule->next) {
    if (rule->has_settings)
      skr_tree_warn(svg->tree, rule->origin,
                    "feature and variation settings in @font-face are not supported");
    SKR_TRY(add_web_face(svg->text->typesetter, rule));
  }
  return SKR_OK;
}

// ---- Run styles

static void add_settings(const skr_css_setting *list, skr_font_setting *settings, size_t *count) {
  for (; list && *count < SKR_MAX_SETTINGS; list = list->next)
    settings[(*count)++] = (skr_font_setting){SKR_FONT_TAG(list->tag), list->value};
}

// All that a run style depends on. Computed styles are interned, so this short key spares most
// texts the long one of skr_find_run_style(). It has no padding.
typedef struct style_key {
  const skr_text_style *style;
  uintptr_t orientation;
  double letter_spacing, word_spacing;
} style_key;

static skr_status make_run_style(skr_typesetter *typesetter, const style_key *key,
                                 skr_run_style **run_style) {
  const skr_text_style *style = key->style;
  const double size = skr_clamp(style->font_size, 0, MAX_FONT_SIZE);
  skr_run_style_spec spec = {.params = {.size = size,
                                        .letter_spacing = key->letter_spacing,
                                        .word_spacing = key->word_spacing,
                                        .traits = {.weight = style->weight,
                                                   .stretch = style->stretch,
                                                   .slant = (skr_slant)style->slant},
                                        .x_height = style->size_adjust,
                                        .caps = style->caps,
                                        .orientation = key->orientation,
                                        .no_synthetic_bold = style->no_synthetic_weight,
                                        .no_synthetic_oblique = style->no_synthetic_slant,
                                        .no_synthetic_caps = style->no_synthetic_caps},
                             .language = style->language};
  const skr_css_family *family = style->families;
  for (; family && spec.family_count < SKR_MAX_FAMILIES; family = family->next)
    spec.families[spec.family_count++] = family->name;
  if (style->no_kerning) {
    spec.features[spec.feature_count++] = (skr_font_setting){SKR_FONT_TAG("kern"), 0};
    spec.features[spec.feature_count++] = (skr_font_setting){SKR_FONT_TAG("vkrn"), 0};
  }
  add_settings(style->ligatures, spec.features, &spec.feature_count);
  add_settings(style->numerals, spec.features, &spec.feature_count);
  add_settings(style->position, spec.features, &spec.feature_count);
  add_settings(style->east_asian, spec.features, &spec.feature_count);
  add_settings(style->features, spec.features, &spec.feature_count);
  add_settings(style->variations, spec.variations, &spec.variation_count);
  if (family || spec.feature_count == SKR_MAX_SETTINGS || spec.variation_count == SKR_MAX_SETTINGS)
    skr_typesetter_warn(typesetter,
                        "only the first %d font families, features or variations are used",
                        SKR_MAX_SETTINGS);
  return skr_find_run_style(typesetter, &spec, run_style);
}

_Static_assert((int)SKR_CSS_SLANT_OBLIQUE == SKR_SLANT_OBLIQUE &&
                   (int)SKR_CSS_CAPS_TITLING == SKR_CAPS_TITLING,
               "CSS and run styles number slants and capitals alike");

skr_status skr_svg_run_style(skr_svg *svg, const skr_text_style *style, const skr_scope *scope,
                             skr_glyph_orientation orientation, skr_run_style **run_style) {
  const style_key key = {
      .style = style,
      .orientation = orientation,
      .letter_spacing = skr_scope_resolve(scope, style->letter_spacing, SKR_AXIS_DIAGONAL),
      .word_spacing = skr_scope_resolve(scope, style->word_spacing, SKR_AXIS_DIAGONAL)};
  void **slot = skr_table_pointer(svg->env, &svg->text->run_styles, &svg->text->typesetter->arena,
                                  &key, sizeof key);
  if (!slot)
    return skr_memory_failure(svg->env);
  *run_style = *slot;
  if (!*run_style)
    SKR_TRY(make_run_style(svg->text->typesetter, &key, run_style));
  *slot = *run_style;
  return SKR_OK;
}

// ---- Font-relative units

static void measure_units(const skr_run_style *run_style, skr_font_units *units) {
  enum { WATER = 0x6C34 }; // the ideograph that defines the unit ic
  const skr_font_metrics *font = &run_style->font->metrics;
  const double scale = skr_font_size(run_style, run_style->font) / run_style->params.size;
  uint32_t glyph;
  double advance;
  units->ex = font->x_height * scale;
  units->cap = font->cap_height * scale;
  units->line = (font->ascent + font->descent + font->line_gap) * scale;
  if (skr_font_character(run_style->font, '0', &glyph, &advance))
    units->ch = advance * scale;
  if (skr_font_character(run_style->font, WATER, &glyph, &advance))
    units->ic = advance * scale;
  hb_font_t *hb_font = run_style->font->hb_font;
  const int script =
      hb_ot_math_get_constant(hb_font, HB_OT_MATH_CONSTANT_SCRIPT_PERCENT_SCALE_DOWN);
  const int second =
      hb_ot_math_get_constant(hb_font, HB_OT_MATH_CONSTANT_SCRIPT_SCRIPT_PERCENT_SCALE_DOWN);
  if (script > 0 && second > 0) {
    units->script = script / 100.0;
    units->script_script = second / 100.0;
  }
}

skr_status skr_svg_measure_font(void *user, const skr_node *origin, const skr_text_style *font,
                                skr_font_units *units) {
  skr_svg *svg = user;
  skr_run_style *run_style = NULL;
  SKR_TRY(skr_svg_ensure_text(svg, origin));
  const skr_status status =
      make_run_style(svg->text->typesetter, &(style_key){.style = font}, &run_style);
  if (status == SKR_OK && run_style->font && run_style->params.size > 0)
    measure_units(run_style, units);
  if (!svg->dom.styler) // the web fonts are not known yet, so this state must not be kept
    skr_svg_free_text(svg);
  return status;
}
