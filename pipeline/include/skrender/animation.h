// Animation: a document at any moment of its SMIL and CSS animations.
//
//   const skr_timing_info *timing = skr_document_timing(document);
//   for (double time = 0; time < timing->duration; time += 1.0 / 60) {
//     skr_document_set_time(context, document, time);
//     skr_document_draw(context, document, NULL, &pixels);
//   }
//
// Times are in seconds from the document's start, and are rounded to nanoseconds. A moment does not
// depend on those before it, so they may come in any order. For a single one, set `time` in
// skr_document_options instead. A document's size is always the one that it has at rest.
#ifndef SKRENDER_ANIMATION_H
#define SKRENDER_ANIMATION_H

#include <skrender/document.h>

// When a document moves. The library owns this struct.
typedef struct skr_timing_info {
  // How long it takes to show everything once: up to `end`, and from there to the end of a loop. It
  // is 0 if nothing moves.
  double duration;
  double end;        // of the last animation that ends
  double loop;       // the time after which all endless animations repeat; 0 if there are none
  double loop_start; // a multiple of `loop`, from which on all of those are running
  // False if they do not come round together within 60 seconds. `loop` is then the longest one's.
  bool seamless;
} skr_timing_info;

// It lasts until the document next changes. This works with `picture_only` too.
SKR_API const skr_timing_info *skr_document_timing(const skr_document *document);

// Moves the document to a moment, which is 0 or later, or to SKR_TIME_AT_REST. Its picture is then
// that moment's, and pictures that were retained earlier stay as they are. After a failure the
// document is where it was. The document must not have been loaded with `picture_only`.
SKR_API skr_status skr_document_set_time(skr_context *context, skr_document *document,
                                         double seconds);

#endif
