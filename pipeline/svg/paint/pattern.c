// The pattern element. Its content is recorded once, as a fragment in its own coordinates. The
// units, the viewBox and the transform only decide which rectangle of that fragment is the tile,
// and where the tile goes. So objects of any size share the one fragment.
#include "svg/paint/paint.h"

typedef struct pattern_entry {
  bool ready;
  bool box_units;         // patternUnits is objectBoundingBox
  bool content_box_units; // and so is patternContentUnits, which a viewBox overrides
  bool has_view_box;
  skr_point at, size; // of the tile, in patternUnits
  skr_rect view_box;
  const char *aspect;      // preserveAspectRatio
  skr_affine transform;    // patternTransform
  const skr_node *content; // the pattern whose children are drawn: this one, a template, or NULL
  // The element's own children. They are recorded on their own, whether or not the entry is ready.
  skr_recorded children;
  // The last shader that was made, and what it was made from.
  skr_shader shader;
  skr_affine shader_transform;
  skr_rect shader_tile;
} pattern_entry;

static skr_status read_pattern(skr_svg *svg, const skr_node *node, pattern_entry *entry) {
  skr_template t;
  SKR_TRY(skr_template_read(svg, node, &t));
  entry->ready = true;
  entry->content = t.content;
  entry->transform = t.transform;
  entry->aspect = skr_template_get(&t, SKR_ATTR_PRESERVE_ASPECT_RATIO);
  entry->has_view_box =
      skr_svg_view_box(svg, skr_template_source(&t, SKR_ATTR_VIEW_BOX), &entry->view_box);
  entry->content_box_units =
      !entry->has_view_box &&
      skr_in_box_units(skr_template_get(&t, SKR_ATTR_PATTERN_CONTENT_UNITS), SKR_USER_SPACE_ON_USE);
  const bool box = entry->box_units =
      skr_in_box_units(skr_template_get(&t, SKR_ATTR_PATTERN_UNITS), SKR_OBJECT_BOUNDING_BOX);
  SKR_TRY(skr_template_length(svg, &t, SKR_ATTR_X, SKR_AXIS_X, box, &entry->at.x));
  SKR_TRY(skr_template_length(svg, &t, SKR_ATTR_Y, SKR_AXIS_Y, box, &entry->at.y));
  SKR_TRY(skr_template_length(svg, &t, SKR_ATTR_WIDTH, SKR_AXIS_X, box, &entry->size.x));
  return skr_template_length(svg, &t, SKR_ATTR_HEIGHT, SKR_AXIS_Y, box, &entry->size.y);
}

// Finds the tile in the content's coordinates, and the transform from these to the painted
// object's user space. Returns false if there is no tile.
static bool find_tile(const pattern_entry *entry, skr_rect box, skr_rect *tile,
                      skr_affine *transform) {
  const skr_affine units = entry->box_units ? skr_box_units(box) : SKR_IDENTITY;
  const skr_point at = skr_map_point(units, entry->at);
  const skr_rect viewport = {0, 0, entry->size.x * units.a, entry->size.y * units.d};
  skr_affine content = SKR_IDENTITY, inverse;
  if (entry->has_view_box)
    content = skr_fit_view_box(entry->view_box, viewport, entry->aspect);
  else if (entry->content_box_units)
    content = skr_scaling(box.x1 - box.x0, box.y1 - box.y0);
  if (skr_rect_empty(viewport) || (entry->has_view_box && skr_rect_empty(entry->view_box)) ||
      !skr_invert(content, &inverse))
    return false;
  *tile = skr_map_rect(inverse, viewport);
  *transform = skr_concat(entry->transform, skr_concat(skr_translation(at.x, at.y), content));
  return !skr_rect_empty(*tile) && isfinite(tile->x1 - tile->x0 + tile->y1 - tile->y0);
}

static skr_status record_content(skr_svg *svg, const skr_node *node, skr_fragment *fragment) {
  pattern_entry *entry = NULL;
  SKR_TRY(skr_svg_cache_entry(svg, node, &entry));
  skr_item item;
  skr_reference reference;
  SKR_TRY(skr_svg_item_in_place(svg, node, &item));
  SKR_TRY(skr_svg_enter_reference(svg, node, &reference));
  SKR_TRY(skr_svg_leave_reference(svg, skr_svg_record_children_once(svg, &item, &entry->children)));
  *fragment = entry->children.fragment;
  return SKR_OK;
}

static bool is_inside_pattern(const skr_svg *svg) {
  for (const skr_reference *reference = svg->references; reference; reference = reference->outer)
    if (reference->target && reference->target->tag == SKR_TAG_PATTERN)
      return true;
  return false;
}

skr_status skr_svg_pattern_paint(skr_svg *svg, const skr_node *node, skr_paint_request *request) {
  pattern_entry *entry = NULL;
  SKR_TRY(skr_svg_cache_entry(svg, node, &entry));
  if (!entry->ready)
    SKR_TRY(read_pattern(svg, node, entry));
  skr_rect tile;
  skr_affine transform;
  if (((entry->box_units || entry->content_box_units) && skr_rect_empty(request->box)) ||
      !entry->content || !skr_affine_usable(entry->transform) ||
      !find_tile(entry, request->box, &tile, &transform) ||
      skr_svg_is_circular(svg, request->origin, entry->content))
    return SKR_OK;
  request->answered = true;
  transform = skr_concat(request->to_user, transform);
  if (!skr_affine_usable(transform))
    return SKR_OK;
  // Objects that share a shader also share its rendered tile, so reusing it is free. Inside another
  // pattern, the tile is rendered anew for each outer one, so the content is charged again.
  const bool reusable = entry->shader && skr_same_affine(entry->shader_transform, transform) &&
                        skr_same_rect(entry->shader_tile, tile);
  skr_fragment fragment = 0;
  if (!reusable || is_inside_pattern(svg))
    SKR_TRY(record_content(svg, entry->content, &fragment));
  if (!reusable) {
    SKR_TRY(skr_canvas_pattern(svg->canvas, fragment, tile, &transform, &entry->shader));
    entry->shader_transform = transform;
    entry->shader_tile = tile;
  }
  request->shader = entry->shader;
  request->color.a = 1;
  return SKR_OK;
}
