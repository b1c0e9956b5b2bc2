// The calls of skrender/edit.h and the document's time. The request's `action` names the call.
#include "operations.h"

#include <skrender/animation.h>
#include <skrender/edit.h>

#include <string.h>

// The arguments that most calls have.
typedef struct edit {
  skr_context *context;
  skr_document *document;
  skr_element element;
  const char *name, *value;
  span request;
  buffer *answer;
} edit;

static void put_element(const edit *call, const char *name, skr_element element) {
  if (element)
    message_put_number(call->answer, name, element);
}

static void put_elements(const edit *call, skr_elements elements) {
  for (size_t i = 0; i < elements.count; i++)
    put_element(call, "element", elements.items[i]);
}

// ---- The whole document

static skr_status describe(const edit *call) {
  const skr_timing_info *timing = skr_document_timing(call->document);
  message_put_number(call->answer, "width", skr_document_width(call->document));
  message_put_number(call->answer, "height", skr_document_height(call->document));
  message_put_number(call->answer, "duration", timing->duration);
  return SKR_OK;
}

static skr_status set_time(const edit *call) {
  return skr_document_set_time(call->context, call->document,
                               message_number(call->request, "time", SKR_TIME_AT_REST));
}

static skr_status plan_frames(const edit *call) {
  skr_animation_options options = SKR_ANIMATION_OPTIONS_INIT;
  options.format = SKR_ANIMATION_RGBA;
  options.fps = message_number(call->request, "fps", options.fps);
  options.start = message_number(call->request, "time", options.start);
  options.duration = message_number(call->request, "duration", options.duration);
  options.max_frames = UINT32_MAX; // they are drawn one at a time, as they are asked for
  uint32_t count = 0;
  TRY(skr_animation_plan(call->context, call->document, &options, &count));
  message_put_number(call->answer, "count", count);
  message_put_number(call->answer, "start", options.start);
  message_put_number(call->answer, "fps", options.fps);
  return SKR_OK;
}

static skr_status write_markup(const edit *call) {
  const char *text = NULL;
  size_t size = 0;
  TRY(skr_document_write(call->context, call->document, &text, &size));
  message_put(call->answer, "value", text, size);
  return SKR_OK;
}

static skr_status begin_edits(const edit *call) {
  return skr_document_begin_edits(call->context, call->document);
}

static skr_status end_edits(const edit *call) {
  return skr_document_end_edits(call->context, call->document);
}

static skr_status cancel_edits(const edit *call) {
  skr_document_cancel_edits(call->document);
  return SKR_OK;
}

// ---- Finding elements

static skr_status find_by_id(const edit *call) {
  skr_element found = 0;
  TRY(skr_document_find(call->context, call->document, call->value, &found));
  put_element(call, "element", found);
  return SKR_OK;
}

static skr_status select_all(const edit *call) {
  skr_elements found = {0};
  TRY(skr_document_select(call->context, call->document, call->value, &found));
  put_elements(call, found);
  return SKR_OK;
}

static skr_status element_at(const edit *call) {
  skr_point point = {0};
  skr_element found = 0;
  (void)message_copy(call->request, "point", &point, sizeof point);
  TRY(skr_document_element_at(call->context, call->document, point.x, point.y, &found));
  put_element(call, "element", found);
  return SKR_OK;
}

static skr_status elements_in(const edit *call) {
  skr_rect box = {0};
  skr_elements found = {0};
  (void)message_copy(call->request, "box", &box, sizeof box);
  TRY(skr_document_elements_in(call->context, call->document, box, &found));
  put_elements(call, found);
  return SKR_OK;
}

static skr_status locate(const edit *call) {
  const skr_element_place *place = NULL;
  TRY(skr_document_locate(call->context, call->document, call->element, &place));
  message_put_text(call->answer, "name", place->name);
  put_element(call, "parent", place->parent);
  put_element(call, "firstChild", place->first_child);
  put_element(call, "nextSibling", place->next_sibling);
  return SKR_OK;
}

static skr_status painted_box(const edit *call) {
  skr_element_info info = SKR_ELEMENT_INFO_INIT;
  TRY(skr_document_element(call->context, call->document, call->value, &info, NULL));
  message_put(call->answer, "box", &info.painted, sizeof info.painted);
  return SKR_OK;
}

// ---- One element

static skr_status get_attribute(const edit *call) {
  const char *value = NULL;
  TRY(skr_document_get_attribute(call->context, call->document, call->element, call->name, &value));
  message_put_text(call->answer, "value", value);
  return SKR_OK;
}

static skr_status set_attribute(const edit *call) {
  return skr_document_set_attribute(call->context, call->document, call->element, call->name,
                                    call->value);
}

static skr_status get_style(const edit *call) {
  const char *value = NULL;
  TRY(skr_document_get_style(call->context, call->document, call->element, call->name, &value));
  message_put_text(call->answer, "value", value);
  return SKR_OK;
}

static skr_status set_style(const edit *call) {
  return skr_document_set_style(call->context, call->document, call->element, call->name,
                                call->value);
}

static skr_status has_class(const edit *call) {
  bool present = false;
  TRY(skr_document_has_class(call->context, call->document, call->element, call->name, &present));
  message_put_number(call->answer, "present", present);
  return SKR_OK;
}

static skr_status set_class(const edit *call) {
  return skr_document_set_class(call->context, call->document, call->element, call->name,
                                message_flag(call->request, "present"));
}

static skr_status get_text(const edit *call) {
  const char *text = NULL;
  TRY(skr_document_get_text(call->context, call->document, call->element, &text));
  message_put_text(call->answer, "value", text);
  return SKR_OK;
}

static skr_status set_text(const edit *call) {
  return skr_document_set_text(call->context, call->document, call->element, call->value);
}

static skr_status insert_markup(const edit *call) {
  const skr_element before = (skr_element)message_number(call->request, "before", 0);
  skr_element first = 0;
  TRY(skr_document_insert(call->context, call->document, call->element, before, call->value,
                          &first));
  put_element(call, "element", first);
  return SKR_OK;
}

static skr_status remove_element(const edit *call) {
  return skr_document_remove(call->context, call->document, call->element);
}

static const struct {
  const char *name;
  skr_status (*run)(const edit *call);
} actions[] = {
    {"describe", describe},
    {"setTime", set_time},
    {"planFrames", plan_frames},
    {"write", write_markup},
    {"begin", begin_edits},
    {"end", end_edits},
    {"cancel", cancel_edits},
    {"find", find_by_id},
    {"select", select_all},
    {"elementAt", element_at},
    {"elementsIn", elements_in},
    {"locate", locate},
    {"box", painted_box},
    {"getAttribute", get_attribute},
    {"setAttribute", set_attribute},
    {"getStyle", get_style},
    {"setStyle", set_style},
    {"hasClass", has_class},
    {"setClass", set_class},
    {"getText", get_text},
    {"setText", set_text},
    {"insert", insert_markup},
    {"remove", remove_element},
};

skr_status op_edit(engine *self, span request) {
  edit call = {.context = self->context,
               .element = (skr_element)message_number(request, "element", 0),
               .name = message_text(request, "name"),
               .value = message_text(request, "value"),
               .request = request,
               .answer = &self->answer->fields};
  TRY(find_document(self, request, &call.document));
  const char *action = message_text(request, "action");
  for (size_t i = 0; action && i < COUNT_OF(actions); i++)
    if (strcmp(action, actions[i].name) == 0)
      return actions[i].run(&call);
  return engine_fail(self, SKR_ERROR_ARGUMENT, "the engine has no such action");
}
