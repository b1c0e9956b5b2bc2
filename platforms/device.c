// Opens the driver that a device's name asks for, and sizes and checks buffers for both drivers.
#include "platforms/device.h"

#include "platforms/native/native.h"
#include "platforms/opencl/opencl.h"

#include <string.h>

skr_status skr_device_open(skr_env *env, const char *which, const char *config,
                           skr_device **device) {
  *device = NULL;
  const double start = skr_now_ms();
  skr_config forced;
  if (config)
    SKR_TRY(skr_config_load(env, config, &forced));
  if (strcmp(which, "native") == 0 || strcmp(which, "0") == 0)
    SKR_TRY(skr_native_open(env, config ? &forced : NULL, device));
  else
    SKR_TRY(skr_opencl_open(env, which, config ? &forced : NULL, device));
  (*device)->startup_ms = skr_now_ms() - start;
  return SKR_OK;
}

void skr_device_close(skr_device *device) {
  if (device)
    device->driver->close(device);
}

skr_status skr_device_list(skr_env *env, skr_device_callback callback, void *user) {
  skr_device *native = NULL;
  SKR_TRY(skr_native_open(env, NULL, &native));
  callback(user, &native->info);
  skr_device_close(native);
  return skr_opencl_list(env, callback, user);
}

static skr_status resize(skr_device *device, skr_buffer *buffer, size_t size, size_t keep) {
  if (size <= buffer->size && (buffer->handle || !size))
    return SKR_OK;
  if (size > device->largest_buffer) {
    device->ran_out = true;
    return skr_fail(device->env, SKR_ERROR_MEMORY, "%s allows no buffer of %zu bytes",
                    device->info.name, size);
  }
  return device->driver->resize(device, buffer, size, keep);
}

skr_status skr_buffer_reserve(skr_device *device, skr_buffer *buffer, size_t size) {
  return resize(device, buffer, size, 0);
}

skr_status skr_buffer_grow(skr_device *device, skr_buffer *buffer, size_t size) {
  return resize(device, buffer, size, buffer->size);
}

void skr_buffer_free(skr_device *device, skr_buffer *buffer) {
  if (buffer->handle)
    device->driver->release(device, buffer);
  *buffer = (skr_buffer){0};
}

static skr_status check_range(skr_device *device, const skr_buffer *buffer, size_t offset,
                              size_t size) {
  if (offset <= buffer->size && size <= buffer->size - offset)
    return SKR_OK;
  return skr_fail(device->env, SKR_ERROR_ARGUMENT, "%zu bytes at %zu lie outside a buffer of %zu",
                  size, offset, buffer->size);
}

skr_status skr_buffer_lend(skr_device *device, skr_buffer *buffer, const void *data, size_t size) {
  return size ? device->driver->lend(device, buffer, data, size) : SKR_OK;
}

bool skr_buffer_borrow(const skr_device *device, void *data, size_t size, skr_buffer *buffer) {
  *buffer = device->runs_on_host ? (skr_buffer){.host = data, .size = size} : (skr_buffer){0};
  return device->runs_on_host;
}

skr_status skr_buffer_write(skr_device *device, const skr_buffer *buffer, size_t offset,
                            const void *data, size_t size) {
  SKR_TRY(check_range(device, buffer, offset, size));
  return size ? device->driver->write(device, buffer, offset, data, size) : SKR_OK;
}

skr_status skr_buffer_clear(skr_device *device, const skr_buffer *buffer, size_t offset,
                            size_t size) {
  SKR_TRY(check_range(device, buffer, offset, size));
  return size ? device->driver->clear(device, buffer, offset, size) : SKR_OK;
}

skr_status skr_buffer_read(skr_device *device, const skr_buffer *buffer, size_t offset, void *data,
                           size_t size) {
  SKR_TRY(check_range(device, buffer, offset, size));
  return size ? device->driver->read(device, buffer, offset, data, size) : SKR_OK;
}

skr_status skr_buffer_view(skr_device *device, const skr_buffer *buffer, size_t size, void **data) {
  *data = NULL;
  SKR_TRY(check_range(device, buffer, 0, size));
  return size ? device->driver->view(device, buffer, size, data) : SKR_OK;
}

skr_status skr_buffer_fetch(skr_device *device, const skr_buffer *buffer, size_t size,
                            void **data) {
  *data = NULL;
  SKR_TRY(check_range(device, buffer, 0, size));
  return size ? device->driver->fetch(device, buffer, size, data) : SKR_OK;
}

skr_status skr_device_launch(skr_device *device, skr_launch launch) {
  if (!launch.items)
    return SKR_OK;
  SKR_TRY(skr_check_clock(device->env));
  return device->driver->launch(device, &launch);
}

skr_status skr_device_wait(skr_device *device) {
  return device->driver->wait(device);
}
