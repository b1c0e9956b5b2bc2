// Lowers an image shader: brings the image into the heap at the size that it is drawn.
#include "canvas/pass.h"

// How many pixels a side of an image keeps. Bilinear sampling alone serves down to a half.
static uint32_t reduced(uint32_t side, double scale, skr_sampling sampling) {
  if (sampling == SKR_SAMPLING_NEAREST || scale > 0.5)
    return side;
  return (uint32_t)skr_clamp(ceil(side * scale - 1e-3), 1, side);
}

// The pixels that sampling takes from an image for a box on it. There is at least one.
static skr_rect sampled_part(const skr_pixels *pixels, skr_rect box) {
  box = skr_rect_round_out(skr_rect_grow(box, 3, 3));
  const double x = skr_clamp(box.x0, 0, pixels->width - 1);
  const double y = skr_clamp(box.y0, 0, pixels->height - 1);
  return (skr_rect){x, y, skr_clamp(box.x1, x + 1, pixels->width),
                    skr_clamp(box.y1, y + 1, pixels->height)};
}

// A small part of a large image is imported alone, until the whole would have been cheaper. That
// also keeps a deep zoom within what float can place.
static bool take_part(skr_pass *pass, const skr_pixels *pixels, skr_rect part) {
  enum { LAUNCH_PIXELS = 1 << 14 };
  const uint64_t whole = (uint64_t)pixels->width * pixels->height;
  const uint64_t cost = (uint64_t)((part.x1 - part.x0) * (part.y1 - part.y0)) + LAUNCH_PIXELS;
  if (whole < SKR_LARGE_IMAGE || pass->cropped + cost > whole / 4)
    return false;
  pass->cropped += cost;
  return true;
}

static skr_status lower_part(skr_pass *pass, const skr_recorded_shader *shader, skr_rect part,
                             skr_affine inverse, uint32_t *number) {
  skr_pixels pixels = *skr_image_pixels(shader->image);
  pixels.data = (char *)pixels.data + (size_t)part.y0 * pixels.stride + (size_t)part.x0 * 4;
  pixels.width = (uint32_t)(part.x1 - part.x0);
  pixels.height = (uint32_t)(part.y1 - part.y0);
  device_image image;
  SKR_TRY(skr_frame_image(pass->frame, pixels.width, pixels.height, PIXELS_RGBA8, &image));
  SKR_TRY(skr_import_pixels(pass->frame->stages, &pixels, &pass->frame->heap, image));
  return skr_add_image_shader(pass, image, skr_concat(skr_translation(-part.x0, -part.y0), inverse),
                              SKR_SPREAD_PAD, shader->sampling, number);
}

skr_status skr_lower_bitmap(skr_pass *pass, const skr_recorded_shader *shader,
                            const skr_cursor *cursor, skr_affine inverse, uint32_t *number) {
  const skr_affine transform = cursor->transform;
  skr_frame *frame = pass->frame;
  const skr_pixels *pixels = skr_image_pixels(shader->image);
  const uint32_t width = reduced(pixels->width, hypot(transform.a, transform.b), shader->sampling);
  const uint32_t height =
      reduced(pixels->height, hypot(transform.c, transform.d), shader->sampling);
  skr_made_shader *made = NULL;
  bool found = false;
  SKR_TRY(skr_find_made_shader(pass, shader->image, width, height, &made, &found));
  const skr_rect part = sampled_part(pixels, skr_map_rect(inverse, cursor->area));
  if (!found && width == pixels->width && height == pixels->height &&
      shader->spread == SKR_SPREAD_PAD && take_part(pass, pixels, part))
    return lower_part(pass, shader, part, inverse, number);
  if (!found) {
    device_image image;
    SKR_TRY(skr_frame_image(frame, width, height, PIXELS_RGBA8, &image));
    SKR_TRY(skr_import_image(frame->stages, shader->image, &frame->heap, image));
    *made = (skr_made_shader){pass, pass->serial, shader->image, image, 0};
  }
  const skr_affine shrink =
      skr_scaling((double)width / pixels->width, (double)height / pixels->height);
  const bool shrunk = width < pixels->width && height < pixels->height;
  return skr_add_image_shader(pass, made->image, skr_concat(shrink, inverse), shader->spread,
                              shrunk ? SAMPLING_BILINEAR : shader->sampling, number);
}
