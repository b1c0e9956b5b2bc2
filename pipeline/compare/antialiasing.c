// The test for each pixel that antialiasing.h describes. Errors are measured against the local
// contrast, since anti-aliasing only mixes neighbouring colours.
#include "compare/antialiasing.h"

#include <math.h>

// These are fractions of the local contrast.
//
// The error in one pixel. A thin line that is missing, or has moved by a whole pixel, is off by its
// full contrast.
static const float MAX_ERROR = 7 / 8.0f;
static const float MAX_ERROR_IF_SAME_RENDERER = 1 / 8.0f;
// The mean error of 3 x 3 pixels. An edge that has moved by a whole pixel is off by a third.
static const float MAX_MEAN_ERROR = 1 / 4.0f;
// The error after the blur and the shift. Hinted text of 11 px in Chromium leaves up to a fifth,
// and all but the closest of lookalike characters leave more.
static const float MAX_RESIDUAL = 7 / 32.0f;

// A fainter line looks much like a blurred one, but it has less ink. The ink in a window may differ
// by this share, or else by that of so many pixels.
static const float MAX_INK_ERROR = 0.3f;
static const float INK_SLACK = 0.75f;

enum {
  WINDOW_RADIUS = 3, // one shift must explain this whole window, about one small glyph
  READ_RADIUS = WINDOW_RADIUS + 2, // the blur and the shift each read one pixel further
  READ_SIDE = 2 * READ_RADIUS + 1,
  // The planes are R, G, B and A, and then R - G and B - G. The last two reveal a change of hue
  // that the contrast between light and dark would hide.
  CHANNEL_COUNT = 4,
  PLANE_COUNT = 6,
};

// Bilinear sampling also blurs, so each shift is tried on each picture in turn: it works on the
// sharper one. A rounded baseline and hinting add up to more than half a pixel.
static const float shifts_across[] = {0, -0.25f, 0.25f, -0.5f, 0.5f};
static const float shifts_down[] = {0, -0.25f, 0.25f, -0.5f, 0.5f, -0.75f, 0.75f};
enum { ATTEMPT_COUNT = 2 * SKR_COUNT_OF(shifts_across) * SKR_COUNT_OF(shifts_down) };

typedef struct pixel_tester {
  const skr_picture_pair *pair;
  bool same_renderer;
  size_t last_attempt; // the one that explained the last pixel, and most likely explains the next
} pixel_tester;

// One plane of one picture, centred on the pixel under test.
typedef struct neighborhood {
  float at[READ_SIDE][READ_SIDE];
} neighborhood;

// The same neighbourhood in both pictures.
typedef struct plane {
  neighborhood pictures[2];
  float allowance; // the difference that is allowed between them in a pixel
  // Ink is how far the window's pixels are from the colour of the paper, in all.
  float paper[2], ink_allowance;
} plane;

// Fills the middle of each neighbourhood, out to `radius`. Returns whether all was opaque and gray,
// so that the first plane tells everything.
static bool read_planes(const skr_picture_pair *pair, uint32_t x, uint32_t y, int radius,
                        plane planes[PLANE_COUNT]) {
  bool gray = true;
  for (int which = 0; which < 2; which++)
    for (int down = -radius; down <= radius; down++)
      for (int across = -radius; across <= radius; across++) {
        const skr_compared_pixel pixel =
            skr_pair_pixel(pair, which, (int64_t)x + across, (int64_t)y + down);
        const int *c = pixel.channel;
        const int values[PLANE_COUNT] = {c[0], c[1], c[2], c[3], c[0] - c[1], c[2] - c[1]};
        for (int i = 0; i < PLANE_COUNT; i++)
          planes[i].pictures[which].at[READ_RADIUS + down][READ_RADIUS + across] = values[i];
        gray &= c[0] == c[1] && c[1] == c[2] && c[3] == 255;
      }
  return gray;
}

typedef struct span {
  float low, high, mean;
} span;

// Of the values within `radius`.
static span span_of(const neighborhood *values, int radius) {
  span found = {.low = INFINITY, .high = -INFINITY};
  for (int y = READ_RADIUS - radius; y <= READ_RADIUS + radius; y++)
    for (int x = READ_RADIUS - radius; x <= READ_RADIUS + radius; x++) {
      found.low = SKR_MIN(found.low, values->at[y][x]);
      found.high = SKR_MAX(found.high, values->at[y][x]);
      found.mean += values->at[y][x];
    }
  found.mean /= (2 * radius + 1) * (2 * radius + 1);
  return found;
}

// Blurs each column with the weights 1, 2, 1. The first and last rows become 0.
static neighborhood blurred(const neighborhood *sharp) {
  neighborhood soft = {0};
  for (int y = 1; y < READ_SIDE - 1; y++)
    for (int x = 0; x < READ_SIDE; x++)
      soft.at[y][x] = (sharp->at[y - 1][x] + 2 * sharp->at[y][x] + sharp->at[y + 1][x]) / 4;
  return soft;
}

// Whether the window agrees when picture `which` is sampled bilinearly at the offset (dx, dy).
static bool agrees_when_shifted(const plane *self, size_t which, float dx, float dy) {
  const int step_x = dx < 0 ? -1 : 1, step_y = dy < 0 ? -1 : 1;
  const float u = fabsf(dx), v = fabsf(dy);
  float own_ink = 0, other_ink = 0;
  for (int y = READ_RADIUS - WINDOW_RADIUS; y <= READ_RADIUS + WINDOW_RADIUS; y++)
    for (int x = READ_RADIUS - WINDOW_RADIUS; x <= READ_RADIUS + WINDOW_RADIUS; x++) {
      const float *own = self->pictures[which].at[y];
      const float *beyond = self->pictures[which].at[y + step_y];
      const float sample = (1 - v) * ((1 - u) * own[x] + u * own[x + step_x]) +
                           v * ((1 - u) * beyond[x] + u * beyond[x + step_x]);
      const float other = self->pictures[!which].at[y][x];
      if (fabsf(sample - other) > self->allowance)
        return false;
      own_ink += fabsf(sample - self->paper[which]);
      other_ink += fabsf(other - self->paper[!which]);
    }
  return fabsf(own_ink - other_ink) <=
         SKR_MAX(MAX_INK_ERROR * SKR_MAX(own_ink, other_ink), self->ink_allowance);
}

static bool attempt_explains(const plane *planes, int count, size_t attempt) {
  const size_t shift = attempt / 2;
  for (int i = 0; i < count; i++)
    if (!agrees_when_shifted(&planes[i], attempt % 2,
                             shifts_across[shift / SKR_COUNT_OF(shifts_down)],
                             shifts_down[shift % SKR_COUNT_OF(shifts_down)]))
      return false;
  return true;
}

// The paper is the lightest value or the darkest, whichever is nearer to the mean.
static void prepare_plane(plane *self, int tolerance) {
  const span spans[] = {span_of(&self->pictures[0], READ_RADIUS),
                        span_of(&self->pictures[1], READ_RADIUS)};
  const bool light = spans[0].high + spans[0].low + spans[1].high + spans[1].low <=
                     2 * (spans[0].mean + spans[1].mean);
  const float range = SKR_MAX(spans[0].high - spans[0].low, spans[1].high - spans[1].low);
  self->allowance = tolerance + MAX_RESIDUAL * range;
  self->ink_allowance = (2 * WINDOW_RADIUS + 1) * 2 * tolerance + INK_SLACK * range;
  for (int which = 0; which < 2; which++) {
    self->paper[which] = light ? spans[which].high : spans[which].low;
    self->pictures[which] = blurred(&self->pictures[which]);
  }
}

// A quick test on 3 x 3 pixels, which rejects most real differences before the costly search for a
// shift.
static bool is_small_error(const pixel_tester *self, const plane *channel) {
  const neighborhood *a = &channel->pictures[0], *b = &channel->pictures[1];
  const int tolerance = self->pair->tolerance;
  const float error =
      fabsf(a->at[READ_RADIUS][READ_RADIUS] - b->at[READ_RADIUS][READ_RADIUS]) - tolerance;
  const span first = span_of(a, 1), second = span_of(b, 1);
  const float range = SKR_MAX(first.high - first.low, second.high - second.low);
  const float max_error = self->same_renderer ? MAX_ERROR_IF_SAME_RENDERER : MAX_ERROR;
  return error <= 0 || (error <= max_error * range &&
                        fabsf(first.mean - second.mean) - tolerance <= MAX_MEAN_ERROR * range);
}

static bool is_antialiasing(pixel_tester *self, uint32_t x, uint32_t y) {
  const skr_picture_pair *pair = self->pair;
  plane planes[PLANE_COUNT];
  const int channel_count = read_planes(pair, x, y, 1, planes) ? 1 : CHANNEL_COUNT;
  bool small = true;
  for (int i = 0; small && i < channel_count; i++)
    small = is_small_error(self, &planes[i]);
  if (!small && (self->same_renderer || !skr_may_be_hinting(pair, x, y)))
    return false;

  const int count = read_planes(pair, x, y, READ_RADIUS, planes) ? 1 : PLANE_COUNT;
  for (int i = 0; i < count;
       i++) // a difference of two channels can be off by the tolerance of each
    prepare_plane(&planes[i], i < CHANNEL_COUNT ? pair->tolerance : 2 * pair->tolerance);
  if (attempt_explains(planes, count, self->last_attempt))
    return true;
  for (size_t attempt = 0; attempt < ATTEMPT_COUNT; attempt++)
    if (attempt_explains(planes, count, attempt)) {
      self->last_attempt = attempt;
      return true;
    }
  return false;
}

// A pixel in a gap is equal in the two pictures, and stays different.
skr_status skr_forgive_antialiasing(skr_env *env, const skr_picture_pair *pair,
                                    const skr_verdicts *verdicts) {
  pixel_tester tester = {.pair = pair};
  SKR_TRY(skr_detect_same_renderer(env, pair, &tester.same_renderer));
  for (uint32_t y = 0; y < pair->height; y++) {
    SKR_TRY(skr_check_clock(env));
    uint8_t *row = skr_verdict_row(verdicts, y);
    for (uint32_t x = 0; x < pair->width; x++)
      if (row[x] == SKR_VERDICT_DIFFERENT &&
          skr_pixel_distance(skr_pair_pixel(pair, 0, x, y), skr_pair_pixel(pair, 1, x, y)) &&
          is_antialiasing(&tester, x, y))
        row[x] = SKR_VERDICT_FORGIVEN;
  }
  return SKR_OK;
}
