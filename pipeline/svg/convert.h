// The converter: walks a styled tree and records it on a canvas.
//
// The recorded picture is the normalised render tree. Inheritance, units, use and markers are
// resolved on the way; only groups carry effects; and clip paths, masks, patterns and markers
// become fragments that are recorded once. A group gets its effects at its end, so boxes are
// gathered on the way back up, and only under an element that has asked for them.
//
// What is invalid is skipped with a warning (skr_tree_warn). A status other than SKR_OK ends the
// whole conversion, so the canvas need not be left balanced.
#pragma once

#include "base/table.h"
#include "svg/resource/resource.h"
#include "svg/style/geometry.h"
#include "svg/style/pass.h"

#include <skrender/document.h>

// What the limits are checked against. A document passes it on to those that it embeds.
typedef struct skr_usage {
  uint64_t instances, pixels, work;
  uint64_t image_bytes; // that decoded images keep
  uint32_t depth, steps;
} skr_usage;

// One document, and the state of recording it.
typedef struct skr_svg {
  skr_context *context;
  skr_env *env;
  skr_document_options options;
  skr_tree *tree;
  skr_dom dom; // that tree with its overlay and its styler
  skr_computed_styles styles;
  double width, height;  // of the root's viewport; 0 until the drawing has given a missing one
  const char *zero_side; // "width" or "height", if the root makes it 0
  bool scalable;         // the root fixes neither side
  const skr_node *view;  // a view element that stands in for the root's view box, or NULL

  // These last for one recording.
  skr_canvas *canvas;
  skr_path_builder *builder; // empty between uses
  skr_arena arena;
  struct skr_svg_text *text; // owned by svg/text; NULL until that needs it
  void **notes;              // by node index; see skr_svg_note()
  uint32_t *open_levels;     // by node index: `level` while the walk is inside the element
  struct skr_twin *twins;    // see skr_svg_twin()
  size_t twin_count;         // a power of two
  struct skr_disc *discs;    // see skr_svg_disc()
  SKR_ARRAY(double) dashes;
  SKR_ARRAY(skr_path *) paths;               // that notes refer to
  SKR_ARRAY(skr_image *) images;             // likewise
  struct skr_image_batch *undecoded;         // see skr_svg_decode_images(); may be NULL
  skr_table css_images;                      // skr_linked, by the address of their URL
  struct skr_census *census;                 // while elements are being listed
  const struct skr_svg_filtering *filtering; // owned by svg/filter
  const struct skr_visit *visit;             // the innermost reference that is being followed
  uint32_t level;                            // one more than the number of those
  struct skr_foreign_file *foreign;          // other files that use elements have opened
  struct skr_svg *outer;                     // in one of those, the document that opened it
  skr_usage usage;
  uint64_t host_reads; // how often context-fill or context-stroke was looked up
  bool blends;         // something has a blend mode
} skr_svg;

typedef enum skr_purpose {
  SKR_TO_DRAW,
  SKR_TO_CLIP,    // outlines alone, filled opaquely by their clip-rule
  SKR_TO_MEASURE, // boxes alone; whatever is recorded is thrown away
} skr_purpose;

enum { SKR_WANT_GEOMETRY = 1, SKR_WANT_PAINTED = 2 };

// What an element takes from its surroundings, besides its style.
typedef struct skr_scope {
  double width, height;          // of the nearest viewport, in user units
  const skr_style_table *styles; // of the subtree that is being walked
  struct skr_host *host;         // the use element or marked shape above, or NULL
  const skr_node *inline_svg;    // an svg element in HTML, which layout has given this very size
  uint8_t purpose;               // skr_purpose
  uint8_t wanted_boxes;          // SKR_WANT_ bits: the boxes that someone above needs
  bool referenced;               // reached through a reference, not where it stands
} skr_scope;

// One instance of an element.
typedef struct skr_item {
  const skr_node *node;
  const skr_style *style;
  skr_scope scope;
} skr_item;

// Boxes in an element's user space. One that is not wanted may be left as it is.
typedef struct skr_extent {
  skr_rect geometry; // the object bounding box, which counts hidden and unpainted outlines too
  skr_rect painted;  // with strokes, markers and filter regions
} skr_extent;

#define SKR_NO_EXTENT ((skr_extent){SKR_NO_RECT, SKR_NO_RECT})

static inline void skr_extent_add(skr_extent *extent, skr_extent more) {
  extent->geometry = skr_rect_union(extent->geometry, more.geometry);
  extent->painted = skr_rect_union(extent->painted, more.painted);
}

static inline skr_extent skr_map_extent(skr_affine transform, skr_extent extent) {
  return (skr_extent){skr_map_rect(transform, extent.geometry),
                      skr_map_rect(transform, extent.painted)};
}

// ---- Attributes. Read them through these, which see animated values.

// The node to read an element's attributes from. It may be a copy, so do not compare its address.
static inline const skr_node *skr_svg_animated(const skr_svg *svg, const skr_node *element) {
  return skr_overlay_apply(&svg->dom.overlay, element);
}

static inline const char *skr_svg_get(const skr_svg *svg, const skr_node *element, skr_attr name) {
  return skr_node_get(skr_svg_animated(svg, element), name);
}

static inline const char *skr_svg_href(const skr_svg *svg, const skr_node *element) {
  return skr_node_href(skr_svg_animated(svg, element));
}

// ---- Documents (source.c)

// Parses a document and its style sheets. `options` is complete, and what it points to outlives
// the result.
skr_status skr_svg_open(skr_context *context, const skr_document_options *options,
                        const void *bytes, size_t size, skr_svg **svg);
// The same without a copy: `bytes` is given away, also on failure.
skr_status skr_svg_adopt(skr_context *context, const skr_document_options *options, skr_bytes bytes,
                         skr_svg **svg);
void skr_svg_close(skr_svg *svg);

// Bracket one recording. Ending is safe at any time, and closing includes it.
skr_status skr_svg_begin_recording(skr_svg *svg, skr_context *context, skr_canvas *canvas);
void skr_svg_end_recording(skr_svg *svg);

// Loads what `url` names. If it is missing or forbidden, this warns with `origin`'s line and
// leaves bytes->data NULL. The caller gives bytes->data to skr_free().
skr_status skr_svg_load(skr_svg *svg, const skr_node *origin, const char *url, skr_bytes *bytes);

// ---- The walk (walk.c)

// Records `node` with its transform and effects, as a child of `parent`, of which only the scope
// counts. Does nothing if it has no style in the scope's table. Adds its boxes to `extent`, in the
// parent's user space.
skr_status skr_svg_record_element(skr_svg *svg, const skr_item *parent, const skr_node *node,
                                  skr_extent *extent);
skr_status skr_svg_record_children(skr_svg *svg, const skr_item *parent, skr_extent *extent);

// Records an element as a fragment, with the style that it has where it stands and without its
// ancestors' transforms: for feImage and SVG glyphs. A circular reference warns and gives 0.
skr_status skr_svg_element_fragment(skr_svg *svg, const skr_node *node, skr_fragment *fragment);

// Whether requiredExtensions and systemLanguage let the element be drawn.
bool skr_svg_conditions_hold(const skr_svg *svg, const skr_node *node);

// Charges instances to the limit, and looks at the clock now and then.
skr_status skr_svg_charge(skr_svg *svg, uint64_t instances);

// ---- Lengths and viewports (viewport.c)

typedef enum skr_axis { SKR_AXIS_X, SKR_AXIS_Y, SKR_AXIS_DIAGONAL } skr_axis;

static inline double skr_scope_resolve(const skr_scope *scope, skr_length length, skr_axis axis) {
  if (length.kind == SKR_LENGTH_ABSOLUTE)
    return length.pixels;
  const double w = scope->width, h = scope->height;
  return skr_length_resolve(length, axis == SKR_AXIS_X   ? w
                                    : axis == SKR_AXIS_Y ? h
                                                         : sqrt((w * w + h * h) / 2));
}

// The length of an attribute in user units; `fallback` where it is missing, invalid or auto.
double skr_svg_length(skr_svg *svg, const skr_item *item, skr_attr name, skr_axis axis,
                      double fallback);

// An element with the style and the viewport that it has where it stands, to be drawn.
skr_status skr_svg_item_in_place(skr_svg *svg, const skr_node *node, skr_item *item);

// Whether a units attribute, which may be NULL or invalid, says objectBoundingBox.
static inline bool skr_in_box_units(const char *units, bool fallback) {
  return skr_parse_keyword(units, "userSpaceOnUse objectBoundingBox", fallback) == 1;
}

// From the unit square to `box`.
static inline skr_affine skr_box_units(skr_rect box) {
  return (skr_affine){box.x1 - box.x0, 0, 0, box.y1 - box.y0, box.x0, box.y0};
}

// From `view` to `port`, as a preserveAspectRatio attribute says. That may be NULL or invalid.
skr_affine skr_fit_view_box(skr_rect view, skr_rect port, const char *aspect);

// ---- Shapes (shape/outline.c)

// The outline of a path or a basic shape, without its transform; NULL for any other element and
// for one that has none. It lasts as long as the recording.
skr_status skr_svg_outline(skr_svg *svg, const skr_item *item, const skr_path **path);

// The length of a path that `node` draws. That of a long outline is measured once.
double skr_svg_path_length(skr_svg *svg, const skr_node *node, const skr_path *path);

// Parses path data, as far as it is valid. The caller releases the path.
skr_status skr_svg_parse_path(skr_svg *svg, const skr_node *origin, const char *data,
                              skr_path **path);

// ---- Paint (paint/paint.c). These respect the scope's purpose, and visibility.

// The paint of SKR_STEP_FILL or SKR_STEP_STROKE, for an object whose bounding box is `box`. Its
// alpha is 0 if there is nothing to draw. `placement`, if not NULL, is a transform that the caller
// will add to the canvas before it draws, such as a glyph's; a shader is made to undo it.
skr_status skr_svg_resolve_paint(skr_svg *svg, const skr_item *item, skr_paint_step step,
                                 skr_rect box, const skr_affine *placement, skr_paint *paint);

// The width is 0 if there is no stroke. The dashes last until the next call of this or of
// skr_svg_resolve_paint(). `path` is for pathLength, and may be NULL.
skr_status skr_svg_resolve_stroke(skr_svg *svg, const skr_item *item, const skr_path *path,
                                  skr_stroke *stroke);

static inline skr_fill_rule skr_item_fill_rule(const skr_item *item) {
  return (skr_fill_rule)(item->scope.purpose == SKR_TO_CLIP ? item->style->clip_rule
                                                            : item->style->fill_rule);
}

// Fills and strokes a path in the order of paint-order, without markers.
skr_status skr_svg_paint_path(skr_svg *svg, const skr_item *item, const skr_path *path,
                              skr_rect box);

// Draws the item's background images, without the colour under them (paint/tiles.c).
skr_status skr_svg_draw_background_images(skr_svg *svg, const skr_item *item, skr_rect box);

// ---- Effects (effects/effects.c). The walk applies them to every element that it visits.

// Begins a group if the item has a filter, clip path, mask, opacity or blend mode, and adds the
// boxes that these need to its scope's wants. If `*grouped`, the next call must end it.
skr_status skr_svg_begin_effects(skr_svg *svg, skr_item *item, bool *grouped);
skr_status skr_svg_end_effects(skr_svg *svg, const skr_item *item, skr_extent *extent);

// ---- Images (image.c)

// Records the picture or SVG file that the item's href names, fitted into `port` by its
// preserveAspectRatio and cut off there: for feImage. Warns if it cannot be had.
skr_status skr_svg_draw_linked_image(skr_svg *svg, const skr_item *item, skr_rect port);

// The size of that picture, or of that of HTML's img; zeros if it cannot be had.
skr_status skr_svg_measure_linked_image(skr_svg *svg, const skr_node *node, skr_point *size);
