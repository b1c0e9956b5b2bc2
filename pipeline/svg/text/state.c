// Sets up a recording's typesetter, and turns computed styles into its types.
#include "svg/text/state.h"

#include "svg/text/layout.h"
#include "text/match.h"
#include "text/web.h"

#include <string.h>

// In user units. It keeps the products of sizes and font units within a float.
#define LARGEST_FONT_SIZE 1e6

static void warn(void *user, uint32_t line, const char *message) {
  skr_svg *svg = user;
  skr_tree_warn(svg->tree, &(skr_node){.line = line}, "%s", message);
}

static skr_status load(void *user, const void *origin, const char *url, uint8_t **bytes,
                       size_t *size) {
  skr_bytes loaded = {0};
  SKR_TRY(skr_svg_load(user, origin, url, &loaded));
  *bytes = loaded.data;
  *size = loaded.size;
  return SKR_OK;
}

static skr_status add_web_face(skr_typesetter *typesetter, const skr_css_font_face *rule) {
  size_t sources = 0, ranges = 0;
  for (const skr_css_font_source *source = rule->sources; source; source = source->next)
    sources++;
  for (const skr_css_range *range = rule->ranges; range; range = range->next)
    ranges++;
  skr_web_face *face = skr_typesetter_keep(typesetter, 1, sizeof *face);
  if (!face)
    return skr_memory_failure(typesetter->env);
  *face =
      (skr_web_face){.family = rule->family,
                     .sources = skr_typesetter_keep(typesetter, sources, sizeof *face->sources),
                     .ranges = skr_typesetter_keep(typesetter, ranges, sizeof *face->ranges),
                     .weight = {rule->weight[0], rule->weight[1]},
                     .stretch = {rule->stretch[0], rule->stretch[1]},
                     .slant = (skr_slant)rule->slant,
                     .overrides = {rule->size_adjust, rule->ascent, rule->descent, rule->line_gap},
                     .origin = rule->origin};
  if (!face->sources || !face->ranges)
    return skr_memory_failure(typesetter->env);
  for (const skr_css_font_source *source = rule->sources; source; source = source->next)
    face->sources[face->source_count++] = (skr_web_source){source->text, source->local};
  for (const skr_css_range *range = rule->ranges; range; range = range->next)
    face->ranges[face->range_count++] = (skr_character_range){range->first, range->last};
  return skr_add_web_face(typesetter, face);
}

static skr_status start(skr_svg *svg, skr_svg_text *text) {
  skr_fonts *fonts = svg->options.fonts;
  if (fonts && fonts->context != svg->context)
    return skr_fail(svg->env, SKR_ERROR_ARGUMENT, "the document's fonts belong to another context");
  if (!fonts)
    SKR_TRY(skr_fonts_create(svg->context, &text->own_fonts));
  SKR_TRY(skr_typesetter_create(fonts ? fonts : text->own_fonts,
                                &(skr_typesetter_hooks){svg, warn, load}, &text->typesetter));
  const skr_css_font_face *rule = svg->dom.styler ? skr_styler_font_faces(svg->dom.styler) : NULL;
  for (; rule; rule = rule->next) {
    if (rule->has_settings)
      skr_tree_warn(svg->tree, rule->origin,
                    "feature and variation settings in @font-face are not supported");
    SKR_TRY(add_web_face(text->typesetter, rule));
  }
  text->painter.typesetter = text->typesetter;
  skr_lend_glyph_documents(&text->glyph_documents, &text->painter, svg);
  return SKR_OK;
}

skr_status skr_svg_need_text(skr_svg *svg, const skr_node *node) {
  if (!svg->text) {
    svg->text = skr_alloc_zeroed(svg->env, 1, sizeof *svg->text);
    const skr_status status = svg->text ? start(svg, svg->text) : skr_memory_failure(svg->env);
    if (status != SKR_OK) {
      skr_svg_free_text(svg);
      return status;
    }
  }
  svg->text->typesetter->line = node ? node->line : 0;
  svg->text->painter.canvas = svg->canvas;
  return SKR_OK;
}

void skr_svg_free_text(skr_svg *svg) {
  skr_svg_text *text = svg->text;
  if (!text)
    return;
  skr_free_text_layout(text->spare_layout);
  skr_free_tracks(text->last_track);
  skr_free(text->tracks.slots);
  skr_free(text->types.slots);
  skr_free(text->outer_lines.slots);
  skr_free(text->crossings.slots);
  skr_close_glyph_documents(&text->glyph_documents);
  skr_painter_free(&text->painter);
  skr_typesetter_destroy(text->typesetter);
  skr_fonts_destroy(text->own_fonts);
  skr_free(text);
  svg->text = NULL;
}

static void add_settings(const skr_css_setting *list, skr_font_setting *settings, size_t *count) {
  for (; list && *count < SKR_MOST_SETTINGS; list = list->next)
    settings[(*count)++] = (skr_font_setting){SKR_FONT_TAG(list->tag), list->value};
}

// All that a type depends on. It has no padding, since it is a key.
typedef struct type_key {
  const skr_text_style *style;
  uintptr_t stance;
  double letter_spacing, word_spacing;
} type_key;

static skr_status make_type(skr_typesetter *typesetter, const type_key *key, skr_type **type) {
  const skr_text_style *style = key->style;
  const double size = skr_clamp(style->font_size, 0, LARGEST_FONT_SIZE);
  skr_type_spec spec = {
      .manner = {.size = size,
                 .letter_spacing = key->letter_spacing,
                 .word_spacing = key->word_spacing,
                 .traits = {style->weight, style->stretch, (skr_slant)style->slant},
                 .x_height = style->size_adjust,
                 .caps = style->caps,
                 .stance = key->stance,
                 .never_embolden = style->no_synthetic_weight,
                 .never_slant = style->no_synthetic_slant,
                 .never_reduce = style->no_synthetic_caps},
      .language = style->language};
  const skr_css_family *family = style->families;
  for (; family && spec.family_count < SKR_MOST_FAMILIES; family = family->next)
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
  if (family || spec.feature_count == SKR_MOST_SETTINGS ||
      spec.variation_count == SKR_MOST_SETTINGS)
    skr_typesetter_warn(typesetter,
                        "only the first %d font families, features or variations are used",
                        SKR_MOST_SETTINGS);
  return skr_find_type(typesetter, &spec, type);
}

_Static_assert((int)SKR_CSS_SLANT_OBLIQUE == SKR_SLANT_OBLIQUE &&
                   (int)SKR_CSS_CAPS_TITLING == SKR_CAPS_TITLING,
               "styles and types number slants and capitals alike");

skr_status skr_svg_type(skr_svg *svg, const skr_text_style *style, const skr_scope *scope,
                        skr_stance stance, skr_type **type) {
  const type_key key = {style, stance,
                        skr_scope_resolve(scope, style->letter_spacing, SKR_AXIS_DIAGONAL),
                        skr_scope_resolve(scope, style->word_spacing, SKR_AXIS_DIAGONAL)};
  void **slot = skr_table_pointer(svg->env, &svg->text->types, &svg->text->typesetter->arena, &key,
                                  sizeof key);
  if (!slot)
    return skr_memory_failure(svg->env);
  *type = *slot;
  if (!*type)
    SKR_TRY(make_type(svg->text->typesetter, &key, type));
  *slot = *type;
  return SKR_OK;
}

static void measure_type(const skr_type *type, skr_font_units *units) {
  enum { WATER = 0x6C34 }; // the ideograph that CSS measures
  const skr_font_metrics *font = &type->font->metrics;
  const double scale = skr_type_size(type, type->font) / type->manner.size;
  uint32_t glyph;
  double advance;
  units->ex = font->x_height * scale;
  units->cap = font->cap_height * scale;
  units->line = (font->ascent + font->descent + font->line_gap) * scale;
  if (skr_font_character(type->font, '0', &glyph, &advance))
    units->ch = advance * scale;
  if (skr_font_character(type->font, WATER, &glyph, &advance))
    units->ic = advance * scale;
}

skr_status skr_svg_measure_font(void *user, const skr_node *origin, const skr_text_style *font,
                                skr_font_units *units) {
  skr_svg *svg = user;
  skr_type *type = NULL;
  SKR_TRY(skr_svg_need_text(svg, origin));
  const skr_status status = make_type(svg->text->typesetter, &(type_key){.style = font}, &type);
  if (status == SKR_OK && type->font && type->manner.size > 0)
    measure_type(type, units);
  if (!svg->dom.styler) // the web fonts are not known yet
    skr_svg_free_text(svg);
  return status;
}
