// The layout of one text element, after SVG 2's text layout algorithm. Each step is a file:
//
//   collect.c      elements become spans, and their characters one text buffer
//   coordinates.c  x, y, dx, dy and rotate go to the characters, and cut the text into chunks
//   text.c         shapes the buffer, and runs the other steps
//   box.c          data-card-box wraps and shrinks the text
//   text_length.c  textLength widens clusters, or the gaps between them
//   position.c     each chunk is put in visual order, shifted and anchored
//   text_path.c    and laid along its path, if it has one
//   draw.c         spans are recorded with their paints, decorations and effects
//
// Until clusters are placed, coordinates are in the space of the line, whatever the writing mode:
// `along` the line, and `across` it towards the descenders.
#pragma once

#include "geometry/measure.h"
#include "svg/text/decoration.h"

// The measured path of a textPath. It lasts as long as the recording.
typedef struct skr_measured_path {
  struct skr_measured_path *previous;
  skr_measure measure;
  double unit; // the true length of one unit of startOffset, which pathLength changes
} skr_measured_path;

// The part of the text that belongs to one element. Spans are in document order, and the first is
// the text element itself.
typedef struct skr_span {
  skr_item item;
  skr_run_style *run_style;
  uint32_t parent;
  uint32_t next;       // the first later span that is not a descendant
  uint32_t first, end; // a range of characters; after shaping, of clusters
  uint32_t embedding;
  uint32_t on_path;       // the index of the textPath span that this is or lies in, or 0
  uint32_t decorators[3]; // for each SKR_LINE_ bit: 1 + the index of the span that sets it, or 0
  uint8_t dominant;       // skr_css_baseline: its own, or for auto its parent's
  double baseline_shift;  // upwards; the sum of its own and its ancestors'
  double baseline;        // from the current text position across to the alphabetic baseline
  const skr_measured_path *measured; // of a textPath
} skr_span;

// What the attributes x, y, dx, dy and rotate say about a character.
typedef struct skr_char_position {
  double along, across;             // from x and y; NaN where there is none
  double shift_along, shift_across; // from dx and dy
  double degrees;
} skr_char_position;

typedef struct skr_cluster_position {
  double along, across;
  double scale;         // by textLength, of its glyphs and its advance
  double gap;           // by textLength, after it
  skr_affine transform; // from the cluster to user space
  bool width_fixed;     // the textLength of an inner span has fixed its width
  bool gap_fixed;       // and likewise the gap after it
  bool hidden;          // it lies beyond the ends of its path
} skr_cluster_position;

typedef struct skr_text_layout {
  skr_svg *svg;
  bool vertical;
  bool may_be_upright;    // the writing mode is vertical-rl or vertical-lr
  bool centred;           // its dominant baseline is the central one
  skr_affine frame;       // from the space of its lines to user space
  skr_text_buffer buffer; // a character's owner is the index of its span
  SKR_ARRAY(skr_span) spans;
  SKR_ARRAY(skr_char_position) chars;
  SKR_ARRAY(skr_cluster_position) clusters;
  skr_glyph_list glyphs;     // scratch
  skr_intercepts intercepts; // scratch
  skr_rect box;              // the bounding box: around the glyph cells of all clusters
} skr_text_layout;

void skr_free_text_layout(skr_text_layout *layout);

skr_status skr_collect_text(skr_text_layout *layout, const skr_item *item);
skr_status skr_resolve_coordinates(skr_text_layout *layout);
skr_status skr_fit_text_in_box(skr_text_layout *layout);
skr_status skr_apply_text_length(skr_text_layout *layout);
skr_status skr_position_text(skr_text_layout *layout);
skr_status skr_draw_text_layout(skr_text_layout *layout, skr_extent *extent);

// Clusters that belong directly to one span, with no child span between them.
typedef struct skr_span_run {
  skr_text_layout *layout;
  const skr_span *span;
  size_t first, end;
  skr_rect *painted; // to be widened by what is drawn; NULL unless that box is wanted
} skr_span_run;

// Draws one SKR_LINE_ of a run, if a span asks for it (draw_decorations.c).
skr_status skr_draw_run_decoration(const skr_span_run *run, unsigned line);

// `stroke` may be NULL.
static inline void skr_add_run_ink(const skr_span_run *run, const skr_path *path,
                                   const skr_stroke *stroke) {
  skr_rect box;
  if (run->painted && skr_path_bounds(path, NULL, stroke, &box))
    *run->painted = skr_rect_union(*run->painted, box);
}

// The path of a textPath element. If it has none, this warns and gives NULL.
skr_status skr_find_text_path(skr_svg *svg, const skr_item *item,
                              const skr_measured_path **measured);
void skr_free_measured_paths(skr_measured_path *last);

// How one textPath element runs along its path.
typedef struct skr_text_on_path {
  const skr_measured_path *measured;
  double start;   // startOffset
  bool backwards; // side="right"
} skr_text_on_path;

skr_text_on_path skr_read_text_path(skr_svg *svg, const skr_span *span);

// The coordinate system at a distance from the start offset, with x along the path. Beyond the
// path's ends it returns false, and gives the system at the nearer end.
bool skr_text_path_frame(const skr_text_on_path *text_path, double distance, skr_affine *frame);

// From user space to the space of the line. `frame` is a rotation, so its transpose is its inverse.
static inline skr_point skr_to_line_space(const skr_text_layout *layout, skr_point p) {
  const skr_affine *m = &layout->frame;
  return (skr_point){m->a * p.x + m->b * p.y, m->c * p.x + m->d * p.y};
}

static inline const skr_span *skr_cluster_span(const skr_text_layout *layout, size_t cluster) {
  return &layout->spans.items[skr_cluster_info(&layout->buffer, cluster)->owner];
}

static inline double skr_cluster_width(const skr_text_layout *layout, size_t cluster) {
  return layout->buffer.clusters.items[cluster].advance * layout->clusters.items[cluster].scale;
}
