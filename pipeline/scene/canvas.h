// The inside of a canvas, for the files that record into it.
#pragma once

#include "base/table.h"
#include "scene/scene.h"

// What has been drawn so far in a group, a fragment or the picture.
typedef struct skr_contents {
  skr_rect box;
  bool blends;
} skr_contents;

// Strokes are compared with this many recent ones, so that most that are equal are stored once.
enum { SKR_RECENT_STROKES = 64 };

struct skr_canvas {
  skr_env *env;
  skr_status status; // of the first failure
  skr_picture *picture;
  skr_path_builder *builder;
  skr_affine transform;
  uint32_t element;
  uint32_t open_fragments;
  skr_contents contents;
  SKR_ARRAY(struct skr_open_scope) scopes;
  // These find what the picture has already. Their values are numbers.
  skr_table known_paths, known_pictures;
  SKR_ARRAY(uint32_t) last_outlines; // by path
  uint32_t recent_strokes[SKR_RECENT_STROKES];
};

// Runs `call` unless an earlier one has failed, and yields the canvas's status.
#define SKR_RECORD(canvas, call)                                                                   \
  ((canvas)->status != SKR_OK ? (canvas)->status : ((canvas)->status = (call)))

// Appends a node of the element in force, and adds its box to the contents.
skr_status skr_canvas_add_node(skr_canvas *canvas, int kind, skr_rect box, skr_scene_node **node);

// Finds or adds the linear part of a transform.
skr_status skr_canvas_add_linear(skr_canvas *canvas, skr_affine transform, uint32_t *index);

// Makes the picture in hand hold a reference to another, once.
skr_status skr_canvas_add_picture(skr_canvas *canvas, const skr_picture *picture, uint32_t *number);

// As skr_canvas_draw_fragment(), for a fragment of the picture in hand or of a finished one.
skr_status skr_canvas_draw_fragment_of(skr_canvas *canvas, const skr_picture *picture,
                                       skr_fragment fragment);

// Adds an instance that stands, in a version, for some siblings of another picture.
skr_status skr_canvas_add_splice(skr_canvas *canvas, skr_nodes nodes, skr_contents contents);

static inline uint32_t skr_canvas_node_count(const skr_canvas *canvas) {
  return (uint32_t)canvas->picture->nodes.count;
}

// Adds a placeholder for the element in force, unless a node from index `first` on stands for one.
skr_status skr_canvas_hold_place(skr_canvas *canvas, uint32_t first);

// Ends a group whose effects lead to the node's coordinates already.
skr_status skr_canvas_end_placed_group(skr_canvas *canvas, skr_scene_effects effects);

// What is drawn between these two is one run of glyphs, for the given characters.
skr_status skr_canvas_begin_glyphs(skr_canvas *canvas);
skr_status skr_canvas_end_glyphs(skr_canvas *canvas, const uint32_t *characters, size_t count);

// Makes a fragment of what has been drawn so far in the innermost open group, as far as it touches
// `area`. Both lie in the coordinates that the canvas's transform leads to. The outermost group
// stands for the page, so what lies under it counts too. `*visited` is how many nodes it looked at.
skr_status skr_canvas_capture_backdrop(skr_canvas *canvas, skr_rect area, skr_fragment *fragment,
                                       uint64_t *visited);

skr_status skr_canvas_rect_path(skr_canvas *canvas, skr_rect rect, skr_path **path);
