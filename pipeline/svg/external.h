// External documents, which are recorded on the canvas of the document that refers to them: SVG
// images, and other files that use elements and url() values refer to. As in a browser, an external
// document may load data URIs and nothing else.
#pragma once

#include "svg/walk.h"

#include <string.h>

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
// `viewport` is the size that a side gets if the document does not set it, where that is positive.
skr_status skr_svg_open_external(skr_svg *svg, skr_bytes bytes, skr_point viewport,
                                 skr_svg **inner);

// ---- Elements of another file (external_file.c, external_use.c)

// Work on the target of a link, which is done with the state of the document that has it.
typedef struct skr_visit {
  skr_svg *svg;         // that document
  const skr_link *link; // NULL if it leads to no element of another file, which has been warned of
  const skr_node *origin; // an element of that document, for warnings

  // For a visit to another file.
  skr_link resolved;
  skr_svg *visitor;
  skr_warning_relay relay;
  uint32_t level;
  uint64_t context_paint_reads;
} skr_visit;

// `link` may be NULL.
static inline bool skr_leads_to_another_file(const skr_link *link) {
  return link && !link->target && *link->url != '#' && strchr(link->url, '#');
}

// Begins a visit. For a link within the document, or a NULL one, it just has the arguments. Ending
// returns `status`, so it can be wrapped around the call that does the work.
skr_status skr_svg_visit(skr_svg *svg, const skr_node *origin, const skr_link *link,
                         skr_visit *visit);
skr_status skr_svg_end_visit(const skr_visit *visit, skr_status status);

// Begins a visit to what a URL names in another file. With no fragment, that is its root.
skr_status skr_svg_visit_file(skr_svg *svg, const skr_node *origin, const char *url,
                              skr_visit *visit);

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
