// Transpose, block min/max and panel order against scalar oracles, and the surface calls on them.
#include "filter/suite.h"

#include "kernels/formats/panel.h"
#include "runtime/surface.h"
#include "stages/image.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct shape {
  uint32_t width, height, count;
} shape;

// The first few are enough for a simulator.
static const shape shapes[] = {{37, 11, 2},   {1, 41, 1},   {131, 1, 1}, {1, 1, 1},
                               {3, 5, 7},     {67, 131, 3}, {257, 4, 2}, {2, 1031, 1},
                               {128, 192, 2}, {2311, 71, 1}};

static size_t shape_count(void) {
  return on_simulator() ? 3 : COUNT_OF(shapes);
}

static uint8_t *random_bytes(uint64_t *seed, size_t size) {
  uint8_t *bytes = malloc(size);
  assert_non_null(bytes);
  for (size_t i = 0; i < size; i++)
    bytes[i] = (uint8_t)random_bits(seed);
  return bytes;
}

static skr_buffer upload(const void *bytes, size_t size) {
  skr_buffer buffer = {0};
  expect(skr_buffer_reserve(shared_context->device, &buffer, size));
  expect(skr_buffer_write(shared_context->device, &buffer, 0, bytes, size));
  return buffer;
}

// Compares every byte, so that a stray write shows, and frees the buffer.
static void expect_contents(skr_buffer *buffer, const void *expected, size_t size) {
  void *found = NULL;
  expect(skr_buffer_view(shared_context->device, buffer, size, &found));
  assert_true(memcmp(found, expected, size) == 0);
  skr_buffer_free(shared_context->device, buffer);
}

static matrix_layout layout_of(uint32_t width, uint32_t height, uint32_t gap) {
  return (matrix_layout){gap, width + gap, (int64_t)(width + gap) * height + gap};
}

static void check_transpose(shape s, uint32_t size, uint32_t gap, skr_transpose_variant variant) {
  uint64_t seed = s.width + size;
  const matrix_layout in = layout_of(s.width, s.height, gap),
                      out = layout_of(s.height, s.width, gap);
  const size_t in_size = (size_t)in.matrix_size * s.count * size;
  const size_t out_size = (size_t)out.matrix_size * s.count * size;
  uint8_t *input = random_bytes(&seed, in_size), *output = random_bytes(&seed, out_size);
  skr_buffer from = upload(input, in_size), to = upload(output, out_size);
  const skr_transposition job = {{&from, in}, {&to, out}, s.width, s.height, s.count, size};
  expect(skr_transpose_by(shared_context->device, &job, variant));
  for (uint32_t m = 0; m < s.count; m++)
    for (uint32_t y = 0; y < s.height; y++)
      for (uint32_t x = 0; x < s.width; x++)
        memcpy(output + (out.offset + m * out.matrix_size + x * out.stride + y) * size,
               input + (in.offset + m * in.matrix_size + y * in.stride + x) * size, size);
  expect_contents(&to, output, out_size);
  expect_contents(&from, input, in_size);
  free(input);
  free(output);
}

static void every_variant_transposes_every_shape(void **state) {
  (void)state;
  for (int variant = 0; variant < SKR_TRANSPOSE_VARIANTS; variant++)
    for (uint32_t size = 1; size <= 8; size *= 2)
      for (size_t i = 0; i < (on_simulator() ? 1 : shape_count()); i++)
        check_transpose(shapes[i], size, i % 2 ? 3 : 0, variant);
}

static skr_transpose_variant variant_for(uint32_t width, uint32_t height) {
  const skr_transposition job = {{NULL, layout_of(width, height, 0)},
                                 {NULL, layout_of(height, width, 0)},
                                 width,
                                 height,
                                 1,
                                 4};
  return skr_transpose_variant_for(shared_context->device, &job);
}

static void the_shape_chooses_the_variant(void **state) {
  (void)state;
  assert_int_equal(variant_for(5, 7), SKR_TRANSPOSE_SMALL);
  assert_int_equal(variant_for(5000, 3), SKR_TRANSPOSE_LOW_HEIGHT);
  assert_int_equal(variant_for(3, 5000), SKR_TRANSPOSE_LOW_WIDTH);
  assert_int_equal(variant_for(500, 300), SKR_TRANSPOSE_TILED);
  assert_int_equal(variant_for(100000000, 100), SKR_TRANSPOSE_LARGE);
}

static float value_at(const uint8_t *plane, int64_t index, uint32_t element) {
  if (element != MINMAX_FLOATS)
    return plane[element == MINMAX_BYTES ? index : 4 * index + 3];
  return ((const float *)plane)[index];
}

static void check_minmax(shape s, uint32_t element, bool wide) {
  uint64_t seed = s.width + element;
  const matrix_layout in = {wide ? 4 : 1, wide ? (s.width + 7) / 4 * 4 : s.width, 0};
  const size_t count = (size_t)(in.offset + in.stride * s.height);
  const uint32_t stride = (s.width + 3) / 4 + 1, blocks = stride * ((s.height + 3) / 4);
  uint8_t *plane = random_bytes(&seed, count * 4);
  for (size_t i = 0; element == MINMAX_FLOATS && i < count; i++)
    ((float *)plane)[i] = (float)random_between(&seed, -1000, 1000);
  float *expected = calloc(blocks, 2 * sizeof *expected);
  assert_non_null(expected);
  skr_buffer from = upload(plane, count * 4), to = upload(expected, sizeof *expected * blocks * 2);
  const skr_minmax job = {{&from, in}, element, s.width, s.height, &to, 0, blocks, stride};
  assert_true(!wide || skr_minmax_can_be_wide(shared_context->device, &job));
  expect(skr_block_minmax_by(shared_context->device, &job, wide));
  for (uint32_t y = 0; y < s.height; y++)
    for (uint32_t x = 0; x < s.width; x++) {
      const float value = value_at(plane, in.offset + y * in.stride + x, element);
      float *least = &expected[y / 4 * stride + x / 4], *greatest = least + blocks;
      const bool first = x % 4 == 0 && y % 4 == 0;
      *least = first ? value : fminf(*least, value);
      *greatest = first ? value : fmaxf(*greatest, value);
    }
  expect_contents(&to, expected, sizeof *expected * blocks * 2);
  skr_buffer_free(shared_context->device, &from);
  free(plane);
  free(expected);
}

static void both_variants_find_each_blocks_extremes(void **state) {
  (void)state;
  for (uint32_t element = MINMAX_FLOATS; element <= MINMAX_ALPHA; element++)
    for (int wide = 0; wide < 2; wide++) {
      for (size_t i = 0; i < shape_count(); i++)
        check_minmax(shapes[i], element, wide);
      if (!on_simulator())
        check_minmax((shape){4 * CPU_MINMAX_BLOCKS + 43, 6, 1}, element, wide);
    }
}

static void check_panels(panel_grid grid) {
  bool seen[13][13] = {{false}};
  panel_tile last = {0, 0};
  for (uint32_t i = 0; i < grid.columns * grid.rows; i++) {
    const panel_tile tile = panel_tile_at(grid, i);
    assert_true(tile.x < grid.columns && tile.y < grid.rows);
    assert_false(seen[tile.y][tile.x]);
    seen[tile.y][tile.x] = true;
    // Along a panel, and from one to the next, work never jumps.
    if (grid.order != PANEL_PLAIN)
      assert_true(abs(grid.order == PANEL_ROWS ? (int)(tile.x - last.x) : (int)(tile.y - last.y)) <=
                  1);
    last = tile;
  }
}

static void each_panel_order_visits_every_tile_once(void **state) {
  (void)state;
  for (uint32_t order = PANEL_PLAIN; order <= PANEL_COLUMNS; order++)
    for (uint32_t width = 1; width <= 15; width++)
      for (uint32_t columns = 1; columns <= 13; columns++)
        for (uint32_t rows = 1; rows <= 13; rows++)
          check_panels((panel_grid){columns, rows, order, width});
}

enum { WIDTH = 45, HEIGHT = 23 };

static skr_surface *surface_of(const uint32_t *pixels) {
  skr_surface *surface = NULL;
  expect(skr_surface_create(shared_context, WIDTH, HEIGHT, SKR_FORMAT_RGBA, &surface));
  expect(skr_buffer_write(shared_context->device, &surface->buffer, 0, pixels,
                          sizeof(uint32_t[HEIGHT][WIDTH])));
  return surface;
}

static void surfaces_turn_clockwise(void **state) {
  (void)state;
  enum { LEFT = 3, TOP = 2, W = 37, H = 19 };
  uint32_t pixels[HEIGHT * WIDTH], found[W * H];
  for (uint32_t i = 0; i < HEIGHT * WIDTH; i++)
    pixels[i] = i;
  skr_surface *surface = surface_of(pixels), *turned = NULL;
  for (uint32_t quarters = 0; quarters < 4; quarters++) {
    const uint32_t width = quarters % 2 ? H : W, height = quarters % 2 ? W : H;
    expect(skr_surface_turn(surface, (skr_rect){LEFT, TOP, LEFT + W, TOP + H}, 90 * quarters,
                            &turned));
    expect(skr_surface_read(
        turned, &(skr_pixels){found, (size_t)width * 4, width, height, SKR_FORMAT_RGBA}));
    for (uint32_t y = 0; y < H; y++)
      for (uint32_t x = 0; x < W; x++) {
        const uint32_t places[4] = {y * W + x, x * H + (H - 1 - y), (H - 1 - y) * W + (W - 1 - x),
                                    (W - 1 - x) * H + y};
        assert_int_equal(found[places[quarters]], (TOP + y) * WIDTH + LEFT + x);
      }
    skr_surface_destroy(turned);
  }
  const skr_rect wrong[] = {{0, 0, WIDTH + 1, 1}, {0.5, 0, 2, 2}, {3, 3, 3, 4}, {NAN, 0, 1, 1}};
  for (size_t i = 0; i < COUNT_OF(wrong); i++)
    assert_int_equal(skr_surface_turn(surface, wrong[i], 90, &turned), SKR_ERROR_ARGUMENT);
  assert_int_equal(skr_surface_turn(surface, (skr_rect){0, 0, 1, 1}, 45, &turned),
                   SKR_ERROR_ARGUMENT);
  skr_surface_destroy(surface);
}

static void the_visible_box_is_exact(void **state) {
  (void)state;
  uint64_t seed = 5;
  for (uint32_t round = 0; round < (on_simulator() ? 3 : 60); round++) {
    uint32_t pixels[HEIGHT * WIDTH];
    for (uint32_t i = 0; i < HEIGHT * WIDTH; i++)
      pixels[i] = 0x00ffffff;
    skr_rect expected = {0, 0, 0, 0}, found;
    for (uint32_t dot = 0; dot < round % 4; dot++) {
      const uint32_t x = random_below(&seed, WIDTH), y = random_below(&seed, HEIGHT);
      pixels[y * WIDTH + x] = dot % 2 ? 0xff000000 : 0x01000000;
      expected = dot ? (skr_rect){fmin(expected.x0, x), fmin(expected.y0, y),
                                  fmax(expected.x1, x + 1), fmax(expected.y1, y + 1)}
                     : (skr_rect){x, y, x + 1, y + 1};
    }
    skr_surface *surface = surface_of(pixels);
    expect(skr_surface_visible_box(surface, &found));
    assert_memory_equal(&found, &expected, sizeof found);
    skr_surface_destroy(surface);
  }
}

int run_image_kernel_tests(void) {
  const struct CMUnitTest image_kernels[] = {
      cmocka_unit_test(every_variant_transposes_every_shape),
      cmocka_unit_test(the_shape_chooses_the_variant),
      cmocka_unit_test(both_variants_find_each_blocks_extremes),
      cmocka_unit_test(each_panel_order_visits_every_tile_once),
      cmocka_unit_test(surfaces_turn_clockwise),
      cmocka_unit_test(the_visible_box_is_exact),
  };
  return cmocka_run_group_tests(image_kernels, NULL, NULL);
}
