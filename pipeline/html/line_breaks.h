// Finds where the lines of shaped text end, for lines.c.
#pragma once

#include "html/layout.h"

typedef struct skr_line_box {
  size_t first, end; // clusters
  size_t visible;    // the end of the clusters that are drawn; spaces and a newline after them hang
  double width;      // up to `visible`
  bool last;         // of its paragraph
  bool hyphenated;   // it ends in a soft hyphen, which its width includes
} skr_line_box;

static inline double skr_cluster_width(const skr_lines *lines, size_t i) {
  return lines->layouts[i].space_before + lines->buffer.clusters.items[i].advance +
         lines->layouts[i].space_after;
}

// The longest line from cluster `first` on that fits in `available`. A word that is too long
// overflows, unless it may be split. `measuring` is for intrinsic widths.
skr_line_box skr_next_line(const skr_lines *lines, size_t first, double available, bool measuring);

// Ends a line with an ellipsis: one that overflows, or the last one under line-clamp.
void skr_add_ellipsis(skr_lines *lines, skr_line_box *line, double available);
void skr_add_clamp_ellipsis(skr_lines *lines, skr_line_box *line, double available);
