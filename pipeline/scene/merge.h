// Joins what several canvases have recorded, so that threads can record parts of one picture.
#pragma once

#include "scene/canvas.h"

// Siblings of one of the pictures, from node `first` up to `end`.
typedef struct skr_stretch {
  uint32_t picture, first, end;
} skr_stretch;

// Appends the stretches in their order, as if they had been recorded on `canvas`, and leaves the
// pictures empty. Every node of a picture must be in one stretch. The pictures may have no text,
// no annotations, no other pictures, and no filter that draws a fragment.
skr_status skr_canvas_merge(skr_canvas *canvas, skr_picture *const *pictures, uint32_t count,
                            const skr_stretch *stretches, uint32_t stretch_count);
