// Handles put the library's objects in capsules. A capsule's name is that of its kind, so one kind
// is never taken for another.
#include "native.h"

static void release_handle(PyObject *capsule) {
  handle *self = PyCapsule_GetPointer(capsule, PyCapsule_GetName(capsule));
  engine *owner = self->engine;
  if (owner) {
    engine_dispose(owner, self);
    Py_DecRef(owner->capsule);
  } else {
    self->kind->destroy(self->object);
    free(self);
  }
}

PyObject *handle_new(const handle_kind *kind, engine *owner, handle **result) {
  handle *self = malloc(sizeof *self);
  if (!self)
    return PyErr_NoMemory();
  *self = (handle){.kind = kind, .engine = owner};
  PyObject *capsule = PyCapsule_New(self, kind->name, release_handle);
  if (!capsule) {
    free(self);
    return NULL;
  }
  if (owner)
    Py_IncRef(owner->capsule);
  *result = self;
  return capsule;
}

PyObject *handle_finish(PyObject *capsule, bool succeeded) {
  if (succeeded)
    return capsule;
  Py_DecRef(capsule);
  return NULL;
}

int to_handle(const handle_kind *kind, PyObject *capsule, handle **result) {
  *result = PyCapsule_GetPointer(capsule, kind->name);
  return *result != NULL;
}
