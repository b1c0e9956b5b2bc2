// Kept runs: what stands still inside an animated group is recorded once.
//
// A picture's nodes have their transforms applied, so a group that moves would have to be recorded
// again for each frame, with all that it holds: a whole map under a zoom, or all screens of a
// terminal recording. Instead, a long run of siblings that have no animations of their own is
// recorded as a fragment, and later frames draw an instance of that.
//
// A document that is loaded at a moment gets the same fragments, and so the same pixels.
#pragma once

#include "svg/update.h"

typedef struct skr_kept_runs {
  const skr_node *const *targets; // the elements that SMIL animates
  size_t target_count;
  // The indices of those and of the ones with CSS animations, rising; valid while the styler lists
  // `css_count`.
  SKR_ARRAY(uint32_t) animated;
  size_t css_count;
  bool has_animated;
  SKR_ARRAY(struct skr_kept_run) runs; // in document order
  bool is_in_run;                      // the walk is
  bool is_playing; // skr_document_set_time() is at work, so new runs are worth keeping
} skr_kept_runs;

// For the walk. If the children of `parent` are in an animated group, this records them and sets
// `*recorded`.
skr_status skr_svg_record_in_runs(skr_svg *svg, const skr_item *parent, skr_extent *extent,
                                  bool *recorded);

// Whether the next recording may leave out much of the document.
bool skr_svg_has_kept_runs(const skr_svg *svg);

// Drops the runs that hold any of these elements, which are in document order. NULL drops all.
void skr_svg_forget_runs(skr_svg *svg, const skr_node_list *dirty);

// Call these around a move in time. The runs that it has recorded can be used once it has
// succeeded.
void skr_svg_begin_playing(skr_svg *svg);
void skr_svg_end_playing(skr_svg *svg, bool succeeded);

skr_kept_runs *skr_svg_kept_runs(const skr_svg *svg); // timeline.c
void skr_kept_runs_free(skr_kept_runs *kept);
