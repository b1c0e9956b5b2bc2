// Caches outlines. A path that is drawn many times is then parsed once, stored once and uploaded to
// the device once. Three kinds of shape share a path:
//
//   - the instances of one element, while they have the same geometry;
//   - elements with the same path data or points (see cache.h);
//   - circles and ellipses of the same size, as in a scatter plot.
#include "svg/shape/shape.h"

#include <string.h>

// Finishes a path that lasts as long as the recording.
static skr_status keep_path(skr_svg *svg, const skr_node *origin, const skr_path **kept) {
  skr_path *path = NULL;
  SKR_TRY(skr_array_reserve(svg->env, &svg->paths, 1));
  SKR_TRY(skr_svg_finish_path(svg, origin, &path));
  if (path)
    svg->paths.items[svg->paths.count++] = path;
  *kept = path;
  return SKR_OK;
}

static bool is_up_to_date(const skr_outline *outline, const skr_item *item) {
  const skr_style *style = item->style;
  if (!outline->built)
    return false;
  if (skr_has_outline_text(item->node->tag))
    return outline->d_property == style->geometry->d;
  return outline->geometry == style->geometry && outline->font == style->text &&
         outline->viewport_width == item->scope.width &&
         outline->viewport_height == item->scope.height;
}

// A shape that has no entry yet first tries to share that of a shape with the same text.
skr_status skr_svg_find_outline(skr_svg *svg, const skr_item *item, skr_outline **outline) {
  const skr_node *node = item->node;
  if (!svg->cache_entries[node->index] && !item->style->geometry->d) {
    const skr_attribute *text = skr_outline_text(svg, node);
    if (text)
      svg->cache_entries[node->index] = skr_svg_entry_of_duplicate(svg, node, text);
  }
  SKR_TRY(skr_svg_cache_entry(svg, node, outline));
  if (is_up_to_date(*outline, item))
    return SKR_OK;
  **outline = (skr_outline){.built = true,
                            .d_property = item->style->geometry->d,
                            .geometry = item->style->geometry,
                            .font = item->style->text,
                            .viewport_width = item->scope.width,
                            .viewport_height = item->scope.height};
  return skr_svg_build_outline(svg, item) ? keep_path(svg, node, &(*outline)->path) : SKR_OK;
}

skr_status skr_svg_outline(skr_svg *svg, const skr_item *item, const skr_path **path) {
  const skr_tag tag = item->node->tag;
  *path = NULL;
  if (!skr_has_outline_text(tag) && tag != SKR_TAG_RECT && tag != SKR_TAG_CIRCLE &&
      tag != SKR_TAG_ELLIPSE && tag != SKR_TAG_LINE)
    return SKR_OK;
  skr_outline *outline = NULL;
  SKR_TRY(skr_svg_find_outline(svg, item, &outline));
  *path = outline->path;
  return SKR_OK;
}

double skr_svg_path_length(skr_svg *svg, const skr_node *node, const skr_path *path) {
  skr_outline *outline = skr_has_outline_text(node->tag) ? svg->cache_entries[node->index] : NULL;
  if (!outline || outline->path != path)
    return skr_path_length(path);
  if (outline->length == 0)
    outline->length = skr_path_length(path);
  return outline->length;
}

// ---- Shared ellipses

// A chart has dots of only a few sizes, so a small direct-mapped table will do. Each slot holds the
// last size that hashed to it.
enum { ELLIPSE_SLOT_BITS = 6 };

typedef struct skr_shared_ellipse {
  skr_point radii;
  const skr_path *path;
} skr_shared_ellipse;

skr_status skr_svg_shared_ellipse(skr_svg *svg, const skr_item *item, const skr_path **path,
                                  skr_point *centre) {
  skr_point radii;
  *path = NULL;
  if (!skr_svg_read_ellipse(svg, item, centre, &radii))
    return SKR_OK;
  if (!svg->shared_ellipses)
    svg->shared_ellipses =
        skr_alloc_zeroed(svg->env, 1 << ELLIPSE_SLOT_BITS, sizeof *svg->shared_ellipses);
  if (!svg->shared_ellipses)
    return skr_memory_failure(svg->env);
  // A multiplicative hash of both radii. The factor 3 makes their order matter.
  const double sum = radii.x + 3 * radii.y;
  uint64_t bits = 0;
  memcpy(&bits, &sum, sizeof bits);
  skr_shared_ellipse *slot =
      &svg->shared_ellipses[(bits ^ bits >> 32) * 0x9e3779b97f4a7c15u >> (64 - ELLIPSE_SLOT_BITS)];
  if (slot->radii.x != radii.x || slot->radii.y != radii.y) {
    skr_path_builder_ellipse(svg->builder, 0, 0, radii.x, radii.y);
    SKR_TRY(keep_path(svg, item->node, &slot->path));
    slot->radii = radii;
  }
  *path = slot->path;
  return SKR_OK;
}
