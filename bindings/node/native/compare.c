// Compares a picture with its golden, for the test matcher.
#include "operations.h"

#include <skrender/compare.h>

skr_status read_image(engine *self, span source, bool color_managed, skr_image **image) {
  const span file = message_get(source, "file"), given = message_get(source, "pixels");
  if (file.bytes)
    return (color_managed ? skr_image_decode : skr_image_decode_unmanaged)(
        self->context, file.bytes, file.size, image);
  const uint32_t width = (uint32_t)message_number(source, "width", 0);
  const skr_pixels pixels = {.data = (void *)given.bytes,
                             .stride = (size_t)width * 4,
                             .width = width,
                             .height = (uint32_t)message_number(source, "height", 0),
                             .format = SKR_FORMAT_RGBA};
  if ((uint64_t)pixels.width * pixels.height * 4 != given.size)
    return engine_fail(self, SKR_ERROR_ARGUMENT, "the pixels are not width * height * 4 bytes");
  return skr_image_create(self->context, &pixels, image);
}

static skr_compare_options read_options(span request) {
  const span ignored = message_get(request, "ignore");
  skr_compare_options options = SKR_COMPARE_OPTIONS_INIT;
  options.tolerance = (uint32_t)message_number(request, "tolerance", options.tolerance);
  options.allow_antialiasing = message_flag(request, "allowAntialiasing");
  options.allowed_pixels = (uint64_t)message_number(request, "allowedPixels", 0);
  options.allowed_share = message_number(request, "allowedShare", 0);
  options.delta_e = message_number(request, "deltaE", 0);
  options.ignored = (const skr_rect *)ignored.bytes;
  options.ignored_count = ignored.size / sizeof(skr_rect);
  return options;
}

// The output is a PNG of the differences, if the pictures are not alike.
static skr_status compare_images(engine *self, span request, const skr_pixels *golden,
                                 const skr_pixels *actual) {
  const skr_compare_options options = read_options(request);
  skr_comparison result = SKR_COMPARISON_INIT;
  skr_image *difference = NULL;
  TRY(skr_compare(self->context, golden, actual, &options, &result, &difference));
  buffer *fields = &self->answer->fields;
  const double sizes[] = {golden->width, golden->height, actual->width, actual->height};
  message_put(fields, "sizes", sizes, sizeof sizes);
  message_put_number(fields, "alike", result.alike);
  message_put_number(fields, "different", (double)result.different);
  message_put_number(fields, "largest", result.largest);
  const skr_status status = result.alike ? SKR_OK
                                         : skr_encode(self->context, skr_image_pixels(difference),
                                                      NULL, engine_write, self);
  skr_image_release(difference);
  return status;
}

// Without a golden, the output is the actual picture as a PNG.
skr_status op_compare(engine *self, span request) {
  const span source = message_get(request, "golden");
  skr_image *golden = NULL, *actual = NULL;
  skr_status status =
      read_image(self, message_get(request, "actual"), /*color_managed=*/false, &actual);
  if (status == SKR_OK && source.bytes)
    status = read_image(self, source, /*color_managed=*/false, &golden);
  if (status == SKR_OK)
    status = golden
                 ? compare_images(self, request, skr_image_pixels(golden), skr_image_pixels(actual))
                 : skr_encode(self->context, skr_image_pixels(actual), NULL, engine_write, self);
  skr_image_release(golden);
  skr_image_release(actual);
  return status;
}
