// The calls of skrender/canvas.h. Python's Canvas keeps a list of them, and plays it into a new
// canvas for each picture.
#include "native.h"

#include <skrender/canvas.h>
#include <skrender/picture.h>

// ---- Paths and pictures, which never change

static void release_path(void *object) {
  skr_path_release(object);
}

static void release_picture(void *object) {
  skr_picture_release(object);
}

static const handle_kind path_kind = {"skrender.path", release_path};
static const handle_kind picture_kind = {"skrender.picture", release_picture};

static int to_path(PyObject *capsule, void *result) {
  return to_handle(&path_kind, capsule, result);
}

static int to_picture(PyObject *capsule, void *result) {
  return to_handle(&picture_kind, capsule, result);
}

static PyObject *parse_path(PyObject *Py_UNUSED(module), PyObject *arguments) {
  engine *owner = NULL;
  const char *data = NULL;
  handle *made = NULL;
  if (!PyArg_ParseTuple(arguments, "O&s", to_engine, &owner, &data))
    return NULL;
  PyObject *capsule = handle_new(&path_kind, NULL, &made);
  if (!capsule || !engine_enter(owner))
    return handle_finish(capsule, false);
  skr_path_builder *builder = NULL;
  skr_path *path = NULL;
  skr_status status = skr_path_builder_create(owner->context, &builder);
  if (status == SKR_OK) {
    skr_path_builder_svg(builder, data);
    status = skr_path_builder_finish(builder, &path);
  }
  skr_path_builder_destroy(builder);
  made->object = path;
  return handle_finish(capsule, engine_leave(owner, status));
}

typedef struct snapshot {
  handle *source, *made;
  double time;
} snapshot;

static skr_status snapshot_task(call *running, void *arguments) {
  const snapshot *self = arguments;
  document *source = self->source->object;
  const skr_status status = document_show(running, source, self->time);
  if (status == SKR_OK)
    self->made->object = skr_picture_retain(skr_document_picture(source->document));
  return status;
}

static PyObject *document_picture(PyObject *Py_UNUSED(module), PyObject *arguments) {
  snapshot job = {0};
  if (!PyArg_ParseTuple(arguments, "O&d", to_document, &job.source, &job.time))
    return NULL;
  engine *owner = job.source->engine;
  PyObject *capsule = handle_new(&picture_kind, owner, &job.made);
  return handle_finish(capsule, capsule && engine_run(owner, 0, snapshot_task, &job));
}

// ---- Canvases

static void destroy_canvas(void *object) {
  skr_canvas_destroy(object);
}

static const handle_kind canvas_kind = {"skrender.canvas", destroy_canvas};

static int to_canvas(PyObject *capsule, void *result) {
  return to_handle(&canvas_kind, capsule, result);
}

static PyObject *create_canvas(PyObject *Py_UNUSED(module), PyObject *argument) {
  engine *owner = NULL;
  handle *made = NULL;
  PyObject *capsule = to_engine(argument, &owner) ? handle_new(&canvas_kind, owner, &made) : NULL;
  if (!capsule || !engine_enter(owner))
    return handle_finish(capsule, false);
  skr_canvas *canvas = NULL;
  const skr_status status = skr_canvas_create(owner->context, &canvas);
  made->object = canvas;
  return handle_finish(capsule, engine_leave(owner, status));
}

// Reads the arguments, of which the first is the canvas, and waits for its engine.
#define BEGIN(format, ...)                                                                         \
  handle *held = NULL;                                                                             \
  if (!PyArg_ParseTuple(arguments, "O&" format, to_canvas, &held, __VA_ARGS__) ||                  \
      !engine_enter(held->engine))                                                                 \
    return NULL;                                                                                   \
  skr_canvas *canvas = held->object
#define END(status) return none_if(engine_leave(held->engine, status))

static PyObject *begin_group(PyObject *Py_UNUSED(module), PyObject *arguments) {
  int has_effects = 0;
  BEGIN("p", &has_effects);
  END(has_effects ? skr_canvas_begin_group(canvas) : skr_canvas_save(canvas));
}

static PyObject *end_group(PyObject *Py_UNUSED(module), PyObject *arguments) {
  int has_effects = 0;
  skr_effects effects = SKR_EFFECTS_INIT;
  effects.isolate = true;
  BEGIN("pfi", &has_effects, &effects.opacity, &effects.blend);
  END(has_effects ? skr_canvas_end_group(canvas, &effects) : skr_canvas_restore(canvas));
}

static PyObject *transform(PyObject *Py_UNUSED(module), PyObject *arguments) {
  skr_affine m = SKR_AFFINE_IDENTITY;
  BEGIN("dddddd", &m.a, &m.b, &m.c, &m.d, &m.e, &m.f);
  skr_canvas_transform(canvas, &m);
  END(SKR_OK);
}

static PyObject *clip(PyObject *Py_UNUSED(module), PyObject *arguments) {
  handle *path = NULL;
  int rule = 0;
  BEGIN("O&i", to_path, &path, &rule);
  END(skr_canvas_clip(canvas, path->object, rule));
}

// ---- Drawing

// An array of numbers comes as bytes, whose contents Python aligns to at least 8.
typedef struct paint {
  skr_paint plain;
  skr_gradient gradient; // if it has stops
} paint;

#define PAINT_INIT                                                                                 \
  { SKR_PAINT_INIT, SKR_GRADIENT_INIT }

// A converter from (colour, kind, start, end, start radius, end radius, spread, stops).
static int to_paint(PyObject *tuple, void *result) {
  skr_color *color = &((paint *)result)->plain.color;
  skr_gradient *to = &((paint *)result)->gradient;
  const char *stops = NULL;
  Py_ssize_t size = 0;
  if (!PyArg_ParseTuple(tuple, "(ffff)|i(dd)(dd)ddiy#", &color->r, &color->g, &color->b, &color->a,
                        &to->kind, &to->start.x, &to->start.y, &to->end.x, &to->end.y,
                        &to->start_radius, &to->end_radius, &to->spread, &stops, &size))
    return 0;
  to->stops = (const skr_stop *)(const void *)stops;
  to->stop_count = (size_t)size / sizeof *to->stops;
  return 1;
}

// If this fails, so does the canvas's next call.
static const skr_paint *record_paint(skr_canvas *canvas, paint *self) {
  if (self->gradient.stop_count)
    (void)skr_canvas_gradient(canvas, &self->gradient, &self->plain.shader);
  return &self->plain;
}

static PyObject *fill(PyObject *Py_UNUSED(module), PyObject *arguments) {
  handle *path = NULL;
  paint with = PAINT_INIT;
  int rule = 0;
  BEGIN("O&O&i", to_path, &path, to_paint, &with, &rule);
  END(skr_canvas_fill(canvas, path->object, rule, record_paint(canvas, &with)));
}

static PyObject *stroke(PyObject *Py_UNUSED(module), PyObject *arguments) {
  handle *path = NULL;
  paint with = PAINT_INIT;
  skr_stroke pen = SKR_STROKE_INIT;
  const char *dashes = NULL;
  Py_ssize_t size = 0;
  BEGIN("O&O&ddiiy#d", to_path, &path, to_paint, &with, &pen.width, &pen.miter_limit, &pen.cap,
        &pen.join, &dashes, &size, &pen.dash_offset);
  pen.dashes = (const double *)(const void *)dashes;
  pen.dash_count = (size_t)size / sizeof *pen.dashes;
  END(skr_canvas_stroke(canvas, path->object, &pen, record_paint(canvas, &with)));
}

static PyObject *draw_image(PyObject *Py_UNUSED(module), PyObject *arguments) {
  skr_image *image = NULL;
  skr_rect box = {0};
  BEGIN("O&(dddd)", to_image, &image, &box.x0, &box.y0, &box.x1, &box.y1);
  END(skr_canvas_draw_image(canvas, image, box, SKR_SAMPLING_BILINEAR));
}

static PyObject *draw_picture(PyObject *Py_UNUSED(module), PyObject *arguments) {
  handle *picture = NULL;
  BEGIN("O&", to_picture, &picture);
  END(skr_canvas_draw_picture(canvas, picture->object));
}

// ---- Text, which may have to read fonts

typedef struct line {
  skr_canvas *canvas; // NULL only measures
  const char *text;
  skr_point origin;
  skr_text_options options;
  paint paint;
  skr_text_metrics metrics;
} line;

#define LINE_INIT                                                                                  \
  { .options = SKR_TEXT_OPTIONS_INIT, .paint = PAINT_INIT, .metrics = SKR_TEXT_METRICS_INIT }

// A converter from (family, size, weight, slant, letter spacing, alignment).
static int to_font(PyObject *tuple, void *result) {
  skr_text_options *to = result;
  return PyArg_ParseTuple(tuple, "zdfidi", &to->family, &to->font_size, &to->weight, &to->slant,
                          &to->letter_spacing, &to->align);
}

static skr_status text_task(call *running, void *arguments) {
  line *self = arguments;
  skr_fonts *fonts = running->engine->fonts;
  if (!self->canvas)
    return skr_text_measure(fonts, self->text, &self->options, &self->metrics);
  return skr_canvas_fill_text(self->canvas, fonts, self->text, self->origin.x, self->origin.y,
                              &self->options, record_paint(self->canvas, &self->paint));
}

static PyObject *fill_text(PyObject *Py_UNUSED(module), PyObject *arguments) {
  handle *held = NULL;
  line job = LINE_INIT;
  if (!PyArg_ParseTuple(arguments, "O&sddO&O&", to_canvas, &held, &job.text, &job.origin.x,
                        &job.origin.y, to_font, &job.options, to_paint, &job.paint))
    return NULL;
  job.canvas = held->object;
  return none_if(engine_run(held->engine, 0, text_task, &job));
}

static PyObject *measure_text(PyObject *Py_UNUSED(module), PyObject *arguments) {
  engine *owner = NULL;
  line job = LINE_INIT;
  if (!PyArg_ParseTuple(arguments, "O&sO&", to_engine, &owner, &job.text, to_font, &job.options) ||
      !engine_run(owner, 0, text_task, &job))
    return NULL;
  const skr_text_metrics *found = &job.metrics;
  return Py_BuildValue("dddd", found->width, found->ascent, found->descent, found->line_height);
}

// ---- The picture

typedef struct finishing {
  skr_canvas *canvas;
  skr_view view;
  skr_pixels pixels;
  skr_image *image;
} finishing;

static skr_status finish_task(call *running, void *arguments) {
  finishing *self = arguments;
  skr_context *context = running->engine->context;
  skr_pixels *pixels = &self->pixels;
  if (pixels->width > skr_context_limit(context, SKR_LIMIT_SIDE) ||
      pixels->height > skr_context_limit(context, SKR_LIMIT_SIDE) ||
      (uint64_t)pixels->width * pixels->height > skr_context_limit(context, SKR_LIMIT_PIXELS))
    return call_refuse(running, SKR_ERROR_LIMIT, "the canvas is over max_side or max_pixels");
  pixels->stride = (size_t)pixels->width * 4;
  pixels->data = calloc(pixels->height, pixels->stride);
  if (!pixels->data)
    return call_refuse(running, SKR_ERROR_MEMORY, "there is no memory for the canvas's pixels");
  skr_picture *picture = NULL;
  skr_status status = skr_canvas_finish(self->canvas, &picture);
  if (status == SKR_OK)
    status = skr_picture_draw(context, picture, &self->view, pixels);
  if (status == SKR_OK)
    status = skr_image_create(context, pixels, &self->image);
  skr_picture_release(picture);
  free(pixels->data);
  return status;
}

static PyObject *finish_canvas(PyObject *Py_UNUSED(module), PyObject *arguments) {
  handle *held = NULL;
  finishing job = {.view = SKR_VIEW_INIT, .pixels = {.format = SKR_FORMAT_RGBA}};
  skr_color *under = &job.view.background;
  if (!PyArg_ParseTuple(arguments, "O&IId(ffff)", to_canvas, &held, &job.pixels.width,
                        &job.pixels.height, &job.view.transform.a, &under->r, &under->g, &under->b,
                        &under->a))
    return NULL;
  job.canvas = held->object;
  job.view.transform.d = job.view.transform.a;
  const bool succeeded = engine_run(held->engine, 0, finish_task, &job);
  return image_finish(job.image, succeeded);
}

PyMethodDef canvas_functions[] = {
    {"parse_path", parse_path, METH_VARARGS, NULL},
    {"document_picture", document_picture, METH_VARARGS, NULL},
    {"create_canvas", create_canvas, METH_O, NULL},
    {"begin_group", begin_group, METH_VARARGS, NULL},
    {"end_group", end_group, METH_VARARGS, NULL},
    {"transform", transform, METH_VARARGS, NULL},
    {"clip", clip, METH_VARARGS, NULL},
    {"fill", fill, METH_VARARGS, NULL},
    {"stroke", stroke, METH_VARARGS, NULL},
    {"draw_image", draw_image, METH_VARARGS, NULL},
    {"draw_picture", draw_picture, METH_VARARGS, NULL},
    {"fill_text", fill_text, METH_VARARGS, NULL},
    {"measure_text", measure_text, METH_VARARGS, NULL},
    {"finish_canvas", finish_canvas, METH_VARARGS, NULL},
    {0},
};
