// The values of CSS Grid Layout, as parts of a computed style.
#pragma once

#include "css/values.h"

// The most tracks that a template has along one axis, and the largest number of a line or a span.
enum { SKR_MAX_GRID_LINE = 1000 };

// What a bound of a track is if it is no length: skr_length.keyword of an SKR_LENGTH_AUTO.
typedef enum skr_track_keyword {
  SKR_TRACK_AUTO,
  SKR_TRACK_MIN_CONTENT,
  SKR_TRACK_MAX_CONTENT,
  SKR_TRACK_FLEX,        // `pixels` is the factor before fr
  SKR_TRACK_FIT_CONTENT, // `pixels` and `percent` are the limit
  SKR_TRACK_LENGTH,      // never stored: it stands for any other kind of skr_length
} skr_track_keyword;

typedef enum skr_track_repeat { SKR_TRACK_ONCE, SKR_AUTO_FILL, SKR_AUTO_FIT } skr_track_repeat;

// An entry of a track list: a track, or a name of the line before the next track. repeat() with a
// number has been written out.
typedef struct skr_css_track {
  const struct skr_css_track *next;
  const char *line_name; // interned; NULL for a track
  skr_length min, max;
  uint8_t repeat; // skr_track_repeat; such entries follow each other
} skr_css_track;

// A named area. Arrays are across and down, and lines count from 0. The first area of a template
// has no name, and is the whole of it.
typedef struct skr_css_area {
  const struct skr_css_area *next;
  const char *name; // interned
  uint32_t start[2], end[2];
} skr_css_area;

// One edge of an item's place, such as grid-row-start. All zeros is auto.
typedef struct skr_css_grid_line {
  const char *name; // interned, or NULL
  int32_t number;   // 0 if there is none
  bool span;
} skr_css_grid_line;

enum { SKR_FLOW_COLUMN = 1, SKR_FLOW_DENSE = 2 };

// Arrays are across and down: columns, and then rows.
typedef struct skr_grid_style {
  const skr_css_track *tracks[2], *auto_tracks[2];
  const skr_css_area *areas;
  skr_css_grid_line start[2], end[2];
  uint8_t flow; // SKR_FLOW_ bits
} skr_grid_style;
