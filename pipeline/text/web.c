// Indexes a drawing's @font-face rules by family, and loads their fonts.
#include "text/web.h"

#include <stdlib.h>

// Each run style looks through all faces of its families. The largest real families, East Asian
// fonts that are cut into ranges, have about a thousand.
enum { MAX_FACES_IN_FAMILY = 2048 };

static int compare_ranges(const void *a, const void *b) {
  const skr_character_range *first = a, *second = b;
  return (first->first > second->first) - (first->first < second->first);
}

// Sorts the ranges, and extends each to the furthest end of those before it. A binary search then
// finds the only range that need be tested, even if they overlap.
static void order_ranges(skr_web_face *face) {
  if (face->range_count)
    qsort(face->ranges, face->range_count, sizeof *face->ranges, compare_ranges);
  for (size_t i = 1; i < face->range_count; i++)
    face->ranges[i].last = SKR_MAX(face->ranges[i].last, face->ranges[i - 1].last);
}

skr_status skr_add_web_face(skr_typesetter *typesetter, skr_web_face *face) {
  char key[SKR_FONT_NAME_SIZE];
  void **slot = skr_table_pointer(typesetter->env, &typesetter->web_families, &typesetter->arena,
                                  key, skr_fold_name(face->family, key));
  if (!slot)
    return skr_memory_failure(typesetter->env);
  skr_web_face *last = *slot;
  face->index_in_family = last ? last->index_in_family + 1 : 0;
  if (face->index_in_family == MAX_FACES_IN_FAMILY) {
    skr_typesetter_warn(typesetter, "only the first %d faces of the web font \"%.100s\" are used",
                        MAX_FACES_IN_FAMILY, face->family);
    return SKR_OK;
  }
  order_ranges(face);
  face->previous_in_family = last;
  face->previous = typesetter->last_web_face;
  *slot = typesetter->last_web_face = face;
  return SKR_OK;
}

skr_web_face *skr_find_web_family(const skr_typesetter *typesetter, const char *name) {
  char key[SKR_FONT_NAME_SIZE];
  return skr_table_get_pointer(&typesetter->web_families, key, skr_fold_name(name, key));
}

skr_traits skr_web_face_traits(const skr_web_face *face) {
  return (skr_traits){.weight = face->weight.high ? face->weight : (skr_interval){400, 400},
                      .stretch = face->stretch.high ? face->stretch : (skr_interval){100, 100},
                      .slant = face->slant};
}

bool skr_web_face_covers(const skr_web_face *face, uint32_t c) {
  size_t low = 0, high = face->range_count;
  while (low < high) {
    const size_t middle = (low + high) / 2;
    if (face->ranges[middle].first <= c)
      low = middle + 1;
    else
      high = middle;
  }
  return face->range_count == 0 || (low > 0 && c <= face->ranges[low - 1].last);
}

static void unload(skr_web_face *face) {
  skr_face_close(&face->loaded);
  skr_free((void *)face->loaded.bytes.data);
  face->loaded = (skr_face){0};
}

static skr_status try_url(skr_typesetter *typesetter, skr_web_face *face, const char *url) {
  uint8_t *bytes = NULL;
  size_t size = 0;
  unload(face);
  if (typesetter->hooks.load)
    SKR_TRY(typesetter->hooks.load(typesetter->hooks.user, face->origin, url, &bytes, &size));
  if (!bytes)
    return SKR_OK;
  face->loaded = (skr_face){.family = face->family, .bytes = {bytes, size}};
  SKR_TRY(skr_face_open(typesetter->libraries, &face->loaded));
  if (face->loaded.state == SKR_FACE_OPEN)
    face->face = &face->loaded;
  else
    skr_typesetter_warn(typesetter,
                        "the web font \"%.100s\" is not a usable TrueType, OpenType or WOFF font",
                        face->family);
  return SKR_OK;
}

static skr_status try_local(skr_typesetter *typesetter, skr_web_face *face, const char *name) {
  skr_face *found;
  typesetter->fonts->cache_growth++; // the rule may lead to a font of its own
  SKR_TRY(skr_fonts_find_unique(typesetter->fonts, name, &found));
  if (found)
    SKR_TRY(skr_face_open(typesetter->libraries, found));
  if (found && found->state == SKR_FACE_OPEN)
    face->face = found;
  return SKR_OK;
}

skr_status skr_load_web_face(skr_typesetter *typesetter, skr_web_face *face) {
  for (size_t i = 0; !face->tried && !face->face && i < face->source_count; i++) {
    SKR_TRY(skr_check_clock(typesetter->env));
    SKR_TRY(
        (face->sources[i].local ? try_local : try_url)(typesetter, face, face->sources[i].text));
  }
  face->tried = true;
  return SKR_OK;
}

void skr_close_web_faces(skr_typesetter *typesetter) {
  for (skr_web_face *face = typesetter->last_web_face; face; face = face->previous)
    unload(face);
}
