// Paths and basic shapes: their outlines, their painting and their markers.
#pragma once

#include "svg/shape/path_data.h"
#include "svg/walk.h"

typedef struct skr_stroke_box {
  const skr_line_style *line;
  double width;
  skr_rect box;
} skr_stroke_box;

// A shape's note. It serves every instance for which the geometry comes out the same.
typedef struct skr_outline {
  const skr_path *path;    // NULL if the shape is not drawn
  skr_rect box;            // if `boxed`
  skr_stroke_box *stroked; // of the last instance that was measured, or NULL
  double length;           // 0 until it is asked for
  bool made, boxed;
  // What the geometry was worked out from.
  const char *styled_data; // the d property, which is all that matters to a written outline
  const skr_geometry_style *geometry;
  const skr_text_style *font;
  double width, height;
} skr_outline;

// The attribute that has a path's data or the points of a polyline or polygon, or NULL.
const skr_attribute *skr_written_outline(const skr_svg *svg, const skr_node *node);

// Makes the written outlines of a large document on all threads. The walk is the same without it.
skr_status skr_svg_read_ahead(skr_svg *svg);

// The outline is good until the next call for the same element.
skr_status skr_svg_find_outline(skr_svg *svg, const skr_item *item, skr_outline **outline);

// A circle or an ellipse as a path about the origin, which is shared with others of its size, and
// the centre to move it to. The path is NULL if the shape is not drawn.
skr_status skr_svg_disc(skr_svg *svg, const skr_item *item, const skr_path **path,
                        skr_point *centre);

// A reader for a path's data or for the points of a polyline or polygon. False for other shapes.
bool skr_shape_reader(const skr_svg *svg, const skr_item *item, skr_path_reader *reader);

// Hands out the builder's path. One whose numbers have overflowed warns and is NULL.
skr_status skr_svg_finish_path(skr_svg *svg, const skr_node *origin, skr_path **path);

skr_status skr_svg_shape(skr_svg *svg, const skr_item *item, skr_extent *extent);

// Where a marker goes, and which way the path runs there.
typedef struct skr_vertex {
  skr_point at;
  double degrees;
} skr_vertex;

typedef SKR_ARRAY(skr_vertex) skr_vertices;

// The caller frees the vertices, also on failure.
skr_status skr_svg_vertices(skr_svg *svg, const skr_item *item, const skr_path *path,
                            skr_vertices *vertices);

// Draws a shape's markers, and adds them to the painted box.
skr_status skr_svg_markers(skr_svg *svg, const skr_item *item, const skr_path *path, skr_rect box,
                           skr_extent *extent);
