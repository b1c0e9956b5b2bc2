// Redrawing: a live view remembers the last frame that it drew, and draws only what differs.
//
//   skr_damage damage;
//   skr_live_view_draw(live, skr_document_picture(document), &view, &pixels, &damage);
//   for (size_t i = 0; i < damage.count; i++)
//     present(damage.rects[i]);
//
// It takes any picture. After an edit of a document, or skr_picture_replace(), the cost follows
// the size of the change. Two unrelated pictures are compared node by node, which is still much
// quicker than drawing. The pixels are the same as those of a whole new frame.
//
// If the view has moved by whole pixels, the pixels are moved, and only what has come into view is
// drawn. Edges that were moved may differ from a new frame's by rounding.
#ifndef SKRENDER_REDRAW_H
#define SKRENDER_REDRAW_H

#include <skrender/picture.h>

typedef struct skr_live_view skr_live_view;

// Destroy it before its context.
SKR_API skr_status skr_live_view_create(skr_context *context, skr_live_view **live);
SKR_API void skr_live_view_destroy(skr_live_view *live);

// The pixels that a frame has changed. After a pan that is all of them.
typedef struct skr_damage {
  const skr_rect *rects; // of whole pixels, which do not overlap; they last until the next frame
  size_t count;
} skr_damage;

// Bring the target up to date. It must hold what the last frame left there. If it is another
// target, or the last frame failed, all is drawn. `view` and `damage` may be NULL.
SKR_API skr_status skr_live_view_draw(skr_live_view *live, const skr_picture *picture,
                                      const skr_view *view, const skr_pixels *target,
                                      skr_damage *damage);
SKR_API skr_status skr_live_view_render(skr_live_view *live, const skr_picture *picture,
                                        const skr_view *view, skr_surface *surface,
                                        skr_damage *damage);

// Makes the next frame draw all. Call it when something else has written to the target, or a new
// target may lie at the old one's address.
SKR_API void skr_live_view_reset(skr_live_view *live);

#endif
