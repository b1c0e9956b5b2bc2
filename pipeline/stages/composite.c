// Composite: launches the kernel that blends a finished picture into pixels that are there already.
//
// In:   two surfaces.
// Out:  a box of the second.
#include "stages/composite.h"

#include "base/affine.h"
#include "kernels/formats/composite.h"
#include "platforms/launch.h"

// A thread is woken only for this many pixels, about 50 microseconds of work.
enum { MIN_PIXELS_PER_THREAD = 1 << 15 };

skr_status skr_composite(const skr_surface *source, skr_compositing how, skr_surface *target,
                         skr_point corner) {
  skr_device *device = target->context->device;
  const composite_params params = {.source = source->image,
                                   .target = target->image,
                                   .x = (uint32_t)corner.x,
                                   .y = (uint32_t)corner.y,
                                   .blend = how.blend,
                                   .opacity = (float)skr_min(how.opacity, 1)};
  const size_t pixels = (size_t)source->image.width * source->image.height;
  target->render = 0;
  SKR_TRY(SKR_LAUNCH(device, composite, &params,
                     skr_items_for(device, pixels, MIN_PIXELS_PER_THREAD),
                     .source = &source->buffer, .target = &target->buffer));
  return skr_device_wait(device);
}
