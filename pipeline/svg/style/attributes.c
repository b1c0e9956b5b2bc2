// Tells the styler which attributes stand for properties: SVG's presentation attributes, such as
// fill, and HTML's presentational hints, such as align and bgcolor. Any style sheet overrides them.
#include "svg/style/dom.h"

#include "svg/style/math.h"

#include <string.h>

static void declare(skr_styler *styler, const char *name, const char *value) {
  skr_styler_declare(styler, skr_find_property(styler, name, strlen(name)), value);
}

// The keyword for the size attribute of a font element: a number from 1 to 7, or with a sign a step
// from 3. NULL if it is invalid.
static const char *font_size_named(const char *text) {
  static const char sizes[][10] = {"x-small", "small",    "medium",   "large",
                                   "x-large", "xx-large", "xxx-large"};
  text = skr_skip_blanks(text);
  const double from = *text == '+' || *text == '-' ? 3 : 0;
  double size = 0;
  return skr_scan_number(&text, &size) ? sizes[(int)skr_clamp(from + size, 1, 7) - 1] : NULL;
}

static void declare_math_attribute(skr_styler *styler, skr_attr name, const char *value) {
  enum { NORMAL, ITALIC, BOLD, BOLD_ITALIC, FIRST_FAMILY };
  const int variant =
      name == SKR_ATTR_MATHVARIANT ? skr_parse_keyword(value, SKR_MATH_VARIANTS, -1) : -1;
  if (name == SKR_ATTR_MATHCOLOR)
    declare(styler, "color", value);
  else if (name == SKR_ATTR_MATHBACKGROUND)
    declare(styler, "background-color", value);
  else if (name == SKR_ATTR_MATHSIZE)
    declare(styler, "font-size", value);
  if (variant < 0)
    return;
  declare(styler, "font-style", variant == ITALIC || variant == BOLD_ITALIC ? "italic" : "normal");
  declare(styler, "font-weight", variant == BOLD || variant == BOLD_ITALIC ? "bold" : "normal");
  declare(styler, "font-family", variant >= FIRST_FAMILY ? value : NULL);
}

static void declare_html_attribute(skr_styler *styler, skr_tag tag, skr_attr name,
                                   const char *value) {
  const bool font = tag == SKR_TAG_HTML_FONT;
  if (tag == SKR_TAG_MATHML)
    declare_math_attribute(styler, name, value);
  else if (name == SKR_ATTR_ALIGN && (tag == SKR_TAG_HTML_TABLE || tag == SKR_TAG_HTML_IMG) &&
           skr_is_keyword(value, "left right"))
    declare(styler, "float", value);
  else if (name == SKR_ATTR_ALIGN && tag == SKR_TAG_HTML_IMG)
    declare(styler, "vertical-align",
            skr_is_keyword(value, "top middle")         ? value
            : skr_is_keyword(value, "center absmiddle") ? "middle"
                                                        : NULL);
  else if (name == SKR_ATTR_CLEAR && tag == SKR_TAG_HTML_BR)
    declare(styler, "clear", skr_is_keyword(value, "all") ? "both" : value);
  else if (name == SKR_ATTR_ALIGN && tag != SKR_TAG_HTML_TABLE)
    declare(styler, "text-align", value);
  else if (name == SKR_ATTR_VALIGN)
    declare(styler, "vertical-align", value);
  else if (name == SKR_ATTR_BGCOLOR)
    declare(styler, "background-color", value);
  else if (name == SKR_ATTR_HIDDEN)
    declare(styler, "display", "none");
  else if (name == SKR_ATTR_NOWRAP)
    declare(styler, "white-space", "nowrap");
  else if (name == SKR_ATTR_COLOR && font)
    declare(styler, "color", value);
  else if (name == SKR_ATTR_FACE && font)
    declare(styler, "font-family", value);
  else if (name == SKR_ATTR_SIZE && font)
    declare(styler, "font-size", font_size_named(value));
  else if (name == SKR_ATTR_SIZE && tag == SKR_TAG_HTML_HR && strcmp(value, "1") == 0)
    declare(styler, "border-bottom-width", "0");
  if (name == SKR_ATTR_DIR) {
    const bool automatic = skr_is_keyword(value, "auto");
    declare(styler, "direction", automatic ? NULL : value);
    const char *bidi = tag == SKR_TAG_HTML_BDO ? "isolate-override" : "isolate";
    declare(styler, "unicode-bidi", automatic ? "plaintext" : bidi);
  }
}

// The property is looked up by name only the first time that its attribute is seen.
static const skr_property *property_of(skr_dom *dom, uint32_t attribute) {
  const skr_property **property = &dom->properties[attribute];
  if (!*property) {
    const char *name = skr_attr_name((skr_attr)attribute);
    *property = skr_find_property(dom->styler, name, strlen(name));
  }
  return *property;
}

static void declare_presentation_attribute(skr_dom *dom, const skr_attribute *attribute) {
  skr_styler_declare(dom->styler, property_of(dom, attribute->name), attribute->value);
}

// The language becomes a property, as it does in Chromium, so that it is inherited. xml:lang
// overrides lang. Browsers take font-kerning only from CSS.
static void declare_attribute(skr_dom *dom, const skr_node *element,
                              const skr_attribute *attribute) {
  const skr_attr name = (skr_attr)attribute->name;
  const char *value = attribute->value;
  if (name == SKR_ATTR_XML_LANG ||
      (name == SKR_ATTR_LANG && !skr_node_get(element, SKR_ATTR_XML_LANG))) {
    declare(dom->styler, "-webkit-locale", skr_is_letter(*value) ? value : "initial");
  } else if (skr_node_is_html(element)) {
    declare_html_attribute(dom->styler, element->tag, name, value);
  } else if (name == SKR_ATTR_XML_SPACE && element->tag != SKR_TAG_FOREIGN_OBJECT) {
    declare(dom->styler, "white-space", strcmp(value, "preserve") == 0 ? "pre" : "nowrap");
  } else if (skr_is_presentation_attribute(name) && name != SKR_ATTR_FONT_KERNING) {
    declare_presentation_attribute(dom, attribute);
  }
}

void skr_dom_declare_attributes(skr_dom *dom, const skr_node *element) {
  element = skr_overlay_apply(&dom->overlay, element);
  for (uint32_t i = 0; i < element->attribute_count; i++)
    if (element->attributes[i].name < SKR_ATTR_FIRST_PLAIN)
      declare_attribute(dom, element, &element->attributes[i]);
}

void skr_dom_declare_animated(skr_dom *dom, const skr_node *element) {
  const skr_animated_element *animated = skr_overlay_find(&dom->overlay, element);
  for (uint32_t i = 0; animated && i < animated->property_count; i++)
    declare_presentation_attribute(dom, &animated->properties[i]);
  for (const skr_animated_sum *sum = animated ? animated->sums : NULL; sum; sum = sum->next)
    skr_styler_declare_sum(dom->styler, property_of(dom, sum->name), &sum->sum);
}
