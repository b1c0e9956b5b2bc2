// The foreignObject element: builds its boxes, lays them out in its viewport, and records them.
#include "html/build.h"
#include "html/layout.h"
#include "html/paint.h"

#include "svg/foreign_object.h"
#include "svg/walk.h"

#include <string.h>

void *skr_html_alloc(skr_html *html, size_t count, size_t size) {
  void *block = skr_arena_alloc(html->svg->env, &html->arena, count * size);
  return block ? memset(block, 0, count * size) : NULL;
}

skr_status skr_svg_check_foreign_object(skr_svg *svg, const skr_node *node, bool *supported) {
  uint64_t seen = 0;
  const skr_node *inner = node;
  for (; inner && !skr_html_is_undrawable(inner); inner = skr_node_following(inner, node))
    seen++;
  *supported = !inner;
  return skr_svg_charge(svg, seen);
}

static skr_status lay_out_and_paint(skr_html *html, skr_rect viewport) {
  const skr_layout_size size = {viewport.x1 - viewport.x0, viewport.y1 - viewport.y0};
  skr_box *root;
  SKR_TRY(skr_build_boxes(html, size, &root));
  SKR_TRY(skr_lay_out_shrink_to_fit(html, root, size));
  SKR_TRY(skr_position_boxes(html, root, (skr_rect){0, 0, size.width, size.height}));
  root->corner = (skr_point){viewport.x0, viewport.y0};
  skr_turn_back(root);
  skr_find_clippers(root);
  return skr_paint_box(html, root);
}

static void free_html(skr_html *html) {
  for (skr_lines *lines = html->last_lines; lines; lines = lines->previous) {
    skr_text_buffer_free(&lines->buffer);
    skr_free(lines->inlines.items);
  }
  skr_free(html->counters.items);
  skr_free(html->stacked.items);
  skr_free(html->glyphs.items);
  skr_free(html->intercepts.items);
  skr_arena_free(&html->arena);
}

skr_status skr_svg_draw_foreign_object(skr_svg *svg, const skr_item *item, skr_extent *extent) {
  const double x = skr_svg_length(svg, item, SKR_ATTR_X, SKR_AXIS_X, 0);
  const double y = skr_svg_length(svg, item, SKR_ATTR_Y, SKR_AXIS_Y, 0);
  const skr_rect viewport = {
      x, y, x + skr_svg_nonnegative_length(svg, item, SKR_ATTR_WIDTH, SKR_AXIS_X, 0),
      y + skr_svg_nonnegative_length(svg, item, SKR_ATTR_HEIGHT, SKR_AXIS_Y, 0)};
  const bool clips = item->style->clips_overflow;
  if ((clips && skr_rect_empty(viewport)) || item->scope.purpose == SKR_TO_CLIP)
    return SKR_OK;
  skr_html html = {.svg = svg, .item = item, .painted = SKR_NO_RECT};
  const skr_status status = lay_out_and_paint(&html, viewport);
  free_html(&html);
  skr_extent_add(extent, (skr_extent){.geometry = viewport,
                                      .painted = clips && !item->style->box->shadows &&
                                                         !skr_has_outline(item->style)
                                                     ? skr_clip_box(html.painted, viewport)
                                                     : html.painted});
  return status;
}
