// Import: launches the kernel that brings an image into the image heap.
//
// A large image that is drawn small is first reduced to a copy that is kept, so that each further
// size and pass costs what it draws.
#include "platforms/launch.h"
#include "stages/stages.h"

enum { WORKER_PIXELS = 1 << 16 };

// A copy has at least so many pixels along each of the target's. Then at most a sixteenth of an
// edge's contrast strays across a pixel's border.
enum { OVERSAMPLING = 4 };

static skr_status launch_import(skr_device *device, import_params params, const skr_buffer *source,
                                const skr_buffer *target) {
  const size_t items = skr_device_cpu_shaped(device)
                           ? (size_t)params.width * params.height / WORKER_PIXELS + 1
                           : (size_t)params.target.width * params.target.height;
  return SKR_LAUNCH(device, image_import, &params, items, .heap = target, .source = source);
}

skr_status skr_import_pixels(skr_stages *stages, const skr_pixels *pixels, const skr_buffer *heap,
                             device_image target) {
  const import_params params = {target, pixels->width, pixels->height,
                                (uint32_t)(pixels->stride / sizeof(uint32_t))};
  SKR_TRY(
      skr_buffer_lend(stages->device, &stages->commands, pixels->data,
                      pixels->stride * (pixels->height - 1) + pixels->width * sizeof(uint32_t)));
  return launch_import(stages->device, params, &stages->commands, heap);
}

static uint32_t halved_for(uint32_t side, uint32_t wanted) {
  while (side / 2 >= OVERSAMPLING * wanted)
    side = (side + 1) / 2;
  return side;
}

// Sets the pixels of `copy`, which the stages own.
static skr_status find_reduction(skr_stages *stages, skr_reduction *copy) {
  for (size_t i = stages->reductions.count; i-- > 0;) {
    const skr_reduction *kept = &stages->reductions.items[i];
    if (kept->image == copy->image && kept->width == copy->width && kept->height == copy->height) {
      *copy = *kept;
      return SKR_OK;
    }
  }
  SKR_TRY(skr_array_reserve(stages->device->env, &stages->reductions, 1));
  SKR_TRY(skr_buffer_reserve(stages->device, &copy->pixels,
                             (size_t)copy->width * copy->height * sizeof(uint32_t)));
  const skr_status status =
      skr_import_pixels(stages, skr_image_pixels(copy->image), &copy->pixels,
                        (device_image){0, copy->width, copy->width, copy->height, PIXELS_STRAIGHT});
  if (status == SKR_OK)
    stages->reductions.items[stages->reductions.count++] = *copy;
  else
    skr_buffer_free(stages->device, &copy->pixels);
  return status;
}

skr_status skr_import_image(skr_stages *stages, const skr_image *image, const skr_buffer *heap,
                            device_image target) {
  const skr_pixels *pixels = skr_image_pixels(image);
  skr_reduction copy = {.image = image,
                        .width = halved_for(pixels->width, target.width),
                        .height = halved_for(pixels->height, target.height)};
  const size_t count = (size_t)pixels->width * pixels->height;
  if (count < SKR_LARGE_IMAGE || (size_t)copy.width * copy.height > count / 3)
    return skr_import_pixels(stages, pixels, heap, target);
  SKR_TRY(find_reduction(stages, &copy));
  return launch_import(stages->device, (import_params){target, copy.width, copy.height, copy.width},
                       &copy.pixels, heap);
}

void skr_forget_images(skr_stages *stages) {
  while (stages->reductions.count)
    skr_buffer_free(stages->device, &stages->reductions.items[--stages->reductions.count].pixels);
}
