// Styles the subtrees of changed elements again, and finds the elements whose styles differ; see
// svg/update.h.
#include "css/query.h"
#include "svg/update.h"

#include <stdlib.h>

// Every new style stays in the styler. When they have outgrown the document by this much, the
// styles are dropped, so that memory stays flat over any number of edits. That takes so many edits
// that it adds little to each.
enum { SPARE_BYTES = 1 << 20, SPARE_BYTES_PER_NODE = 64 };

static bool has_outgrown(skr_svg *svg) {
  skr_computed_styles *styles = &svg->styles;
  const size_t bytes = skr_styler_bytes(svg->dom.styler) + styles->arena.total;
  if (!styles->max_bytes)
    styles->max_bytes =
        2 * bytes + SPARE_BYTES + (size_t)SPARE_BYTES_PER_NODE * svg->tree->node_count;
  return bytes > styles->max_bytes;
}

// The element, or the outermost ancestor that has rules of its own for what it renders.
static const skr_node *top_of_change(const skr_node *element) {
  for (const skr_node *above = element->parent; above; above = above->parent)
    if (!skr_is_plain_container(above))
      element = above;
  return element;
}

// Whether anything refers to the element, or to something around it.
static bool lies_in_target(const skr_node *element) {
  while (element && !element->is_target)
    element = element->parent;
  return element != NULL;
}

// Whether anything refers to the subtree, to a part of it, or to something around it.
static bool is_referred_to(const skr_node *top) {
  if (lies_in_target(top->parent))
    return true;
  for (const skr_node *node = top; node; node = skr_node_following(node, top))
    if (node->is_target)
      return true;
  return false;
}

// The parts of a style are interned, so equal bytes mean equal styles.
static bool same_style(const skr_style *a, const skr_style *b) {
  return a == b || (a && b && skr_same_bytes((const void *)a, (const void *)b, sizeof *a));
}

static skr_status restyle_subtree(skr_svg *svg, const skr_node *top, skr_node_list *dirty) {
  const size_t count = skr_subtree_size(svg->tree, top);
  const skr_style **styles = svg->styles.document->styles + top->index;
  const skr_style **old = skr_duplicate(svg->env, (const void *)styles, count * sizeof(void *));
  if (!old)
    return skr_memory_failure(svg->env);
  memset((void *)styles, 0, count * sizeof(void *));
  skr_styler_forget(svg->dom.styler, top->index, top->index + (uint32_t)count);
  skr_status status = skr_style_again(svg, top);
  for (const skr_node *node = top; node && status == SKR_OK; node = skr_node_following(node, top))
    if (!same_style(old[node->index - top->index], styles[node->index - top->index]))
      status = skr_array_push(svg->env, dirty, node);
  skr_free((void *)old);
  return status;
}

// Whether the change leaves the styles of the element's descendants as they are.
static bool stays_shallow(const skr_svg *svg, skr_changed_element change) {
  const skr_node *element = change.node;
  return change.is_shallow && !skr_styler_passes_on_all(svg->dom.styler) &&
         skr_style_of(svg->styles.document, element) && top_of_change(element) == element &&
         !lies_in_target(element);
}

static skr_status restyle_alone(skr_svg *svg, const skr_node *element, skr_node_list *dirty) {
  const skr_style **style = &svg->styles.document->styles[element->index], *fresh = NULL;
  const skr_style *inherited =
      element->parent ? skr_style_of(svg->styles.document, element->parent) : NULL;
  skr_styler_forget(svg->dom.styler, element->index, element->index);
  SKR_TRY(skr_styler_compute(svg->dom.styler, inherited, element, NULL, &fresh));
  const bool is_same = same_style(*style, fresh);
  *style = fresh;
  return is_same ? SKR_OK : skr_array_push(svg->env, dirty, element);
}

static int in_document_order(const void *first, const void *second) {
  const skr_node *a = *(const skr_node *const *)first, *b = *(const skr_node *const *)second;
  return (a->index > b->index) - (a->index < b->index);
}

static void sort_nodes(skr_node_list *list) {
  if (list->count > 1)
    qsort((void *)list->items, list->count, sizeof(void *), in_document_order);
}

// A subtree within one that is styled again needs no turn of its own.
static skr_status restyle_all(skr_svg *svg, skr_node_list *tops, skr_node_list *dirty,
                              bool *is_local) {
  size_t done_until = 0;
  sort_nodes(tops);
  for (size_t i = 0; i < tops->count; i++) {
    const skr_node *top = tops->items[i];
    if (top->index < done_until)
      continue;
    if (!top->parent || is_referred_to(top))
      return SKR_OK;
    SKR_TRY(restyle_subtree(svg, top, dirty));
    done_until = top->index + skr_subtree_size(svg->tree, top);
  }
  sort_nodes(dirty);
  *is_local = true;
  return SKR_OK;
}

skr_status skr_svg_restyle(skr_svg *svg, skr_context *context, const skr_changed_element *changes,
                           size_t count, skr_node_list *dirty, bool *is_local) {
  skr_node_list tops = {0};
  *is_local = false;
  svg->context = context;
  svg->env = svg->tree->env = skr_env_of(context);
  skr_status status = skr_svg_begin_styles(svg);
  for (size_t i = 0; i < count && status == SKR_OK; i++) {
    status = stays_shallow(svg, changes[i])
                 ? restyle_alone(svg, changes[i].node, dirty)
                 : skr_array_push(svg->env, &tops, top_of_change(changes[i].node));
    if (status == SKR_OK && !changes[i].only_style)
      status = skr_array_push(svg->env, dirty, changes[i].node);
  }
  if (status == SKR_OK && svg->styles.has_content && !svg->size_is_measured &&
      !svg->shows_backdrops && !has_outgrown(svg))
    status = restyle_all(svg, &tops, dirty, is_local);
  svg->styles.failed |= !*is_local;
  skr_free((void *)tops.items);
  return status;
}
