// A flat list: fills and strokes in solid colours, which every renderer can be given alike.
#pragma once

#include "scenes.h"

#include "geometry/segment.h"

typedef struct flat_shape {
  size_t path;          // an index of the list's paths
  skr_affine transform; // to pixels
  skr_color color;
  skr_fill_rule rule;
  bool stroked;
  skr_stroke stroke; // with no dashes
} flat_shape;

// All zeros is an empty one. The paths belong to the picture.
typedef struct flat_list {
  const skr_path **paths; // each of them once
  flat_shape *shapes;
  size_t path_count, shape_count;
} flat_list;

// Leaves out all that is not a solid colour, the effects of groups, clips, and dashes. Free the
// list even if this fails.
bool flat_list_init(bench *b, const scene *s, flat_list *list);
void flat_list_free(flat_list *list);

// A picture of the list.
skr_status flat_list_record(skr_context *context, const flat_list *list, skr_picture **picture);

// The next step of a walk, for a renderer that has no conics: those come as cubics. A dot comes as
// a line of no length.
bool flat_walk_next(skr_walk *walk, skr_segment *step);

// One renderer. All that it may prepare ahead of a frame is its own form of the paths.
typedef struct painter {
  const char *name;
  // `target` is in SKR_FORMAT_BGRA_PREMULTIPLIED. The state is closed even if this fails.
  bool (*open)(bench *b, const flat_list *list, const skr_pixels *target, void **state);
  // Clears the picture, draws the list, and waits until that is done.
  bool (*draw)(bench *b, const flat_list *list, void *state);
  bool (*read)(bench *b, void *state); // into the target; NULL if `draw` leaves the pixels there
  void (*close)(const flat_list *list, void *state);
} painter;

extern const painter skrender_painter, blend2d_painter, cairo_painter;
