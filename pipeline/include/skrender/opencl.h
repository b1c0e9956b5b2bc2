// Drawing with the caller's own OpenCL queue, into the caller's own buffers.
#ifndef SKRENDER_OPENCL_H
#define SKRENDER_OPENCL_H

#include <skrender/surface.h>

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif
#include <CL/cl.h>

// Makes the context work on `queue`, which runs in order, and on its device and OpenCL context.
// Call it before anything opens a device. The context keeps its own reference to the queue.
SKR_API skr_status skr_context_use_opencl(skr_context *context, cl_command_queue queue);

// A surface whose pixels are in `buffer`, in rows `stride` bytes apart, a multiple of 4. Rendering
// is complete when its call returns. The surface keeps its own reference to the buffer.
SKR_API skr_status skr_surface_wrap_opencl(skr_context *context, cl_mem buffer, size_t stride,
                                           uint32_t width, uint32_t height, skr_format format,
                                           skr_surface **surface);

#endif
