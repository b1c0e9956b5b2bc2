// The inside of a picture: a tree of nodes, which can be walked, and from which new versions can be
// made. It knows no size and no device, so it also serves hit tests and other kinds of output.
//
//   static void count_shapes(skr_nodes nodes, int *count) {
//     for (skr_node_info node; skr_nodes_next(&nodes, &node);) {
//       *count += node.kind == SKR_NODE_SHAPE;
//       count_shapes(node.children, count);
//     }
//   }
//
// All that a walk yields belongs to the picture, and lasts as long as it does. A fragment that is
// used many times is walked as many times, so a small picture can have a very long walk.
#ifndef SKRENDER_SCENE_H
#define SKRENDER_SCENE_H

#include <skrender/picture.h>

typedef enum skr_node_kind {
  SKR_NODE_SHAPE,    // a fill or a stroke
  SKR_NODE_IMAGE,    // an image, stretched over a rectangle
  SKR_NODE_GLYPHS,   // a run of text; its children draw the glyphs
  SKR_NODE_GROUP,    // its children, with effects
  SKR_NODE_INSTANCE, // a fragment, another picture, or nodes that a version shares with its
                     // original
  SKR_NODE_LINK,     // draws nothing; only a document that is loaded for PDF has these
} skr_node_kind;

// Siblings that are still to be walked, from back to front. Two that have the same `picture`,
// `first` and `end` are the very same nodes. All zeros is none.
typedef struct skr_nodes {
  const skr_picture *picture;
  uint32_t first, end;
  skr_affine transform; // from their coordinates to those in which the walk began
} skr_nodes;

// Members that do not apply to the node are zero. Boxes and transforms lead to the coordinates in
// which the walk began.
typedef struct skr_node_info {
  skr_node_kind kind;
  // As skr_canvas_set_element() gave it. In a document's picture it is an element's place in
  // document order, from 1 at the root. What a `use` shows has the number of the `use`.
  uint32_t element;
  skr_rect box;         // around all that it draws; not always the tightest
  skr_affine transform; // from the path, or from the user space of a group
  skr_nodes children;

  // A shape or an image.
  const skr_path *path;
  const skr_stroke *stroke; // NULL for a fill
  skr_fill_rule rule;
  skr_color color;
  bool crisp, hinted;

  // Its shader, which is one of the first three. The transform leads from the gradient's own space
  // (before its `transform`), the image's pixels or the pattern's fragment.
  const skr_gradient *gradient;
  const skr_image *image;
  skr_nodes pattern;
  skr_rect tile;
  skr_affine shader_transform;
  skr_spread spread;
  skr_sampling sampling;

  // A group. The effects' clip and mask are given here as nodes, with their transforms applied.
  const skr_effects *effects;
  skr_nodes clip, mask;

  const char *text; // of a run of glyphs, in UTF-8 and in logical order; or a link's URL
} skr_node_info;

SKR_API skr_nodes skr_picture_nodes(const skr_picture *picture);

// Takes the next node. Returns false once there is none.
SKR_API bool skr_nodes_next(skr_nodes *nodes, skr_node_info *node);

// Returns whether to go on.
typedef bool (*skr_hit_callback)(void *user, uint32_t element);

// Reports the element of each shape that has a point in `box`, from the top down. The box may be a
// single point. Clips count, and paints, opacity, masks and filters do not. A picture or a fragment
// that was drawn under an element number has that number.
SKR_API skr_status skr_picture_hit_test(skr_context *context, const skr_picture *picture,
                                        skr_rect box, skr_hit_callback callback, void *user);

// Makes a version of `picture` without the nodes of the elements from `first` up to `end`.
// `replacement`, which may be NULL, is drawn in the place of the first of them, in the coordinates
// of `picture`. Nodes within fragments and within pictures that were drawn on a canvas stay as they
// are.
//
// The version shares all other nodes with the original, and so all work that a context has kept for
// them. The original stays valid and unchanged. It is SKR_ERROR_ARGUMENT if no node has such a
// number.
SKR_API skr_status skr_picture_replace(skr_context *context, const skr_picture *picture,
                                       uint32_t first, uint32_t end, const skr_picture *replacement,
                                       skr_picture **version);

#endif
