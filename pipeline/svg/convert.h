// The converter, which walks a styled tree and records it on a canvas. This header has its state,
// and the calls that svg/text and html/ use too.
//
// Inheritance, units, use elements and markers are resolved during the walk, so the recorded
// picture knows nothing of SVG. Clip paths, masks, patterns and markers become fragments: drawings
// that the canvas records once and can draw many times. A group gets its effects when it ends, so
// bounding boxes are gathered on the way back up the tree, and only under an element that needs
// them.
//
// Invalid content is skipped with a warning (skr_tree_warn). A status other than SKR_OK ends the
// whole conversion, so a function that fails need not restore the canvas's state.
#pragma once

#include "base/table.h"
#include "svg/resource/resource.h"
#include "svg/style/geometry.h"
#include "svg/style/pass.h"

#include <skrender/document.h>

// How much of the context's limits a recording has used. A document shares this with the documents
// that it embeds.
typedef struct skr_usage {
  uint64_t instances;   // elements after expansion, and other work in that unit; see usage.h
  uint64_t pixels;      // of all raster images
  uint64_t work;        // of decoding them, for SKR_LIMIT_WORK
  uint64_t image_bytes; // memory that decoded images hold
  uint32_t depth;       // of nested elements and references
  uint32_t charges;     // calls of skr_svg_charge(), which reads the clock every so often
} skr_usage;

// An open document, and the state of recording it. It may be recorded several times.
typedef struct skr_svg {
  skr_context *context;
  skr_env *env;
  skr_document_options options;
  skr_tree *tree;
  skr_dom dom; // the tree with its animated values and style sheets
  skr_computed_styles styles;
  double width, height;  // of the root's viewport; 0 while a side is still unknown
  const char *zero_side; // "width" or "height" if the root sets that to 0, or else NULL
  bool scalable;         // the root fixes neither its width nor its height
  bool size_is_measured; // from the drawing, so that any change may change it
  bool shows_backdrops;  // some recording has had a backdrop-filter
  const skr_node *view;  // in an image whose URL names a view, the element with its viewBox

  // The rest lasts for one recording.
  skr_canvas *canvas;
  skr_path_builder *builder; // empty between uses
  skr_arena arena;
  skr_usage usage;
  struct skr_svg_text *text;             // owned by svg/text; NULL until there is text
  struct skr_element_list *element_list; // NULL unless this walk lists the elements
  SKR_ARRAY(double) dashes;              // see skr_svg_resolve_stroke()
  uint64_t context_paint_reads;          // how often context-fill or context-stroke was resolved
  uint64_t scale_reads;                  // how often a stroke has depended on the canvas's scale
  struct skr_focus *focus; // NULL unless this walk looks for what an edit has changed; see update.h
  struct skr_helpers *helpers; // NULL until a large group needs them; see helpers.h
  // The boxes with a backdrop-filter so far. Each shows again what was drawn before it.
  struct skr_backdrop *backdrops;

  // Work that is done once, however often an element is used; see cache.h.
  void **cache_entries;             // by node index
  bool is_partial;                  // it records only a few elements; set this before it begins
  SKR_ARRAY(uint32_t) cached_nodes; // in such a recording, the indices that have an entry
  struct skr_duplicate_slot *duplicate_slots;
  size_t duplicate_slot_count; // a power of two
  struct skr_shared_ellipse *shared_ellipses;
  SKR_ARRAY(skr_path *) paths;       // to release when the recording ends
  SKR_ARRAY(skr_image *) images;     // likewise
  skr_table css_images;              // skr_loaded_image, by the address of the URL's text
  struct skr_image_batch *undecoded; // see image/image.h; may be NULL

  // What is being drawn now, for finding circular references; see reference.h.
  const struct skr_reference *references; // those being followed, from the innermost
  const struct skr_reference *filters;    // the filter elements being read, likewise
  uint32_t level;                         // 1 in the document itself, and one more in a reference
  uint32_t *open_levels; // by node index: the `level` at which the walk is inside it, or 0

  // Other files that use elements refer to; see external.h.
  skr_table external_files; // by URL
  struct skr_svg *outer;    // in such a file, the document that opened it
} skr_svg;

// Why a subtree is being walked.
typedef enum skr_purpose {
  SKR_TO_DRAW,
  SKR_TO_CLIP,    // as part of a clip path: outlines are filled opaquely, by their clip-rule
  SKR_TO_HIT,     // for hit tests; see hit.h
  SKR_TO_MEASURE, // for its bounding boxes; whatever is recorded is thrown away
} skr_purpose;

// The members of skr_extent, as bits.
enum { SKR_WANT_GEOMETRY = 1, SKR_WANT_PAINTED = 2 };

// What an element takes from its ancestors, besides inherited properties.
typedef struct skr_scope {
  double width, height;                        // of the nearest viewport, in user units
  const skr_style_table *styles;               // of the subtree that is being walked
  struct skr_context_element *context_element; // see walk.h; may be NULL
  const skr_node *inline_svg; // an svg element in HTML, whose size layout has set to the above
  uint8_t purpose;            // skr_purpose
  uint8_t wanted_boxes;       // SKR_WANT_ bits: the boxes that an ancestor needs
  bool referenced;            // reached through a reference, such as a use element or a mask
} skr_scope;

// One instance of an element. An element that three use elements refer to is three items, each with
// its own style and scope.
typedef struct skr_item {
  const skr_node *node;
  const skr_style *style;
  skr_scope scope;
} skr_item;

// An element's two bounding boxes, in its user space. Only those in skr_scope.wanted_boxes have to
// be computed.
typedef struct skr_extent {
  skr_rect geometry; // the object bounding box, which includes hidden and unpainted outlines
  skr_rect painted;  // what is visible, with strokes, markers and filter regions
} skr_extent;

#define SKR_NO_EXTENT ((skr_extent){.geometry = SKR_NO_RECT, .painted = SKR_NO_RECT})

// False for SKR_NO_RECT. A box may exist and yet have no area, like that of a horizontal line.
static inline bool skr_box_exists(skr_rect box) {
  return box.x0 <= box.x1 && box.y0 <= box.y1;
}

static inline void skr_extent_add(skr_extent *extent, skr_extent more) {
  extent->geometry = skr_rect_union(extent->geometry, more.geometry);
  extent->painted = skr_rect_union(extent->painted, more.painted);
}

static inline skr_extent skr_map_extent(skr_affine transform, skr_extent extent) {
  return (skr_extent){.geometry = skr_map_rect(transform, extent.geometry),
                      .painted = skr_map_rect(transform, extent.painted)};
}

// ---- Attributes. Read them through these functions, which see animated values.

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

// ---- Documents (lifecycle.c)

// Parses a document and its style sheets. What `options` points to must outlive the result.
skr_status skr_svg_open(skr_context *context, const skr_document_options *options,
                        const void *bytes, size_t size, skr_svg **svg);
// The same without a copy. It takes ownership of `bytes`, also on failure.
skr_status skr_svg_adopt(skr_context *context, const skr_document_options *options, skr_bytes bytes,
                         skr_svg **svg);
// The same for a tree, which it owns only on success.
skr_status skr_svg_open_tree(skr_context *context, const skr_document_options *options,
                             skr_tree *tree, skr_svg **opened);
void skr_svg_close(skr_svg *svg);

// Ending is safe at any time, also after a failure to begin. skr_svg_close() does it too.
skr_status skr_svg_begin_recording(skr_svg *svg, skr_context *context, skr_canvas *canvas);
void skr_svg_end_recording(skr_svg *svg);

// For what only the walk's own thread can do; see helpers.h.
static inline skr_status skr_svg_refuse_helper(const skr_svg *svg) {
  return svg->tree->is_view ? skr_fail(svg->env, SKR_ERROR_CANCELLED, "a helper cannot do this")
                            : SKR_OK;
}

// ---- References (reference.c)

// Loads what `url` names. If it is missing or forbidden, this warns with `origin`'s line and
// leaves bytes->data NULL. The caller frees bytes->data with skr_free().
skr_status skr_svg_load(skr_svg *svg, const skr_node *origin, const char *url, skr_bytes *bytes);

// ---- The walk (walk.c)

// Records `node` with its transform and effects, in the scope of `parent`, and adds its boxes to
// `extent`, in the parent's user space. Does nothing if the node has no style in the scope's table.
skr_status skr_svg_record_element(skr_svg *svg, const skr_item *parent, const skr_node *node,
                                  skr_extent *extent);
skr_status skr_svg_record_children(skr_svg *svg, const skr_item *parent, skr_extent *extent);

// Whether requiredExtensions and systemLanguage let the element be drawn (conditions.c).
bool skr_svg_conditions_hold(const skr_svg *svg, const skr_node *node);

// Counts work against the limit on instances, and checks the time limit now and then (usage.c).
skr_status skr_svg_charge(skr_svg *svg, uint64_t instances);

// ---- Lengths and viewports (viewport.c, view_box.c)

// What a percentage refers to: the viewport's width, its height, or its normalised diagonal.
typedef enum skr_axis { SKR_AXIS_X, SKR_AXIS_Y, SKR_AXIS_DIAGONAL } skr_axis;

// A length in user units.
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

// The item for an element "in place": with the style and the viewport of its own position in the
// document, whatever refers to it. That is how gradients, masks and the like are read.
skr_status skr_svg_item_in_place(skr_svg *svg, const skr_node *node, skr_item *item);

// The values of attributes such as gradientUnits and maskUnits.
typedef enum skr_units { SKR_USER_SPACE_ON_USE, SKR_OBJECT_BOUNDING_BOX } skr_units;

// Whether such an attribute means objectBoundingBox. If it is NULL or invalid, `initial` counts.
static inline bool skr_in_box_units(const char *units, skr_units initial) {
  return skr_parse_keyword(units, "userSpaceOnUse objectBoundingBox", initial) ==
         SKR_OBJECT_BOUNDING_BOX;
}

// The transform of objectBoundingBox units, which maps the unit square to `box`.
static inline skr_affine skr_box_units(skr_rect box) {
  return (skr_affine){.a = box.x1 - box.x0, .d = box.y1 - box.y0, .e = box.x0, .f = box.y0};
}

// The transform that fits a view box into a viewport. `aspect` is the text of preserveAspectRatio,
// and may be NULL or invalid.
skr_affine skr_fit_view_box(skr_rect view_box, skr_rect viewport, const char *aspect);

// ---- Shapes (shape/)

// The outline of a path or a basic shape, without its transform. It is NULL for any other element,
// and for a shape that is not drawn. It lasts as long as the recording.
skr_status skr_svg_outline(skr_svg *svg, const skr_item *item, const skr_path **path);

// The length of a path that `node` draws. For path data and points it is measured only once.
double skr_svg_path_length(skr_svg *svg, const skr_node *node, const skr_path *path);

// Parses path data up to its first error. The caller releases the path, which is never NULL.
skr_status skr_svg_parse_path(skr_svg *svg, const skr_node *origin, const char *data,
                              skr_path **path);

// ---- Paint (paint/). These take the scope's purpose and the visibility property into account.

// The paint of SKR_STEP_FILL or SKR_STEP_STROKE, for an object whose bounding box is `box`. Its
// alpha is 0 if there is nothing to draw. `placement`, if not NULL, is a transform that the caller
// will add to the canvas before it draws, such as a glyph's. Gradients and patterns undo it.
skr_status skr_svg_resolve_paint(skr_svg *svg, const skr_item *item, skr_paint_step step,
                                 skr_rect box, const skr_affine *placement, skr_paint *paint);

// The width is 0 if there is no stroke. The dashes last until the next call of this or of
// skr_svg_resolve_paint(). `path` is for pathLength, and may be NULL.
skr_status skr_svg_resolve_stroke(skr_svg *svg, const skr_item *item, const skr_path *path,
                                  skr_stroke *stroke);

// Fills and strokes a path in the order of paint-order, without markers.
skr_status skr_svg_paint_path(skr_svg *svg, const skr_item *item, const skr_path *path,
                              skr_rect box);

// Draws the layers of the item's background-image, without the background colour.
skr_status skr_svg_draw_background_images(skr_svg *svg, const skr_item *item, skr_rect box);

// ---- Effects (effects/effects.c): filter, clip path, mask, opacity and blend mode

// Begins a group if the item has effects, and adds the boxes that they need to its scope's
// wanted_boxes. If `*grouped` is set, the caller draws the content and then ends the effects.
skr_status skr_svg_begin_effects(skr_svg *svg, skr_item *item, bool *grouped);
skr_status skr_svg_end_effects(skr_svg *svg, const skr_item *item, skr_extent *extent);

// ---- Images (image/draw.c)

// Draws the image that an feImage or HTML's img links to, fitted into `viewport` by its
// preserveAspectRatio and clipped there. Warns if it cannot be loaded.
skr_status skr_svg_draw_linked_image(skr_svg *svg, const skr_item *item, skr_rect viewport);
