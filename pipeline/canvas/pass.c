// Runs the stages on what a pass has lowered.
#include "canvas/pass.h"

skr_status skr_pass_begin(skr_frame *frame, uint32_t width, uint32_t height, skr_pass **pass) {
  skr_pass **kept = frame->pass ? &frame->pass->deeper : &frame->first_pass;
  if (!*kept)
    *kept = skr_alloc_zeroed(frame->env, 1, sizeof **kept);
  *pass = *kept;
  if (!*pass)
    return skr_memory_failure(frame->env);
  SKR_TRY(skr_styles_reset(frame->env, &(*pass)->styles));
  SKR_TRY(skr_enter_stage(frame->context, SKR_STAGE_HOST));
  (*pass)->frame = frame;
  (*pass)->width = width;
  (*pass)->height = height;
  (*pass)->cropped = 0;
  (*pass)->serial = ++frame->passes;
  (*pass)->rasters.count = (*pass)->places.count = 0;
  frame->pass = *pass;
  return SKR_OK;
}

void skr_pass_end(skr_pass *pass, skr_pass *outer) {
  for (size_t i = 0; i < pass->own_paths.count; i++)
    skr_path_release(pass->own_paths.items[i]);
  pass->own_paths.count = pass->own_commands.count = 0;
  pass->serial = 0;
  pass->frame->pass = outer;
}

void skr_pass_free(skr_pass *pass) {
  while (pass) {
    skr_pass *deeper = pass->deeper;
    skr_free(pass->rasters.items);
    skr_free(pass->places.items);
    skr_styles_free(&pass->styles);
    skr_free(pass->own_paths.items);
    skr_free(pass->own_commands.items);
    skr_free(pass);
    pass = deeper;
  }
}

// The pass's own paths are in the pool for no longer than this.
static skr_status make_rasters(skr_pass *pass) {
  skr_stages *stages = pass->frame->stages;
  const size_t count = pass->own_paths.count;
  SKR_TRY(skr_array_reserve(pass->frame->env, &pass->own_commands, count + 1));
  uint32_t *slots = pass->own_commands.items + count;
  SKR_TRY(skr_upload_paths(stages, pass->own_paths.items, count, slots));
  for (size_t i = 0; i < count; i++)
    pass->rasters.items[pass->own_commands.items[i]].path = slots[i];
  const skr_status status =
      skr_make_rasters(stages, pass->rasters.items, pass->rasters.count,
                       stages->rasters.slots.count + pass->rasters.count, NO_COHORT);
  for (size_t i = count; i-- > 0;)
    skr_handles_release(&stages->paths, &stages->pool, slots[i]);
  return status;
}

skr_status skr_pass_place(skr_pass *pass, skr_rendering *rendering) {
  skr_frame *frame = pass->frame;
  frame->context->stats.rasters += pass->rasters.count;
  pass->styles.crisp = frame->picture->crisp;
  SKR_TRY(skr_imports_run(pass));
  SKR_TRY(make_rasters(pass));
  SKR_TRY(skr_place(frame->stages, pass->places.items, pass->places.count, pass->width,
                    pass->height, &frame->placement));
  *rendering = (skr_rendering){.placement = &frame->placement,
                               .styles = &pass->styles,
                               .heap = &frame->heap,
                               .samples = frame->antialias};
  return skr_send_styles(frame->stages, &pass->styles);
}

static skr_status draw_content(skr_pass *pass, const skr_content *content, skr_affine transform,
                               const device_image *target) {
  skr_frame *frame = pass->frame;
  const skr_cursor cursor = {
      skr_concat(transform, content->to_user), {0, 0, target->width, target->height}, 0};
  skr_rendering rendering;
  SKR_TRY(skr_lower_nodes(pass, content->first, content->end, &cursor));
  SKR_TRY(skr_pass_place(pass, &rendering));
  return skr_render(frame->stages, &rendering, &frame->heap, *target, 0, 0, target->height);
}

skr_status skr_frame_draw(skr_frame *frame, const skr_content *content, skr_affine transform,
                          const device_image *target) {
  if (!target->width || !target->height)
    return SKR_OK;
  if (target->width > SKR_LONGEST_SIDE || target->height > SKR_LONGEST_SIDE)
    return skr_fail(frame->env, SKR_ERROR_MEMORY, "a filter needs an image of %u by %u pixels",
                    target->width, target->height);
  const skr_stage stage = frame->context->stage;
  const size_t mark = skr_frame_mark(frame);
  skr_pass *outer = frame->pass, *pass = NULL;
  SKR_TRY(skr_pass_begin(frame, target->width, target->height, &pass));
  const skr_status status = draw_content(pass, content, transform, target);
  skr_pass_end(pass, outer);
  skr_frame_rewind(frame, mark);
  return status == SKR_OK ? skr_enter_stage(frame->context, stage) : status;
}
