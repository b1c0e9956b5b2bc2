// Warns of content that is left out of the picture; see omissions.h.
#include "svg/omissions.h"

#include "svg/walk.h"

void skr_svg_warn_of_dynamic_content(skr_svg *svg) {
  static const char never_run[] = "is ignored: scripts are never run";
  static const struct {
    skr_tag tag;
    const char *message;
  } kinds[] = {{SKR_TAG_ANIMATE_COLOR, "is ignored, as in browsers"},
               {SKR_TAG_SCRIPT, never_run},
               {SKR_TAG_HTML_SCRIPT, never_run}};
  const skr_node *root = svg->tree->root;
  if (skr_node_get(root, SKR_ATTR_ONLOAD))
    skr_tree_warn(svg->tree, root, "onload %s", never_run);
  for (size_t i = 0; i < SKR_COUNT_OF(kinds); i++) {
    const skr_node *node = svg->tree->tag_counts[kinds[i].tag] ? root : NULL;
    while (node && node->tag != kinds[i].tag)
      node = skr_node_following(node, root);
    if (node)
      skr_tree_warn(svg->tree, node, "<%s> %s", skr_node_name(node), kinds[i].message);
  }
}

// Whether an author who writes such an element expects it to affect the picture. Metadata and
// definitions are never drawn directly, so they are not missed.
static bool is_meant_to_show(skr_tag tag, const char *name) {
  if (tag == SKR_TAG_UNKNOWN)
    return !skr_is_keyword(name, "color-profile cursor");
  if (tag >= SKR_TAG_HTML_UNKNOWN)
    return !skr_is_keyword(name, "base head link meta script style title");
  return skr_is_graphic(tag) || (tag >= SKR_TAG_FE_BLEND && tag <= SKR_TAG_FE_TURBULENCE) ||
         tag == SKR_TAG_FLOW_ROOT || tag == SKR_TAG_STOP || tag == SKR_TAG_TEXT_PATH ||
         tag == SKR_TAG_TREF || tag == SKR_TAG_TSPAN;
}

void skr_svg_warn_of_misplaced(skr_svg *svg, const skr_node *child) {
  if (child->tag == SKR_TAG_CHARACTERS)
    return;
  const char *name = skr_node_name(child);
  // For an element with no namespace, this is the tag that it would have in SVG's.
  const skr_tag tag = child->tag == SKR_TAG_NO_NAMESPACE ? skr_svg_tag_named(name) : child->tag;
  if (!is_meant_to_show(tag, name) || (tag == SKR_TAG_UNKNOWN && tag != child->tag))
    return;
  if (tag != child->tag)
    skr_tree_warn(svg->tree, child, "<%s> is not drawn: it is not in SVG's namespace", name);
  else if (tag == SKR_TAG_UNKNOWN || tag == SKR_TAG_FLOW_ROOT)
    skr_tree_warn(svg->tree, child, "<%.60s> is not drawn: browsers have no such element", name);
  else
    skr_tree_warn(svg->tree, child, "<%.60s> is not drawn: it does not belong in this <%s>", name,
                  skr_node_name(child->parent));
}

void skr_svg_warn_of_box_properties(skr_svg *svg, const skr_node *node, const skr_style *style) {
  for (skr_side side = SKR_TOP; side <= SKR_LEFT; side++)
    if (skr_length_resolve(style->box->margin[side], 1) != 0)
      skr_tree_warn(svg->tree, node, "margin on the root is not supported");
}
