// A packed R-tree over a picture's nodes; see finder.h.
//
// The nodes are sorted so that neighbours in the order are of like size and near each other. Each
// FANOUT of them get one box, and so on upwards. A node's box is cut to that of its parent, so a
// search that finds a node finds all groups around it too, and meets them first.
#include "scene/finder.h"

#include <stdlib.h>

enum { FANOUT = 16, MAX_LEVELS = 9 };

// Going through fewer nodes than this is as quick as a search.
enum { MIN_TREE_NODES = 256 };

// Building the tree costs as much as going through the picture some tens of times, so a picture
// that serves only a frame or two never gets one.
enum { SEARCHES_WITHOUT_TREE = 4 };

typedef struct tree_entry {
  float box[4];
  uint32_t key;  // what the leaves are sorted by
  uint32_t node; // of a leaf
} tree_entry;

typedef struct skr_node_tree {
  uint32_t level_count;
  uint32_t starts[MAX_LEVELS + 1]; // of each level in `entries`, from the leaves up
  tree_entry entries[];
} node_tree;

static skr_rect box_of(const tree_entry *entry) {
  return (skr_rect){entry->box[0], entry->box[1], entry->box[2], entry->box[3]};
}

// The sides are those of nodes, so float holds them exactly.
static tree_entry entry_of(skr_rect box) {
  return (tree_entry){.box = {(float)box.x0, (float)box.y0, (float)box.x1, (float)box.y1}};
}

// ---- Building

enum { CURVE_BITS = 14 }; // for each axis

// Puts a zero bit between each two.
static uint32_t spread_bits(double share) {
  uint32_t bits = (uint32_t)skr_clamp(share * (1 << CURVE_BITS), 0, (1 << CURVE_BITS) - 1);
  bits = (bits | bits << 8) & 0x00ff00ff;
  bits = (bits | bits << 4) & 0x0f0f0f0f;
  bits = (bits | bits << 2) & 0x33333333;
  return (bits | bits << 1) & 0x55555555;
}

// A class of size, in steps of four, and then the centre's place on a Z-order curve. Without the
// class, one long road would widen the box of all the houses that share its leaf.
static uint32_t key_of(skr_rect box, skr_rect all) {
  const double side = skr_max(all.x1 - all.x0, all.y1 - all.y0);
  const double size = skr_max(box.x1 - box.x0, box.y1 - box.y0) / side;
  uint32_t size_class = 0;
  while (size_class < 4 && size * (4 << 2 * size_class) < 1)
    size_class++;
  return size_class << 2 * CURVE_BITS | spread_bits(((box.y0 + box.y1) / 2 - all.y0) / side) << 1 |
         spread_bits(((box.x0 + box.x1) / 2 - all.x0) / side);
}

// The recursion is as deep as the groups, which a canvas does not limit.
static skr_status add_leaves(skr_env *env, node_tree *tree, skr_nodes nodes, skr_rect outer,
                             uint32_t depth) {
  const skr_scene_node *items = nodes.picture->nodes.items;
  SKR_TRY(skr_check_limit(env, SKR_LIMIT_DEPTH, depth / SKR_LEVELS_PER_NESTING));
  for (uint32_t i = nodes.first; i < nodes.end; i = skr_node_after(&items[i], i)) {
    const skr_rect own = skr_node_box(&items[i]);
    if (items[i].kind == SKR_NODE_FRAGMENT || own.x0 > own.x1)
      continue;
    // A node just outside a clip may share a pixel with it, so it is kept on the clip's edge.
    const skr_rect box = {
        skr_clamp(own.x0, outer.x0, outer.x1), skr_clamp(own.y0, outer.y0, outer.y1),
        skr_clamp(own.x1, outer.x0, outer.x1), skr_clamp(own.y1, outer.y0, outer.y1)};
    tree_entry *leaf = &tree->entries[tree->starts[1]++];
    *leaf = entry_of(box);
    leaf->key = key_of(box, nodes.picture->bounds);
    leaf->node = i;
    if (skr_node_has_children(&items[i]))
      SKR_TRY(add_leaves(env, tree, skr_children_of(nodes, i), box, depth + 1));
  }
  return SKR_OK;
}

static int by_key(const void *first, const void *second) {
  const tree_entry *a = first, *b = second;
  return (a->key > b->key) - (a->key < b->key);
}

static void add_upper_levels(node_tree *tree) {
  uint32_t *start = tree->starts;
  for (tree->level_count = 1; start[1] - start[0] > FANOUT; tree->level_count++, start++) {
    start[2] = start[1];
    for (uint32_t first = start[0]; first < start[1]; first += FANOUT) {
      skr_rect box = SKR_NO_RECT;
      for (uint32_t i = first; i < SKR_MIN(first + FANOUT, start[1]); i++)
        box = skr_rect_union(box, box_of(&tree->entries[i]));
      tree->entries[start[2]++] = entry_of(box);
    }
  }
}

// Pictures are shared between threads, and the tree of the first to finish stays.
static skr_status build_tree(skr_env *env, skr_picture *picture) {
  const size_t leaves = picture->nodes.count;
  const size_t entries = leaves + leaves / (FANOUT - 1) + MAX_LEVELS;
  node_tree *tree = skr_alloc_zeroed(env, 1, sizeof *tree + entries * sizeof(tree_entry));
  if (!tree)
    return skr_memory_failure(env);
  const skr_status status = add_leaves(env, tree, skr_picture_nodes(picture), SKR_ALL_RECT, 0);
  if (status == SKR_OK) {
    qsort(tree->entries, tree->starts[1], sizeof(tree_entry), by_key);
    add_upper_levels(tree);
  }
  node_tree *none = NULL;
  if (status != SKR_OK || !atomic_compare_exchange_strong(&picture->tree, &none, tree))
    skr_free(tree);
  return status;
}

// ---- Searching

static skr_status search(skr_node_finder *finder, const node_tree *tree, uint32_t level,
                         uint32_t first) {
  const tree_entry *entries = tree->entries + tree->starts[level];
  const uint32_t end = SKR_MIN(first + FANOUT, tree->starts[level + 1] - tree->starts[level]);
  for (uint32_t i = first; i < end; i++)
    if (skr_finder_meets(finder, skr_map_rect(finder->transform, box_of(&entries[i]))))
      SKR_TRY(level ? search(finder, tree, level - 1, i * FANOUT)
                    : skr_array_push(finder->env, &finder->found, entries[i].node));
  return SKR_OK;
}

static int ascending(const void *first, const void *second) {
  const uint32_t a = *(const uint32_t *)first, b = *(const uint32_t *)second;
  return (a > b) - (a < b);
}

static skr_status search_picture(skr_node_finder *finder, skr_nodes nodes) {
  skr_picture *picture = (skr_picture *)nodes.picture; // only its tree changes
  if (!atomic_load(&picture->tree) &&
      atomic_fetch_add(&picture->searches, 1) >= SEARCHES_WITHOUT_TREE)
    SKR_TRY(build_tree(finder->env, picture));
  const node_tree *tree = atomic_load(&picture->tree);
  finder->picture = picture;
  finder->transform = nodes.transform;
  finder->has_tree = tree != NULL;
  finder->found.count = 0;
  if (tree)
    SKR_TRY(search(finder, tree, tree->level_count - 1, 0));
  if (finder->found.count > 1)
    qsort(finder->found.items, finder->found.count, sizeof(uint32_t), ascending);
  return SKR_OK;
}

static uint32_t first_found_from(const skr_node_finder *finder, uint32_t index) {
  size_t low = 0, high = finder->found.count;
  while (low < high) {
    const size_t middle = (low + high) / 2;
    if (finder->found.items[middle] < index)
      low = middle + 1;
    else
      high = middle;
  }
  return low < finder->found.count ? finder->found.items[low] : UINT32_MAX;
}

// A version gets no tree. It is small and short-lived, and its splices would take turns with it in
// the finder.
skr_status skr_find_next_node(skr_node_finder *finder, skr_nodes *nodes, bool in_fragment) {
  const skr_picture *picture = nodes->picture;
  if (!in_fragment && !picture->version && picture->nodes.count >= MIN_TREE_NODES &&
      nodes->first < nodes->end) {
    if (finder->picture != picture || !skr_same_affine(finder->transform, nodes->transform))
      SKR_TRY(search_picture(finder, *nodes));
    if (finder->has_tree) {
      const uint32_t found = first_found_from(finder, nodes->first);
      nodes->first = SKR_MIN(found, nodes->end);
      return SKR_OK;
    }
  }
  while (nodes->first < nodes->end) {
    const skr_scene_node *node = &picture->nodes.items[nodes->first];
    if (node->kind != SKR_NODE_FRAGMENT &&
        skr_finder_meets(finder, skr_map_rect(nodes->transform, skr_node_box(node))))
      break;
    nodes->first = skr_node_after(node, nodes->first);
  }
  return SKR_OK;
}
