// Shapes: the path element, and the basic shapes from rect to polygon.
//
//   path_data.c  parses path data and lists of points
//   build.c      builds a shape's outline from its attributes
//   outline.c    caches outlines, and shares them between shapes
//   preparse.c   parses a large document's path data on all threads
//   shape.c      paints a shape, and finds its boxes
//   vertices.c   finds where markers go
//   marker.c     draws them
#pragma once

#include "svg/shape/path_data.h"
#include "svg/walk.h"

// Records the content of a shape element.
skr_status skr_svg_record_shape(skr_svg *svg, const skr_item *item, skr_extent *extent);

// ---- Building outlines (build.c)

// Whether the outline comes from text, which is path data or a list of points, and not from
// lengths.
static inline bool skr_has_outline_text(skr_tag tag) {
  return tag == SKR_TAG_PATH || tag == SKR_TAG_POLYLINE || tag == SKR_TAG_POLYGON;
}

// The attribute that has that text, or NULL.
const skr_attribute *skr_outline_text(const skr_svg *svg, const skr_node *node);

// A reader for that text, or for the d property that overrides it. False for other shapes.
bool skr_shape_reader(const skr_svg *svg, const skr_item *item, skr_path_reader *reader);

// Reads a circle or an ellipse. Returns false if it has no area.
bool skr_svg_read_ellipse(skr_svg *svg, const skr_item *item, skr_point *centre, skr_point *radii);

// Adds the outline to `svg->builder`. Returns false, with nothing added, if the shape is not drawn.
bool skr_svg_build_outline(skr_svg *svg, const skr_item *item);

// Takes the path out of `svg->builder`. If its coordinates have overflowed, this warns and gives
// NULL. The caller releases it.
skr_status skr_svg_finish_path(skr_svg *svg, const skr_node *origin, skr_path **path);

// ---- Cached outlines (outline.c, preparse.c)

// The box of a stroke, and the style and width that it was computed for.
typedef struct skr_stroke_box {
  const skr_line_style *line;
  double width;
  skr_rect box;
} skr_stroke_box;

// A shape's cache entry. It is reused for each instance whose geometry comes out the same.
typedef struct skr_outline {
  const skr_path *path;       // NULL if the shape is not drawn
  skr_rect box;               // if `has_box`
  skr_stroke_box *stroke_box; // of the last instance that was measured, or NULL
  double length;              // 0 until it is asked for
  bool built, has_box;
  // What the path was built from. One from text depends only on the d property. Lengths also depend
  // on the other geometry properties, on the font (em) and on the viewport (percentages).
  const char *d_property;
  const skr_geometry_style *geometry;
  const skr_text_style *font;
  double viewport_width, viewport_height;
} skr_outline;

// The outline is valid until the next call for the same element.
skr_status skr_svg_find_outline(skr_svg *svg, const skr_item *item, skr_outline **outline);

// A circle or an ellipse as a path centred on the origin, which others of its size share, and the
// centre to move it to. The path is NULL if the shape is not drawn.
skr_status skr_svg_shared_ellipse(skr_svg *svg, const skr_item *item, const skr_path **path,
                                  skr_point *centre);

// Fills the cache with the outlines of a large document, in parallel. It only saves time.
skr_status skr_svg_preparse_paths(skr_svg *svg);

// ---- Markers (vertices.c, marker.c)

// Where a marker goes, and which way the path runs there.
typedef struct skr_vertex {
  skr_point at;
  double degrees;
} skr_vertex;

typedef SKR_ARRAY(skr_vertex) skr_vertices;

// The caller frees the vertices, also on failure.
skr_status skr_svg_find_vertices(skr_svg *svg, const skr_item *item, const skr_path *path,
                                 skr_vertices *vertices);

// Draws the markers of a shape whose object bounding box is `box`, and adds them to its painted
// box.
skr_status skr_svg_draw_markers(skr_svg *svg, const skr_item *item, const skr_path *path,
                                skr_rect box, skr_extent *extent);
