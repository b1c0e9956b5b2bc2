// A typesetter's life, and its warnings.
#include "text/typesetter.h"

#include "text/web.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { MOST_WARNINGS = 64 };

skr_status skr_typesetter_create(skr_fonts *fonts, const skr_typesetter_hooks *hooks,
                                 skr_typesetter **typesetter) {
  *typesetter = NULL;
  SKR_TRY(skr_font_libraries_open(&fonts->libraries));
  if (fonts->typesetters == 0) // a failure empties the catalogue, which others must not be using
    SKR_TRY(skr_fonts_index(fonts));
  *typesetter = skr_alloc(fonts->env, 1, sizeof **typesetter);
  if (!*typesetter)
    return skr_memory_failure(fonts->env);
  **typesetter = (skr_typesetter){.env = fonts->env,
                                  .fonts = fonts,
                                  .libraries = &fonts->libraries,
                                  .hooks = hooks ? *hooks : (skr_typesetter_hooks){0},
                                  .buffer = hb_buffer_create()};
  fonts->typesetters++;
  return SKR_OK;
}

void skr_typesetter_destroy(skr_typesetter *typesetter) {
  if (!typesetter)
    return;
  skr_fonts *fonts = typesetter->fonts;
  skr_close_web_faces(typesetter);
  hb_buffer_destroy(typesetter->buffer);
  skr_free(typesetter->families.slots);
  skr_free(typesetter->web_families.slots);
  skr_free(typesetter->types.slots);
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
  if (typesetter->warnings.count >= MOST_WARNINGS)
    return;
  char message[512];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  if (skr_table_get_pointer(&typesetter->warnings, message, strlen(message)))
    return;
  void **said = skr_table_pointer(typesetter->env, &typesetter->warnings, &typesetter->arena,
                                  message, strlen(message));
  if (said) // without the memory, the warning may be repeated
    *said = typesetter;
  if (typesetter->hooks.warn)
    typesetter->hooks.warn(typesetter->hooks.user, typesetter->line, message);
  else
    skr_warn(typesetter->env, 0, "%s", message);
}

void *skr_typesetter_keep(skr_typesetter *typesetter, size_t count, size_t size) {
  size_t bytes;
  if (__builtin_mul_overflow(count, size, &bytes))
    bytes = SIZE_MAX;
  void *block = skr_arena_alloc(typesetter->env, &typesetter->arena, bytes);
  return block ? memset(block, 0, bytes) : NULL;
}
