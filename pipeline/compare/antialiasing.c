// The two tests that antialiasing.h describes: one for the pair of pictures, and one for each
// pixel. Errors are measured against the local contrast, since anti-aliasing only mixes
// neighbouring colours.
#include "compare/antialiasing.h"

#include "compare/pixel.h"

#include <math.h>

// These are fractions of the local contrast.
//
// The error in one pixel. A thin line that is missing, or has moved by a whole pixel, is off by its
// full contrast.
static const float MAX_ERROR = 7 / 8.0f;
static const float MAX_ERROR_IF_SAME_ANTIALIASING = 1 / 8.0f;
// The mean error of 3 x 3 pixels. An edge that has moved by a whole pixel is off by a third.
static const float MAX_MEAN_ERROR = 1 / 4.0f;
// The error after the blur and the shift. Text of 11 px in Chromium or resvg leaves about a
// tenth, and most changed characters leave more.
static const float MAX_RESIDUAL = 1 / 8.0f;

enum {
  WINDOW_RADIUS = 3, // one shift must explain this whole window, about one small glyph
  READ_RADIUS = WINDOW_RADIUS + 2, // the blur and the shift each read one pixel further
  READ_SIDE = 2 * READ_RADIUS + 1,
  // The planes are R, G, B and A, and then R - G and B - G. The last two reveal a change of hue
  // that the contrast between light and dark would hide.
  CHANNEL_COUNT = 4,
  PLANE_COUNT = 6,

  MIN_EDGE_STEP = 8,       // of 255; neighbours in a gradient usually differ by less
  MIN_IDENTICAL_EDGES = 8, // pixels; more than the four corners of a rectangle
  // The anti-aliasing is the same if at least one in this many pixels on curved edges is identical.
  // That is well under half, because an edit can move the rest of its line of text.
  EDGES_PER_IDENTICAL = 4,
};

static skr_compared_pixel clamped_pixel(const skr_picture_pair *pair, int which, int64_t x,
                                        int64_t y) {
  return skr_compared_pixel_at(pair->pictures[which],
                               (uint32_t)SKR_MIN(SKR_MAX(x, 0), pair->width - 1),
                               (uint32_t)SKR_MIN(SKR_MAX(y, 0), pair->height - 1));
}

// ---- Whether the pictures have the same anti-aliasing

// Whether the pixel differs from all four of its neighbours. That leaves out horizontal and
// vertical edges, on which all renderers agree.
static bool is_on_curved_edge(const skr_pixels *picture, uint32_t x, uint32_t y) {
  const skr_compared_pixel center = skr_compared_pixel_at(picture, x, y);
  return skr_pixel_distance(center, skr_compared_pixel_at(picture, x - 1, y)) >= MIN_EDGE_STEP &&
         skr_pixel_distance(center, skr_compared_pixel_at(picture, x + 1, y)) >= MIN_EDGE_STEP &&
         skr_pixel_distance(center, skr_compared_pixel_at(picture, x, y - 1)) >= MIN_EDGE_STEP &&
         skr_pixel_distance(center, skr_compared_pixel_at(picture, x, y + 1)) >= MIN_EDGE_STEP;
}

// Whether the 3 x 3 pixels around (x, y) are the same in both pictures, apart from rounding.
static bool is_identical_around(const skr_picture_pair *pair, uint32_t x, uint32_t y) {
  for (uint32_t row = y - 1; row <= y + 1; row++)
    for (uint32_t column = x - 1; column <= x + 1; column++)
      if (skr_pixel_distance(skr_compared_pixel_at(pair->pictures[0], column, row),
                             skr_compared_pixel_at(pair->pictures[1], column, row)) > 1)
        return false;
  return true;
}

static skr_status detect_same_antialiasing(skr_env *env, skr_picture_pair *pair) {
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

// ---- Whether anti-aliasing explains one pixel

// One plane of one picture, centred on the pixel under test.
typedef struct neighborhood {
  float at[READ_SIDE][READ_SIDE];
} neighborhood;

// The same neighbourhood in both pictures.
typedef struct plane {
  neighborhood pictures[2];
  float allowance; // the difference that is allowed between them
} plane;

// Fills the middle of each neighbourhood, out to `radius`.
static void read_planes(const skr_picture_pair *pair, uint32_t x, uint32_t y, int radius,
                        plane planes[PLANE_COUNT]) {
  for (int which = 0; which < 2; which++)
    for (int down = -radius; down <= radius; down++)
      for (int across = -radius; across <= radius; across++) {
        const skr_compared_pixel pixel =
            clamped_pixel(pair, which, (int64_t)x + across, (int64_t)y + down);
        const int *c = pixel.channel;
        const int values[PLANE_COUNT] = {c[0], c[1], c[2], c[3], c[0] - c[1], c[2] - c[1]};
        for (int i = 0; i < PLANE_COUNT; i++)
          planes[i].pictures[which].at[READ_RADIUS + down][READ_RADIUS + across] = values[i];
      }
}

// The range of values within `radius`, in whichever picture has the wider one.
static float contrast(const plane *self, int radius) {
  float widest = 0;
  for (int which = 0; which < 2; which++) {
    float low = INFINITY, high = -INFINITY;
    for (int y = READ_RADIUS - radius; y <= READ_RADIUS + radius; y++)
      for (int x = READ_RADIUS - radius; x <= READ_RADIUS + radius; x++) {
        low = SKR_MIN(low, self->pictures[which].at[y][x]);
        high = SKR_MAX(high, self->pictures[which].at[y][x]);
      }
    widest = SKR_MAX(widest, high - low);
  }
  return widest;
}

// Blurs with the weights 1, 2, 1 on each axis. The outermost pixels become 0.
static neighborhood blurred(const neighborhood *sharp) {
  neighborhood rows, both = {0};
  for (int y = 0; y < READ_SIDE; y++)
    for (int x = 1; x < READ_SIDE - 1; x++)
      rows.at[y][x] = (sharp->at[y][x - 1] + 2 * sharp->at[y][x] + sharp->at[y][x + 1]) / 4;
  for (int y = 1; y < READ_SIDE - 1; y++)
    for (int x = 1; x < READ_SIDE - 1; x++)
      both.at[y][x] = (rows.at[y - 1][x] + 2 * rows.at[y][x] + rows.at[y + 1][x]) / 4;
  return both;
}

// Whether the window agrees in every plane when picture `which` is sampled bilinearly at the offset
// (dx, dy).
static bool agrees_when_shifted(const plane planes[PLANE_COUNT], int which, float dx, float dy) {
  const int step_x = dx < 0 ? -1 : 1, step_y = dy < 0 ? -1 : 1;
  const float u = fabsf(dx), v = fabsf(dy);
  for (const plane *next = planes; next < planes + PLANE_COUNT; next++)
    for (int y = READ_RADIUS - WINDOW_RADIUS; y <= READ_RADIUS + WINDOW_RADIUS; y++)
      for (int x = READ_RADIUS - WINDOW_RADIUS; x <= READ_RADIUS + WINDOW_RADIUS; x++) {
        const float *near = next->pictures[which].at[y],
                    *far = next->pictures[which].at[y + step_y];
        const float sample = (1 - v) * ((1 - u) * near[x] + u * near[x + step_x]) +
                             v * ((1 - u) * far[x] + u * far[x + step_x]);
        if (fabsf(sample - next->pictures[!which].at[y][x]) > next->allowance)
          return false;
      }
  return true;
}

// A quick test on 3 x 3 pixels, which rejects most real differences before the costly search for a
// shift.
static bool is_small_error(const skr_picture_pair *pair, const plane *self) {
  const neighborhood *a = &self->pictures[0], *b = &self->pictures[1];
  const float error =
      fabsf(a->at[READ_RADIUS][READ_RADIUS] - b->at[READ_RADIUS][READ_RADIUS]) - pair->tolerance;
  float sum = 0;
  for (int y = READ_RADIUS - 1; y <= READ_RADIUS + 1; y++)
    for (int x = READ_RADIUS - 1; x <= READ_RADIUS + 1; x++)
      sum += a->at[y][x] - b->at[y][x];
  const float range = contrast(self, 1);
  const float max_error = pair->same_antialiasing ? MAX_ERROR_IF_SAME_ANTIALIASING : MAX_ERROR;
  return error <= 0 ||
         (error <= max_error * range && fabsf(sum) / 9 - pair->tolerance <= MAX_MEAN_ERROR * range);
}

static bool is_antialiasing(const skr_picture_pair *pair, uint32_t x, uint32_t y) {
  plane planes[PLANE_COUNT];
  read_planes(pair, x, y, 1, planes);
  for (int i = 0; i < CHANNEL_COUNT; i++)
    if (!is_small_error(pair, &planes[i]))
      return false;

  read_planes(pair, x, y, READ_RADIUS, planes);
  for (int i = 0; i < PLANE_COUNT; i++) {
    // A difference of two channels can be off by the tolerance of each.
    const int tolerance = i < CHANNEL_COUNT ? pair->tolerance : 2 * pair->tolerance;
    planes[i].allowance = tolerance + MAX_RESIDUAL * contrast(&planes[i], WINDOW_RADIUS + 1);
    for (int which = 0; which < 2; which++)
      planes[i].pictures[which] = blurred(&planes[i].pictures[which]);
  }
  // Bilinear sampling also blurs, so a shift is tried on each picture in turn: it works on the
  // sharper one. The smallest shifts are the likeliest, and come first.
  static const float shifts[] = {0, -0.25f, 0.25f, -0.5f, 0.5f};
  for (size_t down = 0; down < SKR_COUNT_OF(shifts); down++)
    for (size_t across = 0; across < SKR_COUNT_OF(shifts); across++)
      for (int which = 0; which < 2; which++)
        if (agrees_when_shifted(planes, which, shifts[across], shifts[down]))
          return true;
  return false;
}

// A pixel in a gap is equal in the two pictures, and stays different.
skr_status skr_forgive_antialiasing(skr_env *env, skr_picture_pair *pair,
                                    const skr_verdicts *verdicts) {
  SKR_TRY(detect_same_antialiasing(env, pair));
  for (uint32_t y = 0; y < pair->height; y++) {
    SKR_TRY(skr_check_clock(env));
    uint8_t *row = skr_verdict_row(verdicts, y);
    for (uint32_t x = 0; x < pair->width; x++)
      if (row[x] == SKR_VERDICT_DIFFERENT &&
          skr_pixel_distance(skr_compared_pixel_at(pair->pictures[0], x, y),
                             skr_compared_pixel_at(pair->pictures[1], x, y)) &&
          is_antialiasing(pair, x, y))
        row[x] = SKR_VERDICT_FORGIVEN;
  }
  return SKR_OK;
}
