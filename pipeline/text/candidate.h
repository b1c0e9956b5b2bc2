// The faces that a type's families lead to, in the order in which they are tried.
#pragma once

#include "text/type.h"
#include "text/web.h"

typedef struct skr_candidate {
  struct skr_candidate *next;
  const skr_family *family; // an installed one, or else
  skr_web_face *web;
  bool unasked; // the default family, which ends every list
  skr_font *font;
} skr_candidate;

// Moves `*candidate`, which starts as NULL, to the next one. It is NULL again after the last.
skr_status skr_next_candidate(skr_typesetter *typesetter, skr_type *type,
                              skr_candidate **candidate);

// Sets `candidate->font`, which stays NULL if the candidate has no usable face.
skr_status skr_open_candidate(skr_typesetter *typesetter, const skr_type *type,
                              skr_candidate *candidate);

// The installed family of a name, which may be a generic one; NULL for the default family.
skr_status skr_installed_family(skr_typesetter *typesetter, const char *name,
                                const skr_family **family);

// Opens the face of a family that suits the type best; NULL if all are broken.
skr_status skr_open_best_face(skr_typesetter *typesetter, const skr_type *type,
                              const skr_family *family, skr_face **face);

// Opens a face, with a warning if it turns out to be broken.
skr_status skr_try_face(skr_typesetter *typesetter, skr_face *face);

// The font that comes nearest to the type in an open face. `web` is what led to it, or NULL.
skr_status skr_font_for_type(skr_typesetter *typesetter, const skr_type *type, skr_face *face,
                             const skr_web_face *web, skr_font **font);
