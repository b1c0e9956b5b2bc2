// The state of text for one drawing: its web fonts, and caches of families, run styles and fallback
// fonts. What outlives the drawing, such as faces and outlines, belongs to the font set.
#pragma once

#include "text/fonts.h"

// What a typesetter needs from the format that it serves. Any function may be NULL.
typedef struct skr_typesetter_hooks {
  void *user;
  void (*warn)(void *user, uint32_t line, const char *message);
  // Loads a web font as a block for skr_free(). To skip it, warn and leave *bytes NULL.
  skr_status (*load)(void *user, const void *origin, const char *url, uint8_t **bytes,
                     size_t *size);
} skr_typesetter_hooks;

typedef struct skr_typesetter {
  skr_env *env;
  skr_fonts *fonts;
  skr_font_libraries *libraries;
  skr_typesetter_hooks hooks;
  skr_arena arena;
  skr_table families;     // the installed family of each name that was looked up
  skr_table web_families; // by name: its last skr_web_face
  skr_table run_styles;   // skr_run_style, by its whole specification
  skr_table choices;      // skr_font, by run style and grapheme
  skr_table fallbacks;    // skr_face, by language and grapheme
  skr_table warnings;     // those that were given, by their text
  uint32_t source_line;   // for the next warning
  size_t missing;         // characters that were reported to be in no font
  struct skr_web_face *last_web_face;
  SKR_ARRAY(char) key; // scratch, for a run style's key
  hb_buffer_t *hb_buffer;
} skr_typesetter;

// `hooks` may be NULL. The font set must outlive the typesetter.
skr_status skr_typesetter_create(skr_fonts *fonts, const skr_typesetter_hooks *hooks,
                                 skr_typesetter **typesetter);
void skr_typesetter_destroy(skr_typesetter *typesetter);

// Gives each warning only once.
void skr_typesetter_warn(skr_typesetter *typesetter, const char *format, ...) SKR_PRINTF(2);

// Zeroed memory that lasts as long as the typesetter; NULL for lack of it.
void *skr_typesetter_alloc(skr_typesetter *typesetter, size_t count, size_t size);

// The record under a key in one of the typesetter's or its user's tables. A new one is all zeros.
// NULL for lack of memory.
static inline void *skr_typesetter_record(skr_typesetter *typesetter, skr_table *table,
                                          const void *key, size_t key_size, size_t size) {
  return skr_table_record(typesetter->env, table, &typesetter->arena, key, key_size, size);
}
