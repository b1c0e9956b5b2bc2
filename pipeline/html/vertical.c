// Vertical writing. Layout sees the boxes in vertical text turned, so that their lines run across.
//
// Where the lines of a box run across those of its parent, it is an SKR_TURNED_BOX: its margins,
// borders and padding belong to the parent's mode, and an anonymous child has its content in its
// own. To its parent it is like an image, whose size comes from laying that child out once at an
// estimated length of line. The child is laid out for good when the box has its final size.
#include "html/layout.h"

#include <string.h>

const skr_box_style *skr_turn_style(skr_html *html, const skr_box_style *style,
                                    skr_writing_mode mode) {
  if (mode == SKR_WRITING_HORIZONTAL)
    return style;
  skr_box_style *turned = skr_html_alloc(html, 1, sizeof *turned);
  if (!turned)
    return NULL;
  *turned = *style;
  for (skr_side side = SKR_TOP; side <= SKR_LEFT; side++) {
    const skr_side physical = skr_physical_side(mode, side);
    turned->margin[side] = style->margin[physical];
    turned->padding[side] = style->padding[physical];
    turned->inset[side] = style->inset[physical];
    turned->border_width[side] = style->border_width[physical];
    turned->border_pattern[side] = style->border_pattern[physical];
    turned->border_color[side] = style->border_color[physical];
  }
  for (skr_axis axis = SKR_AXIS_X; axis <= SKR_AXIS_Y; axis++) {
    turned->min_size[axis] = style->min_size[!axis];
    turned->max_size[axis] = style->max_size[!axis];
  }
  if (style->aspect_ratio.width_over_height > 0)
    turned->aspect_ratio.width_over_height = 1 / style->aspect_ratio.width_over_height;
  return turned;
}

// From a box of this size, as layout sees it in a mode, to the page. Both have their corner at the
// origin.
static skr_affine to_page(skr_writing_mode mode, double width, double height) {
  if (mode == SKR_WRITING_HORIZONTAL)
    return SKR_IDENTITY;
  if (mode == SKR_WRITING_VERTICAL_LR)
    return (skr_affine){.b = 1, .c = 1};
  if (mode == SKR_WRITING_SIDEWAYS_LR)
    return (skr_affine){.b = -1, .c = 1, .f = width};
  return (skr_affine){.b = 1, .c = -1, .e = height};
}

// ---- Turned boxes

// The height of a box's content box, as far as the specified heights tell it before layout; or NaN.
static double expected_height(skr_box *box) {
  const bool in_percent = box->node && box->specified[SKR_AXIS_Y].kind != SKR_LENGTH_ABSOLUTE &&
                          box->specified[SKR_AXIS_Y].kind != SKR_LENGTH_AUTO;
  if (box->lines)
    return expected_height(box->parent);
  const skr_layout_size containing = {NAN, in_percent ? expected_height(box->parent) : NAN};
  skr_resolve_edges(box, containing);
  return skr_specified_size(box, SKR_AXIS_Y, containing) - skr_both_sides(box->edge, SKR_AXIS_Y);
}

// With no height of its own, the box's lines are as long as its text, but no longer than its parent
// is high, or else the foreignObject.
skr_status skr_prepare_turned(skr_html *html, skr_box *box) {
  skr_box *content = box->first_child, *root = box;
  content->width = expected_height(box);
  if (isnan(content->width)) {
    double available = expected_height(box->parent);
    while (isnan(available) && root->parent)
      root = root->parent;
    const double edges = skr_both_sides(box->edge, SKR_AXIS_Y);
    available = (isnan(available) ? root->specified[content->mode ? SKR_AXIS_Y : SKR_AXIS_X].pixels
                                  : available) -
                edges - skr_both_sides(box->margin, SKR_AXIS_Y);
    const skr_layout_size indefinite = {NAN, NAN};
    const double fitted = skr_width_within(content, indefinite, available);
    content->width = skr_clamped_size(box, SKR_AXIS_Y, indefinite, fitted + edges) - edges;
  }
  html->estimating = true;
  SKR_TRY(skr_lay_out_box(html, content, (skr_layout_size){content->width, NAN}));
  html->estimating = false;
  box->natural = (skr_layout_size){content->height, content->width};
  return SKR_OK;
}

skr_status skr_lay_out_turned(skr_html *html, skr_box *box, skr_layout_size inside,
                              double *height) {
  (void)html, (void)inside;
  *height = box->natural.height;
  return SKR_OK;
}

skr_status skr_finish_turned(skr_html *html, skr_box *box, skr_rect *rect) {
  skr_box *content = box->first_child;
  const double width = skr_inner_size(box, SKR_AXIS_X), height = skr_inner_size(box, SKR_AXIS_Y);
  skr_affine from_page = SKR_IDENTITY;
  skr_invert(to_page(content->mode, height, width), &from_page);
  const skr_affine to_content_box = skr_translation(-box->edge[SKR_LEFT], -box->edge[SKR_TOP]);
  *rect = skr_map_rect(
      skr_concat(from_page, skr_concat(to_page(box->mode, width, height), to_content_box)), *rect);
  content->width = height;
  return skr_lay_out_at_height(html, content, width);
}

// ---- Back to the page

static void turn_sides(double sides[4], skr_writing_mode mode) {
  double turned[4];
  for (skr_side side = SKR_TOP; side <= SKR_LEFT; side++)
    turned[skr_physical_side(mode, side)] = sides[side];
  memcpy(sides, turned, sizeof turned);
}

static void turn_child_back(const skr_box *box, skr_box *child) {
  const skr_rect rect =
      box->kind == SKR_TURNED_BOX && child != box->marker
          ? skr_inset_rect((skr_rect){0, 0, box->width, box->height}, box->edge)
          : (skr_rect){child->x, child->y, child->x + child->width, child->y + child->height};
  const skr_rect placed =
      box->mode ? skr_map_rect(to_page(box->mode, box->width, box->height), rect) : rect;
  child->corner = (skr_point){box->corner.x + placed.x0, box->corner.y + placed.y0};
  skr_turn_back(child);
}

void skr_turn_back(skr_box *box) {
  for (skr_box *child = box->first_child; child; child = child->next)
    turn_child_back(box, child);
  if (box->marker)
    turn_child_back(box, box->marker);
  if (box->mode == SKR_WRITING_HORIZONTAL)
    return;
  const double width = box->width;
  box->width = box->height;
  box->height = width;
  turn_sides(box->margin, box->mode);
  turn_sides(box->border, box->mode);
  turn_sides(box->edge, box->mode);
}

// The corner is snapped, as the baselines are within it. Glyphs are never mirrored, so vertical-lr
// is turned like vertical-rl, but about its left edge; see lines.c.
skr_affine skr_lines_transform(const skr_box *box) {
  const bool flipped = box->mode == SKR_WRITING_VERTICAL_LR;
  skr_affine transform =
      to_page(flipped ? SKR_WRITING_VERTICAL_RL : box->mode, box->height, flipped ? 0 : box->width);
  transform.e = skr_snap(transform.e + box->corner.x);
  transform.f += box->corner.y;
  return transform;
}
