// The inside of a font set: where its fonts come from, and the search for a family.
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
  bool use_system;
  struct skr_system_fonts *system; // NULL until a search gets that far
  char *generic_names[SKR_GENERIC_COUNT];
  uint32_t typesetters; // at work; one may start another for a picture within its document
  size_t wear;          // grows with whatever documents make the open faces keep
};

// Brings `added` up to date with the sources.
skr_status skr_fonts_index(skr_fonts *fonts);

// These search the added fonts, then the system's. What is not found is NULL.
skr_status skr_fonts_find_family(skr_fonts *fonts, const char *name, const skr_family **family);
skr_status skr_fonts_find_unique(skr_fonts *fonts, const char *name, skr_face **face);

// NULL only if the set has no font at all.
skr_status skr_fonts_find_generic(skr_fonts *fonts, skr_generic_family generic,
                                  const skr_family **family);

// Closes all faces if earlier documents have left much in them, so that a set which serves for a
// long time does not grow without end.
void skr_fonts_trim(skr_fonts *fonts);
