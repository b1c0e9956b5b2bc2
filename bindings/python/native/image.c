// Images: making, decoding, encoding and comparing them.
#include "native.h"

#include <skrender/compare.h>
#include <skrender/encode.h>

static void release_image(void *object) {
  skr_image_release(object);
}

static const handle_kind image_kind = {"skrender.image", release_image};

int to_image(PyObject *capsule, void *result) {
  handle *held = NULL;
  if (!to_handle(&image_kind, capsule, &held))
    return 0;
  *(skr_image **)result = held->object;
  return 1;
}

PyObject *image_finish(skr_image *image, bool succeeded) {
  handle *made = NULL;
  PyObject *capsule = succeeded ? handle_new(&image_kind, NULL, &made) : NULL;
  if (capsule)
    made->object = image;
  else
    skr_image_release(image);
  return capsule;
}

// ---- Making

typedef struct making {
  char *bytes;
  Py_ssize_t size;
  uint32_t width, height; // of bare pixels
  int managed;            // for a file: convert its colours to sRGB
  skr_image *image;
} making;

static skr_status create_task(call *running, void *arguments) {
  making *self = arguments;
  const skr_pixels pixels = {.data = self->bytes,
                             .stride = (size_t)self->width * 4,
                             .width = self->width,
                             .height = self->height,
                             .format = SKR_FORMAT_RGBA};
  if ((uint64_t)self->width * self->height != (uint64_t)self->size / 4)
    return call_refuse(running, SKR_ERROR_ARGUMENT, "the bytes do not fit the picture's size");
  return skr_image_create(running->engine->context, &pixels, &self->image);
}

static PyObject *create_image(PyObject *Py_UNUSED(module), PyObject *arguments) {
  engine *owner = NULL;
  making job = {0};
  const bool succeeded = PyArg_ParseTuple(arguments, "O&y#II", to_engine, &owner, &job.bytes,
                                          &job.size, &job.width, &job.height) &&
                         engine_run(owner, 0, create_task, &job);
  return image_finish(job.image, succeeded);
}

static skr_status decode_task(call *running, void *arguments) {
  making *self = arguments;
  return (self->managed ? skr_image_decode : skr_image_decode_unmanaged)(
      running->engine->context, self->bytes, (size_t)self->size, &self->image);
}

static PyObject *decode_image(PyObject *Py_UNUSED(module), PyObject *arguments) {
  engine *owner = NULL;
  making job = {0};
  const bool succeeded = PyArg_ParseTuple(arguments, "O&y#p", to_engine, &owner, &job.bytes,
                                          &job.size, &job.managed) &&
                         engine_run(owner, 0, decode_task, &job);
  return image_finish(job.image, succeeded);
}

// ---- Encoding

enum { MAX_ICON_PICTURES = 32 };

typedef struct encoding {
  skr_pixels pictures[MAX_ICON_PICTURES];
  size_t count;
  skr_encode_options options;
  buffer bytes;
} encoding;

static skr_status encode_task(call *running, void *arguments) {
  encoding *self = arguments;
  return skr_encode(running->engine->context, self->pictures, &self->options, buffer_write,
                    &self->bytes);
}

static PyObject *encode_image(PyObject *Py_UNUSED(module), PyObject *arguments) {
  engine *owner = NULL;
  skr_image *image = NULL;
  encoding job = {.options = SKR_ENCODE_OPTIONS_INIT};
  skr_encode_options *to = &job.options;
  if (!PyArg_ParseTuple(arguments, "O&O&iiIdI", to_engine, &owner, to_image, &image, &to->codec,
                        &to->compression, &to->quality, &to->dpi, &to->colors))
    return NULL;
  job.pictures[0] = *skr_image_pixels(image);
  return buffer_finish(&job.bytes, engine_run(owner, 0, encode_task, &job));
}

static skr_status icon_task(call *running, void *arguments) {
  encoding *self = arguments;
  return skr_encode_icon(running->engine->context, self->pictures, self->count,
                         self->options.compression, buffer_write, &self->bytes);
}

static PyObject *encode_icon(PyObject *Py_UNUSED(module), PyObject *arguments) {
  engine *owner = NULL;
  PyObject *images = NULL;
  encoding job = {0};
  if (!PyArg_ParseTuple(arguments, "O&O!i", to_engine, &owner, &PyTuple_Type, &images,
                        &job.options.compression))
    return NULL;
  if (PyTuple_Size(images) > MAX_ICON_PICTURES)
    return PyErr_Format(PyExc_ValueError, "an icon takes at most %d sizes", MAX_ICON_PICTURES);
  for (Py_ssize_t i = 0; i < PyTuple_Size(images); i++) {
    skr_image *image = NULL;
    if (!to_image(PyTuple_GetItem(images, i), &image))
      return NULL;
    job.pictures[job.count++] = *skr_image_pixels(image);
  }
  return buffer_finish(&job.bytes, engine_run(owner, 0, icon_task, &job));
}

// ---- Comparing

typedef struct comparing {
  skr_image *expected, *actual, *difference;
  skr_compare_options options;
  skr_comparison result;
} comparing;

static skr_status compare_task(call *running, void *arguments) {
  comparing *self = arguments;
  return skr_compare(running->engine->context, skr_image_pixels(self->expected),
                     skr_image_pixels(self->actual), &self->options, &self->result,
                     &self->difference);
}

// (alike, same size, pixels that differ, largest difference, box, picture of the difference)
static PyObject *compare(PyObject *Py_UNUSED(module), PyObject *arguments) {
  engine *owner = NULL;
  comparing job = {.options = SKR_COMPARE_OPTIONS_INIT, .result = SKR_COMPARISON_INIT};
  skr_compare_options *to = &job.options;
  int allow_antialiasing = 0;
  unsigned long long allowed_pixels = 0;
  const char *packed = NULL;
  Py_ssize_t packed_size = 0;
  if (!PyArg_ParseTuple(arguments, "O&O&O&IpKddy#", to_engine, &owner, to_image, &job.expected,
                        to_image, &job.actual, &to->tolerance, &allow_antialiasing, &allowed_pixels,
                        &to->allowed_share, &to->delta_e, &packed, &packed_size))
    return NULL;
  buffer ignored = {0}; // a copy, for its alignment
  if (buffer_write(&ignored, packed, (size_t)packed_size) != SKR_OK)
    return PyErr_NoMemory();
  to->ignored = (const skr_rect *)(void *)ignored.bytes;
  to->ignored_count = ignored.size / sizeof *to->ignored;
  to->allow_antialiasing = allow_antialiasing;
  to->allowed_pixels = allowed_pixels;
  const bool succeeded = engine_run(owner, 0, compare_task, &job);
  free(ignored.bytes);
  const skr_comparison *found = &job.result;
  return Py_BuildValue("iiKI(dddd)N", found->alike, found->same_size,
                       (unsigned long long)found->different, found->largest, found->box.x0,
                       found->box.y0, found->box.x1, found->box.y1,
                       image_finish(job.difference, succeeded));
}

PyMethodDef image_functions[] = {
    {"create_image", create_image, METH_VARARGS, NULL},
    {"decode_image", decode_image, METH_VARARGS, NULL},
    {"encode_image", encode_image, METH_VARARGS, NULL},
    {"encode_icon", encode_icon, METH_VARARGS, NULL},
    {"compare", compare, METH_VARARGS, NULL},
    {0},
};
