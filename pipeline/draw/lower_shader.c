// Writes shaders: the words from which the render kernel finds a colour for each pixel.
#include "draw/pass.h"

#include <string.h>

skr_status skr_add_shader_words(skr_pass *pass, const void *bytes, size_t size, uint32_t *at) {
  const skr_renderer *renderer = pass->renderer;
  const size_t words = size / sizeof(uint32_t), first = pass->styles.shaders.count;
  if (first + words > renderer->heap.budget)
    return skr_fail(renderer->env, SKR_ERROR_MEMORY, "the gradients need over %zu MiB at once",
                    renderer->heap.budget >> 18);
  SKR_TRY(skr_array_reserve(renderer->env, &pass->styles.shaders, words));
  memcpy(pass->styles.shaders.items + first, bytes, size);
  pass->styles.shaders.count += words;
  if (at)
    *at = (uint32_t)first;
  return skr_work_add(renderer->stages, (double)size);
}

// The kernel can square this without overflow.
static float to_float(double value) {
  return (float)skr_clamp(value, -1e18, 1e18);
}

skr_status skr_add_shader_head(skr_pass *pass, uint32_t kind, uint32_t spread, uint32_t details,
                               skr_affine inverse, uint32_t *number) {
  const shader_head head = {.kind = kind,
                            .spread = spread,
                            .details = details,
                            .a = to_float(inverse.a),
                            .b = to_float(inverse.b),
                            .c = to_float(inverse.c),
                            .d = to_float(inverse.d),
                            .e = to_float(inverse.e),
                            .f = to_float(inverse.f)};
  SKR_TRY(skr_add_shader_words(pass, &head, sizeof head, number));
  ++*number;
  return SKR_OK;
}

// An image that is only shifted by whole pixels is copied, whatever the sampling.
skr_status skr_add_image_shader(skr_pass *pass, device_image image, skr_affine inverse,
                                skr_spread spread, uint32_t sampling, uint32_t *number) {
  // Stripes are often an image of one row or column. Where along the other axis makes no
  // difference.
  if (image.height == 1)
    inverse = (skr_affine){.a = inverse.a, .c = inverse.c, .d = 1, .e = inverse.e};
  if (image.width == 1)
    inverse = (skr_affine){.a = 1, .b = inverse.b, .d = inverse.d, .f = inverse.f};
  if (spread != SKR_SPREAD_PAD) { // float would lose the phase
    inverse.e = fmod(inverse.e, 2.0 * image.width);
    inverse.f = fmod(inverse.f, 2.0 * image.height);
  }
  const skr_affine shift = skr_translation(round(inverse.e), round(inverse.f));
  const double stretch =
      fabs(inverse.a - 1) + fabs(inverse.b) + fabs(inverse.c) + fabs(inverse.d - 1);
  if (stretch < 1e-8 && fabs(inverse.e - shift.e) + fabs(inverse.f - shift.f) < 1e-3 &&
      fabs(shift.e) + fabs(shift.f) < 1e7) {
    inverse = shift;
    sampling = SAMPLING_SHIFTED;
  }
  const image_shader shader = {.image = image, .sampling = sampling};
  uint32_t details = 0;
  SKR_TRY(skr_add_shader_words(pass, &shader, sizeof shader, &details));
  return skr_add_shader_head(pass, SHADER_IMAGE, spread, details, inverse, number);
}

skr_status skr_lower_shader(skr_pass *pass, const skr_scene_shader *shader,
                            const skr_cursor *cursor, uint32_t *number) {
  skr_affine inverse;
  *number = 0;
  if (!skr_invert(cursor->transform, &inverse))
    return SKR_OK;
  if (shader->gradient)
    return skr_lower_gradient(pass, shader, cursor, inverse, number);
  return shader->image ? skr_lower_bitmap(pass, shader, cursor, inverse, number)
                       : skr_lower_pattern(pass, shader, cursor, inverse, number);
}
