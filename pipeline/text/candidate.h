// Resolves a run style's font-family list to fonts. The list of candidates grows lazily: a family
// is looked up, and its font opened, only when a character is missing from those before it.
#pragma once

#include "text/run_style.h"
#include "text/web.h"

typedef struct skr_candidate {
  struct skr_candidate *next;
  const skr_family *family; // an installed family; NULL if `web` is set
  skr_web_face *web;
  bool is_default; // this is the default family, which ends every list
  skr_font *font;  // NULL until it is opened
} skr_candidate;

// Moves `*candidate`, which starts as NULL, to the next one. It is NULL again after the last.
skr_status skr_next_candidate(skr_typesetter *typesetter, skr_run_style *style,
                              skr_candidate **candidate);

// Sets `candidate->font`, which stays NULL if the candidate has no usable face.
skr_status skr_open_candidate(skr_typesetter *typesetter, const skr_run_style *style,
                              skr_candidate *candidate);

// The installed family of a name, which may be a generic one. A NULL name asks for the default
// family.
skr_status skr_installed_family(skr_typesetter *typesetter, const char *name,
                                const skr_family **family);

// Opens the face of a family that best matches the style. It is NULL if all faces are broken.
skr_status skr_open_best_face(skr_typesetter *typesetter, const skr_run_style *style,
                              const skr_family *family, skr_face **face);

// Opens a face, with a warning if it turns out to be broken.
skr_status skr_try_face(skr_typesetter *typesetter, skr_face *face);

// The instance of an open face that best matches the style. `web` is the @font-face rule that led
// to the face, or NULL.
skr_status skr_font_for_style(skr_typesetter *typesetter, const skr_run_style *style,
                              skr_face *face, const skr_web_face *web, skr_font **font);
