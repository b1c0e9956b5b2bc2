// Loads images, each once for a recording. The content tells whether a file is a raster image or an
// SVG document, whatever its name or media type says. A document is recorded as a fragment, so it
// stays sharp at any size.
#include "svg/image/image.h"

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

// An skr_content_recorder for a whole document, which is clipped to its own size.
static skr_status record_root(skr_svg *inner, const skr_item *item, skr_extent *extent) {
  (void)item;
  extent->geometry = extent->painted = (skr_rect){0, 0, inner->width, inner->height};
  SKR_TRY(skr_canvas_clip_rect(inner->canvas, extent->painted));
  return skr_svg_record_root(inner);
}

static skr_status record_document(skr_svg *svg, skr_svg *inner, skr_point viewport_size,
                                  skr_loaded_image *loaded) {
  loaded->scalable = inner->scalable;
  loaded->sized_by_viewport = inner->width == 0 || inner->height == 0;
  if (inner->width == 0)
    inner->width = viewport_size.x > 0 ? viewport_size.x : SKR_DEFAULT_WIDTH;
  if (inner->height == 0)
    inner->height = viewport_size.y > 0 ? viewport_size.y : SKR_DEFAULT_HEIGHT;
  inner->usage = svg->usage;
  SKR_TRY(skr_svg_record_fragment(inner, NULL, record_root, &loaded->document));
  svg->usage = inner->usage;
  loaded->width = inner->width;
  loaded->height = inner->height;
  return SKR_OK;
}

// The view element that the URL names, as in "icons.svg#save", or NULL.
static const skr_node *find_view(const skr_svg *inner, const char *href) {
  const skr_node *view = skr_tree_follow(inner->tree, strrchr(href, '#'));
  return view && view->tag == SKR_TAG_VIEW && skr_svg_get(inner, view, SKR_ATTR_VIEW_BOX) ? view
                                                                                          : NULL;
}

static skr_status load_document(skr_svg *svg, const skr_node *node, const char *href,
                                skr_bytes bytes, skr_point viewport_size,
                                skr_loaded_image *loaded) {
  skr_warning_relay relay;
  skr_relay_begin(&relay, svg, node, "an SVG image");
  skr_svg *inner = NULL;
  skr_status status = skr_svg_open_external(svg, bytes, &inner);
  const bool opened = status == SKR_OK;
  if (opened && !inner->zero_side) {
    inner->view = find_view(inner, href);
    status = record_document(svg, inner, viewport_size, loaded);
  }
  skr_svg_close(inner);
  status = skr_relay_end(&relay, status);
  return opened ? status : warn_if_broken(svg, node, href, status);
}

static skr_status load_image(skr_svg *svg, const skr_node *node, const char *href,
                             skr_point viewport_size, skr_loaded_image *loaded) {
  skr_bytes bytes;
  SKR_TRY(skr_svg_load(svg, node, href, &bytes));
  if (!bytes.data)
    return SKR_OK;
  return is_document(bytes)
             ? load_document(svg, node, href, bytes, viewport_size, loaded)
             : warn_if_broken(svg, node, href, skr_svg_load_raster(svg, bytes, loaded));
}

// Elements with the same URL share one image, unless its size came from the first one's viewport.
skr_status skr_svg_load_element_image(skr_svg *svg, const skr_node *node, skr_point viewport_size,
                                      const skr_loaded_image **image) {
  skr_loaded_image *loaded = NULL;
  SKR_TRY(skr_svg_cache_entry(svg, node, &loaded));
  *image = loaded;
  if (loaded->tried)
    return skr_svg_charge(svg, loaded->document.instances);
  loaded->tried = true;
  const skr_attribute *href = url_attribute(skr_svg_animated(svg, node));
  if (!href || !*skr_skip_blanks(href->value))
    return SKR_OK;
  const skr_loaded_image *shared = skr_svg_entry_of_duplicate(svg, node, href);
  if (!shared || shared->sized_by_viewport)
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
  if (loaded->tried)
    return skr_svg_charge(svg, loaded->document.instances);
  loaded->tried = true;
  skr_reference reference;
  SKR_TRY(skr_svg_enter_reference(svg, NULL, &reference));
  return skr_svg_leave_reference(svg, load_image(svg, origin, link->url, viewport_size, loaded));
}
