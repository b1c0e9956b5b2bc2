// Makes a version of a picture in which some elements are replaced.
//
// A version is a small picture that holds only copies of the groups around what changed, and
// splices: instances of the stretches of nodes in between, which stay in the pictures that recorded
// them. A version of a version copies that one's groups and splices, and never refers to it. So the
// depth does not grow with the number of edits, and what has been replaced is freed with the old
// version. Each version also notes where it differs from the last few, for redrawing.
#include "scene/version.h"

#include "scene/canvas.h"

// A stretch is cut into splices of about this many nodes. An edit copies all splices, and goes
// through the nodes of one, and the two then cost alike in a picture of some 100,000 nodes.
enum { SPLICE_NODES = 2048 };

// A version remembers this many changes from before its own.
enum { MAX_EARLIER_CHANGES = 128 };

typedef struct edit {
  skr_canvas *canvas;
  skr_version_info *version;
  uint64_t from; // the number of the picture that is edited
  skr_replacement *replacements;
  size_t count;
  bool exact;
} edit;

void skr_version_destroy(skr_version_info *version) {
  if (!version)
    return;
  skr_picture_release(version->original);
  skr_free(version->ranges.items);
  skr_free(version->changes.items);
  skr_free(version);
}

// ---- Changes

static const skr_picture *original_of(const skr_picture *picture) {
  return picture->version ? picture->version->original : picture;
}

static uint64_t number_of(const skr_picture *picture) {
  return picture->version ? picture->version->number : 0;
}

const skr_change *skr_changes_since(const skr_picture *picture, const skr_picture *earlier) {
  const skr_version_info *version = picture->version;
  for (size_t i = 0; version && i < version->changes.count; i++)
    if (version->original == original_of(earlier) &&
        version->changes.items[i].from == number_of(earlier))
      return &version->changes.items[i];
  return NULL;
}

static skr_status add_change(const edit *e, skr_rect box) {
  return skr_array_push(e->canvas->env, &e->version->changes, (skr_change){e->from, box});
}

// The changes of one step are kept or dropped together.
static skr_status inherit_changes(const edit *e, const skr_version_info *earlier) {
  const skr_change *changes = earlier->changes.items;
  const size_t count = earlier->changes.count;
  size_t first = count - SKR_MIN(count, MAX_EARLIER_CHANGES);
  while (first > 0 && first < count && changes[first].from == changes[first - 1].from)
    first++;
  for (size_t i = first; i < count; i++)
    SKR_TRY(skr_array_push(e->canvas->env, &e->version->changes, changes[i]));
  return SKR_OK;
}

// ---- Stretches of nodes

#define NO_ELEMENTS ((skr_element_range){UINT32_MAX, 0})

// Siblings that are to become a splice.
typedef struct stretch {
  skr_nodes nodes;
  skr_contents contents;
  skr_element_range elements;
} stretch;

static stretch stretch_from(const skr_picture *picture, uint32_t first) {
  return (stretch){
      .nodes = {.picture = picture, .first = first, .end = first, .transform = SKR_IDENTITY},
      .contents = {.box = SKR_NO_RECT},
      .elements = NO_ELEMENTS};
}

static skr_element_range joined(skr_element_range a, skr_element_range b) {
  return (skr_element_range){SKR_MIN(a.first, b.first), SKR_MAX(a.end, b.end)};
}

// Around the elements of a node and of all that it holds.
static skr_element_range elements_under(const skr_picture *picture, uint32_t index) {
  const skr_scene_node *nodes = picture->nodes.items;
  skr_element_range range = NO_ELEMENTS;
  for (const uint32_t end = skr_node_after(&nodes[index], index); index < end;) {
    const skr_scene_node *node = &nodes[index];
    if (picture->version && node->flags & SKR_NODE_SPLICE)
      range = joined(range, picture->version->ranges.items[index]);
    else if (skr_node_stands_for_element(node))
      range = joined(range, (skr_element_range){node->element, node->element + 1});
    index = node->kind == SKR_NODE_FRAGMENT ? node->group.end : index + 1;
  }
  return range;
}

static void extend(stretch *s, const skr_scene_node *node, skr_element_range elements) {
  s->elements = joined(s->elements, elements);
  if (node->kind != SKR_NODE_FRAGMENT && !skr_rect_empty(skr_node_box(node))) {
    s->contents.box = skr_rect_union(s->contents.box, skr_node_box(node));
    s->contents.blends |= (node->flags & SKR_NODE_BLENDS) != 0;
  }
}

static skr_status add_splice(const edit *e, const stretch *s) {
  if (s->elements.first > s->elements.end)
    return SKR_OK;
  SKR_TRY(skr_canvas_add_splice(e->canvas, s->nodes, s->contents));
  while (e->version->ranges.count < e->canvas->picture->nodes.count)
    SKR_TRY(skr_array_push(e->canvas->env, &e->version->ranges, s->elements));
  return SKR_OK;
}

// ---- Copying

// The first replacement that has any of the elements, or NULL.
static skr_replacement *find_replacement(const edit *e, skr_element_range elements) {
  size_t low = 0, high = e->count;
  while (low < high) {
    const size_t middle = (low + high) / 2;
    if (e->replacements[middle].elements.end <= elements.first)
      low = middle + 1;
    else
      high = middle;
  }
  const bool found = low < e->count && e->replacements[low].elements.first < elements.end;
  return found ? &e->replacements[low] : NULL;
}

static skr_status copy_nodes(edit *e, skr_nodes nodes);

// The new nodes take the place of the first old one.
static skr_status replace_node(const edit *e, skr_replacement *replacement,
                               const skr_scene_node *node) {
  if (!skr_rect_empty(skr_node_box(node)))
    replacement->old_box = skr_rect_union(replacement->old_box, skr_node_box(node));
  const bool is_first = !replacement->placed;
  replacement->placed = true;
  if (!is_first || !replacement->nodes.picture)
    return SKR_OK;
  const skr_picture *own = e->canvas->picture;
  uint32_t index = (uint32_t)own->nodes.count;
  edit nothing = {.canvas = e->canvas, .version = e->version, .from = e->from};
  SKR_TRY(copy_nodes(&nothing, replacement->nodes));
  for (; index < own->nodes.count; index = skr_node_after(&own->nodes.items[index], index))
    SKR_TRY(add_change(e, skr_node_box(&own->nodes.items[index])));
  return SKR_OK;
}

// Whether a version's group holds just one node that draws.
static bool holds_one_node(const skr_picture *picture, uint32_t group) {
  uint32_t count = 0;
  for (uint32_t i = group + 1; i < picture->nodes.count && count < 2; i++) {
    const skr_scene_node *node = &picture->nodes.items[i];
    if (node->flags & SKR_NODE_SPLICE)
      count += skr_count_drawn(skr_picture_numbered(picture, node->instance.picture_number),
                               node->instance.first, node->instance.end, &(uint32_t){0});
    else
      count = 2;
  }
  return count == 1;
}

// All of a group may look different if its effects spread a change or depend on its size, or if it
// is now drawn in another way or not at all. A recording gives a group's opacity to its only shape,
// and a version can neither do that nor undo it.
static skr_status compare_copy(edit *e, const skr_scene_node *old, const skr_effects *effects,
                               uint32_t index) {
  const skr_picture *own = e->canvas->picture;
  if (effects->opacity < 1 && (old->flags & SKR_NODE_IDLE || holds_one_node(own, index)))
    e->exact = false;
  if (index >= own->nodes.count)
    return add_change(e, skr_node_box(old));
  const skr_scene_node *copy = &own->nodes.items[index];
  if (!effects->filter && !effects->mask && copy->flags == old->flags &&
      skr_rect_empty(skr_node_box(copy)) == skr_rect_empty(skr_node_box(old)))
    return SKR_OK;
  SKR_TRY(add_change(e, skr_node_box(old)));
  return add_change(e, skr_node_box(copy));
}

static skr_status copy_group(edit *e, skr_nodes nodes, uint32_t index) {
  const skr_picture *picture = nodes.picture;
  const skr_scene_node *node = &picture->nodes.items[index];
  skr_scene_effects effects = {.given = SKR_EFFECTS_INIT};
  if (node->kind == SKR_NODE_GROUP)
    effects = picture->effects.items[node->group.effects_number - 1];
  if (effects.given.clip || effects.given.mask || effects.given.filter)
    SKR_TRY(skr_canvas_add_picture(e->canvas, skr_picture_numbered(picture, effects.picture_number),
                                   &effects.picture_number));
  else
    effects.picture_number = 0;
  const uint32_t copy = (uint32_t)e->canvas->picture->nodes.count;
  e->canvas->element = node->element;
  SKR_TRY(skr_canvas_begin_group(e->canvas));
  SKR_TRY(copy_nodes(e, skr_children_of(nodes, index)));
  SKR_TRY(skr_canvas_end_placed_group(e->canvas, effects));
  e->version->ranges.count = SKR_MIN(e->version->ranges.count, e->canvas->picture->nodes.count);
  return compare_copy(e, node, &effects.given, copy);
}

static skr_status copy_splice(edit *e, const skr_picture *picture, uint32_t index) {
  const skr_scene_node *node = &picture->nodes.items[index];
  stretch s = stretch_from(skr_picture_numbered(picture, node->instance.picture_number),
                           node->instance.first);
  s.nodes.end = node->instance.end;
  extend(&s, node, picture->version->ranges.items[index]);
  return find_replacement(e, s.elements) ? copy_nodes(e, s.nodes) : add_splice(e, &s);
}

static skr_status copy_node(edit *e, skr_nodes nodes, uint32_t index) {
  const skr_scene_node *node = &nodes.picture->nodes.items[index];
  if (node->flags & SKR_NODE_SPLICE)
    return copy_splice(e, nodes.picture, index);
  skr_replacement *replacement =
      find_replacement(e, (skr_element_range){node->element, node->element + 1});
  return replacement ? replace_node(e, replacement, node) : copy_group(e, nodes, index);
}

// `shared` gathers the nodes that are passed over, up to the next one that has to be copied.
static skr_status copy_nodes(edit *e, skr_nodes nodes) {
  const skr_picture *picture = nodes.picture;
  stretch shared = stretch_from(picture, nodes.first);
  SKR_TRY(skr_check_limit(e->canvas->env, SKR_LIMIT_DEPTH, e->canvas->scopes.count));
  for (uint32_t i = nodes.first, next = 0; i < nodes.end; i = next) {
    const skr_scene_node *node = &picture->nodes.items[i];
    const skr_element_range elements = picture->version ? NO_ELEMENTS : elements_under(picture, i);
    const bool copied = picture->version || find_replacement(e, elements);
    next = skr_node_after(node, i);
    if (!copied) {
      extend(&shared, node, elements);
      shared.nodes.end = next;
    }
    if (copied || next - shared.nodes.first >= SPLICE_NODES) {
      SKR_TRY(add_splice(e, &shared));
      shared = stretch_from(picture, next);
    }
    if (copied)
      SKR_TRY(copy_node(e, nodes, i));
  }
  return add_splice(e, &shared);
}

static skr_status record_version(edit *e, const skr_picture *picture) {
  skr_env *env = e->canvas->env;
  e->version = e->canvas->picture->version = skr_alloc_zeroed(env, 1, sizeof *e->version);
  if (!e->version)
    return skr_memory_failure(env);
  e->version->original = skr_picture_retain(original_of(picture));
  e->version->number = atomic_fetch_add(&e->version->original->version_count, 1) + 1;
  if (picture->version)
    SKR_TRY(inherit_changes(e, picture->version));
  SKR_TRY(copy_nodes(e, skr_picture_nodes(picture)));
  for (size_t i = 0; i < e->count; i++)
    SKR_TRY(add_change(e, e->replacements[i].old_box));
  return SKR_OK;
}

skr_status skr_make_version(skr_context *context, const skr_picture *picture,
                            skr_replacement *replacements, size_t count, skr_picture **version,
                            bool *exact) {
  edit e = {
      .from = number_of(picture), .replacements = replacements, .count = count, .exact = true};
  *version = NULL;
  SKR_TRY(skr_canvas_create(context, &e.canvas));
  skr_status status = record_version(&e, picture);
  if (status == SKR_OK)
    status = skr_canvas_finish(e.canvas, version);
  skr_canvas_destroy(e.canvas);
  for (size_t i = 0; i < count; i++)
    e.exact &= replacements[i].placed;
  *exact = e.exact;
  return status;
}

skr_status skr_picture_replace(skr_context *context, const skr_picture *picture, uint32_t first,
                               uint32_t end, const skr_picture *replacement,
                               skr_picture **version) {
  *version = NULL;
  if (!picture)
    return skr_fail(skr_env_of(context), SKR_ERROR_ARGUMENT, "the picture is NULL");
  skr_replacement only = {.elements = {first, end}, .old_box = SKR_NO_RECT};
  if (replacement)
    only.nodes = skr_picture_nodes(replacement);
  if (first < end)
    SKR_TRY(skr_make_version(context, picture, &only, 1, version, &(bool){false}));
  if (only.placed)
    return SKR_OK;
  skr_picture_release(*version);
  *version = NULL;
  return skr_fail(skr_env_of(context), SKR_ERROR_ARGUMENT,
                  "the picture has no node of the elements from %u up to %u", first, end);
}
