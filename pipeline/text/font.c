// A font's metrics, from HarfBuzz, and its glyphs' outlines, from FreeType. Outlines are unhinted
// and in ems, so each is built once and serves every size.
#include "text/face.h"

#include "base/affine.h"

#include <string.h>

// FreeType computes in integer font units. Outlines are scaled up by this much first, so that
// emboldening and the midpoints of TrueType curves are not rounded.
enum { ENLARGEMENT = 64 };

// How much wider the stems of a synthesised bold are, in ems, as browsers have it.
#define BOLD_GAIN (1.0 / 32)

typedef struct skr_glyph_page {
  skr_path *paths[256];
  bool loaded[256];
} glyph_page;

static double metric(const skr_font *font, hb_ot_metrics_tag_t tag, double otherwise) {
  hb_position_t value = 0;
  hb_ot_metrics_get_position(font->hb_font, tag, &value);
  return value ? (double)value / SKR_SHAPING_SCALE : otherwise;
}

// The height that the font states, or else the measured height of a typical letter.
static double letter_height(const skr_font *font, hb_ot_metrics_tag_t tag, uint32_t sample,
                            double otherwise) {
  const double stated = metric(font, tag, 0);
  hb_codepoint_t glyph;
  hb_glyph_extents_t extents;
  if (stated > 0)
    return stated;
  if (hb_font_get_nominal_glyph(font->hb_font, sample, &glyph) &&
      hb_font_get_glyph_extents(font->hb_font, glyph, &extents) && extents.y_bearing > 0)
    return (double)extents.y_bearing / SKR_SHAPING_SCALE;
  return otherwise;
}

// Where the font lacks a metric, it gets a value that is typical of Latin text fonts.
static skr_font_metrics measure(const skr_font *font) {
  skr_font_metrics metrics = {.ascent = 0.8, .descent = 0.2};
  hb_font_extents_t extents;
  if (hb_font_get_h_extents(font->hb_font, &extents) && extents.ascender > extents.descender) {
    metrics.ascent = (double)extents.ascender / SKR_SHAPING_SCALE;
    metrics.descent = -(double)extents.descender / SKR_SHAPING_SCALE;
    metrics.line_gap = skr_max((double)extents.line_gap / SKR_SHAPING_SCALE, 0);
  }
  const skr_font_overrides *given = &font->params.overrides;
  metrics.ascent = given->ascent < 0 ? metrics.ascent : given->ascent;
  metrics.descent = given->descent < 0 ? metrics.descent : given->descent;
  metrics.line_gap = given->line_gap < 0 ? metrics.line_gap : given->line_gap;
  metrics.x_height = letter_height(font, HB_OT_METRICS_TAG_X_HEIGHT, 'x', metrics.ascent * 0.56);
  metrics.cap_height = letter_height(font, HB_OT_METRICS_TAG_CAP_HEIGHT, 'H', metrics.ascent);
  metrics.underline = metric(font, HB_OT_METRICS_TAG_UNDERLINE_OFFSET, -0.1);
  metrics.strikeout = metric(font, HB_OT_METRICS_TAG_STRIKEOUT_OFFSET, metrics.x_height / 2);
  metrics.line_thickness = fabs(metric(font, HB_OT_METRICS_TAG_UNDERLINE_SIZE, 0.05));
  return metrics;
}

static skr_status create_font(skr_font_libraries *libraries, skr_face *face,
                              const skr_font_params *params, skr_font **made) {
  skr_open_face *open = face->open;
  skr_font *font = skr_alloc_zeroed(libraries->env, 1, sizeof *font);
  if (!font)
    return skr_memory_failure(libraries->env);
  font->face = face;
  font->params = *params;
  font->hb_font = hb_font_create(open->hb_face);
  if (hb_font_get_face(font->hb_font) != open->hb_face) {
    skr_font_destroy(font);
    return skr_harfbuzz_failure(libraries->env);
  }
  hb_font_set_scale(font->hb_font, SKR_SHAPING_SCALE, SKR_SHAPING_SCALE);
  hb_variation_t variations[SKR_MAX_AXES];
  for (uint32_t i = 0; i < open->axis_count; i++)
    variations[i] = (hb_variation_t){open->axes[i].tag, params->coordinates[i]};
  if (open->axis_count)
    hb_font_set_variations(font->hb_font, variations, open->axis_count);
  font->metrics = measure(font);
  font->previous = open->last_font;
  open->last_font = *made = font;
  return SKR_OK;
}

skr_status skr_face_font(skr_font_libraries *libraries, skr_face *face,
                         const skr_font_params *params, skr_font **font) {
  const size_t size =
      offsetof(skr_font_params, coordinates) + face->open->axis_count * sizeof(float);
  void **slot =
      skr_table_pointer(libraries->env, &face->open->fonts, &face->open->arena, params, size);
  if (!slot)
    return skr_memory_failure(libraries->env);
  *font = *slot;
  if (!*font)
    SKR_TRY(create_font(libraries, face, params, font));
  *slot = *font;
  return SKR_OK;
}

void skr_font_destroy(skr_font *font) {
  for (size_t i = 0; i < SKR_COUNT_OF(font->pages); i++) {
    for (size_t k = 0; font->pages[i] && k < SKR_COUNT_OF(font->pages[i]->paths); k++)
      skr_path_release(font->pages[i]->paths[k]);
    skr_free(font->pages[i]);
  }
  hb_font_destroy(font->hb_font);
  skr_free(font);
}

bool skr_font_character(const skr_font *font, uint32_t c, uint32_t *glyph, double *advance) {
  if (!hb_font_get_nominal_glyph(font->hb_font, c, glyph))
    return false;
  *advance = (double)hb_font_get_glyph_h_advance(font->hb_font, *glyph) / SKR_SHAPING_SCALE;
  return true;
}

// ---- Outlines

// Receives an outline from FreeType.
typedef struct outline_sink {
  skr_path_builder *builder;
  skr_affine to_ems;
  bool in_contour;
} outline_sink;

static skr_point to_ems(const outline_sink *sink, const FT_Vector *point) {
  return skr_map_point(sink->to_ems, (skr_point){(double)point->x, (double)point->y});
}

static int move_to(const FT_Vector *to, void *user) {
  outline_sink *sink = user;
  const skr_point p = to_ems(sink, to);
  if (sink->in_contour)
    skr_path_builder_close(sink->builder);
  skr_path_builder_move_to(sink->builder, p.x, p.y);
  sink->in_contour = true;
  return 0;
}

static int line_to(const FT_Vector *to, void *user) {
  const outline_sink *sink = user;
  const skr_point p = to_ems(sink, to);
  skr_path_builder_line_to(sink->builder, p.x, p.y);
  return 0;
}

static int quad_to(const FT_Vector *control, const FT_Vector *to, void *user) {
  const outline_sink *sink = user;
  const skr_point c = to_ems(sink, control), p = to_ems(sink, to);
  skr_path_builder_quad_to(sink->builder, c.x, c.y, p.x, p.y);
  return 0;
}

static int cubic_to(const FT_Vector *first, const FT_Vector *second, const FT_Vector *to,
                    void *user) {
  const outline_sink *sink = user;
  const skr_point c = to_ems(sink, first), d = to_ems(sink, second), p = to_ems(sink, to);
  skr_path_builder_cubic_to(sink->builder, c.x, c.y, d.x, d.y, p.x, p.y);
  return 0;
}

static skr_status convert_outline(skr_font_libraries *libraries, const skr_font *font,
                                  FT_Outline *outline, skr_path **path) {
  static const FT_Outline_Funcs steps = {
      .move_to = move_to, .line_to = line_to, .conic_to = quad_to, .cubic_to = cubic_to};
  static const FT_Matrix enlarge = {.xx = ENLARGEMENT << 16, .yy = ENLARGEMENT << 16}; // 16.16
  const double em = font->face->open->units_per_em * ENLARGEMENT;
  FT_Outline_Transform(outline, &enlarge);
  if (font->params.bold) {
    const FT_Pos gain = lround(em * BOLD_GAIN);
    FT_Outline_Embolden(outline, gain);
    FT_Outline_Translate(outline, -gain / 2, -gain / 2);
  }
  outline_sink sink = {.to_ems = skr_concat(skr_font_slant(font), skr_scaling(1 / em, -1 / em))};
  SKR_TRY(skr_path_builder_create(libraries->context, &sink.builder));
  FT_Outline_Decompose(outline, &steps, &sink);
  if (sink.in_contour)
    skr_path_builder_close(sink.builder);
  const skr_status status = skr_path_builder_finish(sink.builder, path);
  skr_path_builder_destroy(sink.builder);
  return status;
}

// Sets FreeType's face to the font's point on the axes. All fonts of a face share it, since it is
// needed only for a glyph's first use.
static skr_status select_instance(skr_font_libraries *libraries, const skr_font *font) {
  skr_open_face *open = font->face->open;
  if (!open->axis_count || open->ft_instance == font)
    return SKR_OK;
  FT_Fixed coordinates[SKR_MAX_AXES];
  for (uint32_t i = 0; i < open->axis_count; i++)
    coordinates[i] = lround(font->params.coordinates[i] * 65536.0);
  open->ft_instance = NULL;
  FT_Set_Var_Design_Coordinates(open->ft_face, open->axis_count, coordinates);
  SKR_TRY(skr_check_freetype(libraries));
  open->ft_instance = font;
  return SKR_OK;
}

static skr_status load_outline(skr_font_libraries *libraries, const skr_font *font, uint32_t glyph,
                               skr_path **path) {
  skr_open_face *open = font->face->open;
  SKR_TRY(skr_check_clock(libraries->env));
  SKR_TRY(skr_face_open_freetype(libraries, open));
  FT_Error error = !open->ft_face;
  if (!error) {
    SKR_TRY(select_instance(libraries, font));
    error = FT_Load_Glyph(open->ft_face, glyph, FT_LOAD_NO_SCALE);
    SKR_TRY(skr_check_freetype(libraries));
  }
  if (error && !font->face->traits.color)
    skr_warn(libraries->env, 0, "glyph %u of the font \"%s\" is broken, and is not drawn", glyph,
             font->face->family);
  if (error || open->ft_face->glyph->format != FT_GLYPH_FORMAT_OUTLINE ||
      open->ft_face->glyph->outline.n_points == 0)
    return SKR_OK;
  return convert_outline(libraries, font, &open->ft_face->glyph->outline, path);
}

skr_status skr_font_outline(skr_font_libraries *libraries, skr_font *font, uint32_t glyph,
                            const skr_path **path) {
  glyph_page **page = &font->pages[glyph >> 8 & 0xFF];
  const uint32_t at = glyph & 0xFF;
  if (!*page)
    *page = skr_alloc_zeroed(libraries->env, 1, sizeof **page);
  if (!*page)
    return skr_memory_failure(libraries->env);
  if (!(*page)->loaded[at])
    SKR_TRY(load_outline(libraries, font, glyph, &(*page)->paths[at]));
  (*page)->loaded[at] = true;
  *path = (*page)->paths[at];
  return SKR_OK;
}
