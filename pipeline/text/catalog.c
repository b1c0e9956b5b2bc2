// The name tables of a catalogue, and the distance between the traits wanted and those of a face.
#include "text/catalog.h"

#include "base/scan.h"

#include <math.h>
#include <string.h>

size_t skr_fold_name(const char *name, char key[SKR_FONT_NAME_SIZE]) {
  size_t size = 0;
  for (; name[size] && size < SKR_FONT_NAME_SIZE; size++)
    key[size] = skr_lower(name[size]);
  return size;
}

skr_status skr_catalog_add(skr_env *env, skr_catalog *catalog, const skr_face *face,
                           skr_face **added) {
  *added = skr_arena_alloc(env, &catalog->arena, sizeof *face);
  if (!*added)
    return skr_memory_failure(env);
  **added = *face;
  return skr_array_push(env, &catalog->faces, *added);
}

skr_status skr_catalog_name(skr_env *env, skr_catalog *catalog, skr_face *face, skr_name_kind kind,
                            const char *name) {
  char key[SKR_FONT_NAME_SIZE];
  const size_t size = skr_fold_name(name, key);
  if (kind == SKR_NAME_UNIQUE) {
    void **slot = skr_table_pointer(env, &catalog->unique_names, &catalog->arena, key, size);
    if (slot && !*slot) // the first face keeps the name
      *slot = face;
    return slot ? SKR_OK : skr_memory_failure(env);
  }
  skr_family *family =
      skr_table_record(env, &catalog->families, &catalog->arena, key, size, sizeof *family);
  if (family && family->last && family->last->face == face)
    return SKR_OK;
  skr_family_member *member = family ? skr_arena_alloc(env, &catalog->arena, sizeof *member) : NULL;
  if (!member)
    return skr_memory_failure(env);
  *member = (skr_family_member){.face = face};
  *(family->last ? &family->last->next : &family->first) = member;
  family->last = member;
  return SKR_OK;
}

const skr_family *skr_catalog_family(const skr_catalog *catalog, const char *name) {
  char key[SKR_FONT_NAME_SIZE];
  return skr_table_get(&catalog->families, key, skr_fold_name(name, key));
}

skr_face *skr_catalog_unique(const skr_catalog *catalog, const char *name) {
  char key[SKR_FONT_NAME_SIZE];
  return skr_table_get_pointer(&catalog->unique_names, key, skr_fold_name(name, key));
}

void skr_catalog_close_faces(skr_catalog *catalog) {
  for (size_t i = 0; i < catalog->faces.count; i++)
    skr_face_close(catalog->faces.items[i]);
}

void skr_catalog_free(skr_catalog *catalog) {
  skr_catalog_close_faces(catalog);
  skr_free(catalog->faces.items);
  skr_free(catalog->families.slots);
  skr_free(catalog->unique_names.slots);
  skr_arena_free(&catalog->arena);
  *catalog = (skr_catalog){0};
}

// ---- Matching
//
// CSS searches from the wanted value in one direction, and only then in the other. Here that order
// becomes a distance, so that the best face is simply the nearest.

// Added to a distance in the second direction. No two weights or widths lie this far apart.
#define WRONG_DIRECTION 2000.0

// Width counts before slant, and slant before weight. Each factor outweighs all that follows it.
#define STRETCH_FACTOR 1e7
#define SLANT_FACTOR 1e4

static double interval_distance(skr_interval has, float wanted, bool lower_first) {
  if (has.high < wanted)
    return fmin(wanted - has.high, WRONG_DIRECTION) + (lower_first ? 0 : WRONG_DIRECTION);
  if (has.low > wanted)
    return fmin(has.low - wanted, WRONG_DIRECTION) + (lower_first ? WRONG_DIRECTION : 0);
  return 0;
}

// Light weights search downwards first, and bold ones upwards. One from 400 to 500 searches up to
// 500 before it searches downwards.
static double weight_distance(skr_interval has, float wanted) {
  const bool medium = wanted >= 400 && wanted <= 500;
  if (medium && has.low > wanted && has.low <= 500)
    return (has.low - wanted) / WRONG_DIRECTION;
  return interval_distance(has, wanted, wanted <= 500);
}

// Failing an exact match, the order is oblique, italic, upright with a slant axis, and upright.
static double slant_distance(const skr_traits *has, skr_slant wanted) {
  if (has->slant == wanted)
    return 0;
  if (has->slant == SKR_SLANT_NORMAL)
    return has->slants ? 2 : 3;
  return has->slant == SKR_SLANT_OBLIQUE ? 1 : 1.5;
}

// Width counts before slant, and slant before weight.
double skr_traits_distance(const skr_traits *traits, skr_wanted_traits wanted) {
  return interval_distance(traits->stretch, wanted.stretch, wanted.stretch <= 100) *
             STRETCH_FACTOR +
         slant_distance(traits, wanted.slant) * SLANT_FACTOR +
         weight_distance(traits->weight, wanted.weight);
}

skr_face *skr_family_match(const skr_family *family, skr_wanted_traits wanted) {
  skr_face *best = NULL;
  double least = INFINITY;
  for (const skr_family_member *member = family->first; member; member = member->next) {
    const double distance = skr_traits_distance(&member->face->traits, wanted);
    if (distance < least && member->face->state != SKR_FACE_BROKEN) {
      best = member->face;
      least = distance;
    }
  }
  return best;
}
