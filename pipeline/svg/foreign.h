// Other documents that one draws on its own canvas: SVG images, and files that use refers to. As in
// a browser, these may load data URIs and nothing else.
#pragma once

#include "svg/walk.h"

// Work that is being done in another document. Its warnings become those of `origin`.
typedef struct skr_excursion {
  skr_svg *svg;
  const skr_node *origin;
  const char *what; // "an SVG image", say
  skr_warning_callback callback;
  void *user;
} skr_excursion;

// Bracket the work. Ending passes on its status.
void skr_excursion_begin(skr_excursion *excursion, skr_svg *svg, const skr_node *origin,
                         const char *what);
skr_status skr_excursion_end(const skr_excursion *excursion, skr_status status);

// Opens a document and begins recording it on the same canvas. `bytes` is given away. The caller
// closes `*inner`, also on failure. SKR_ERROR_INPUT does the outer recording no harm.
skr_status skr_svg_open_inner(skr_svg *svg, skr_bytes bytes, skr_svg **inner);

// Draws what a use element refers to in another file.
skr_status skr_svg_use_foreign(skr_svg *svg, const skr_item *use, const char *href,
                               skr_extent *extent);

// Closes the files that use elements have opened.
void skr_svg_close_foreign(skr_svg *svg);

// An instance in another file inherits paint from its use element. These bracket work in the
// document that holds `node`, which may be NULL. Returning passes on the work's status.
skr_svg *skr_svg_go_to_owner(skr_svg *svg, const skr_node *node);
skr_status skr_svg_return(skr_svg *svg, const skr_svg *owner, skr_status status);
