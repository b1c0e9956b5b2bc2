// The foreignObject element: builds its boxes, lays them out in its viewport, and records them.
#include "html/box.h"

#include "svg/foreign_object.h"
#include "svg/omissions.h"
#include "svg/walk.h"

#include <string.h>

void *skr_label_keep(skr_label *label, size_t count, size_t size) {
  void *block = skr_arena_alloc(label->svg->env, &label->arena, count * size);
  return block ? memset(block, 0, count * size) : NULL;
}

skr_status skr_svg_check_foreign_object(skr_svg *svg, const skr_node *node, bool *supported) {
  uint64_t seen = 0;
  const skr_node *inner = node;
  for (; inner && !skr_html_is_foreign(inner); inner = skr_node_following(inner, node))
    seen++;
  *supported = !inner;
  return skr_svg_charge(svg, seen);
}

static skr_status draw_label(skr_label *label, skr_rect port) {
  skr_canvas *canvas = label->svg->canvas;
  const skr_room room = {port.x1 - port.x0, port.y1 - port.y0};
  skr_box *root;
  SKR_TRY(skr_build_boxes(label, &root));
  root->width = room.width;
  SKR_TRY(skr_lay_out_box(label, root, room));
  SKR_TRY(skr_apply_offsets(label, root, (skr_rect){0, 0, room.width, room.height}));
  SKR_TRY(skr_canvas_save(canvas));
  if (label->item->style->clips_overflow)
    SKR_TRY(skr_canvas_clip_rect(canvas, port));
  SKR_TRY(skr_paint_background(label, label->item->style, port, root->border, 1));
  SKR_TRY(skr_paint_box(label, root, (skr_point){port.x0, port.y0}));
  return skr_canvas_restore(canvas);
}

static void free_label(skr_label *label) {
  for (skr_lines *lines = label->last_lines; lines; lines = lines->previous) {
    skr_passage_free(&lines->passage);
    skr_free(lines->inlines.items);
  }
  skr_free(label->glyphs.items);
  skr_free(label->crossings.items);
  skr_arena_free(&label->arena);
}

skr_status skr_svg_draw_foreign_object(skr_svg *svg, const skr_item *item, skr_extent *extent) {
  const double x = skr_svg_length(svg, item, SKR_ATTR_X, SKR_AXIS_X, 0);
  const double y = skr_svg_length(svg, item, SKR_ATTR_Y, SKR_AXIS_Y, 0);
  const skr_rect port = {x, y,
                         x + skr_svg_nonnegative_length(svg, item, SKR_ATTR_WIDTH, SKR_AXIS_X, 0),
                         y + skr_svg_nonnegative_length(svg, item, SKR_ATTR_HEIGHT, SKR_AXIS_Y, 0)};
  const bool clips = item->style->clips_overflow;
  if ((clips && skr_rect_empty(port)) || item->scope.purpose == SKR_TO_CLIP)
    return SKR_OK;
  skr_svg_warn_of_box_properties(svg, item->node, item->style);
  skr_label label = {.svg = svg, .item = item, .painted = SKR_NO_RECT};
  const skr_status status = draw_label(&label, port);
  free_label(&label);
  skr_extent_add(extent,
                 (skr_extent){port, clips ? skr_clip_box(label.painted, port) : label.painted});
  return status;
}
