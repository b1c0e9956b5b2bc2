// Places floats, and tells what room they leave.
//
// The floats of a block formatting context are kept as horizontal bands, from the top down. In each
// band the left floats reach to one x, and the right floats to another. A float goes no higher than
// the one before it, so new floats change only the last few bands.
#include "html/layout.h"

#include <string.h>

// It reaches from its top to that of the next. The last band is empty, and has no end.
typedef struct skr_float_band {
  double top, left, right;
} band;

enum { BANDS_PER_INSTANCE = 16 };

static skr_float_side resolve_side(const skr_box *container, skr_float_side side) {
  if (side < SKR_FLOAT_INLINE_START)
    return side;
  return (side == SKR_FLOAT_INLINE_START) != container->style->text->right_to_left
             ? SKR_FLOAT_LEFT
             : SKR_FLOAT_RIGHT;
}

double skr_clearance(const skr_floats *floats, const skr_box *box, skr_float_side clear) {
  const skr_float_side sides = floats->bands.count ? resolve_side(box, clear) : SKR_FLOAT_NONE;
  return skr_max(sides & SKR_FLOAT_LEFT ? floats->bottom[0] : -INFINITY,
                 sides & SKR_FLOAT_RIGHT ? floats->bottom[1] : -INFINITY);
}

// The index of the band that holds `y`. The first band has no top.
static size_t band_at(const skr_floats *floats, double y) {
  size_t low = 0, high = floats->bands.count;
  while (high - low > 1) {
    const size_t middle = (low + high) / 2;
    *(floats->bands.items[middle].top <= y ? &low : &high) = middle;
  }
  return low;
}

skr_room skr_room_beside_floats(const skr_floats *floats, const skr_box *box, double y,
                                double height) {
  // Heights are sums of fractions, so a band that ends within rounding of `y` has ended.
  const double slack = 1e-6, top = box->corner.y + y + slack, bottom = top + height - 2 * slack;
  const skr_room whole = {box->edge[SKR_LEFT], box->width - box->edge[SKR_RIGHT], INFINITY};
  const band *bands = floats->bands.items;
  skr_room room = whole;
  if (floats->bands.count == 0)
    return room;
  const size_t first = band_at(floats, top);
  for (size_t i = first; i < floats->bands.count && (i == first || bands[i].top < bottom); i++) {
    room.left = skr_max(bands[i].left - box->corner.x, room.left);
    room.right = skr_min(bands[i].right - box->corner.x, room.right);
  }
  const bool narrowed = room.left > whole.left || room.right < whole.right;
  if (narrowed && first + 1 < floats->bands.count && bands[first + 1].top - box->corner.y > y)
    room.next_y = bands[first + 1].top - box->corner.y;
  return room;
}

// Makes a band begin at `y`, and returns its index. The array must have room for one more.
static size_t split_at(skr_floats *floats, double y) {
  const size_t index = band_at(floats, y);
  band *split = &floats->bands.items[index];
  if (split->top == y)
    return index;
  memmove(split + 1, split, (floats->bands.count++ - index) * sizeof *split);
  split[1].top = y;
  return index + 1;
}

static skr_status add_to_bands(skr_html *html, skr_floats *floats, skr_rect taken, bool on_right) {
  SKR_TRY(skr_array_reserve(html->svg->env, &floats->bands, 3));
  band *bands = floats->bands.items;
  if (floats->bands.count == 0) {
    bands[floats->bands.count++] = (band){-INFINITY, -INFINITY, INFINITY};
    floats->bottom[0] = floats->bottom[1] = -INFINITY;
  }
  floats->last_top = taken.y0;
  floats->bottom[on_right] = skr_max(taken.y1, floats->bottom[on_right]);
  if (!(taken.y1 > taken.y0) || !isfinite(taken.y1 - taken.y0))
    return SKR_OK;
  const size_t first = split_at(floats, taken.y0), end = split_at(floats, taken.y1);
  for (band *next = bands + first; next < bands + end; next++) {
    if (on_right)
      next->right = skr_min(taken.x0, next->right);
    else
      next->left = skr_max(taken.x1, next->left);
  }
  // Bands that have become alike are joined, so that a row of floats stays one band.
  size_t kept = SKR_MAX(first, 1);
  SKR_TRY(skr_svg_charge(html->svg, (floats->bands.count - kept) / BANDS_PER_INSTANCE));
  for (size_t i = kept; i < floats->bands.count; i++)
    if (bands[i].left != bands[kept - 1].left || bands[i].right != bands[kept - 1].right)
      bands[kept++] = bands[i];
  floats->bands.count = kept;
  return SKR_OK;
}

// Below the last float's top the room only widens, so it is enough to look at this one's top edge.
skr_status skr_place_float(skr_html *html, skr_floats *floats, skr_box *box, double y) {
  const skr_box *parent = box->parent;
  const bool on_right = resolve_side(parent, box->own->float_side) == SKR_FLOAT_RIGHT;
  const double width = skr_outer_size(box, SKR_AXIS_X);
  if (floats->bands.count)
    y = skr_max(skr_max(skr_clearance(floats, parent, box->own->clear), floats->last_top) -
                    parent->corner.y,
                y);
  skr_room room = skr_room_beside_floats(floats, parent, y, 0);
  while (width > room.right - room.left + SKR_FIT_TOLERANCE && room.next_y < INFINITY)
    room = skr_room_beside_floats(floats, parent, y = room.next_y, 0);
  const double x = on_right ? room.right - width : room.left;
  box->x = x + box->margin[SKR_LEFT];
  box->y = y + box->margin[SKR_TOP];
  const skr_point at = {parent->corner.x + x, parent->corner.y + y};
  const skr_rect taken = {at.x, at.y, at.x + width, at.y + skr_outer_size(box, SKR_AXIS_Y)};
  return add_to_bands(html, floats, taken, on_right);
}
