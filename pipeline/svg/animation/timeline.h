// The timeline: what a document's animations make of it at any moment.
//
// SMIL's animation elements are read once, and all their intervals are worked out. After that a
// moment is a pure function of the time, so frames may be asked for in any order. Seeking fills the
// document's overlay (svg/overlay.h), and sets the clock of the style engine, which runs the CSS
// animations (css/animation/).
//
//   timing.c       parses when an animation runs: begin, end, dur, repeatCount and the like
//   intervals.c    turns that into intervals, following syncbases, and finds where they repeat
//   sample.c       finds how far an animation is at a moment
//   function.c     parses what it shows: values, calcMode, keyTimes and the like
//   attributes.c   interpolates and adds the text of attributes
//   paths.c        the same for path data
//   motion.c       animateMotion
//   sandwich.c     stacks the animations of one attribute
//   timeline.c     opens the timeline, and seeks
//   kept_runs.c    spares recording again what stands still within an animated group
//   offset_path.c  CSS's offset-path, which needs the document's geometry
//   document.c     the calls of skrender/animation.h that concern a document
#pragma once

#include "css/animation/animation.h"
#include "svg/update.h"

// Reads the animation elements, and seeks to SKR_AT_REST. The document must have its styler.
skr_status skr_svg_open_timeline(skr_svg *svg);
void skr_svg_close_timeline(skr_svg *svg);

// For a document that another shows: its animations then count as the other's too.
void skr_svg_nest_timeline(skr_svg *inner, const skr_svg *outer);

// Fails unless the time is one that the public calls take.
skr_status skr_check_time(skr_env *env, double seconds);

// Shows the moment that svg->options.time names. Call it outside a recording.
skr_status skr_svg_seek(skr_svg *svg);

// The same from the current moment, for less: it keeps the styles, and lists the elements that
// change. If `*is_local` is false, that list is not all. Then, and after a failure, call
// skr_svg_lose_moment(), which makes the next recording seek from nothing.
typedef SKR_ARRAY(skr_changed_element) skr_change_list;
skr_status skr_svg_move(skr_svg *svg, skr_change_list *changes, bool *is_local);
void skr_svg_lose_moment(skr_svg *svg);

// Of all animations that are known: those of CSS, and of nested documents, once they are recorded.
skr_schedule skr_svg_schedule(const skr_svg *svg);
