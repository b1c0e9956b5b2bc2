// Replaces dashes that are too fine to show by a solid stroke, so that their cost follows what
// shows.
#include "geometry/prepare.h"

#include "base/affine.h"

// In pixels. A pattern with a shorter period changes no pixel by more than 1/64 of its mean
// coverage.
#define FINEST_PERIOD (1.0 / 16)
// A notch between two round caps that is no deeper than this does not show.
#define SHALLOWEST_NOTCH (1.0 / 64)

// How much of a gap the caps on either side fill, as a length of the full stroke.
static double length_filled(const skr_stroke *stroke, double gap) {
  const double width = stroke->width, reach = skr_min(gap, width);
  if (stroke->cap != SKR_CAP_ROUND)
    return stroke->cap == SKR_CAP_SQUARE ? reach : 0;
  const double x = reach / width; // each cap is a disc, cut off so far along its radius
  return width * (x * sqrt(1 - x * x) + asin(x)) / 2;
}

double skr_merge_fine_dashes(skr_stroke *stroke, skr_affine pen) {
  const size_t count = stroke->dash_count * (1 + stroke->dash_count % 2);
  const double scale = skr_largest_scale(pen);
  double period = 0, covered = 0, longest_gap = 0;
  for (size_t i = 0; i < count; i++) {
    const double length = stroke->dashes[i % stroke->dash_count];
    period += length;
    covered += i % 2 ? length_filled(stroke, length) : length;
    longest_gap = skr_max(i % 2 ? length : 0, longest_gap);
  }
  // Dashes of no length and with no caps draw nothing. Round caps far wider than the gaps leave
  // only shallow notches, and the stroke ends less than a gap early.
  const bool gaps_close =
      stroke->cap == SKR_CAP_ROUND && longest_gap * scale < 4 * FINEST_PERIOD &&
      longest_gap * longest_gap * scale < 4 * stroke->width * SHALLOWEST_NOTCH &&
      longest_gap < stroke->width / 4;
  if (!count || !(period > 0) || !(period * scale < FINEST_PERIOD || covered == 0 || gaps_close))
    return 1;
  stroke->dashes = NULL;
  stroke->dash_count = 0;
  return gaps_close ? 1 : skr_min(covered / period, 1);
}
