// The system's fonts. A build has one of two implementations: system_fontconfig.c, or
// system_folders.c, which reads the font folders itself. Either takes milliseconds to start, so
// that happens at the first of these calls. If the font set does not use the system's fonts, they
// all find nothing.
#pragma once

#include "text/fonts.h"

skr_status skr_system_catalog(skr_fonts *fonts, const skr_catalog **catalog);

// The first installed family that stands in for `name`, or NULL. Without `loosely`, only families
// count that are declared equivalent, not merely acceptable: fontconfig's strong bindings.
skr_status skr_system_alias(skr_fonts *fonts, const char *name, bool loosely,
                            const skr_family **family);

// All faces in the order of preference for a language. The language may be "".
skr_status skr_system_preference(skr_fonts *fonts, const char *language, skr_face *const **faces,
                                 size_t *count);

// Whether a face of the system has a character, without opening it.
bool skr_system_face_has(const skr_face *face, uint32_t c);

// Both accept NULL.
void skr_system_fonts_close_faces(struct skr_system_fonts *system);
void skr_system_fonts_destroy(struct skr_system_fonts *system);
