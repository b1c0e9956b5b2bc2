// A typesetter sets the text of one drawing. It knows that drawing's web fonts, and remembers what
// has been worked out for it: families, kinds of type, fallbacks and colour glyphs.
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
  skr_table families;     // by name: the installed family, or a mark that there is none
  skr_table web_families; // by name: its last skr_web_face
  skr_table types;        // by all that their specifications say
  skr_table choices;      // skr_font, by type and grapheme
  skr_table fallbacks;    // skr_face, by language and grapheme
  skr_table warnings;
  uint32_t line;  // of the source, for warnings; shaping sets it from each letter
  size_t missing; // characters that were reported to be in no font
  struct skr_web_face *last_web_face;
  SKR_ARRAY(char) key;
  hb_buffer_t *buffer;
} skr_typesetter;

// `hooks` may be NULL. The font set must outlive the typesetter.
skr_status skr_typesetter_create(skr_fonts *fonts, const skr_typesetter_hooks *hooks,
                                 skr_typesetter **typesetter);
void skr_typesetter_destroy(skr_typesetter *typesetter);

// Says each thing once.
void skr_typesetter_warn(skr_typesetter *typesetter, const char *format, ...) SKR_PRINTF(2);

// Zeroed memory that lasts as long as the typesetter; NULL for lack of it.
void *skr_typesetter_keep(skr_typesetter *typesetter, size_t count, size_t size);
