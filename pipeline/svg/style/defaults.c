// The user agent style sheet: the defaults that a browser gives each element, below all of the
// document's own rules. They are a table by tag, so they need no selector matching.
#include "svg/style/dom.h"

#include "svg/style/controls.h"
#include "svg/style/math.h"

#include <string.h>

#define BLOCK(more) ("display:block;" more)
#define HEADING(size, margin)                                                                      \
  BLOCK("font-weight:bold;font-size:" size "em;margin-block:" margin "em")
#define LIST(style) BLOCK("margin-block:1em;padding-inline-start:40px;list-style-type:" style)
#define CELL(more) ("display:table-cell;padding:1px;vertical-align:inherit;" more)
#define SUMMARY(state)                                                                             \
  "display:list-item;counter-increment:list-item 0;list-style:disclosure-" state " inside"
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
    [SKR_TAG_HTML_P] = BLOCK("margin-block:1em"),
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

static bool is_list(const skr_node *element) {
  return element->tag == SKR_TAG_HTML_UL || element->tag == SKR_TAG_HTML_OL;
}

// The nearest ancestor that is a list, or NULL.
static const skr_node *list_around(const skr_node *element) {
  const skr_node *outer = element->parent;
  while (outer && !is_list(outer))
    outer = outer->parent;
  return outer;
}

// The root has none, and nor has an HTML link with no href. Nested lists, and HTML elements that
// have no tag of their own, are not in the table.
const char *skr_default_declarations(const skr_node *element) {
  if (!element->parent || (element->tag == SKR_TAG_HTML_A && !skr_node_get(element, SKR_ATTR_HREF)))
    return NULL;
  const skr_node *outer_list = is_list(element) ? list_around(element) : NULL;
  if (outer_list && element->tag == SKR_TAG_HTML_OL)
    return LIST("decimal;margin:0");
  if (outer_list)
    return list_around(outer_list) ? LIST("square;margin:0") : LIST("circle;margin:0");
  if (skr_is_form_control(element))
    return skr_control_declarations(element);
  if (element->tag == SKR_TAG_MATHML)
    return skr_math_declarations(element);
  if (element->tag != SKR_TAG_HTML_UNKNOWN)
    return declarations[element->tag];
  const char *name = skr_node_name(element);
  if (skr_is_keyword(name, "article aside caption details dt figcaption figure footer form header "
                           "main nav section"))
    return BLOCK("");
  if (strcmp(name, "summary") == 0)
    return skr_node_get(element->parent, SKR_ATTR_OPEN) ? SUMMARY("open") : SUMMARY("closed");
  if (skr_is_keyword(name, "cite dfn var"))
    return "font-style:italic";
  if (strcmp(name, "dl") == 0)
    return BLOCK("margin:1em 0");
  return strcmp(name, "dd") == 0 ? BLOCK("margin-left:40px") : NULL;
}
