// A template is a document whose elements with data-card="NAME" are its fields. A card sets their
// text, and nothing else.
#pragma once

#include "skserve/query.h"

#include <skrender/edit.h>

// An element whose text is set for each card.
typedef struct text_slot {
  skr_element element;
  size_t field;      // among the template's names
  bool takes_value;  // or else it holds a further line of the placeholder, which a value removes
  char *placeholder; // the template's own text
} text_slot;

// All zeros is a template without fields.
typedef struct card_template {
  field_names names;
  text_slot *slots;
  size_t slot_count, slot_capacity;
} card_template;

struct worker;

// These set the worker's result if they fail. Clear a template whether or not it was read.
bool template_read(struct worker *owner, skr_document *document, card_template *self);
bool template_fill(struct worker *owner, skr_document *document, const card_template *self,
                   const char *const values[]);

void template_clear(card_template *self);
