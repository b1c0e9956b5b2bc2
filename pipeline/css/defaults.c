// What elements have before any style sheet speaks: the initial values, a browser's own sheet, and
// the meaning of attributes.
#include "css/property.h"

// ---- Initial values

#define BLACK                                                                                      \
  { 0, 0, 0, 1 }
#define AUTO                                                                                       \
  { .kind = SKR_LENGTH_AUTO }

static const skr_line_style initial_line = {
    .width = {.pixels = 1},
    .miter_limit = 4,
    .paint_order = {SKR_STEP_FILL, SKR_STEP_STROKE, SKR_STEP_MARKERS},
};

static const skr_effect_style initial_effects = {
    .stop_color = BLACK,
    .flood_color = BLACK,
    .lighting_color = {1, 1, 1, 1},
    .stop_opacity = 1,
    .flood_opacity = 1,
};

static const skr_geometry_style initial_geometry;

static const skr_box_style initial_box = {
    .decoration_thickness = AUTO,
    .decoration_color = BLACK,
    .decoration_pattern = SKR_PATTERN_SOLID,
    .inset = {AUTO, AUTO, AUTO, AUTO},
    .min_width = AUTO,
    .max_width = AUTO,
    .min_height = AUTO,
    .max_height = AUTO,
    .border_color = {BLACK, BLACK, BLACK, BLACK},
    .border_width = {3, 3, 3, 3},
    .flex_basis = AUTO,
    .border_spacing = {AUTO, AUTO},
    .flex_shrink = 1,
};

const skr_style *skr_css_initial_style(skr_styler *styler) {
  static const skr_text_style text_defaults = {
      .share_of_medium = 1,
      .line_height = AUTO,
      .underline_offset = AUTO,
      .tab_size = {.percent = 800, .kind = SKR_LENGTH_RELATIVE},
      .weight = 400,
      .stretch = 100};
  static const skr_style defaults = {
      .fill = {.color = BLACK, .kind = SKR_INK_COLOR},
      .color = BLACK,
      .fill_opacity = 1,
      .stroke_opacity = 1,
      .linear_filters = true,
      .opacity = 1,
  };
  const skr_styler_options *options = &styler->options;
  skr_text_style text;
  memcpy(&text, &text_defaults, sizeof text);
  text.font_size = options->font_size;
  text.rendering = options->crisp_text ? SKR_TEXT_RENDERING_SPEED : SKR_TEXT_RENDERING_AUTO;

  skr_style style;
  memcpy(&style, &defaults, sizeof style);
  style.line = skr_css_share(styler, &initial_line, sizeof initial_line);
  style.text = skr_css_share(styler, &text, sizeof text);
  style.effects = skr_css_share(styler, &initial_effects, sizeof initial_effects);
  style.geometry = skr_css_share(styler, &initial_geometry, sizeof initial_geometry);
  style.box = skr_css_share(styler, &initial_box, sizeof initial_box);
  style.crisp = options->crisp_shapes;
  style.image_rendering =
      options->crisp_images ? SKR_IMAGE_RENDERING_PIXELATED : SKR_IMAGE_RENDERING_AUTO;
  return skr_css_share(styler, &style, sizeof style);
}

// ---- The browser's own sheet

#define BLOCK(more) ("display:block;" more)
#define HEADING(size, margin) BLOCK("font-weight:bold;font-size:" size "em;margin:" margin "em 0")
#define LIST(style) BLOCK("margin:1em 0;padding-left:40px;list-style:" style)
#define CELL(more) ("display:table-cell;padding:1px;vertical-align:inherit;" more)
#define ROW_GROUP "display:table-row-group;vertical-align:middle"

static const char *const declarations[SKR_TAG_COUNT] = {
    [SKR_TAG_FOREIGN_OBJECT] = "overflow:hidden;white-space:normal",
    [SKR_TAG_IMAGE] = "overflow:hidden",
    [SKR_TAG_MARKER] = "overflow:hidden",
    [SKR_TAG_PATTERN] = "overflow:hidden",
    [SKR_TAG_SVG] = "overflow:hidden",
    [SKR_TAG_SYMBOL] = "overflow:hidden",
    [SKR_TAG_HTML_A] = "color:linktext;text-decoration:underline",
    [SKR_TAG_HTML_B] = "font-weight:bolder",
    [SKR_TAG_HTML_BDI] = "unicode-bidi:plaintext",
    [SKR_TAG_HTML_BIG] = "font-size:larger",
    [SKR_TAG_HTML_BLOCKQUOTE] = BLOCK("margin:1em 40px"),
    [SKR_TAG_HTML_BODY] = BLOCK("margin:8px"),
    [SKR_TAG_HTML_CENTER] = BLOCK("text-align:center"),
    [SKR_TAG_HTML_CODE] = "font-family:monospace",
    [SKR_TAG_HTML_DEL] = "text-decoration:line-through",
    [SKR_TAG_HTML_DIV] = BLOCK(""),
    [SKR_TAG_HTML_EM] = "font-style:italic",
    [SKR_TAG_HTML_H1] = HEADING("2", ".67"),
    [SKR_TAG_HTML_H2] = HEADING("1.5", ".83"),
    [SKR_TAG_HTML_H3] = HEADING("1.17", "1"),
    [SKR_TAG_HTML_H4] = HEADING("1", "1.33"),
    [SKR_TAG_HTML_H5] = HEADING(".83", "1.67"),
    [SKR_TAG_HTML_H6] = HEADING(".67", "2.33"),
    [SKR_TAG_HTML_HEAD] = "display:none",
    [SKR_TAG_HTML_HR] = BLOCK("color:gray;margin:.5em auto;border:1px inset"),
    [SKR_TAG_HTML_HTML] = BLOCK(""),
    [SKR_TAG_HTML_I] = "font-style:italic",
    [SKR_TAG_HTML_IMG] = "overflow:clip",
    [SKR_TAG_HTML_INS] = "text-decoration:underline",
    [SKR_TAG_HTML_KBD] = "font-family:monospace",
    [SKR_TAG_HTML_LI] = "display:list-item",
    [SKR_TAG_HTML_LINK] = "display:none",
    [SKR_TAG_HTML_MARK] = "background:mark;color:marktext",
    [SKR_TAG_HTML_OL] = LIST("decimal"),
    [SKR_TAG_HTML_P] = BLOCK("margin:1em 0"),
    [SKR_TAG_HTML_PRE] = BLOCK("margin:1em 0;font-family:monospace;white-space:pre"),
    [SKR_TAG_HTML_S] = "text-decoration:line-through",
    [SKR_TAG_HTML_SAMP] = "font-family:monospace",
    [SKR_TAG_HTML_SCRIPT] = "display:none",
    [SKR_TAG_HTML_SMALL] = "font-size:smaller",
    [SKR_TAG_HTML_STRIKE] = "text-decoration:line-through",
    [SKR_TAG_HTML_STRONG] = "font-weight:bolder",
    [SKR_TAG_HTML_STYLE] = "display:none",
    [SKR_TAG_HTML_SUB] = "font-size:smaller;vertical-align:sub",
    [SKR_TAG_HTML_SUP] = "font-size:smaller;vertical-align:super",
    [SKR_TAG_HTML_TABLE] = "display:table;box-sizing:border-box;text-indent:0",
    [SKR_TAG_HTML_TBODY] = ROW_GROUP,
    [SKR_TAG_HTML_TD] = CELL(""),
    [SKR_TAG_HTML_TFOOT] = ROW_GROUP,
    [SKR_TAG_HTML_TH] = CELL("font-weight:bold;text-align:center"),
    [SKR_TAG_HTML_THEAD] = ROW_GROUP,
    [SKR_TAG_HTML_TITLE] = "display:none",
    [SKR_TAG_HTML_TR] = "display:table-row;vertical-align:middle",
    [SKR_TAG_HTML_TT] = "font-family:monospace",
    [SKR_TAG_HTML_U] = "text-decoration:underline",
    [SKR_TAG_HTML_UL] = LIST("disc"),
};

const char *skr_css_default_declarations(const skr_node *element) {
  if (!element->parent || (element->tag == SKR_TAG_HTML_A && !skr_node_get(element, SKR_ATTR_HREF)))
    return NULL;
  const bool is_list = element->tag == SKR_TAG_HTML_UL || element->tag == SKR_TAG_HTML_OL;
  if (is_list && element->parent->tag == SKR_TAG_HTML_LI)
    return element->tag == SKR_TAG_HTML_UL ? LIST("circle;margin:0") : LIST("decimal;margin:0");
  if (element->tag != SKR_TAG_HTML_UNKNOWN)
    return declarations[element->tag];
  static const char *const by_name[] = {BLOCK(""), "font-style:italic", BLOCK("margin:1em 0"),
                                        BLOCK("margin-left:40px")};
  const char *name = skr_node_name(element);
  const int kind =
      skr_find_keyword(name, skr_name_size(name),
                       "article|aside|caption|details|dt|figcaption|figure|footer|form|"
                       "header|main|nav|section|summary cite|dfn|var dl dd");
  return kind < 0 ? NULL : by_name[kind];
}

// ---- Attributes

static const skr_property *find_property(skr_styler *styler, const char *name) {
  return skr_find_property(styler, name, strlen(name));
}

static void declare_property(skr_styler *styler, const skr_property *property, const char *value) {
  if (property && value)
    skr_css_push(
        styler, &styler->declarations,
        (skr_declaration){.property = property, .value = value, .source = SKR_FROM_ATTRIBUTE});
}

static void declare(skr_styler *styler, const char *name, const char *value) {
  declare_property(styler, find_property(styler, name), value);
}

// The size attribute of a font element counts from 1 to 7, or from 3 if it has a sign.
static const char *font_size_named(const char *text) {
  static const char sizes[][10] = {"x-small", "small",    "medium",   "large",
                                   "x-large", "xx-large", "xxx-large"};
  text = skr_skip_blanks(text);
  const double from = *text == '+' || *text == '-' ? 3 : 0;
  double size = 0;
  return skr_scan_number(&text, &size) ? sizes[(int)skr_clamp(from + size, 1, 7) - 1] : NULL;
}

static void declare_html_attribute(skr_styler *styler, skr_tag tag, skr_attr name,
                                   const char *value) {
  const bool font = tag == SKR_TAG_HTML_FONT;
  if (name == SKR_ATTR_ALIGN && tag != SKR_TAG_HTML_TABLE && tag != SKR_TAG_HTML_IMG)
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
    const bool automatic = skr_parse_keyword(value, "auto", -1) == 0;
    declare(styler, "direction", automatic ? NULL : value);
    const char *bidi = tag == SKR_TAG_HTML_BDO ? "isolate-override" : "isolate";
    declare(styler, "unicode-bidi", automatic ? "plaintext" : bidi);
  }
}

static const char *without_comments(skr_styler *styler, const skr_attribute *attribute) {
  if (!memchr(attribute->value, '*', attribute->length))
    return attribute->value;
  char *copy = skr_css_alloc(styler, (size_t)attribute->length + 1);
  if (copy)
    skr_css_strip_comments(copy, attribute->value);
  return copy;
}

void skr_css_declare_attribute(skr_styler *styler, const skr_node *element,
                               const skr_attribute *attribute) {
  const skr_attr name = (skr_attr)attribute->name;
  const char *value = attribute->value;
  if (name == SKR_ATTR_XML_LANG ||
      (name == SKR_ATTR_LANG && !skr_node_get(element, SKR_ATTR_XML_LANG))) {
    declare(styler, "-webkit-locale", skr_is_letter(*value) ? value : "initial");
  } else if (skr_node_is_html(element)) {
    declare_html_attribute(styler, element->tag, name, value);
  } else if (name == SKR_ATTR_XML_SPACE && element->tag != SKR_TAG_FOREIGN_OBJECT) {
    declare(styler, "white-space", strcmp(value, "preserve") == 0 ? "pre" : "nowrap");
  } else if (name > SKR_ATTR_XML_SPACE && name < SKR_ATTR_LANG && name != SKR_ATTR_FONT_KERNING) {
    const skr_property **property = &styler->attribute_properties[name];
    if (!*property)
      *property = find_property(styler, skr_attr_name(name));
    declare_property(styler, *property, without_comments(styler, attribute));
  }
}
