// A frame: one drawing of a picture, as seen by those who add passes to it.
//
// Filters and pattern tiles are drawn by earlier passes into images in the frame's image heap. All
// passes are queued in order, and nothing is read back until the frame ends. If a buffer proves too
// small, the whole frame is lowered and run again.
#pragma once

#include "kernels/formats/image.h"
#include "runtime/context.h"

#include <skrender/canvas.h>

typedef struct skr_frame skr_frame;

// A part of the picture: the nodes from `first` up to `end`.
typedef struct skr_content {
  uint32_t first, end;
  skr_affine to_user; // from the nodes' coordinates to the user space that they are used in
  skr_rect bounds;    // around all that they draw, in that user space; may be empty
  bool is_plain_fill; // it is one smooth fill of one colour
} skr_content;

skr_context *skr_frame_context(const skr_frame *frame);

// The buffer that every device_image of the frame lies in. The pointer stays valid as it grows.
const skr_buffer *skr_frame_heap(const skr_frame *frame);

// Takes room in the heap, aligned to 64 bytes, with undefined contents. There are 64 spare bytes
// after it, so a vector may be loaded across its end. An image's stride is a multiple of 16 words.
skr_status skr_frame_words(skr_frame *frame, size_t count, uint32_t *offset);
skr_status skr_frame_image(skr_frame *frame, uint32_t width, uint32_t height, uint32_t format,
                           device_image *image);

// The heap is a stack: rewinding to a mark frees all that was taken since. So take a result's room
// first, then mark, work and rewind.
size_t skr_frame_mark(const skr_frame *frame);
void skr_frame_rewind(skr_frame *frame, size_t mark);

// A fragment of the picture that is being drawn, with its own coordinates as the user space.
skr_status skr_frame_fragment(skr_frame *frame, skr_fragment fragment, skr_content *content);

// Queues a pass that writes every pixel of `target`. `transform` leads from the content's user
// space to the target's pixels.
skr_status skr_frame_draw(skr_frame *frame, const skr_content *content, skr_affine transform,
                          const device_image *target);
