// FreeType and HarfBuzz, opened when the first face is.
#pragma once

#include "base/lazy.h"

#include <ft2build.h>

#include FT_FREETYPE_H
#include FT_MODULE_H
#include FT_MULTIPLE_MASTERS_H
#include FT_OUTLINE_H
#include FT_TRUETYPE_TABLES_H

#include <hb-ot.h>
#include <hb.h>

// clang-format off
#define SKR_FREETYPE_FUNCTIONS(X)                                                                  \
  X(FT_New_Library) X(FT_Add_Default_Modules) X(FT_Done_Library) X(FT_New_Memory_Face)             \
  X(FT_Done_Face) X(FT_Load_Sfnt_Table) X(FT_Set_Var_Design_Coordinates) X(FT_Load_Glyph)          \
  X(FT_Outline_Transform) X(FT_Outline_Translate) X(FT_Outline_Embolden) X(FT_Outline_Decompose)

#define SKR_HARFBUZZ_FUNCTIONS(X)                                                                  \
  X(hb_blob_create) X(hb_blob_destroy) X(hb_blob_get_data) X(hb_face_create) X(hb_face_destroy)    \
  X(hb_face_get_glyph_count) X(hb_face_get_upem) X(hb_face_reference_table) X(hb_font_create)      \
  X(hb_font_destroy) X(hb_font_get_face) X(hb_font_set_scale) X(hb_font_set_variations)            \
  X(hb_font_get_nominal_glyph) X(hb_font_get_h_extents) X(hb_font_get_glyph_extents)               \
  X(hb_font_get_glyph_h_advance) X(hb_buffer_create) X(hb_buffer_destroy)                          \
  X(hb_buffer_clear_contents) X(hb_buffer_add_utf32) X(hb_buffer_set_segment_properties)           \
  X(hb_buffer_allocation_successful) X(hb_buffer_get_glyph_infos) X(hb_buffer_get_glyph_positions) \
  X(hb_shape_full) X(hb_language_from_string) X(hb_unicode_funcs_get_default)                      \
  X(hb_unicode_script) X(hb_unicode_general_category) X(hb_unicode_compose)                        \
  X(hb_ot_var_get_axis_infos) X(hb_ot_metrics_get_position) X(hb_ot_layout_table_get_feature_tags) \
  X(hb_ot_color_palette_get_colors) X(hb_ot_color_glyph_reference_png)                             \
  X(hb_ot_color_glyph_reference_svg) X(hb_unicode_decompose) X(hb_font_get_glyph_v_origin)
// clang-format on

typedef struct skr_freetype {
  SKR_FREETYPE_FUNCTIONS(SKR_LAZY_MEMBER)
} skr_freetype;

typedef struct skr_harfbuzz {
  SKR_HARFBUZZ_FUNCTIONS(SKR_LAZY_MEMBER)
} skr_harfbuzz;

typedef struct skr_font_libraries {
  skr_context *context;
  skr_env *env;
  skr_freetype ft;
  skr_harfbuzz hb;
  FT_Library freetype; // NULL until the libraries are open
  struct FT_MemoryRec_ memory;
  bool starved; // an allocation of FreeType's has failed
  hb_unicode_funcs_t *unicode;
} skr_font_libraries;

// `context` and `env` are set, and the rest starts as zeros. Opening again does nothing.
skr_status skr_font_libraries_open(skr_font_libraries *libraries);
void skr_font_libraries_close(skr_font_libraries *libraries);

// Fails if FreeType has lacked memory since the last check. Its own error codes do not tell that
// from a broken font.
skr_status skr_check_freetype(skr_font_libraries *libraries);

// HarfBuzz has no allocator hook, and answers a lack of memory with an empty object.
static inline skr_status skr_harfbuzz_failure(skr_env *env) {
  return skr_fail(env, SKR_ERROR_MEMORY, "out of memory while shaping text");
}
