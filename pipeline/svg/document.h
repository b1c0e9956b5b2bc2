// The inside of an skr_document, for the files that change one after it is loaded.
#pragma once

#include "svg/convert.h"

#include <skrender/animation.h>

struct skr_document {
  skr_svg *svg; // NULL with picture_only
  skr_picture *picture;
  double width, height;
  skr_arena strings; // the copies that the options point to
  skr_timing_info timing;
};

// Fails for a document that was loaded with picture_only.
skr_status skr_document_require_tree(skr_context *context, const skr_document *document);

// Records all of the document again, at the time of its options. After a failure it keeps the
// picture that it had.
skr_status skr_document_record_again(skr_context *context, skr_document *document);

// Fills in `timing` from a document that has been recorded (animation/document.c).
void skr_document_update_timing(skr_document *document);
