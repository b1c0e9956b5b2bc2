// Opens an engine, and gives it its limits and fonts.
#include "native.h"

#include <skrender/color.h>

static PyObject *open_engine(PyObject *Py_UNUSED(module), PyObject *arguments) {
  skr_context_options options = SKR_CONTEXT_OPTIONS_INIT;
  Py_ssize_t stack_bytes = 0;
  unsigned long long cache_bytes = 0;
  int system_fonts = 0;
  if (!PyArg_ParseTuple(arguments, "zzInKp", &options.device, &options.config, &options.threads,
                        &stack_bytes, &cache_bytes, &system_fonts))
    return NULL;
  PyObject *capsule = engine_new(&options, (size_t)stack_bytes);
  engine *self = NULL;
  if (!capsule || !to_engine(capsule, &self) || !engine_enter(self))
    return handle_finish(capsule, false);
  skr_context_set_cache_budget(self->context, cache_bytes);
  const skr_status status = skr_fonts_create(self->context, &self->fonts);
  if (status == SKR_OK)
    skr_fonts_use_system(self->fonts, system_fonts);
  return handle_finish(capsule, engine_leave(self, status));
}

// {option: (number, default)}
static PyObject *limits(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(none)) {
  PyObject *all = PyDict_New();
  const skr_limit_info *info = NULL;
  for (int limit = 0; all && (info = skr_limit_describe((skr_limit)limit)); limit++) {
    PyObject *row = Py_BuildValue("iK", limit, (unsigned long long)info->initial);
    all = handle_finish(all, row && PyDict_SetItemString(all, info->option, row) == 0);
    Py_DecRef(row);
  }
  return all;
}

static PyObject *set_limit(PyObject *Py_UNUSED(module), PyObject *arguments) {
  engine *self = NULL;
  int limit = 0;
  unsigned long long value = 0;
  if (!PyArg_ParseTuple(arguments, "O&iK", to_engine, &self, &limit, &value) || !engine_enter(self))
    return NULL;
  return none_if(engine_leave(self, skr_context_set_limit(self->context, limit, value)));
}

typedef struct font_source {
  enum { FONT_FILE, FONT_DIR, FONT_BYTES } kind;
  const char *bytes;
  Py_ssize_t size;
} font_source;

static skr_status add_font_task(call *running, void *arguments) {
  const font_source *source = arguments;
  skr_fonts *fonts = running->engine->fonts;
  if (source->kind == FONT_BYTES)
    return skr_fonts_add_memory(fonts, source->bytes, (size_t)source->size);
  return (source->kind == FONT_DIR ? skr_fonts_add_dir : skr_fonts_add_file)(fonts, source->bytes);
}

static PyObject *add_font(PyObject *Py_UNUSED(module), PyObject *arguments) {
  engine *self = NULL;
  font_source source = {0};
  return none_if(PyArg_ParseTuple(arguments, "O&iy#", to_engine, &self, &source.kind, &source.bytes,
                                  &source.size) &&
                 engine_run(self, 0, add_font_task, &source));
}

static PyObject *set_family(PyObject *Py_UNUSED(module), PyObject *arguments) {
  engine *self = NULL;
  int generic = 0;
  const char *family = NULL;
  if (!PyArg_ParseTuple(arguments, "O&is", to_engine, &self, &generic, &family) ||
      !engine_enter(self))
    return NULL;
  return none_if(engine_leave(self, skr_fonts_set_family(self->fonts, generic, family)));
}

// None if the text is no colour. A context is cheap until it draws, and one of its own never waits.
static PyObject *parse_color(PyObject *Py_UNUSED(module), PyObject *arguments) {
  const char *text = NULL;
  skr_context *context = NULL;
  if (!PyArg_ParseTuple(arguments, "s", &text))
    return NULL;
  if (skr_context_create(NULL, &context) != SKR_OK)
    return PyErr_NoMemory();
  skr_color color;
  const bool parsed = skr_color_parse(context, text, &color) == SKR_OK;
  skr_context_destroy(context);
  return parsed ? Py_BuildValue("ffff", color.r, color.g, color.b, color.a) : none_if(true);
}

PyMethodDef setup_functions[] = {
    {"open_engine", open_engine, METH_VARARGS, NULL},
    {"limits", limits, METH_NOARGS, NULL},
    {"set_limit", set_limit, METH_VARARGS, NULL},
    {"add_font", add_font, METH_VARARGS, NULL},
    {"set_family", set_family, METH_VARARGS, NULL},
    {"parse_color", parse_color, METH_VARARGS, NULL},
    {0},
};
