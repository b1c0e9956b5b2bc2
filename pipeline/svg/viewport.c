// Lengths, view boxes and the viewports that percentages refer to.
#include "svg/walk.h"

#include "svg/foreign.h"

#include <string.h>

double skr_svg_length(skr_svg *svg, const skr_item *item, skr_attr name, skr_axis axis,
                      double fallback) {
  skr_length length;
  if (!skr_element_length(&svg->dom, item->node, item->style, name, &length) ||
      length.kind == SKR_LENGTH_AUTO)
    return fallback;
  return skr_scope_resolve(&item->scope, length, axis);
}

double skr_svg_nonnegative_length(skr_svg *svg, const skr_item *item, skr_attr name, skr_axis axis,
                                  double fallback) {
  const double size = skr_svg_length(svg, item, name, axis, NAN);
  if (size < 0)
    skr_tree_warn(svg->tree, item->node, "the negative %s of <%s> is ignored", skr_attr_name(name),
                  skr_node_name(item->node));
  return size >= 0 ? size : fallback;
}

typedef struct aspect_ratio {
  double x, y; // how much of the spare room lies before the view
  bool stretch, slice;
} aspect_ratio;

static bool scan_word(const char **cursor, const char *word) {
  const size_t length = strlen(word);
  if (strncmp(*cursor, word, length) != 0)
    return false;
  *cursor += length;
  return true;
}

static bool scan_alignment(const char **cursor, const char *axis, double *share) {
  static const char *const names[] = {"Min", "Mid", "Max"};
  if (!scan_word(cursor, axis))
    return false;
  for (int i = 0; i < 3; i++) {
    *share = i * 0.5;
    if (scan_word(cursor, names[i]))
      return true;
  }
  return false;
}

static aspect_ratio parse_aspect(const char *text) {
  const aspect_ratio initial = {0.5, 0.5, false, false};
  aspect_ratio aspect = initial;
  // A pattern's is read for each shape that it paints, so it may not be padded without end.
  if (!text || strnlen(text, SKR_SKIMMED_BYTES) == SKR_SKIMMED_BYTES)
    return initial;
  text = skr_skip_blanks(text);
  aspect.stretch = scan_word(&text, "none");
  if (!aspect.stretch &&
      !(scan_alignment(&text, "x", &aspect.x) && scan_alignment(&text, "Y", &aspect.y)))
    return initial;
  text = skr_skip_blanks(text);
  aspect.slice = !scan_word(&text, "meet") && scan_word(&text, "slice");
  return *skr_skip_blanks(text) ? initial : aspect;
}

skr_affine skr_fit_view_box(skr_rect view, skr_rect port, const char *aspect) {
  const aspect_ratio ratio = parse_aspect(aspect);
  const skr_point from = {view.x1 - view.x0, view.y1 - view.y0};
  const skr_point to = {port.x1 - port.x0, port.y1 - port.y0};
  skr_point scale = {to.x / from.x, to.y / from.y};
  if (!ratio.stretch)
    scale.x = scale.y = ratio.slice ? skr_max(scale.x, scale.y) : skr_min(scale.x, scale.y);
  const double x = port.x0 + (to.x - from.x * scale.x) * ratio.x - view.x0 * scale.x;
  const double y = port.y0 + (to.y - from.y * scale.y) * ratio.y - view.y0 * scale.y;
  return (skr_affine){scale.x, 0, 0, scale.y, x, y};
}

bool skr_svg_view_box(skr_svg *svg, const skr_node *node, skr_rect *view) {
  const char *text = skr_svg_get(svg, node, SKR_ATTR_VIEW_BOX);
  double n[4];
  if (!text)
    return false;
  if (skr_parse_numbers(text, n, 4) != 4 || n[2] < 0 || n[3] < 0) {
    skr_tree_warn(svg->tree, node, "the invalid viewBox \"%.80s\" is ignored", text);
    return false;
  }
  *view = (skr_rect){n[0], n[1], n[0] + n[2], n[1] + n[3]};
  return true;
}

// A use element's width and height override those of what it refers to.
static double port_side(skr_svg *svg, const skr_item *item, skr_attr name, skr_axis axis) {
  const skr_host *host = item->scope.host;
  const double whole = axis == SKR_AXIS_X ? item->scope.width : item->scope.height;
  double side = skr_svg_length(svg, item, name, axis, whole);
  if (host && host->target == item->node)
    side = skr_svg_length(skr_svg_go_to_owner(svg, host->item->node), host->item, name, axis, side);
  return skr_max(side, 0);
}

skr_viewport skr_svg_find_viewport(skr_svg *svg, const skr_item *item) {
  const skr_node *node = item->node;
  double x = 0, y = 0, width = svg->width, height = svg->height;
  if (node == item->scope.inline_svg) {
    width = item->scope.width;
    height = item->scope.height;
  } else if (!skr_is_root(item)) {
    x = skr_svg_length(svg, item, SKR_ATTR_X, SKR_AXIS_X, 0);
    y = skr_svg_length(svg, item, SKR_ATTR_Y, SKR_AXIS_Y, 0);
    width = port_side(svg, item, SKR_ATTR_WIDTH, SKR_AXIS_X);
    height = port_side(svg, item, SKR_ATTR_HEIGHT, SKR_AXIS_Y);
  } else if (svg->view) {
    node = svg->view;
  }
  skr_viewport viewport = {{x, y, x + width, y + height}, skr_translation(x, y), width, height};
  skr_rect view;
  if (skr_svg_view_box(svg, node, &view)) {
    const char *aspect = skr_svg_get(svg, node, SKR_ATTR_PRESERVE_ASPECT_RATIO);
    viewport.width = view.x1 - view.x0;
    viewport.height = view.y1 - view.y0;
    viewport.transform =
        skr_rect_empty(view) ? (skr_affine){0} : skr_fit_view_box(view, viewport.port, aspect);
  }
  return viewport;
}

// Sets the scope's size to that of the viewport around `node`. A symbol has none where it stands.
static skr_status find_size_around(skr_svg *svg, const skr_node *node, skr_scope *scope) {
  do
    node = node->parent;
  while (node && node->tag != SKR_TAG_SVG);
  scope->width = svg->width;
  scope->height = svg->height;
  if (!node)
    return SKR_OK;
  skr_container_note *note = skr_svg_note(svg, node, sizeof *note);
  if (!note)
    return skr_memory_failure(svg->env);
  if (!note->sized) {
    skr_item item;
    SKR_TRY(skr_svg_item_in_place(svg, node, &item));
    const skr_viewport viewport = skr_svg_find_viewport(svg, &item);
    note->width = viewport.width;
    note->height = viewport.height;
    note->sized = true;
  }
  scope->width = note->width;
  scope->height = note->height;
  return SKR_OK;
}

skr_status skr_svg_item_in_place(skr_svg *svg, const skr_node *node, skr_item *item) {
  *item = (skr_item){
      .node = node,
      .scope = {.styles = svg->styles.document, .purpose = SKR_TO_DRAW, .referenced = true}};
  SKR_TRY(skr_style_in_place(svg, node, &item->style));
  return find_size_around(svg, node, &item->scope);
}
