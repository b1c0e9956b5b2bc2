// Faces by their names, and the choice of a face within a family that CSS Fonts 4 prescribes.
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
  skr_table unique_names; // skr_face
  skr_arena arena;
} skr_catalog;

// Adds a copy of `face`, which no name leads to yet. Its strings must outlive the catalogue.
skr_status skr_catalog_add(skr_env *env, skr_catalog *catalog, const skr_face *face,
                           skr_face **added);
skr_status skr_catalog_name(skr_env *env, skr_catalog *catalog, skr_face *face, skr_name_kind kind,
                            const char *name);

// A copy of the string that lives as long as the catalogue; NULL for lack of memory.
const char *skr_catalog_keep(skr_env *env, skr_catalog *catalog, const char *text);

// Names are compared without regard to the case of ASCII letters. Both may return NULL.
const skr_family *skr_catalog_family(const skr_catalog *catalog, const char *name);
skr_face *skr_catalog_unique(const skr_catalog *catalog, const char *name);

void skr_catalog_close_faces(skr_catalog *catalog);
void skr_catalog_free(skr_catalog *catalog);

// Writes the key under which a name is kept, and returns its size.
size_t skr_fold_name(const char *name, char key[SKR_FONT_NAME_SIZE]);

typedef struct skr_wanted_traits {
  float weight, stretch;
  skr_slant slant;
} skr_wanted_traits;

// Of two faces, CSS takes the one with the lesser distance.
double skr_traits_distance(const skr_traits *traits, skr_wanted_traits wanted);

// The first of the nearest faces that are not known to be broken, or NULL.
skr_face *skr_family_match(const skr_family *family, skr_wanted_traits wanted);
