// Reads path data, and the points of a polyline, as commands in absolute coordinates.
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
  skr_point controls[2], to;
  skr_point radii; // this and the rest are an arc's
  double degrees;
  bool large, sweep;
} skr_command;

typedef struct skr_path_reader {
  const char *next; // after the last command, at the end of the text or at the first error
  skr_point at, start;
  skr_point control; // the last one of the command before
  skr_command_kind before;
  char letter; // of the command that more numbers would repeat, or 0
  bool begun, points_only;
} skr_path_reader;

static inline skr_path_reader skr_read_path_data(const char *text) {
  return (skr_path_reader){.next = skr_skip_blanks(text)};
}

static inline skr_path_reader skr_read_points(const char *text) {
  return (skr_path_reader){.next = skr_skip_blanks(text), .letter = 'M', .points_only = true};
}

// Returns false at the end, and at an error: what came before that still counts.
bool skr_path_reader_next(skr_path_reader *reader, skr_command *command);

void skr_build_command(skr_path_builder *builder, const skr_command *command);

// Adds all the commands that are left.
void skr_build_commands(skr_path_builder *builder, skr_path_reader *reader);
