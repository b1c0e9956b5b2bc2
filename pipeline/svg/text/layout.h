// The layout of one text element, after SVG 2's algorithm. Its steps are a file each:
//
//   collect.c      elements become spans, and their characters one passage
//   coordinates.c  x, y, dx, dy and rotate go to the letters, and cut the passage into chunks
//                  (the passage is shaped here)
//   stretch.c      textLength widens clusters, or the gaps between them
//   position.c     each chunk is ordered, shifted and anchored
//   track.c        and laid along its path, if it has one
//   draw.c         spans are recorded with their paints, lines and effects
//
// Until clusters are placed, coordinates are `along` the line and `across` it, towards the feet of
// its letters.
#pragma once

#include "geometry/measure.h"
#include "svg/text/ornament.h"

// A path that text runs along. It lasts as long as the recording.
typedef struct skr_track {
  struct skr_track *previous;
  skr_measure measure;
  double unit; // of distances along it, by pathLength
} skr_track;

// An element's part of the text. Spans are in document order, and the first is the text element.
typedef struct skr_span {
  skr_item item;
  skr_type *type;
  uint32_t parent;
  uint32_t next;       // the first span that is not within this one
  uint32_t first, end; // letters; after shaping, clusters
  uint32_t embedding;
  uint32_t on_path;       // the textPath span that this is or lies in, or 0
  uint32_t liners[3];     // for each SKR_LINE_ bit: one more than the span that asks for it, or 0
  uint8_t dominant;       // skr_css_baseline: its own, or for auto its parent's
  double raise;           // by baseline-shift, with that of the spans around it
  double baseline;        // from the current text position across to the alphabetic baseline
  const skr_track *track; // of a textPath
} skr_span;

// What the lists of coordinates say about a letter.
typedef struct skr_letter_place {
  double along, across; // NaN where there is none
  double shift_along, shift_across;
  double degrees;
} skr_letter_place;

typedef struct skr_cluster_place {
  double along, across;
  double stretch;   // of its glyphs and its advance
  double gap;       // after it
  skr_affine place; // from the cluster to user space
  bool settled;     // the textLength of an inner span has fixed its width,
  bool glued;       // and also the gap after it
  bool hidden;      // it lies beyond the ends of its path
} skr_cluster_place;

typedef struct skr_text_layout {
  skr_svg *svg;
  bool vertical;
  bool may_be_upright; // the writing mode is vertical-rl or vertical-lr
  bool centred;        // its dominant baseline is the central one
  skr_affine frame;    // from the space of its lines to user space
  skr_passage passage; // a letter's owner is its span
  SKR_ARRAY(skr_span) spans;
  SKR_ARRAY(skr_letter_place) letters;
  SKR_ARRAY(skr_cluster_place) clusters;
  skr_glyph_list glyphs; // of the piece that is being drawn
  skr_crossings crossings;
  skr_rect box; // around the cells of all clusters
} skr_text_layout;

void skr_free_text_layout(skr_text_layout *layout);

skr_status skr_collect_text(skr_text_layout *layout, const skr_item *item);
skr_status skr_resolve_coordinates(skr_text_layout *layout);
skr_status skr_stretch_text(skr_text_layout *layout);
skr_status skr_position_text(skr_text_layout *layout);
skr_status skr_draw_text_layout(skr_text_layout *layout, skr_extent *extent);

// The path of a textPath element. If it has none, this warns and gives NULL.
skr_status skr_find_track(skr_svg *svg, const skr_item *item, const skr_track **track);
void skr_free_tracks(skr_track *last);

// A textPath's way along its track.
typedef struct skr_course {
  const skr_track *track;
  double start; // startOffset
  bool backwards;
} skr_course;

skr_course skr_find_course(skr_svg *svg, const skr_span *span);

// The frame at a distance from the course's start, with x along the path. False beyond its ends.
bool skr_course_frame(const skr_course *course, double distance, skr_affine *frame);

static inline skr_point skr_to_line(const skr_text_layout *layout, skr_point p) {
  const skr_affine *m = &layout->frame;
  return (skr_point){m->a * p.x + m->b * p.y, m->c * p.x + m->d * p.y};
}

static inline const skr_span *skr_cluster_span(const skr_text_layout *layout, size_t cluster) {
  return &layout->spans.items[skr_cluster_letter(&layout->passage, cluster)->owner];
}

static inline double skr_cluster_width(const skr_text_layout *layout, size_t cluster) {
  return layout->passage.clusters.items[cluster].advance * layout->clusters.items[cluster].stretch;
}
