// Makes surfaces in device memory, and reads them back.
#include "runtime/surface.h"

#include "base/bitmap.h"
#include "base/parallel.h"
#include "platforms/opencl/opencl.h"

#include <skrender/opencl.h>

#include <string.h>

skr_status skr_check_target(skr_env *env, uint32_t width, uint32_t height, skr_format format) {
  if (!width || !height)
    return skr_fail(env, SKR_ERROR_ARGUMENT, "a picture of %u x %u has no pixels", width, height);
  if ((unsigned)format > SKR_FORMAT_BGRA_PREMULTIPLIED)
    return skr_fail(env, SKR_ERROR_ARGUMENT, "%u is no pixel format", (unsigned)format);
  SKR_TRY(skr_check_size(env, width, height));
  if (width > SKR_LONGEST_SIDE || height > SKR_LONGEST_SIDE)
    return skr_fail(env, SKR_ERROR_LIMIT, "no picture can have a side of over %d pixels",
                    SKR_LONGEST_SIDE);
  return SKR_OK;
}

// The pixels lie in `memory`, the caller's cl_mem, or with NULL in a new buffer.
static skr_status create(skr_context *context, void *memory, size_t stride, uint32_t width,
                         uint32_t height, skr_format format, skr_surface **surface) {
  skr_env *env = &context->env;
  *surface = NULL;
  SKR_TRY(skr_check_target(env, width, height, format));
  if (stride % 4 || stride / 4 < width || stride / 4 > UINT32_MAX / height)
    return skr_fail(env, SKR_ERROR_ARGUMENT, "a surface of %u x %u cannot have a stride of %zu",
                    width, height, stride);
  SKR_TRY(skr_context_open(context));
  context->bound_to_device = true;
  skr_surface *made = skr_alloc(env, 1, sizeof *made);
  if (!made)
    return skr_memory_failure(env);
  *made =
      (skr_surface){.context = context,
                    .image = {0, (uint32_t)(stride / 4), width, height, skr_pixels_format(format)},
                    .format = format,
                    .shared = memory != NULL};
  const size_t size = stride * (height - 1) + (size_t)width * 4;
  skr_status status = memory ? skr_opencl_adopt_buffer(context->device, memory, &made->buffer)
                             : skr_buffer_reserve(context->device, &made->buffer, size);
  if (status == SKR_OK && made->buffer.size < size)
    status =
        skr_fail(env, SKR_ERROR_ARGUMENT, "the buffer has %zu bytes, and the surface needs %zu",
                 made->buffer.size, size);
  if (status == SKR_OK)
    *surface = made;
  else
    skr_surface_destroy(made);
  return status;
}

skr_status skr_surface_create(skr_context *context, uint32_t width, uint32_t height,
                              skr_format format, skr_surface **surface) {
  return create(context, NULL, (size_t)width * 4, width, height, format, surface);
}

skr_status skr_surface_wrap_opencl(skr_context *context, cl_mem buffer, size_t stride,
                                   uint32_t width, uint32_t height, skr_format format,
                                   skr_surface **surface) {
  *surface = NULL;
  if (!buffer)
    return skr_fail(&context->env, SKR_ERROR_ARGUMENT, "no OpenCL buffer was given");
  return create(context, buffer, stride, width, height, format, surface);
}

skr_status skr_context_use_opencl(skr_context *context, cl_command_queue queue) {
  skr_env *env = &context->env;
  if (context->device)
    return skr_fail(env, SKR_ERROR_ARGUMENT, "the context has opened a device already");
  const char *name = context->options.config;
  skr_config config;
  if (name)
    SKR_TRY(skr_config_load(env, name, &config));
  skr_device *device = NULL;
  SKR_TRY(skr_opencl_adopt_queue(env, queue, name ? &config : NULL, &device));
  context->bound_to_device = true;
  return skr_context_take_device(context, device);
}

void skr_surface_destroy(skr_surface *surface) {
  if (surface)
    skr_buffer_free(surface->context->device, &surface->buffer);
  skr_free(surface);
}

typedef struct row_copy {
  const skr_pixels *from, *to;
  uint32_t first_row, chunks;
} row_copy;

static void copy_chunk(void *user, uint32_t chunk, uint32_t worker) {
  (void)worker;
  const row_copy *copy = user;
  const skr_pixels *from = copy->from, *to = copy->to;
  const size_t end = skr_chunk_start(from->height, copy->chunks, chunk + 1);
  for (size_t y = skr_chunk_start(from->height, copy->chunks, chunk); y < end; y++)
    memcpy((char *)to->data + (copy->first_row + y) * to->stride,
           (const char *)from->data + y * from->stride, (size_t)from->width * 4);
}

void skr_copy_rows(skr_env *env, const skr_pixels *from, const skr_pixels *to, uint32_t first_row) {
  enum { CHUNK_PIXELS = 1 << 17 };
  row_copy copy = {from, to, first_row,
                   skr_chunk_count((size_t)from->width * from->height, CHUNK_PIXELS)};
  skr_parallel(env, copy.chunks, copy_chunk, &copy);
}

skr_status skr_copy_band(void *target, uint32_t y, const skr_pixels *band) {
  const skr_band_target *into = target;
  skr_copy_rows(into->env, band, into->pixels, y);
  return SKR_OK;
}

skr_status skr_surface_read(skr_surface *surface, const skr_pixels *target) {
  skr_context *context = surface->context;
  const device_image *image = &surface->image;
  SKR_TRY(skr_check_pixels(&context->env, target));
  if (target->width != image->width || target->height != image->height ||
      target->format != surface->format)
    return skr_fail(&context->env, SKR_ERROR_ARGUMENT,
                    "the target must have the surface's size and format");
  skr_pixels view = *target;
  view.stride = (size_t)image->stride * 4;
  SKR_TRY(skr_buffer_view(context->device, &surface->buffer,
                          view.stride * (view.height - 1) + (size_t)view.width * 4, &view.data));
  skr_copy_rows(&context->env, &view, target, 0);
  return SKR_OK;
}

skr_status skr_surface_write(skr_surface *surface, const skr_pixels *pixels) {
  skr_env *env = &surface->context->env;
  skr_pixels packed = *pixels;
  packed.stride = (size_t)pixels->width * 4;
  packed.data = skr_alloc(env, packed.stride, packed.height);
  if (!packed.data)
    return skr_memory_failure(env);
  skr_copy_rows(env, pixels, &packed, 0);
  const skr_status status = skr_buffer_write(surface->context->device, &surface->buffer, 0,
                                             packed.data, packed.stride * packed.height);
  skr_free(packed.data);
  return status;
}

skr_status skr_check_surface(skr_context *context, const skr_surface *surface) {
  return surface && surface->context == context
             ? SKR_OK
             : skr_fail(&context->env, SKR_ERROR_ARGUMENT,
                        "the surface is not one of this context");
}

bool skr_surface_borrow(skr_context *context, const skr_pixels *pixels, skr_surface *surface) {
  const size_t stride = pixels->stride / sizeof(uint32_t);
  *surface = (skr_surface){.context = context,
                           .image = {0, (uint32_t)stride, pixels->width, pixels->height,
                                     skr_pixels_format(pixels->format)},
                           .format = pixels->format};
  return ((uintptr_t)pixels->data | pixels->stride) % sizeof(uint32_t) == 0 &&
         stride <= UINT32_MAX / pixels->height &&
         skr_buffer_borrow(context->device, pixels->data, pixels->stride * pixels->height,
                           &surface->buffer);
}
