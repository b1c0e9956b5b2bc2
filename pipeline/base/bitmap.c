// Makes images, converts a caller's pixels into them, and counts their references.
#include "base/bitmap.h"

#include "base/memory.h"

skr_status skr_pixels_allocate(skr_env *env, uint32_t width, uint32_t height, skr_pixels *pixels) {
  *pixels = (skr_pixels){.data = skr_alloc(env, (size_t)width * height, 4),
                         .stride = (size_t)width * 4,
                         .width = width,
                         .height = height,
                         .format = SKR_FORMAT_RGBA};
  return pixels->data ? SKR_OK : skr_memory_failure(env);
}

skr_status skr_image_new(skr_env *env, uint32_t width, uint32_t height, skr_image **image) {
  *image = NULL;
  if (!width || !height)
    return skr_fail(env, SKR_ERROR_INPUT, "the image has no pixels");
  SKR_TRY(skr_check_size(env, width, height));
  *image = skr_alloc(env, 1, sizeof **image);
  if (!*image)
    return skr_memory_failure(env);
  **image = (skr_image){.references = 1,
                        .width = width,
                        .height = height,
                        .stored_width = width,
                        .stored_height = height,
                        .to_stored = SKR_IDENTITY};
  return SKR_OK;
}

skr_status skr_image_allocate(skr_env *env, uint32_t width, uint32_t height, skr_image **image) {
  SKR_TRY(skr_image_new(env, width, height, image));
  const skr_status status = skr_pixels_allocate(env, width, height, &(*image)->pixels);
  if (status != SKR_OK) {
    skr_image_release(*image);
    *image = NULL;
  }
  return status;
}

skr_status skr_check_pixels(skr_env *env, const skr_pixels *pixels) {
  if (!pixels || !pixels->data || !pixels->width || !pixels->height)
    return skr_fail(env, SKR_ERROR_ARGUMENT, "no pixels were given");
  if (pixels->stride / 4 < pixels->width)
    return skr_fail(env, SKR_ERROR_ARGUMENT, "a stride of %zu bytes is too small for %u pixels",
                    pixels->stride, pixels->width);
  if ((unsigned)pixels->format > SKR_FORMAT_BGRA_PREMULTIPLIED)
    return skr_fail(env, SKR_ERROR_ARGUMENT, "%u is no pixel format", (unsigned)pixels->format);
  return SKR_OK;
}

static void convert_row(const uint8_t *from, skr_format format, uint8_t *to, uint32_t width) {
  const bool swapped = format == SKR_FORMAT_BGRA || format == SKR_FORMAT_BGRA_PREMULTIPLIED;
  const bool premultiplied = format >= SKR_FORMAT_RGBA_PREMULTIPLIED;
  for (uint32_t x = 0; x < width; x++, from += 4, to += 4) {
    const unsigned alpha = from[3];
    for (int channel = 0; channel < 3; channel++) {
      unsigned value = from[swapped ? 2 - channel : channel];
      if (premultiplied && alpha)
        value = (SKR_MIN(value, alpha) * 255 + alpha / 2) / alpha;
      to[channel] = (uint8_t)value;
    }
    to[3] = (uint8_t)alpha;
  }
}

skr_status skr_image_create(skr_context *context, const skr_pixels *pixels, skr_image **image) {
  skr_env *env = skr_env_of(context);
  *image = NULL;
  SKR_TRY(skr_check_pixels(env, pixels));
  SKR_TRY(skr_image_allocate(env, pixels->width, pixels->height, image));
  const skr_pixels *own = &(*image)->pixels;
  for (uint32_t y = 0; y < own->height; y++)
    convert_row((const uint8_t *)pixels->data + y * pixels->stride, pixels->format,
                (uint8_t *)own->data + y * own->stride, own->width);
  return SKR_OK;
}

const skr_pixels *skr_image_pixels(const skr_image *image) {
  return &image->pixels;
}

skr_image *skr_image_retain(const skr_image *image) {
  skr_image *shared = (skr_image *)image;
  if (shared)
    atomic_fetch_add_explicit(&shared->references, 1, memory_order_relaxed);
  return shared;
}

void skr_image_release(skr_image *image) {
  if (!image || atomic_fetch_sub_explicit(&image->references, 1, memory_order_acq_rel) > 1)
    return;
  skr_free(image->pixels.data);
  skr_free(image->file);
  skr_free(image);
}
