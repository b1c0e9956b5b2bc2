// External documents, which are recorded on the canvas of the document that refers to them: SVG
// images, and other files that use elements refer to. As in a browser, an external document may
// load data URIs and nothing else.
#pragma once

#include "svg/walk.h"

// ---- Any external document (external.c)

// A line number in another file would mislead the user. So while a relay is active, each warning is
// given at the line of `origin`, with the prefix "in <name>, line N".
typedef struct skr_warning_relay {
  skr_svg *svg;
  const skr_node *origin;
  const char *name;              // a URL, or "an SVG image"
  skr_warning_callback callback; // this and `user` are the context's own, to be restored
  void *user;
} skr_warning_relay;

// Ending returns `status`, so it can be wrapped around the call that does the work.
void skr_relay_begin(skr_warning_relay *relay, skr_svg *svg, const skr_node *origin,
                     const char *name);
skr_status skr_relay_end(const skr_warning_relay *relay, skr_status status);

// Opens a document and begins recording it on the same canvas. It takes ownership of `bytes`. The
// caller closes `*inner`, also on failure. After SKR_ERROR_INPUT the outer recording can go on.
skr_status skr_svg_open_external(skr_svg *svg, skr_bytes bytes, skr_svg **inner);

// ---- Use elements that refer to another file (external_use.c)

// Records the content of a use element whose `href` is a URL, with or without a fragment. A file
// that cannot be loaded gives a warning.
skr_status skr_svg_record_external_use(skr_svg *svg, const skr_item *use, const char *href,
                                       skr_extent *extent);

void skr_svg_close_external_files(skr_svg *svg);

// An element of another file may inherit a gradient or a pattern from the use element, and that has
// to be read with the state of the document that contains it. The first call returns the document
// that contains `node`, or `svg` for NULL, and hands it the usage so far. The second takes the
// usage back, and returns `status`.
skr_svg *skr_svg_enter_owner(skr_svg *svg, const skr_node *node);
skr_status skr_svg_leave_owner(skr_svg *svg, const skr_svg *owner, skr_status status);
