// Each column or row is summed up in two numbers, and dynamic programming matches the two lists.
#include "compare/align.h"

#include "base/memory.h"
#include "compare/pixel.h"

#include <math.h>

typedef enum axis { COLUMNS, ROWS } axis;

// Neither number changes when the picture gains blank margins along the other axis.
typedef struct line_summary {
  double detail; // the sum of the steps between neighbouring pixels
  double tone;   // the mean of the channels; only to tell apart lines that have no detail
} line_summary;

// A line of the smaller picture is moved by nothing, by half the difference in size, or by all of
// it, and never by less than the line before it.
enum { SHIFT_COUNT = SKR_MAX_GAPS + 1 };

static uint32_t side_of(const skr_pixels *picture, axis along) {
  return along == COLUMNS ? picture->width : picture->height;
}

static skr_status summarize(skr_env *env, const skr_pixels *picture, axis along,
                            line_summary *lines) {
  const double length = side_of(picture, along == COLUMNS ? ROWS : COLUMNS);
  for (uint32_t y = 0; y < picture->height; y++) {
    SKR_TRY(skr_check_clock(env));
    for (uint32_t x = 0; x < picture->width; x++) {
      const skr_compared_pixel pixel = skr_compared_pixel_at(picture, x, y);
      const skr_compared_pixel before = along == COLUMNS
                                            ? skr_compared_pixel_at(picture, x, y - (y > 0))
                                            : skr_compared_pixel_at(picture, x - (x > 0), y);
      line_summary *line = &lines[along == COLUMNS ? x : y];
      const int *c = pixel.channel;
      line->detail += skr_pixel_distance(pixel, before);
      line->tone += (c[0] + c[1] + c[2] + c[3]) / (4 * length);
    }
  }
  return SKR_OK;
}

// The root makes many lines that fit exactly count for more than a few that are far off.
static double mismatch(line_summary a, line_summary b) {
  return sqrt(fabs(a.detail - b.detail) + fabs(a.tone - b.tone));
}

// The best way to place the lines so far, such that the last has a certain shift.
typedef struct placement {
  double cost;
  uint32_t lines_before[SKR_MAX_GAPS]; // each of the gaps that it has passed
} placement;

// Where the costs are equal, a gap comes as late as it can. Two gaps apart must be clearly better
// than one, which explains more.
static void match_lines(const line_summary *small, uint32_t count, const line_summary *large,
                        uint32_t growth, skr_gap gaps[SKR_MAX_GAPS]) {
  static const double SECOND_GAP_COST = 8;
  const uint32_t shifts[SHIFT_COUNT] = {0, growth / 2, growth};
  placement best[SHIFT_COUNT] = {{.cost = 0}, {.cost = INFINITY}, {.cost = INFINITY}};
  for (uint32_t line = 0; line <= count; line++) {
    if (best[1].cost <= best[2].cost)
      best[2] = (placement){best[1].cost, {best[1].lines_before[0], line}};
    if (best[0].cost <= best[2].cost)
      best[2] = (placement){best[0].cost, {line, line}};
    if (best[0].cost + SECOND_GAP_COST <= best[1].cost)
      best[1] = (placement){best[0].cost + SECOND_GAP_COST, {line}};
    for (int i = 0; line < count && i < SHIFT_COUNT; i++)
      best[i].cost += mismatch(small[line], large[line + shifts[i]]);
  }
  const uint32_t *before = best[2].lines_before;
  const uint32_t first_size = before[0] == before[1] ? growth : shifts[1];
  gaps[0] = (skr_gap){.at = before[0], .size = first_size};
  gaps[1] = (skr_gap){.at = before[1] + first_size, .size = growth - first_size};
}

static skr_status find_axis_gaps(skr_env *env, const skr_pixels *const pictures[2], axis along,
                                 bool search, skr_gap gaps[SKR_MAX_GAPS]) {
  const bool first_is_smaller = side_of(pictures[0], along) < side_of(pictures[1], along);
  const skr_pixels *small = pictures[!first_is_smaller], *large = pictures[first_is_smaller];
  const uint32_t count = side_of(small, along), growth = side_of(large, along) - count;
  gaps[0] = (skr_gap){.at = count, .size = growth};
  gaps[1] = (skr_gap){.at = count + growth};
  if (!growth || !search)
    return SKR_OK;
  line_summary *lines = skr_alloc_zeroed(env, 2 * (size_t)count + growth, sizeof *lines);
  if (!lines)
    return skr_memory_failure(env);
  skr_status status = summarize(env, small, along, lines);
  if (status == SKR_OK)
    status = summarize(env, large, along, lines + count);
  if (status == SKR_OK)
    match_lines(lines, count, lines + count, growth, gaps);
  skr_free(lines);
  return status;
}

skr_status skr_find_gaps(skr_env *env, const skr_pixels *const pictures[2], bool search,
                         skr_comparison *result) {
  SKR_TRY(find_axis_gaps(env, pictures, COLUMNS, search, result->column_gaps));
  return find_axis_gaps(env, pictures, ROWS, search, result->row_gaps);
}

int64_t skr_line_at(const skr_gap gaps[SKR_MAX_GAPS], uint32_t side, uint32_t common_side,
                    uint32_t position) {
  int64_t line = position;
  for (int i = 0; side < common_side && i < SKR_MAX_GAPS && position >= gaps[i].at; i++) {
    if (position - gaps[i].at < gaps[i].size)
      return SKR_IN_GAP;
    line -= gaps[i].size;
  }
  return line;
}
