// Loads images. The content tells whether a file is a raster image or an SVG document, whatever its
// name or media type says. A document is recorded as a fragment, so it stays sharp at any size.
//
// An image is loaded once for a recording. The exception is a document with no size of its own,
// whose percentages depend on the viewport: it is loaded again whenever that changes.
#include "svg/image/image.h"

#include "geometry/vector.h"
#include "svg/external.h"
#include "svg/resource/data_uri.h"

#include <string.h>

// The attribute that has the URL of an image, an feImage or HTML's img; or NULL.
static const skr_attribute *url_attribute(const skr_node *node) {
  if (node->tag == SKR_TAG_HTML_IMG)
    return skr_node_attribute(node, SKR_ATTR_SRC);
  const skr_attribute *href = skr_node_attribute(node, SKR_ATTR_HREF);
  return href ? href : skr_node_attribute(node, SKR_ATTR_XLINK_HREF);
}

// Turns the failure to read an image into a warning. Of a data URI, that quotes only the media
// type.
static skr_status warn_if_broken(skr_svg *svg, const skr_node *node, const char *href,
                                 skr_status status) {
  if (status != SKR_ERROR_INPUT)
    return status;
  const int quoted = skr_is_data_uri(href) ? (int)SKR_MIN(strcspn(href, ";,"), 40) : 200;
  skr_tree_warn(svg->tree, node, "the image \"%.*s\" is left out: %s", quoted, href,
                svg->env->message);
  return SKR_OK;
}

// Whether the file starts like XML or like gzip, which no raster format does. It ends in a zero
// byte, so the first two bytes can always be read.
static bool is_document(skr_bytes bytes) {
  const uint8_t *at = (const uint8_t *)skr_skip_blanks((const char *)bytes.data);
  return at[0] == '<' || at[0] == 0x1f ||                                    // gzip
         at[0] == 0xef || at[0] == 0xfe || (at[0] == 0xff && at[1] == 0xfe); // byte order marks
}

// An skr_content_recorder for a whole document. What lies outside the root's viewport is cut off.
// What lies outside a view is kept, since browsers show it where the image has room to spare.
static skr_status record_root(skr_svg *inner, const skr_item *item, skr_extent *extent) {
  (void)item, (void)extent;
  if (!inner->view)
    SKR_TRY(skr_canvas_clip_rect(inner->canvas, (skr_rect){0, 0, inner->width, inner->height}));
  return skr_svg_record_root(inner);
}

// A URL such as "icons.svg#save" may name a view element. Its viewBox and preserveAspectRatio then
// replace the root's, each if it has one, and that may change the document's natural size.
static skr_status select_view(skr_svg *svg, skr_svg *inner, const char *href,
                              skr_loaded_image *loaded) {
  const skr_node *root = inner->tree->root,
                 *view = skr_tree_follow(inner->tree, strrchr(href, '#'));
  skr_rect box;
  if (!view || view->tag != SKR_TAG_VIEW)
    return SKR_OK;
  const char *aspect = skr_svg_get(inner, view, SKR_ATTR_PRESERVE_ASPECT_RATIO);
  if (!aspect)
    aspect = skr_svg_get(inner, root, SKR_ATTR_PRESERVE_ASPECT_RATIO);
  inner->view = skr_svg_view_box(inner, view, &box)   ? view
                : skr_svg_view_box(inner, root, &box) ? root
                                                      : NULL;
  if (!inner->view)
    return SKR_OK;
  loaded->view_size = skr_box_size(box);
  if (aspect &&
      !(loaded->view_aspect = skr_arena_copy(svg->env, &svg->arena, aspect, strlen(aspect))))
    return skr_memory_failure(svg->env);
  return skr_svg_read_size(inner);
}

static double natural_side(double own, double viewport, double fallback) {
  return own > 0 ? own : viewport > 0 ? viewport : fallback;
}

static skr_status record_document(skr_svg *svg, skr_svg *inner, const char *href,
                                  skr_loaded_image *loaded) {
  SKR_TRY(select_view(svg, inner, href, loaded));
  if (inner->view || skr_svg_get(inner, inner->tree->root, SKR_ATTR_VIEW_BOX)) {
    const char *aspect =
        inner->view ? loaded->view_aspect
                    : skr_svg_get(inner, inner->tree->root, SKR_ATTR_PRESERVE_ASPECT_RATIO);
    aspect = aspect ? aspect : "";
    if (!(loaded->own_aspect = skr_arena_copy(svg->env, &svg->arena, aspect, strlen(aspect))))
      return skr_memory_failure(svg->env);
  }
  loaded->scalable = inner->scalable;
  loaded->sized_by_viewport = inner->width == 0 || inner->height == 0;
  loaded->width = natural_side(inner->width, loaded->viewport_size.x, SKR_DEFAULT_WIDTH);
  loaded->height = natural_side(inner->height, loaded->viewport_size.y, SKR_DEFAULT_HEIGHT);
  inner->width = inner->view ? loaded->view_size.x : loaded->width;
  inner->height = inner->view ? loaded->view_size.y : loaded->height;
  inner->usage = svg->usage;
  SKR_TRY(skr_svg_record_fragment(inner, NULL, record_root, &loaded->document));
  svg->usage = inner->usage;
  return SKR_OK;
}

static skr_status load_document(skr_svg *svg, const skr_node *node, const char *href,
                                skr_bytes bytes, skr_loaded_image *loaded) {
  skr_warning_relay relay;
  skr_relay_begin(&relay, svg, node, "an SVG image");
  skr_svg *inner = NULL;
  skr_status status = skr_svg_open_external(svg, bytes, loaded->viewport_size, &inner);
  const bool opened = status == SKR_OK;
  if (opened && !inner->zero_side)
    status = record_document(svg, inner, href, loaded);
  skr_svg_close(inner);
  status = skr_relay_end(&relay, status);
  return opened ? status : warn_if_broken(svg, node, href, status);
}

static skr_status load_image(skr_svg *svg, const skr_node *node, const char *href,
                             skr_point viewport_size, skr_loaded_image *loaded) {
  *loaded = (skr_loaded_image){.tried = true, .viewport_size = viewport_size};
  skr_bytes bytes;
  SKR_TRY(skr_svg_load(svg, node, href, &bytes));
  if (!bytes.data)
    return SKR_OK;
  if (svg->options.time >= 0 && skr_is_animated_image_file(bytes.data, bytes.size))
    skr_tree_warn(svg->tree, node,
                  "an animated GIF, PNG or WebP image is not played: it stays at its first frame");
  return is_document(bytes)
             ? load_document(svg, node, href, bytes, loaded)
             : warn_if_broken(svg, node, href, skr_svg_load_raster(svg, bytes, loaded));
}

static bool is_reusable(const skr_loaded_image *loaded, skr_point viewport_size) {
  return loaded->tried &&
         (!loaded->sized_by_viewport || skr_same_point(loaded->viewport_size, viewport_size));
}

// Elements with the same URL share one image where they can.
skr_status skr_svg_load_element_image(skr_svg *svg, const skr_node *node, skr_point viewport_size,
                                      const skr_loaded_image **image) {
  skr_loaded_image *loaded = NULL;
  SKR_TRY(skr_svg_cache_entry(svg, node, &loaded));
  *image = loaded;
  if (is_reusable(loaded, viewport_size))
    return skr_svg_charge(svg, loaded->document.instances);
  const skr_attribute *href = url_attribute(skr_svg_animated(svg, node));
  if (!href || !*skr_skip_blanks(href->value))
    return SKR_OK;
  const skr_loaded_image *shared = skr_svg_entry_of_duplicate(svg, node, href);
  if (!shared || !is_reusable(shared, viewport_size))
    return load_image(svg, node, skr_skip_blanks(href->value), viewport_size, loaded);
  *loaded = *shared;
  return skr_svg_charge(svg, loaded->document.instances);
}

skr_status skr_svg_load_css_image(skr_svg *svg, const skr_node *origin, const skr_link *link,
                                  skr_point viewport_size, const skr_loaded_image **image) {
  skr_loaded_image *loaded = skr_table_record(svg->env, &svg->css_images, &svg->arena,
                                              SKR_KEY_OF(link->url), sizeof *loaded);
  if (!loaded)
    return skr_memory_failure(svg->env);
  *image = loaded;
  if (is_reusable(loaded, viewport_size))
    return skr_svg_charge(svg, loaded->document.instances);
  skr_reference reference;
  SKR_TRY(skr_svg_enter_reference(svg, NULL, &reference));
  return skr_svg_leave_reference(svg, load_image(svg, origin, link->url, viewport_size, loaded));
}
