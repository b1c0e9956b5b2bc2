// Warnings for the elements, attributes and layouts of HTML that are not drawn as a browser would.
// Unsupported CSS properties are in css/unsupported.c.
#include "html/box.h"

#include <strings.h>

bool skr_html_is_undrawable(const skr_node *node) {
  if (node->tag == SKR_TAG_HTML_UNKNOWN || node->tag >= SKR_TAG_HTML_BUTTON)
    return node->tag == SKR_TAG_MATHML ||
           skr_parse_keyword(skr_node_name(node),
                             "audio button canvas embed iframe input meter object progress select "
                             "textarea video",
                             -1) >= 0;
  return node->tag != SKR_TAG_CHARACTERS && node->tag <= SKR_TAG_UNKNOWN;
}

static void warn_of_attributes(skr_svg *svg, const skr_node *node) {
  static const struct {
    skr_tag tag;
    const char *attribute;
  } ignored[] = {{SKR_TAG_HTML_BODY, "background"},  {SKR_TAG_HTML_BODY, "text"},
                 {SKR_TAG_HTML_HR, "color"},         {SKR_TAG_HTML_HR, "noshade"},
                 {SKR_TAG_HTML_IMG, "align"},        {SKR_TAG_HTML_IMG, "hspace"},
                 {SKR_TAG_HTML_IMG, "srcset"},       {SKR_TAG_HTML_IMG, "vspace"},
                 {SKR_TAG_HTML_LI, "value"},         {SKR_TAG_HTML_OL, "reversed"},
                 {SKR_TAG_HTML_TABLE, "background"}, {SKR_TAG_HTML_TABLE, "bordercolor"},
                 {SKR_TAG_HTML_TABLE, "frame"},      {SKR_TAG_HTML_TABLE, "rules"},
                 {SKR_TAG_HTML_TD, "background"},    {SKR_TAG_HTML_UL, "type"}};
  for (size_t i = 0; node->attribute_count && i < SKR_COUNT_OF(ignored); i++) {
    uint32_t number = 0;
    if (node->tag == ignored[i].tag &&
        skr_tree_attribute_number(svg->tree, ignored[i].attribute, &number) &&
        skr_node_attribute(node, (skr_attr)number))
      skr_tree_warn(svg->tree, node, "the attribute %s of <%s> is not supported",
                    ignored[i].attribute, skr_node_name(node));
  }
}

void skr_html_warn_of_unsupported(skr_svg *svg, const skr_node *node, const skr_style *style) {
  if (style->box->floats)
    skr_tree_warn(svg->tree, node, "float is ignored in a foreignObject");
  if (style->text->writing_mode != SKR_WRITING_HORIZONTAL)
    skr_tree_warn(svg->tree, node, "vertical text in a foreignObject is laid out horizontally");
  if (node->tag == SKR_TAG_HTML_UNKNOWN &&
      skr_parse_keyword(skr_node_name(node), "caption col details dialog fieldset marquee rt",
                        -1) >= 0)
    skr_tree_warn(svg->tree, node, "<%s> in a foreignObject is laid out as ordinary content",
                  skr_node_name(node));
  const char *language = style->text->language;
  if (node->tag == SKR_TAG_HTML_Q && language && strncasecmp(language, "en", 2) != 0)
    skr_tree_warn(svg->tree, node, "<q> gets English quotation marks, whatever its language");
  warn_of_attributes(svg, node);
}

void skr_html_warn_of_inline_effects(skr_svg *svg, const skr_node *node, const skr_style *style) {
  const skr_effect_style *effects = style->effects;
  const uint8_t *borders = style->box->border_pattern;
  const bool has_border =
      style->text->collapse_borders && (borders[0] | borders[1] | borders[2] | borders[3]);
  if (style->display == SKR_DISPLAY_TABLE_ROW_GROUP && (style->opacity < 1 || has_border))
    skr_tree_warn(svg->tree, node, "opacity and borders on <%.60s> are not supported",
                  skr_node_name(node));
  if (style->display != SKR_DISPLAY_CONTENTS &&
      (effects->filter || effects->mask.images || effects->clip_path.link ||
       effects->clip_path.shape || effects->blend != SKR_BLEND_NORMAL))
    skr_tree_warn(
        svg->tree, node,
        "filters, masks, clip paths and blend modes on an inline <%.60s> are not supported",
        skr_node_name(node));
}
