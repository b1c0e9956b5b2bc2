// The calls of skrender/edit.h. They take much the same arguments, so one function serves all:
// edit(document, timeout, operation, element, other, name, value, time, box) gives bytes or None.
// The bytes are text, or packed numbers.
#include "native.h"

#include <skrender/edit.h>

typedef struct request {
  document *target;
  skr_element element, other;
  const char *name, *value;
  double time;
  skr_rect box;
  buffer answer;
  bool missing; // the answer is None
} request;

// What every operation passes first.
#define DOCUMENT running->engine->context, self->target->document
#define OPERATION(name) static skr_status name(call *running, request *self)

// ---- Answers, which each pass a failure on

static skr_status answer_bytes(request *self, skr_status status, const void *bytes, size_t size) {
  return status == SKR_OK ? buffer_write(&self->answer, bytes, size) : status;
}

static skr_status answer_text(request *self, skr_status status, const char *const *text) {
  self->missing = !*text;
  return *text ? answer_bytes(self, status, *text, strlen(*text)) : status;
}

static skr_status answer_element(request *self, skr_status status, const skr_element *element) {
  return answer_bytes(self, status, element, *element ? sizeof *element : 0);
}

static skr_status answer_elements(request *self, skr_status status, const skr_elements *all) {
  return answer_bytes(self, status, all->items, all->count * sizeof *all->items);
}

// ---- Finding

OPERATION(find) {
  skr_element found = 0;
  return answer_element(self, skr_document_find(DOCUMENT, self->name, &found), &found);
}

OPERATION(select_all) {
  skr_elements found = {0};
  return answer_elements(self, skr_document_select(DOCUMENT, self->name, &found), &found);
}

OPERATION(element_at) {
  skr_element found = 0;
  skr_status status = document_show(running, self->target, self->time);
  if (status == SKR_OK)
    status = skr_document_element_at(DOCUMENT, self->box.x0, self->box.y0, &found);
  return answer_element(self, status, &found);
}

OPERATION(elements_in) {
  skr_elements found = {0};
  skr_status status = document_show(running, self->target, self->time);
  if (status == SKR_OK)
    status = skr_document_elements_in(DOCUMENT, self->box, &found);
  return answer_elements(self, status, &found);
}

// Four numbers, and the name.
OPERATION(locate) {
  const skr_element_place *place = NULL;
  const skr_status status = skr_document_locate(DOCUMENT, self->element, &place);
  if (status != SKR_OK)
    return status;
  const uint32_t numbers[] = {place->line, place->parent, place->first_child, place->next_sibling};
  return answer_text(self, answer_bytes(self, status, numbers, sizeof numbers), &place->name);
}

// The box of the geometry, and that of what is painted.
OPERATION(bounds) {
  skr_element_info info = SKR_ELEMENT_INFO_INIT;
  skr_status status = document_show(running, self->target, self->time);
  if (status == SKR_OK)
    status = skr_document_element(DOCUMENT, self->name, &info, NULL);
  const skr_rect boxes[] = {info.geometry, info.painted};
  return answer_bytes(self, status, boxes, sizeof boxes);
}

// ---- Content

OPERATION(get_attribute) {
  const char *value = NULL;
  return answer_text(self, skr_document_get_attribute(DOCUMENT, self->element, self->name, &value),
                     &value);
}

OPERATION(set_attribute) {
  return skr_document_set_attribute(DOCUMENT, self->element, self->name, self->value);
}

OPERATION(get_style) {
  const char *value = NULL;
  return answer_text(self, skr_document_get_style(DOCUMENT, self->element, self->name, &value),
                     &value);
}

OPERATION(set_style) {
  return skr_document_set_style(DOCUMENT, self->element, self->name, self->value);
}

OPERATION(has_class) {
  bool present = false;
  const skr_status status = skr_document_has_class(DOCUMENT, self->element, self->name, &present);
  self->missing = !present;
  return status;
}

OPERATION(set_class) {
  return skr_document_set_class(DOCUMENT, self->element, self->name, self->value != NULL);
}

OPERATION(get_text) {
  const char *text = NULL;
  return answer_text(self, skr_document_get_text(DOCUMENT, self->element, &text), &text);
}

OPERATION(set_text) {
  return skr_document_set_text(DOCUMENT, self->element, self->name);
}

// ---- Structure

OPERATION(insert) {
  skr_element first = 0;
  return answer_element(
      self, skr_document_insert(DOCUMENT, self->element, self->other, self->name, &first), &first);
}

OPERATION(remove_element) {
  return skr_document_remove(DOCUMENT, self->element);
}

OPERATION(write_svg) {
  const char *text = NULL;
  size_t size = 0;
  const skr_status status = skr_document_write(DOCUMENT, &text, &size);
  return answer_bytes(self, status, text, size);
}

OPERATION(begin_edits) {
  if (self->target->editing)
    return call_refuse(running, SKR_ERROR_ARGUMENT, "the document is in a batch of edits already");
  const skr_status status = skr_document_begin_edits(DOCUMENT);
  self->target->editing = status == SKR_OK;
  return status;
}

OPERATION(end_edits) {
  self->target->editing = false;
  return skr_document_end_edits(DOCUMENT);
}

OPERATION(cancel_edits) {
  (void)running;
  self->target->editing = false;
  skr_document_cancel_edits(self->target->document);
  return SKR_OK;
}

// ---- Choosing the operation

static const struct operation {
  const char *name;
  skr_status (*perform)(call *running, request *self);
} operations[] = {
    {"find", find},
    {"select", select_all},
    {"element_at", element_at},
    {"elements_in", elements_in},
    {"locate", locate},
    {"bounds", bounds},
    {"get_attribute", get_attribute},
    {"set_attribute", set_attribute},
    {"get_style", get_style},
    {"set_style", set_style},
    {"has_class", has_class},
    {"set_class", set_class},
    {"get_text", get_text},
    {"set_text", set_text},
    {"insert", insert},
    {"remove", remove_element},
    {"write", write_svg},
    {"begin_edits", begin_edits},
    {"end_edits", end_edits},
    {"cancel_edits", cancel_edits},
};

typedef struct named_request {
  const char *operation;
  request request;
} named_request;

static skr_status edit_task(call *running, void *arguments) {
  named_request *self = arguments;
  for (size_t i = 0; i < sizeof operations / sizeof *operations; i++)
    if (strcmp(operations[i].name, self->operation) == 0)
      return operations[i].perform(running, &self->request);
  return call_refuse(running, SKR_ERROR_ARGUMENT, "there is no such operation");
}

static PyObject *edit(PyObject *Py_UNUSED(module), PyObject *arguments) {
  handle *held = NULL;
  double timeout = 0;
  named_request job = {0};
  request *self = &job.request;
  if (!PyArg_ParseTuple(arguments, "O&dsIIszd(dddd)", to_document, &held, &timeout, &job.operation,
                        &self->element, &self->other, &self->name, &self->value, &self->time,
                        &self->box.x0, &self->box.y0, &self->box.x1, &self->box.y1))
    return NULL;
  self->target = held->object;
  const bool succeeded = engine_run(held->engine, timeout, edit_task, &job);
  if (succeeded && self->missing)
    return none_if(true);
  return buffer_finish(&self->answer, succeeded);
}

PyMethodDef edit_functions[] = {
    {"edit", edit, METH_VARARGS, NULL},
    {0},
};
