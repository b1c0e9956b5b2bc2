// Rasters that are kept from frame to frame.
//
// A raster is found again by its command, less the whole tiles of its translation: place adds
// those. So it serves wherever the picture has been panned by whole tiles, as long as it holds all
// the tiles that now show. The kernels cut lines alike in any box, so a kept raster draws the very
// same bytes.
//
// Only the outermost pass keeps rasters. The other passes make images, which are kept in their
// turn.
#pragma once

#include "draw/cache.h"

typedef struct skr_pass skr_pass;

// Points the pass's place commands to kept rasters where there are any, and leaves only the other
// raster commands. Those get slots of their own, and are to be made in `*cohort`.
skr_status skr_use_kept_rasters(skr_pass *pass, uint32_t *cohort);

// Keeps the rasters that the pass has made, once they have proved whole. They took `blocks` blocks.
void skr_keep_new_rasters(skr_pass *pass, uint32_t blocks);
