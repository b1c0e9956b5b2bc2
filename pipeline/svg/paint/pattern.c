// Patterns. The content is recorded once, in its own coordinates; units, view box and transform
// only decide which part of it is the tile, and where that goes.
#include "svg/paint/paint.h"

typedef struct pattern_note {
  bool ready, box_units, content_box_units, has_view;
  skr_point at, size;
  skr_rect view;
  const char *aspect;
  skr_affine transform;
  const skr_node *content;
  skr_recorded recorded; // this element's own children
  skr_shader shader;     // the last one that was made, and what from
  skr_affine shader_transform;
  skr_rect shader_tile;
} pattern_note;

static skr_status read_pattern(skr_svg *svg, const skr_node *node, pattern_note *note) {
  skr_template t;
  SKR_TRY(skr_template_read(svg, node, &t));
  note->ready = true;
  note->content = t.content;
  note->transform = t.transform;
  note->aspect = skr_template_get(&t, SKR_ATTR_PRESERVE_ASPECT_RATIO);
  note->has_view = skr_svg_view_box(svg, skr_template_holder(&t, SKR_ATTR_VIEW_BOX), &note->view);
  note->content_box_units =
      !note->has_view &&
      skr_in_box_units(skr_template_get(&t, SKR_ATTR_PATTERN_CONTENT_UNITS), false);
  const bool box = note->box_units =
      skr_in_box_units(skr_template_get(&t, SKR_ATTR_PATTERN_UNITS), true);
  SKR_TRY(skr_template_length(svg, &t, SKR_ATTR_X, SKR_AXIS_X, box, &note->at.x));
  SKR_TRY(skr_template_length(svg, &t, SKR_ATTR_Y, SKR_AXIS_Y, box, &note->at.y));
  SKR_TRY(skr_template_length(svg, &t, SKR_ATTR_WIDTH, SKR_AXIS_X, box, &note->size.x));
  return skr_template_length(svg, &t, SKR_ATTR_HEIGHT, SKR_AXIS_Y, box, &note->size.y);
}

// Finds the tile in the content's coordinates, and the transform from these to the painted
// object's user space. Returns false if there is no tile.
static bool find_tile(const pattern_note *note, skr_rect box, skr_rect *tile,
                      skr_affine *transform) {
  const skr_affine units = note->box_units ? skr_box_units(box) : SKR_IDENTITY;
  const skr_point at = skr_map_point(units, note->at);
  const skr_rect port = {0, 0, note->size.x * units.a, note->size.y * units.d};
  skr_affine content = SKR_IDENTITY, inverse;
  if (note->has_view)
    content = skr_fit_view_box(note->view, port, note->aspect);
  else if (note->content_box_units)
    content = skr_scaling(box.x1 - box.x0, box.y1 - box.y0);
  if (skr_rect_empty(port) || (note->has_view && skr_rect_empty(note->view)) ||
      !skr_invert(content, &inverse))
    return false;
  *tile = skr_map_rect(inverse, port);
  *transform = skr_concat(note->transform, skr_concat(skr_translation(at.x, at.y), content));
  return !skr_rect_empty(*tile) && isfinite(tile->x1 - tile->x0 + tile->y1 - tile->y0);
}

static skr_status record_content(skr_svg *svg, const skr_node *node, skr_fragment *fragment) {
  pattern_note *note = skr_svg_note(svg, node, sizeof *note);
  if (!note)
    return skr_memory_failure(svg->env);
  skr_item item;
  skr_visit visit;
  SKR_TRY(skr_svg_item_in_place(svg, node, &item));
  SKR_TRY(skr_svg_enter(svg, node, &visit));
  SKR_TRY(skr_svg_leave(svg, skr_svg_record_once(svg, &item, &note->recorded)));
  *fragment = note->recorded.fragment;
  return SKR_OK;
}

static bool within_pattern(const skr_svg *svg) {
  for (const skr_visit *visit = svg->visit; visit; visit = visit->outer)
    if (visit->target && visit->target->tag == SKR_TAG_PATTERN)
      return true;
  return false;
}

skr_status skr_svg_pattern(skr_svg *svg, const skr_node *node, skr_paint_request *request) {
  pattern_note *note = skr_svg_note(svg, node, sizeof *note);
  if (!note)
    return skr_memory_failure(svg->env);
  if (!note->ready)
    SKR_TRY(read_pattern(svg, node, note));
  skr_rect tile;
  skr_affine transform;
  if (((note->box_units || note->content_box_units) && skr_rect_empty(request->box)) ||
      !note->content || !find_tile(note, request->box, &tile, &transform) ||
      skr_svg_circular(svg, request->origin, note->content))
    return SKR_OK;
  request->served = true;
  transform = skr_concat(request->to_user, transform);
  if (!skr_affine_usable(transform))
    return SKR_OK;
  // Shapes that share a shader share its tile, unless they are themselves drawn into tiles.
  const bool same = note->shader && skr_same_affine(note->shader_transform, transform) &&
                    skr_same_rect(note->shader_tile, tile);
  skr_fragment fragment = 0;
  if (!same || within_pattern(svg))
    SKR_TRY(record_content(svg, note->content, &fragment));
  if (!same) {
    SKR_TRY(skr_canvas_pattern(svg->canvas, fragment, tile, &transform, &note->shader));
    note->shader_transform = transform;
    note->shader_tile = tile;
  }
  request->shader = note->shader;
  request->color.a = 1;
  return SKR_OK;
}
