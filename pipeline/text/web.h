// Fonts that a drawing brings along, as CSS's @font-face describes them. Each is loaded when a
// character first needs it.
#pragma once

#include "text/typesetter.h"

typedef struct skr_web_source {
  const char *text; // a URL, or the name of an installed face
  bool local;
} skr_web_source;

typedef struct skr_character_range {
  uint32_t first, last;
} skr_character_range;

typedef struct skr_web_face {
  const char *family;
  skr_web_source *sources;
  size_t source_count;
  skr_character_range *ranges; // unicode-range; an empty list is all of Unicode
  size_t range_count;
  skr_interval weight, stretch; // zeros where the font itself decides
  skr_slant slant;
  skr_font_overrides overrides;
  const void *origin; // passed on to skr_typesetter_hooks.load

  // The rest is set by web.c.
  struct skr_web_face *previous, *previous_in_family;
  uint32_t index_in_family;
  bool tried;
  skr_face *face;  // NULL if no source is usable
  skr_face loaded; // what `face` points to if the source is a URL
} skr_web_face;

// `face` and its arrays come from skr_typesetter_alloc(), and its strings last as long. Add all
// faces before the first run style is made.
skr_status skr_add_web_face(skr_typesetter *typesetter, skr_web_face *face);

// The last face of a family, or NULL.
skr_web_face *skr_find_web_family(const skr_typesetter *typesetter, const char *name);

// What the rule declares, with CSS's initial values for what it leaves out.
skr_traits skr_web_face_traits(const skr_web_face *face);
bool skr_web_face_covers(const skr_web_face *face, uint32_t c);

// Sets `face->face` to the open face of the first usable source.
skr_status skr_load_web_face(skr_typesetter *typesetter, skr_web_face *face);
void skr_close_web_faces(skr_typesetter *typesetter);
