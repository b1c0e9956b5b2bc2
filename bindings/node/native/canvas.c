// Plays the steps that a JavaScript Canvas has collected onto an skr_canvas, and draws the picture.
// Each step is a field that is named after its call, and holds a message of its arguments.
#include "operations.h"

#include <stdlib.h>
#include <string.h>

typedef struct player {
  engine *owner;
  skr_canvas *canvas;
  skr_path_builder *builder;
} player;

// ---- Arguments

static skr_status read_path(const player *self, span step, skr_path **path) {
  skr_path_builder_svg(self->builder, message_text(step, "path"));
  return skr_path_builder_finish(self->builder, path);
}

static skr_rect read_box(span step) {
  skr_rect box = {0};
  (void)message_copy(step, "box", &box, sizeof box);
  return box;
}

static skr_status read_stops(const player *self, span given, buffer *stops) {
  const char *name = NULL;
  for (span value; message_next(&given, &name, &value);)
    if (strcmp(name, "stop") == 0) {
      skr_stop stop = {.offset = message_number(value, "offset", 0)};
      TRY(read_color(self->owner, value, "color", &stop.color));
      buffer_append(stops, &stop, sizeof stop);
    }
  return stops->failed ? engine_fail(self->owner, SKR_ERROR_MEMORY, "out of memory") : SKR_OK;
}

static skr_status read_gradient(const player *self, span given, skr_shader *shader) {
  skr_gradient gradient = SKR_GRADIENT_INIT;
  (void)message_copy(given, "from", &gradient.start, sizeof gradient.start);
  (void)message_copy(given, "to", &gradient.end, sizeof gradient.end);
  gradient.kind = (skr_gradient_kind)message_number(given, "kind", 0);
  gradient.end_radius = message_number(given, "radius", 0);
  gradient.spread = (skr_spread)message_number(given, "spread", 0);
  buffer stops = {0};
  skr_status status = read_stops(self, given, &stops);
  gradient.stops = (const skr_stop *)stops.bytes;
  gradient.stop_count = stops.size / sizeof(skr_stop);
  if (status == SKR_OK)
    status = skr_canvas_gradient(self->canvas, &gradient, shader);
  free(stops.bytes);
  return status;
}

static skr_status read_paint(const player *self, span step, skr_paint *paint) {
  *paint = (skr_paint)SKR_PAINT_INIT;
  const span gradient = message_get(step, "gradient");
  return gradient.bytes ? read_gradient(self, gradient, &paint->shader)
                        : read_color(self->owner, step, "color", &paint->color);
}

static skr_stroke read_stroke(span step) {
  const span dashes = message_get(step, "dashes");
  skr_stroke stroke = SKR_STROKE_INIT;
  stroke.width = message_number(step, "width", stroke.width);
  stroke.miter_limit = message_number(step, "miterLimit", stroke.miter_limit);
  stroke.cap = (skr_cap)message_number(step, "cap", stroke.cap);
  stroke.join = (skr_join)message_number(step, "join", stroke.join);
  stroke.dashes = (const double *)dashes.bytes;
  stroke.dash_count = dashes.size / sizeof(double);
  stroke.dash_offset = message_number(step, "dashOffset", 0);
  return stroke;
}

static skr_text_options read_text_style(span step) {
  skr_text_options options = SKR_TEXT_OPTIONS_INIT;
  options.family = message_text(step, "family");
  options.font_size = message_number(step, "size", options.font_size);
  options.weight = (float)message_number(step, "weight", options.weight);
  options.slant = message_flag(step, "italic") ? SKR_SLANT_ITALIC : SKR_SLANT_NORMAL;
  options.letter_spacing = message_number(step, "letterSpacing", 0);
  options.language = message_text(step, "language");
  options.align = (skr_alignment)message_number(step, "align", options.align);
  return options;
}

// ---- Steps

static skr_status save(const player *self, span step) {
  (void)step;
  return skr_canvas_save(self->canvas);
}

static skr_status restore(const player *self, span step) {
  (void)step;
  return skr_canvas_restore(self->canvas);
}

static skr_status transform(const player *self, span step) {
  skr_affine matrix = SKR_AFFINE_IDENTITY;
  (void)message_copy(step, "matrix", &matrix, sizeof matrix);
  skr_canvas_transform(self->canvas, &matrix);
  return SKR_OK;
}

static skr_status begin_group(const player *self, span step) {
  (void)step;
  return skr_canvas_begin_group(self->canvas);
}

static skr_status end_group(const player *self, span step) {
  skr_effects effects = SKR_EFFECTS_INIT;
  effects.opacity = (float)message_number(step, "opacity", 1);
  effects.blend = (skr_blend)message_number(step, "blend", SKR_BLEND_NORMAL);
  return skr_canvas_end_group(self->canvas, &effects);
}

static skr_status clip(const player *self, span step) {
  skr_path *path = NULL;
  TRY(read_path(self, step, &path));
  const skr_status status =
      skr_canvas_clip(self->canvas, path, (skr_fill_rule)message_number(step, "rule", 0));
  skr_path_release(path);
  return status;
}

static skr_status fill(const player *self, span step) {
  skr_paint paint;
  skr_path *path = NULL;
  TRY(read_paint(self, step, &paint));
  TRY(read_path(self, step, &path));
  const skr_status status =
      skr_canvas_fill(self->canvas, path, (skr_fill_rule)message_number(step, "rule", 0), &paint);
  skr_path_release(path);
  return status;
}

static skr_status stroke(const player *self, span step) {
  const skr_stroke pen = read_stroke(step);
  skr_paint paint;
  skr_path *path = NULL;
  TRY(read_paint(self, step, &paint));
  TRY(read_path(self, step, &path));
  const skr_status status = skr_canvas_stroke(self->canvas, path, &pen, &paint);
  skr_path_release(path);
  return status;
}

static skr_status fill_text(const player *self, span step) {
  const skr_text_options style = read_text_style(step);
  skr_point at = {0};
  skr_paint paint;
  (void)message_copy(step, "point", &at, sizeof at);
  TRY(read_paint(self, step, &paint));
  return skr_canvas_fill_text(self->canvas, self->owner->fonts, message_text(step, "text"), at.x,
                              at.y, &style, &paint);
}

static skr_status fill_paragraph(const player *self, span step) {
  const skr_text_options style = read_text_style(step);
  skr_paragraph paragraph = SKR_PARAGRAPH_INIT;
  paragraph.box = read_box(step);
  paragraph.line_height = message_number(step, "lineHeight", 0);
  skr_paint paint;
  TRY(read_paint(self, step, &paint));
  return skr_canvas_fill_paragraph(self->canvas, self->owner->fonts, message_text(step, "text"),
                                   &paragraph, &style, &paint);
}

static skr_status draw_image(const player *self, span step) {
  skr_image *image = NULL;
  TRY(read_image(self->owner, step, /*color_managed=*/true, &image));
  const skr_status status =
      skr_canvas_draw_image(self->canvas, image, read_box(step), SKR_SAMPLING_BILINEAR);
  skr_image_release(image);
  return status;
}

// A canvas keeps its first failure, so only the last call is checked.
static skr_status draw_svg(const player *self, span step) {
  loaded_document *loaded = NULL;
  TRY(load_document(self->owner, step, /*picture_only=*/true, &loaded));
  const skr_rect box = read_box(step);
  (void)skr_canvas_save(self->canvas);
  (void)skr_canvas_clip_rect(self->canvas, box);
  skr_canvas_translate(self->canvas, box.x0, box.y0);
  skr_canvas_scale(self->canvas, (box.x1 - box.x0) / skr_document_width(loaded->document),
                   (box.y1 - box.y0) / skr_document_height(loaded->document));
  (void)skr_canvas_draw_picture(self->canvas, skr_document_picture(loaded->document));
  unload_document(loaded);
  return skr_canvas_restore(self->canvas);
}

static const struct {
  const char *name;
  skr_status (*run)(const player *self, span step);
} steps[] = {
    {"fill", fill},
    {"stroke", stroke},
    {"save", save},
    {"restore", restore},
    {"transform", transform},
    {"clip", clip},
    {"beginGroup", begin_group},
    {"endGroup", end_group},
    {"fillText", fill_text},
    {"fillParagraph", fill_paragraph},
    {"drawImage", draw_image},
    {"drawSvg", draw_svg},
};

// The reply to a failure says which step it was.
static skr_status play(const player *self, span rest, skr_picture **picture) {
  const char *name = NULL;
  for (span step; message_next(&rest, &name, &step);)
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
      const skr_status status = strcmp(name, steps[i].name) ? SKR_OK : steps[i].run(self, step);
      if (status != SKR_OK) {
        message_put_text(&self->owner->answer->fields, "step", name);
        return status;
      }
    }
  return skr_canvas_finish(self->canvas, picture);
}

skr_status op_canvas(engine *self, span request) {
  framed_picture framed = {.view = SKR_VIEW_INIT,
                           .width = (uint32_t)message_number(request, "width", 0),
                           .height = (uint32_t)message_number(request, "height", 0)};
  framed.view.transform.a = framed.view.transform.d = message_number(request, "zoom", 1);
  framed.view.antialias = (skr_antialias)message_number(request, "antialias", 0);
  TRY(read_color(self, request, "background", &framed.view.background));
  player playing = {.owner = self};
  skr_status status = skr_canvas_create(self->context, &playing.canvas);
  if (status == SKR_OK)
    status = skr_path_builder_create(self->context, &playing.builder);
  if (status == SKR_OK)
    status = play(&playing, message_get(request, "steps"), &framed.picture);
  if (status == SKR_OK)
    status = draw_picture(self, request, &framed);
  skr_picture_release(framed.picture);
  skr_path_builder_destroy(playing.builder);
  skr_canvas_destroy(playing.canvas);
  return status;
}

skr_status op_measure_text(engine *self, span request) {
  const skr_text_options style = read_text_style(request);
  skr_text_metrics metrics = SKR_TEXT_METRICS_INIT;
  TRY(skr_text_measure(self->fonts, message_text(request, "text"), &style, &metrics));
  const double numbers[] = {metrics.width, metrics.ascent, metrics.descent, metrics.line_height};
  message_put(&self->answer->fields, "metrics", numbers, sizeof numbers);
  return SKR_OK;
}
