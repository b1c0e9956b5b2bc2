// Decodes a document's raster images, within one budget of memory for all of them.
//
// A picture has no size yet, so it is unknown how much detail an image will need. Each large image
// keeps its file, and as much resolution as the budget allows. A frame that needs more decodes the
// file again.
#include "svg/image/image.h"

#include "codec/decode.h"

// The memory for the decoded pixels of all images. It holds one photograph of 20 megapixels in
// full, or two dozen of 12 megapixels at a quarter of their width.
enum { BUDGET_BYTES = 80 << 20 };

// A smaller image is decoded at once and in full: that takes about a millisecond.
enum { LARGE_IMAGE_BYTES = 256 << 10 };

// All images together may have this many times the pixels that one may have. That bounds the time
// spent on decoding, and by default allows 350 photographs of 12 megapixels.
enum { IMAGES_AT_THE_LIMIT = 16 };

// A photograph's file size already bounds the time to decode it, but a few bytes of a flat picture
// can hold any number of pixels. So pixels beyond this many for each byte are charged as work.
enum { FREE_PIXELS_PER_BYTE = 32, DECODED_PIXEL_WORK = 8 };

// Under a tight memory limit, images get no more than a quarter of it.
static size_t remaining_budget(const skr_svg *svg) {
  const uint64_t budget = SKR_MIN(svg->env->limits[SKR_LIMIT_MEMORY] / 4, BUDGET_BYTES);
  return budget - SKR_MIN(svg->usage.image_bytes, budget);
}

skr_status skr_svg_decode_images(skr_svg *svg, skr_image_batch *batch, skr_status status,
                                 bool *broken) {
  if (status == SKR_OK && batch->images.count) {
    status = skr_decode_images(svg->context, batch->images.items, batch->images.count,
                               remaining_budget(svg));
    *broken = status == SKR_ERROR_INPUT;
  }
  for (size_t i = 0; i < batch->images.count; i++)
    skr_image_release(batch->images.items[i]);
  skr_free(batch->images.items);
  return status;
}

// Without a batch it is unknown how many images will follow, so a large one takes only a quarter of
// the remaining budget.
static skr_status decode_or_postpone(skr_svg *svg, skr_image *image) {
  const bool large = skr_level_bytes(image, (skr_reduction){0}) > LARGE_IMAGE_BYTES;
  if (large && svg->undecoded) {
    SKR_TRY(skr_array_push(svg->env, &svg->undecoded->images, image));
    skr_image_retain(image);
    return SKR_OK;
  }
  SKR_TRY(skr_decode_images(svg->context, &image, 1,
                            large ? remaining_budget(svg) / 4 : LARGE_IMAGE_BYTES));
  svg->usage.image_bytes += large ? skr_level_bytes(image, image->reduction) : 0;
  return SKR_OK;
}

skr_status skr_svg_load_raster(skr_svg *svg, skr_bytes bytes, skr_loaded_image *loaded) {
  skr_image *image = NULL;
  SKR_TRY(skr_image_open(svg->env, bytes.data, bytes.size, &image));
  if (skr_array_push(svg->env, &svg->images, image) != SKR_OK) {
    skr_image_release(image);
    return skr_memory_failure(svg->env);
  }
  image->keeps_file = svg->options.for_pdf;
  const uint64_t pixels = (uint64_t)image->stored_width * image->stored_height;
  svg->usage.work +=
      (pixels - SKR_MIN(pixels, (uint64_t)bytes.size * FREE_PIXELS_PER_BYTE)) * DECODED_PIXEL_WORK;
  SKR_TRY(skr_check_limit(svg->env, SKR_LIMIT_WORK, svg->usage.work));
  svg->usage.pixels += pixels;
  if (skr_check_limit(svg->env, SKR_LIMIT_PIXELS, svg->usage.pixels / IMAGES_AT_THE_LIMIT) !=
      SKR_OK)
    return skr_explain_limit(svg->env, "the images together are %d times ", IMAGES_AT_THE_LIMIT);
  SKR_TRY(decode_or_postpone(svg, image));
  loaded->raster = image;
  loaded->width = image->width;
  loaded->height = image->height;
  return skr_check_clock(svg->env);
}
