// Paths: immutable outlines of lines and curves, and the builder that makes them.
#ifndef SKRENDER_PATH_H
#define SKRENDER_PATH_H

#include <skrender/base.h>

typedef struct skr_path skr_path;
typedef struct skr_path_builder skr_path_builder;

// One builder can make any number of paths, one after the other.
SKR_API skr_status skr_path_builder_create(skr_context *context, skr_path_builder **builder);
SKR_API void skr_path_builder_destroy(skr_path_builder *builder);

// These calls return nothing: skr_path_builder_finish() reports the first failure among them. A
// segment with no subpath open begins where the last subpath began, or at (0, 0).
SKR_API void skr_path_builder_move_to(skr_path_builder *builder, double x, double y);
SKR_API void skr_path_builder_line_to(skr_path_builder *builder, double x, double y);
SKR_API void skr_path_builder_quad_to(skr_path_builder *builder, double x1, double y1, double x,
                                      double y);
SKR_API void skr_path_builder_cubic_to(skr_path_builder *builder, double x1, double y1, double x2,
                                       double y2, double x, double y);
// A rational quadratic. `weight` is positive; below 1 it gives part of an ellipse.
SKR_API void skr_path_builder_conic_to(skr_path_builder *builder, double x1, double y1, double x,
                                       double y, double weight);
// SVG's elliptical arc, with its correction of radii that are too small. `degrees` turns the axes.
SKR_API void skr_path_builder_arc_to(skr_path_builder *builder, double rx, double ry,
                                     double degrees, bool large, bool sweep, double x, double y);
SKR_API void skr_path_builder_close(skr_path_builder *builder);

// Closed subpaths that start and turn as SVG's <rect> and <ellipse> do. Corner radii may be 0.
SKR_API void skr_path_builder_rect(skr_path_builder *builder, skr_rect rect, double rx, double ry);
SKR_API void skr_path_builder_ellipse(skr_path_builder *builder, double cx, double cy, double rx,
                                      double ry);
// All subpaths of `path`, under `transform` unless that is NULL.
SKR_API void skr_path_builder_append(skr_path_builder *builder, const skr_path *path,
                                     const skr_affine *transform);

// SVG's path data, such as "M0 0h10v10z". Malformed data is SKR_ERROR_INPUT.
SKR_API void skr_path_builder_svg(skr_path_builder *builder, const char *data);

// Hands out the path, which may be empty, and leaves the builder empty even on failure. A
// coordinate that is not finite is SKR_ERROR_ARGUMENT.
SKR_API skr_status skr_path_builder_finish(skr_path_builder *builder, skr_path **path);

SKR_API skr_path *skr_path_retain(const skr_path *path);
SKR_API void skr_path_release(skr_path *path);

typedef enum skr_cap { SKR_CAP_BUTT, SKR_CAP_ROUND, SKR_CAP_SQUARE } skr_cap;

typedef enum skr_join {
  SKR_JOIN_MITER, // a bevel where the miter would pass the limit
  SKR_JOIN_ROUND,
  SKR_JOIN_BEVEL,
  SKR_JOIN_MITER_CLIP, // cut off at the limit
} skr_join;

typedef struct skr_stroke {
  double width;
  double miter_limit;
  skr_cap cap;
  skr_join join;
  const double *dashes; // lengths on and off in turn, none negative; an odd list is repeated
  size_t dash_count;
  double dash_offset;
  bool non_scaling; // width and dashes are in the picture's units, whatever the canvas's transform
} skr_stroke;

#define SKR_STROKE_INIT                                                                            \
  { 1, 4, SKR_CAP_BUTT, SKR_JOIN_MITER, NULL, 0, 0, false }

// The tight box of the path under `transform`; with `stroke`, of that stroke without its dashes.
// Either may be NULL. Returns false if the path is empty.
SKR_API bool skr_path_bounds(const skr_path *path, const skr_affine *transform,
                             const skr_stroke *stroke, skr_rect *bounds);

// The length of all subpaths together.
SKR_API double skr_path_length(const skr_path *path);

// Adds the outline of a stroke, with its dashes, to be filled by SKR_FILL_NONZERO. It strays by at
// most a thousandth of the width.
SKR_API void skr_path_builder_stroke(skr_path_builder *builder, const skr_path *path,
                                     const skr_stroke *stroke);

// Whether a point lies in the path's fill, or in its stroke. An edge counts as inside.
SKR_API bool skr_fill_contains(const skr_path *path, skr_fill_rule rule, double x, double y);
SKR_API skr_status skr_stroke_contains(skr_context *context, const skr_path *path,
                                       const skr_stroke *stroke, double x, double y,
                                       bool *contains);

typedef enum skr_path_verb {
  SKR_PATH_MOVE,
  SKR_PATH_LINE,
  SKR_PATH_QUAD,
  SKR_PATH_CONIC,
  SKR_PATH_CUBIC,
  SKR_PATH_CLOSE,
} skr_path_verb;

// The library owns this struct.
typedef struct skr_path_step {
  skr_path_verb verb;
  skr_point from, to;
  skr_point controls[2]; // a quadratic curve and a conic have only the first
  double weight;         // of a conic; otherwise 1
} skr_path_step;

typedef void (*skr_path_callback)(void *user, const skr_path_step *step);

// Reads a path back. Arcs have become conics, a closing line comes before its SKR_PATH_CLOSE, and
// the points have about the precision of float.
SKR_API void skr_path_read(const skr_path *path, skr_path_callback callback, void *user);

#endif
