// Draws a document's frames one after the other, into one picture in host memory.
//
//   schedule.c  which moments the frames show
//   player.c    their common layout, and the drawing
//   encode.c    hands them to an encoder
#pragma once

#include "output/plan.h"

#include <skrender/animation.h>
#include <skrender/context.h>
#include <skrender/redraw.h>

typedef struct skr_player {
  skr_context *context;
  skr_document *document;
  skr_output_options output;
  skr_animation_options animation; // with nothing automatic
  uint32_t frame_count;

  // The last frame, and the boxes in which it may differ from the one before. They are NULL if that
  // is not known.
  uint32_t index;
  skr_plan plan;
  skr_pixels pixels; // it has its size from the start
  const skr_rect *changes;
  size_t change_count;
  skr_live_view *live;

  // Where the size follows the drawing, each frame is laid out as if it did not, and then cropped.
  skr_output_options layout;
  skr_rect crop; // empty for none
  skr_picture *blank;

  skr_progress_callback on_progress; // the context's own
  void *progress_user;
} skr_player;

// Close the player even if this fails. It must not move in between.
skr_status skr_player_open(skr_player *self, skr_context *context, skr_document *document,
                           const skr_output_options *output,
                           const skr_animation_options *animation);
void skr_player_close(skr_player *self);

skr_status skr_player_draw(skr_player *self, uint32_t index);

// The moment of a frame, and for how long it shows (schedule.c).
double skr_frame_time(const skr_animation_options *planned, uint32_t index);
double skr_frame_seconds(const skr_animation_options *planned, uint32_t index, uint32_t count);
