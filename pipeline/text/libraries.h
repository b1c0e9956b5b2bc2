// The headers of FreeType and HarfBuzz, and the FreeType library that a font set keeps.
#pragma once

#include "base/env.h"

#include <ft2build.h>

#include FT_FREETYPE_H
#include FT_MODULE_H
#include FT_MULTIPLE_MASTERS_H
#include FT_OUTLINE_H
#include FT_TRUETYPE_TABLES_H

#include <hb-ot.h>
#include <hb.h>

typedef struct skr_font_libraries {
  skr_context *context;
  skr_env *env;
  FT_Library freetype; // NULL until the libraries are open
  struct FT_MemoryRec_ memory;
  bool out_of_memory; // an allocation of FreeType's has failed
} skr_font_libraries;

// Set `context` and `env` first, and zero the rest. Opening a second time does nothing.
skr_status skr_font_libraries_open(skr_font_libraries *libraries);
void skr_font_libraries_close(skr_font_libraries *libraries);

// Fails if an allocation of FreeType's has failed since the last check. FreeType's own error codes
// may report that as a broken font.
skr_status skr_check_freetype(skr_font_libraries *libraries);

// Scripts, general categories and canonical compositions.
static inline hb_unicode_funcs_t *skr_unicode_data(void) {
  return hb_unicode_funcs_get_default();
}

// HarfBuzz has no allocator hook, and answers a lack of memory with an empty object.
static inline skr_status skr_harfbuzz_failure(skr_env *env) {
  return skr_fail(env, SKR_ERROR_MEMORY, "out of memory while shaping text");
}
