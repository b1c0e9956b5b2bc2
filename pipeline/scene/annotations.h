// What a PDF needs of a picture and its pixels do not: which glyphs a run has, and where links
// lead. They are recorded only for a document that asks, by skr_document_options.for_pdf.
#pragma once

#include "scene/canvas.h"

typedef struct skr_run_glyph {
  skr_affine transform;    // from its ems, with y down, to the node's coordinates
  const skr_path *outline; // the path that the run's shapes show; NULL for a space or an emoji
  double advance;          // in ems
  // The characters of its cluster, in UTF-8. NULL in all but a cluster's first glyph.
  const char *text;
  // The file in which it is glyph `id` as it stands, but for a shear. NULL if there is none: in a
  // web font, an instance of a variable font, or a synthetic bold.
  const char *font_path;
  uint32_t font_index, id;
  bool right_to_left;
  double shear; // from the file's glyph to `outline`: x grows by this much of y
} skr_run_glyph;

typedef struct skr_annotation {
  // Of a run of glyphs.
  const skr_run_glyph *glyphs;
  size_t glyph_count;
  // Of a link.
  skr_rect area;           // in the node's coordinates
  uint32_t target_element; // if it leads within the document; otherwise 0
} skr_annotation;

// Appends a node of the kind SKR_NODE_LINK. `area` is in user space.
skr_status skr_canvas_add_link(skr_canvas *canvas, skr_rect area, const char *url,
                               uint32_t target_element);

// For the run of glyphs that is the node at `index`. The glyphs and their strings must lie in the
// picture's arena. Their outlines are retained.
skr_status skr_canvas_annotate_glyphs(skr_canvas *canvas, uint32_t index,
                                      const skr_run_glyph *glyphs, size_t count);

// NULL if the node has none.
static inline const skr_annotation *skr_annotation_of(const skr_picture *picture,
                                                      const skr_scene_node *node) {
  const bool has_one = skr_node_has_children(node) && node->group.annotation_number;
  return has_one ? &picture->annotations.items[node->group.annotation_number - 1] : NULL;
}

void skr_free_annotations(skr_picture *picture);
