// FreeType and HarfBuzz, and the state that a font set keeps for them. That is made with its first
// face.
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
