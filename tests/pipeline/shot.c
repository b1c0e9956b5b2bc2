// Draws pictures, and compares their pixels.
#include "tests.h"

#include <string.h>

shot new_shot(int width, int height) {
  const size_t size = (size_t)width * (size_t)height * 4;
  uint8_t *bytes = malloc(size);
  if (!bytes)
    abort();
  return (shot){width, height, memset(bytes, 0xa5, size)};
}

skr_pixels pixels_of(const shot *s) {
  return (skr_pixels){s->bytes, (size_t)s->width * 4, (uint32_t)s->width, (uint32_t)s->height,
                      SKR_FORMAT_RGBA_PREMULTIPLIED};
}

const uint8_t *pixel_at(const shot *s, int x, int y) {
  return s->bytes + ((size_t)y * (size_t)s->width + (size_t)x) * 4;
}

shot draw_picture(skr_context *context, const skr_picture *picture, const skr_view *view, int width,
                  int height) {
  const shot s = new_shot(width, height);
  const skr_pixels target = pixels_of(&s);
  assert_done(context, skr_picture_draw(context, picture, view, &target));
  return s;
}

shot draw_canvas(skr_canvas *canvas, skr_antialias antialias, int width, int height) {
  skr_picture *picture = finish(canvas);
  skr_view view = SKR_VIEW_INIT;
  view.antialias = antialias;
  const shot s = draw_picture(shared_context, picture, &view, width, height);
  skr_picture_release(picture);
  return s;
}

rgba premultiplied(skr_color color) {
  return rgba_times((rgba){{color.r, color.g, color.b, 1}}, color.a);
}

void assert_pixel(const shot *s, int x, int y, rgba expected, double tolerance, int round) {
  const uint8_t *got = pixel_at(s, x, y);
  const rgba want = rgba_times(expected, 255);
  for (int i = 0; i < 4; i++)
    if (!(fabs(got[i] - want.c[i]) <= tolerance + 1e-3))
      fail_msg("round %d: (%d, %d) is %d %d %d %d, not within %g of %.1f %.1f %.1f %.1f", round, x,
               y, got[0], got[1], got[2], got[3], tolerance, want.c[0], want.c[1], want.c[2],
               want.c[3]);
}

void assert_part(shot part, const shot *whole, int x, int y, int tolerance, int round) {
  for (int row = 0; row < part.height; row++) {
    if (memcmp(pixel_at(&part, 0, row), pixel_at(whole, x, y + row), (size_t)part.width * 4) == 0)
      continue;
    for (int column = 0; column < part.width; column++) {
      const uint8_t *p = pixel_at(whole, x + column, y + row);
      assert_pixel(&part, column, row, rgba_times((rgba){{p[0], p[1], p[2], p[3]}}, 1.0 / 255),
                   tolerance, round);
    }
  }
  free(part.bytes);
}

// Shows the region beside the picture, around one pixel.
static void print_surroundings(const shot *s, const region *reg, int x, int y) {
  for (int row = y > 4 ? y - 4 : 0; row <= y + 4 && row < s->height; row++) {
    char expected[16] = {0}, got[16] = {0};
    for (int column = x > 7 ? x - 7 : 0, i = 0; column <= x + 7 && column < s->width; column++) {
      expected[i] = ".#?"[region_at(reg, column, row)];
      got[i++] = ".+#"[(pixel_at(s, column, row)[3] + 253) / 254];
    }
    print_error("%s  %s\n", expected, got);
  }
}

int assert_covers(shot s, region *reg, int tolerance, int round) {
  int inside = 0;
  for (int y = 0; y < s.height; y++)
    for (int x = 0; x < s.width; x++) {
      const verdict wanted = region_at(reg, x, y);
      if (wanted != NEAR_EDGE &&
          abs(pixel_at(&s, x, y)[3] - 255 * (wanted == INSIDE)) > tolerance) {
        print_surroundings(&s, reg, x, y);
        fail_msg("round %d: (%d, %d) has alpha %d", round, x, y, pixel_at(&s, x, y)[3]);
      }
      inside += wanted == INSIDE;
    }
  region_free(reg);
  free(s.bytes);
  return inside;
}
