// Converts a filter's numbers from user space to pixels: subregions, tiles and offsets, and the
// resolution at which a blur, a morphology or a displacement works.
//
// plan.h defines the terms.
#include "filter/plan.h"

// A box that overlaps a pixel by less than this is taken to miss it: that is a rounding error.
#define OVERLAP_TOLERANCE 1e-3

// A resolution is halved for as long as one of these minimums is left, in the new, larger units.
//
// A blur's output. Two samples to a standard deviation are enough for a spline to restore it.
#define MIN_DEVIATION_IN_SAMPLES 2.0
// A blur's input, if it is exact at any level. Pixels this small add no visible blur of their own.
#define MIN_DEVIATION 16.0
// Any other input changes with its level, which is put off until its margins total 3,072 pixels.
#define MIN_DEVIATION_WITH_FINE_DETAIL 256.0
// Larger pixels average small features away, so these two apply only to huge amounts.
#define MIN_MORPHOLOGY_RADIUS 1024.0
#define MIN_DISPLACEMENT_SCALE 1024.0

// Below this standard deviation, a pixel's neighbours have weights under 1/1000, so there is no
// blur.
#define NEGLIGIBLE_DEVIATION 0.26
// These keep a radius within 32-bit arithmetic, and the square of a deviation finite.
#define MAX_RADIUS (1 << 27)
#define MAX_AMOUNT 1e100

// How a length shrinks at a level. Nearly all filters stay at level 0, and spare the call.
static double scale_at(int level) {
  return level ? ldexp(1, -level) : 1;
}

skr_affine skr_filter_grid_at(const skr_filter_plan *plan, const int level[2]) {
  return skr_concat(skr_scaling(scale_at(level[0]), scale_at(level[1])), plan->grid);
}

skr_rect skr_filter_raise_level(skr_rect box, int x, int y) {
  return skr_rect_round_out(skr_map_rect(skr_scaling(scale_at(x), scale_at(y)), box));
}

// A subregion takes in every pixel of level 0 that it touches. At a higher level its edges go to
// the nearest border, since rounding outwards would let in up to a whole large pixel more.
skr_rect skr_filter_region_pixels(const skr_filter_plan *plan, const int level[2],
                                  skr_rect region) {
  const skr_rect fine = skr_rect_round_out(
      skr_rect_grow(skr_map_rect(plan->grid, region), -OVERLAP_TOLERANCE, -OVERLAP_TOLERANCE));
  if (!level[0] && !level[1])
    return fine;
  const double x = scale_at(level[0]), y = scale_at(level[1]);
  return (skr_rect){round(fine.x0 * x), round(fine.y0 * y), round(fine.x1 * x), round(fine.y1 * y)};
}

// Pixels that the tile covers only in part are left out, since they would show as seams.
skr_rect skr_filter_tile_pixels(const skr_filter_plan *plan, const skr_filter_job *job) {
  const skr_rect tile = skr_filter_node_of(plan, job)->tile;
  const skr_rect box = skr_rect_grow(skr_map_rect(skr_filter_grid_at(plan, job->level), tile),
                                     OVERLAP_TOLERANCE, OVERLAP_TOLERANCE);
  const skr_rect inner = {ceil(box.x0), ceil(box.y0), floor(box.x1), floor(box.y1)};
  return skr_rect_empty(inner) ? skr_filter_region_pixels(plan, job->level, tile) : inner;
}

skr_point skr_filter_offset_pixels(const skr_filter_plan *plan, const int level[2],
                                   const skr_filter_node *node) {
  const skr_affine grid = skr_filter_grid_at(plan, level);
  return (skr_point){ceil(node->amount.x * grid.a - 0.5), ceil(node->amount.y * grid.d - 0.5)};
}

skr_rect skr_filter_grow_by_displacement(const skr_filter_plan *plan, const int level[2],
                                         const skr_filter_node *node, skr_rect box) {
  const skr_affine grid = skr_filter_grid_at(plan, level);
  return skr_rect_grow(box, ceil(fabs(node->displace.scale.x) * grid.a / 2),
                       ceil(fabs(node->displace.scale.y) * grid.d / 2));
}

// How many times `size` can be halved without falling below `minimum`.
static int halvings(double size, double minimum) {
  return size >= 2 * minimum ? ilogb(size / minimum) : 0;
}

// Filter Effects lets three box blurs replace the Gaussian, and browsers do so. They are about 6%
// narrower, so matching a browser means matching the boxes. If their length is even, the third is
// one pixel longer. There are three cases:
//
// - A wide blur is decimated. It takes the boxes' variance, less that of the spline which will
//   upsample it, because the variances of successive blurs add up.
// - A medium blur is exactly the three boxes.
// - A blur too narrow for boxes of two pixels is a true Gaussian.
static skr_filter_axis blur_axis(double deviation, int input_levels) {
  const double box = floor(deviation * 3 * sqrt(2 * SKR_PI) / 4 + 0.5);
  const double third_box = fmod(box, 2) == 0 ? box + 1 : box;
  skr_filter_axis axis = {.input_levels = input_levels,
                          .decimation =
                              halvings(ldexp(deviation, -input_levels), MIN_DEVIATION_IN_SAMPLES)};
  if (axis.decimation) {
    const double step = ldexp(1, axis.decimation);
    const double box_variance = (2 * box * box + third_box * third_box - 3) / 12;
    axis.variance = ldexp(box_variance, -2 * input_levels) - step * step / 4;
    axis.radius = (int)ceil(SKR_BLUR_DEVIATIONS * sqrt(axis.variance) - (step - 1) / 2);
  } else if (box >= 2) {
    axis.box_length = (int)box;
    axis.radius = axis.box_length - 1 + axis.box_length / 2;
  } else if (deviation > NEGLIGIBLE_DEVIATION) {
    axis.variance = deviation * deviation;
    axis.radius = (int)ceil(SKR_BLUR_DEVIATIONS * deviation);
  }
  return axis;
}

// The choice does not depend on the job's need, so all bands and tiles of a picture agree on it. A
// morphology or a displacement of a small input stays at its level: the input's size bounds its
// cost.
skr_filter_axis skr_filter_choose_axis(const skr_filter_plan *plan, const skr_filter_job *job,
                                       int axis) {
  const skr_filter_node *node = skr_filter_node_of(plan, job);
  const skr_affine grid = skr_filter_grid_at(plan, job->level);
  const skr_point user = node->kind == SKR_PRIMITIVE_DISPLACE ? node->displace.scale : node->amount;
  const double amount = skr_min(fabs(axis ? user.y * grid.d : user.x * grid.a), MAX_AMOUNT);
  const skr_filter_node_info *input = &plan->info[node->inputs[0]];
  if (node->kind == SKR_PRIMITIVE_BLUR)
    return blur_axis(
        amount,
        halvings(amount, input->has_fine_detail ? MIN_DEVIATION_WITH_FINE_DETAIL : MIN_DEVIATION));
  const skr_rect extent = skr_filter_raise_level(input->extent, job->level[0], job->level[1]);
  const double length = axis ? extent.y1 - extent.y0 : extent.x1 - extent.x0;
  if (node->kind == SKR_PRIMITIVE_DISPLACE)
    return (skr_filter_axis){.input_levels =
                                 halvings(skr_min(amount, length), MIN_DISPLACEMENT_SCALE)};
  const int levels = halvings(skr_min(amount, length / 2), MIN_MORPHOLOGY_RADIUS);
  return (skr_filter_axis){.input_levels = levels,
                           .radius = (int)skr_min(round(ldexp(amount, -levels)), MAX_RADIUS)};
}

// The spline that upsamples the result reads one more sample on every side.
skr_rect skr_filter_samples_of(const skr_filter_job *job) {
  const int x = skr_filter_downsampling(job->axes[0]), y = skr_filter_downsampling(job->axes[1]);
  return x || y ? skr_rect_grow(skr_filter_raise_level(job->need, x, y), 1, 1) : job->need;
}
