// Lays out and draws a document's frames; see player.h.
#include "output/frames/player.h"

#include "base/bitmap.h"
#include "codec/encoder.h"
#include "runtime/context.h"
#include "runtime/surface.h"
#include "scene/difference.h"

#include <string.h>

static skr_status seek(const skr_player *self, uint32_t index) {
  SKR_TRY(skr_check_clock(&self->context->env));
  return self->animation.still ? SKR_OK
                               : skr_document_set_time(self->context, self->document,
                                                       skr_frame_time(&self->animation, index));
}

// ---- The layout

// The caller releases the plan's picture even if this fails. A chosen element may be drawn in some
// frames only, and the others are blank.
static skr_status plan_frame(const skr_player *self, skr_plan *plan) {
  SKR_TRY(skr_plan_output(self->context, self->document, &self->layout, NULL, plan));
  if (!skr_rect_empty(self->crop))
    skr_crop_plan(plan, self->crop);
  if (!self->output.element)
    return SKR_OK;
  skr_picture_release(plan->picture);
  const skr_status status = skr_document_element(self->context, self->document,
                                                 self->output.element, NULL, &plan->picture);
  if (status != SKR_ERROR_ARGUMENT)
    return status;
  plan->picture = skr_picture_retain(self->blank);
  return SKR_OK;
}

// The box around all that the document, or its chosen element, draws in any frame.
static skr_status find_drawing(const skr_player *self, skr_rect *drawing) {
  const char *id = self->output.element;
  bool found = false;
  *drawing = SKR_NO_RECT;
  for (uint32_t i = 0; i < self->frame_count; i++) {
    skr_element_info info = SKR_ELEMENT_INFO_INIT;
    SKR_TRY(seek(self, i));
    const skr_status status = skr_document_element(self->context, self->document, id, &info, NULL);
    found |= status == SKR_OK;
    if (status == SKR_OK && !skr_rect_empty(info.painted))
      *drawing = skr_rect_union(*drawing, info.painted);
    if (status != SKR_OK &&
        (status != SKR_ERROR_ARGUMENT || (!found && i + 1 == self->frame_count)))
      return status;
  }
  return SKR_OK;
}

static skr_status follow_drawing(skr_player *self) {
  const skr_output_options *output = &self->output;
  const bool is_cropped = output->area == SKR_AREA_CROPPED;
  const bool shows_drawing =
      skr_rect_empty(output->region) &&
      (output->area == SKR_AREA_DRAWING || (output->area == SKR_AREA_AUTO && output->element));
  skr_rect drawing = SKR_NO_RECT;
  self->layout.element = NULL;
  self->layout.area = SKR_AREA_PAGE;
  if (output->element || is_cropped || shows_drawing)
    SKR_TRY(find_drawing(self, &drawing));
  if (shows_drawing && skr_rect_empty(drawing))
    return skr_fail(&self->context->env, SKR_ERROR_INPUT,
                    "nothing is drawn in any frame, so there is no size");
  if (shows_drawing)
    self->layout.region = drawing;
  if (!is_cropped)
    return SKR_OK;
  skr_plan plan;
  const skr_status status = plan_frame(self, &plan);
  skr_picture_release(plan.picture);
  const skr_rect box = skr_rect_round_out(skr_map_rect(plan.view.transform, drawing));
  self->crop = skr_rect_intersect(skr_rect_grow(box, plan.padding, plan.padding),
                                  (skr_rect){0, 0, plan.width, plan.height});
  return status;
}

// Adds to `touched` the pixels that this frame touches, and the padding around them.
static skr_status widen_to_frame(const skr_player *self, uint32_t index, skr_rect *touched) {
  SKR_TRY(seek(self, index));
  skr_plan plan;
  skr_rect box = SKR_NO_RECT;
  skr_status status = plan_frame(self, &plan);
  if (status == SKR_OK)
    status = skr_find_touched_pixels(self->context, &plan, &box);
  skr_picture_release(plan.picture);
  if (!skr_rect_empty(box))
    *touched = skr_rect_union(*touched, skr_rect_grow(box, plan.padding, plan.padding));
  return status;
}

static skr_status trim(skr_player *self) {
  skr_rect touched = SKR_NO_RECT;
  for (uint32_t i = 0; i < self->frame_count; i++)
    SKR_TRY(widen_to_frame(self, i, &touched));
  const skr_point corner =
      skr_rect_empty(self->crop) ? (skr_point){0, 0} : (skr_point){self->crop.x0, self->crop.y0};
  if (!skr_rect_empty(touched))
    self->crop = skr_map_rect(skr_translation(corner.x, corner.y), touched);
  return SKR_OK;
}

// ---- The choice of a device

typedef struct changed_area {
  skr_rect frame;
  double share; // of the frame; boxes that overlap count twice
} changed_area;

static void add_changed_box(void *user, skr_rect box) {
  changed_area *area = user;
  box = skr_rect_intersect(box, area->frame);
  if (!skr_rect_empty(box))
    area->share += (box.x1 - box.x0) * (box.y1 - box.y0) / (area->frame.x1 * area->frame.y1);
}

// A GPU pays for its start only if much is drawn, and a frame costs about as much as it changes.
// Two frames from the middle stand for all.
static skr_status estimate_work(skr_player *self) {
  enum { FEWEST_FRAMES = 8 }; // that are worth the look
  skr_context *context = self->context;
  context->frames_of_work = 1;
  if (context->device || self->frame_count < FEWEST_FRAMES)
    return SKR_OK;
  skr_plan plans[2] = {0};
  skr_status status = SKR_OK;
  for (uint32_t i = 0; i < 2 && status == SKR_OK; i++) {
    status = seek(self, self->frame_count / 2 + i);
    if (status == SKR_OK)
      status = plan_frame(self, &plans[i]);
  }
  changed_area area = {.frame = {0, 0, plans[1].width, plans[1].height}};
  if (status == SKR_OK)
    status = skr_find_differences(&context->env, plans[0].picture, plans[1].picture,
                                  plans[1].view.transform, add_changed_box, &area);
  skr_picture_release(plans[0].picture);
  skr_picture_release(plans[1].picture);
  context->frames_of_work += (self->frame_count - 1) * skr_min(area.share, 1);
  return status;
}

// ---- Beginning and end

static bool report_progress(void *user, double done) {
  const skr_player *self = user;
  return self->on_progress(self->progress_user, (self->index + done) / self->frame_count);
}

static skr_status make_blank(skr_player *self) {
  skr_canvas *canvas = NULL;
  SKR_TRY(skr_canvas_create(self->context, &canvas));
  const skr_status status = skr_canvas_finish(canvas, &self->blank);
  skr_canvas_destroy(canvas);
  return status;
}

skr_status skr_player_open(skr_player *self, skr_context *context, skr_document *document,
                           const skr_output_options *output,
                           const skr_animation_options *animation) {
  *self = (skr_player){.context = context,
                       .document = document,
                       .output = output ? *output : (skr_output_options)SKR_OUTPUT_OPTIONS_INIT,
                       .animation = animation ? *animation
                                              : (skr_animation_options)SKR_ANIMATION_OPTIONS_INIT,
                       .on_progress = context->on_progress,
                       .progress_user = context->progress_user};
  self->layout = self->output;
  skr_context_on_progress(context, NULL, NULL);
  if (!document)
    return skr_fail(&context->env, SKR_ERROR_ARGUMENT, "no document was given");
  if ((unsigned)self->output.area > SKR_AREA_CROPPED)
    return skr_fail(&context->env, SKR_ERROR_ARGUMENT, "there is no such area");
  SKR_TRY(skr_animation_plan(context, document, &self->animation, &self->frame_count));
  SKR_TRY(make_blank(self));
  SKR_TRY(skr_live_view_create(context, &self->live));
  SKR_TRY(follow_drawing(self));
  if (self->output.trim)
    SKR_TRY(trim(self));
  SKR_TRY(estimate_work(self));
  SKR_TRY(seek(self, 0));
  SKR_TRY(plan_frame(self, &self->plan));
  SKR_TRY(skr_check_size(&context->env, self->plan.width, self->plan.height));
  if (self->on_progress)
    skr_context_on_progress(context, report_progress, self);
  const bool sideways = self->output.rotate % 180;
  return skr_pixels_allocate(
      &context->env, (uint32_t)(sideways ? self->plan.height : self->plan.width),
      (uint32_t)(sideways ? self->plan.width : self->plan.height), &self->pixels);
}

void skr_player_close(skr_player *self) {
  skr_context_on_progress(self->context, self->on_progress, self->progress_user);
  self->context->frames_of_work = 0;
  skr_picture_release(self->plan.picture);
  skr_picture_release(self->blank);
  skr_live_view_destroy(self->live);
  skr_free(self->pixels.data);
}

// ---- Drawing

skr_status skr_player_draw(skr_player *self, uint32_t index) {
  self->index = index;
  if (index > 0) {
    SKR_TRY(seek(self, index));
    skr_picture_release(self->plan.picture);
    SKR_TRY(plan_frame(self, &self->plan));
  }
  const skr_plan *plan = &self->plan;
  skr_damage damage = {0};
  if (self->output.rotate)
    SKR_TRY(skr_stream_rotated(self->context, plan, self->output.rotate, skr_copy_band,
                               &(skr_band_target){&self->context->env, &self->pixels}));
  else
    SKR_TRY(skr_live_view_draw(self->live, plan->picture, &plan->view, &self->pixels, &damage));
  self->changes = damage.rects;
  self->change_count = damage.count;
  if (self->on_progress && !report_progress(self, 1))
    return skr_fail(&self->context->env, SKR_ERROR_CANCELLED, "the progress callback cancelled");
  return SKR_OK;
}
