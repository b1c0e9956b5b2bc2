// Finds and fills fields; see fields.h.
#include "skrender/template/fields.h"

#include <stdlib.h>
#include <string.h>

// The length of what comes before the first "=" outside the brackets of a selector.
static size_t target_length(const char *assignment) {
  size_t length = 0;
  for (bool inside = false; assignment[length] && (inside || assignment[length] != '='); length++)
    inside = assignment[length] == '[' || (inside && assignment[length] != ']');
  return length;
}

APP_PARSER(parse_attribute_assignment) {
  const size_t length = target_length(text);
  if (!text[length] || !memchr(text, '.', length))
    return app_fail(error, "a selector, an attribute and a value, such as '#box.fill=red'");
  return app_parse_list(option, text, target, error);
}

APP_PARSER(parse_text_assignment) {
  const size_t length = target_length(text);
  if (!length || !text[length])
    return app_fail(error, "a selector and a text, such as '#title=Hello'");
  return app_parse_list(option, text, target, error);
}

// ---- Finding

static bool keep_element(field *self, size_t *capacity, skr_element element, app_error *error) {
  if (!app_make_room(&self->elements, capacity, self->count, sizeof element))
    return app_fail(error, "out of memory");
  self->elements[self->count++] = element;
  return true;
}

// Keeps the matches of the field's selector or, with `by_card`, the elements whose data-card it is.
static bool keep_matches(skr_context *context, skr_document *document, bool by_card, field *self,
                         app_error *error) {
  const char *selector = by_card ? "[data-card]" : self->selector;
  skr_elements all;
  size_t capacity = 0, kept = 0;
  if (skr_document_select(context, document, selector, &all) != SKR_OK)
    return app_context_fail(context, error);
  for (size_t i = 0; i < all.count; i++)
    if (!keep_element(self, &capacity, all.items[i], error))
      return false;
  for (size_t i = 0; i < self->count; i++) {
    const char *own = NULL;
    if (by_card && skr_document_get_attribute(context, document, self->elements[i], "data-card",
                                              &own) != SKR_OK)
      return app_context_fail(context, error);
    if (!by_card || (own && strcmp(own, self->selector) == 0))
      self->elements[kept++] = self->elements[i];
  }
  self->count = kept;
  return true;
}

// A name that begins with "data-" is the author's own, which a style sheet may test.
static bool check_attribute_name(skr_context *context, skr_document *document, const char *name,
                                 app_error *error) {
  bool known = strncmp(name, "data-", strlen("data-")) == 0;
  if (!known && skr_document_knows_name(context, document, name, &known) != SKR_OK)
    return app_context_fail(context, error);
  return known ||
         app_fail(error, "\"%s\" is no attribute or property that affects the picture", name);
}

// An id is tried as it is written first, since many are not valid in a selector.
bool field_find(skr_context *context, skr_document *document, const char *target, size_t length,
                bool is_attribute, field *found, app_error *error) {
  char *selector = calloc(length + 1, 1);
  *found = (field){.selector = selector};
  if (!selector)
    return app_fail(error, "out of memory");
  memcpy(selector, target, length);
  char *dot = is_attribute ? strrchr(selector, '.') : NULL;
  if (dot) {
    *dot = 0;
    found->attribute = dot + 1;
    if (!check_attribute_name(context, document, found->attribute, error))
      return false;
  }
  skr_element named = 0;
  if (skr_document_find(context, document, selector + (*selector == '#'), &named) != SKR_OK)
    return app_context_fail(context, error);
  if (named)
    return keep_element(found, &(size_t){0}, named, error);
  const bool is_bare = !strpbrk(selector, "#[") && *selector != '.' && *selector != ':';
  return keep_matches(context, document, is_bare, found, error);
}

void field_free(field *self) {
  free(self->selector);
  free(self->elements);
}

// ---- Filling

// A style attribute or a sheet would override an attribute such as fill, so a value that CSS has
// too is also set as a style.
static skr_status set_one(skr_context *context, skr_document *document, skr_element element,
                          const char *name, const char *value) {
  if (!name)
    return skr_document_set_text(context, document, element, value);
  if (strncmp(name, "--", 2) == 0)
    return skr_document_set_style(context, document, element, name, value);
  skr_status status = skr_document_set_attribute(context, document, element, name, value);
  if (status != SKR_OK)
    return status;
  status = skr_document_set_style(context, document, element, name, value);
  if (status != SKR_ERROR_ARGUMENT)
    return status;
  const char *overriding = NULL;
  status = skr_document_get_style(context, document, element, name, &overriding);
  return overriding ? skr_document_set_style(context, document, element, name, NULL) : status;
}

bool field_set(skr_context *context, skr_document *document, const field *self, const char *value,
               app_error *error) {
  for (size_t i = 0; i < self->count; i++)
    if (set_one(context, document, self->elements[i], self->attribute, value) != SKR_OK)
      return app_context_fail(context, error);
  return true;
}

static bool apply_list(skr_context *context, skr_document *document, const app_list *list,
                       bool is_attribute, app_error *error) {
  bool done = true;
  for (size_t i = 0; i < list->count && done; i++) {
    const char *assignment = list->items[i];
    const size_t length = target_length(assignment);
    field found;
    done = field_find(context, document, assignment, length, is_attribute, &found, error) &&
           (found.count || app_fail(error, "no element matches \"%s\"", found.selector)) &&
           field_set(context, document, &found, assignment + length + 1, error);
    field_free(&found);
  }
  return done;
}

bool end_edits(app_session *session, skr_document *document, bool done, app_error *error) {
  done = done && (skr_document_end_edits(session->context, document) == SKR_OK ||
                  app_context_fail(session->context, error));
  skr_document_cancel_edits(document);
  const app_output *conflict = session->conflict;
  session->conflict = NULL;
  return conflict ? app_fail(error, "not drawn, because it uses %s, which is an output of this run",
                             conflict->path)
                  : done;
}

bool apply_assignments(app_session *session, skr_document *document, const assignments *given,
                       app_error *error) {
  skr_context *context = session->context;
  app_error cause;
  if (!has_assignments(given))
    return true;
  const bool done =
      (skr_document_begin_edits(context, document) == SKR_OK ||
       app_context_fail(context, &cause)) &&
      apply_list(context, document, &given->attributes, /*is_attribute=*/true, &cause) &&
      apply_list(context, document, &given->texts, /*is_attribute=*/false, &cause);
  return end_edits(session, document, done, &cause) ||
         app_fail(error, "%s: %s", session->loading, cause.text);
}
