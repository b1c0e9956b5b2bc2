// Rasters, GPU shape: flattens the pages of dashed strokes, as flatten.gpu.cl does all others.
//
// Its input, output, work and overflow are those of that file. It is a program of
// its own, so that a picture with no dashes does not wait for it to be compiled.
#include "kernels/rasters/flatten_gpu.h"

KERNEL(rasters_dash, rasters_params, GLOBAL pool_header *header, GLOBAL const uint32_t *pool,
       GLOBAL const uint32_t *paths, GLOBAL const raster_command *commands,
       GLOBAL const uint32_t *dashes, GLOBAL const raster_start *starts, GLOBAL path_line *lines,
       GLOBAL uint32_t *chunks) {
  flatten_pages(params, header, pool, paths, commands, dashes, starts, lines, chunks,
                /*dashed=*/true);
}
