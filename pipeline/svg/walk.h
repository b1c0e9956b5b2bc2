// What the converter's own files share, besides svg/convert.h.
#pragma once

#include "geometry/path.h"
#include "svg/convert.h"

// Records what an element holds, in its own user space and without its effects, and sets `extent`,
// which starts empty, to its boxes.
typedef skr_status (*skr_content_recorder)(skr_svg *svg, const skr_item *item, skr_extent *extent);

// What an instance is made for: a use element, or a shape with markers. context-fill and
// context-stroke stand for its paints.
typedef struct skr_host {
  const skr_item *item;
  const skr_node *target; // what the use element refers to
  skr_affine transform;   // the canvas's, in the host's user space
  skr_rect box;           // its object bounding box, if `measured`
  bool measured;
} skr_host;

// Another file's root may be the target of a use element, and is an inner viewport then.
static inline bool skr_is_root(const skr_item *item) {
  return !item->node->parent && !item->scope.host;
}

// The part of a box within a clip, or SKR_NO_RECT.
static inline skr_rect skr_clip_box(skr_rect box, skr_rect clip) {
  box = skr_rect_intersect(box, clip);
  return box.x0 <= box.x1 && box.y0 <= box.y1 ? box : SKR_NO_RECT;
}

static inline bool skr_same_rect(skr_rect a, skr_rect b) {
  return a.x0 == b.x0 && a.y0 == b.y0 && a.x1 == b.x1 && a.y1 == b.y1;
}

// ---- The walk (walk.c)

// The boxes of the item's content, before its own transform. It draws nothing.
skr_status skr_svg_measure(skr_svg *svg, const skr_item *item, uint8_t wants, skr_extent *extent);

// Large things count as many instances, or else a few thousand uses of one could take hours. An
// instance stands for this many bytes that are only read again, that are parsed again, or that are
// built into something.
enum { SKR_SKIMMED_BYTES = 1024, SKR_PARSED_BYTES = 128, SKR_BUILT_BYTES = 64 };

// Counts the work of measuring an outline for one more instance of it.
static inline skr_status skr_svg_count_measuring(skr_svg *svg, const skr_item *item,
                                                 const skr_path *path) {
  enum { SEGMENTS_PER_INSTANCE = 4 };
  return skr_svg_charge(svg,
                        item->scope.referenced ? path->segment_count / SEGMENTS_PER_INSTANCE : 0);
}

// The instances that it counts as to read an element's attributes once more.
uint64_t skr_node_weight(const skr_svg *svg, const skr_node *node);

// Whether elements with this tag are drawn where they stand.
bool skr_is_graphic(skr_tag tag);

// ---- Containers (structure.c)

// The note of a g, a use, an svg or a symbol.
typedef struct skr_container_note {
  uint64_t instances;                // that it expands to, if `counted`
  double width, height;              // of the viewport inside, where it stands, if `sized`
  const skr_style *bridged, *bridge; // a use element's style, and that for another file
  bool counted, sized;
} skr_container_note;

skr_status skr_svg_use(skr_svg *svg, const skr_item *item, skr_extent *extent);

// Draws `target` for a use element, as the child of something with the style `inherited`.
skr_status skr_svg_instantiate(skr_svg *svg, const skr_item *use, const skr_style *inherited,
                               const skr_node *target, skr_extent *extent);

skr_status skr_svg_viewport(skr_svg *svg, const skr_item *item, skr_extent *extent);

// ---- Viewports (viewport.c)

typedef struct skr_viewport {
  skr_rect port;        // in the user space around it
  skr_affine transform; // from the user space inside to that one
  double width, height; // what percentages refer to inside
} skr_viewport;

// Like skr_svg_length(), but a negative length warns and gives the fallback too.
double skr_svg_nonnegative_length(skr_svg *svg, const skr_item *item, skr_attr name, skr_axis axis,
                                  double fallback);

// Reads a viewBox attribute. One that is invalid warns and counts as missing; one may be empty.
bool skr_svg_view_box(skr_svg *svg, const skr_node *node, skr_rect *view);

// The viewport that an svg or symbol element sets up. If that disables drawing, its transform is
// not usable.
skr_viewport skr_svg_find_viewport(skr_svg *svg, const skr_item *item);

// The element's transform, where the only box that it can refer to is the viewport's.
static inline bool skr_svg_view_transform(skr_svg *svg, const skr_item *item, skr_attr name,
                                          skr_affine *transform) {
  const skr_rect view = {0, 0, item->scope.width, item->scope.height};
  return skr_element_transform(&svg->dom, item->node, item->style, name, view, transform);
}

// ---- The root (root.c)

// Sets the document's width and height from what the root says. A side that it leaves open is 0.
skr_status skr_svg_read_size(skr_svg *svg);

// Measures the drawing to settle the sides that are open. Call it outside a recording. A side of
// zero is an error.
skr_status skr_svg_settle_size(skr_svg *svg, skr_canvas *canvas);

// Records the background and the root.
skr_status skr_svg_root(skr_svg *svg);

// ---- Animations (animation.c)

// Fills the document's overlay with the values that its SMIL animations rest at.
skr_status skr_svg_animate_at_rest(skr_svg *svg);

// ---- References (reference.c)

// What was worked out about a node in this recording: `size` bytes that start as zeros. The node's
// tag decides which type they have. NULL if memory has run out.
void *skr_svg_note(skr_svg *svg, const skr_node *node, size_t size);

typedef struct skr_twin {
  const skr_node *node;
  uint64_t hash;
} skr_twin;

// An earlier element with the same tag and the same text in `attribute`, whose note will serve for
// `node` too; or else `node`. Not every such element is found.
const skr_node *skr_svg_twin(skr_svg *svg, const skr_node *node, const skr_attribute *attribute);

// The target of a link, if it has the right tag. Otherwise this warns and gives NULL.
const skr_node *skr_svg_resolve(skr_svg *svg, const skr_node *origin, const skr_link *link,
                                skr_tag tag);

// Says why `url` leads to no element.
void skr_svg_warn_missing(skr_svg *svg, const skr_node *origin, const char *url);

void skr_svg_warn_circular(skr_svg *svg, const skr_node *origin, const skr_node *target);

// A reference that is being followed.
typedef struct skr_visit {
  const skr_node *target;
  const struct skr_visit *outer;
} skr_visit;

// Whether `target` is being visited already, which is also a warning.
bool skr_svg_circular(skr_svg *svg, const skr_node *origin, const skr_node *target);

// Bracket the following of a reference, which counts towards the limit on depth. Leaving
// passes on the status of the work between.
skr_status skr_svg_enter(skr_svg *svg, const skr_node *target, skr_visit *visit);
skr_status skr_svg_leave(skr_svg *svg, skr_status status);

// Something that was recorded once, and what each further use of it counts as.
typedef struct skr_recorded {
  bool done;
  skr_fragment fragment;
  uint64_t instances;
  skr_extent extent;
} skr_recorded;

skr_status skr_svg_record(skr_svg *svg, const skr_item *item, skr_content_recorder content,
                          skr_recorded *recorded);

// Records the item's children at the first call, and only counts them at later ones.
skr_status skr_svg_record_once(skr_svg *svg, const skr_item *item, skr_recorded *recorded);

// ---- Effects (effects/effects.c)

static inline bool skr_has_effects(const skr_style *style) {
  const skr_effect_style *effects = style->effects;
  return style->opacity < 1 || effects->clip_path.link || effects->clip_path.shape ||
         effects->filter || effects->mask.images || effects->blend != SKR_BLEND_NORMAL ||
         effects->isolate;
}

// Records the content, in a group if the item has effects.
skr_status skr_svg_with_effects(skr_svg *svg, const skr_item *item, skr_content_recorder content,
                                skr_extent *extent);

// ---- Images (image.c)

skr_status skr_svg_image(skr_svg *svg, const skr_item *item, skr_extent *extent);

// While `svg->undecoded` points to a batch, large images are taken to be as their headers say, and
// are added to it. All zeros is an empty batch.
typedef struct skr_image_batch {
  SKR_ARRAY(skr_image *) images;
} skr_image_batch;

// Decodes the batch in parallel if `status`, the recording's, is SKR_OK, and frees it. If an image
// is `*broken`, the document must be recorded again without a batch: that gives the warning, and
// lays the document out without the image.
skr_status skr_svg_decode_images(skr_svg *svg, skr_image_batch *batch, skr_status status,
                                 bool *broken);

// What a URL holds: an image, a drawing, or with a width of 0 nothing.
typedef struct skr_linked {
  bool loaded;
  bool scalable;   // a document that fixes neither of its sides
  bool takes_port; // one whose size was taken from the box that it was first loaded for
  const skr_image *image;
  skr_recorded drawing;
  double width, height;
} skr_linked;

// Loads the image of a background or a mask, once for the whole recording.
skr_status skr_svg_load_css_image(skr_svg *svg, const skr_node *origin, const skr_link *link,
                                  skr_point port, const skr_linked **found);

// `aspect` is as for skr_fit_view_box().
skr_status skr_svg_draw_linked(skr_svg *svg, const skr_style *style, const skr_linked *link,
                               skr_rect port, const char *aspect);
