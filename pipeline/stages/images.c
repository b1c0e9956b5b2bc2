// Images: launches the kernel that brings an image into the image heap.
#include "stages/stages.h"

enum { WORKER_PIXELS = 1 << 16 };

skr_status skr_import_image(skr_stages *stages, const skr_pixels *pixels, const skr_buffer *heap,
                            device_image target) {
  skr_device *device = stages->device;
  const size_t count = (size_t)pixels->width * pixels->height;
  const import_params params = {target, pixels->width, pixels->height};
  SKR_TRY(skr_buffer_lend(device, &stages->commands, pixels->data, count * sizeof(uint32_t)));
  return skr_device_launch(
      device,
      &(skr_launch){"image_import", SKR_PARAMS(params), .buffers = {heap, &stages->commands},
                    .items = skr_device_cpu_shaped(device) ? count / WORKER_PIXELS + 1
                                                           : (size_t)target.width * target.height});
}
