// Fields: the places in a document that --set, --text and the columns of --rows fill.
#pragma once

#include "common/session.h"

#include <skrender/edit.h>

// --set and --text.
typedef struct assignments {
  app_list attributes, texts;
} assignments;

static inline bool has_assignments(const assignments *given) {
  return given->attributes.count || given->texts.count;
}

APP_PARSER(parse_attribute_assignment); // app_list, from "SELECTOR.NAME=VALUE"
APP_PARSER(parse_text_assignment);      // app_list, from "SELECTOR=TEXT"

// The text or one attribute of some elements. All zeros is none.
typedef struct field {
  char *selector;
  const char *attribute; // NULL for the text; it lies in the block of `selector`
  skr_element *elements;
  size_t count;
} field;

// `target` is a selector, which for an attribute is followed by a dot and its name. A bare word
// stands for the element with that id or that data-card. It may match nothing. Free the field
// whether or not this fails.
bool field_find(skr_context *context, skr_document *document, const char *target, size_t length,
                bool is_attribute, field *found, app_error *error);
void field_free(field *self);

bool field_set(skr_context *context, skr_document *document, const field *self, const char *value,
               app_error *error);

// The same through --set and --text, for a document that the session has just loaded.
bool apply_assignments(app_session *session, skr_document *document, const assignments *given,
                       app_error *error);

// Ends the edits, or after a failure cancels them. `done` says whether they have gone well so far.
bool end_edits(app_session *session, skr_document *document, bool done, app_error *error);
