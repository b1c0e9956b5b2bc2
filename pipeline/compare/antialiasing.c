#include "compare/antialiasing.h"

#include "compare/pixel.h"

#include <math.h>

// These are shares of the local contrast.
//
// A thin line that is missing, or has moved by a whole pixel, is off by all of its contrast.
static const float MAX_ERROR = 7 / 8.0f;
static const float MAX_ERROR_IF_SAME_ANTIALIASING = 1 / 8.0f;
// Over 3 x 3 pixels, an edge that has moved by a whole pixel is off by a third on average.
static const float MAX_MEAN_ERROR = 1 / 4.0f;
// What may be left after the blur and the shift. Text of 11 px in Chromium or resvg leaves about a
// tenth, and most changed characters leave more.
static const float MAX_RESIDUAL = 1 / 8.0f;

enum {
  WINDOW_RADIUS = 3,                // one shift must fit this far around, about a small glyph
  PATCH_RADIUS = WINDOW_RADIUS + 2, // the blur and the shift each read one pixel further
  PATCH_SIDE = 2 * PATCH_RADIUS + 1,
  // R, G, B and A; then R - G and B - G, where a change of hue is not hidden by light against dark.
  PLANE_COUNT = 6,

  MIN_EDGE_STEP = 8,       // of 255; neighbours in a gradient are usually closer than this
  MIN_IDENTICAL_EDGES = 8, // pixels; the corners of a rectangle prove nothing
  // The anti-aliasing is the same if one in this many pixels of curved edges is identical. An edit
  // can move the whole rest of its line of text, so it is well under a half.
  EDGES_PER_IDENTICAL = 4,
};

static skr_compared_pixel clamped_pixel(const skr_picture_pair *pair, int side, int64_t x,
                                        int64_t y) {
  return skr_compared_pixel_at(pair->pictures[side],
                               (uint32_t)SKR_MIN(SKR_MAX(x, 0), pair->width - 1),
                               (uint32_t)SKR_MIN(SKR_MAX(y, 0), pair->height - 1));
}

// ---- Whether the pictures are anti-aliased alike

// Such a pixel differs from all four of its neighbours. Horizontal and vertical edges are left out,
// since all renderers agree on them.
static bool is_on_curved_edge(const skr_pixels *picture, uint32_t x, uint32_t y) {
  const skr_compared_pixel own = skr_compared_pixel_at(picture, x, y);
  return skr_pixel_distance(own, skr_compared_pixel_at(picture, x - 1, y)) >= MIN_EDGE_STEP &&
         skr_pixel_distance(own, skr_compared_pixel_at(picture, x + 1, y)) >= MIN_EDGE_STEP &&
         skr_pixel_distance(own, skr_compared_pixel_at(picture, x, y - 1)) >= MIN_EDGE_STEP &&
         skr_pixel_distance(own, skr_compared_pixel_at(picture, x, y + 1)) >= MIN_EDGE_STEP;
}

// The 3 x 3 pixels around, apart from rounding.
static bool is_identical_around(const skr_picture_pair *pair, uint32_t x, uint32_t y) {
  for (uint32_t row = y - 1; row <= y + 1; row++)
    for (uint32_t column = x - 1; column <= x + 1; column++)
      if (skr_pixel_distance(skr_compared_pixel_at(pair->pictures[0], column, row),
                             skr_compared_pixel_at(pair->pictures[1], column, row)) > 1)
        return false;
  return true;
}

skr_status skr_detect_same_antialiasing(skr_env *env, skr_picture_pair *pair) {
  uint64_t edges = 0, identical = 0;
  for (uint32_t y = 1; y + 1 < pair->height; y++) {
    SKR_TRY(skr_check_clock(env));
    for (uint32_t x = 1; x + 1 < pair->width; x++)
      if (is_on_curved_edge(pair->pictures[0], x, y) ||
          is_on_curved_edge(pair->pictures[1], x, y)) {
        edges++;
        identical += is_identical_around(pair, x, y);
      }
  }
  pair->same_antialiasing =
      identical >= MIN_IDENTICAL_EDGES && identical * EDGES_PER_IDENTICAL >= edges;
  return SKR_OK;
}

// ---- One pixel

// One channel of one picture, around the pixel.
typedef struct patch {
  float at[PATCH_SIDE][PATCH_SIDE];
} patch;

typedef struct plane {
  patch sides[2];
  float allowance; // how far the two may differ
} plane;

// Fills the middle of each patch, out to `radius`.
static void read_planes(const skr_picture_pair *pair, uint32_t x, uint32_t y, int radius,
                        plane planes[PLANE_COUNT]) {
  for (int side = 0; side < 2; side++)
    for (int down = -radius; down <= radius; down++)
      for (int across = -radius; across <= radius; across++) {
        const skr_compared_pixel pixel =
            clamped_pixel(pair, side, (int64_t)x + across, (int64_t)y + down);
        const int *c = pixel.channel;
        const int values[PLANE_COUNT] = {c[0], c[1], c[2], c[3], c[0] - c[1], c[2] - c[1]};
        for (int i = 0; i < PLANE_COUNT; i++)
          planes[i].sides[side].at[PATCH_RADIUS + down][PATCH_RADIUS + across] = values[i];
      }
}

// The range of values within `radius`, in whichever picture has the wider one.
static float contrast(const plane *self, int radius) {
  float widest = 0;
  for (int side = 0; side < 2; side++) {
    float low = INFINITY, high = -INFINITY;
    for (int y = PATCH_RADIUS - radius; y <= PATCH_RADIUS + radius; y++)
      for (int x = PATCH_RADIUS - radius; x <= PATCH_RADIUS + radius; x++) {
        low = SKR_MIN(low, self->sides[side].at[y][x]);
        high = SKR_MAX(high, self->sides[side].at[y][x]);
      }
    widest = SKR_MAX(widest, high - low);
  }
  return widest;
}

// With the weights 1, 2, 1 in each direction. The outermost pixels become 0.
static patch blurred(const patch *sharp) {
  patch rows, both = {0};
  for (int y = 0; y < PATCH_SIDE; y++)
    for (int x = 1; x < PATCH_SIDE - 1; x++)
      rows.at[y][x] = (sharp->at[y][x - 1] + 2 * sharp->at[y][x] + sharp->at[y][x + 1]) / 4;
  for (int y = 1; y < PATCH_SIDE - 1; y++)
    for (int x = 1; x < PATCH_SIDE - 1; x++)
      both.at[y][x] = (rows.at[y - 1][x] + 2 * rows.at[y][x] + rows.at[y + 1][x]) / 4;
  return both;
}

// Whether the window agrees in every plane when one side is sampled, bilinearly, at an offset.
static bool agrees_when_shifted(const plane planes[PLANE_COUNT], int side, float dx, float dy) {
  const int step_x = dx < 0 ? -1 : 1, step_y = dy < 0 ? -1 : 1;
  const float u = fabsf(dx), v = fabsf(dy);
  for (const plane *next = planes; next < planes + PLANE_COUNT; next++)
    for (int y = PATCH_RADIUS - WINDOW_RADIUS; y <= PATCH_RADIUS + WINDOW_RADIUS; y++)
      for (int x = PATCH_RADIUS - WINDOW_RADIUS; x <= PATCH_RADIUS + WINDOW_RADIUS; x++) {
        const float *near = next->sides[side].at[y], *far = next->sides[side].at[y + step_y];
        const float sample = (1 - v) * ((1 - u) * near[x] + u * near[x + step_x]) +
                             v * ((1 - u) * far[x] + u * far[x + step_x]);
        if (fabsf(sample - next->sides[!side].at[y][x]) > next->allowance)
          return false;
      }
  return true;
}

// Anti-aliasing only mixes neighbouring colours, so its errors are less than the contrast in the
// 3 x 3 pixels around. This quick test settles most pixels of pictures that really differ.
static bool is_small_error(const skr_picture_pair *pair, const plane *self) {
  const patch *a = &self->sides[0], *b = &self->sides[1];
  const float error = fabsf(a->at[PATCH_RADIUS][PATCH_RADIUS] - b->at[PATCH_RADIUS][PATCH_RADIUS]) -
                      pair->tolerance;
  float sum = 0;
  for (int y = PATCH_RADIUS - 1; y <= PATCH_RADIUS + 1; y++)
    for (int x = PATCH_RADIUS - 1; x <= PATCH_RADIUS + 1; x++)
      sum += a->at[y][x] - b->at[y][x];
  const float range = contrast(self, 1);
  const float max_error = pair->same_antialiasing ? MAX_ERROR_IF_SAME_ANTIALIASING : MAX_ERROR;
  return error <= 0 ||
         (error <= max_error * range && fabsf(sum) / 9 - pair->tolerance <= MAX_MEAN_ERROR * range);
}

bool skr_is_antialiasing(const skr_picture_pair *pair, uint32_t x, uint32_t y) {
  plane planes[PLANE_COUNT];
  read_planes(pair, x, y, 1, planes);
  for (int i = 0; i < 4; i++)
    if (!is_small_error(pair, &planes[i]))
      return false;

  read_planes(pair, x, y, PATCH_RADIUS, planes);
  for (int i = 0; i < PLANE_COUNT; i++) {
    const int tolerance = i < 4 ? pair->tolerance : 2 * pair->tolerance; // of two channels
    planes[i].allowance = tolerance + MAX_RESIDUAL * contrast(&planes[i], WINDOW_RADIUS + 1);
    for (int side = 0; side < 2; side++)
      planes[i].sides[side] = blurred(&planes[i].sides[side]);
  }
  // A shift also blurs, so it must be tried on either side: the sharper one will fit. The smallest
  // shifts come first, as the likeliest.
  static const float shifts[] = {0, -0.25f, 0.25f, -0.5f, 0.5f};
  for (size_t down = 0; down < SKR_COUNT_OF(shifts); down++)
    for (size_t across = 0; across < SKR_COUNT_OF(shifts); across++)
      for (int side = 0; side < 2; side++)
        if (agrees_when_shifted(planes, side, shifts[across], shifts[down]))
          return true;
  return false;
}
