// Lists the elements that have an id, and records one of them alone; see element_list.h.
#include "svg/element_list.h"

#include "svg/walk.h"

#include <string.h>

static bool is_container(const skr_item *item) {
  const skr_tag tag = item->node->tag;
  return tag == SKR_TAG_G || tag == SKR_TAG_A || tag == SKR_TAG_USE || tag == SKR_TAG_SVG ||
         tag == SKR_TAG_SWITCH || skr_has_effects(item->style);
}

skr_status skr_element_list_enter(skr_svg *svg, const skr_item *parent, const skr_item *item,
                                  size_t *index) {
  const skr_node *node = item->node;
  const char *id = skr_node_get(node, SKR_ATTR_ID);
  // Copies that references make are not listed. Of the elements with no id, only the root is.
  if (parent->scope.referenced || (node->parent && (!id || !*id)))
    return SKR_OK;
  *index = svg->element_list->elements.count;
  const skr_listed_element listed = {.info = {.id = id, .container = is_container(item)},
                                     .node = node,
                                     .parent = *parent,
                                     .parent_transform = skr_canvas_get_transform(svg->canvas)};
  return skr_array_push(svg->env, &svg->element_list->elements, listed);
}

void skr_element_list_leave(skr_svg *svg, size_t index, skr_extent extent) {
  skr_element_info *info = &svg->element_list->elements.items[index].info;
  extent = skr_map_extent(skr_canvas_get_transform(svg->canvas), extent);
  // If one box is missing, the other stands in for it: a filter can draw where there is no outline,
  // and an outline may be invisible.
  info->geometry = skr_box_exists(extent.geometry) ? extent.geometry : extent.painted;
  info->painted = skr_box_exists(extent.painted) ? extent.painted : extent.geometry;
}

skr_status skr_svg_list_elements(skr_svg *svg, skr_context *context, skr_element_list *list) {
  skr_canvas *canvas = NULL;
  SKR_TRY(skr_canvas_create(context, &canvas));
  skr_status status = skr_svg_begin_recording(svg, context, canvas);
  svg->element_list = list;
  if (status == SKR_OK)
    status = skr_svg_record_root(svg);
  skr_svg_end_recording(svg);
  skr_canvas_destroy(canvas);
  return status;
}

skr_status skr_svg_find_listed(skr_svg *svg, skr_context *context, const char *id,
                               skr_listed_element *found) {
  skr_element_list list = {0};
  const skr_status status = skr_svg_list_elements(svg, context, &list);
  for (size_t i = 0; status == SKR_OK && i < list.elements.count && !found->node; i++) {
    const skr_listed_element *next = &list.elements.items[i];
    if (skr_box_exists(next->info.painted) &&
        (!id || (next->info.id && strcmp(next->info.id, id) == 0)))
      *found = *next;
  }
  skr_free(list.elements.items);
  if (status != SKR_OK || found->node || !id)
    return status;
  const bool exists = skr_tree_find(svg->tree, id, strlen(id));
  return skr_fail(svg->env, SKR_ERROR_ARGUMENT,
                  exists ? "the element with the id \"%.200s\" draws nothing where it stands"
                         : "no element has the id \"%.200s\"",
                  id);
}

skr_status skr_svg_record_listed(skr_svg *svg, skr_context *context,
                                 const skr_listed_element *element, skr_picture **picture) {
  skr_canvas *canvas = NULL;
  SKR_TRY(skr_canvas_create(context, &canvas));
  skr_canvas_transform(canvas, &element->parent_transform);
  skr_extent extent = SKR_NO_EXTENT;
  skr_status status = skr_svg_begin_recording(svg, context, canvas);
  if (status == SKR_OK)
    status = skr_svg_record_element(svg, &element->parent, element->node, &extent);
  skr_svg_end_recording(svg);
  if (status == SKR_OK)
    status = skr_canvas_finish(canvas, picture);
  skr_canvas_destroy(canvas);
  return status;
}
