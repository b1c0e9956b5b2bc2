// Draws the layers of a CSS background or mask, as CSS Backgrounds 3 specifies. A layer is an image
// or a gradient. It is given a size and a position within an area, which makes one tile, and the
// tile is then repeated. Where more than one tile shows, they are drawn as a canvas pattern.
#include "svg/paint/paint.h"

#include "svg/image/image.h"
#include "svg/paint/box_outline.h"

#include <string.h>

// A repeated layer needs a rendering pass and an image of its own, so it costs this much.
enum { INSTANCES_PER_PATTERN = 32 };

// The tiles of a layer along one axis.
typedef struct tiling {
  double start, size; // of the first tile, from the start of the area
  double period;      // from one tile to the next
  double from, to;    // the range that is painted
} tiling;

// Applies background-size. `natural` is the image's own size, or zeros for a gradient. With cover,
// contain or an auto side, the image keeps its aspect ratio.
static skr_point find_size(const skr_image_layer *layer, skr_point natural, skr_point area) {
  const bool has_natural_size = natural.x > 0;
  const bool auto_width = layer->size[0].kind == SKR_LENGTH_AUTO;
  const bool auto_height = layer->size[1].kind == SKR_LENGTH_AUTO;
  const skr_point given = {auto_width ? area.x : skr_length_resolve(layer->size[0], area.x),
                           auto_height ? area.y : skr_length_resolve(layer->size[1], area.y)};
  if (!has_natural_size || (!auto_width && !auto_height))
    return given;
  const double x = given.x / natural.x, y = given.y / natural.y;
  const double scale = layer->fit == SKR_CSS_FIT_COVER     ? skr_max(x, y)
                       : layer->fit == SKR_CSS_FIT_CONTAIN ? skr_min(x, y)
                       : !auto_width                       ? x
                       : !auto_height                      ? y
                                                           : 1;
  return (skr_point){natural.x * scale, natural.y * scale};
}

// Applies background-position and background-repeat along one axis. The area reaches from 0 to
// `area_size`, and the layer may show between `from` and `to`.
static tiling tile_along(const skr_image_layer *layer, skr_axis axis, double size, double area_size,
                         double from, double to) {
  const skr_css_repeat repeat = layer->repeat[axis];
  if (repeat == SKR_REPEAT_ROUNDED)
    size = area_size / skr_max(round(area_size / size), 1);
  tiling t = {.start = skr_length_resolve(layer->position[axis], area_size - size),
              .size = size,
              .period = size,
              .from = from,
              .to = to};
  const double whole_tiles = floor(area_size / size);
  if (repeat == SKR_REPEAT_SPACED && whole_tiles > 1) {
    t.start = 0;
    t.period = (area_size - size) / (whole_tiles - 1);
  } else if (repeat == SKR_REPEAT_SPACED || repeat == SKR_REPEAT_NEVER) {
    t.from = skr_max(from, t.start);
    t.to = skr_min(to, t.start + size);
  }
  return t;
}

// Draws one tile, with its corner at the origin. `image` is NULL for a gradient. A raster image is
// stretched, while an SVG image keeps its aspect ratio.
static skr_status draw_tile(skr_svg *svg, const skr_item *item, const skr_image_layer *layer,
                            const skr_loaded_image *image, skr_point size) {
  const skr_rect box = {0, 0, size.x, size.y};
  if (image)
    return skr_svg_draw_image(svg, item->style, image, box, image->raster ? "none" : NULL);
  skr_paint paint = SKR_PAINT_INIT;
  SKR_TRY(skr_svg_css_gradient(svg, layer->gradient, size, &paint.shader));
  return paint.shader ? skr_canvas_fill_rect(svg->canvas, box, &paint) : SKR_OK;
}

// Covers `visible` with tiles. The first has its corner at the origin.
static skr_status repeat_tile(skr_svg *svg, const skr_item *item, const skr_image_layer *layer,
                              const skr_loaded_image *image, const tiling tilings[2],
                              skr_rect visible) {
  const skr_point size = {tilings[0].size, tilings[1].size};
  const skr_rect first = {0, 0, size.x, size.y};
  if (skr_rect_contains(first, visible)) {
    if (!skr_same_rect(first, visible))
      SKR_TRY(skr_canvas_clip_rect(svg->canvas, visible));
    return draw_tile(svg, item, layer, image, size);
  }
  skr_fragment fragment = 0;
  skr_paint paint = SKR_PAINT_INIT;
  SKR_TRY(skr_svg_charge(svg, INSTANCES_PER_PATTERN));
  SKR_TRY(skr_canvas_begin_fragment(svg->canvas));
  SKR_TRY(draw_tile(svg, item, layer, image, size));
  SKR_TRY(skr_canvas_end_fragment(svg->canvas, &fragment));
  SKR_TRY(skr_canvas_pattern(svg->canvas, fragment,
                             (skr_rect){0, 0, tilings[0].period, tilings[1].period}, &SKR_IDENTITY,
                             &paint.shader));
  return skr_canvas_fill_rect(svg->canvas, visible, &paint);
}

skr_status skr_svg_draw_layer(skr_svg *svg, const skr_item *item, const skr_image_layer *layer,
                              skr_rect area, skr_rect clip) {
  const skr_point area_size = skr_box_size(area);
  const skr_loaded_image *image = NULL;
  if (skr_rect_empty(area) || (!layer->link && !layer->gradient))
    return SKR_OK;
  if (layer->link)
    SKR_TRY(skr_svg_load_css_image(svg, item->node, layer->link, area_size, &image));

  // An SVG image with an aspect ratio and no size of its own is made as large as fits.
  skr_image_layer sized = *layer;
  if (image && image->scalable && layer->fit == SKR_CSS_FIT_SIZE &&
      layer->size[0].kind == SKR_LENGTH_AUTO && layer->size[1].kind == SKR_LENGTH_AUTO)
    sized.fit = SKR_CSS_FIT_CONTAIN;
  const skr_point size = find_size(
      &sized, image ? (skr_point){image->width, image->height} : (skr_point){0, 0}, area_size);
  const tiling tilings[2] = {
      tile_along(layer, SKR_AXIS_X, size.x, area_size.x, clip.x0 - area.x0, clip.x1 - area.x0),
      tile_along(layer, SKR_AXIS_Y, size.y, area_size.y, clip.y0 - area.y0, clip.y1 - area.y0)};
  // What is painted, measured from the corner of the first tile.
  const skr_rect visible = {tilings[0].from - tilings[0].start, tilings[1].from - tilings[1].start,
                            tilings[0].to - tilings[0].start, tilings[1].to - tilings[1].start};
  if (!(size.x > 0 && size.y > 0) || skr_rect_empty(visible) ||
      !isfinite(visible.x1 - visible.x0 + visible.y1 - visible.y0 + tilings[0].period +
                tilings[1].period))
    return SKR_OK;
  SKR_TRY(skr_canvas_save(svg->canvas));
  skr_canvas_translate(svg->canvas, area.x0 + tilings[0].start, area.y0 + tilings[1].start);
  SKR_TRY(repeat_tile(svg, item, layer, image, tilings, visible));
  return skr_canvas_restore(svg->canvas);
}

// A list that is shorter than the list of images starts again from its beginning.
static const skr_image_layer *cycle_to(const skr_image_layer *list, size_t index) {
  static const skr_image_layer initial = SKR_IMAGE_LAYER_INIT;
  const skr_image_layer *value = list;
  for (; value && index > 0; index--)
    value = value->next ? value->next : list;
  return value ? value : &initial;
}

size_t skr_count_layers(const skr_image_layers *layers) {
  size_t count = 0;
  for (const skr_image_layer *layer = layers->images; layer; layer = layer->next)
    count++;
  return count;
}

skr_image_layer skr_layer_at(const skr_image_layers *layers, size_t index) {
  skr_image_layer layer = *cycle_to(layers->images, index);
  const skr_image_layer *sized = cycle_to(layers->sizes, index);
  for (skr_axis axis = SKR_AXIS_X; axis <= SKR_AXIS_Y; axis++)
    layer.position[axis] = cycle_to(layers->positions[axis], index)->position[axis];
  layer.origin = cycle_to(layers->origins, index)->origin;
  layer.clip = cycle_to(layers->clips, index)->clip;
  layer.composite = cycle_to(layers->composites, index)->composite;
  layer.mode = cycle_to(layers->modes, index)->mode;
  memcpy(layer.repeat, cycle_to(layers->repeats, index)->repeat, sizeof layer.repeat);
  memcpy(layer.size, sized->size, sizeof layer.size);
  layer.fit = sized->fit;
  return layer;
}

// By default a background is positioned in the padding box, and shows in all of the border box.
skr_status skr_svg_draw_background_layers(skr_svg *svg, const skr_item *item,
                                          const skr_css_box *box) {
  const skr_image_layers *layers = &item->style->box->background_layers;
  for (size_t index = skr_count_layers(layers); index-- > 0;) {
    const skr_image_layer layer = skr_layer_at(layers, index);
    const double *origin =
        skr_layer_inset(box, layer.origin ? layer.origin : SKR_LAYER_PADDING_BOX);
    const double *clip = skr_layer_inset(box, layer.clip);
    skr_effects effects = SKR_EFFECTS_INIT;
    effects.blend = layer.composite;
    SKR_TRY(skr_svg_charge(svg, 1));
    SKR_TRY(skr_canvas_begin_group(svg->canvas));
    if (clip)
      SKR_TRY(skr_svg_clip_to_box(svg, item->style->box, box->rect, clip));
    SKR_TRY(skr_svg_draw_layer(svg, item, &layer,
                               origin ? skr_inset_rect(box->rect, origin) : box->rect, box->rect));
    SKR_TRY(skr_canvas_end_group(svg->canvas, &effects));
  }
  return SKR_OK;
}

// For the root, whose background covers the whole page.
skr_status skr_svg_draw_background_images(skr_svg *svg, const skr_item *item, skr_rect box) {
  skr_css_box page = skr_svg_root_box(svg, item->style);
  page.rect = box;
  return skr_svg_draw_background_layers(svg, item, &page);
}
