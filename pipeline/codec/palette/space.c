// Finds the nearest entry of a palette without measuring the distance to each.
#include "codec/palette/space.h"

#include <float.h>
#include <stdlib.h>

static int compare_entries(const void *first, const void *second) {
  const skr_rgba a = *(const skr_rgba *)first;
  const skr_rgba b = *(const skr_rgba *)second;
  if (skr_rgba_is_opaque(a) != skr_rgba_is_opaque(b))
    return skr_rgba_is_opaque(a) ? 1 : -1;
  const float difference =
      skr_point_sum(skr_point_of_rgba(a)) - skr_point_sum(skr_point_of_rgba(b));
  if (difference != 0)
    return difference > 0 ? 1 : -1;
  return (a > b) - (a < b);
}

void skr_entries_prepare(skr_entries *entries) {
  qsort(entries->colors, entries->count, sizeof *entries->colors, compare_entries);
  entries->first_opaque = 0;
  for (uint32_t i = 0; i < entries->count; i++) {
    entries->points[i] = skr_point_of_rgba(entries->colors[i]);
    entries->sums[i] = skr_point_sum(entries->points[i]);
    entries->first_opaque += !skr_rgba_is_opaque(entries->colors[i]);
  }
}

typedef struct search {
  skr_color_point point;
  float sum;
  float least; // the squared distance to `nearest`
  uint32_t nearest;
} search;

// Two points whose sums differ by s are at least s / 2 apart. Returns false if that alone rules the
// entry out, and with it all whose sums are further off.
static inline bool consider(search *self, const skr_entries *entries, uint32_t index) {
  const float gap = entries->sums[index] - self->sum;
  if (gap * gap >= 4 * self->least)
    return false;
  const skr_color_point offset = entries->points[index] - self->point;
  const float distance = skr_point_dot(offset, offset);
  if (distance < self->least) {
    self->least = distance;
    self->nearest = index;
  }
  return true;
}

// Starts at the entry with the nearest sum, and goes outwards both ways.
static void search_part(search *self, const skr_entries *entries, uint32_t first, uint32_t end) {
  uint32_t up = first;
  for (uint32_t high = end; up < high;) {
    const uint32_t middle = (up + high) / 2;
    if (entries->sums[middle] < self->sum)
      up = middle + 1;
    else
      high = middle;
  }
  uint32_t down = up;
  while (up < end || down > first) {
    if (up < end && !consider(self, entries, up++))
      up = end;
    if (down > first && !consider(self, entries, --down))
      down = first;
  }
}

uint32_t skr_entries_nearest(const skr_entries *entries, skr_color_point point, bool opaque) {
  search self = {.point = point, .sum = skr_point_sum(point), .least = FLT_MAX / 4};
  if (!opaque || entries->first_opaque == entries->count)
    search_part(&self, entries, 0, entries->first_opaque);
  search_part(&self, entries, entries->first_opaque, entries->count);
  return self.nearest;
}
