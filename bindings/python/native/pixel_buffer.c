// PixelBuffer, the base class of Pixels, lends an image's bytes through the buffer protocol.
//
// Py_buffer has had its layout since Python 3.3, but the stable ABI's headers declare it only from
// 3.11 on. So this file alone sees all of the headers, and it calls only functions of that ABI.
#define NATIVE_NEEDS_PY_BUFFER
#include "native.h"

typedef struct pixel_buffer {
  PyObject base;
  PyObject *capsule;
  const skr_pixels *pixels;
  Py_ssize_t shape[3], strides[3];
} pixel_buffer;

static PyObject *create(PyTypeObject *type, PyObject *arguments, PyObject *Py_UNUSED(keywords)) {
  PyObject *capsule = NULL;
  skr_image *image = NULL;
  if (!PyArg_UnpackTuple(arguments, "PixelBuffer", 1, 1, &capsule) || !to_image(capsule, &image))
    return NULL;
  pixel_buffer *self = (pixel_buffer *)PyType_GenericAlloc(type, 0);
  if (!self)
    return NULL;
  const skr_pixels *pixels = skr_image_pixels(image);
  Py_IncRef(capsule);
  *self = (pixel_buffer){.base = self->base,
                         .capsule = capsule,
                         .pixels = pixels,
                         .shape = {pixels->height, pixels->width, 4},
                         .strides = {(Py_ssize_t)pixels->stride, 4, 1}};
  return &self->base;
}

static void destroy(PyObject *object) {
  PyTypeObject *type = object->ob_type;
  Py_DecRef(((pixel_buffer *)object)->capsule);
  ((freefunc)PyType_GetSlot(type, Py_tp_free))(object);
  Py_DecRef((PyObject *)type);
}

static bool asks_for(int flags, int request) {
  return (flags & request) == request;
}

static int lend(PyObject *object, Py_buffer *view, int flags) {
  pixel_buffer *self = (pixel_buffer *)object;
  const bool has_shape = asks_for(flags, PyBUF_ND);
  const bool has_strides = asks_for(flags, PyBUF_STRIDES);
  view->obj = NULL;
  if (flags & PyBUF_WRITABLE || asks_for(flags, PyBUF_F_CONTIGUOUS) ||
      self->strides[0] != self->shape[1] * 4) {
    PyErr_SetString(PyExc_BufferError, "Pixels are read-only, and lie row after row");
    return -1;
  }
  Py_IncRef(object);
  *view = (Py_buffer){.buf = self->pixels->data,
                      .obj = object,
                      .len = self->shape[0] * self->strides[0],
                      .itemsize = 1,
                      .readonly = 1,
                      .ndim = has_shape ? 3 : 1,
                      .format = flags & PyBUF_FORMAT ? "B" : NULL,
                      .shape = has_shape ? self->shape : NULL,
                      .strides = has_strides ? self->strides : NULL};
  return 0;
}

static PyObject *get_image(PyObject *object, void *Py_UNUSED(closure)) {
  PyObject *capsule = ((pixel_buffer *)object)->capsule;
  Py_IncRef(capsule);
  return capsule;
}

PyObject *pixel_buffer_type(void) {
  static PyGetSetDef properties[] = {{.name = "_image", .get = get_image}, {0}};
  static PyType_Slot slots[] = {{Py_tp_new, create},
                                {Py_tp_dealloc, destroy},
                                {Py_tp_getset, properties},
                                {Py_bf_getbuffer, lend},
                                {0}};
  static PyType_Spec spec = {.name = "skrender._native.PixelBuffer",
                             .basicsize = sizeof(pixel_buffer),
                             // NOLINTNEXTLINE(misc-redundant-expression): Python's macro
                             .flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE,
                             .slots = slots};
  return PyType_FromSpec(&spec);
}
