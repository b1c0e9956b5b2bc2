// An index of faces by name, and the font matching algorithm of CSS Fonts 4, which chooses a face
// within a family.
#pragma once

#include "text/face.h"

typedef struct skr_family_member {
  skr_face *face;
  struct skr_family_member *next;
} skr_family_member;

typedef struct skr_family {
  skr_family_member *first, *last;
} skr_family;

// All zeros is an empty catalogue.
typedef struct skr_catalog {
  SKR_ARRAY(skr_face *) faces;
  skr_table families;     // skr_family
  skr_table unique_names; // skr_face, by full name and PostScript name
  skr_arena arena;
} skr_catalog;

// Adds a copy of `face`, whose strings must outlive the catalogue. It can be found once
// skr_catalog_name() has given it names.
skr_status skr_catalog_add(skr_env *env, skr_catalog *catalog, const skr_face *face,
                           skr_face **added);
skr_status skr_catalog_name(skr_env *env, skr_catalog *catalog, skr_face *face, skr_name_kind kind,
                            const char *name);

// Names are compared without regard to the case of ASCII letters. Both may return NULL.
const skr_family *skr_catalog_family(const skr_catalog *catalog, const char *name);
skr_face *skr_catalog_unique(const skr_catalog *catalog, const char *name);

void skr_catalog_close_faces(skr_catalog *catalog);
void skr_catalog_free(skr_catalog *catalog);

// Writes a name in lower case, without a zero byte, and returns its size.
size_t skr_fold_name(const char *name, char key[SKR_FONT_NAME_SIZE]);

typedef struct skr_wanted_traits {
  float weight, stretch;
  skr_slant slant;
} skr_wanted_traits;

// How badly a face matches. Of two faces, CSS prefers the one with the smaller distance.
double skr_traits_distance(const skr_traits *traits, skr_wanted_traits wanted);

// The best match among the faces that are not known to be broken, or NULL. The first wins a tie.
skr_face *skr_family_match(const skr_family *family, skr_wanted_traits wanted);
