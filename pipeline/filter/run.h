// Carrying out a plan: the jobs in order, each fused into its reader or kept as an image.
#pragma once

#include "filter/plan.h"
#include "kernels/formats/filter.h"
#include "runtime/context.h"

// An image in the heap. One with no planes is transparent.
typedef struct skr_fe_image {
  filter_planes planes;
  skr_rect box;     // what it holds, in pixels of its job's level, or in samples
  int reduction[2]; // a sample stands for 2 to this power pixels
  bool reduced;     // it has to be enlarged
  bool packed;      // its one plane holds PIXELS_RGBA8
  bool linear;
} skr_fe_image;

// What has become of a job.
typedef struct skr_fe_outcome {
  bool kept;               // as `image`; else its reader's program computes it
  uint32_t size;           // of the program that yields it: operations,
  uint32_t depth;          // and colours on the stack
  skr_fe_image image;      // the result if it is kept; else the window of its input, if it has one
  filter_planes block_max; // of that window, for a convolution
} skr_fe_outcome;

// A block of the heap that a run holds.
typedef struct skr_fe_block {
  uint32_t offset;
  size_t words;
  uint32_t references; // at 0, the next launch is the last to read it
} skr_fe_block;

typedef struct skr_fe_run {
  const skr_fe_plan *plan;
  skr_context *context;
  const skr_buffer *heap;
  skr_fe_outcome *outcomes; // by job
  SKR_ARRAY(skr_fe_block) blocks;
  SKR_ARRAY(uint32_t) program; // that is being written
  uint32_t cost;               // of that program, for each pixel
} skr_fe_run;

// What a reader asks of a job.
typedef struct skr_fe_request {
  skr_point origin; // the job's pixel that is (0, 0) of the program's target
  skr_rect box;     // the job's pixels that matter
  bool colored, linear;
} skr_fe_request;

// Writes every pixel of `target`. `to_grid` leads from there to the plan's grid, where the plan was
// made for `wanted`.
skr_status skr_fe_run_plan(const skr_fe_plan *plan, skr_rect wanted, skr_affine to_grid,
                           const device_image *target);

static inline bool skr_fe_is_whole_shift(skr_affine m) {
  return m.a == 1 && m.b == 0 && m.c == 0 && m.d == 1 && m.e == floor(m.e) && m.f == floor(m.f);
}

// ---- Blocks of the heap (blocks.c)

skr_status skr_fe_take_planes(skr_fe_run *run, uint32_t width, uint32_t height, uint32_t count,
                              filter_planes *planes);
// The words stay until the end of the next launch.
skr_status skr_fe_upload(skr_fe_run *run, const void *words, size_t count, uint32_t *offset);

// New planes have one reference. After a launch, sweeping frees those that have none left.
void skr_fe_add_references(skr_fe_run *run, const filter_planes *planes, int64_t count);
static inline void skr_fe_retire(skr_fe_run *run, const filter_planes *planes) {
  skr_fe_add_references(run, planes, -1);
}
void skr_fe_sweep(skr_fe_run *run);
void skr_fe_give_back_all(skr_fe_run *run);

// ---- Programs (program.c)

// Appends an operation, and yields its operands, zeroed. They may move at the next append.
skr_status skr_fe_append(skr_fe_run *run, filter_op_kind kind, size_t size, void **operands);
skr_status skr_fe_append_copy(skr_fe_run *run, filter_op_kind kind, const void *operands,
                              size_t size);
#define SKR_FE_APPEND(run, kind, operands)                                                         \
  skr_fe_append_copy(run, kind, &(operands), sizeof(operands))

// Appends what pushes the job's result.
skr_status skr_fe_emit(skr_fe_run *run, uint32_t job, skr_fe_request request);

// Launches the program that has been written, and starts a new one.
skr_status skr_fe_launch(skr_fe_run *run, program_params target);

// ---- The operation of one node, once its inputs are on the stack (operations.c, sources.c)

skr_status skr_fe_emit_operation(skr_fe_run *run, uint32_t at, skr_fe_request request);
skr_status skr_fe_emit_noise(skr_fe_run *run, const skr_fe_job *job, skr_point origin);
skr_status skr_fe_emit_light(skr_fe_run *run, const skr_fe_job *job, op_planes from,
                             skr_point origin);

// A channel of an sRGB colour, in the space that is asked for.
double skr_fe_channel_in(double value, bool linear);

// Numbers as kernels can take them: sums and products of two stay in range.
static inline float skr_fe_float(double value) {
  return (float)skr_clamp(value, -1e18, 1e18);
}

static inline int32_t skr_fe_int(double value) {
  return (int32_t)skr_clamp(value, -(1 << 29), 1 << 29);
}

static inline device_image skr_fe_packed(filter_planes planes) {
  return (device_image){planes.offset, planes.stride, planes.width, planes.height, PIXELS_RGBA8};
}

static inline op_planes skr_fe_planes_from(const skr_fe_image *image, skr_point origin) {
  return (op_planes){image->planes,
                     {skr_fe_int(origin.x - image->box.x0), skr_fe_int(origin.y - image->box.y0)}};
}

// ---- Blur and morphology (separable.c)

// Replaces `image`, the window of the job's input, by the job's result.
skr_status skr_fe_run_separable(skr_fe_run *run, const skr_fe_job *job, skr_fe_image *image);
