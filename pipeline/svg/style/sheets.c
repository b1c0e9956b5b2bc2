// Creates a document's styler, and hands it the sheets of the style and link elements in order.
#include "svg/style/dom.h"

#include <string.h>
#include <strings.h>

// The width or height that @media and units such as vw refer to. No sheet has been read yet, so it
// comes from the root's attribute if that is an absolute length, or else from the viewBox, or else
// is the default.
static double viewport_side(const skr_dom *dom, skr_styler *styler, skr_attr name) {
  const skr_node *root = dom->tree->root;
  const bool is_width = name == SKR_ATTR_WIDTH;
  const double given = is_width ? dom->viewport.x : dom->viewport.y;
  if (given > 0)
    return given;
  skr_length length = SKR_AUTO;
  skr_parse_length(styler, NULL, skr_node_get(root, name), &length);
  if (length.kind == SKR_LENGTH_ABSOLUTE && length.pixels > 0)
    return length.pixels;
  double view_box[4];
  if (skr_parse_numbers(skr_node_get(root, SKR_ATTR_VIEW_BOX), view_box, 4) == 4)
    return view_box[is_width ? 2 : 3];
  return is_width ? SKR_DEFAULT_WIDTH : SKR_DEFAULT_HEIGHT;
}

// Whether a style or link element has a CSS sheet whose media query holds.
static bool applies(const skr_dom *dom, skr_styler *styler, const skr_node *element) {
  const char *type = skr_node_get(element, SKR_ATTR_TYPE);
  const char *media = skr_node_get(element, SKR_ATTR_MEDIA);
  const char *relation = skr_node_get(element, SKR_ATTR_REL);
  if (element->tag == SKR_TAG_HTML_LINK && !(relation && strcasecmp(relation, "stylesheet") == 0))
    return false;
  if (type && strstr(type, "xsl"))
    skr_tree_warn(dom->tree, element, "XSLT is not supported, and its style sheet is ignored");
  return (!type || !*type || strcasecmp(type, "text/css") == 0) &&
         (!media || skr_css_media_holds(styler, media));
}

static void add_sheets_of(skr_styler *styler, const skr_node *element) {
  if (element->tag == SKR_TAG_HTML_LINK) {
    skr_styler_link_sheet(styler, element, skr_node_get(element, SKR_ATTR_HREF));
    return;
  }
  for (const skr_node *child = element->first_child; child; child = child->next)
    if (child->tag == SKR_TAG_CHARACTERS)
      skr_styler_add_sheet(styler, element, skr_node_text(child)->value,
                           skr_node_text(child)->length);
}

skr_status skr_dom_create_styler(skr_dom *dom, const skr_styler_options *options) {
  const skr_tree *tree = dom->tree;
  skr_styler_options own = options ? *options : (skr_styler_options){0};
  own.has_html = tree->tag_counts[SKR_TAG_FOREIGN_OBJECT] > 0;
  dom->styler = NULL;
  memset(dom->properties, 0, sizeof dom->properties);
  skr_styler *styler = NULL;
  SKR_TRY(skr_styler_create(tree->env, dom, &own, &styler));
  skr_styler_set_time(styler, dom->overlay.time);
  dom->initial_geometry = skr_styler_initial_geometry(styler);

  skr_styler_begin_sheets(styler, viewport_side(dom, styler, SKR_ATTR_WIDTH),
                          viewport_side(dom, styler, SKR_ATTR_HEIGHT));
  for (size_t i = 0; i < tree->sheets.count && skr_styler_status(styler) == SKR_OK; i++)
    if (applies(dom, styler, tree->sheets.items[i]))
      add_sheets_of(styler, tree->sheets.items[i]);
  const skr_status status = skr_styler_end_sheets(styler);
  if (status == SKR_OK)
    dom->styler = styler;
  else
    skr_styler_destroy(styler);
  return status;
}
