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
// The error after the vertical blur and the shift. Hinted text of 11 px in Chromium leaves up to a
// fifth, and all but the closest of lookalike characters leave more.
static const float MAX_RESIDUAL = 7 / 32.0f;
// The same with a horizontal blur too. It explains thin lines that are spread in another way, and
// since it also hides more, less may be left.
static const float MAX_RESIDUAL_IF_BLURRED_ACROSS = 1 / 10.0f;

// A fainter line looks much like a blurred one, but it has less ink. Ink is how far a window's
// pixels are from the colour of the paper, in all, and it may differ by this share.
static const float MAX_INK_ERROR = 0.3f;

enum {
  WINDOW_RADIUS = 3, // one shift must explain this whole window, about one small glyph
  WINDOW_PIXELS = (2 * WINDOW_RADIUS + 1) * (2 * WINDOW_RADIUS + 1),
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
  size_t last_attempt;
} pixel_tester;

// One plane of one picture, centred on the pixel under test.
typedef struct neighborhood {
  float at[READ_SIDE][READ_SIDE];
} neighborhood;

// The same neighbourhood in both pictures.
typedef struct plane {
  neighborhood pictures[2];
  float tolerance, contrast;
  float paper; // the value that ink is measured from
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

// Blurs along one axis with the weights 1, 2, 1. The outermost pixels on that axis become 0.
static void blur_planes(plane *planes, int count, int across, int down) {
  for (int i = 0; i < 2 * count; i++) {
    neighborhood *sharp = &planes[i / 2].pictures[i % 2], soft = {0};
    for (int y = down; y < READ_SIDE - down; y++)
      for (int x = across; x < READ_SIDE - across; x++)
        soft.at[y][x] = (sharp->at[y - down][x - across] + 2 * sharp->at[y][x] +
                         sharp->at[y + down][x + across]) /
                        4;
    *sharp = soft;
  }
}

// Whether the window agrees when picture `which` is sampled bilinearly at the offset (dx, dy).
static bool agrees_when_shifted(const plane *self, size_t which, float dx, float dy,
                                float max_residual) {
  const float allowance = self->tolerance + max_residual * self->contrast;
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
      if (fabsf(sample - other) > allowance)
        return false;
      own_ink += fabsf(sample - self->paper);
      other_ink += fabsf(other - self->paper);
    }
  return fabsf(own_ink - other_ink) - WINDOW_PIXELS * self->tolerance <=
         MAX_INK_ERROR * SKR_MAX(SKR_MAX(own_ink, other_ink), self->contrast);
}

// It begins with the attempt that explained the last pixel, which most likely explains this one.
static bool find_shift(pixel_tester *self, const plane *planes, int count, float max_residual) {
  for (size_t i = 0; i <= ATTEMPT_COUNT; i++) {
    const size_t attempt = i ? i - 1 : self->last_attempt, shift = attempt / 2;
    const float dx = shifts_across[shift / SKR_COUNT_OF(shifts_down)];
    const float dy = shifts_down[shift % SKR_COUNT_OF(shifts_down)];
    int agreeing = 0;
    while (agreeing < count &&
           agrees_when_shifted(&planes[agreeing], attempt % 2, dx, dy, max_residual))
      agreeing++;
    if (agreeing == count) {
      self->last_attempt = attempt;
      return true;
    }
  }
  return false;
}

// The paper is the lightest value or the darkest, whichever is nearer to the mean.
static void measure_plane(plane *self, int tolerance) {
  const span a = span_of(&self->pictures[0], READ_RADIUS),
             b = span_of(&self->pictures[1], READ_RADIUS);
  const float low = SKR_MIN(a.low, b.low), high = SKR_MAX(a.high, b.high);
  self->tolerance = tolerance;
  self->contrast = SKR_MAX(a.high - a.low, b.high - b.low);
  self->paper = a.mean + b.mean >= low + high ? high : low;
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
    measure_plane(&planes[i], i < CHANNEL_COUNT ? pair->tolerance : 2 * pair->tolerance);
  blur_planes(planes, count, /*across=*/0, /*down=*/1);
  if (find_shift(self, planes, count, MAX_RESIDUAL))
    return true;
  blur_planes(planes, count, /*across=*/1, /*down=*/0);
  return find_shift(self, planes, count, MAX_RESIDUAL_IF_BLURRED_ACROSS);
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
