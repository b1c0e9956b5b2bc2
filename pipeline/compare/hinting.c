// Tells a stroke that hinting has moved from one that has really moved; see antialiasing.h.
//
// A rounded baseline and hinting together can move a serif or a bar by a whole pixel. But the line
// of text as a whole then moves by half a pixel at most, so a wider look decides.
#include "compare/antialiasing.h"

// The wider look covers about four small letters.
enum { REACH_ACROSS = 12, REACH_DOWN = 6 };

// Whether the pixel's colour in picture `which` is, within half the contrast, among those
// of the 3 x 3 pixels in the other. If not, something was added, removed or recoloured.
static bool is_found_nearby(const skr_picture_pair *pair, int which, int64_t x, int64_t y) {
  const skr_compared_pixel own = skr_pair_pixel(pair, which, x, y);
  for (int channel = 0; channel < 4; channel++) {
    int low = 255, high = 0;
    for (int i = 0; i < 9; i++) {
      const int value = skr_pair_pixel(pair, !which, x + i % 3 - 1, y + i / 3 - 1).channel[channel];
      low = SKR_MIN(low, value);
      high = SKR_MAX(high, value);
    }
    const int slack = pair->tolerance + (high - low) / 2;
    if (own.channel[channel] < low - slack || own.channel[channel] > high + slack)
      return false;
  }
  return true;
}

// The sums of the channels, from one pixel before the wider look to one after it.
typedef struct surroundings {
  int at[2][2 * REACH_DOWN + 3][2 * REACH_ACROSS + 3];
} surroundings;

// The squared error when picture `which` is moved by whole pixels across and half pixels down.
static int64_t misfit(const surroundings *around, int which, int across, int halves_down) {
  const int upper = halves_down / 2, lower = halves_down - upper;
  int64_t sum = 0;
  for (int y = 1; y <= 2 * REACH_DOWN + 1; y++)
    for (int x = 1; x <= 2 * REACH_ACROSS + 1; x++) {
      const int64_t error = around->at[which][y + upper][x + across] +
                            around->at[which][y + lower][x + across] - 2 * around->at[!which][y][x];
      sum += error * error;
    }
  return sum;
}

bool skr_may_be_hinting(const skr_picture_pair *pair, int64_t x, int64_t y) {
  if (!is_found_nearby(pair, 0, x, y) || !is_found_nearby(pair, 1, x, y))
    return false;
  surroundings around;
  for (int which = 0; which < 2; which++)
    for (int down = -REACH_DOWN - 1; down <= REACH_DOWN + 1; down++)
      for (int across = -REACH_ACROSS - 1; across <= REACH_ACROSS + 1; across++) {
        const skr_compared_pixel pixel = skr_pair_pixel(pair, which, x + across, y + down);
        const int *c = pixel.channel;
        around.at[which][down + REACH_DOWN + 1][across + REACH_ACROSS + 1] =
            c[0] + c[1] + c[2] + c[3];
      }
  int64_t within_half = INT64_MAX, at_whole = INT64_MAX;
  for (int which = 0; which < 2; which++)
    for (int across = -1; across <= 1; across++)
      for (int halves = -2; halves <= 2; halves++) {
        int64_t *best = across || abs(halves) == 2 ? &at_whole : &within_half;
        const int64_t error = misfit(&around, which, across, halves);
        *best = SKR_MIN(*best, error);
      }
  return within_half < at_whole;
}
