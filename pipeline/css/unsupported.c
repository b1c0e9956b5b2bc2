// The list of unsupported CSS, made from the properties that Chromium 156 knows. When a feature
// becomes supported, delete its row.
#include "css/unsupported.h"

#include <string.h>

// The elements on which a feature would show.
typedef enum relevance {
  ALWAYS,
  IF_MASKED,     // by an image or by several layers
  IF_BOX,        // an HTML element, a foreignObject or the root
  IF_BACKGROUND, // such a box, with a background image
  IF_HTML,
  IF_POSITIONED, // an HTML element that is not static
  IF_GRID,
  IF_LIST_ITEM,
  IF_ANY_HTML, // the property is inherited and affects only HTML, of which the document has some
} relevance;

// All three lists are separated by bars. A row has either `harmless` or `drawn`.
typedef struct skr_unsupported {
  const char *names; // of properties that override one another
  relevance where;
  const char *harmless; // a value that has only these words changes nothing
  const char *drawn;    // a value changes nothing unless it has one of these
} unsupported;

#define ZERO "0|0px|0em|0%"
#define LOGICAL(name)                                                                              \
  name "-block-start|" name "-block-end|" name "-inline-start|" name "-inline-end"
#define WEBKIT_LOGICAL(name)                                                                       \
  "-webkit-" name "-before|-webkit-" name "-after|-webkit-" name "-start|-webkit-" name "-end"
#define LINE_STYLES "solid|double|dotted|dashed|groove|ridge|inset|outset"

enum { ROWS_OF_VALUES = 9 }; // the first group below

// clang-format off
static const unsupported features[] = {
    // Values of properties that are otherwise supported
    {"mask|-webkit-mask", IF_MASKED, .drawn = "no-clip|view-box|stroke-box|padding-box|content-box"},
    {"transform|-webkit-transform", IF_BOX, .drawn = "perspective"},
    {"background", IF_BOX, .drawn = "fixed|padding-box|content-box"},
    {"display", IF_HTML, .drawn = "ruby|math|table-caption|table-footer-group|inline-grid"},
    {"flex-wrap|flex-flow", IF_HTML, .drawn = "wrap-reverse"},
    {"list-style|list-style-position", IF_ANY_HTML, .drawn = "inside"},
    {"border|border-style|border-top|border-right|border-bottom|border-left|border-top-style|"
     "border-right-style|border-bottom-style|border-left-style", IF_HTML, .drawn = "groove|ridge"},
    {"text-wrap|text-wrap-style", IF_ANY_HTML, .drawn = "balance|pretty"},
    {"hyphens", IF_ANY_HTML, .drawn = "auto"},

    // Any element
    {"all", ALWAYS, .drawn = "initial|inherit|unset|revert|revert-layer"},
    {"outline|outline-style", ALWAYS, .drawn = "auto|" LINE_STYLES},
    {"content-visibility", ALWAYS, .drawn = "hidden"},
    {"image-orientation", ALWAYS, .drawn = "none"},
    {"-webkit-transform-origin-x|-webkit-transform-origin-y", ALWAYS, .harmless = ""},
    {"-webkit-mask-box-image|-webkit-mask-box-image-source", ALWAYS, .harmless = "none"},
    {"mask-composite|-webkit-mask-composite", IF_MASKED, .harmless = "add|source-over"},
    {"mask-clip|-webkit-mask-clip", IF_MASKED, .harmless = "border-box|stroke-box"},
    {"mask-origin|-webkit-mask-origin", IF_MASKED, .harmless = "border-box|fill-box"},
    {"-webkit-mask-position-x|-webkit-mask-position-y", IF_MASKED, .harmless = ZERO},

    // Any text
    {"font-optical-sizing", ALWAYS, .drawn = "none"},
    {"font-palette", ALWAYS, .harmless = "normal"},
    {"font-variant-alternates", ALWAYS, .harmless = "normal"},
    {"font-variant-emoji", ALWAYS, .harmless = "normal"},
    {"font-language-override", ALWAYS, .harmless = "normal"},
    {"text-autospace", ALWAYS, .harmless = "no-autospace"},
    {"text-spacing-trim", ALWAYS, .drawn = "trim-start|space-first"},
    {"-webkit-text-security", ALWAYS, .drawn = "disc|circle|square"},
    {"-webkit-rtl-ordering", ALWAYS, .drawn = "visual"},

    // Boxes
    {"box-shadow|-webkit-box-shadow", IF_BOX, .harmless = "none|transparent|" ZERO},
    {"-webkit-box-reflect", IF_BOX, .drawn = "above|below|left|right"},
    {"zoom", IF_BOX, .harmless = "normal|1|100%"},
    {"border-image|border-image-source|-webkit-border-image", IF_BOX, .harmless = "none"},
    {"border-shape", IF_BOX, .harmless = "none"},
    {"corner-shape|corner-top-left-shape|corner-top-right-shape|corner-bottom-left-shape|"
     "corner-bottom-right-shape|corner-top-shape|corner-bottom-shape|corner-left-shape|"
     "corner-right-shape", IF_BOX, .harmless = "round"},
    {"border-block|border-inline|border-block-style|border-inline-style|border-block-start-style|"
     "border-block-end-style|border-inline-start-style|border-inline-end-style|" LOGICAL("border")
     "|" WEBKIT_LOGICAL("border"), IF_BOX, .drawn = LINE_STYLES},
    {"border-start-start-radius|border-start-end-radius|border-end-start-radius|"
     "border-end-end-radius", IF_BOX, .harmless = ZERO},
    {LOGICAL("padding") "|" WEBKIT_LOGICAL("padding"), IF_BOX, .harmless = ZERO},
    {"background-attachment", IF_BACKGROUND, .drawn = "fixed"},
    {"background-origin|-webkit-background-origin", IF_BACKGROUND, .harmless = "padding-box"},
    {"background-position-x|background-position-y", IF_BACKGROUND, .harmless = "left|top|" ZERO},
    {"background-blend-mode", IF_BACKGROUND, .harmless = "normal"},

    // HTML's layout
    {LOGICAL("margin") "|" WEBKIT_LOGICAL("margin"), IF_HTML, .harmless = ZERO},
    {"inset-block|inset-inline|" LOGICAL("inset"), IF_POSITIONED, .harmless = "auto"},
    {"inline-size|block-size|min-inline-size|min-block-size|max-inline-size|max-block-size", IF_HTML,
     .harmless = "auto|none"},
    {"aspect-ratio", IF_HTML, .harmless = "auto"},
    {"z-index", IF_POSITIONED, .harmless = "auto|0"},
    {"clip", IF_POSITIONED, .drawn = "rect"},
    {"position-area", IF_POSITIONED, .harmless = "none"},
    {"contain", IF_HTML, .drawn = "strict|content|size|inline-size|paint"},
    {"order|-webkit-order", IF_HTML, .harmless = "0"},
    {"justify-self|place-self", IF_HTML, .harmless = "auto|normal|stretch"},
    {"-webkit-box-align|-webkit-box-pack", IF_HTML, .drawn = "center|end|justify"},
    {"grid|grid-template|grid-template-columns|grid-auto-columns", IF_GRID, .harmless = "none|auto|1fr"},
    {"grid-template-rows|grid-auto-rows", IF_GRID, .harmless = "none|auto"},
    {"columns|column-count|column-width|-webkit-columns|-webkit-column-count|-webkit-column-width",
     IF_HTML, .harmless = "auto|1"},
    {"table-layout", IF_HTML, .drawn = "fixed"},
    {"empty-cells", IF_HTML, .drawn = "hide"},
    {"list-style-image", IF_ANY_HTML, .harmless = "none"},
    {"object-position", IF_HTML, .harmless = "center|50%"},
    {"object-view-box", IF_HTML, .harmless = "none"},

    // HTML's painting
    {"backdrop-filter", IF_HTML, .harmless = "none"},
    {"perspective|-webkit-perspective", IF_HTML, .harmless = "none"},
    {"backface-visibility|-webkit-backface-visibility", IF_HTML, .drawn = "hidden"},
    {"box-decoration-break|-webkit-box-decoration-break", IF_HTML, .drawn = "clone"},
    {"overflow-clip-margin", IF_HTML, .harmless = "padding-box|" ZERO},
    {"content", IF_HTML, .drawn = "url|image-set|linear-gradient|radial-gradient|conic-gradient"},

    // HTML's text
    {"-webkit-text-stroke|-webkit-text-stroke-width", IF_ANY_HTML, .harmless = "currentcolor|" ZERO},
    {"text-emphasis|text-emphasis-style|-webkit-text-emphasis|-webkit-text-emphasis-style",
     IF_ANY_HTML, .harmless = "none"},
    {"text-align-last", IF_ANY_HTML, .harmless = "auto"},
    {"text-justify", IF_ANY_HTML, .drawn = "none|inter-character|distribute"},
    {"text-underline-position", IF_ANY_HTML, .drawn = "under|from-font"},
    {"line-break|-webkit-line-break", IF_ANY_HTML, .drawn = "anywhere|loose|strict"},
    {"hyphenate-character|-webkit-hyphenate-character", IF_ANY_HTML, .harmless = "auto"},
    {"quotes", IF_ANY_HTML, .harmless = "auto"},
    {"initial-letter", IF_HTML, .harmless = "normal"},
    {"text-box|text-box-trim", IF_BOX, .harmless = "normal|none"},

    // Pseudo-elements. The value of the first two is their `content`.
    {"::before", IF_HTML, .harmless = "none|normal"},
    {"::after", IF_HTML, .harmless = "none|normal"},
    {"::first-letter", IF_HTML, .harmless = ""},
    {"::first-line", IF_HTML, .harmless = ""},
    {"::marker", IF_LIST_ITEM, .harmless = ""},
};
// clang-format on

const unsupported *skr_css_find_unsupported(const char *name, size_t size, bool readable) {
  char lower[40] = "";
  if (size >= sizeof lower)
    return NULL;
  for (size_t i = 0; i < size; i++)
    lower[i] = skr_lower(name[i]);
  // strstr() rules out most rows several times faster than the exact search.
  const size_t rows = readable ? ROWS_OF_VALUES : SKR_COUNT_OF(features);
  for (size_t i = 0; i < rows; i++)
    if (strstr(features[i].names, lower) && skr_find_keyword(name, size, features[i].names) >= 0)
      return &features[i];
  return NULL;
}

static bool is_relevant(const skr_styler *styler, relevance where, skr_dom_role role,
                        const skr_style *style) {
  const bool html = role == SKR_ROLE_HTML, box = role != SKR_ROLE_SVG;
  const skr_image_layer *mask = style->effects->mask.images;
  switch (where) {
  case IF_MASKED:
    return mask && (mask->next || !mask->link || !mask->link->target);
  case IF_BOX:
    return box;
  case IF_BACKGROUND:
    return box && style->box->background_layers.images;
  case IF_HTML:
    return html;
  case IF_POSITIONED:
    return html && style->box->position != SKR_POSITION_STATIC;
  case IF_GRID:
    return html && style->display == SKR_DISPLAY_GRID;
  case IF_LIST_ITEM:
    return html && style->display == SKR_DISPLAY_LIST_ITEM;
  case IF_ANY_HTML:
    return styler->options.has_html;
  default:
    return true;
  }
}

// A function's name counts as a word, and so does each of its arguments.
static bool changes_something(const unsupported *feature, const char *value) {
  static const char separators[] = " \t\r\n\f,()";
  for (size_t size = 0; *(value += strspn(value, separators)); value += size) {
    size = strcspn(value, separators);
    if (feature->drawn ? skr_find_keyword(value, size, feature->drawn) >= 0
                       : skr_find_keyword(value, size, feature->harmless) < 0 &&
                             skr_find_keyword(value, size, "initial|inherit|unset|revert") < 0)
      return true;
  }
  return false;
}

void skr_css_warn_of_unsupported(skr_styler *styler, const skr_node *element, skr_dom_role role,
                                 const skr_style *style) {
  bool decided[SKR_COUNT_OF(features)] = {false};
  for (size_t i = styler->declarations.count; i-- > 0;) { // the strongest comes last
    const skr_declaration *declaration = &styler->declarations.items[i];
    const unsupported *feature = declaration->property ? declaration->property->unsupported : NULL;
    if (!feature || decided[feature - features])
      continue;
    decided[feature - features] = true;
    if (!is_relevant(styler, feature->where, role, style))
      continue;
    const char *name = declaration->property->name, *value = declaration->value;
    if (skr_css_has_variables(value))
      value = skr_css_substitute(styler, style->variables, value);
    if (!value || !skr_css_charge(styler, strlen(value)) || !changes_something(feature, value))
      continue;
    if (*name == ':')
      skr_dom_warn(styler->dom, element, "the pseudo-element %s is not supported, and is ignored",
                   name);
    else
      skr_dom_warn(styler->dom, element, "\"%s: %.60s\" is not supported", name,
                   skr_skip_blanks(value));
  }
}
