#include "svg/census.h"

#include "svg/walk.h"

#include <string.h>

static bool is_container(const skr_item *item) {
  const skr_tag tag = item->node->tag;
  return tag == SKR_TAG_G || tag == SKR_TAG_A || tag == SKR_TAG_USE || tag == SKR_TAG_SVG ||
         tag == SKR_TAG_SWITCH || skr_has_effects(item->style);
}

skr_status skr_census_open(skr_svg *svg, const skr_item *parent, const skr_item *item,
                           size_t *entry) {
  const skr_node *node = item->node;
  const char *id = skr_node_get(node, SKR_ATTR_ID);
  if (parent->scope.referenced || (node->parent && (!id || !*id)))
    return SKR_OK;
  *entry = svg->census->entries.count;
  const skr_census_entry opened = {{.id = id, .container = is_container(item)},
                                   node,
                                   *parent,
                                   skr_canvas_get_transform(svg->canvas)};
  return skr_array_push(svg->env, &svg->census->entries, opened);
}

void skr_census_close(skr_svg *svg, size_t entry, skr_extent extent) {
  skr_element_info *info = &svg->census->entries.items[entry].info;
  extent = skr_map_extent(skr_canvas_get_transform(svg->canvas), extent);
  // A filter can draw where there is no outline, and an outline may have no paint.
  info->geometry = extent.geometry.x0 <= extent.geometry.x1 ? extent.geometry : extent.painted;
  info->painted = extent.painted.x0 <= extent.painted.x1 ? extent.painted : extent.geometry;
}

skr_status skr_census_take(skr_svg *svg, skr_context *context, skr_census *census) {
  skr_canvas *canvas = NULL;
  SKR_TRY(skr_canvas_create(context, &canvas));
  skr_status status = skr_svg_begin_recording(svg, context, canvas);
  svg->census = census;
  if (status == SKR_OK)
    status = skr_svg_root(svg);
  skr_svg_end_recording(svg);
  skr_canvas_destroy(canvas);
  return status;
}

skr_status skr_census_find(skr_svg *svg, skr_context *context, const char *id,
                           skr_census_entry *entry) {
  *entry = (skr_census_entry){0};
  skr_census census = {0};
  const skr_status status = skr_census_take(svg, context, &census);
  for (size_t i = 0; status == SKR_OK && i < census.entries.count && !entry->node; i++) {
    const skr_census_entry *next = &census.entries.items[i];
    if (skr_census_shows(next) && (!id || (next->info.id && strcmp(next->info.id, id) == 0)))
      *entry = *next;
  }
  skr_free(census.entries.items);
  if (status != SKR_OK || entry->node || !id)
    return status;
  const bool exists = skr_tree_find(svg->tree, id, strlen(id));
  return skr_fail(svg->env, SKR_ERROR_ARGUMENT,
                  exists ? "the element with the id \"%.200s\" draws nothing where it stands"
                         : "no element has the id \"%.200s\"",
                  id);
}

skr_status skr_census_draw(skr_svg *svg, skr_context *context, const skr_census_entry *entry,
                           skr_picture **picture) {
  skr_canvas *canvas = NULL;
  SKR_TRY(skr_canvas_create(context, &canvas));
  skr_canvas_transform(canvas, &entry->parent_transform);
  skr_extent extent = SKR_NO_EXTENT;
  skr_status status = skr_svg_begin_recording(svg, context, canvas);
  if (status == SKR_OK)
    status = skr_svg_record_element(svg, &entry->parent, entry->node, &extent);
  skr_svg_end_recording(svg);
  if (status == SKR_OK)
    status = skr_canvas_finish(canvas, picture);
  skr_canvas_destroy(canvas);
  return status;
}
