// Creating and destroying a typesetter, and its warnings and memory.
#include "text/typesetter.h"

#include "text/system.h"
#include "text/web.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

// After this many different warnings, more would not help the reader.
enum { MAX_WARNINGS = 64 };

skr_status skr_typesetter_create(skr_fonts *fonts, const skr_typesetter_hooks *hooks,
                                 skr_typesetter **typesetter) {
  *typesetter = NULL;
  // The index is all but sure to be needed. The command is still loading FreeType at this point.
  const skr_catalog *system = NULL;
  if (fonts->use_index && !fonts->sources.count)
    SKR_TRY(skr_system_catalog(fonts, &system));
  SKR_TRY(skr_font_libraries_open(&fonts->libraries));
  // If indexing fails it empties the catalogue, so it may run only while no other typesetter does.
  if (fonts->typesetters == 0)
    SKR_TRY(skr_fonts_index(fonts));
  *typesetter = skr_alloc(fonts->env, 1, sizeof **typesetter);
  if (!*typesetter)
    return skr_memory_failure(fonts->env);
  **typesetter = (skr_typesetter){.env = fonts->env,
                                  .fonts = fonts,
                                  .libraries = &fonts->libraries,
                                  .hooks = hooks ? *hooks : (skr_typesetter_hooks){0},
                                  .hb_buffer = hb_buffer_create()};
  fonts->typesetters++;
  return SKR_OK;
}

void skr_typesetter_destroy(skr_typesetter *typesetter) {
  if (!typesetter)
    return;
  skr_fonts *fonts = typesetter->fonts;
  skr_close_web_faces(typesetter);
  hb_buffer_destroy(typesetter->hb_buffer);
  skr_free(typesetter->families.slots);
  skr_free(typesetter->web_families.slots);
  skr_free(typesetter->run_styles.slots);
  skr_free(typesetter->choices.slots);
  skr_free(typesetter->fallbacks.slots);
  skr_free(typesetter->warnings.slots);
  skr_arena_free(&typesetter->arena);
  skr_free(typesetter->key.items);
  skr_free(typesetter);
  fonts->typesetters--;
  skr_fonts_trim(fonts);
}

void skr_typesetter_warn(skr_typesetter *typesetter, const char *format, ...) {
  if (typesetter->warnings.count >= MAX_WARNINGS)
    return;
  char message[512];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  if (skr_table_get(&typesetter->warnings, message, strlen(message)))
    return;
  // If there is no memory to note it, the warning may be repeated.
  skr_typesetter_record(typesetter, &typesetter->warnings, message, strlen(message), 0);
  if (typesetter->hooks.warn)
    typesetter->hooks.warn(typesetter->hooks.user, typesetter->source_line, message);
  else
    skr_warn(typesetter->env, 0, "%s", message);
}

void *skr_typesetter_alloc(skr_typesetter *typesetter, size_t count, size_t size) {
  size_t bytes;
  if (__builtin_mul_overflow(count, size, &bytes))
    bytes = SIZE_MAX;
  void *block = skr_arena_alloc(typesetter->env, &typesetter->arena, bytes);
  return block ? memset(block, 0, bytes) : NULL;
}
