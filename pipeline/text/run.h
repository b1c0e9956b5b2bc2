// A run is what HarfBuzz shapes at once: letters of one type, font, script and direction.
#pragma once

#include "text/passage.h"

// The size of synthetic small capitals, as browsers have it.
#define SKR_SMALL_CAPITAL_SHARE 0.7

typedef struct skr_run {
  size_t first, end;
  size_t paragraph, paragraph_end;
  skr_font *font; // NULL if there is no font at all
  hb_script_t script;
  bool upright;
  bool reduced; // synthetic small capitals
} skr_run;

// The features that a kind of capitals needs. Returns how many there are, which is 0 also if they
// must be synthesised.
size_t skr_caps_features(const skr_font_libraries *libraries, skr_caps caps, const skr_font *font,
                         uint32_t tags[2]);

// Appends the run's clusters and glyphs.
skr_status skr_shape_run(skr_typesetter *typesetter, skr_passage *passage, const skr_run *run);

// Kerns the run that was appended last with the letter after it, as if that had the run's font.
skr_status skr_kern_run(skr_typesetter *typesetter, skr_passage *passage, const skr_run *run);
