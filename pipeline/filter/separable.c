// feGaussianBlur and feMorphology, which are separable into a vertical and a horizontal pass.
//
// The kernels work only vertically, where neighbouring columns fill the lanes of a vector. The
// horizontal pass therefore runs between two transposes.
//
// A wide blur has a smooth result, so it computes only every second, fourth... row. Doubling the
// deviation doubles the taps and halves the rows, which leaves the cost of a pixel unchanged.
#include "filter/execute.h"
#include "stages/filter.h"
#include "stages/image.h"

// The weight, not normalised, of the pixel `distance` away. The three cases are those of
// blur_axis() in grid.c.
static double weight_at(skr_filter_axis axis, double distance) {
  if (axis.box_length) {
    // Two boxes convolve to a triangle, which is summed over the third.
    double sum = 0;
    for (int i = -(axis.box_length / 2); i <= axis.box_length / 2; i++)
      sum += skr_max(axis.box_length - fabs(distance - i), 0);
    return sum;
  }
  const double d = fabs(distance) / sqrt(axis.variance);
  if (!axis.decimation)
    return exp(-d * d / 2);
  // Three long boxes convolve to a quadratic B-spline, whose variance in `d` is 1.
  return d < 1 ? 3 - d * d : d < 3 ? (3 - d) * (3 - d) / 2 : 0;
}

static skr_status upload_weights(skr_filter_executor *executor, skr_filter_axis axis,
                                 blur_params *params) {
  const size_t taps = (size_t)params->taps;
  float *weights = skr_alloc(executor->plan->env, taps, sizeof *weights);
  if (!weights)
    return skr_memory_failure(executor->plan->env);
  double sum = 0;
  for (size_t tap = 0; tap < taps; tap++) {
    weights[tap] = (float)weight_at(axis, (double)tap - (double)(taps - 1) / 2);
    sum += weights[tap];
  }
  for (size_t tap = 0; tap < taps; tap++)
    weights[tap] = (float)(weights[tap] / sum);
  const skr_status status = skr_filter_upload(executor, weights, taps, &params->weights);
  skr_free(weights);
  return status;
}

// Replaces `planes`, whose first row is row `top` of the input, by the rows of samples from `from`
// up to `to`. A blur with no radius only crops or pads, which the morphology kernel does with a
// window of one row.
static skr_status vertical_pass(skr_filter_executor *executor, skr_primitive kind,
                                skr_filter_axis axis, double top, double from, double to,
                                filter_planes *planes) {
  const filter_planes input = *planes;
  const int32_t step = 1 << axis.decimation, taps = step + 2 * axis.radius;
  const int32_t first = skr_kernel_int(from * step - axis.radius - top);
  SKR_TRY(skr_filter_allocate_planes(executor, input.width, (uint32_t)(to - from), input.count,
                                     planes));
  if (kind == SKR_PRIMITIVE_BLUR && axis.radius) {
    blur_params params = {.from = input, .to = *planes, .first = first, .step = step, .taps = taps};
    SKR_TRY(upload_weights(executor, axis, &params));
    SKR_TRY(skr_launch_blur(executor->context, executor->heap, params));
  } else {
    const morphology_params params = {.from = input,
                                      .to = *planes,
                                      .first = first,
                                      .window = taps,
                                      .sign = kind == SKR_PRIMITIVE_ERODE ? -1 : 1};
    SKR_TRY(skr_launch_morphology(executor->context, executor->heap, params));
  }
  skr_filter_drop_planes(executor, &input);
  skr_filter_free_unreferenced(executor);
  return SKR_OK;
}

static skr_matrices matrices_of(const skr_filter_executor *executor, const filter_planes *planes) {
  return (skr_matrices){.buffer = executor->heap,
                        .layout = {.offset = planes->offset,
                                   .stride = planes->stride,
                                   .matrix_size = planes->plane_size}};
}

static skr_status transpose(skr_filter_executor *executor, filter_planes *planes) {
  const filter_planes input = *planes;
  SKR_TRY(skr_filter_allocate_planes(executor, input.height, input.width, input.count, planes));
  const skr_transposition job = {.from = matrices_of(executor, &input),
                                 .to = matrices_of(executor, planes),
                                 .width = input.width,
                                 .height = input.height,
                                 .count = input.count,
                                 .element_size = sizeof(float)};
  SKR_TRY(skr_transpose(executor->context->device, &job));
  skr_filter_drop_planes(executor, &input);
  skr_filter_free_unreferenced(executor);
  return SKR_OK;
}

// A pass is skipped if it would only copy its input.
skr_status skr_filter_run_separable(skr_filter_executor *executor, const skr_filter_job *job,
                                    skr_filter_image *image) {
  const skr_filter_node *node = skr_filter_node_of(executor->plan, job);
  const skr_filter_axis *axes = job->axes;
  const skr_rect window = image->box, samples = skr_filter_samples_of(job);
  filter_planes *planes = &image->planes;
  if (axes[1].radius || window.y0 != samples.y0 || window.y1 != samples.y1)
    SKR_TRY(
        vertical_pass(executor, node->kind, axes[1], window.y0, samples.y0, samples.y1, planes));
  if (axes[0].radius || window.x0 != samples.x0 || window.x1 != samples.x1) {
    SKR_TRY(transpose(executor, planes));
    SKR_TRY(
        vertical_pass(executor, node->kind, axes[0], window.x0, samples.x0, samples.x1, planes));
    SKR_TRY(transpose(executor, planes));
  }
  image->box = samples;
  for (int axis = 0; axis < 2; axis++)
    image->downsampling[axis] = skr_filter_downsampling(axes[axis]);
  return SKR_OK;
}
