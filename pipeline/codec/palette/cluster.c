// Chooses a palette for a histogram.
//
// The bins start as two clusters, the opaque and the translucent. The cluster with the largest
// squared error is cut in two, at its mean along its widest axis, until there is one for each
// entry. A few rounds of k-means then move each entry to the centre of the bins nearest to it.
#include "codec/palette/histogram.h"

#include <math.h>

enum { K_MEANS_ROUNDS = 3 }; // each costs a search for every bin, and gains less than the last

// The weighted sum of some bins.
typedef struct tally {
  double weight, sums[4];
  const skr_bin *strongest; // the one whose leader has the most pixels
} tally;

static void tally_add(tally *self, const skr_bin *bin) {
  self->weight += bin->weight;
  for (int axis = 0; axis < 4; axis++)
    self->sums[axis] += bin->weight * bin->mean[axis];
  if (!self->strongest || bin->lead > self->strongest->lead)
    self->strongest = bin;
}

static skr_rgba to_byte(double value) {
  return (skr_rgba)lround(fmin(fmax(value, 0), 255));
}

// The mean colour, unless one colour has much of the weight. That is a flat area, which would show
// a dither pattern if its entry were even slightly off.
static skr_rgba tally_color(const tally *self) {
  if (self->strongest->lead >= self->weight / 3)
    return self->strongest->leader;
  const skr_color_point scales = SKR_AXIS_SCALES;
  const double alpha = self->sums[3] / scales[3];
  skr_rgba color = SKR_MAX(to_byte(alpha / self->weight), 1) << 24;
  for (int axis = 0; axis < 3; axis++)
    color |= to_byte(self->sums[axis] / scales[axis] / alpha * 255) << 8 * axis;
  return color;
}

// ---- Cutting

typedef struct cluster {
  skr_bin *first, *end;
  tally total;
  double error; // the weighted squared distances from the mean; 0 if it cannot be cut
  int widest_axis;
} cluster;

static cluster measure(skr_bin *first, skr_bin *end) {
  cluster self = {.first = first, .end = end};
  for (const skr_bin *bin = first; bin < end; bin++)
    tally_add(&self.total, bin);
  double widest = 0;
  for (int axis = 0; axis < 4 && end - first > 1; axis++) {
    const double mean = self.total.sums[axis] / self.total.weight;
    double error = 0;
    for (const skr_bin *bin = first; bin < end; bin++)
      error += bin->weight * (bin->mean[axis] - mean) * (bin->mean[axis] - mean);
    self.error += error;
    if (error > widest) {
      widest = error;
      self.widest_axis = axis;
    }
  }
  return self;
}

static void swap(skr_bin *a, skr_bin *b) {
  const skr_bin kept = *a;
  *a = *b;
  *b = kept;
}

// Returns false if rounding leaves all the bins on one side.
static bool cut(cluster *self, cluster *other) {
  const double mean = self->total.sums[self->widest_axis] / self->total.weight;
  skr_bin *middle = self->first;
  for (skr_bin *bin = self->first; bin < self->end; bin++)
    if (bin->mean[self->widest_axis] < mean)
      swap(bin, middle++);
  if (middle == self->first || middle == self->end) {
    self->error = 0;
    return false;
  }
  *other = measure(middle, self->end);
  *self = measure(self->first, middle);
  return true;
}

// Where there is room for only one cluster, the opaque bins get it.
static uint32_t first_clusters(skr_histogram *histogram, uint32_t room, cluster *clusters) {
  skr_bin *end = histogram->bins + histogram->count;
  skr_bin *middle = histogram->bins;
  for (skr_bin *bin = histogram->bins; bin < end; bin++)
    if (skr_rgba_is_opaque(bin->leader))
      swap(bin, middle++);
  uint32_t count = 0;
  if (middle > histogram->bins)
    clusters[count++] = measure(histogram->bins, middle);
  if (middle < end && count < room)
    clusters[count++] = measure(middle, end);
  return count;
}

static void add_clusters(skr_histogram *histogram, uint32_t room, skr_entries *entries) {
  cluster clusters[SKR_MAX_PALETTE];
  uint32_t count = first_clusters(histogram, room, clusters);
  while (count && count < room) {
    cluster *worst = clusters;
    for (cluster *next = clusters; next < clusters + count; next++)
      if (next->error > worst->error)
        worst = next;
    if (worst->error == 0)
      break;
    count += cut(worst, &clusters[count]);
  }
  for (uint32_t i = 0; i < count; i++)
    entries->colors[entries->count++] = tally_color(&clusters[i].total);
}

// ---- k-means

// A translucent bin does not pull on an opaque entry, and nothing moves the transparent one.
static void move_entries(const skr_histogram *histogram, skr_entries *entries) {
  tally tallies[SKR_MAX_PALETTE] = {0};
  for (const skr_bin *bin = histogram->bins; bin < histogram->bins + histogram->count; bin++) {
    const bool opaque = skr_rgba_is_opaque(bin->leader);
    const uint32_t nearest = skr_entries_nearest(entries, bin->mean, opaque);
    if (opaque == (nearest >= entries->first_opaque))
      tally_add(&tallies[nearest], bin);
  }
  for (uint32_t i = histogram->any_transparent; i < entries->count; i++)
    if (tallies[i].strongest)
      entries->colors[i] = tally_color(&tallies[i]);
  skr_entries_prepare(entries);
}

void skr_histogram_cluster(skr_histogram *histogram, uint32_t max_colors, skr_entries *entries) {
  entries->count = 0;
  if (histogram->any_transparent)
    entries->colors[entries->count++] = 0;
  const uint32_t room = max_colors - entries->count;
  add_clusters(histogram, room, entries);
  skr_entries_prepare(entries);
  for (int round = 0; round < K_MEANS_ROUNDS && histogram->count > room; round++)
    move_entries(histogram, entries);
}
