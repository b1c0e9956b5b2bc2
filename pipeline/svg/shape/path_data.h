// Reads path data, and the points of a polyline or polygon, as commands in absolute coordinates.
// Shorthands are expanded: H and V become lines, and S and T become full curves.
#pragma once

#include "base/scan.h"

#include <skrender/path.h>

typedef enum skr_command_kind {
  SKR_COMMAND_MOVE,
  SKR_COMMAND_LINE,
  SKR_COMMAND_QUAD,
  SKR_COMMAND_CUBIC,
  SKR_COMMAND_ARC,
  SKR_COMMAND_CLOSE,
} skr_command_kind;

typedef struct skr_command {
  skr_command_kind kind;
  skr_point controls[2], to; // a quadratic curve has its one control point twice
  // For an arc: its radii, x-axis-rotation, large-arc-flag and sweep-flag.
  skr_point radii;
  double degrees;
  bool large, sweep;
} skr_command;

typedef struct skr_path_reader {
  const char *next;  // the unread text; in the end it is empty, or starts at the first error
  skr_point at;      // the current point
  skr_point start;   // of the subpath
  skr_point control; // the last control point, which S and T reflect
  skr_command_kind previous_kind;
  char letter;      // of the command that more numbers would repeat, or 0
  bool begun;       // there has been a moveto
  bool points_only; // the text is a points attribute, which has no letters
} skr_path_reader;

static inline skr_path_reader skr_read_path_data(const char *text) {
  return (skr_path_reader){.next = skr_skip_blanks(text)};
}

static inline skr_path_reader skr_read_points(const char *text) {
  return (skr_path_reader){.next = skr_skip_blanks(text), .letter = 'M', .points_only = true};
}

// Returns false at the end of the text, and at an error. The commands before an error are valid.
bool skr_path_reader_next(skr_path_reader *reader, skr_command *command);

void skr_build_command(skr_path_builder *builder, const skr_command *command);

// Adds all the commands that are left.
void skr_build_commands(skr_path_builder *builder, skr_path_reader *reader);
