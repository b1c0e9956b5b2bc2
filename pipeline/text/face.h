// A face is one design in a font file, such as Noto Sans Bold. Its names and traits are read when
// its file is indexed, and it is opened when text first needs it (face.c).
//
// A font is an instance of a face: one point on its variation axes, perhaps with synthetic bold or
// oblique. It has no size, and owns its glyphs' outlines (font.c).
#pragma once

#include "base/table.h"
#include "text/libraries.h"
#include "text/sfnt.h"

enum { SKR_SHAPING_SCALE = 1 << 16 }; // HarfBuzz's units in an em

typedef enum skr_face_state { SKR_FACE_CLOSED, SKR_FACE_OPEN, SKR_FACE_BROKEN } skr_face_state;

// What exists while a face is open.
typedef struct skr_open_face {
  skr_font_bytes mapping; // of the file
  uint8_t *unpacked;      // what a WOFF file holds
  skr_font_bytes bytes;   // the font as TrueType or OpenType: one of those two, or the face's bytes
  uint32_t index;         // of the face, if `bytes` is a collection
  hb_face_t *hb_face;
  hb_font_t *cmap_font;               // only for asking which characters the face has
  FT_Face ft_face;                    // NULL until the first outline is loaded
  const struct skr_font *ft_instance; // the font whose coordinates `ft_face` is set to
  hb_blob_t *colr;
  double units_per_em;
  bool has_vertical_metrics;
  hb_ot_var_axis_info_t axes[SKR_MAX_AXES];
  uint32_t axis_count;
  skr_table fonts; // by skr_font_params
  skr_arena arena; // of that table
  struct skr_font *last_font;
} skr_open_face;

typedef struct skr_face {
  const char *family;
  const char *path;     // or NULL
  skr_font_bytes bytes; // where there is no path
  uint32_t index;
  skr_traits traits;
  const void *charset; // for a face of the system: what system.h knows its characters by
  skr_face_state state;
  skr_open_face *open;
} skr_face;

// Opens a closed face. One that cannot be used becomes SKR_FACE_BROKEN, which is no failure.
skr_status skr_face_open(skr_font_libraries *libraries, skr_face *face);

// Frees the face's fonts too.
void skr_face_close(skr_face *face);

// Opens `open->ft_face` if it is not open yet. It stays NULL if FreeType refuses the font.
skr_status skr_face_open_freetype(skr_font_libraries *libraries, skr_open_face *open);

// Whether the face can substitute glyphs for this feature.
bool skr_face_has_feature(const skr_face *face, uint32_t tag);

// The metric descriptors of an @font-face rule.
typedef struct skr_font_overrides {
  float scale;                     // size-adjust
  float ascent, descent, line_gap; // in ems; negative where the font decides
} skr_font_overrides;

#define SKR_NO_OVERRIDES                                                                           \
  ((skr_font_overrides){.scale = 1, .ascent = -1, .descent = -1, .line_gap = -1})

// What tells the fonts of one face apart. Its bytes are a hash key, so it has no padding.
typedef struct skr_font_params {
  uint32_t bold, oblique; // flags: the style is synthesised
  skr_font_overrides overrides;
  float coordinates[SKR_MAX_AXES];
} skr_font_params;

// In ems. Heights are above the baseline, but the descent is below it.
typedef struct skr_font_metrics {
  double ascent, descent, line_gap;
  double x_height, cap_height;
  double underline, strikeout, line_thickness;
} skr_font_metrics;

typedef struct skr_font {
  skr_face *face;
  struct skr_font *previous; // of the same face
  skr_font_params params;
  hb_font_t *hb_font;
  skr_font_metrics metrics;
  struct skr_glyph_page *pages[256]; // cached outlines, by the high byte of a glyph id
} skr_font;

// Finds or makes an instance of an open face. It lives until the face is closed.
skr_status skr_face_font(skr_font_libraries *libraries, skr_face *face,
                         const skr_font_params *params, skr_font **font);
void skr_font_destroy(skr_font *font);

// The glyph that the cmap gives a character, without shaping, and its advance in ems. False if the
// font has none.
bool skr_font_character(const skr_font *font, uint32_t c, uint32_t *glyph, double *advance);

// A glyph's outline in ems, with y pointing down; NULL if it has none. The font owns it.
skr_status skr_font_outline(skr_font_libraries *libraries, skr_font *font, uint32_t glyph,
                            const skr_path **path);

// The shear of a synthetic oblique, which is Chromium's. skr_font_outline() has applied it already.
static inline skr_affine skr_font_slant(const skr_font *font) {
  return (skr_affine){1, 0, font->params.oblique ? -0.25 : 0, 1, 0, 0};
}
