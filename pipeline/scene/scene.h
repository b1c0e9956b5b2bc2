// The inside of a picture: a tree of nodes in a flat array, in the order that they are drawn.
//
// A node that has children is followed by them, and knows where they end. Transforms and boxes do
// not add up from group to group: they lead straight to the coordinates of the picture, or of the
// fragment that the node lies in. So a long run of shapes can be lowered in any order, on any
// thread.
//
// A picture never changes. Another one can show any stretch of its nodes through an instance, which
// is how versions share what they have in common. Nothing here is in a device's format.
#pragma once

#include "base/affine.h"
#include "base/memory.h"
#include "geometry/path.h"

#include <skrender/scene.h>

// One more kind of node, which a walk steps over: the definition of a fragment. The fragment's
// number is the index of its first child.
enum { SKR_NODE_FRAGMENT = SKR_NODE_LINK + 1 };

enum {
  SKR_NODE_BLENDS = 1,       // it blends with what is behind it, itself or through its children
  SKR_NODE_CHILD_BLENDS = 2, // one of its children does
  SKR_NODE_SPLICE = 4,       // an instance that stands in a version for nodes of its original
  SKR_NODE_IDLE = 8,         // its children are drawn as if it were not there
  // An empty fragment that marks the place of an element which draws nothing, so that a version
  // can give it nodes.
  SKR_NODE_PLACEHOLDER = 16,
};

// The limit on depth counts a document's levels. One may take a group, an instance, a mask and its
// fragment.
enum { SKR_LEVELS_PER_NESTING = 4 };

// Straight sRGB and alpha, from 0 to 65535.
typedef struct skr_color16 {
  uint16_t r, g, b, a;
} skr_color16;

// A transform without its translation.
typedef struct skr_linear {
  double a, b, c, d;
} skr_linear;

// A member that is called a number is an index plus one, so that 0 can mean none.
typedef struct skr_scene_node {
  uint16_t kind, flags;
  uint32_t element;
  double x, y;  // the translation of an instance, or of the origin of a shape's path
  float box[4]; // rounded outwards
  union {
    struct { // also of an image
      uint32_t outline, shader_number;
      skr_color16 color;
    } shape;
    struct {        // also of a fragment, of glyphs and of a link
      uint32_t end; // 0 while it is being recorded
      uint32_t annotation_number;
      union {
        uint32_t effects_number;
        const char *text;
      };
    } group;
    struct {
      uint32_t linear, picture_number; // with no number, the nodes are this picture's own
      uint32_t first, end;
    } instance;
  };
} skr_scene_node;

enum {
  SKR_OUTLINE_EVEN_ODD = 1,
  SKR_OUTLINE_CRISP = 2,
  SKR_OUTLINE_HINTED = 4,
  SKR_OUTLINE_RECT = 8, // a fill of one rectangle
  SKR_OUTLINE_DASHED = 16,
  SKR_OUTLINE_EXTREME = 32, // its path or its stroke is too large or too small for float
  SKR_OUTLINE_CONVEX = 64,  // a fill that is known to be
};

// All of a shape but its place and its paint. Shapes that differ only in those, as the glyphs of a
// page and the markers of a plot do, share one outline, and can then share one raster.
typedef struct skr_scene_outline {
  uint32_t path, linear, stroke_number;
  uint32_t flags;
  float reach;              // no point is further from the path's origin
  float stamp_size;         // see shapes.c; infinite if it is no stamp
  uint32_t previous_number; // of the last outline before it that has the same path
} skr_scene_outline;

// A group's effects, with transforms that lead to the node's coordinates.
typedef struct skr_scene_effects {
  skr_effects given;
  uint32_t picture_number; // of the picture whose fragments they name, if that is another
  bool sees_backdrop;      // a clip of the canvas's state, which does not isolate
  skr_affine user;         // from the filter's space
  skr_rect source;         // around the children, in that space
} skr_scene_effects;

// The circles of a radial gradient count as concentric if their centres are nearer than this part
// of its size.
#define SKR_CONCENTRIC 1e-6

// A gradient, an image or a pattern: one of the first three members is set.
typedef struct skr_scene_shader {
  const skr_gradient *gradient; // its stops are in order and in range
  skr_image *image;
  skr_fragment fragment;
  uint32_t original;    // the index of the shader that this one is a moved copy of, or its own
  skr_affine transform; // from the shader's space to user space
  skr_spread spread;
  skr_sampling sampling;
  skr_rect tile;
  bool opaque;
} skr_scene_shader;

struct skr_picture {
  atomic_size_t references;
  atomic_size_t cache_references; // those among them that only keep a cache's entry valid
  const skr_picture *self;        // for a table's key to point to
  SKR_ARRAY(skr_scene_node) nodes;
  SKR_ARRAY(skr_scene_outline) outlines;
  SKR_ARRAY(skr_linear) linears;
  SKR_ARRAY(skr_path *) paths;
  SKR_ARRAY(skr_stroke) strokes;
  SKR_ARRAY(skr_scene_effects) effects;
  SKR_ARRAY(skr_scene_shader) shaders;
  SKR_ARRAY(skr_picture *) pictures; // that it shows nodes of
  SKR_ARRAY(struct skr_annotation) annotations;
  skr_arena arena; // dashes, gradients and text
  skr_rect bounds;
  bool blends;                        // with what is behind it
  struct skr_version_info *version;   // NULL unless it is one; see version.h
  _Atomic uint64_t version_count;     // made from it so far
  struct skr_node_tree *_Atomic tree; // NULL until it has been searched often; see finder.h
  atomic_uint searches;

  // These take in the pictures that it shows.
  uint64_t node_count, segment_count, filter_count;
  uint32_t depth; // of pictures within pictures
  bool colored;   // something may not be gray
  bool crisp;     // some shape is
  bool erases;    // something may lower the alpha of what is behind it
};

static inline bool skr_node_is_shape(const skr_scene_node *node) {
  return node->kind <= SKR_NODE_IMAGE;
}

static inline bool skr_node_has_children(const skr_scene_node *node) {
  return !skr_node_is_shape(node) && node->kind != SKR_NODE_INSTANCE;
}

// The definition of a fragment draws nothing where it stands, and so is no element's node.
static inline bool skr_node_stands_for_element(const skr_scene_node *node) {
  return node->kind != SKR_NODE_FRAGMENT || node->flags & SKR_NODE_PLACEHOLDER;
}

// The index of the next sibling of the node at `index`.
static inline uint32_t skr_node_after(const skr_scene_node *node, uint32_t index) {
  return skr_node_has_children(node) ? node->group.end : index + 1;
}

static inline skr_rect skr_node_box(const skr_scene_node *node) {
  return (skr_rect){node->box[0], node->box[1], node->box[2], node->box[3]};
}

static inline const skr_picture *skr_picture_numbered(const skr_picture *picture, uint32_t number) {
  return number ? picture->pictures.items[number - 1] : picture;
}

static inline const skr_scene_outline *skr_outline_of(const skr_picture *picture,
                                                      const skr_scene_node *shape) {
  return &picture->outlines.items[shape->shape.outline];
}

// NULL for an idle group, and for any other kind of node.
static inline const skr_scene_effects *skr_effects_of(const skr_picture *picture,
                                                      const skr_scene_node *node) {
  const bool has_any = node->kind == SKR_NODE_GROUP && !(node->flags & SKR_NODE_IDLE);
  return has_any ? &picture->effects.items[node->group.effects_number - 1] : NULL;
}

static inline skr_affine skr_linear_at(skr_linear m, double x, double y) {
  return (skr_affine){m.a, m.b, m.c, m.d, x, y};
}

static inline bool skr_has_linear(skr_affine transform, skr_linear m) {
  return transform.a == m.a && transform.b == m.b && transform.c == m.c && transform.d == m.d;
}

static inline skr_affine skr_instance_transform(const skr_picture *picture,
                                                const skr_scene_node *node) {
  return skr_linear_at(picture->linears.items[node->instance.linear], node->x, node->y);
}

// From the user space in which a shape was drawn.
static inline skr_affine skr_shape_transform(const skr_picture *picture,
                                             const skr_scene_node *node) {
  const skr_scene_outline *outline = skr_outline_of(picture, node);
  const skr_point origin = picture->paths.items[outline->path]->origin;
  return skr_concat(skr_linear_at(picture->linears.items[outline->linear], node->x, node->y),
                    skr_translation(-origin.x, -origin.y));
}

// What the node at `index` among `nodes` holds, or shows if it is an instance.
static inline skr_nodes skr_children_of(skr_nodes nodes, uint32_t index) {
  const skr_scene_node *node = &nodes.picture->nodes.items[index];
  if (node->kind != SKR_NODE_INSTANCE)
    return (skr_nodes){nodes.picture, index + 1, node->group.end, nodes.transform};
  return (skr_nodes){skr_picture_numbered(nodes.picture, node->instance.picture_number),
                     node->instance.first, node->instance.end,
                     skr_concat(nodes.transform, skr_instance_transform(nodes.picture, node))};
}

static inline const skr_scene_node *skr_fragment_node(const skr_picture *picture,
                                                      skr_fragment fragment) {
  return &picture->nodes.items[fragment - 1];
}

// Written over all channels at once, which compilers turn into a few vector instructions.
static inline skr_color16 skr_to_color16(skr_color color) {
  const float given[4] = {color.r, color.g, color.b, color.a};
  uint16_t whole[4];
  for (int i = 0; i < 4; i++) {
    const float low = given[i] * 65535 + 0.5F, above = low > 0 ? low : 0; // NaN becomes 0
    whole[i] = (uint16_t)(int32_t)(above < 65535 ? above : 65535);
  }
  return (skr_color16){whole[0], whole[1], whole[2], whole[3]};
}

// ---- Questions about a picture (picture.c)

// Fails unless `fragment` has been recorded whole.
skr_status skr_check_fragment(skr_env *env, const skr_picture *picture, skr_fragment fragment);

// In pixels. An edge that misses a pixel's border by less changes no byte.
#define SKR_INVISIBLE_GAP (1.0 / 1024)

// Whether the node, under `transform`, fills one rectangle that covers all of `box`, or misses by
// no more than SKR_INVISIBLE_GAP.
bool skr_rect_node_covers(const skr_picture *picture, const skr_scene_node *node,
                          skr_affine transform, skr_rect box);

// Whether the fragment is just one such rectangle, and opaque.
bool skr_fragment_covers(const skr_picture *picture, skr_fragment fragment, skr_affine transform,
                         skr_rect box);

// How many of the siblings from `first` up to `end` are no fragments; the count stops at 2. `*last`
// becomes the index of the last that was counted.
uint32_t skr_count_drawn(const skr_picture *picture, uint32_t first, uint32_t end, uint32_t *last);

// The index of the one shape that a group holds, or 0. Where a fragment is defined depends on what
// has used it first, so fragments do not count, and nor does an idle group of the shape's element.
uint32_t skr_only_shape(const skr_picture *picture, uint32_t group);

// Whether all that a group holds is one fill of one colour, with exact edges.
bool skr_holds_one_plain_fill(const skr_picture *picture, uint32_t group);

// Checks the caller's view. NULL stands for the default one.
skr_status skr_import_view(skr_env *env, const skr_view *given, skr_view *view);

// The part of the pixels in which the picture shows.
skr_rect skr_view_area(const skr_view *view, uint32_t width, uint32_t height);
