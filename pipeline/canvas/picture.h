// The inside of a picture: a flat array of nodes in the order that they are drawn.
//
// A group or a fragment is a node followed by its contents. Transforms and bounds do not add up
// from group to group: they lead to the coordinates of the fragment that the node lies in, or of
// the picture.
#pragma once

#include "base/affine.h"
#include "base/memory.h"
#include "geometry/dash_table.h"
#include "geometry/path.h"
#include "kernels/formats/styling.h"

#include <skrender/picture.h>

typedef enum skr_node_kind {
  SKR_NODE_SHAPE,
  SKR_NODE_GROUP,
  SKR_NODE_FRAGMENT, // stepped over where it lies; its number is one more than its index
  SKR_NODE_STAMP,    // draws a fragment
} skr_node_kind;

enum {
  SKR_NODE_EVEN_ODD = 1,
  SKR_NODE_CRISP = 2,
  SKR_NODE_RECT = 4,     // a fill of one rectangle
  SKR_NODE_PREPARED = 8, // the host must look at the shape at any scale
  SKR_NODE_HINTED = 16,
  SKR_NODE_BLENDS = 32, // something among the contents blends with what is behind them
};

typedef struct skr_linear {
  double a, b, c, d;
} skr_linear;

// Indices that may be absent are one too high, and 0 is none.
typedef struct skr_node {
  uint16_t kind, flags;
  uint32_t linear;
  double x, y;     // the translation; of a shape, it leads from its path's origin
  float bounds[4]; // rounded outwards
  union {
    struct {
      uint32_t path, stroke, shader;
      float reach; // from the path's origin
      layer_color color;
    } shape;
    struct {
      uint32_t end; // 0 while it is being recorded
      uint32_t effects;
    } group;
    uint32_t fragment;
  };
} skr_node;

typedef struct skr_recorded_stroke {
  skr_stroke given;
  // If the kernel can dash the one shape that has this stroke: one more than the index of the
  // table's first word, and about how many dashes that makes.
  uint32_t dash_table, dashes;
} skr_recorded_stroke;

// A group's effects, with transforms that lead to the node's coordinates.
typedef struct skr_group_effects {
  skr_effects given;
  bool sees_backdrop; // a clip of the canvas's state, which does not isolate
  skr_affine user;    // from the filter's space
  skr_rect source;    // around the contents, in that space
} skr_group_effects;

typedef struct skr_recorded_shader {
  uint32_t kind; // SHADER_*
  skr_spread spread;
  skr_affine transform; // from the shader's space to user space
  bool opaque;
  gradient_shader gradient;
  const gradient_stop *stops;
  skr_image *image; // this or the fragment, for SHADER_IMAGE
  skr_sampling sampling;
  skr_fragment fragment;
  skr_rect tile;
} skr_recorded_shader;

struct skr_picture {
  atomic_size_t references;
  atomic_size_t residences; // the references that are contexts' own
  SKR_ARRAY(skr_node) nodes;
  SKR_ARRAY(skr_linear) linears;
  SKR_ARRAY(skr_path *) paths;
  SKR_ARRAY(skr_recorded_stroke) strokes;
  skr_dash_tables dash_tables;
  SKR_ARRAY(skr_group_effects) effects;
  SKR_ARRAY(skr_recorded_shader) shaders;
  skr_arena arena; // dashes and stops
  skr_rect bounds;
  uint64_t segments; // of all shapes
  uint32_t filters;
  bool crisp;   // some shape is
  bool colored; // something may not be gray
  bool erases;  // something may lower the alpha of what is behind it
};

static inline skr_affine skr_node_transform(const skr_picture *picture, const skr_node *node) {
  const skr_linear m = picture->linears.items[node->linear];
  return (skr_affine){m.a, m.b, m.c, m.d, node->x, node->y};
}

// From the user space in which a shape was drawn.
static inline skr_affine skr_shape_transform(const skr_picture *picture, const skr_node *node) {
  const skr_point origin = picture->paths.items[node->shape.path]->origin;
  return skr_concat(skr_node_transform(picture, node), skr_translation(-origin.x, -origin.y));
}

static inline skr_rect skr_node_bounds(const skr_node *node) {
  return (skr_rect){node->bounds[0], node->bounds[1], node->bounds[2], node->bounds[3]};
}

static inline uint32_t skr_node_after(const skr_node *node, uint32_t index) {
  return node->kind == SKR_NODE_GROUP || node->kind == SKR_NODE_FRAGMENT ? node->group.end
                                                                         : index + 1;
}

// About how many pixels can be filtered in the time that it takes to go through the picture once.
static inline double skr_walk_cost(const skr_picture *picture) {
  return 100.0 * (double)picture->nodes.count + 10.0 * (double)picture->segments;
}

// Fails unless `fragment` has been recorded whole.
skr_status skr_check_fragment(skr_env *env, const skr_picture *picture, skr_fragment fragment);

// In pixels. An edge that misses a pixel's border by less changes no byte.
#define SKR_HAIR (1.0 / 1024)

// Whether the node, under `transform`, fills one rectangle that covers all of `box`, or misses by
// no more than SKR_HAIR.
bool skr_outline_covers(const skr_picture *picture, const skr_node *node, skr_affine transform,
                        skr_rect box);

// Whether all that a group holds is one fill of one colour, with exact edges.
bool skr_holds_one_plain_fill(const skr_picture *picture, uint32_t group);

// Whether the fragment is just one such rectangle, and opaque.
bool skr_fragment_covers(const skr_picture *picture, skr_fragment fragment, skr_affine transform,
                         skr_rect box);

// Checks the caller's view. NULL stands for the default one.
skr_status skr_import_view(skr_env *env, const skr_view *given, skr_view *view);

// The part of the pixels in which the picture shows.
skr_rect skr_view_area(const skr_view *view, uint32_t width, uint32_t height);
