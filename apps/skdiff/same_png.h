// Most pictures of a run have not changed, and the same program has encoded them in the same way.
// Seeing that takes a hundredth of the time that decoding them would.
#pragma once

#include "common/files.h"

// Whether both files are PNGs that run to their end, and whose chunks are the same but for those
// that cannot change a pixel, such as a date. If so, it gives their size.
bool is_same_png(const app_bytes files[2], uint32_t *width, uint32_t *height);
