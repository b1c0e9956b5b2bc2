// Makes images from picture files.
#include "codec/decode.h"

#include "codec/levels.h"
#include "codec/reader.h"

// The image does not own the file yet.
static skr_status image_from_header(skr_env *env, const uint8_t *file, size_t size,
                                    skr_image **image) {
  *image = NULL;
  skr_reading reading = {.env = env, .bytes = file, .size = size};
  SKR_TRY(skr_read_picture_header(&reading));
  const skr_file_header *header = &reading.header;
  const bool swapped = skr_exif_swaps_sides(header->orientation);
  SKR_TRY(skr_image_new(env, swapped ? header->height : header->width,
                        swapped ? header->width : header->height, image));
  skr_image *made = *image;
  made->stored_width = header->stored.width;
  made->stored_height = header->stored.height;
  made->to_stored =
      skr_concat(skr_translation(-(double)header->stored.left, -(double)header->stored.top),
                 skr_exif_to_stored(header->orientation, header->width, header->height));
  made->file = (uint8_t *)file;
  made->file_size = size;
  return SKR_OK;
}

// ---- The images of documents

skr_status skr_image_open(skr_env *env, uint8_t *file, size_t size, skr_image **image) {
  const skr_status status = image_from_header(env, file, size, image);
  if (status != SKR_OK)
    skr_free(file);
  return status;
}

// The finest level that takes at most `bytes`, or else the one of a single pixel.
static skr_reduction reduction_within(const skr_image *image, size_t bytes) {
  skr_reduction reduction = {0};
  while (skr_level_bytes(image, reduction) > SKR_MAX(bytes, 4))
    reduction.y_shift = ++reduction.x_shift;
  return reduction;
}

// The bytes that any one image may keep. It is halved until all of them fit the budget, so the
// largest images are reduced first.
static size_t bytes_per_image(skr_image *const *images, size_t count, size_t budget) {
  for (size_t most = budget;; most /= 2) {
    size_t total = 0;
    for (size_t i = 0; i < count; i++)
      total += skr_level_bytes(images[i], reduction_within(images[i], most));
    if (total <= budget || !most)
      return most;
  }
}

static void keep_level(skr_image *image, const skr_level *level) {
  image->pixels = level->pixels;
  image->reduction = level->reduction;
  if (level->pixels.data && skr_is_full_size(level->reduction) && !image->keeps_file) {
    skr_free(image->file);
    image->file = NULL;
  }
}

skr_status skr_decode_images(skr_context *context, skr_image *const *images, size_t count,
                             size_t budget) {
  skr_env *env = skr_env_of(context);
  skr_level *levels = skr_alloc(env, count, sizeof *levels);
  skr_level **list = levels ? skr_alloc(env, count, sizeof(skr_level *)) : NULL;
  if (!list) {
    skr_free(levels);
    return skr_memory_failure(env);
  }
  const size_t most = bytes_per_image(images, count, budget);
  for (size_t i = 0; i < count; i++) {
    levels[i] = (skr_level){.image = images[i], .reduction = reduction_within(images[i], most)};
    list[i] = &levels[i];
  }
  const skr_status status = skr_make_levels(context, list, count);
  for (size_t i = 0; i < count; i++)
    keep_level(images[i], &levels[i]);
  skr_free(levels);
  skr_free(list);
  return status;
}

// ---- The public calls, whose images hold all their pixels

// Replaces the stored pixels by the picture as it is shown. The transform between them only turns,
// mirrors and shifts by whole pixels, so each stored pixel has one place.
static skr_status make_upright(skr_env *env, skr_image *image) {
  const skr_pixels stored = image->pixels;
  if (skr_same_affine(image->to_stored, SKR_IDENTITY) && stored.width == image->width &&
      stored.height == image->height)
    return SKR_OK;
  uint32_t *shown = skr_alloc_zeroed(env, (size_t)image->width * image->height, sizeof *shown);
  if (!shown)
    return skr_memory_failure(env);
  skr_affine to_shown;
  (void)skr_invert(image->to_stored, &to_shown);
  const ptrdiff_t step = (ptrdiff_t)(to_shown.a + to_shown.b * image->width);
  const uint32_t *from = stored.data;
  for (uint32_t y = 0; y < stored.height; y++) {
    const skr_point first = skr_map_point(to_shown, (skr_point){0.5, y + 0.5});
    uint32_t *to = shown + (size_t)first.y * image->width + (size_t)first.x;
    for (ptrdiff_t x = 0; x < (ptrdiff_t)stored.width; x++)
      to[x * step] = *from++;
  }
  skr_free(stored.data);
  image->pixels.data = shown;
  image->pixels.stride = image->width * sizeof *shown;
  image->pixels.width = image->stored_width = image->width;
  image->pixels.height = image->stored_height = image->height;
  image->to_stored = SKR_IDENTITY;
  return SKR_OK;
}

static skr_status decode_whole(skr_context *context, const void *bytes, size_t size,
                               skr_level level, skr_image **decoded) {
  skr_env *env = skr_env_of(context);
  *decoded = NULL;
  if (!bytes && size)
    return skr_fail(env, SKR_ERROR_ARGUMENT, "no bytes were given");
  skr_image *image = NULL;
  SKR_TRY(image_from_header(env, bytes, size, &image));
  level.image = image;
  skr_status status = skr_make_levels(context, (skr_level *[]){&level}, 1);
  image->file = NULL; // it is the caller's
  image->pixels = level.pixels;
  if (status == SKR_OK)
    status = make_upright(env, image);
  if (status == SKR_OK)
    *decoded = image;
  else
    skr_image_release(image);
  return status;
}

skr_status skr_image_decode(skr_context *context, const void *bytes, size_t size,
                            skr_image **image) {
  return decode_whole(context, bytes, size, (skr_level){.unmanaged = false}, image);
}

skr_status skr_image_decode_unmanaged(skr_context *context, const void *bytes, size_t size,
                                      skr_image **image) {
  return decode_whole(context, bytes, size, (skr_level){.unmanaged = true}, image);
}
