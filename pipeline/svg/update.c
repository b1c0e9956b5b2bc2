// Finds the parts of a document that must be recorded again, and makes a version of its picture
// with them; see update.h.
#include "svg/update.h"

#include "scene/canvas.h"
#include "scene/version.h"
#include "svg/walk.h"

// A version cannot give a group's opacity to its only shape, as a recording does. So a translucent
// group of up to this many nodes is recorded whole.
enum { SMALL_GROUP = 16 };

// A subtree that can be recorded alone, and what that takes.
typedef struct part {
  const skr_node *node;
  skr_item parent;
  skr_affine transform;
} part;

typedef struct skr_focus {
  const skr_node *const *next, *const *end; // the dirty elements that are in no part yet
  SKR_ARRAY(part) parts;
  bool needs_content; // the element in hand does
} skr_focus;

// ---- Finding the parts

void skr_svg_focus_needs_content(skr_svg *svg) {
  svg->focus->needs_content = true;
}

// The child of `parent` that is the next dirty element or holds it, or NULL.
static const skr_node *next_dirty_child(const skr_focus *focus, const skr_node *parent) {
  const skr_node *node = focus->next < focus->end ? *focus->next : NULL;
  while (node && node->parent != parent)
    node = node->parent;
  return node;
}

static bool is_small_and_translucent(const skr_svg *svg, const skr_item *parent,
                                     const skr_node *node) {
  const skr_style *style = skr_style_of(parent->scope.styles, node);
  return style && style->opacity < 1 && skr_subtree_size(svg->tree, node) <= SMALL_GROUP;
}

// Enters the child if it can, and otherwise makes it a part. If the walk does not reach the child's
// content, none of that is drawn.
static skr_status focus_on(skr_svg *svg, const skr_item *parent, const skr_node *child) {
  skr_focus *focus = svg->focus;
  const size_t earlier_parts = focus->parts.count;
  focus->needs_content = child == *focus->next || !skr_is_plain_container(child) ||
                         is_small_and_translucent(svg, parent, child);
  if (!focus->needs_content)
    SKR_TRY(skr_svg_record_element(svg, parent, child, &SKR_NO_EXTENT));
  while (next_dirty_child(focus, child->parent) == child)
    focus->next++;
  if (!focus->needs_content || !skr_is_graphic(child->tag))
    return SKR_OK;
  focus->parts.count = earlier_parts;
  const part found = {
      .node = child, .parent = *parent, .transform = skr_canvas_get_transform(svg->canvas)};
  return skr_array_push(svg->env, &focus->parts, found);
}

skr_status skr_svg_focus_children(skr_svg *svg, const skr_item *parent) {
  skr_focus *focus = svg->focus;
  focus->needs_content |= parent->scope.wanted_boxes != 0;
  if (focus->needs_content)
    return SKR_OK;
  for (const skr_node *child = NULL; (child = next_dirty_child(focus, parent->node));)
    SKR_TRY(focus_on(svg, parent, child));
  focus->needs_content = false;
  return SKR_OK;
}

// The walk draws the ancestors' own effects, on a canvas that is thrown away.
static skr_status find_parts(skr_svg *svg, skr_purpose purpose, skr_focus *focus) {
  skr_canvas *canvas = NULL;
  SKR_TRY(skr_canvas_create(svg->context, &canvas));
  svg->is_partial = true;
  skr_status status = skr_svg_begin_recording(svg, svg->context, canvas);
  const skr_item above_root = skr_root_parent(svg, purpose, 0);
  svg->focus = focus;
  if (status == SKR_OK)
    status = focus_on(svg, &above_root, svg->tree->root);
  skr_svg_end_recording(svg);
  skr_canvas_destroy(canvas);
  return status;
}

// ---- Recording them

static skr_element_range elements_of(const skr_node *top) {
  skr_element_range range = {top->number, top->number};
  for (const skr_node *node = top; node; node = skr_node_following(node, top))
    range.end += node->tag != SKR_TAG_CHARACTERS;
  return range;
}

// Each replacement gets its stretch of nodes, but not yet its picture.
static skr_status record_each(skr_svg *svg, const skr_focus *focus, skr_replacement *replacements) {
  for (size_t i = 0; i < focus->parts.count; i++) {
    const part *own = &focus->parts.items[i];
    const uint32_t first = skr_canvas_node_count(svg->canvas);
    skr_canvas_set_transform(svg->canvas, &own->transform);
    SKR_TRY(skr_svg_record_element(svg, &own->parent, own->node, &SKR_NO_EXTENT));
    replacements[i] = (skr_replacement){.elements = elements_of(own->node),
                                        .nodes = {.first = first,
                                                  .end = skr_canvas_node_count(svg->canvas),
                                                  .transform = SKR_IDENTITY},
                                        .old_box = SKR_NO_RECT};
  }
  return SKR_OK;
}

static skr_status record_parts(skr_svg *svg, const skr_focus *focus, skr_replacement *replacements,
                               skr_picture **recorded) {
  skr_canvas *canvas = NULL;
  SKR_TRY(skr_canvas_create(svg->context, &canvas));
  svg->is_partial = true;
  skr_status status = skr_svg_begin_recording(svg, svg->context, canvas);
  if (status == SKR_OK)
    status = record_each(svg, focus, replacements);
  skr_svg_end_recording(svg);
  if (status == SKR_OK)
    status = skr_canvas_finish(canvas, recorded);
  skr_canvas_destroy(canvas);
  for (size_t i = 0; i < focus->parts.count; i++)
    replacements[i].nodes.picture = *recorded;
  return status;
}

static skr_status replace_parts(skr_svg *svg, const skr_focus *focus, const skr_picture *picture,
                                skr_picture **version) {
  skr_replacement *replacements = skr_alloc(svg->env, focus->parts.count, sizeof *replacements);
  if (!replacements)
    return skr_memory_failure(svg->env);
  skr_picture *recorded = NULL;
  bool exact = false;
  skr_status status = record_parts(svg, focus, replacements, &recorded);
  if (status == SKR_OK)
    status =
        skr_make_version(svg->context, picture, replacements, focus->parts.count, version, &exact);
  if (!exact || svg->shows_backdrops) {
    skr_picture_release(*version);
    *version = NULL;
  }
  skr_picture_release(recorded);
  skr_free(replacements);
  return status;
}

// Each edit costs a little for each splice of the version, and a new recording costs a little for
// each node of the picture. The sum is least if a version may have about the square root of the
// nodes. It also holds on to the pictures of earlier edits, even where only a part of them shows.
static bool is_worn(const skr_picture *picture) {
  enum { MIN_SPLICES = 256, SPLICES_PER_ROOT = 4, SPARE_NODES = 4096 };
  if (!picture->version)
    return false;
  const double nodes = (double)picture->version->original->node_count;
  return (double)picture->nodes.count > MIN_SPLICES + SPLICES_PER_ROOT * sqrt(nodes) ||
         (double)picture->node_count > 3 * nodes + SPARE_NODES;
}

skr_status skr_svg_record_dirty(skr_svg *svg, const skr_node_list *dirty, skr_purpose purpose,
                                const skr_picture *picture, skr_picture **version) {
  *version = NULL;
  if (is_worn(picture))
    return SKR_OK;
  skr_focus focus = {0};
  skr_status status = SKR_OK;
  if (dirty->count) {
    focus = (skr_focus){.next = dirty->items, .end = dirty->items + dirty->count};
    status = find_parts(svg, purpose, &focus);
  }
  if (status == SKR_OK && !focus.parts.count)
    *version = skr_picture_retain(picture);
  else if (status == SKR_OK && focus.parts.items[0].node != svg->tree->root)
    status = replace_parts(svg, &focus, picture, version);
  skr_free(focus.parts.items);
  return status;
}
