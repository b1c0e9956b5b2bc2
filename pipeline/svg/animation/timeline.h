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
//   offset_path.c  CSS's offset-path, which needs the document's geometry
//   document.c     the calls of skrender/animation.h that concern a document
#pragma once

#include "css/animation/animation.h"
#include "svg/convert.h"

// Reads the animation elements, and seeks to SKR_AT_REST. The document must have its styler.
skr_status skr_svg_open_timeline(skr_svg *svg);
void skr_svg_close_timeline(skr_svg *svg);

// For a document that another shows: its animations then count as the other's too.
void skr_svg_nest_timeline(skr_svg *inner, const skr_svg *outer);

// Fails unless the time is one that the public calls take.
skr_status skr_check_time(skr_env *env, double seconds);

// Shows the moment that svg->options.time names. Call it outside a recording.
skr_status skr_svg_seek(skr_svg *svg);

// Of all animations that are known: those of CSS, and of nested documents, once they are recorded.
skr_schedule skr_svg_schedule(const skr_svg *svg);
