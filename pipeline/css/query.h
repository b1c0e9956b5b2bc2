// What editing a document asks of the style engine, besides styles.
#pragma once

#include "css/styler.h"

// ---- Selectors from outside the sheets

typedef struct skr_selector skr_selector;

// NULL if the list of selectors is invalid. It lasts as long as the styler and the text.
const skr_selector *skr_styler_parse_selectors(skr_styler *styler, const char *text);
bool skr_styler_matches(skr_styler *styler, const skr_selector *list, const skr_node *element);

// ---- Declarations

typedef enum skr_value_verdict {
  SKR_VALUE_VALID, // or of a property that is known but not drawn
  SKR_VALUE_INVALID,
  SKR_PROPERTY_UNKNOWN,
} skr_value_verdict;

// Checks one declaration of a style attribute, or with `as_attribute` a presentation attribute. A
// value that would run on into the next declaration is invalid.
skr_value_verdict skr_styler_check(skr_styler *styler, const char *name, const char *value,
                                   bool as_attribute);

// A declaration in the text of a style attribute, without blanks around its parts.
typedef struct skr_declaration_text {
  const char *name, *value;
  size_t name_size, value_size; // the value's is 0 if the declaration is malformed
} skr_declaration_text;

// Steps through such a text, which has no comments. Returns false at its end.
bool skr_next_declaration(const char **cursor, skr_declaration_text *declaration);

// ---- Changes to the document

// Whether a change of this attribute may restyle more than its element and what lies under that.
// `number` is as in skr_dom_attribute, and `always_tested` is for class and for the attributes that
// pseudo-classes read.
bool skr_styler_reaches_out(const skr_styler *styler, uint32_t number, bool always_tested);

// Whether some element takes a property from its parent that is not inherited by default.
bool skr_styler_passes_on_all(const skr_styler *styler);

// Call this before styling the elements from index `first` up to `end` again.
void skr_styler_forget(skr_styler *styler, uint32_t first, uint32_t end);

// The memory that grows with each new style, and is freed only with the styler.
size_t skr_styler_bytes(const skr_styler *styler);
