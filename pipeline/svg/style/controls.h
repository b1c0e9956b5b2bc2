// HTML's form controls: what kind each is, and its part of the user agent style sheet.
#pragma once

#include "css/style.h"
#include "xml/tree.h"

// A box whose look is built in.
typedef enum skr_widget {
  SKR_NO_WIDGET,
  SKR_WIDGET_BULLET, // the marker of a list item, if it is a shape
  SKR_WIDGET_CHECK_BOX,
  SKR_WIDGET_RADIO,
  SKR_WIDGET_BUTTON,
  SKR_WIDGET_FIELD,
  SKR_WIDGET_TEXT_AREA,
  SKR_WIDGET_MENU,
} skr_widget;

static inline bool skr_is_form_control(const skr_node *element) {
  return element->tag >= SKR_TAG_HTML_BUTTON && element->tag <= SKR_TAG_HTML_TEXTAREA;
}

// SKR_NO_WIDGET for any other element, and for an input of a type that is not drawn.
skr_widget skr_widget_of(const skr_node *element);

const char *skr_control_declarations(const skr_node *control);

// Whether a control has the browser's look, which it loses with a background or a border of the
// author's.
bool skr_has_native_look(const skr_node *control, const skr_style *style);
