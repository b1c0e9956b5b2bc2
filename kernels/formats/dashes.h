// How the raster kernel dashes a path of lines. The host notes where in the pattern each run of the
// path begins, so that a page can be dashed with no look at any other.
//
//   +---------------+-------------------+--------------------------+-------------------+
//   | element count | a float for each: | a word for each page:    | a dashed_run for  |
//   | (even)        | on and off in turn| its first run's number   | each run          |
//   +---------------+-------------------+--------------------------+-------------------+
#pragma once

#include "kernels/formats/types.h"

// A dash goes on from the run before, or into the one after. A closed subpath's last run is before
// its first.
enum { DASH_ARRIVES = 1, DASH_LEAVES = 2 };

typedef struct dashed_run {
  uint32_t element;
  float left; // of that element
  uint32_t flags;
} dashed_run;

enum { DASHED_RUN_WORDS = sizeof(dashed_run) / sizeof(uint32_t) };
