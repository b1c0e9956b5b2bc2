// Draws the layers of a CSS background or mask: images and gradients, each sized, placed and
// repeated.
#include "svg/paint/paint.h"

#include <string.h>

// A repeated layer takes a pass and an image of its own.
enum { INSTANCES_PER_PATTERN = 32 };

// The tiles of a layer along one axis.
typedef struct row {
  double start, size, period;
  double from, to; // what they cover
} row;

// `natural` is zeros for an image with no size of its own.
static skr_point find_size(const skr_css_tile *tile, skr_point natural, skr_point area) {
  const bool sized = natural.x > 0;
  const bool open_x = tile->size[0].kind == SKR_LENGTH_AUTO;
  const bool open_y = tile->size[1].kind == SKR_LENGTH_AUTO;
  const skr_point given = {open_x ? area.x : skr_length_resolve(tile->size[0], area.x),
                           open_y ? area.y : skr_length_resolve(tile->size[1], area.y)};
  if (!sized || (!open_x && !open_y))
    return given;
  const double x = given.x / natural.x, y = given.y / natural.y;
  const double scale = tile->fit == SKR_FIT_COVER     ? skr_max(x, y)
                       : tile->fit == SKR_FIT_CONTAIN ? skr_min(x, y)
                       : !open_x                      ? x
                       : !open_y                      ? y
                                                      : 1;
  return (skr_point){natural.x * scale, natural.y * scale};
}

// The layer is fitted to the stretch from 0 to `room`, and shows between `from` and `to`.
static row lay_row(const skr_css_tile *tile, int axis, double size, double room, double from,
                   double to) {
  const skr_css_repeat repeat = tile->repeat[axis];
  if (repeat == SKR_REPEAT_ROUNDED)
    size = room / skr_max(round(room / size), 1);
  row r = {skr_length_resolve(tile->position[axis], room - size), size, size, from, to};
  const double whole = floor(room / size);
  if (repeat == SKR_REPEAT_SPACED && whole > 1) {
    r.start = 0;
    r.period = (room - size) / (whole - 1);
  } else if (repeat == SKR_REPEAT_SPACED || repeat == SKR_REPEAT_NEVER) {
    r.from = skr_max(from, r.start);
    r.to = skr_min(to, r.start + size);
  }
  return r;
}

// Draws one tile, with its corner at the origin.
static skr_status draw_tile(skr_svg *svg, const skr_item *item, const skr_css_tile *tile,
                            const skr_linked *linked, skr_point size) {
  const skr_rect box = {0, 0, size.x, size.y};
  if (linked)
    return skr_svg_draw_linked(svg, item->style, linked, box, linked->image ? "none" : NULL);
  skr_paint paint = SKR_PAINT_INIT;
  SKR_TRY(skr_svg_css_gradient(svg, tile->gradient, size, &paint.shader));
  return paint.shader ? skr_canvas_fill_rect(svg->canvas, box, &paint) : SKR_OK;
}

// `shown` is measured from the corner of a tile.
static skr_status repeat_tile(skr_svg *svg, const skr_item *item, const skr_css_tile *tile,
                              const skr_linked *linked, const row rows[2], skr_rect shown) {
  const skr_point size = {rows[0].size, rows[1].size};
  const skr_rect first = {0, 0, size.x, size.y};
  if (skr_rect_contains(first, shown)) {
    if (!skr_same_rect(first, shown))
      SKR_TRY(skr_canvas_clip_rect(svg->canvas, shown));
    return draw_tile(svg, item, tile, linked, size);
  }
  skr_fragment fragment = 0;
  skr_paint paint = SKR_PAINT_INIT;
  SKR_TRY(skr_svg_charge(svg, INSTANCES_PER_PATTERN));
  SKR_TRY(skr_canvas_begin_fragment(svg->canvas));
  SKR_TRY(draw_tile(svg, item, tile, linked, size));
  SKR_TRY(skr_canvas_end_fragment(svg->canvas, &fragment));
  SKR_TRY(skr_canvas_pattern(svg->canvas, fragment,
                             (skr_rect){0, 0, rows[0].period, rows[1].period}, &SKR_IDENTITY,
                             &paint.shader));
  return skr_canvas_fill_rect(svg->canvas, shown, &paint);
}

skr_status skr_svg_draw_layer(skr_svg *svg, const skr_item *item, const skr_css_tile *tile,
                              skr_rect area, skr_rect clip) {
  const skr_point room = {area.x1 - area.x0, area.y1 - area.y0};
  const skr_linked *linked = NULL;
  if (skr_rect_empty(area) || (!tile->link && !tile->gradient))
    return SKR_OK;
  if (tile->link)
    SKR_TRY(skr_svg_load_css_image(svg, item->node, tile->link, room, &linked));

  // A drawing with a ratio and no size is as large as fits.
  skr_css_tile sized = *tile;
  if (linked && linked->scalable && tile->fit == SKR_FIT_SIZE &&
      tile->size[0].kind == SKR_LENGTH_AUTO && tile->size[1].kind == SKR_LENGTH_AUTO)
    sized.fit = SKR_FIT_CONTAIN;
  const skr_point size = find_size(
      &sized, linked ? (skr_point){linked->width, linked->height} : (skr_point){0, 0}, room);
  const row rows[2] = {lay_row(tile, 0, size.x, room.x, clip.x0 - area.x0, clip.x1 - area.x0),
                       lay_row(tile, 1, size.y, room.y, clip.y0 - area.y0, clip.y1 - area.y0)};
  const skr_rect shown = {rows[0].from - rows[0].start, rows[1].from - rows[1].start,
                          rows[0].to - rows[0].start, rows[1].to - rows[1].start};
  if (!(size.x > 0 && size.y > 0) || skr_rect_empty(shown) ||
      !isfinite(shown.x1 - shown.x0 + shown.y1 - shown.y0 + rows[0].period + rows[1].period))
    return SKR_OK;
  SKR_TRY(skr_canvas_save(svg->canvas));
  skr_canvas_translate(svg->canvas, area.x0 + rows[0].start, area.y0 + rows[1].start);
  SKR_TRY(repeat_tile(svg, item, tile, linked, rows, shown));
  return skr_canvas_restore(svg->canvas);
}

static const skr_css_tile *in_turn(const skr_css_tile *list, size_t place) {
  static const skr_css_tile initial = SKR_CSS_TILE_INIT;
  const skr_css_tile *tile = list;
  for (; tile && place > 0; place--)
    tile = tile->next ? tile->next : list;
  return tile ? tile : &initial;
}

size_t skr_count_layers(const skr_css_tiles *tiles) {
  size_t count = 0;
  for (const skr_css_tile *tile = tiles->images; tile; tile = tile->next)
    count++;
  return count;
}

skr_css_tile skr_layer_at(const skr_css_tiles *tiles, size_t place) {
  skr_css_tile tile = *in_turn(tiles->images, place);
  const skr_css_tile *sized = in_turn(tiles->sizes, place);
  memcpy(tile.position, in_turn(tiles->positions, place)->position, sizeof tile.position);
  memcpy(tile.repeat, in_turn(tiles->repeats, place)->repeat, sizeof tile.repeat);
  memcpy(tile.size, sized->size, sizeof tile.size);
  tile.fit = sized->fit;
  return tile;
}

skr_status skr_svg_draw_background_images(skr_svg *svg, const skr_item *item, skr_rect box) {
  const skr_css_tiles *tiles = &item->style->box->backdrop;
  for (size_t place = skr_count_layers(tiles); place-- > 0;) {
    const skr_css_tile tile = skr_layer_at(tiles, place);
    SKR_TRY(skr_svg_charge(svg, 1));
    SKR_TRY(skr_svg_draw_layer(svg, item, &tile, box, box));
  }
  return SKR_OK;
}
