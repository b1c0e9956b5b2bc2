// A quick reader for the rows of the commonest PNG files: 8-bit RGB or RGBA, not interlaced, with
// no transparent colour. Screenshots are such files, and it reads them several times as fast as
// libpng. It gives up at anything unusual or broken, and libpng then reads the file and says what
// is wrong.
#pragma once

#include "codec/reader.h"

// For a file whose header libpng has accepted, and a sink at the full size that has begun. `*read`
// tells whether all rows were written.
skr_status skr_png_quick_read(const skr_reading *reading, uint32_t channels, bool *read);
