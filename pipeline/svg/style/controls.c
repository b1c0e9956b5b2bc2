// The kinds and the default styles of form controls; see controls.h. The figures are those that
// Chromium shows in its light colour scheme.
#include "svg/style/controls.h"

#include "css/reader.h"

#include <string.h>

#define CONTROL(font, more)                                                                        \
  "display:inline-block;font:13.3333px " font ";letter-spacing:normal;word-spacing:normal;"        \
  "text-transform:none;text-indent:0;text-shadow:none;text-align:start;color:#000;" more
#define BOTH_STATES(declarations, disabled)                                                        \
  { declarations, declarations ";" disabled }
#define GREYED(color) "color:" color ";background:#efefef4d;border-color:#7676764d"
#define TOGGLE(margin)                                                                             \
  BOTH_STATES(CONTROL("sans-serif", "box-sizing:border-box;margin:" margin), "")
#define BUTTON(more)                                                                               \
  BOTH_STATES(CONTROL("sans-serif", "box-sizing:border-box;padding:1px 6px;text-align:center;"     \
                                    "background:#efefef;"                                          \
                                    "border:2px outset #000" more),                                \
              GREYED("#1010104d"))

static int type_of(const skr_node *input, const char *types) {
  const char *type = skr_node_get(input, SKR_ATTR_TYPE);
  return type ? skr_find_keyword(type, strlen(type), types) : -1;
}

// An input of an unknown type is a text field.
skr_widget skr_widget_of(const skr_node *element) {
  if (element->tag != SKR_TAG_HTML_INPUT)
    return element->tag == SKR_TAG_HTML_BUTTON     ? SKR_WIDGET_BUTTON
           : element->tag == SKR_TAG_HTML_SELECT   ? SKR_WIDGET_MENU
           : element->tag == SKR_TAG_HTML_TEXTAREA ? SKR_WIDGET_TEXT_AREA
                                                   : SKR_NO_WIDGET;
  const int type = type_of(element, "range|color|file|image|date|time|datetime-local|month|week ? "
                                    "checkbox radio button|submit|reset");
  return type < 0 || type == SKR_WIDGET_BULLET ? SKR_WIDGET_FIELD : (skr_widget)type;
}

const char *skr_control_declarations(const skr_node *control) {
  static const char *const input_button[] = BUTTON(";white-space:pre;overflow:clip");
  static const char *const declarations[][2] = {
      [SKR_WIDGET_CHECK_BOX] = TOGGLE("3px 3px 3px 4px"),
      [SKR_WIDGET_RADIO] = TOGGLE("3px 3px 0 5px"),
      [SKR_WIDGET_BUTTON] = BUTTON(""),
      [SKR_WIDGET_FIELD] =
          BOTH_STATES(CONTROL("sans-serif", "padding:1px 2px;white-space:pre;overflow:clip;"
                                            "background:#fff;border:2px inset #767676"),
                      GREYED("#545454")),
      [SKR_WIDGET_TEXT_AREA] =
          BOTH_STATES(CONTROL("monospace", "padding:2px;white-space:pre-wrap;overflow:auto;"
                                           "overflow-wrap:break-word;background:#fff;"
                                           "border:1px solid #767676"),
                      GREYED("#545454")),
      [SKR_WIDGET_MENU] =
          BOTH_STATES(CONTROL("sans-serif", "box-sizing:border-box;white-space:nowrap;"
                                            "overflow:clip;"
                                            "background:#efefef;border:1px solid #767676"),
                      GREYED("#545454"))};
  const skr_widget widget = skr_widget_of(control);
  const bool is_input = control->tag == SKR_TAG_HTML_INPUT;
  const bool disabled = skr_node_get(control, SKR_ATTR_DISABLED);
  if (is_input && type_of(control, "hidden") == 0)
    return "display:none";
  return (is_input && widget == SKR_WIDGET_BUTTON ? input_button : declarations[widget])[disabled];
}

bool skr_has_native_look(const skr_node *control, const skr_style *style) {
  const skr_box_style *box = style->box;
  const skr_widget widget = skr_widget_of(control);
  if (box->no_appearance || widget <= SKR_WIDGET_RADIO)
    return !box->no_appearance;
  const bool disabled = skr_node_get(control, SKR_ATTR_DISABLED);
  const bool is_grey = disabled || widget == SKR_WIDGET_BUTTON || widget == SKR_WIDGET_MENU;
  const skr_line_pattern pattern = widget == SKR_WIDGET_BUTTON  ? SKR_PATTERN_OUTSET
                                   : widget == SKR_WIDGET_FIELD ? SKR_PATTERN_INSET
                                                                : SKR_PATTERN_SOLID;
  skr_color background = {0}, border = {0};
  skr_parse_color(disabled ? "#efefef4d" : is_grey ? "#efefef" : "#fff", &background);
  skr_parse_color(disabled                      ? "#7676764d"
                  : widget == SKR_WIDGET_BUTTON ? "#000"
                                                : "#767676",
                  &border);
  bool untouched = skr_same_color(box->background, background) && !box->background_layers.images;
  for (skr_side side = SKR_TOP; side <= SKR_LEFT; side++)
    untouched &= box->border_pattern[side] == pattern &&
                 box->border_width[side] == (pattern == SKR_PATTERN_SOLID ? 1.0F : 2.0F) &&
                 skr_same_color(box->border_color[side], border) &&
                 skr_length_resolve(box->border_radius[0][side], 1) == 0;
  return untouched;
}
