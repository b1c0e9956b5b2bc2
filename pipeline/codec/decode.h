// Images that keep their file, as those of documents do.
//
// Whether a file is sound is known only once it has been decoded, and the size at which it will be
// drawn is not known until then. So each is decoded once while its document loads, and keeps the
// finest level that a budget allows. Drawing decodes again only where it needs more detail.
#pragma once

#include "base/bitmap.h"

// Reads only the file's header. Takes `file`, a block from base/memory.h, also on failure. The
// image may be recorded at once, but must be decoded before it is drawn or shared.
skr_status skr_image_open(skr_env *env, uint8_t *file, size_t size, skr_image **image);

// Decodes opened images, in parallel, to pixels that together take about `budget` bytes or fewer.
// A broken one is SKR_ERROR_INPUT.
skr_status skr_decode_images(skr_context *context, skr_image *const *images, size_t count,
                             size_t budget);
