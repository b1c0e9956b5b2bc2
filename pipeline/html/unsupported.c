// Warnings for the elements, attributes and layouts of HTML that are not drawn as a browser would.
// Unsupported CSS properties are in css/unsupported.c.
#include "html/build.h"

#include "svg/style/math.h"

#include <strings.h>

bool skr_html_is_undrawable(const skr_node *node) {
  if (node->tag == SKR_TAG_HTML_UNKNOWN)
    return skr_is_keyword(skr_node_name(node),
                          "audio canvas embed iframe meter object progress video");
  if (node->tag == SKR_TAG_HTML_INPUT)
    return !skr_widget_of(node);
  return node->tag != SKR_TAG_CHARACTERS && node->tag <= SKR_TAG_UNKNOWN;
}

static void warn_of_attributes(skr_svg *svg, const skr_node *node) {
  static const struct {
    skr_tag tag;
    const char *attribute;
  } ignored[] = {{SKR_TAG_HTML_BODY, "background"},   {SKR_TAG_HTML_BODY, "text"},
                 {SKR_TAG_HTML_HR, "color"},          {SKR_TAG_HTML_HR, "noshade"},
                 {SKR_TAG_MATHML, "columnlines"},     {SKR_TAG_MATHML, "rowlines"},
                 {SKR_TAG_HTML_IMG, "hspace"},        {SKR_TAG_HTML_IMG, "srcset"},
                 {SKR_TAG_HTML_IMG, "vspace"},        {SKR_TAG_HTML_SELECT, "multiple"},
                 {SKR_TAG_HTML_SELECT, "size"},       {SKR_TAG_HTML_TABLE, "background"},
                 {SKR_TAG_HTML_TABLE, "bordercolor"}, {SKR_TAG_HTML_TABLE, "frame"},
                 {SKR_TAG_HTML_TABLE, "rules"},       {SKR_TAG_HTML_TD, "background"},
                 {SKR_TAG_HTML_TH, "background"}};
  for (size_t i = 0; node->attribute_count && i < SKR_COUNT_OF(ignored); i++) {
    uint32_t number = 0;
    if (node->tag == ignored[i].tag &&
        skr_tree_attribute_number(svg->tree, ignored[i].attribute, &number) &&
        skr_node_attribute(node, (skr_attr)number))
      skr_tree_warn(svg->tree, node, "the attribute %s of <%s> is not supported",
                    ignored[i].attribute, skr_node_name(node));
  }
}

static void warn_of_math(skr_svg *svg, const skr_node *node) {
  const char *variant = skr_node_get(node, SKR_ATTR_MATHVARIANT);
  if (skr_is_keyword(skr_node_name(node), "menclose mfenced mmultiscripts mlabeledtr"))
    skr_tree_warn(svg->tree, node, "<%s> is laid out as a plain row", skr_node_name(node));
  if (variant && !skr_is_keyword(variant, SKR_MATH_VARIANTS " " SKR_MATH_ALPHABETS))
    skr_tree_warn(svg->tree, node, "mathvariant=\"%.60s\" is not supported", variant);
}

void skr_html_warn_of_unsupported(skr_html *html, const skr_node *node, const skr_style *style) {
  skr_svg *svg = html->svg;
  const skr_css_content *content = style->box->content;
  if (content && content->kind == SKR_CONTENT_OF_IMAGE)
    skr_tree_warn(svg->tree, node, "an image as the content of an element is not supported");
  if (node->tag == SKR_TAG_MATHML)
    warn_of_math(svg, node);
  if (node->tag == SKR_TAG_HTML_UNKNOWN &&
      skr_parse_keyword(skr_node_name(node), "caption col dialog fieldset marquee rt", -1) >= 0)
    skr_tree_warn(svg->tree, node, "<%s> in a foreignObject is laid out as ordinary content",
                  skr_node_name(node));
  const char *language = style->text->language;
  if (node->tag == SKR_TAG_HTML_Q && language && !style->text->quotes &&
      strncasecmp(language, "en", 2) != 0)
    skr_tree_warn(svg->tree, node, "<q> gets English quotation marks, whatever its language");
  warn_of_attributes(svg, node);
}

void skr_html_warn_of_inline_effects(skr_svg *svg, const skr_node *node, const skr_style *style) {
  const skr_effect_style *effects = style->effects;
  bool has_border = false;
  for (skr_side side = SKR_TOP; side <= SKR_LEFT; side++)
    has_border |= style->text->collapse_borders && skr_border_width(style->box, side) > 0;
  if (style->display == SKR_DISPLAY_TABLE_ROW_GROUP && (style->opacity < 1 || has_border))
    skr_tree_warn(svg->tree, node, "opacity and borders on <%.60s> are not supported",
                  skr_node_name(node));
  if (style->display == SKR_DISPLAY_INLINE && style->box->position != SKR_POSITION_STATIC &&
      fabs(style->box->z_index) > 0)
    skr_tree_warn(svg->tree, node, "z-index on an inline <%.60s> is not supported",
                  skr_node_name(node));
  if (style->display != SKR_DISPLAY_CONTENTS &&
      (effects->filter || style->box->backdrop_filter || effects->mask.images ||
       effects->clip_path.link || effects->clip_path.shape || effects->blend != SKR_BLEND_NORMAL))
    skr_tree_warn(
        svg->tree, node,
        "filters, masks, clip paths and blend modes on an inline <%.60s> are not supported",
        skr_node_name(node));
}
