// Rasters, GPU shape: the first launch, which flattens or strokes the paths. It is a program of its
// own, so that it can be compiled beside the other launches of rasters.gpu.cl.
//
// In:   raster commands, and the paths' pages.
// Out:  lines, in chunks of one command each.
// Work: a page per lane, or per team of lanes if there are few.
// Overflow: lines that find no room are counted.
#include "kernels/rasters/flatten_gpu.h"

KERNEL(rasters_flatten, rasters_params, GLOBAL pool_header *header, GLOBAL const uint32_t *pool,
       GLOBAL const uint32_t *paths, GLOBAL const raster_command *commands,
       GLOBAL const raster_start *starts, GLOBAL path_line *lines, GLOBAL uint32_t *chunks) {
  flatten_pages(params, header, pool, paths, commands, 0, starts, lines, chunks, /*dashed=*/false);
}
