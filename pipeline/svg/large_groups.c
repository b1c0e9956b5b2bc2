// Finds large groups, and cuts their children into runs and chunks; see large_groups.h.
#include "svg/large_groups.h"

#include "base/parallel.h"
#include "css/animation/animation.h"
#include "scene/canvas.h"
#include "svg/update.h"
#include "svg/walk.h"

// Sizes are in nodes of the tree, each of which takes a quarter of a microsecond or more.
enum {
  LARGE_GROUP = 2048,
  NODES_PER_HELPER = 512, // with less, opening the document again costs more than it saves
  MAX_ANCESTORS = 32,     // a helper styles them too
  // An element that no helper can record ends a run. With more of them the runs are too short, and
  // it is better to parse only the path data in parallel (shape/preparse.c).
  NODES_PER_OBSTACLE = 1024,
  // A helper's stack has room for the ancestors of any element within the default limit on depth.
  MAX_DEPTH_LIMIT = 1024,
};

static bool is_obstacle(skr_tag tag) {
  return tag == SKR_TAG_TEXT || tag == SKR_TAG_IMAGE || tag == SKR_TAG_FOREIGN_OBJECT;
}

static uint32_t obstacle_count(const skr_tree *tree) {
  const uint32_t *counts = tree->tag_counts;
  return counts[SKR_TAG_TEXT] + counts[SKR_TAG_IMAGE] + counts[SKR_TAG_FOREIGN_OBJECT];
}

// Edits, hit tests and animations need every style in the walk's own tables. A filter names the
// fragment of an feImage by a number that merging would change.
bool skr_svg_has_large_groups(const skr_svg *svg) {
  const skr_tree *tree = svg->tree;
  const uint32_t *counts = tree->tag_counts;
  return tree->node_count >= LARGE_GROUP && svg->options.picture_only && !svg->options.for_pdf &&
         obstacle_count(tree) <= tree->node_count / NODES_PER_OBSTACLE &&
         !(counts[SKR_TAG_ANIMATE] | counts[SKR_TAG_ANIMATE_MOTION] |
           counts[SKR_TAG_ANIMATE_TRANSFORM] | counts[SKR_TAG_SET] | counts[SKR_TAG_FE_IMAGE]) &&
         !skr_styler_has_keyframes(svg->dom.styler);
}

bool skr_svg_is_large_group(const skr_svg *svg, const skr_node *element) {
  if (!svg->styles.defers_large_groups || skr_subtree_size(svg->tree, element) < LARGE_GROUP)
    return false;
  for (int count = 0; element && count < MAX_ANCESTORS && skr_is_plain_container(element); count++)
    element = element->parent;
  return !element;
}

skr_status skr_svg_style_and_record(skr_svg *svg, const skr_item *group, skr_sibling_run children,
                                    skr_extent *extent) {
  for (const skr_node *child = children.first; child != children.after; child = child->next) {
    SKR_TRY(skr_style_deferred_child(svg, group->style, child));
    SKR_TRY(skr_svg_record_element(svg, group, child, extent));
  }
  return SKR_OK;
}

// ---- Runs

static bool holds_obstacle(const skr_node *top) {
  const skr_node *node = top;
  while (node && !is_obstacle(node->tag))
    node = skr_node_following(node, top);
  return node != NULL;
}

// Children that helpers can record, cut into chunks of about the same size.
typedef struct run {
  skr_sibling_run chunks[SKR_MAX_HELPER_CHUNKS];
  uint32_t chunk_count, node_count;
  const skr_node *after;
} run;

// The run's length is not known beforehand, so its chunks are sized by what is left of the group.
// `end` is the index after the group's last node.
static void find_run(const skr_svg *svg, const skr_node *first, uint32_t end, run *found) {
  enum { MIN_CHUNK = 64, PREFETCH_NODES = 24 };
  const uint32_t chunk_size = MIN_CHUNK + (end - first->index) / SKR_MAX_HELPER_CHUNKS;
  const bool has_obstacles = obstacle_count(svg->tree) > 0;
  const skr_node *child = first;
  found->chunk_count = 0;
  for (uint32_t chunk_end = 0; child; child = child->next) {
    // Siblings mostly follow each other in memory, and were last touched by another thread.
    skr_prefetch_ahead(child, PREFETCH_NODES * ((uintptr_t)child->next - (uintptr_t)child));
    const uint32_t size = (child->next ? child->next->index : end) - child->index;
    if (size >= LARGE_GROUP || (has_obstacles && holds_obstacle(child)))
      break;
    if (child->index >= chunk_end) {
      found->chunks[found->chunk_count++].first = child;
      chunk_end = child->index + chunk_size;
    }
    found->chunks[found->chunk_count - 1].after = child->next;
  }
  found->after = child;
  found->node_count = (child ? child->index : end) - first->index;
}

// Records the run that begins with `*child`, which may be empty, and moves past it.
static skr_status record_run(skr_svg *svg, const skr_item *group, uint32_t end,
                             const skr_node **child, skr_extent *extent) {
  run found;
  find_run(svg, *child, end, &found);
  const skr_sibling_run all = {*child, found.after};
  const uint32_t helpers = SKR_MIN(SKR_MIN(skr_thread_count(svg->env), SKR_MAX_HELPERS),
                                   SKR_MIN(found.node_count / NODES_PER_HELPER, found.chunk_count));
  bool done = false;
  *child = found.after;
  if (helpers > 1)
    SKR_TRY(skr_svg_record_with_helpers(svg, group, found.chunks, found.chunk_count, helpers,
                                        extent, &done));
  return done ? SKR_OK : skr_svg_style_and_record(svg, group, all, extent);
}

skr_status skr_svg_record_large_group(skr_svg *svg, const skr_item *group, skr_extent *extent) {
  const skr_node *child = group->node->first_child;
  if (group->scope.purpose != SKR_TO_DRAW || svg->canvas->open_fragments ||
      skr_thread_count(svg->env) < 2 || svg->env->limits[SKR_LIMIT_DEPTH] > MAX_DEPTH_LIMIT)
    return skr_svg_style_and_record(svg, group, (skr_sibling_run){.first = child}, extent);
  const uint32_t end = group->node->index + (uint32_t)skr_subtree_size(svg->tree, group->node);
  while (child) {
    SKR_TRY(record_run(svg, group, end, &child, extent));
    if (!child)
      break;
    SKR_TRY(skr_svg_style_and_record(svg, group, (skr_sibling_run){child, child->next}, extent));
    child = child->next;
  }
  return SKR_OK;
}
