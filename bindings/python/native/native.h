// skrender._native: the library's calls for Python. It keeps to the stable ABI of Python 3.9, so
// one binary serves every later version. The package in ../src checks what users pass, and
// gives these functions plain numbers, text and capsules; _native.pyi has their signatures.
#pragma once

#define PY_SSIZE_T_CLEAN
#ifndef NATIVE_NEEDS_PY_BUFFER
#define Py_LIMITED_API 0x03090000
#endif
#include <Python.h>

#include <skrender/context.h>
#include <skrender/document.h>
#include <skrender/text.h>

// The result of a function that has none: None, or NULL with the exception that is set.
static inline PyObject *none_if(bool succeeded) {
  return succeeded ? Py_BuildValue("") : NULL;
}

// ---- Growing buffers, which need no GIL (buffer.c)

typedef struct buffer {
  char *bytes;
  size_t size, capacity;
} buffer;

// An skr_write_callback.
skr_status buffer_write(void *user, const void *bytes, size_t size);

// Appends the text with its zero byte.
skr_status buffer_write_text(buffer *self, const char *text);

// Frees the buffer. If `succeeded` it returns the bytes, and otherwise NULL.
PyObject *buffer_finish(buffer *self, bool succeeded);

// ---- Engines (engine.c)

typedef struct handle handle;
typedef struct call call;

// A context, its fonts, and the thread that does their lengthy work.
typedef struct engine {
  PyObject *capsule; // which owns the engine
  skr_context *context;
  skr_fonts *fonts;

  PyThread_type_lock turn; // held by whoever uses the context
  PyThread_type_lock wake; // released when the thread has work
  size_t stack_bytes;
  bool has_thread, paused;
  call *call; // the thread's work, or NULL if it is only to destroy what was released
  _Atomic(handle *) released; // a stack, to which anyone may add without the turn
  struct engine *next;
} engine;

// Runs on the engine's thread, without the GIL.
typedef skr_status task(call *self, void *arguments);

struct call {
  engine *engine;
  task *task; // NULL ends the thread, and destroys the context
  void *arguments;
  PyThread_type_lock done;

  skr_status status;
  skr_position position; // of malformed input
  buffer message;        // the context's, unless the task has called call_refuse()
  buffer warnings;       // each is a line number, a space, a message and a zero byte
};

// Returns the capsule of a new engine.
PyObject *engine_new(const skr_context_options *options, size_t stack_bytes);

// A converter for "O&".
int to_engine(PyObject *capsule, void *result);

// Runs a task, and issues its warnings. A timeout of 0 is none. False means an exception is set.
bool engine_run(engine *self, double timeout, task *work, void *arguments);

// For a task: fails with a message of its own.
skr_status call_refuse(call *self, skr_status status, const char *message);

// A library call that is quick and needs little stack may be made between these, with the GIL.
// engine_leave() raises its status.
bool engine_enter(engine *self);
bool engine_leave(engine *self, skr_status status);

// Takes the handle, and destroys its object on the engine's thread once that is free.
void engine_dispose(engine *self, handle *released);

// ---- Handles: the library's objects, in capsules (handle.c)

typedef struct handle_kind {
  const char *name;
  void (*destroy)(void *object);
} handle_kind;

struct handle {
  const handle_kind *kind;
  engine *engine; // NULL for an object that any thread may release
  void *object;
  handle *next;
};

// Returns the capsule of a handle that has no object yet. It keeps its engine alive.
PyObject *handle_new(const handle_kind *kind, engine *owner, handle **result);

// Returns the capsule if `succeeded`, and otherwise drops it and returns NULL.
PyObject *handle_finish(PyObject *capsule, bool succeeded);

// The body of a converter for "O&".
int to_handle(const handle_kind *kind, PyObject *capsule, handle **result);

// ---- Documents (document.c)

typedef struct document {
  skr_document *document;
  double time;  // the moment at which it stands, or NAN if that is not known
  bool editing; // between skr_document_begin_edits() and their end
  buffer files; // the paths that it has read, each with a zero byte
} document;

int to_document(PyObject *capsule, void *result);

// Readies the document for drawing or a hit test at a moment.
skr_status document_show(call *running, document *self, double time);

// ---- Images (image.c)

// A converter to an skr_image, which lasts as long as its capsule.
int to_image(PyObject *capsule, void *result);

// Takes the image. If `succeeded` it returns its capsule, and otherwise NULL.
PyObject *image_finish(skr_image *image, bool succeeded);

// ---- Each file's functions

extern PyMethodDef engine_functions[], setup_functions[], document_functions[], edit_functions[],
    output_functions[], image_functions[], canvas_functions[];

void engine_init(void);
PyObject *pixel_buffer_type(void);
