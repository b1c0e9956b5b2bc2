// The list of unsupported CSS, made from the properties that Chromium 156 knows. When a feature
// becomes supported, delete its row.
#include "css/unsupported.h"

#include <string.h>

// The elements on which a feature would show.
typedef enum relevance {
  ALWAYS,
  IF_BOX,        // an HTML element, a foreignObject or the root
  IF_BACKGROUND, // such a box, with a background image
  IF_HTML,
  IF_POSITIONED, // an HTML element that is not static
  IF_ANY_HTML,   // the property is inherited and affects only HTML, of which the document has some
} relevance;

// All three lists are separated by bars. A row has either `harmless` or `drawn`.
typedef struct skr_unsupported {
  const char *names; // of properties that override one another
  relevance where;
  const char *harmless; // a value that has only these words changes nothing
  const char *drawn;    // a value changes nothing unless it has one of these
} unsupported;

#define ZERO "0|0px|0em|0%"
#define WEBKIT_LOGICAL(name)                                                                       \
  "-webkit-" name "-before|-webkit-" name "-after|-webkit-" name "-start|-webkit-" name "-end"
#define LINE_STYLES "solid|double|dotted|dashed|groove|ridge|inset|outset"

enum { ROWS_OF_VALUES = 5 }; // the first group below

// clang-format off
static const unsupported features[] = {
    // Values of properties that are otherwise supported
    {"transform|-webkit-transform", IF_BOX, .drawn = "perspective"},
    {"background", IF_BOX, .drawn = "fixed"},
    {"display", IF_HTML, .drawn = "ruby|math|table-caption|table-footer-group"},
    {"text-wrap|text-wrap-style", IF_ANY_HTML, .drawn = "balance|pretty"},
    {"hyphens", IF_ANY_HTML, .drawn = "auto"},

    // Any element
    {"all", ALWAYS, .drawn = "initial|inherit|unset|revert|revert-layer"},
    {"content-visibility", ALWAYS, .drawn = "hidden"},
    {"image-orientation", ALWAYS, .drawn = "none"},
    {"-webkit-transform-origin-x|-webkit-transform-origin-y", ALWAYS, .harmless = ""},
    {"-webkit-mask-box-image|-webkit-mask-box-image-source", ALWAYS, .harmless = "none"},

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
    {"-webkit-box-reflect", IF_BOX, .drawn = "above|below|left|right"},
    {"zoom", IF_BOX, .harmless = "normal|1|100%"},
    {"border-image|border-image-source|-webkit-border-image", IF_BOX, .harmless = "none"},
    {"border-shape", IF_BOX, .harmless = "none"},
    {"corner-shape|corner-top-left-shape|corner-top-right-shape|corner-bottom-left-shape|"
     "corner-bottom-right-shape|corner-top-shape|corner-bottom-shape|corner-left-shape|"
     "corner-right-shape", IF_BOX, .harmless = "round|superellipse|1"},
    {WEBKIT_LOGICAL("border"), IF_BOX, .drawn = LINE_STYLES},
    {WEBKIT_LOGICAL("padding") "|" WEBKIT_LOGICAL("margin"), IF_BOX, .harmless = ZERO},
    {"background-attachment", IF_BACKGROUND, .drawn = "fixed"},

    // HTML's layout
    {"position-area", IF_POSITIONED, .harmless = "none"},
    {"contain", IF_HTML, .drawn = "strict|content|size|inline-size|paint"},
    {"-webkit-box-align|-webkit-box-pack", IF_HTML, .drawn = "center|end|justify"},
    {"columns|column-count|column-width|-webkit-columns|-webkit-column-count|-webkit-column-width",
     IF_HTML, .harmless = "auto|1"},
    {"empty-cells", IF_HTML, .drawn = "hide"},
    {"list-style-image", IF_ANY_HTML, .harmless = "none"},
    {"object-view-box", IF_HTML, .harmless = "none"},

    // HTML's painting
    {"perspective|-webkit-perspective", IF_HTML, .harmless = "none"},
    {"backface-visibility|-webkit-backface-visibility", IF_HTML, .drawn = "hidden"},
    {"box-decoration-break|-webkit-box-decoration-break", IF_HTML, .drawn = "clone"},
    {"overflow-clip-margin", IF_HTML, .harmless = "padding-box|content-box|" ZERO},

    // HTML's text
    {"text-emphasis|text-emphasis-style|-webkit-text-emphasis|-webkit-text-emphasis-style",
     IF_ANY_HTML, .harmless = "none"},
    {"text-justify", IF_ANY_HTML, .drawn = "none|inter-character|distribute"},
    {"text-underline-position", IF_ANY_HTML, .drawn = "under|from-font"},
    {"line-break|-webkit-line-break", IF_ANY_HTML, .drawn = "anywhere|loose|strict"},
    {"hyphenate-character|-webkit-hyphenate-character", IF_ANY_HTML, .harmless = "auto"},
    {"initial-letter", IF_HTML, .harmless = "normal"},
    {"text-box|text-box-trim", IF_BOX, .harmless = "normal|none"},

    // Pseudo-elements
    {"::first-letter", IF_HTML, .harmless = ""},
    {"::first-line", IF_HTML, .harmless = ""},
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
  switch (where) {
  case IF_BOX:
    return box;
  case IF_BACKGROUND:
    return box && style->box->background_layers.images;
  case IF_HTML:
    return html;
  case IF_POSITIONED:
    return html && style->box->position != SKR_POSITION_STATIC;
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
