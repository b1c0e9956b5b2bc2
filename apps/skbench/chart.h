// A chart of horizontal bars, drawn by skrender.
#pragma once

#include "bench.h"

enum { CHART_MAX_BARS = 3 };

typedef struct chart_group {
  char label[80];
  double ms[CHART_MAX_BARS];
} chart_group;

typedef struct chart {
  const char *names[CHART_MAX_BARS];
  size_t bars; // in each group
  chart_group *groups;
  size_t count, capacity;
} chart;

// Writes SVG if that is what `path` ends in, and otherwise PNG.
void chart_save(bench *b, const chart *c, const char *path);
