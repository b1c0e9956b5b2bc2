// The opencl driver's buffers and transfers.
//
// Everything goes through one in-order queue, so no events are needed, and the host waits only when
// it wants a result. Transfers pass through pinned (page-locked) host memory, which a GPU can reach
// while the host goes on. A write takes the next part of one staging buffer. Once the queue has
// drained, no transfer is using that buffer, and it starts again from its beginning.
#include "base/memory.h"
#include "base/parallel.h"
#include "platforms/opencl/opencl.h"
#include "platforms/opencl/state.h"

#include <string.h>

enum {
  // Writes are staged in pinned memory of this size, so that they need not wait for the queue.
  // Where the device has the host's memory only small ones are, since staging is a second copy.
  OUTGOING_BYTES = 16 << 20,
  SHARED_OUTGOING_BYTES = 256 << 10,
  // A large write goes in pieces, so that one travels while the next is staged.
  WRITE_PIECE = 2 << 20,
  // One core copies more slowly than the bus carries. From this size on, waking more of them pays,
  // and each takes chunks of about the second size.
  THREADED_COPY = 192 << 10,
  COPY_CHUNK = 32 << 10,
  // A released buffer lasts as long as the queue has a use for it. Before making one of this size,
  // the host waits, so that the device need not hold both.
  LARGE_BUFFER = 64 << 20,
  CACHE_LINE = 64,
};

skr_status skr_opencl_end_view(opencl_device *device) {
  cl_mem viewed = device->viewed;
  if (!viewed)
    return SKR_OK;
  SKR_TRY(OPENCL_CALL(device, clEnqueueUnmapMemObject, device->queue, viewed, device->view, 0, NULL,
                      NULL));
  device->viewed = NULL;
  device->api.clReleaseMemObject(viewed);
  return SKR_OK;
}

static skr_status opencl_wait(skr_device *base) {
  opencl_device *device = (opencl_device *)base;
  SKR_TRY(OPENCL_CALL(device, clFinish, device->queue));
  device->outgoing_used = 0;
  return SKR_OK;
}

static void opencl_release(skr_device *base, skr_buffer *buffer) {
  opencl_device *device = (opencl_device *)base;
  if (buffer->handle && !opencl_is_inherited(device))
    device->api.clReleaseMemObject(buffer->handle);
  if (buffer->handle)
    skr_refund(base->env->account, buffer->size);
  *buffer = (skr_buffer){0};
}

// Device memory counts against the context's limit, as host memory does.
static skr_status create_buffer(opencl_device *device, cl_mem_flags flags, size_t size,
                                skr_buffer *buffer) {
  SKR_TRY(skr_charge(device->base.env, size));
  cl_int error = 0;
  const skr_status status = OPENCL_MAKE(device, buffer->handle, error, clCreateBuffer,
                                        device->context, CL_MEM_READ_WRITE | flags, size, NULL);
  if (status == SKR_OK)
    buffer->size = size;
  else
    skr_refund(device->base.env->account, size);
  return status;
}

static skr_status opencl_resize(skr_device *base, skr_buffer *buffer, size_t size, size_t keep) {
  opencl_device *device = (opencl_device *)base;
  SKR_TRY(skr_opencl_end_view(device));
  if (!keep)
    opencl_release(base, buffer);
  if (size > LARGE_BUFFER)
    SKR_TRY(opencl_wait(base));
  skr_buffer larger = {0};
  SKR_TRY(create_buffer(device, 0, size, &larger));
  const skr_status status =
      keep ? OPENCL_CALL(device, clEnqueueCopyBuffer, device->queue, buffer->handle, larger.handle,
                         0, 0, keep, 0, NULL, NULL)
           : SKR_OK;
  opencl_release(base, status == SKR_OK ? buffer : &larger);
  if (status == SKR_OK)
    *buffer = larger;
  return status;
}

static void free_pinned(opencl_device *device, opencl_pinned *pinned) {
  if (pinned->bytes && !opencl_is_inherited(device))
    device->api.clEnqueueUnmapMemObject(device->queue, pinned->memory, pinned->bytes, 0, NULL,
                                        NULL);
  opencl_release(&device->base, &(skr_buffer){.handle = pinned->memory, .size = pinned->size});
  *pinned = (opencl_pinned){0};
}

// OpenCL has no call for pinned memory. The usual way to get it is to map a buffer that was made
// with CL_MEM_ALLOC_HOST_PTR, and to leave it mapped.
static skr_status reserve_pinned(opencl_device *device, opencl_pinned *pinned, size_t size) {
  if (pinned->bytes && size <= pinned->size)
    return SKR_OK;
  free_pinned(device, pinned);
  skr_buffer buffer = {0};
  SKR_TRY(create_buffer(device, CL_MEM_ALLOC_HOST_PTR, size, &buffer));
  *pinned = (opencl_pinned){.memory = buffer.handle, .size = size};
  cl_int error = 0;
  return OPENCL_MAKE(device, pinned->bytes, error, clEnqueueMapBuffer, device->queue,
                     pinned->memory, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, size, 0, NULL, NULL);
}

typedef struct staging {
  char *to;
  const char *from;
  size_t size;
  uint32_t chunks;
} staging;

static void copy_chunk(void *user, uint32_t index, uint32_t worker) {
  (void)worker;
  const staging *copy = user;
  const size_t offset = skr_chunk_start(copy->size, copy->chunks, index);
  memcpy(copy->to + offset, copy->from + offset,
         skr_chunk_start(copy->size, copy->chunks, index + 1) - offset);
}

static skr_status opencl_write(skr_device *base, const skr_buffer *buffer, size_t offset,
                               const void *data, size_t size) {
  opencl_device *device = (opencl_device *)base;
  SKR_TRY(skr_opencl_end_view(device));
  const size_t usual = device->shares_memory ? SHARED_OUTGOING_BYTES : OUTGOING_BYTES;
  // At most a sixteenth of the limit on memory.
  const size_t modest =
      SKR_MAX(base->env->limits[SKR_LIMIT_MEMORY] / 16 / CACHE_LINE, 1) * CACHE_LINE;
  const size_t room = device->outgoing.bytes ? device->outgoing.size : SKR_MIN(usual, modest);
  if (device->shares_memory && size > room / 4)
    return OPENCL_CALL(device, clEnqueueWriteBuffer, device->queue, buffer->handle, CL_TRUE, offset,
                       size, data, 0, NULL, NULL);
  SKR_TRY(reserve_pinned(device, &device->outgoing, room));
  for (size_t done = 0, piece = 0; done < size; done += piece) {
    piece = SKR_MIN(size - done, SKR_MIN(room, WRITE_PIECE));
    if (device->outgoing_used + piece > room)
      SKR_TRY(opencl_wait(base));
    char *staged = device->outgoing.bytes + device->outgoing_used;
    staging copy = {.to = staged,
                    .from = (const char *)data + done,
                    .size = piece,
                    .chunks = size < THREADED_COPY ? 1 : skr_chunk_count(piece, COPY_CHUNK)};
    skr_parallel(base->env, copy.chunks, copy_chunk, &copy);
    device->outgoing_used += (piece + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
    SKR_TRY(OPENCL_CALL(device, clEnqueueWriteBuffer, device->queue, buffer->handle, CL_FALSE,
                        offset + done, piece, staged, 0, NULL, NULL));
  }
  return SKR_OK;
}

static skr_status opencl_lend(skr_device *base, skr_buffer *buffer, const void *data, size_t size) {
  SKR_TRY(skr_buffer_reserve(base, buffer, size));
  return opencl_write(base, buffer, 0, data, size);
}

static skr_status opencl_clear(skr_device *base, const skr_buffer *buffer, size_t offset,
                               size_t size) {
  opencl_device *device = (opencl_device *)base;
  static const cl_uint zero = 0;
  SKR_TRY(skr_opencl_end_view(device));
  return OPENCL_CALL(device, clEnqueueFillBuffer, device->queue, buffer->handle, &zero, sizeof zero,
                     offset, size, 0, NULL, NULL);
}

static skr_status opencl_read(skr_device *base, const skr_buffer *buffer, size_t offset, void *data,
                              size_t size) {
  opencl_device *device = (opencl_device *)base;
  SKR_TRY(skr_opencl_end_view(device));
  SKR_TRY(OPENCL_CALL(device, clEnqueueReadBuffer, device->queue, buffer->handle, CL_TRUE, offset,
                      size, data, 0, NULL, NULL));
  device->outgoing_used = 0;
  return SKR_OK;
}

// A device that shares the host's memory maps the buffer, with no copy. The device must not use a
// mapped buffer, so whatever is queued next ends the view first.
static skr_status opencl_view(skr_device *base, const skr_buffer *buffer, size_t size,
                              void **data) {
  opencl_device *device = (opencl_device *)base;
  if (!device->shares_memory) {
    SKR_TRY(reserve_pinned(device, &device->incoming, size));
    *data = device->incoming.bytes;
    return opencl_read(base, buffer, 0, *data, size);
  }
  SKR_TRY(skr_opencl_end_view(device));
  cl_int error = 0;
  SKR_TRY(OPENCL_MAKE(device, device->view, error, clEnqueueMapBuffer, device->queue,
                      buffer->handle, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, size, 0, NULL, NULL));
  device->viewed = buffer->handle;
  device->api.clRetainMemObject(device->viewed);
  *data = device->view;
  return SKR_OK;
}

// Double buffering: the host works on the previous result while this one travels.
static skr_status opencl_fetch(skr_device *base, const skr_buffer *buffer, size_t size,
                               void **data) {
  opencl_device *device = (opencl_device *)base;
  const opencl_pinned spare = device->earlier_incoming;
  device->earlier_incoming = device->incoming;
  device->incoming = spare;
  SKR_TRY(reserve_pinned(device, &device->incoming, size));
  *data = device->incoming.bytes;
  SKR_TRY(OPENCL_CALL(device, clEnqueueReadBuffer, device->queue, buffer->handle, CL_FALSE, 0, size,
                      *data, 0, NULL, NULL));
  return OPENCL_CALL(device, clFlush, device->queue);
}

static void release_objects(opencl_device *device) {
  if (device->queue) {
    device->api.clFinish(device->queue);
    device->api.clReleaseCommandQueue(device->queue);
  }
  for (size_t i = 0; i < device->kernel_count; i++)
    device->api.clReleaseKernel(device->kernels[i].handle);
  for (size_t i = 0; i < OPENCL_MAX_PROGRAMS; i++)
    if (device->programs[i])
      device->api.clReleaseProgram(device->programs[i]);
  if (device->context)
    device->api.clReleaseContext(device->context);
}

static void opencl_close(skr_device *base) {
  opencl_device *device = (opencl_device *)base;
  base->fail_at = 0;
  if (device->queue && !opencl_is_inherited(device)) {
    (void)skr_opencl_end_view(device);
    device->api.clFinish(device->queue); // transfers may still be using the pinned memory
  }
  free_pinned(device, &device->outgoing);
  free_pinned(device, &device->incoming);
  free_pinned(device, &device->earlier_incoming);
  opencl_release(base, &device->tickets);
  if (!opencl_is_inherited(device))
    release_objects(device);
  skr_free(device);
}

const skr_driver skr_opencl_driver = {
    .close = opencl_close,
    .resize = opencl_resize,
    .release = opencl_release,
    .lend = opencl_lend,
    .write = opencl_write,
    .clear = opencl_clear,
    .read = opencl_read,
    .view = opencl_view,
    .fetch = opencl_fetch,
    .launch = skr_opencl_launch,
    .wait = opencl_wait,
};

skr_status skr_opencl_adopt_buffer(skr_device *base, void *memory, skr_buffer *buffer) {
  opencl_device *device = (opencl_device *)base;
  if (base->driver != &skr_opencl_driver)
    return skr_fail(base->env, SKR_ERROR_ARGUMENT, "the context does not use OpenCL");
  cl_context owner = NULL;
  size_t size = 0;
  SKR_TRY(OPENCL_CALL(device, clGetMemObjectInfo, memory, CL_MEM_CONTEXT, sizeof(cl_context),
                      &owner, NULL));
  SKR_TRY(OPENCL_CALL(device, clGetMemObjectInfo, memory, CL_MEM_SIZE, sizeof size, &size, NULL));
  if (owner != device->context)
    return skr_fail(base->env, SKR_ERROR_ARGUMENT, "the buffer belongs to another OpenCL context");
  SKR_TRY(skr_charge(base->env, size));
  device->api.clRetainMemObject(memory);
  *buffer = (skr_buffer){.handle = memory, .size = size};
  return SKR_OK;
}
