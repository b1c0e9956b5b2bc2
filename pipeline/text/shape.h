// Shaping of one run: characters with the same style, font, script and direction, which HarfBuzz
// takes in one call.
#pragma once

#include "text/buffer.h"

// The size of synthetic small capitals relative to the font size, as in browsers.
#define SKR_SMALL_CAPS_SCALE 0.7

typedef struct skr_run {
  size_t first, end;               // characters
  size_t paragraph, paragraph_end; // the text around it, which decides how its ends join
  skr_font *font;                  // NULL if there is no font at all
  hb_script_t script;
  bool upright;        // in a vertical line
  bool synthetic_caps; // synthetic small capitals
} skr_run;

// The OpenType features for a value of font-variant-caps. Returns how many there are; 0 if the font
// lacks them.
size_t skr_caps_features(skr_caps caps, const skr_font *font, uint32_t tags[2]);

// Appends the run's clusters and glyphs.
skr_status skr_shape_run(skr_typesetter *typesetter, skr_text_buffer *buffer, const skr_run *run);

// Kerns the end of the run that was just shaped with the next character, as if that had the run's
// font.
skr_status skr_kern_run(skr_typesetter *typesetter, skr_text_buffer *buffer, const skr_run *run);
