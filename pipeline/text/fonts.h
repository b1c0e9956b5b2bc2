// The inside of skr_fonts, the public font set: the fonts that the program added, the system's, and
// the search for a family among them.
#pragma once

#include "text/catalog.h"

enum { SKR_GENERIC_COUNT = SKR_FAMILY_FANTASY + 1 };

typedef struct skr_font_source {
  char *path;     // of a file or folder, or NULL
  uint8_t *bytes; // of a font in memory
  size_t size;
} skr_font_source;

struct skr_fonts {
  skr_context *context;
  skr_env *env;
  skr_font_libraries libraries;
  SKR_ARRAY(skr_font_source) sources;
  size_t indexed; // how many of the sources are in `added`
  skr_catalog added;
  bool use_system, use_index;
  struct skr_system_fonts *system; // NULL until a search gets that far
  char *generic_names[SKR_GENERIC_COUNT];
  uint32_t typesetters; // how many are in use; an SVG image within a document starts another
  size_t
      cache_growth; // run styles and local() fonts since the last trim; each may have cached a font
};

// Brings `added` up to date with the sources.
skr_status skr_fonts_index(skr_fonts *fonts);

// Adds the fonts under one of the system's folders, which need not exist, to `catalog`.
skr_status skr_fonts_index_installed(skr_fonts *fonts, const char *folder, skr_catalog *catalog);

// These search the added fonts, then the system's. What is not found is NULL.
skr_status skr_fonts_find_family(skr_fonts *fonts, const char *name, const skr_family **family);
skr_status skr_fonts_find_unique(skr_fonts *fonts, const char *name, skr_face **face);

// NULL only if the set has no font at all.
skr_status skr_fonts_find_generic(skr_fonts *fonts, skr_generic_family generic,
                                  const skr_family **family);

void skr_report_face(const skr_face *face, skr_face_callback callback, void *user);

// Closes all faces if their caches may have grown large, so that a long-lived set has bounded
// memory.
void skr_fonts_trim(skr_fonts *fonts);
