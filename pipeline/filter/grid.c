// How a filter's numbers in user space become pixels of its grid.
#include "filter/plan.h"

// A region that overlaps a pixel by less than this does not take it in.
#define SLIVER 1e-3

// The least deviation, in samples, that a blur is left with when it keeps fewer of them; in pixels,
// when its input is made with larger ones; and the same if that input is detailed. Making a
// detailed input with larger pixels changes it, so that is left until its margins alone are 3,000
// px wide.
#define THINNED_DEVIATION 2.0
#define COARSE_DEVIATION 16.0
#define DETAILED_DEVIATION 256.0
// Below this, the neighbours of a pixel have weights under 1/1000.
#define FINEST_DEVIATION 0.26
// The least radius that a morphology is left with when its input is made with larger pixels.
#define COARSE_RADIUS 1024.0
// The same for the scale of a displacement, which is the width of the margins that it reads.
#define COARSE_DISPLACEMENT 1024.0

skr_affine skr_fe_grid_at(const skr_fe_plan *plan, const int level[2]) {
  return skr_concat(skr_scaling(ldexp(1, -level[0]), ldexp(1, -level[1])), plan->grid);
}

skr_rect skr_fe_coarsen(skr_rect box, int x, int y) {
  return skr_rect_round_out(skr_map_rect(skr_scaling(ldexp(1, -x), ldexp(1, -y)), box));
}

skr_rect skr_fe_pixels_of(const skr_fe_plan *plan, const int level[2], skr_rect region) {
  const skr_rect fine =
      skr_rect_round_out(skr_rect_grow(skr_map_rect(plan->grid, region), -SLIVER, -SLIVER));
  return (skr_rect){round(ldexp(fine.x0, -level[0])), round(ldexp(fine.y0, -level[1])),
                    round(ldexp(fine.x1, -level[0])), round(ldexp(fine.y1, -level[1]))};
}

// Pixels that the tile covers only in part are left out, since they would show as seams.
skr_rect skr_fe_tile_of(const skr_fe_plan *plan, const skr_fe_job *job) {
  const skr_rect tile = skr_fe_node_of(plan, job)->tile;
  const skr_rect box =
      skr_rect_grow(skr_map_rect(skr_fe_grid_at(plan, job->level), tile), SLIVER, SLIVER);
  const skr_rect inner = {ceil(box.x0), ceil(box.y0), floor(box.x1), floor(box.y1)};
  return skr_rect_empty(inner) ? skr_fe_pixels_of(plan, job->level, tile) : inner;
}

skr_point skr_fe_offset_of(const skr_fe_plan *plan, const int level[2], const skr_fe *node) {
  const skr_affine grid = skr_fe_grid_at(plan, level);
  return (skr_point){ceil(node->amount.x * grid.a - 0.5), ceil(node->amount.y * grid.d - 0.5)};
}

// How often `size` can be halved and stay at `least` or more.
static int halvings(double size, double least) {
  return size >= 2 * least ? ilogb(size / least) : 0;
}

// Filter Effects lets three box blurs stand in for the Gaussian, and browsers do so. They are some
// 6% narrower. If their length is even, the last is one longer.
static skr_fe_axis blur_axis(double deviation, int coarser) {
  const double box = floor(deviation * 3 * sqrt(2 * SKR_PI) / 4 + 0.5);
  const double last = fmod(box, 2) == 0 ? box + 1 : box;
  skr_fe_axis made = {.coarser = coarser};
  made.thinning = halvings(ldexp(deviation, -made.coarser), THINNED_DEVIATION);
  if (made.thinning) {
    // The spline that enlarges the samples does some of the blurring.
    const double step = ldexp(1, made.thinning);
    made.variance =
        ldexp((2 * box * box + last * last - 3) / 12, -2 * made.coarser) - step * step / 4;
    made.reach = (int)ceil(SKR_BLUR_REACH * sqrt(made.variance) - (step - 1) / 2);
  } else if (box >= 2) {
    made.box = (int)box;
    made.reach = made.box - 1 + made.box / 2;
  } else if (deviation > FINEST_DEVIATION) {
    made.variance = deviation * deviation;
    made.reach = (int)ceil(SKR_BLUR_REACH * deviation);
  }
  return made;
}

// Larger pixels would average small things away, so they are kept for a huge radius on a huge
// input.
static skr_fe_axis morphology_axis(double radius, double input_length) {
  const int coarser = halvings(skr_min(radius, input_length / 2), COARSE_RADIUS);
  return (skr_fe_axis){.coarser = coarser,
                       .reach = (int)skr_min(round(ldexp(radius, -coarser)), 1 << 27)};
}

skr_fe_axis skr_fe_axis_of(const skr_fe_plan *plan, const int level[2], const skr_fe *node,
                           int axis) {
  const skr_affine grid = skr_fe_grid_at(plan, level);
  const skr_point user = node->kind == SKR_FE_DISPLACE ? node->displace.scale : node->amount;
  const double amount = skr_min(fabs(axis ? user.y * grid.d : user.x * grid.a), 1e100);
  const skr_fe_facts *input = &plan->facts[node->inputs[0]];
  const skr_rect extent = skr_fe_coarsen(input->extent, level[0], level[1]);
  const double length = axis ? extent.y1 - extent.y0 : extent.x1 - extent.x0;
  if (node->kind == SKR_FE_DISPLACE)
    return (skr_fe_axis){.coarser = halvings(skr_min(amount, length), COARSE_DISPLACEMENT)};
  if (node->kind != SKR_FE_BLUR)
    return morphology_axis(amount, length);
  return blur_axis(amount,
                   halvings(amount, input->detailed ? DETAILED_DEVIATION : COARSE_DEVIATION));
}

skr_rect skr_fe_samples_for(const skr_fe_axis axes[2], skr_rect need) {
  if (!skr_fe_reduced(axes))
    return need;
  const skr_rect under =
      skr_fe_coarsen(need, axes[0].coarser + axes[0].thinning, axes[1].coarser + axes[1].thinning);
  return skr_rect_grow(under, 1, 1);
}
