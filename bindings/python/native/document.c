// Loads documents, and moves them to the moment that a call asks for.
#include "native.h"

#include <skrender/animation.h>

static void destroy_document(void *object) {
  document *self = object;
  if (self) {
    skr_document_destroy(self->document);
    free(self->files.bytes);
    free(self);
  }
}

static const handle_kind document_kind = {"skrender.document", destroy_document};

int to_document(PyObject *capsule, void *result) {
  return to_handle(&document_kind, capsule, result);
}

skr_status document_show(call *running, document *self, double time) {
  if (self->editing)
    return call_refuse(
        running, SKR_ERROR_ARGUMENT,
        "a document cannot be drawn or measured before its batch of edits has ended");
  if (self->time == time)
    return SKR_OK;
  const skr_status status = skr_document_set_time(running->engine->context, self->document, time);
  if (status == SKR_OK)
    self->time = time;
  return status;
}

static void remember_file(void *user, const char *path) {
  buffer *files = &((document *)user)->files;
  for (size_t at = 0; at < files->size; at += strlen(files->bytes + at) + 1)
    if (strcmp(files->bytes + at, path) == 0)
      return;
  (void)buffer_write_text(files, path);
}

typedef struct loading {
  const char *path; // or else the bytes
  const char *bytes;
  Py_ssize_t size;
  skr_document_options options;
  document *result;
} loading;

static skr_status load_task(call *running, void *arguments) {
  loading *self = arguments;
  skr_context *context = running->engine->context;
  skr_document **result = &self->result->document;
  self->options.fonts = running->engine->fonts;
  self->options.error_position = &running->position;
  self->options.on_file = remember_file;
  self->options.resource_user = self->result;
  self->result->time = self->options.time;
  return self->path
             ? skr_document_load_file(context, self->path, &self->options, result)
             : skr_document_load(context, self->bytes, (size_t)self->size, &self->options, result);
}

// A converter for a path in bytes, or None.
static int to_path(PyObject *object, void *result) {
  return object == Py_None || PyBytes_AsStringAndSize(object, result, NULL) == 0;
}

// The folders point into the tuple's bytes.
static bool read_folders(PyObject *tuple, buffer *folders) {
  for (Py_ssize_t i = 0; i < PyTuple_Size(tuple); i++) {
    const char *folder = PyBytes_AsString(PyTuple_GetItem(tuple, i));
    if (!folder)
      return false;
    if (buffer_write(folders, &folder, sizeof folder) != SKR_OK)
      return PyErr_NoMemory() != NULL;
  }
  return true;
}

// The tuple is an _options.Loading.
static bool read_options(PyObject *tuple, skr_document_options *options, buffer *folders) {
  PyObject *allowed = NULL;
  int no_files = 0, strict = 0, picture_only = 0, for_pdf = 0;
  if (!PyArg_ParseTuple(tuple, "dd(dd)ziziiiO&O!ppppd", &options->dpi, &options->font_size,
                        &options->viewport_width, &options->viewport_height, &options->languages,
                        &options->color_scheme, &options->stylesheet, &options->shape_rendering,
                        &options->text_rendering, &options->image_rendering, to_path,
                        &options->resources_dir, &PyTuple_Type, &allowed, &no_files, &strict,
                        &picture_only, &for_pdf, &options->time) ||
      !read_folders(allowed, folders))
    return false;
  options->allowed_dirs = (const char *const *)(void *)folders->bytes;
  options->allowed_dir_count = folders->size / sizeof(char *);
  options->no_files = no_files;
  options->strict = strict;
  options->picture_only = picture_only;
  options->for_pdf = for_pdf;
  return true;
}

static PyObject *load(PyObject *Py_UNUSED(module), PyObject *arguments) {
  engine *owner = NULL;
  double timeout = 0;
  PyObject *options = NULL;
  loading job = {.options = SKR_DOCUMENT_OPTIONS_INIT};
  buffer folders = {0};
  handle *made = NULL;
  PyObject *capsule = NULL;
  if (PyArg_ParseTuple(arguments, "O&dO&y#O!", to_engine, &owner, &timeout, to_path, &job.path,
                       &job.bytes, &job.size, &PyTuple_Type, &options) &&
      read_options(options, &job.options, &folders))
    capsule = handle_new(&document_kind, owner, &made);
  if (capsule) {
    made->object = job.result = calloc(1, sizeof *job.result);
    capsule = handle_finish(capsule, job.result ? engine_run(owner, timeout, load_task, &job)
                                                : PyErr_NoMemory() != NULL);
  }
  free(folders.bytes);
  return capsule;
}

// (width, height, duration, files)
static PyObject *describe(PyObject *Py_UNUSED(module), PyObject *capsule) {
  handle *held = NULL;
  if (!to_document(capsule, &held) || !engine_enter(held->engine))
    return NULL;
  const document *self = held->object;
  const double width = skr_document_width(self->document);
  const double height = skr_document_height(self->document);
  const double duration = skr_document_timing(self->document)->duration;
  buffer files = {0};
  const skr_status status = buffer_write(&files, self->files.bytes, self->files.size);
  return Py_BuildValue("dddN", width, height, duration,
                       buffer_finish(&files, engine_leave(held->engine, status)));
}

PyMethodDef document_functions[] = {
    {"load", load, METH_VARARGS, NULL},
    {"describe", describe, METH_O, NULL},
    {0},
};
