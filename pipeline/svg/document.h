// The inside of a document, for the files that change its picture.
#pragma once

#include "svg/update.h"

#include <skrender/animation.h>

struct skr_document {
  skr_svg *svg; // NULL with picture_only
  skr_picture *picture;
  skr_picture *hit_picture; // what the pointer can hit (hit.h); NULL until a hit test needs it
  double width, height;
  skr_arena strings; // the copies that the options point to
  skr_timing_info timing;
  bool is_edited;
  struct skr_editor *editor; // NULL until a call of skrender/edit.h; see edit/editor.h
};

// Fails if the document was loaded with picture_only, or is between the calls that gather edits.
skr_status skr_document_require_tree(skr_context *context, const skr_document *document);

// Records all of `svg`, at the time of its options. On success that gives the document its picture,
// its size and its timing.
skr_status skr_document_record(skr_context *context, skr_document *document, skr_svg *svg);

// Fills in `timing` from a document that has been recorded (animation/document.c).
void skr_document_update_timing(skr_document *document, const skr_svg *svg);

// Brings the picture up to date after some elements have changed, if it is enough to record the
// few that look different. Otherwise `*done` is false, and the whole document must be recorded.
skr_status skr_document_update(skr_context *context, skr_document *document,
                               const skr_changed_element *changes, size_t count, bool *done);

// Gives a document that has no fonts of its own those of the context, so that they are not found
// anew for each recording. Put `*own` back into its options afterwards (edit/commit.c).
skr_status skr_document_lend_fonts(skr_context *context, skr_document *document, skr_fonts **own);

void skr_editor_destroy(struct skr_editor *editor);
bool skr_editor_is_gathering(const struct skr_editor *editor);
