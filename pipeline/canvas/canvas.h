// The inside of a canvas, for the files that record into it.
#pragma once

#include "canvas/picture.h"

typedef enum skr_scope_kind {
  SKR_SCOPE_SAVE,
  SKR_SCOPE_CLIP,
  SKR_SCOPE_GROUP,
  SKR_SCOPE_FRAGMENT,
} skr_scope_kind;

// What has been drawn so far in a group, a fragment or the picture.
typedef struct skr_contents {
  skr_rect bounds;
  bool blends;
} skr_contents;

// Something that is open, and what its end brings back.
typedef struct skr_scope {
  skr_scope_kind kind;
  uint32_t node;
  skr_fragment clip;
  skr_affine transform;
  skr_contents outer;
} skr_scope;

enum { SKR_RECENT_STROKES = 64 };

struct skr_canvas {
  skr_env *env;
  skr_status status; // of the first failure
  skr_picture *picture;
  skr_path_builder *builder;
  skr_affine transform;
  skr_contents contents;
  SKR_ARRAY(skr_scope) scopes;
  // Hash tables that find a path or a stroke in the picture again. Entries are one too high.
  uint32_t *known_paths;
  size_t known_count, known_room;
  uint32_t recent_strokes[SKR_RECENT_STROKES];
};

// Runs `call` unless an earlier one has failed, and yields the canvas's status.
#define SKR_RECORD(canvas, call)                                                                   \
  ((canvas)->status != SKR_OK ? (canvas)->status : ((canvas)->status = (call)))

// Appends a node under `transform`, and adds `bounds` to the contents.
skr_status skr_canvas_add_node(skr_canvas *canvas, skr_node_kind kind, skr_affine transform,
                               skr_rect bounds, skr_node **node);

skr_status skr_canvas_rect_path(skr_canvas *canvas, skr_rect rect, skr_path **path);
