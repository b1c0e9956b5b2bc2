// Executing a plan: what the files that turn jobs into kernel launches share.
//
// The result of a job is either stored or fused. A stored result is an image in the heap. A fused
// one is never written to memory: its operations become part of its reader's program (see
// kernels/formats/filter.h). A job that reads other pixels than the one it writes needs its first
// input stored, and that image is the job's window.
#pragma once

#include "filter/plan.h"
#include "kernels/formats/filter.h"
#include "runtime/context.h"

// An image in the heap. One with no planes is transparent.
typedef struct skr_filter_image {
  filter_planes planes;
  skr_rect box;        // the pixels of its job that it holds, or the samples if it is downsampled
  int downsampling[2]; // on each axis, a sample stands for 2 to this power pixels
  bool packed;         // its one plane holds PIXELS_RGBA8, not floats
  bool linear;         // linearRGB, not sRGB
} skr_filter_image;

// How a job's readers get its pixels.
typedef struct skr_filter_result {
  bool stored;
  uint32_t op_count;       // that reading it adds to a program, counting one for each job
  uint32_t stack_depth;    // that those operations need
  skr_filter_image image;  // the result if it is stored; otherwise the job's window, if it has one
  filter_planes block_max; // for a large convolution, the maximum alpha of the window's 4x4 blocks
} skr_filter_result;

// A block of the heap that the executor owns.
typedef struct skr_filter_block {
  uint32_t offset;
  size_t words;
  uint32_t references; // at 0, it is freed after the next launch
} skr_filter_block;

typedef struct skr_filter_executor {
  const skr_filter_plan *plan;
  skr_context *context;
  const skr_buffer *heap;
  skr_filter_result *results; // by job
  SKR_ARRAY(skr_filter_block) blocks;
  SKR_ARRAY(uint32_t) program; // the one that is being written
  uint32_t cost;               // of that program for one pixel, as stages/filter.h counts it
} skr_filter_executor;

// What a program asks of a job.
typedef struct skr_filter_request {
  skr_point origin; // the job's pixel that lies at (0, 0) of the program's target
  skr_rect box;     // the job's pixels that must come out right
  bool colored;     // otherwise alpha is enough
  bool linear;      // the colour is wanted in linearRGB
} skr_filter_request;

// Writes every pixel of `target`. The plan was made for `wanted`, and `to_grid` maps the target's
// pixels to the plan's grid.
skr_status skr_filter_execute(const skr_filter_plan *plan, skr_rect wanted, skr_affine to_grid,
                              const device_image *target);

// Whether the transform is a translation by whole pixels, which needs no resampling.
static inline bool skr_filter_is_whole_shift(skr_affine m) {
  return m.a == 1 && m.b == 0 && m.c == 0 && m.d == 1 && m.e == floor(m.e) && m.f == floor(m.f);
}

static inline bool skr_filter_is_downsampled(const skr_filter_image *image) {
  return image->downsampling[0] || image->downsampling[1];
}

// ---- Memory (memory.c)

// The planes start with one reference.
skr_status skr_filter_allocate_planes(skr_filter_executor *executor, uint32_t width,
                                      uint32_t height, uint32_t count, filter_planes *planes);
// Copies words into a block that lasts until the next launch has been queued.
skr_status skr_filter_upload(skr_filter_executor *executor, const void *words, size_t count,
                             uint32_t *offset);

// Change the count of references to planes. Planes that were never allocated are ignored.
void skr_filter_add_references(skr_filter_executor *executor, const filter_planes *planes,
                               int64_t count);
static inline void skr_filter_drop_planes(skr_filter_executor *executor,
                                          const filter_planes *planes) {
  skr_filter_add_references(executor, planes, -1);
}

// Call this after each launch.
void skr_filter_free_unreferenced(skr_filter_executor *executor);
void skr_filter_free_all(skr_filter_executor *executor);

// ---- Programs (program.c)

// Appends an operation to the program. `*operands` is `size` zeroed bytes to fill in, which the
// next append may move.
skr_status skr_filter_append_op(skr_filter_executor *executor, filter_op_kind kind, size_t size,
                                void **operands);
skr_status skr_filter_append_op_copy(skr_filter_executor *executor, filter_op_kind kind,
                                     const void *operands, size_t size);
#define SKR_APPEND_OP(executor, kind, operands)                                                    \
  skr_filter_append_op_copy(executor, kind, &(operands), sizeof(operands))

// Appends the operations that push the job's result.
skr_status skr_filter_emit_job(skr_filter_executor *executor, uint32_t job_index,
                               skr_filter_request request);

// Launches the program that has been written, and starts a new one.
skr_status skr_filter_launch(skr_filter_executor *executor, program_params target);

// ---- The operation of one job, once its inputs are on the stack (operations.c and others)

skr_status skr_filter_emit_operation(skr_filter_executor *executor, uint32_t job_index,
                                     skr_filter_request request);
skr_status skr_filter_emit_turbulence(skr_filter_executor *executor, const skr_filter_job *job,
                                      skr_point origin);
skr_status skr_filter_emit_lighting(skr_filter_executor *executor, const skr_filter_job *job,
                                    op_planes from, skr_point origin);

// Converts a channel of an sRGB colour to linearRGB, if `linear` is set.
double skr_filter_convert_channel(double value, bool linear);

// These clamp a number for a kernel: the product of two floats, or the sum of two integers, stays
// in range.
static inline float skr_kernel_float(double value) {
  return (float)skr_clamp(value, -1e18, 1e18);
}

static inline int32_t skr_kernel_int(double value) {
  return (int32_t)skr_clamp(value, -(1 << 29), 1 << 29);
}

// Views one plane as packed 8-bit pixels.
static inline device_image skr_filter_as_pixels(filter_planes planes) {
  return (device_image){.offset = planes.offset,
                        .stride = planes.stride,
                        .width = planes.width,
                        .height = planes.height,
                        .format = PIXELS_RGBA8};
}

// The operands for reading an image. `origin` is as in skr_filter_request.
static inline op_planes skr_filter_planes_at(const skr_filter_image *image, skr_point origin) {
  return (op_planes){.planes = image->planes,
                     .shift = {skr_kernel_int(origin.x - image->box.x0),
                               skr_kernel_int(origin.y - image->box.y0)}};
}

// ---- Blur and morphology (separable.c)

// Replaces `image`, which is the job's window, by the job's result.
skr_status skr_filter_run_separable(skr_filter_executor *executor, const skr_filter_job *job,
                                    skr_filter_image *image);
