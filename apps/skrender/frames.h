// Animations: --fps and its like, and the outputs that hold frames.
#pragma once

#include "skrender/variants.h"

#include <skrender/animation.h>

struct command;

// An output's name that has a number in it, such as "frames/f%04d.png".
typedef struct numbered_name {
  const char *text; // NULL if the name has no number
  size_t start;     // of the "%"
  size_t end;       // after the "d"
  int digits;       // at least so many, with zeros in front
} numbered_name;

typedef struct frame_options {
  skr_animation_options animation;
  numbered_name numbered;
} frame_options;

// ---- frames_options.c

void add_frame_options(app_table *table, frame_options *frames);

// For "apng", "gif" and "rgba".
bool find_frame_format(frame_options *frames, const char *name);
const char *frame_extension(const frame_options *frames);

// Decides whether the output is an animation, and refuses what does not go with one.
bool check_frames(struct command *self, app_error *error);

// ---- frames.c

// The name itself, and then the files that exist under it, which the run may replace. Returns false
// if there is no memory.
bool name_numbered_outputs(const numbered_name *name, const char *source, output_set *set);

// `*count` gets the number of frames.
bool save_frames(const struct command *self, app_worker *worker, skr_document *document,
                 const skr_output_options *options, const char *path, uint32_t *count,
                 app_error *error);
