// References between elements: finding their targets, cutting circles, and doing the work for a
// target once however often it is used.
#include "svg/walk.h"

#include <string.h>

void *skr_svg_note(skr_svg *svg, const skr_node *node, size_t size) {
  void **note = &svg->notes[node->index];
  if (!*note) {
    *note = skr_arena_alloc(svg->env, &svg->arena, size);
    if (*note)
      memset(*note, 0, size);
  }
  return *note;
}

// Samples the text, so that a long one costs no more than a short one.
static uint64_t sample_hash(const skr_attribute *attribute) {
  const size_t length = attribute->length, width = SKR_MIN(length, sizeof(uint64_t));
  uint64_t hash = length;
  for (size_t i = 0; i <= 4; i++) {
    uint64_t word = 0;
    const char *from = attribute->value + (length - width) * i / 4;
    if (width == sizeof word)
      memcpy(&word, from, sizeof word);
    else
      memcpy(&word, from, width);
    hash = (hash ^ word) * 0x9e3779b97f4a7c15u;
    hash ^= hash >> 32;
  }
  return hash;
}

// Each slot holds the last element that fell into it. With no probing there is no worst case.
const skr_node *skr_svg_twin(skr_svg *svg, const skr_node *node, const skr_attribute *attribute) {
  const uint64_t hash = sample_hash(attribute);
  skr_twin *slot = &svg->twins[hash & (svg->twin_count - 1)];
  if (slot->hash == hash && slot->node && slot->node->tag == node->tag) {
    const skr_attribute *other =
        skr_node_attribute(skr_svg_animated(svg, slot->node), (skr_attr)attribute->name);
    if (other && other->length == attribute->length &&
        memcmp(other->value, attribute->value, other->length) == 0)
      return slot->node;
  }
  *slot = (skr_twin){node, hash};
  return node;
}

void skr_svg_warn_missing(skr_svg *svg, const skr_node *origin, const char *url) {
  skr_tree_warn(svg->tree, origin, "<%s> refers to \"%.200s\", %s", skr_node_name(origin), url,
                *url == '#' ? "and no element has that id"
                            : "which is not an element of this document");
}

const skr_node *skr_svg_resolve(skr_svg *svg, const skr_node *origin, const skr_link *link,
                                skr_tag tag) {
  if (link->target && link->target->tag == tag)
    return link->target;
  if (link->target)
    skr_tree_warn(svg->tree, origin, "<%s> refers to \"%.200s\", which is a <%s> and not a <%s>",
                  skr_node_name(origin), link->url, skr_node_name(link->target), skr_tag_name(tag));
  else
    skr_svg_warn_missing(svg, origin, link->url);
  return NULL;
}

void skr_svg_warn_circular(skr_svg *svg, const skr_node *origin, const skr_node *target) {
  const char *id = skr_node_get(target, SKR_ATTR_ID);
  skr_tree_warn(svg->tree, origin, "a circular reference from <%s> to \"#%.200s\" is left out",
                skr_node_name(origin), id ? id : "");
}

bool skr_svg_circular(skr_svg *svg, const skr_node *origin, const skr_node *target) {
  for (const skr_visit *visit = svg->visit; visit; visit = visit->outer) {
    if (visit->target == target) {
      skr_svg_warn_circular(svg, origin, target);
      return true;
    }
  }
  return false;
}

skr_status skr_svg_enter(skr_svg *svg, const skr_node *target, skr_visit *visit) {
  SKR_TRY(skr_check_limit(svg->env, SKR_LIMIT_DEPTH, svg->usage.depth + 1));
  SKR_TRY(skr_svg_charge(svg, 1));
  *visit = (skr_visit){target, svg->visit};
  svg->visit = visit;
  svg->level++;
  svg->usage.depth++;
  return SKR_OK;
}

skr_status skr_svg_leave(skr_svg *svg, skr_status status) {
  svg->visit = svg->visit->outer;
  svg->level--;
  svg->usage.depth--;
  return status;
}

skr_status skr_svg_record(skr_svg *svg, const skr_item *item, skr_content_recorder content,
                          skr_recorded *recorded) {
  const uint64_t before = svg->usage.instances;
  skr_recorded made = {.extent = SKR_NO_EXTENT};
  SKR_TRY(skr_canvas_begin_fragment(svg->canvas));
  SKR_TRY(content(svg, item, &made.extent));
  SKR_TRY(skr_canvas_end_fragment(svg->canvas, &made.fragment));
  made.instances = svg->usage.instances - before;
  made.done = true;
  *recorded = made;
  return SKR_OK;
}

skr_status skr_svg_record_once(skr_svg *svg, const skr_item *item, skr_recorded *recorded) {
  return recorded->done ? skr_svg_charge(svg, recorded->instances)
                        : skr_svg_record(svg, item, skr_svg_record_children, recorded);
}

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
  if (skr_svg_circular(svg, node, node))
    return SKR_OK;
  skr_item item;
  skr_visit visit;
  skr_recorded recorded;
  SKR_TRY(skr_svg_item_in_place(svg, node, &item));
  SKR_TRY(skr_svg_enter(svg, node, &visit));
  SKR_TRY(skr_svg_leave(svg, skr_svg_record(svg, &item, record_in_place, &recorded)));
  *fragment = recorded.fragment;
  return SKR_OK;
}
