// Finds the fields of a template, and sets their text.
//
// Drawing programs write <text data-card="title"><tspan x="80" y="200">One</tspan><tspan ...>, with
// the position and often the font on the lines. So where a field has no text of its own, its value
// goes into the first child that has some, and the other children are emptied.
#include "skserve/worker/worker.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_FIELD_NAME = 63 };

typedef struct reader {
  worker *owner;
  skr_context *context;
  skr_document *document;
  card_template *template;
} reader;

static bool locate(const reader *self, skr_element element, skr_element_place *place) {
  const skr_element_place *found = NULL;
  if (!worker_check(self->owner,
                    skr_document_locate(self->context, self->document, element, &found)))
    return false;
  *place = *found;
  return true;
}

static bool get_text(const reader *self, skr_element element, const char **text) {
  return worker_check(self->owner,
                      skr_document_get_text(self->context, self->document, element, text));
}

static bool get_attribute(const reader *self, skr_element element, const char *name,
                          const char **value) {
  return worker_check(
      self->owner, skr_document_get_attribute(self->context, self->document, element, name, value));
}

// The bytes of text under an element, without white space.
static bool count_letters(const reader *self, skr_element element, size_t *count) {
  const char *text = NULL;
  if (!get_text(self, element, &text))
    return false;
  for (*count = 0; *text; text++)
    *count += !strchr(" \t\r\n", *text);
  return true;
}

static bool lack_memory(const reader *self) {
  return worker_refuse(self->owner, 500, "%s", skr_status_name(SKR_ERROR_MEMORY));
}

// ---- Slots

static bool is_named(const char *name, const char *const names[]) {
  while (*names && strcmp(name, *names) != 0)
    names++;
  return *names;
}

// Text is drawn only in a text or a foreignObject. Anywhere else a value would vanish, or in a
// style sheet be taken for code. A text that has no box gets the width of the page.
static bool prepare_holder(const reader *self, skr_element element) {
  skr_element_place place;
  if (!locate(self, element, &place))
    return false;
  char name[MAX_FIELD_NAME + 1];
  snprintf(name, sizeof name, "%s", place.name);
  const uint32_t line = place.line;
  while (
      !is_named(place.name, (const char *[]){"text", "foreignObject", "style", "script", NULL}) &&
      place.parent) {
    element = place.parent;
    if (!locate(self, element, &place))
      return false;
  }
  if (strcmp(place.name, "foreignObject") == 0 && strcmp(name, "foreignObject") != 0)
    return true;
  if (strcmp(place.name, "text") != 0) {
    self->owner->result.line = line;
    return worker_refuse(self->owner, 422,
                         "data-card marks a <%s>, but a card can set only the text of a <text> or "
                         "of HTML in a <foreignObject>",
                         name);
  }
  const char *box = NULL;
  return get_attribute(self, element, "data-card-box", &box) &&
         (box ||
          worker_check(self->owner, skr_document_set_attribute(self->context, self->document,
                                                               element, "data-card-box", "auto")));
}

static bool add_slot(const reader *self, text_slot slot) {
  card_template *template = self->template;
  const char *text = NULL;
  if (!prepare_holder(self, slot.element) || !get_text(self, slot.element, &text))
    return false;
  if (!app_make_room(&template->slots, &template->slot_capacity, template->slot_count,
                     sizeof slot) ||
      !(slot.placeholder = strdup(text)))
    return lack_memory(self);
  template->slots[template->slot_count++] = slot;
  // A value would remove any markup within the text, so no card has it.
  return worker_check(self->owner, skr_document_set_text(self->context, self->document,
                                                         slot.element, slot.placeholder));
}

// Whether all of an element's text, of which it has some, lies in its children.
static bool leaves_text_to_children(const reader *self, skr_element element, bool *leaves) {
  size_t all = 0, of_children = 0;
  skr_element_place place;
  if (!count_letters(self, element, &all) || !locate(self, element, &place))
    return false;
  for (skr_element child = place.first_child; child; child = place.next_sibling) {
    size_t count = 0;
    if (!count_letters(self, child, &count) || !locate(self, child, &place))
      return false;
    of_children += count;
  }
  *leaves = all > 0 && of_children == all;
  return true;
}

// `*next` has the field, and `takes_value` until a slot has been added.
static bool add_slots_under(const reader *self, skr_element element, text_slot *next) {
  bool leaves = false;
  skr_element_place place;
  if (!leaves_text_to_children(self, element, &leaves) || !locate(self, element, &place))
    return false;
  if (!leaves) {
    next->element = element;
    const bool added = add_slot(self, *next);
    next->takes_value = false;
    return added;
  }
  for (skr_element child = place.first_child; child; child = place.next_sibling) {
    size_t count = 0;
    if (!count_letters(self, child, &count) || !locate(self, child, &place))
      return false;
    const bool is_drawn = !is_named(place.name, (const char *[]){"title", "desc", "style", NULL});
    if (count && is_drawn && !add_slots_under(self, child, next))
      return false;
  }
  return true;
}

// ---- Fields

// Several elements may show one field.
static bool find_field(const reader *self, const char *name, size_t *field) {
  static const char letters[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_.";
  field_names *names = &self->template->names;
  for (*field = 0; *field < names->count; ++*field)
    if (strcmp(name, names->items[*field]) == 0)
      return true;
  if (!*name || name[strspn(name, letters)] || strlen(name) > MAX_FIELD_NAME ||
      query_reserves(name))
    return worker_refuse(self->owner, 422,
                         "data-card=\"%.100s\" is no name for a field: one has up to %d ASCII "
                         "letters, digits and -_. and is none of sig, expires and v",
                         name, MAX_FIELD_NAME);
  if (names->count == APP_COUNT_OF(names->items))
    return worker_refuse(self->owner, 422, "a template has at most %zu fields", names->count);
  names->items[names->count] = strdup(name);
  return names->items[names->count] ? ++names->count : lack_memory(self);
}

static bool read_field(const reader *self, skr_element element) {
  skr_element_place place;
  const char *name = NULL;
  text_slot next = {.takes_value = true};
  if (!locate(self, element, &place) || !get_attribute(self, element, "data-card", &name))
    return false;
  self->owner->result.line = place.line;
  if (!find_field(self, name ? name : "", &next.field) || !add_slots_under(self, element, &next))
    return false;
  if (next.takes_value)
    return worker_refuse(self->owner, 422, "data-card marks an element that draws no text");
  self->owner->result.line = 0;
  return true;
}

static bool select_elements(const reader *self, const char *selectors, skr_elements *found) {
  return worker_check(self->owner,
                      skr_document_select(self->context, self->document, selectors, found));
}

static bool read_fields(const reader *self) {
  skr_elements found;
  skr_element_place place;
  if (!select_elements(self, "[data-card] [data-card]", &found))
    return false;
  if (found.count) {
    if (locate(self, found.items[0], &place))
      self->owner->result.line = place.line;
    return worker_refuse(self->owner, 422, "one element with data-card lies within another");
  }
  app_bytes copy = {0}; // the list lasts only until the next call
  bool read =
      select_elements(self, "[data-card]", &found) &&
      (!found.count || app_bytes_append(&copy, found.items, found.count * sizeof *found.items) ||
       lack_memory(self));
  for (size_t i = 0; read && i < found.count; i++)
    read = read_field(self, ((const skr_element *)copy.data)[i]);
  free(copy.data);
  return read;
}

bool template_read(worker *owner, skr_document *document, card_template *self) {
  skr_context *context = owner->session.context;
  const reader state = {.owner = owner, .context = context, .document = document, .template = self};
  const bool read = worker_check(owner, skr_document_begin_edits(context, document)) &&
                    read_fields(&state) &&
                    worker_check(owner, skr_document_end_edits(context, document));
  skr_document_cancel_edits(document);
  return read;
}

// Setting a text costs a little even if it is the same, and setting an empty one costs a recording
// of the whole document.
static skr_status set_if_different(skr_context *context, skr_document *document,
                                   skr_element element, const char *text) {
  const char *old = NULL;
  const skr_status status = skr_document_get_text(context, document, element, &old);
  return status != SKR_OK || strcmp(old, text) == 0
             ? status
             : skr_document_set_text(context, document, element, text);
}

// Every slot is visited every time, so a card never shows anything of the one before it.
bool template_fill(worker *owner, skr_document *document, const card_template *self,
                   const char *const values[]) {
  skr_context *context = owner->session.context;
  bool filled = worker_check(owner, skr_document_begin_edits(context, document));
  for (size_t i = 0; filled && i < self->slot_count; i++) {
    const text_slot *slot = &self->slots[i];
    const char *value = values[slot->field];
    const char *text = !value ? slot->placeholder : slot->takes_value ? value : "";
    const skr_status status = set_if_different(context, document, slot->element, text);
    filled = status == SKR_ERROR_ARGUMENT
                 ? worker_refuse(owner, 400, "%s: %s", self->names.items[slot->field],
                                 skr_context_message(context))
                 : worker_check(owner, status);
  }
  filled = filled && worker_check(owner, skr_document_end_edits(context, document));
  skr_document_cancel_edits(document);
  return filled;
}

void template_clear(card_template *self) {
  for (size_t i = 0; i < self->names.count; i++)
    free((char *)self->names.items[i]);
  for (size_t i = 0; i < self->slot_count; i++)
    free(self->slots[i].placeholder);
  free(self->slots);
  *self = (card_template){0};
}
