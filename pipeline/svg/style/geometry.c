// Reads an element's lengths and transform, from properties or attributes; see geometry.h.
#include "svg/style/geometry.h"

#include "svg/animation/offset_path.h"

#include <float.h>

static bool has_box_properties(const skr_node *element) {
  return element->tag == SKR_TAG_RECT || element->tag == SKR_TAG_IMAGE ||
         element->tag == SKR_TAG_FOREIGN_OBJECT || skr_node_is_html(element);
}

// The geometry property that overrides an attribute, or NULL. Each applies only to some elements:
// in browsers, a nested svg and a symbol have none, and a use element has only x and y.
static const skr_length *property_of(const skr_node *element, const skr_geometry_style *geometry,
                                     skr_attr name) {
  const bool box = has_box_properties(element);
  const bool round = element->tag == SKR_TAG_CIRCLE || element->tag == SKR_TAG_ELLIPSE;
  switch (name) {
  case SKR_ATTR_X:
    return box || element->tag == SKR_TAG_USE ? geometry->x : NULL;
  case SKR_ATTR_Y:
    return box || element->tag == SKR_TAG_USE ? geometry->y : NULL;
  case SKR_ATTR_WIDTH:
    return box || !element->parent ? geometry->width : NULL;
  case SKR_ATTR_HEIGHT:
    return box || !element->parent ? geometry->height : NULL;
  case SKR_ATTR_CX:
    return round ? geometry->cx : NULL;
  case SKR_ATTR_CY:
    return round ? geometry->cy : NULL;
  case SKR_ATTR_R:
    return round ? geometry->r : NULL;
  case SKR_ATTR_RX:
    return geometry->rx;
  case SKR_ATTR_RY:
    return geometry->ry;
  default:
    return NULL;
  }
}

static void warn_invalid(const skr_dom *dom, const skr_node *element, skr_attr name,
                         const char *text) {
  if (skr_styler_status(dom->styler) == SKR_OK) // after a failure, every value looks invalid
    skr_tree_warn(dom->tree, element, "%s=\"%.60s\" on <%s> is not valid, and is ignored",
                  skr_attr_name(name), text, skr_node_name(element));
}

bool skr_element_length(const skr_dom *dom, const skr_node *element, const skr_style *style,
                        skr_attr name, skr_length *length) {
  if (style->geometry != dom->initial_geometry) {
    const skr_length *property = property_of(element, style->geometry, name);
    if (property) {
      *length = *property;
      return true;
    }
  }
  const char *text = skr_node_get(skr_overlay_apply(&dom->overlay, element), name);
  if (!text)
    return false;
  const bool is_size = name == SKR_ATTR_WIDTH || name == SKR_ATTR_HEIGHT;
  if ((is_size ? skr_parse_size : skr_parse_length)(dom->styler, style, text, length))
    return true;
  const bool may_be_auto = is_size || name == SKR_ATTR_RX || name == SKR_ATTR_RY;
  if (may_be_auto && skr_is_keyword(text, "auto")) {
    *length = SKR_AUTO;
    return true;
  }
  if (*skr_skip_blanks(text))
    warn_invalid(dom, element, name, text);
  return false;
}

// Resolves percentages in translations against the reference box.
static skr_affine resolve_transform(const skr_css_transform *transform, skr_rect box) {
  const double width = box.x1 - box.x0, height = box.y1 - box.y0;
  skr_affine matrix = transform->matrix;
  matrix.e += width * transform->per_width.x + height * transform->per_height.x;
  matrix.f += width * transform->per_width.y + height * transform->per_height.y;
  return matrix;
}

// As CSS Transforms 2 specifies, a point goes through transform, the offset, scale, rotate and
// translate in that order, all about the transform-origin.
static bool own_transform(const skr_dom *dom, const skr_node *element, const skr_style *style,
                          skr_attr name, skr_rect box, skr_affine *transform) {
  const skr_geometry_style *geometry = style->geometry;
  const char *text =
      geometry->transform ? NULL : skr_node_get(skr_overlay_apply(&dom->overlay, element), name);
  *transform = SKR_IDENTITY;
  bool any = text && skr_parse_transform(text, transform);
  if (text && !any)
    warn_invalid(dom, element, name, text);
  if (geometry == dom->initial_geometry)
    return any;

  if (!(box.x0 <= box.x1 && box.y0 <= box.y1 && box.x1 - box.x0 + box.y1 - box.y0 <= DBL_MAX))
    box = (skr_rect){0};
  skr_point origin = {box.x0, box.y0};
  if (geometry->transform_origin.count) {
    origin.x += skr_length_resolve(geometry->transform_origin.items[0], box.x1 - box.x0);
    origin.y += skr_length_resolve(geometry->transform_origin.items[1], box.y1 - box.y0);
  }
  if (geometry->transform)
    *transform = resolve_transform(geometry->transform, box);
  const bool offset = geometry->offset_path.link || geometry->offset_path.shape;
  if (offset)
    *transform = skr_concat(skr_offset_transform(dom, element, style, box, origin), *transform);
  any |= geometry->transform || offset;
  const skr_css_transform *inner_first[] = {geometry->scale, geometry->rotate, geometry->translate};
  for (size_t i = 0; i < SKR_COUNT_OF(inner_first); i++) {
    if (inner_first[i])
      *transform = skr_concat(resolve_transform(inner_first[i], box), *transform);
    any |= inner_first[i] != NULL;
  }
  if (any)
    *transform = skr_concat(skr_concat(skr_translation(origin.x, origin.y), *transform),
                            skr_translation(-origin.x, -origin.y));
  return any;
}

bool skr_element_transform(const skr_dom *dom, const skr_node *element, const skr_style *style,
                           skr_attr name, skr_rect box, skr_affine *transform) {
  const bool any = own_transform(dom, element, style, name, box, transform);
  const skr_animated_element *animated = skr_overlay_find(&dom->overlay, element);
  if (!animated || !animated->moves || name != SKR_ATTR_TRANSFORM)
    return any;
  *transform = skr_concat(animated->motion, *transform);
  return true;
}
