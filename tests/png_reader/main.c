// The quick reader of PNG rows, on files that libpng has written.
#include "support/plain_context.h"

#include "base/memory.h"
#include "codec/png_quick_read.h"

#include <png.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

typedef struct sample {
  uint32_t width, height, channels;
  uint8_t *pixels; // RGBA
  uint8_t *file;
  size_t size;
} sample;

static void append(png_structp png, png_bytep bytes, size_t size) {
  sample *to = png_get_io_ptr(png);
  to->file = test_realloc(to->file, to->size + size);
  memcpy(to->file + to->size, bytes, size);
  to->size += size;
}

// Like a screenshot, it has flat stretches, stretches that repeat the row above, and noise.
static void paint(const sample *self, uint64_t *seed) {
  const size_t count = (size_t)self->width * self->height;
  for (size_t at = 0; at < count;) {
    const size_t back = (size_t[]){0, 1, self->width}[random_below(seed, 3)];
    for (uint32_t left = random_below(seed, 30); left && at < count; left--, at++)
      for (size_t i = 4 * at; i < 4 * at + 4; i++)
        if (i % 4 == self->channels)
          self->pixels[i] = 255;
        else
          self->pixels[i] =
              back && at >= back ? self->pixels[i - 4 * back] : (uint8_t)random_bits(seed);
  }
}

static sample make_sample(uint32_t width, uint32_t height, uint32_t channels, int filters,
                          size_t chunk_bytes) {
  sample made = {width, height, channels, .pixels = test_malloc((size_t)width * height * 4)};
  paint(&made, &(uint64_t){width + (uint64_t)filters});
  png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
  png_infop info = png_create_info_struct(png);
  png_set_write_fn(png, &made, append, NULL);
  png_set_filter(png, 0, filters);
  png_set_compression_buffer_size(png, chunk_bytes);
  png_set_IHDR(png, info, width, height, 8,
               channels == 3 ? PNG_COLOR_TYPE_RGB : PNG_COLOR_TYPE_RGBA, PNG_INTERLACE_NONE,
               PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
  png_write_info(png, info);
  if (channels == 3)
    png_set_filler(png, 0, PNG_FILLER_AFTER);
  for (size_t y = 0; y < height; y++)
    png_write_row(png, made.pixels + y * width * 4);
  png_write_end(png, NULL);
  png_destroy_write_struct(&png, &info);
  return made;
}

static void free_sample(const sample *self) {
  test_free(self->pixels);
  test_free(self->file);
}

// Returns whether the quick reader took the file. If it did, the pixels must be right.
static bool read_quickly(skr_context *context, const sample *self, size_t size) {
  skr_row_sink sink = {.env = skr_env_of(context)};
  const skr_reading reading = {.env = sink.env, .bytes = self->file, .size = size, .rows = &sink};
  bool read = false;
  skr_pixels level;
  assert_ok(skr_rows_begin(&sink, self->width, self->height, SKR_ROWS_TOP_DOWN));
  assert_ok(skr_rows_end(&sink, skr_png_quick_read(&reading, self->channels, &read), &level));
  if (read)
    assert_memory_equal(level.data, self->pixels, level.stride * level.height);
  skr_free(level.data);
  return read;
}

static void each_filter_gives_the_pixels_back(void **state) {
  static const int filters[] = {PNG_FILTER_NONE, PNG_FILTER_SUB,   PNG_FILTER_UP,
                                PNG_FILTER_AVG,  PNG_FILTER_PAETH, PNG_ALL_FILTERS};
  static const struct {
    uint32_t width, height, chunk_bytes;
  } sizes[] = {
      {1, 1, 6}, {3, 9, 7}, {37, 41, 100}, {701, 300, 8192}}; // the last is several batches
  for (uint32_t channels = 3; channels <= 4; channels++)
    for (size_t i = 0; i < SKR_COUNT_OF(filters); i++)
      for (size_t j = 0; j < SKR_COUNT_OF(sizes); j++) {
        const sample made = make_sample(sizes[j].width, sizes[j].height, channels, filters[i],
                                        sizes[j].chunk_bytes);
        assert_true(read_quickly(*state, &made, made.size));
        free_sample(&made);
      }
}

// The chunk's checksum is mended after each change, so that the inflater meets the damage.
static void a_damaged_file_is_never_read_wrongly(void **state) {
  enum { NAME_AT = 37, DATA_AT = 41, TRAILER_BYTES = 16 };
  const sample made = make_sample(23, 19, 3, PNG_ALL_FILTERS, 8192);
  const size_t end = made.size - TRAILER_BYTES;
  size_t refused = 0;
  for (size_t at = DATA_AT; at < end; at++)
    for (int undo = 0; undo < 2; undo++) {
      made.file[at] ^= (uint8_t)(1 << at % 8);
      if (!undo)
        assert_false(read_quickly(*state, &made, made.size));
      png_save_uint_32(made.file + end, (uint32_t)crc32_z(0, made.file + NAME_AT, end - NAME_AT));
      refused += !read_quickly(*state, &made, made.size);
    }
  assert_in_range(refused, (end - DATA_AT) * 9 / 10, end - DATA_AT);
  for (size_t size = DATA_AT; size < end + 4; size++)
    assert_false(read_quickly(*state, &made, size));
  free_sample(&made);
}

// Here the stream holds more rows than the header names, which libpng lets pass.
static void libpng_takes_over_where_it_gives_up(void **state) {
  enum { HEADER_AT = 12, HEIGHT_AT = 20, CHECKSUM_AT = 29 };
  sample made = make_sample(23, 19, 3, PNG_ALL_FILTERS, 8192);
  png_save_uint_32(made.file + HEIGHT_AT, --made.height);
  png_save_uint_32(made.file + CHECKSUM_AT,
                   (uint32_t)crc32(0, made.file + HEADER_AT, CHECKSUM_AT - HEADER_AT));
  assert_false(read_quickly(*state, &made, made.size));
  skr_image *image = NULL;
  assert_ok(skr_image_decode(*state, made.file, made.size, &image));
  assert_memory_equal(skr_image_pixels(image)->data, made.pixels, (size_t)23 * 18 * 4);
  skr_image_release(image);
  free_sample(&made);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(each_filter_gives_the_pixels_back),
      cmocka_unit_test(a_damaged_file_is_never_read_wrongly),
      cmocka_unit_test(libpng_takes_over_where_it_gives_up),
  };
  return cmocka_run_group_tests(tests, open_plain_context, close_plain_context);
}
