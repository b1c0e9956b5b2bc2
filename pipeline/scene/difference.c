// Compares two pictures as diff compares two texts.
//
// Each list of siblings becomes a list of entries, with a hash of what each node draws. Entries
// with equal hashes are paired, in order. Outside the boxes of those that are left over, both
// pictures draw the same things in the same order. That holds for any such pairing, so a poor one
// only makes for more boxes.
#include "scene/difference.h"

#include "base/table.h"
#include "scene/version.h"

typedef struct comparison {
  skr_env *env;
  skr_box_callback report;
  void *user;
  uint64_t seed;
  skr_table stretches; // the hashes of fragments and pictures, by their nodes
  skr_arena arena;
  uint32_t depth;
  uint64_t pairs;    // of lists that have been compared
  skr_status status; // of hashing
} comparison;

// ---- Hashes

#define MIX(hash, ...)                                                                             \
  mix_numbers(hash, (const double[]){__VA_ARGS__}, sizeof((double[]){__VA_ARGS__}))

static uint64_t mix_numbers(uint64_t hash, const double *numbers, size_t size) {
  return skr_hash_bytes(hash, numbers, size);
}

static uint64_t mix_word(uint64_t hash, uint64_t word) {
  return skr_hash_bytes(hash, SKR_KEY_OF(word));
}

static uint64_t mix_affine(uint64_t hash, skr_affine m) {
  return skr_hash_bytes(hash, SKR_KEY_OF(m));
}

static uint64_t hash_node(comparison *c, const skr_picture *picture, uint32_t index);

static uint64_t hash_siblings(comparison *c, const skr_picture *picture, uint32_t first,
                              uint32_t end) {
  uint64_t hash = c->seed;
  if (c->status == SKR_OK)
    c->status = skr_check_limit(c->env, SKR_LIMIT_DEPTH, c->depth / SKR_LEVELS_PER_NESTING);
  c->depth++;
  for (uint32_t i = first; i < end && c->status == SKR_OK;
       i = skr_node_after(&picture->nodes.items[i], i))
    if (picture->nodes.items[i].kind != SKR_NODE_FRAGMENT)
      hash = mix_word(hash, hash_node(c, picture, i));
  c->depth--;
  return hash;
}

// For nodes that may be used many times.
static uint64_t hash_stretch(comparison *c, const skr_picture *picture, uint32_t first,
                             uint32_t end) {
  const uint64_t key[] = {(uintptr_t)picture, first, end};
  uint64_t *known =
      skr_table_record(c->env, &c->stretches, &c->arena, key, sizeof key, sizeof *known);
  if (!known)
    c->status = skr_memory_failure(c->env);
  else if (!*known)
    *known = hash_siblings(c, picture, first, end);
  return known ? *known : 0;
}

static uint64_t hash_fragment(comparison *c, const skr_picture *picture, skr_fragment fragment) {
  return fragment
             ? hash_stretch(c, picture, fragment, skr_fragment_node(picture, fragment)->group.end)
             : 0;
}

// An image counts by its address. Both pictures hold theirs, so no address can stand for two.
static uint64_t hash_shader(comparison *c, const skr_picture *picture,
                            const skr_scene_shader *shader) {
  uint64_t hash =
      mix_word(hash_fragment(c, picture, shader->fragment) ^ c->seed, (uintptr_t)shader->image);
  hash = MIX(mix_affine(hash, shader->transform), shader->spread, shader->sampling, shader->tile.x0,
             shader->tile.y0, shader->tile.x1, shader->tile.y1);
  const skr_gradient *g = shader->gradient;
  if (!g)
    return hash;
  hash = MIX(mix_affine(hash, g->transform), g->kind, g->start.x, g->start.y, g->end.x, g->end.y,
             g->start_radius, g->end_radius, g->start_degrees, g->end_degrees, g->spread,
             g->premultiplied, g->linear_light);
  return skr_hash_bytes(hash, g->stops, g->stop_count * sizeof *g->stops);
}

// A path that is drawn from its copy in double counts by its address too.
static uint64_t hash_path(comparison *c, const skr_path *path) {
  enum { LARGE_PATH_BYTES = 1024 }; // is hashed once, however often it is used
  uint64_t own = 0, *hash = &own;
  if (path->page_bytes > LARGE_PATH_BYTES)
    hash = skr_table_record(c->env, &c->stretches, &c->arena, SKR_KEY_OF(path->pages), sizeof own);
  if (!hash) {
    c->status = skr_memory_failure(c->env);
    return 0;
  }
  if (!*hash)
    *hash = MIX(skr_hash_bytes(c->seed ^ (uintptr_t)path->precise, path->pages, path->page_bytes),
                path->origin.x, path->origin.y);
  return *hash;
}

static uint64_t hash_shape(comparison *c, const skr_picture *picture, const skr_scene_node *node) {
  const skr_scene_outline *outline = skr_outline_of(picture, node);
  const skr_linear m = picture->linears.items[outline->linear];
  const skr_color16 color = node->shape.color;
  uint64_t hash =
      MIX(hash_path(c, picture->paths.items[outline->path]), m.a, m.b, m.c, m.d, node->x, node->y,
          outline->flags, outline->stamp_size, color.r, color.g, color.b, color.a);
  if (outline->stroke_number) {
    const skr_stroke *s = &picture->strokes.items[outline->stroke_number - 1];
    hash = MIX(hash, s->width, s->miter_limit, s->cap, s->join, s->dash_offset);
    hash = skr_hash_bytes(hash, s->dashes, s->dash_count * sizeof *s->dashes);
  }
  const uint32_t shader = node->shape.shader_number;
  return shader ? mix_word(hash, hash_shader(c, picture, &picture->shaders.items[shader - 1]))
                : hash;
}

// Of a group or an instance, without its children. A filter counts by its address.
static uint64_t hash_container(comparison *c, const skr_picture *picture,
                               const skr_scene_node *node) {
  const skr_scene_effects *effects = skr_effects_of(picture, node);
  uint64_t hash = MIX(c->seed, node->kind, node->flags);
  if (!effects)
    return node->kind == SKR_NODE_INSTANCE ? mix_affine(hash, skr_instance_transform(picture, node))
                                           : hash;
  const skr_picture *owner = skr_picture_numbered(picture, effects->picture_number);
  const skr_effects *given = &effects->given;
  hash = MIX(hash, given->opacity, given->blend, given->mask_mode, effects->sees_backdrop);
  if (given->clip)
    hash = mix_affine(mix_word(hash, hash_fragment(c, owner, given->clip)), given->clip_transform);
  if (given->mask)
    hash = mix_affine(mix_word(hash, hash_fragment(c, owner, given->mask)), given->mask_transform);
  if (given->filter) // it may name fragments of its owner
    hash = mix_affine(mix_word(mix_word(hash, (uintptr_t)given->filter), (uintptr_t)owner),
                      effects->user);
  return hash;
}

static uint64_t hash_node(comparison *c, const skr_picture *picture, uint32_t index) {
  const skr_scene_node *node = &picture->nodes.items[index];
  if (skr_node_is_shape(node))
    return hash_shape(c, picture, node);
  const uint64_t children =
      node->kind == SKR_NODE_INSTANCE
          ? hash_stretch(c, skr_picture_numbered(picture, node->instance.picture_number),
                         node->instance.first, node->instance.end)
          : hash_siblings(c, picture, index + 1, node->group.end);
  return mix_word(hash_container(c, picture, node), children);
}

// ---- Lists

typedef struct entry {
  uint64_t hash;
  const skr_picture *picture;
  uint32_t index;
  // Numbers of entries with the same hash: the next one, and in the last of them, the first that
  // has not been passed yet.
  uint32_t next_number, head_number;
} entry;

typedef struct entry_list {
  SKR_ARRAY(entry) entries;
  size_t at;
  skr_table by_hash; // made at the first mismatch
} entry_list;

// Whether a change within the node stays where it is. Two such nodes are paired whatever they hold,
// and their children are then compared.
static bool is_transparent(const skr_picture *picture, const skr_scene_node *node) {
  const skr_scene_effects *effects = skr_effects_of(picture, node);
  if (node->kind == SKR_NODE_INSTANCE)
    return node->instance.picture_number != 0;
  return effects && !effects->given.filter && !effects->given.mask;
}

// Splices and idle groups are opened up, since they change nothing.
static skr_status list_entries(comparison *c, skr_nodes nodes, entry_list *list) {
  const skr_picture *picture = nodes.picture;
  SKR_TRY(skr_check_limit(c->env, SKR_LIMIT_DEPTH, ++c->depth / SKR_LEVELS_PER_NESTING));
  for (uint32_t i = nodes.first; i < nodes.end; i = skr_node_after(&picture->nodes.items[i], i)) {
    const skr_scene_node *node = &picture->nodes.items[i];
    if (node->kind == SKR_NODE_FRAGMENT || skr_rect_empty(skr_node_box(node)))
      continue;
    if (node->flags & (SKR_NODE_IDLE | SKR_NODE_SPLICE)) {
      SKR_TRY(list_entries(c, skr_children_of(nodes, i), list));
      continue;
    }
    const uint64_t hash =
        is_transparent(picture, node) ? hash_container(c, picture, node) : hash_node(c, picture, i);
    SKR_TRY(skr_array_push(c->env, &list->entries,
                           (entry){.hash = hash, .picture = picture, .index = i}));
  }
  c->depth--;
  return c->status;
}

static skr_status chain_entries(skr_env *env, entry_list *list) {
  for (size_t i = list->entries.count; i-- > list->at;) {
    entry *own = &list->entries.items[i];
    entry *last = skr_table_get(&list->by_hash, SKR_KEY_OF(own->hash));
    if (!last)
      SKR_TRY(skr_table_add(env, &list->by_hash, SKR_KEY_OF(own->hash), last = own));
    own->next_number = last->head_number;
    last->head_number = (uint32_t)i + 1;
  }
  return SKR_OK;
}

// How far ahead the list has an entry with this hash, or SIZE_MAX.
static size_t distance_to(entry_list *list, uint64_t hash) {
  entry *last = skr_table_get(&list->by_hash, SKR_KEY_OF(hash));
  while (last && last->head_number && last->head_number <= list->at)
    last->head_number = list->entries.items[last->head_number - 1].next_number;
  return last && last->head_number ? last->head_number - 1 - list->at : SIZE_MAX;
}

// ---- Pairing

static skr_status compare_nodes(comparison *c, skr_nodes before, skr_nodes after);

static const entry *entry_in_hand(const entry_list *list) {
  return list->at < list->entries.count ? &list->entries.items[list->at] : NULL;
}

static const skr_scene_node *node_of(const entry *e) {
  return &e->picture->nodes.items[e->index];
}

static skr_nodes children_of(const entry *e, skr_affine transform) {
  return skr_children_of((skr_nodes){.picture = e->picture, .transform = transform}, e->index);
}

// At a mismatch, the list in which the other's entry comes sooner gives way.
static skr_status find_unpaired(comparison *c, entry_list lists[2], entry_list **unpaired) {
  const entry *a = entry_in_hand(&lists[0]), *b = entry_in_hand(&lists[1]);
  *unpaired = &lists[a ? 0 : 1];
  if (!a || !b)
    return SKR_OK;
  for (int i = 0; i < 2; i++)
    if (!lists[i].by_hash.slots)
      SKR_TRY(chain_entries(c->env, &lists[i]));
  const size_t to_a = distance_to(&lists[1], a->hash), to_b = distance_to(&lists[0], b->hash);
  *unpaired = &lists[to_a == SIZE_MAX || (to_b != SIZE_MAX && to_b <= to_a) ? 0 : 1];
  return SKR_OK;
}

static skr_status pair_entries(comparison *c, entry_list lists[2], skr_affine transform) {
  for (;;) {
    const entry *a = entry_in_hand(&lists[0]), *b = entry_in_hand(&lists[1]);
    if (!a && !b)
      return SKR_OK;
    if (a && b && a->hash == b->hash) {
      if (is_transparent(a->picture, node_of(a)))
        SKR_TRY(compare_nodes(c, children_of(a, transform), children_of(b, transform)));
      lists[0].at++;
      lists[1].at++;
      continue;
    }
    entry_list *unpaired = NULL;
    SKR_TRY(find_unpaired(c, lists, &unpaired));
    const entry *dropped = &unpaired->entries.items[unpaired->at++];
    c->report(c->user, skr_map_rect(transform, skr_node_box(node_of(dropped))));
  }
}

static bool is_whole_picture(skr_nodes nodes) {
  return nodes.first == 0 && nodes.end == nodes.picture->nodes.count;
}

// Both have the same transform. Pictures within pictures can multiply the pairs without bound.
static skr_status compare_nodes(comparison *c, skr_nodes before, skr_nodes after) {
  if (before.picture == after.picture && before.first == after.first && before.end == after.end)
    return SKR_OK;
  const skr_change *change = is_whole_picture(before) && is_whole_picture(after)
                                 ? skr_changes_since(after.picture, before.picture)
                                 : NULL;
  if (change) {
    const skr_version_info *version = after.picture->version;
    for (; change < version->changes.items + version->changes.count; change++)
      c->report(c->user, skr_map_rect(after.transform, change->box));
    return SKR_OK;
  }
  SKR_TRY(skr_check_limit(c->env, SKR_LIMIT_INSTANCES, ++c->pairs));
  entry_list lists[2] = {0};
  c->depth++;
  skr_status status = list_entries(c, before, &lists[0]);
  if (status == SKR_OK)
    status = list_entries(c, after, &lists[1]);
  if (status == SKR_OK)
    status = pair_entries(c, lists, after.transform);
  c->depth--;
  for (int i = 0; i < 2; i++) {
    skr_free(lists[i].entries.items);
    skr_free(lists[i].by_hash.slots);
  }
  return status;
}

skr_status skr_find_differences(skr_env *env, const skr_picture *before, const skr_picture *after,
                                skr_affine transform, skr_box_callback report, void *user) {
  comparison c = {.env = env, .report = report, .user = user};
  c.seed = skr_hash_mix((uintptr_t)after, (uint64_t)(skr_now_ms() * 1e6) | 1);
  skr_nodes nodes[] = {skr_picture_nodes(before), skr_picture_nodes(after)};
  nodes[0].transform = nodes[1].transform = transform;
  const skr_status status = compare_nodes(&c, nodes[0], nodes[1]);
  skr_free(c.stretches.slots);
  skr_arena_free(&c.arena);
  return status;
}
