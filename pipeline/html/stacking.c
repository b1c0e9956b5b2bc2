// Stacking contexts, as in appendix E of CSS 2. A positioned box, or one with an effect, is not
// painted where it stands in the tree. The nearest stacking context around it paints it, in the
// order of z-index, and within the clips that it has passed on the way.
#include "html/layout.h"
#include "html/paint.h"

#include "svg/walk.h"

#include <stdlib.h>

typedef struct skr_stacked {
  const skr_box *box;
  double z_index;
  size_t order; // in the tree
} stacked;

// NaN if it is auto or does not apply.
static double z_index_of(const skr_box *box) {
  return box->own->position != SKR_POSITION_STATIC || skr_box_is_item(box) ? box->own->z_index
                                                                           : NAN;
}

bool skr_is_stacking_context(const skr_box *box) {
  if (!box->node)
    return false;
  return !box->parent || !isnan(z_index_of(box)) || skr_has_effects(box->style) ||
         box->own->backdrop_filter || skr_has_css_transform(box->style->geometry) ||
         (skr_box_is_absolute(box) && box->own->clip.count);
}

bool skr_is_stacked(const skr_box *box) {
  return box->own->position != SKR_POSITION_STATIC || skr_is_stacking_context(box);
}

// An absolute box escapes the clips between it and its containing block. `for_absolutes` is the
// clipper of such a child.
static void find_clippers(skr_box *box, const skr_box *for_absolutes) {
  const skr_box *inner = skr_box_clips(box) ? box : box->clipper;
  if (skr_contains_absolutes(box))
    for_absolutes = inner;
  for (skr_box *child = box->first_child; child; child = child->next) {
    const bool in_inline = box->lines && skr_box_is_absolute(child) &&
                           box->lines->inlines.items[child->anchor.span].positioned;
    child->clipper = skr_box_is_absolute(child) && !in_inline ? for_absolutes : inner;
    child->depth = box->depth + 1;
    find_clippers(child, for_absolutes);
  }
}

void skr_find_clippers(skr_box *root) {
  find_clippers(root, NULL);
}

static skr_status collect(skr_html *html, const skr_box *box) {
  for (const skr_box *child = box->first_child; child; child = child->next) {
    if (skr_is_stacked(child)) {
      const double z_index = z_index_of(child);
      const stacked entry = {
          .box = child, .z_index = isnan(z_index) ? 0 : z_index, .order = html->stacked.count};
      SKR_TRY(skr_array_push(html->svg->env, &html->stacked, entry));
    }
    if (!skr_is_stacking_context(child))
      SKR_TRY(collect(html, child));
  }
  return SKR_OK;
}

static int compare_stacked(const void *first, const void *second) {
  const stacked *a = first, *b = second;
  if (a->z_index != b->z_index)
    return a->z_index < b->z_index ? -1 : 1;
  return (a->order > b->order) - (a->order < b->order);
}

skr_status skr_collect_stacked(skr_html *html, const skr_box *context) {
  const size_t first = html->stacked.count;
  SKR_TRY(collect(html, context));
  if (html->stacked.count > first + 1)
    qsort(html->stacked.items + first, html->stacked.count - first, sizeof(stacked),
          compare_stacked);
  return SKR_OK;
}

// Applies the clips of `clipper` and of those around it, as far out as the context's own.
static skr_status apply_clips(skr_html *html, const skr_box *context, const skr_box *clipper) {
  for (; clipper && clipper->depth >= context->depth; clipper = clipper->clipper) {
    SKR_TRY(skr_svg_charge(html->svg, 2));
    SKR_TRY(skr_clip_overflow(html, clipper));
  }
  return SKR_OK;
}

// Neighbours mostly have the same clips, and then share them.
skr_status skr_paint_stacked(skr_html *html, const skr_box *context, size_t *next, size_t end,
                             bool behind) {
  while (*next < end && !(behind && html->stacked.items[*next].z_index >= 0)) {
    const stacked first = html->stacked.items[*next];
    SKR_TRY(skr_canvas_save(html->svg->canvas));
    SKR_TRY(apply_clips(html, context, first.box->clipper));
    do
      SKR_TRY(skr_paint_box(html, html->stacked.items[(*next)++].box));
    while (*next < end && html->stacked.items[*next].box->clipper == first.box->clipper &&
           html->stacked.items[*next].z_index == first.z_index);
    SKR_TRY(skr_canvas_restore(html->svg->canvas));
  }
  return SKR_OK;
}
