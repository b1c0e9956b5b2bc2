// The image element: raster pictures, and SVG documents that are recorded as fragments.
#include "codec/decode.h"
#include "svg/foreign.h"
#include "svg/resource/data_uri.h"

#include <string.h>

// The bytes of pixels that a document's images keep from their first decoding. That is one
// photograph of 20 megapixels in full, or two dozen of 12 at a quarter of their width.
enum { KEPT_IMAGE_BYTES = 80 << 20 };

// A smaller image is decoded at once and in full: that takes about a millisecond.
enum { LARGE_IMAGE_BYTES = 256 << 10 };

// All images together may have this many times the pixels that one may have. That bounds the time
// spent on decoding, and by default allows 350 photographs of 12 megapixels.
enum { IMAGES_AT_THE_LIMIT = 16 };

// A photograph's bytes already bound the time that it takes. A few bytes of a flat picture can ask
// for any amount, so the pixels beyond this many for each byte count as work, at this price.
enum { FREE_PIXELS_PER_BYTE = 32, DECODED_PIXEL_WORK = 8 };

// What names the picture of an image, an feImage or HTML's img; or NULL.
static const skr_attribute *source_of(const skr_node *node) {
  if (node->tag == SKR_TAG_HTML_IMG)
    return skr_node_attribute(node, SKR_ATTR_SRC);
  const skr_attribute *href = skr_node_attribute(node, SKR_ATTR_HREF);
  return href ? href : skr_node_attribute(node, SKR_ATTR_XLINK_HREF);
}

// Turns the failure to read an image into a warning.
static skr_status warn_if_broken(skr_svg *svg, const skr_node *node, const char *href,
                                 skr_status status) {
  if (status != SKR_ERROR_INPUT)
    return status;
  skr_tree_warn(svg->tree, node, "the image \"%.*s\" is left out: %s",
                skr_is_data_uri(href, strlen(href)) ? (int)SKR_MIN(strcspn(href, ";,"), 40) : 200,
                href, svg->env->message);
  return SKR_OK;
}

// XML in any encoding begins with one of these, and so does gzip. No raster format does.
static bool is_document(skr_bytes bytes) {
  const uint8_t *at = (const uint8_t *)skr_skip_blanks((const char *)bytes.data);
  return at[0] == '<' || at[0] == 0xef || at[0] == 0xfe || at[0] == 0x1f ||
         (at[0] == 0xff && at[1] == 0xfe);
}

static size_t image_budget(const skr_svg *svg) {
  const uint64_t budget = SKR_MIN(svg->env->limits[SKR_LIMIT_MEMORY] / 4, KEPT_IMAGE_BYTES);
  return budget - SKR_MIN(svg->usage.image_bytes, budget);
}

skr_status skr_svg_decode_images(skr_svg *svg, skr_image_batch *batch, skr_status status,
                                 bool *broken) {
  *broken = false;
  if (status == SKR_OK && batch->images.count) {
    status = skr_decode_images(svg->context, batch->images.items, batch->images.count,
                               image_budget(svg));
    *broken = status == SKR_ERROR_INPUT;
  }
  for (size_t i = 0; i < batch->images.count; i++)
    skr_image_release(batch->images.items[i]);
  skr_free(batch->images.items);
  return status;
}

// Without a batch there is no telling how many images will follow, so each leaves most of what
// remains of the budget to them.
static skr_status decode_or_postpone(skr_svg *svg, skr_image *image) {
  const bool large = skr_level_bytes(image, (skr_reduction){0}) > LARGE_IMAGE_BYTES;
  if (large && svg->undecoded) {
    SKR_TRY(skr_array_push(svg->env, &svg->undecoded->images, image));
    skr_image_retain(image);
    return SKR_OK;
  }
  SKR_TRY(skr_decode_images(svg->context, &image, 1,
                            large ? image_budget(svg) / 4 : LARGE_IMAGE_BYTES));
  svg->usage.image_bytes += large ? skr_level_bytes(image, image->reduction) : 0;
  return SKR_OK;
}

// Takes the bytes.
static skr_status load_raster(skr_svg *svg, skr_bytes bytes, skr_linked *link) {
  skr_image *image = NULL;
  SKR_TRY(skr_image_open(svg->env, bytes.data, bytes.size, &image));
  if (skr_array_push(svg->env, &svg->images, image) != SKR_OK) {
    skr_image_release(image);
    return skr_memory_failure(svg->env);
  }
  const uint64_t pixels = (uint64_t)image->stored_width * image->stored_height;
  svg->usage.work +=
      (pixels - SKR_MIN(pixels, (uint64_t)bytes.size * FREE_PIXELS_PER_BYTE)) * DECODED_PIXEL_WORK;
  SKR_TRY(skr_check_limit(svg->env, SKR_LIMIT_WORK, svg->usage.work));
  svg->usage.pixels += pixels;
  if (skr_check_limit(svg->env, SKR_LIMIT_PIXELS, svg->usage.pixels / IMAGES_AT_THE_LIMIT) !=
      SKR_OK)
    return skr_fail(svg->env, SKR_ERROR_LIMIT, "the images together are %d times %s",
                    IMAGES_AT_THE_LIMIT, svg->env->message);
  SKR_TRY(decode_or_postpone(svg, image));
  link->image = image;
  link->width = image->width;
  link->height = image->height;
  return skr_check_clock(svg->env);
}

static skr_status record_root(skr_svg *inner, const skr_item *item, skr_extent *extent) {
  (void)item;
  extent->geometry = extent->painted = (skr_rect){0, 0, inner->width, inner->height};
  SKR_TRY(skr_canvas_clip_rect(inner->canvas, extent->painted));
  return skr_svg_root(inner);
}

// One with no size of its own takes that of `port`, as far as that is known.
static skr_status record_document(skr_svg *svg, skr_svg *inner, skr_point port, skr_linked *link) {
  link->scalable = inner->scalable;
  link->takes_port = inner->width == 0 || inner->height == 0;
  if (inner->width == 0)
    inner->width = port.x > 0 ? port.x : SKR_DEFAULT_WIDTH;
  if (inner->height == 0)
    inner->height = port.y > 0 ? port.y : SKR_DEFAULT_HEIGHT;
  inner->usage = svg->usage;
  SKR_TRY(skr_svg_record(inner, NULL, record_root, &link->drawing));
  svg->usage = inner->usage;
  link->width = inner->width;
  link->height = inner->height;
  return SKR_OK;
}

// A fragment in the URL may name a view element.
static const skr_node *find_view(const skr_svg *inner, const char *href) {
  const skr_node *view = skr_tree_follow(inner->tree, strrchr(href, '#'));
  return view && view->tag == SKR_TAG_VIEW && skr_svg_get(inner, view, SKR_ATTR_VIEW_BOX) ? view
                                                                                          : NULL;
}

static skr_status load_document(skr_svg *svg, const skr_node *node, const char *href,
                                skr_bytes bytes, skr_point port, skr_linked *link) {
  skr_excursion excursion;
  skr_excursion_begin(&excursion, svg, node, "an SVG image");
  skr_svg *inner = NULL;
  skr_status status = skr_svg_open_inner(svg, bytes, &inner);
  const bool opened = status == SKR_OK;
  if (opened && !inner->zero_side) {
    inner->view = find_view(inner, href);
    status = record_document(svg, inner, port, link);
  }
  skr_svg_close(inner);
  status = skr_excursion_end(&excursion, status);
  return opened ? status : warn_if_broken(svg, node, href, status);
}

static skr_status load(skr_svg *svg, const skr_node *node, const char *href, skr_point port,
                       skr_linked *link) {
  skr_bytes bytes;
  SKR_TRY(skr_svg_load(svg, node, href, &bytes));
  if (!bytes.data)
    return SKR_OK;
  return is_document(bytes) ? load_document(svg, node, href, bytes, port, link)
                            : warn_if_broken(svg, node, href, load_raster(svg, bytes, link));
}

// Elements with the same href share what it holds.
static skr_status find_linked(skr_svg *svg, const skr_node *node, skr_point port,
                              const skr_linked **found) {
  skr_linked *link = skr_svg_note(svg, node, sizeof *link);
  if (!link)
    return skr_memory_failure(svg->env);
  *found = link;
  if (link->loaded)
    return skr_svg_charge(svg, link->drawing.instances);
  link->loaded = true;
  const skr_attribute *href = source_of(skr_svg_animated(svg, node));
  if (!href || !*skr_skip_blanks(href->value))
    return SKR_OK;
  const skr_node *twin = skr_svg_twin(svg, node, href);
  const skr_linked *shared = svg->notes[twin->index];
  if (twin == node || shared->takes_port)
    return load(svg, node, skr_skip_blanks(href->value), port, link);
  *link = *shared;
  return skr_svg_charge(svg, link->drawing.instances);
}

skr_status skr_svg_load_css_image(skr_svg *svg, const skr_node *origin, const skr_link *link,
                                  skr_point port, const skr_linked **found) {
  *found = skr_table_get(&svg->css_images, &link->url, sizeof link->url);
  if (*found)
    return skr_svg_charge(svg, (*found)->drawing.instances);
  skr_linked *made = skr_arena_alloc(svg->env, &svg->arena, sizeof *made);
  if (!made)
    return skr_memory_failure(svg->env);
  *made = (skr_linked){.loaded = true};
  *found = made;
  SKR_TRY(skr_table_add(svg->env, &svg->css_images, &link->url, sizeof link->url, made));
  skr_visit visit;
  SKR_TRY(skr_svg_enter(svg, NULL, &visit));
  return skr_svg_leave(svg, load(svg, origin, link->url, port, made));
}

skr_status skr_svg_draw_linked(skr_svg *svg, const skr_style *style, const skr_linked *link,
                               skr_rect port, const char *aspect) {
  const skr_rect whole = {0, 0, link->width, link->height};
  if (skr_rect_empty(whole) || skr_rect_empty(port))
    return SKR_OK;
  const skr_affine fit = skr_fit_view_box(whole, port, aspect);
  const skr_rect placed = skr_map_rect(fit, whole);
  const double slack = (port.x1 - port.x0 + port.y1 - port.y0) * 1e-9;
  if (!skr_affine_usable(fit))
    return SKR_OK;
  SKR_TRY(skr_canvas_save(svg->canvas));
  if (!skr_rect_contains(skr_rect_grow(port, slack, slack), placed))
    SKR_TRY(skr_canvas_clip_rect(svg->canvas, port));
  if (link->image) {
    const bool pixelated = style->image_rendering == SKR_IMAGE_RENDERING_PIXELATED;
    SKR_TRY(skr_canvas_draw_image(svg->canvas, link->image, placed,
                                  pixelated ? SKR_SAMPLING_NEAREST : SKR_SAMPLING_BILINEAR));
  } else {
    skr_canvas_transform(svg->canvas, &fit);
    SKR_TRY(skr_canvas_draw_fragment(svg->canvas, link->drawing.fragment));
  }
  return skr_canvas_restore(svg->canvas);
}

static skr_status draw_linked(skr_svg *svg, const skr_item *item, const skr_linked *link,
                              skr_rect port) {
  return skr_svg_draw_linked(svg, item->style, link, port,
                             skr_svg_get(svg, item->node, SKR_ATTR_PRESERVE_ASPECT_RATIO));
}

skr_status skr_svg_draw_linked_image(skr_svg *svg, const skr_item *item, skr_rect port) {
  const skr_linked *link = NULL;
  SKR_TRY(find_linked(svg, item->node, (skr_point){port.x1 - port.x0, port.y1 - port.y0}, &link));
  return draw_linked(svg, item, link, port);
}

skr_status skr_svg_measure_linked_image(skr_svg *svg, const skr_node *node, skr_point *size) {
  const skr_linked *link = NULL;
  SKR_TRY(find_linked(svg, node, (skr_point){0, 0}, &link));
  *size = (skr_point){link->width, link->height};
  return SKR_OK;
}

skr_status skr_svg_image(skr_svg *svg, const skr_item *item, skr_extent *extent) {
  skr_point size = {skr_svg_nonnegative_length(svg, item, SKR_ATTR_WIDTH, SKR_AXIS_X, -1),
                    skr_svg_nonnegative_length(svg, item, SKR_ATTR_HEIGHT, SKR_AXIS_Y, -1)};
  if (size.x == 0 || size.y == 0)
    return SKR_OK;
  const bool draws = item->scope.purpose == SKR_TO_DRAW && !item->style->hidden;
  const skr_linked *link = NULL;
  if (draws || size.x < 0 || size.y < 0) {
    SKR_TRY(find_linked(svg, item->node, size, &link));
    if (size.x < 0 && size.y < 0)
      size = (skr_point){link->width, link->height};
    else if (size.x < 0)
      size.x = size.y * link->width / link->height;
    else if (size.y < 0)
      size.y = size.x * link->height / link->width;
  }
  const double x = skr_svg_length(svg, item, SKR_ATTR_X, SKR_AXIS_X, 0);
  const double y = skr_svg_length(svg, item, SKR_ATTR_Y, SKR_AXIS_Y, 0);
  const skr_rect port = {x, y, x + size.x, y + size.y};
  if (skr_rect_empty(port))
    return SKR_OK;
  skr_extent_add(extent, (skr_extent){port, item->style->hidden ? SKR_NO_RECT : port});
  return draws ? draw_linked(svg, item, link, port) : SKR_OK;
}
