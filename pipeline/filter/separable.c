// Blur and morphology: along columns, transposed, along columns again, and transposed back.
//
// A blur keeps only as many rows as its result needs, so a wider one has more taps for fewer
// samples, and its cost for each pixel stays the same.
#include "filter/run.h"
#include "stages/filter.h"
#include "stages/image.h"

// The share of the pixel `distance` away, times a constant.
static double weight_at(skr_fe_axis axis, double distance) {
  if (axis.box) {
    // Two of the boxes make a triangle.
    double sum = 0;
    for (int i = -(axis.box / 2); i <= axis.box / 2; i++)
      sum += skr_max(axis.box - fabs(distance - i), 0);
    return sum;
  }
  const double d = fabs(distance) / sqrt(axis.variance);
  if (!axis.thinning)
    return exp(-d * d / 2);
  // Three long boxes make a quadratic B-spline.
  return d < 1 ? 3 - d * d : d < 3 ? (3 - d) * (3 - d) / 2 : 0;
}

static skr_status upload_weights(skr_fe_run *run, skr_fe_axis axis, blur_params *params) {
  const size_t taps = (size_t)params->taps;
  float *weights = skr_alloc(run->plan->env, taps, sizeof *weights);
  if (!weights)
    return skr_memory_failure(run->plan->env);
  double sum = 0;
  for (size_t tap = 0; tap < taps; tap++) {
    weights[tap] = (float)weight_at(axis, (double)tap - (double)(taps - 1) / 2);
    sum += weights[tap];
  }
  for (size_t tap = 0; tap < taps; tap++)
    weights[tap] = (float)(weights[tap] / sum);
  const skr_status status = skr_fe_upload(run, weights, taps, &params->weights);
  skr_free(weights);
  return status;
}

// Replaces `planes`, whose first row is pixel `top` of the input, by the rows of samples from
// `from` up to `to`.
static skr_status run_columns(skr_fe_run *run, skr_fe_kind kind, skr_fe_axis axis, double top,
                              double from, double to, filter_planes *planes) {
  const filter_planes input = *planes;
  const int32_t step = 1 << axis.thinning, taps = step + 2 * axis.reach;
  const int32_t first = skr_fe_int(from * step - axis.reach - top);
  SKR_TRY(skr_fe_take_planes(run, input.width, (uint32_t)(to - from), input.count, planes));
  if (kind == SKR_FE_BLUR && axis.reach) {
    blur_params params = {.from = input, .to = *planes, .first = first, .step = step, .taps = taps};
    SKR_TRY(upload_weights(run, axis, &params));
    SKR_TRY(skr_launch_blur(run->context, run->heap, params));
  } else {
    const morphology_params params = {.from = input,
                                      .to = *planes,
                                      .first = first,
                                      .window = taps,
                                      .sign = kind == SKR_FE_ERODE ? -1 : 1};
    SKR_TRY(skr_launch_morphology(run->context, run->heap, params));
  }
  skr_fe_retire(run, &input);
  skr_fe_sweep(run);
  return SKR_OK;
}

static skr_matrices matrices_of(const skr_fe_run *run, const filter_planes *planes) {
  return (skr_matrices){run->heap, {planes->offset, planes->stride, planes->plane_size}};
}

static skr_status transpose(skr_fe_run *run, filter_planes *planes) {
  const filter_planes input = *planes;
  SKR_TRY(skr_fe_take_planes(run, input.height, input.width, input.count, planes));
  const skr_transposition job = {matrices_of(run, &input),
                                 matrices_of(run, planes),
                                 input.width,
                                 input.height,
                                 input.count,
                                 sizeof(float)};
  SKR_TRY(skr_transpose(run->context->device, &job));
  skr_fe_retire(run, &input);
  skr_fe_sweep(run);
  return SKR_OK;
}

skr_status skr_fe_run_separable(skr_fe_run *run, const skr_fe_job *job, skr_fe_image *image) {
  const skr_fe *node = skr_fe_node_of(run->plan, job);
  const skr_fe_axis axes[2] = {skr_fe_axis_of(run->plan, job->level, node, 0),
                               skr_fe_axis_of(run->plan, job->level, node, 1)};
  const skr_rect window = image->box, samples = skr_fe_samples_for(axes, job->need);
  filter_planes *planes = &image->planes;
  if (axes[1].reach || window.y0 != samples.y0 || window.y1 != samples.y1)
    SKR_TRY(run_columns(run, node->kind, axes[1], window.y0, samples.y0, samples.y1, planes));
  if (axes[0].reach || window.x0 != samples.x0 || window.x1 != samples.x1) {
    SKR_TRY(transpose(run, planes));
    SKR_TRY(run_columns(run, node->kind, axes[0], window.x0, samples.x0, samples.x1, planes));
    SKR_TRY(transpose(run, planes));
  }
  image->box = samples;
  image->reduced = skr_fe_reduced(axes);
  for (int axis = 0; axis < 2; axis++)
    image->reduction[axis] = axes[axis].coarser + axes[axis].thinning;
  return SKR_OK;
}
