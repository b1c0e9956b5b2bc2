// Follows references to elements and to files, and warns of those that fail; see reference.h.
#include "svg/reference.h"

#include "svg/usage.h"

skr_status skr_svg_load(skr_svg *svg, const skr_node *origin, const char *url, skr_bytes *bytes) {
  const char *fault = NULL;
  SKR_TRY(skr_svg_refuse_helper(svg));
  SKR_TRY(skr_resource_load(svg->env, &svg->options, url, bytes, &fault));
  if (fault)
    skr_tree_warn(svg->tree, origin, "\"%.200s\" is left out: it %s", url, fault);
  const skr_status status = skr_svg_charge(svg, bytes->size / SKR_SKIMMED_BYTES);
  if (status != SKR_OK) {
    skr_free(bytes->data);
    *bytes = (skr_bytes){0};
  }
  return status;
}

void skr_svg_warn_missing(skr_svg *svg, const skr_node *origin, const char *url) {
  skr_tree_warn(svg->tree, origin, "<%s> refers to \"%.200s\", %s", skr_node_name(origin), url,
                *url == '#' ? "and no element has that id"
                            : "which is not an element of this document");
}

const skr_node *skr_svg_resolve_link(skr_svg *svg, const skr_node *origin, const skr_link *link,
                                     skr_tag tag) {
  if (!link || (link->target && link->target->tag == tag))
    return link ? link->target : NULL;
  if (link->target)
    skr_tree_warn(svg->tree, origin, "<%s> refers to \"%.200s\", which is a <%s> and not a <%s>",
                  skr_node_name(origin), link->url, skr_node_name(link->target), skr_tag_name(tag));
  else
    skr_svg_warn_missing(svg, origin, link->url);
  return NULL;
}

// ---- Cycles

void skr_svg_warn_circular(skr_svg *svg, const skr_node *origin, const skr_node *target) {
  const char *id = skr_node_get(target, SKR_ATTR_ID);
  skr_tree_warn(svg->tree, origin, "a circular reference from <%s> to \"#%.200s\" is left out",
                skr_node_name(origin), id ? id : "");
}

bool skr_references_include(const skr_reference *list, const skr_node *target) {
  while (list && list->target != target)
    list = list->outer;
  return list != NULL;
}

bool skr_svg_is_circular(skr_svg *svg, const skr_node *origin, const skr_node *target) {
  const bool circular = skr_references_include(svg->references, target);
  if (circular)
    skr_svg_warn_circular(svg, origin, target);
  return circular;
}

skr_status skr_svg_enter_reference(skr_svg *svg, const skr_node *target, skr_reference *reference) {
  SKR_TRY(skr_check_limit(svg->env, SKR_LIMIT_DEPTH, svg->usage.depth + 1));
  SKR_TRY(skr_svg_charge(svg, 1));
  *reference = (skr_reference){.target = target, .outer = svg->references};
  svg->references = reference;
  svg->level++;
  svg->usage.depth++;
  return SKR_OK;
}

skr_status skr_svg_leave_reference(skr_svg *svg, skr_status status) {
  svg->references = svg->references->outer;
  svg->level--;
  svg->usage.depth--;
  return status;
}

// ---- Fragments

skr_status skr_svg_record_fragment(skr_svg *svg, const skr_item *item, skr_content_recorder content,
                                   skr_recorded *recorded) {
  const uint64_t before = svg->usage.instances;
  skr_extent extent = SKR_NO_EXTENT;
  skr_fragment fragment = 0;
  SKR_TRY(skr_canvas_begin_fragment(svg->canvas));
  SKR_TRY(content(svg, item, &extent));
  SKR_TRY(skr_canvas_end_fragment(svg->canvas, &fragment));
  *recorded = (skr_recorded){.done = true,
                             .fragment = fragment,
                             .instances = svg->usage.instances - before,
                             .extent = extent};
  return SKR_OK;
}

skr_status skr_svg_record_children_once(skr_svg *svg, const skr_item *item,
                                        skr_recorded *recorded) {
  return recorded->done ? skr_svg_charge(svg, recorded->instances)
                        : skr_svg_record_fragment(svg, item, skr_svg_record_children, recorded);
}

// The element may be one that is not rendered, such as a child of defs, and then has no style in
// the document's table. So it gets a table of its own.
static skr_status record_in_place(skr_svg *svg, const skr_item *item, skr_extent *extent) {
  skr_item parent = {.scope = item->scope};
  if (item->node->parent)
    SKR_TRY(skr_style_in_place(svg, item->node->parent, &parent.style));
  SKR_TRY(skr_style_instance(svg, SKR_INSTANCE_IN_PLACE, parent.style, item->node,
                             &parent.scope.styles));
  return skr_svg_record_element(svg, &parent, item->node, extent);
}

skr_status skr_svg_element_fragment(skr_svg *svg, const skr_node *node, skr_fragment *fragment) {
  *fragment = 0;
  if (skr_svg_is_circular(svg, node, node))
    return SKR_OK;
  skr_item item;
  skr_reference reference;
  skr_recorded recorded;
  SKR_TRY(skr_svg_item_in_place(svg, node, &item));
  SKR_TRY(skr_svg_enter_reference(svg, node, &reference));
  SKR_TRY(skr_svg_leave_reference(svg,
                                  skr_svg_record_fragment(svg, &item, record_in_place, &recorded)));
  *fragment = recorded.fragment;
  return SKR_OK;
}
