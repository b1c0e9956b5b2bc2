// Encodes one edited document after another, as cards from a template are, by redoing only what
// differs: the context keeps the last picture's pixels and the compressed strips of its PNG.
#include "output/plan.h"

#include "base/bitmap.h"
#include "codec/encoder.h"
#include "codec/png_memory.h"
#include "os/clock.h"
#include "runtime/context.h"
#include "runtime/surface.h"

#include <skrender/edit.h>
#include <skrender/redraw.h>

typedef struct series {
  skr_live_view *live;
  skr_pixels pixels;
  skr_affine transform;
  skr_png_memory strips;
} series;

static void forget_all(skr_context *context, void *state) {
  (void)context;
  series *self = state;
  skr_live_view_destroy(self->live);
  skr_free(self->pixels.data);
  skr_png_memory_free(&self->strips);
  *self = (series){0};
}

bool skr_continues_series(const skr_context *context, const skr_document *document,
                          const skr_output_options *options, const skr_plan *plan) {
  enum { BUDGET_BYTES_PER_PIXEL = 16 }; // so the pixels take at most a quarter
  const uint64_t budget =
      SKR_MIN(context->cache_budget, skr_context_limit(context, SKR_LIMIT_MEMORY) / 16);
  return skr_document_is_edited(document) && !options->rotate && !options->colors &&
         plan->width * plan->height * BUDGET_BYTES_PER_PIXEL <= (double)budget;
}

// Pixels that a pan has moved could differ by rounding from those that are drawn anew.
static skr_status draw_changes(skr_context *context, series *self, const skr_plan *plan) {
  const skr_affine now = plan->view.transform;
  if (self->pixels.width != plan->width || self->pixels.height != plan->height ||
      self->transform.e != now.e || self->transform.f != now.f) {
    forget_all(context, self);
    self->transform = now;
    SKR_TRY(skr_live_view_create(context, &self->live));
    SKR_TRY(skr_pixels_allocate(&context->env, (uint32_t)plan->width, (uint32_t)plan->height,
                                &self->pixels));
  }
  skr_damage damage;
  SKR_TRY(skr_live_view_draw(self->live, plan->picture, &plan->view, &self->pixels, &damage));
  for (size_t i = 0; i < damage.count; i++)
    skr_png_memory_forget(&self->strips, (uint32_t)damage.rects[i].y0,
                          (uint32_t)damage.rects[i].y1);
  return SKR_OK;
}

static skr_status encode_pixels(skr_context *context, series *self,
                                const skr_encode_options *options, skr_write_callback write,
                                void *user) {
  const uint32_t width = self->pixels.width, height = self->pixels.height;
  const double start = skr_now_ms();
  skr_encoder *encoder = NULL;
  SKR_TRY(skr_encoder_open(context, width, height, options,
                           skr_is_inspected(options, width, height), write, user, &encoder));
  encoder->memory = &self->strips;
  const skr_status status = skr_encoder_write(encoder, &self->pixels);
  skr_encoder_destroy(encoder);
  context->stats.encode_ms = skr_now_ms() - start;
  return status;
}

// The series is out of the context meanwhile, since a change of device ends all that is attached.
skr_status skr_encode_in_series(skr_context *context, const skr_plan *plan,
                                const skr_encode_options *options, skr_write_callback write,
                                void *user) {
  SKR_TRY(skr_check_size(&context->env, plan->width, plan->height));
  void *state = NULL;
  SKR_TRY(skr_context_attach(context, SKR_ATTACHED_SERIES, sizeof(series), forget_all, &state));
  const skr_attachment taken = context->attached[SKR_ATTACHED_SERIES];
  context->attached[SKR_ATTACHED_SERIES].state = NULL;
  skr_status status = draw_changes(context, state, plan);
  if (status == SKR_OK)
    status = encode_pixels(context, state, options, write, user);
  if (status != SKR_OK)
    forget_all(context, state);
  context->attached[SKR_ATTACHED_SERIES] = taken;
  return status;
}
