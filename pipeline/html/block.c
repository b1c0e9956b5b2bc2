// Lays out blocks in normal flow: one below the other, with their vertical margins collapsed, and
// beside the floats of their block formatting context.
//
// A block's top margin collapses with those of its first descendants, so its place is unknown until
// something solid comes: a line, a border, or a box with a context of its own. Until then it waits
// in a queue, along with the floats that it holds. All that waits is then settled at one height.
#include "html/layout.h"

// The state of one block formatting context. Heights are from the corner of its root.
typedef struct flow {
  skr_html *html;
  skr_floats floats;
  double y;                  // the bottom of the last solid thing
  double positive, negative; // the largest margins of each sign since then
  double clearance;          // the next solid thing is no higher than this
  skr_box *first_waiting, *last_waiting;
  bool has_waiting_float;
} flow;

bool skr_joins_flow(const skr_box *box) {
  return box->kind == SKR_BLOCK_BOX && box->node && !box->widget && !box->style->clips_overflow &&
         box->style->display != SKR_DISPLAY_FLOW_ROOT && !box->own->align_content &&
         !skr_box_is_absolute(box) && !skr_box_floats(box) && !skr_box_is_tabular(box);
}

// ---- Margins, and the boxes that wait

static void add_margin(flow *f, double margin) {
  f->positive = skr_max(margin, f->positive);
  f->negative = skr_min(margin, f->negative);
}

// Margins collapse to the largest positive one plus the most negative one.
static double next_top(const flow *f) {
  return f->y + f->positive + f->negative;
}

static void set_top(skr_box *box, double top) {
  box->corner.y = top;
  box->y = top - box->parent->corner.y;
}

static void enqueue(flow *f, skr_box *box) {
  box->next_waiting = NULL;
  *(f->first_waiting ? &f->last_waiting->next_waiting : &f->first_waiting) = box;
  f->last_waiting = box;
  f->has_waiting_float |= skr_box_floats(box);
}

static skr_status place_waiting(flow *f, double top) {
  for (skr_box *box = f->first_waiting; box; box = box->next_waiting) {
    set_top(box, top);
    if (skr_box_floats(box))
      SKR_TRY(skr_place_float(f->html, &f->floats, box, box->y));
  }
  f->first_waiting = NULL;
  f->has_waiting_float = false;
  return SKR_OK;
}

// For something solid: ends the margins, and places all that waits.
static skr_status settle(flow *f) {
  f->y = skr_max(f->clearance, next_top(f));
  f->positive = f->negative = 0;
  f->clearance = -INFINITY;
  return place_waiting(f, f->y);
}

// Clearance separates a box from its parent's margin, so the parent is settled first.
static skr_status clear_floats(flow *f, const skr_box *box) {
  if (!box->own->clear)
    return SKR_OK;
  if (f->has_waiting_float)
    SKR_TRY(settle(f));
  const double clearance = skr_clearance(&f->floats, box->parent, box->own->clear);
  if (f->first_waiting && clearance > next_top(f) + skr_max(box->margin[SKR_TOP], 0))
    SKR_TRY(settle(f));
  f->clearance = skr_max(clearance, f->clearance);
  return SKR_OK;
}

// ---- Widths

// Blocks that a center element, or align="center", holds are centred too.
static bool centres_blocks(const skr_box *box) {
  return box->node &&
         (box->node->tag == SKR_TAG_HTML_CENTER ||
          skr_parse_keyword(skr_node_get(box->node, SKR_ATTR_ALIGN), "center", 1) == 0);
}

// Gives a block its width and its x, with its border box between `left` and `right`. One that is
// narrower is placed by its auto margins, or else at the start of the line.
static void fit_between(skr_box *child, skr_layout_size inside, double left, double right) {
  const bool shrinks = skr_box_is_tabular(child) || child->widget ||
                       child->kind == SKR_TURNED_BOX || skr_has_specified_width(child, inside);
  child->width = shrinks ? skr_width_within(child, inside, right - left)
                         : skr_clamped_size(child, SKR_AXIS_X, inside, right - left);
  const double free_space = right - left - child->width;
  const bool auto_left = skr_has_auto_margin(child, SKR_LEFT);
  const bool auto_right = skr_has_auto_margin(child, SKR_RIGHT);
  double fraction = child->parent->style->text->right_to_left;
  if (free_space > 0 && (auto_left || auto_right || centres_blocks(child->parent)))
    fraction = auto_left == auto_right ? 0.5 : auto_left;
  child->x = left + free_space * fraction;
  child->corner.x = child->parent->corner.x + child->x;
}

// The same within the child's margins and within `room`. Returns whether it fits there.
static bool fit_in_room(skr_box *child, skr_layout_size inside, skr_room room) {
  const double start = child->parent->edge[SKR_LEFT], end = start + inside.width;
  const double left =
      skr_max(start + child->margin[SKR_LEFT], room.left > start ? room.left : -INFINITY);
  const double right =
      skr_min(end - child->margin[SKR_RIGHT], room.right < end ? room.right : INFINITY);
  fit_between(child, inside, left, right);
  return child->width <= right - left + SKR_FIT_TOLERANCE;
}

// ---- The kinds of child

static skr_status lay_out_children(flow *f, skr_box *box, skr_layout_size inside);

// A box with a formatting context of its own stands beside the floats, or below them if it does not
// fit there.
static skr_status add_independent(flow *f, skr_box *child, skr_layout_size inside) {
  const skr_box *parent = child->parent;
  SKR_TRY(settle(f));
  for (child->y = f->y - parent->corner.y;;) {
    const skr_room room = skr_room_beside_floats(&f->floats, parent, child->y, 0);
    if (fit_in_room(child, inside, room) || !(room.next_y < INFINITY))
      break;
    child->y = room.next_y;
  }
  SKR_TRY(skr_lay_out_box(f->html, child, inside));
  f->y = parent->corner.y + child->y + child->height;
  return SKR_OK;
}

static skr_status add_lines(flow *f, skr_box *child, skr_layout_size inside) {
  const bool is_empty = child->lines->buffer.clusters.count == 0 && !child->first_child;
  fit_in_room(child, inside, (skr_room){.left = -INFINITY, .right = INFINITY});
  if (!is_empty)
    SKR_TRY(settle(f));
  set_top(child, f->y);
  child->y = is_empty ? 0 : child->y; // its parent may have no place yet
  SKR_TRY(skr_lay_out_lines(f->html, child, &f->floats, inside, &child->content_height));
  child->height = child->aligned_height = child->content_height;
  f->y += child->height;
  return SKR_OK;
}

// Ends a block with nothing solid in it and no height, which the margins collapse through. It lies
// where its parent does, or if that is settled, after the margins so far.
static skr_status end_empty_block(flow *f, skr_box *box) {
  if (f->clearance > next_top(f))
    SKR_TRY(settle(f));
  else if (f->first_waiting == box)
    SKR_TRY(place_waiting(f, next_top(f)));
  box->height = 0;
  return skr_finish_box(f->html, box);
}

static skr_status add_block(flow *f, skr_box *box, skr_layout_size containing) {
  SKR_TRY(skr_svg_charge(f->html->svg, 1));
  fit_in_room(box, containing, (skr_room){.left = -INFINITY, .right = INFINITY});
  const double preferred = skr_preferred_height(box, containing);
  const skr_layout_size inside = {skr_inner_size(box, SKR_AXIS_X),
                                  preferred - skr_both_sides(box->edge, SKR_AXIS_Y)};
  enqueue(f, box);
  box->corner.y = NAN; // until it is placed
  if (box->edge[SKR_TOP] > 0) {
    SKR_TRY(settle(f));
    f->y += box->edge[SKR_TOP];
  }
  SKR_TRY(lay_out_children(f, box, inside));
  if (isnan(box->corner.y)) {
    box->content_height = box->edge[SKR_BOTTOM];
    if (!(skr_used_height(box, containing, preferred) > 0) && !box->marker)
      return end_empty_block(f, box);
    SKR_TRY(settle(f));
  }
  // The last child's margin stays inside if an edge or a height parts it from the box's own.
  if (box->edge[SKR_BOTTOM] > 0 || !isnan(preferred))
    SKR_TRY(settle(f));
  box->content_height = f->y - box->corner.y + box->edge[SKR_BOTTOM];
  box->height = skr_used_height(box, containing, preferred);
  if (box->height != box->content_height)
    f->positive = f->negative = 0;
  SKR_TRY(skr_finish_box(f->html, box));
  if (box->marker && isnan(box->first_baseline) && isnan(preferred)) // the marker makes a line
    box->height = box->aligned_height = skr_max(box->height, box->marker->height);
  f->y = box->corner.y + box->height;
  return SKR_OK;
}

// A float, or the static position of an absolute box, comes after the margins so far.
static skr_status add_out_of_flow(flow *f, skr_box *child, skr_layout_size inside) {
  const bool parent_waits = f->first_waiting != NULL;
  if (skr_box_floats(child))
    SKR_TRY(skr_lay_out_shrink_to_fit(f->html, child, inside));
  child->x = child->parent->edge[SKR_LEFT];
  enqueue(f, child);
  return parent_waits ? SKR_OK : place_waiting(f, next_top(f));
}

static skr_status lay_out_children(flow *f, skr_box *box, skr_layout_size inside) {
  for (skr_box *child = box->first_child; child; child = child->next) {
    if (skr_box_is_absolute(child) || skr_box_floats(child)) {
      SKR_TRY(add_out_of_flow(f, child, inside));
      continue;
    }
    skr_resolve_edges(child, inside);
    SKR_TRY(clear_floats(f, child));
    add_margin(f, child->margin[SKR_TOP]);
    SKR_TRY((child->lines            ? add_lines
             : skr_joins_flow(child) ? add_block
                                     : add_independent)(f, child, inside));
    add_margin(f, child->margin[SKR_BOTTOM]);
  }
  return SKR_OK;
}

// The root of a formatting context holds its last margin, and its floats.
skr_status skr_lay_out_flow(skr_html *html, skr_box *box, skr_layout_size inside, double *height) {
  flow f = {.html = html, .y = box->edge[SKR_TOP], .clearance = -INFINITY};
  box->corner = (skr_point){0, 0};
  const skr_status status = lay_out_children(&f, box, inside);
  const double floats_end = skr_clearance(&f.floats, box, SKR_FLOAT_BOTH);
  *height = skr_max(skr_max(floats_end, next_top(&f)) - box->edge[SKR_TOP], 0);
  skr_free(f.floats.bands.items);
  return status;
}
