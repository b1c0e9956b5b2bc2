// Parses the grammar of path data, one command at a time; see path_data.h.
//
// Each scan_ function moves the cursor past what it has read, and past the separator after it. It
// returns false at an error.
#include "svg/shape/path_data.h"

// Most numbers are followed by a letter or a minus sign, or by one comma or space and a digit. In
// ASCII those letters, signs and digits come after the comma, and all blanks come before it.
static inline bool scan_value(const char **cursor, double *value) {
  if (!skr_scan_number(cursor, value))
    return false;
  const char *end = *cursor;
  if (*end <= ',')
    *cursor = (*end == ',' || *end == ' ') && end[1] > ',' ? end + 1 : skr_skip_separator(end);
  else if (*end == '.' && !skr_is_digit(end[1])) // SVG 1.1 allows "1."
    *cursor = skr_skip_separator(end + 1);
  return true;
}

static inline bool scan_offset(const char **cursor, double base, double *value) {
  if (!scan_value(cursor, value))
    return false;
  *value += base;
  return true;
}

static inline bool scan_point(const char **cursor, skr_point base, skr_point *point) {
  return scan_offset(cursor, base.x, &point->x) && scan_offset(cursor, base.y, &point->y);
}

// A flag is one digit, and needs no separator after it.
static inline bool scan_flag(const char **cursor, bool *flag) {
  if (**cursor != '0' && **cursor != '1')
    return false;
  *flag = **cursor == '1';
  *cursor = skr_skip_separator(*cursor + 1);
  return true;
}

// The implied control point of S or T: the reflection of the previous one, if the previous command
// was a curve of the same kind, or else the current point.
static inline skr_point reflection(const skr_path_reader *reader, skr_command_kind kind) {
  const skr_point at = reader->at, control = reader->control;
  return reader->previous_kind == kind ? (skr_point){2 * at.x - control.x, 2 * at.y - control.y}
                                       : at;
}

// Reads the arguments of one command. A lower-case letter's are relative to the current point.
static inline bool scan_arguments(const skr_path_reader *reader, char letter, const char **cursor,
                                  skr_command *command) {
  const skr_point zero = {0, 0}, base = letter >= 'a' ? reader->at : zero;
  skr_point *controls = command->controls;
  const int lower = letter | 0x20; // the bit that makes an ASCII letter lower case
  bool valid = true;
  command->kind = SKR_COMMAND_LINE;
  command->to = reader->at;
  switch (lower) {
  case 'm':
    command->kind = SKR_COMMAND_MOVE;
    break;
  case 'l':
    break;
  case 'h':
    return scan_offset(cursor, base.x, &command->to.x);
  case 'v':
    return scan_offset(cursor, base.y, &command->to.y);
  case 'c':
  case 's':
    command->kind = SKR_COMMAND_CUBIC;
    controls[0] = reflection(reader, SKR_COMMAND_CUBIC);
    valid = (lower == 's' || scan_point(cursor, base, &controls[0])) &&
            scan_point(cursor, base, &controls[1]);
    break;
  case 'q':
  case 't':
    command->kind = SKR_COMMAND_QUAD;
    controls[0] = reflection(reader, SKR_COMMAND_QUAD);
    valid = lower == 't' || scan_point(cursor, base, &controls[0]);
    controls[1] = controls[0];
    break;
  case 'a':
    command->kind = SKR_COMMAND_ARC;
    valid = scan_point(cursor, zero, &command->radii) && scan_value(cursor, &command->degrees) &&
            scan_flag(cursor, &command->large) && scan_flag(cursor, &command->sweep);
    break;
  case 'z':
    command->kind = SKR_COMMAND_CLOSE;
    command->to = reader->start;
    return true;
  default:
    return false;
  }
  return valid && scan_point(cursor, base, &command->to);
}

bool skr_path_reader_next(skr_path_reader *reader, skr_command *command) {
  const char *cursor = reader->next;
  char letter = reader->letter;
  // No number starts with a letter. Where there is none, the previous command repeats.
  if (*cursor >= 'A' && !reader->points_only) {
    letter = *cursor;
    cursor = skr_skip_blanks(cursor + 1);
  }
  if (!scan_arguments(reader, letter, &cursor, command))
    return false;
  if (command->kind == SKR_COMMAND_MOVE) {
    reader->start = command->to;
    reader->begun = true;
    letter = letter == 'M' ? 'L' : 'l'; // further pairs after a moveto are linetos
  } else if (!reader->begun) {
    return false; // path data must start with a moveto
  } else if (command->kind == SKR_COMMAND_CLOSE) {
    letter = 0;
  } else if (command->kind == SKR_COMMAND_QUAD || command->kind == SKR_COMMAND_CUBIC) {
    reader->control = command->controls[1];
  }
  reader->next = cursor;
  reader->at = command->to;
  reader->previous_kind = command->kind;
  reader->letter = letter;
  return true;
}

void skr_build_command(skr_path_builder *builder, const skr_command *command) {
  const skr_point *controls = command->controls, to = command->to;
  switch (command->kind) {
  case SKR_COMMAND_MOVE:
    skr_path_builder_move_to(builder, to.x, to.y);
    break;
  case SKR_COMMAND_LINE:
    skr_path_builder_line_to(builder, to.x, to.y);
    break;
  case SKR_COMMAND_QUAD:
    skr_path_builder_quad_to(builder, controls[0].x, controls[0].y, to.x, to.y);
    break;
  case SKR_COMMAND_CUBIC:
    skr_path_builder_cubic_to(builder, controls[0].x, controls[0].y, controls[1].x, controls[1].y,
                              to.x, to.y);
    break;
  case SKR_COMMAND_ARC:
    skr_path_builder_arc_to(builder, command->radii.x, command->radii.y, command->degrees,
                            command->large, command->sweep, to.x, to.y);
    break;
  case SKR_COMMAND_CLOSE:
    skr_path_builder_close(builder);
    break;
  }
}

// Adds the lines that follow one with the same letter, as in a map or a plot. It stops before
// anything else, an error too.
static inline void build_lines(skr_path_builder *builder, skr_path_reader *reader) {
  const char letter = reader->points_only ? 0 : reader->letter;
  const bool relative = reader->letter == 'l';
  for (skr_point to; *reader->next; reader->at = to) {
    const char *cursor = reader->next;
    if (*cursor == letter)
      cursor += 1 + (cursor[1] == ' ');
    if (*cursor >= 'A' || !scan_value(&cursor, &to.x) || !scan_value(&cursor, &to.y))
      return;
    if (relative)
      to = (skr_point){to.x + reader->at.x, to.y + reader->at.y};
    skr_path_builder_line_to(builder, to.x, to.y);
    reader->next = cursor;
  }
}

// Most of a large document passes through this loop. With every call inlined and a local copy of
// the reader, the compiler can keep the reader and the command in registers.
__attribute__((flatten)) void skr_build_commands(skr_path_builder *builder,
                                                 skr_path_reader *reader) {
  skr_path_reader local = *reader;
  for (skr_command command = {0}; skr_path_reader_next(&local, &command);) {
    skr_build_command(builder, &command);
    if ((local.letter | 0x20) == 'l')
      build_lines(builder, &local);
  }
  *reader = local;
}
