// Draws a document: into an image, or into the bytes of a picture, a PDF or an animation.
#include "native.h"

#include <skrender/animation.h>
#include <skrender/output.h>
#include <skrender/pdf.h>

#include <math.h>

// What all functions here begin with: (document, timeout, time, output).
typedef struct drawing {
  handle *held;
  double timeout, time;
  skr_output_options options;
  skr_exact_sizes exact;

  skr_pdf_options pdf;
  skr_animation_options animation;

  buffer bytes;
  skr_image *image;
} drawing;

#define DRAWING_INIT                                                                               \
  {                                                                                                \
    .options = SKR_OUTPUT_OPTIONS_INIT, .pdf = SKR_PDF_OPTIONS_INIT,                               \
    .animation = SKR_ANIMATION_OPTIONS_INIT                                                        \
  }
#define DRAWING_FORMAT "O&ddO&"
#define DRAWING_ARGUMENTS(job)                                                                     \
  to_document, &(job).held, &(job).timeout, &(job).time, to_output, &(job)

// A side that is too large stays so, for the library's limits to refuse.
static uint32_t whole_side(double pixels) {
  return pixels > 0 ? (uint32_t)fmin(fmax(round(pixels), 1), UINT32_MAX) : 0;
}

// A converter from an _options.Output to a drawing.
static int to_output(PyObject *tuple, void *result) {
  skr_output_options *to = &((drawing *)result)->options;
  skr_exact_sizes *exact = &((drawing *)result)->exact;
  int trim = 0;
  if (!PyArg_ParseTuple(
          tuple, "zi(dddd)ddidddddd(ffff)iipIiiIdIdd", &to->element, &to->area, &to->region.x0,
          &to->region.y0, &to->region.x1, &to->region.y1, &exact->width, &exact->height, &to->fit,
          &to->zoom_x, &to->zoom_y, &exact->page_width, &exact->page_height, &to->left, &to->top,
          &to->background.r, &to->background.g, &to->background.b, &to->background.a,
          &to->antialias, &to->debug, &trim, &to->rotate, &to->codec, &to->compression,
          &to->quality, &to->dpi, &to->colors, &to->padding, &to->padding_share))
    return 0;
  to->trim = trim;
  to->width = whole_side(exact->width);
  to->height = whole_side(exact->height);
  to->page_width = whole_side(exact->page_width);
  to->page_height = whole_side(exact->page_height);
  return 1;
}

static skr_document *document_of(const drawing *self) {
  return ((document *)self->held->object)->document;
}

// An skr_write_callback. The whole file is held in memory, so the limit on that applies.
static skr_status keep_bytes(void *user, const void *bytes, size_t size) {
  call *running = user;
  buffer *kept = &((drawing *)running->arguments)->bytes;
  if (kept->size + size > skr_context_limit(running->engine->context, SKR_LIMIT_MEMORY))
    return call_refuse(running, SKR_ERROR_LIMIT, "the output is larger than max_memory");
  return buffer_write(kept, bytes, size);
}

static PyObject *run_for_bytes(drawing *self, task *work) {
  return buffer_finish(&self->bytes, engine_run(self->held->engine, self->timeout, work, self));
}

// ---- Stills

static skr_status draw_task(call *running, void *arguments) {
  drawing *self = arguments;
  const skr_status status = document_show(running, self->held->object, self->time);
  return status != SKR_OK ? status
                          : skr_output_image(running->engine->context, document_of(self),
                                             &self->options, &self->image);
}

static PyObject *draw(PyObject *Py_UNUSED(module), PyObject *arguments) {
  drawing job = DRAWING_INIT;
  if (!PyArg_ParseTuple(arguments, DRAWING_FORMAT, DRAWING_ARGUMENTS(job)))
    return NULL;
  const bool succeeded = engine_run(job.held->engine, job.timeout, draw_task, &job);
  return image_finish(job.image, succeeded);
}

static skr_status encode_task(call *running, void *arguments) {
  drawing *self = arguments;
  const skr_status status = document_show(running, self->held->object, self->time);
  return status != SKR_OK ? status
                          : skr_output_encode(running->engine->context, document_of(self),
                                              &self->options, keep_bytes, running);
}

static PyObject *encode(PyObject *Py_UNUSED(module), PyObject *arguments) {
  drawing job = DRAWING_INIT;
  if (!PyArg_ParseTuple(arguments, DRAWING_FORMAT, DRAWING_ARGUMENTS(job)))
    return NULL;
  return run_for_bytes(&job, encode_task);
}

static skr_status pdf_task(call *running, void *arguments) {
  drawing *self = arguments;
  skr_pdf *pdf = NULL;
  skr_status status = document_show(running, self->held->object, self->time);
  if (status == SKR_OK)
    status = skr_pdf_create(running->engine->context, &self->pdf, keep_bytes, running, &pdf);
  if (status == SKR_OK)
    status = skr_pdf_add_document(pdf, document_of(self), &self->options, &self->exact);
  if (status == SKR_OK)
    status = skr_pdf_finish(pdf);
  skr_pdf_destroy(pdf);
  return status;
}

static PyObject *encode_pdf(PyObject *Py_UNUSED(module), PyObject *arguments) {
  drawing job = DRAWING_INIT;
  long long creation_time = -1;
  if (!PyArg_ParseTuple(arguments, DRAWING_FORMAT "dL", DRAWING_ARGUMENTS(job), &job.pdf.resolution,
                        &creation_time))
    return NULL;
  job.pdf.creation_time = creation_time;
  return run_for_bytes(&job, pdf_task);
}

// ---- Animations

// A converter from an _options.Animation.
static int to_animation(PyObject *tuple, void *result) {
  skr_animation_options *to = result;
  int still = 0;
  const int parsed = PyArg_ParseTuple(tuple, "idddiIp", &to->format, &to->fps, &to->start,
                                      &to->duration, &to->plays, &to->max_frames, &still);
  to->still = still;
  return parsed;
}

static skr_status animation_task(call *running, void *arguments) {
  drawing *self = arguments;
  document *target = self->held->object;
  const skr_status status = document_show(running, target, self->time);
  if (status != SKR_OK)
    return status;
  target->time = NAN; // it is left at the last frame that was drawn
  return skr_animation_encode(running->engine->context, target->document, &self->options,
                              &self->animation, keep_bytes, running);
}

static PyObject *encode_animation(PyObject *Py_UNUSED(module), PyObject *arguments) {
  drawing job = DRAWING_INIT;
  if (!PyArg_ParseTuple(arguments, DRAWING_FORMAT "O&", DRAWING_ARGUMENTS(job), to_animation,
                        &job.animation))
    return NULL;
  return run_for_bytes(&job, animation_task);
}

// (start, fps, frame count)
static PyObject *plan_animation(PyObject *Py_UNUSED(module), PyObject *arguments) {
  handle *held = NULL;
  skr_animation_options plan = SKR_ANIMATION_OPTIONS_INIT;
  uint32_t count = 0;
  if (!PyArg_ParseTuple(arguments, "O&O&", to_document, &held, to_animation, &plan) ||
      !engine_enter(held->engine))
    return NULL;
  const document *self = held->object;
  if (!engine_leave(held->engine,
                    skr_animation_plan(held->engine->context, self->document, &plan, &count)))
    return NULL;
  return Py_BuildValue("ddI", plan.start, plan.fps, count);
}

// ---- Files

typedef struct saving {
  const char *path, *bytes;
  Py_ssize_t size;
} saving;

static skr_status save_task(call *running, void *arguments) {
  const saving *self = arguments;
  skr_file *file = NULL;
  skr_status status = skr_file_create(running->engine->context, self->path, &file);
  if (status == SKR_OK)
    status = skr_file_write(file, self->bytes, (size_t)self->size);
  if (status == SKR_OK)
    status = skr_file_commit(file);
  skr_file_destroy(file);
  return status;
}

static PyObject *save(PyObject *Py_UNUSED(module), PyObject *arguments) {
  engine *owner = NULL;
  saving job = {0};
  return none_if(
      PyArg_ParseTuple(arguments, "O&yy#", to_engine, &owner, &job.path, &job.bytes, &job.size) &&
      engine_run(owner, 0, save_task, &job));
}

PyMethodDef output_functions[] = {
    {"draw", draw, METH_VARARGS, NULL},
    {"encode", encode, METH_VARARGS, NULL},
    {"encode_pdf", encode_pdf, METH_VARARGS, NULL},
    {"encode_animation", encode_animation, METH_VARARGS, NULL},
    {"plan_animation", plan_animation, METH_VARARGS, NULL},
    {"save", save, METH_VARARGS, NULL},
    {0},
};
